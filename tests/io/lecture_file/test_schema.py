"""The file schema is independent of the state classes, and version 1 files lose no value."""

import codecs
import json
from pathlib import Path

import msgspec
import pytest

from regviz.i18n import UserError
from regviz.io.lecture_file import migrations, reader, schema
from regviz.io.lecture_file.reader import parse_lecture
from regviz.io.lecture_file.writer import iter_lecture_chunks
from regviz.teaching.formulas import convert_to_plain_text

VERSION_1_BYTES = Path(__file__).with_name("version-1.regviz").read_bytes()


def open_and_save(content):
    return json.loads(b"".join(iter_lecture_chunks(parse_lecture(content))))


def flatten_json(value, path=()):
    """Return each leaf value by its path."""
    if not (value and isinstance(value, dict | list)):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        leaf_path: leaf
        for key, child in children
        for leaf_path, leaf in flatten_json(child, (*path, key)).items()
    }


def replace_json_value(path, value):
    parent = document = json.loads(VERSION_1_BYTES)
    *parent_keys, last_key = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in parent_keys:
        parent = parent[key]
    parent[last_key] = value
    return json.dumps(document).encode()


def test_every_version_1_key_survives_open_and_save():
    expected = flatten_json(json.loads(VERSION_1_BYTES))
    del expected["version",]
    saved = flatten_json(open_and_save(VERSION_1_BYTES))
    assert {path: saved[path] for path in expected} == expected


def test_omitted_keys_get_their_version_1_defaults():
    saved = open_and_save(replace_json_value("screen", {"dataset": 2}))["screen"]
    expected = json.loads(VERSION_1_BYTES)["screen"]
    expected |= {"standardize": True, "ridge_lambda": 1.0, "lasso_lambda": 1.0}
    expected["cv"] |= {"scheme": "k-fold", "k": 5, "shuffle": True}
    expected["view"]["tab"] = "overfitting"
    assert flatten_json(saved).items() >= flatten_json(expected).items()


def test_schema_contains_no_state_class():
    _, components = msgspec.json.schema_components([schema.LectureRecord])
    assert components and all(name.endswith("Record") for name in components)


def test_file_with_byte_order_mark_opens():
    assert open_and_save(codecs.BOM_UTF8 + VERSION_1_BYTES) == open_and_save(VERSION_1_BYTES)


@pytest.mark.parametrize(
    ("path", "value", "expected_message"),
    [
        ("scenes/0/scene/degree", 35, "scenes[0].scene.degree is 35; expected 0 to 20."),
        ("screen/degree", -1, "screen.degree is -1; expected 0 to 20."),
        ("current", -1, "current is -1; expected 0 to 1."),
        ("screen/cv/k", 1, "screen.cv.k is 1; expected 2 to 100000."),
        ("screen/demos/sigma", -0.5, "screen.demos.sigma is -0.5; expected 0 to 1e+100."),
        ("screen/cv/ghosts", [0] * 9, "screen.cv.ghosts has length 9; expected 0 to 8."),
        ("datasets/1/tickets/2", -2, "datasets[1].tickets[2] is -2; expected -1 to 99999."),
        ("datasets/1/names", ["a"], "datasets[1].names has length 1; expected 2."),
        (
            "scenes/0/words/vi/notes",
            "x" * 5001,
            "scenes[0].words.vi.notes has length 5001; expected 0 to 5000.",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_range_error_names_path_value_and_range(path, value, expected_message):
    with pytest.raises(UserError) as error:
        parse_lecture(replace_json_value(path, value))
    assert str(error.value) == expected_message


def test_every_older_version_has_a_migration():
    assert set(migrations.MIGRATIONS) == set(range(1, schema.VERSION))


def test_migrations_run_in_order_before_validation(monkeypatch):
    monkeypatch.setattr(reader, "VERSION", 3)
    monkeypatch.setitem(migrations.MIGRATIONS, 1, lambda keys: keys | {"next": msgspec.Raw(b"1")})
    monkeypatch.setitem(migrations.MIGRATIONS, 2, lambda keys: keys | {"current": keys["next"]})
    assert open_and_save(replace_json_value("current", "invalid"))["current"] == 1


@pytest.mark.parametrize("text", [r"Type \(x\) or \\(y\)", r"\(" * 2500], ids=["short", "limit"])
def test_version_1_formula_delimiters_stay_literal_after_saving(text):
    saved = open_and_save(replace_json_value("scenes/0/words/vi/answer", text))
    reopened = parse_lecture(json.dumps(saved).encode())
    assert saved["version"] == 2
    assert convert_to_plain_text(reopened.slides[0].get_text("vi").answer) == text
