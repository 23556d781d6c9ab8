"""Damaged tables give usable data or a message. REGVIZ_FUZZ=100 makes the run 100 times longer."""

import os
import random

import numpy as np
import pytest

from regviz.i18n import LANGUAGES, UserError, translate_text
from regviz.io.tables.full_dataset import build_full_dataset
from regviz.state.dataset import MAX_MAGNITUDE
from tests.io.tables.helpers import (
    CASES_DIRECTORY,
    index_cells,
    read_selection,
    rewrite_archive,
    write_workbook,
)
from tests.io.tables.test_formats import FORMATS, POINTS

ITERATION_FACTOR = int(os.environ.get("REGVIZ_FUZZ", "1"))
FRAGMENTS = [
    *(fragment.encode() for fragment in ",;\t |\n\r\"'.-+e0(%\\{²٣−\u2028\ufeff\x1a\x1c"),
    *(b"", b"\0", b"\xff", b"\xff\xfe", b"sep=", b"1e999", b"nan", b"9" * 400, b"training row"),
    *(b"0001-01-01T00:00+09:00", b"9999-12-31T23:59:59.999999", b"\nTotal,1,2\n"),
    *(text.encode() for text in (" tỷ", " m2", "$", "€", "Σ", "(1)", "2021", "train", "31/02/25")),
    *(b"1e308", b"1e-320", b"Jan ", b" 25:61", b" PM", b"+99:99", b"id"),
]
OPTIONS = [
    *[{}] * 8,
    *({"transpose": True}, {"header_line": 2}, {"header_line": "none"}, {"decimal_mark": ","}),
    *({"has_row_names": True}, {"has_row_names": False}, {"delimiter": " "}),
    {"missing_codes": ("1", "Aa"), "date_order": "mdy"},
]


def mutate_content(content, rng, keep_length=False):
    content = bytearray(content)
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(content) + 1)
        fragment = rng.choice([rng.choice(FRAGMENTS), rng.choice(FRAGMENTS), rng.randbytes(1)])
        length = len(fragment) if keep_length else rng.choice([0, 0, 1, 3, 20])
        content[start : start + length] = fragment
    return bytes(content)


def is_read_or_rejected(path, **options):
    """Return whether the file was read, and fail on anything but data or a message."""
    try:
        selection = read_selection(path, **options)
    except UserError as error:
        assert "\n" not in str(error)
        return False
    data = selection.build_dataset()
    full_data = build_full_dataset(selection, "")
    assert np.array_equal(full_data.inputs, data.inputs) and full_data.names == data.names
    assert len(data.y) == selection.is_kept.sum() > 0
    assert (np.abs(np.column_stack([data.inputs, data.y])) <= MAX_MAGNITUDE).all()
    assert len({*data.names, data.target}) == len(data.names) + 1
    for note in (
        *selection.collect_notes(),
        *(each.message for each in selection.table.assumptions),
    ):
        assert all("\n" not in translate_text(note, language) for language in LANGUAGES)
    return True


def test_mutated_text_is_read_or_rejected(tmp_path):
    rng, path = random.Random(0), tmp_path / "table.csv"
    seeds = [each if isinstance(each, bytes) else each.encode() for each, _ in FORMATS.values()]
    seeds.append(b"day,y\n2024-01-01,1\n2024-01-02T10:00Z,2\n2024-01-05,4\n")
    seeds += [path.read_bytes() for path in sorted(CASES_DIRECTORY.glob("*.*sv"))]
    outcomes = set()
    for _ in range(600 * ITERATION_FACTOR):
        path.write_bytes(mutate_content(rng.choice(seeds), rng))
        outcomes.add(is_read_or_rejected(path, **rng.choice(OPTIONS)))
    assert outcomes == {True, False}


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_mutated_workbook_is_read_or_rejected(suffix, tmp_path):
    rng = random.Random(0)
    path = write_workbook(tmp_path / f"workbook{suffix}", {"a": index_cells([["x", "y"], *POINTS])})
    original = path.read_bytes()

    def corrupt_cells(name, xml):
        return mutate_content(xml, rng) if name.endswith(("sheet1.xml", "content.xml")) else xml

    assert is_read_or_rejected(path)
    for index in range(6 * ITERATION_FACTOR):
        if suffix == ".xls" or index % 2:
            path.write_bytes(mutate_content(original, rng, keep_length=True))
        else:
            path.write_bytes(original)
            rewrite_archive(path, corrupt_cells)
        is_read_or_rejected(path)
