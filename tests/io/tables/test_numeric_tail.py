"""Bulk parsing gives the same result as parsing cell by cell."""

import numpy as np
import pytest

from regviz.io.tables import delimited
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.sources import read_grid
from tests.io.tables.helpers import get_assumptions, get_notes, get_points, read_selection

RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(400, 3)) * 10.0 ** RNG.integers(-20, 20, size=(400, 3))
TEXT = "a,b,c\n" + "".join(",".join(map(repr, row)) + "\n" for row in VALUES.tolist())


@pytest.mark.parametrize(("delimiter", "mark"), [",.", ";,", ";.", "\t,", " ."])
def test_clean_numbers_are_parsed_in_bulk_and_exactly(delimiter, mark):
    text = TEXT.translate({ord(","): delimiter, ord("."): mark})
    assert len(read_grid(text, ReadOptions()).numeric_tail) > 100
    selection = read_selection(text)
    assert get_points(selection) == VALUES.tolist()
    assert list(selection.table.line_numbers) == list(range(2, 402))


@pytest.mark.parametrize(
    "last_lines",
    [
        "1,2",
        "1,2,3,4",
        "1,,3",
        "\n1,2,3",
        "1,2,3],[4,5,6",
        "1,null,3",
        "1,true,3",
        "1,1e999,3",
        "1,1e101,3",
        '1,"2",3',
        ".5,+1,007",
        "1,-200,3",
        "1,123456789012345678901234567890,9007199254740993",
        ",".join(map(repr, VALUES.sum(axis=0).tolist())),
    ],
)
def test_irregular_lines_match_general_parser(last_lines, monkeypatch):
    def read_summary():
        selection = read_selection(TEXT + last_lines, missing_codes=("-200",))
        return get_points(selection), get_notes(selection).replace("e+", "e")

    in_bulk = read_summary()
    monkeypatch.setattr(delimited, "parse_numeric_tail", lambda *_: None)
    assert in_bulk == read_summary()


def test_ambiguous_mark_in_tail_is_reported():
    selection = read_selection("x;y\n" + "1;2\n" * 300 + "1;1.500\n")
    assert get_points(selection)[-1] == [1, 1500]
    assert "decimal mark is unclear" in get_assumptions(selection)
