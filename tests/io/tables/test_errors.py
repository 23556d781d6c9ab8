"""Tables past the limits, and files that are not tables."""

import sys

import pytest

from regviz.i18n import UserError
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.sources import read_grid
from regviz.model.progress import CancelledError, use_progress_callback
from tests.io.tables.helpers import index_cells, read_selection, rewrite_archive, write_workbook

SMALL = index_cells([["x", "y"], [1, 2], [2, 3]])


def create_table_of_ones(rows, columns):
    header = ",".join(f"c{index}" for index in range(columns))
    return header + ("\n" + ",".join("1" * columns)) * rows


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        (b"", "is empty"),
        (b"\n , ,\n", "is empty"),
        (b"x,y\n", "only one line"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b"\0" * 100, "not a table"),
        (b"Dear all,\nsee you on Monday,\nAn\n", "needs a target of numbers and a feature"),
        (b"x\n1\n2\n", r"The columns are: x \(numbers\)"),
        (b'x,y\n1,2\n3,"4\n5,6\n', "quote on line 3 is never closed"),
        (b"x,y\n40,1,5\n60,2,1\n80,2,4\n", "Line 2 has more cells than the header"),
        (b"x,y\n1,2,5\n2,3,1\n", "Line 2 has more cells than the header"),
        (b"x;y\n4;2;9\n3;4;9\n", "Line 2 has more cells than the header"),
        (b"x;y\n4;2;9;1\n3;4;9;1\n", "Line 2 and most others do not line up"),
        (b"x,y\n1,\n,2\n3,\n,4\n", "Every row was left out. On line 2, “y” is empty"),
        (b"PK\x03\x04 and nothing more", "damaged or cut short"),
    ],
)
def test_invalid_file_raises_error_with_cause(content, expected_error, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(UserError, match=expected_error):
        read_selection(path)


def test_missing_file_and_directory_are_rejected(tmp_path):
    with pytest.raises(UserError, match="no such file"):
        read_selection(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="Cannot read"):
        read_selection(tmp_path)


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_truncated_workbook_is_rejected(suffix, tmp_path):
    path = write_workbook(tmp_path / f"workbook{suffix}", {"a": SMALL})
    path.write_bytes(path.read_bytes()[:700])
    with pytest.raises(UserError, match="damaged or cut short"):
        read_selection(path)


@pytest.mark.parametrize(
    ("rows", "columns", "expected_error"),
    [
        (100_001, 2, "more than 100000 rows"),
        (300_000, 2, "more than 100000 rows"),
        (3, 502, "more than 500 features"),
        (3, 5_000, "more than 500 features"),
        (4_001, 500, "more than 2 million cells"),
        (9_000, 500, "more than 2 million cells"),
    ],
)
def test_table_over_limit_is_rejected(rows, columns, expected_error):
    with pytest.raises(UserError, match=expected_error):
        read_selection(create_table_of_ones(rows, columns))


@pytest.mark.parametrize(("rows", "columns"), [(100_000, 2), (3, 501)])
def test_table_at_limit_is_read(rows, columns):
    assert read_selection(
        "A title\n" + create_table_of_ones(rows, columns)
    ).build_dataset().inputs.shape == (rows, columns - 1)


def test_oversized_file_and_line_are_rejected(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(UserError, match="larger than 50 MB"):
        read_selection(path)
    with pytest.raises(UserError, match="million characters"):
        read_selection("," * 2_000_000)


def test_workbook_over_unpacked_limit_is_rejected(tmp_path):
    path = write_workbook(tmp_path / "workbook.xlsx", {"a": SMALL})
    rewrite_archive(path, lambda name, xml: xml + b" " * (200_000_000 * ("sheet1" in name)))
    with pytest.raises(UserError, match="unpacks to more than 200 MB"):
        read_selection(path)


def test_sheet_over_cell_limit_is_rejected_before_parsing(tmp_path):
    path = write_workbook(tmp_path / "workbook.xlsx", {"a": SMALL})
    row = b"<row>" + b"<c><v>1</v></c>" * 100 + b"</row>"
    rewrite_archive(
        path, lambda _, xml: xml.replace(b"</sheetData>", row * 26_000 + b"</sheetData>")
    )
    with pytest.raises(UserError, match="more than 2 million cells"):
        read_selection(path)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not cap a process's memory")
@pytest.mark.parametrize(
    ("suffix", "stray", "expected_error"),
    [
        (".xlsx", (199_999, 2), "reaches cell C200000"),
        (".xlsx", (1_048_575, 16_383), "reaches too far"),
        (".xlsx", (999_999, 90), "reaches too far"),
        (".xls", (65_535, 255), "reaches too far"),
        (".ods", (999_999, 90), "reaches too far"),
    ],
)
def test_sheet_with_distant_cell_is_rejected(suffix, stray, expected_error, tmp_path):
    path = write_workbook(tmp_path / f"workbook{suffix}", {"a": {**SMALL, stray: "oops"}})
    with pytest.raises(UserError, match=f"{expected_error}.*stray cells"):
        read_selection(path)


def test_reading_can_be_cancelled(tmp_path):
    def cancel(_fraction):
        raise CancelledError

    for source in (
        create_table_of_ones(600, 2),
        write_workbook(tmp_path / "workbook.xlsx", {"a": SMALL}),
    ):
        with use_progress_callback(cancel), pytest.raises(CancelledError):
            read_grid(source, ReadOptions())


def test_reader_startup_failure_has_own_message(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "workbook.xlsx", {"a": SMALL})
    (tmp_path / "python_calamine.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(UserError, match="reader could not start"):
        read_selection(path)
