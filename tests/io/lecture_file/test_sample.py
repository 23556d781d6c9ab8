"""The version 2 sample uses every key of the schema, and each survives opening and saving."""

import json

import msgspec
import pytest

from regviz.analysis.fits import get_current_fit
from regviz.io.lecture_file import schema
from regviz.io.lecture_file.files import read_lecture, serialize_lecture
from regviz.teaching.positions import list_positions
from tests.io.lecture_file.create_sample import build_sample_json
from tests.io.lecture_file.test_schema import flatten_json
from tests.support.lecture_helpers import VERSION_2_SAMPLE


def list_keys_with_non_default_value(value):
    """Yield the record name and the key of each field in `value` that differs from its default."""
    if isinstance(value, msgspec.Struct):
        for field in msgspec.structs.fields(value):
            item = getattr(value, field.name)
            has_factory = field.default_factory is not msgspec.NODEFAULT
            if item != (field.default_factory() if has_factory else field.default):
                yield type(value).__name__, field.encode_name
            yield from list_keys_with_non_default_value(item)
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from list_keys_with_non_default_value(item)


def test_sample_has_a_non_default_value_for_every_key():
    _, records = msgspec.json.schema_components([schema.LectureRecord])
    all_keys = {(name, key) for name, record in records.items() for key in record["properties"]}
    sample = msgspec.json.decode(VERSION_2_SAMPLE.read_bytes(), type=schema.LectureRecord)
    missing_keys = all_keys - set(list_keys_with_non_default_value(sample))
    assert not missing_keys, "add these keys to create_sample.py, and run it"


@pytest.mark.parametrize(
    "expected_json",
    [json.loads(VERSION_2_SAMPLE.read_bytes()), build_sample_json()],
    ids=["file", "generator"],
)
def test_every_key_survives_open_and_save(expected_json):
    saved = flatten_json(json.loads(serialize_lecture(read_lecture(VERSION_2_SAMPLE))))
    expected = flatten_json(expected_json)
    assert {path: saved.get(path) for path in expected} == expected


def test_sample_keeps_its_meaning():
    question, step, *_, summary = list_positions(read_lecture(VERSION_2_SAMPLE), "vi")
    assert get_current_fit(step.scene).coefficients == pytest.approx([4.8 / (20 + 60)])
    assert step.scene.previous_scene == question.scene
    assert step.text.answer.endswith("Hệ số đã co lại.")
    assert question.hides_results and summary.is_text_only
