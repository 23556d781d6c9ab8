"""Files as people save them give the same points as a clean one."""

import unicodedata
from datetime import date, datetime

import pytest

from regviz.i18n import UserError
from regviz.io.tables.numerals import parse_numeral
from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import select_data
from tests.io.tables.helpers import (
    get_assumptions,
    get_names,
    get_notes,
    get_points,
    index_cells,
    read_selection,
    write_workbook,
)

POINTS = [[40, 1500.5], [60, -2.1], [80, 2.4], [100, 3]]
CLEAN = "x,y\n40,1500.5\n60,-2.1\n80,2.4\n100,3\n"
BODY = CLEAN.removeprefix("x,y\n")
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
VIETNAMESE = SEMICOLONS.replace("x;y", "Diện tích;Giá bán (tỉ đồng)")
XY, LETTERS, NAMES = ["x", "y"], ["A", "B"], ["Diện tích", "Giá bán (tỉ đồng)"]


def encode_windows_1258(text):
    """That code page has ê and ô, and writes their tones as combining marks."""
    tones = {"ệ": "ê\u0323", "ỉ": "i\u0309", "ồ": "ô\u0300"}
    return text.translate(str.maketrans(tones)).encode("cp1258")


FORMATS = {
    "clean": (CLEAN, XY),
    "no final newline": (CLEAN.strip(), XY),
    "windows lines": (CLEAN.replace("\n", "\r\n"), XY),
    "old mac lines": (CLEAN.replace("\n", "\r"), XY),
    "tabs": (CLEAN.replace(",", "\t"), XY),
    "tabs, decimal commas": (SEMICOLONS.replace(";", "\t"), XY),
    "semicolons, decimal commas": (SEMICOLONS, XY),
    "semicolons, decimal points": (CLEAN.replace(",", ";"), XY),
    "quoted decimal commas": ('x,y\n40,"1500,5"\n60,"-2,1"\n80,"2,4"\n100,3\n', XY),
    "aligned columns": ("   x       y\n  40  1500.5\n  60    -2.1\n  80     2.4\n 100     3\n", XY),
    "spaces, decimal commas": (SEMICOLONS.replace(";", " "), XY),
    "spaces under a title": ("House prices in town\n" + CLEAN.replace(",", " "), XY),
    "markdown": ("|x|y|\n|---|--:|\n|40|1500.5|\n|60|-2.1|\n|80|2.4|\n|100|3|\n", XY),
    "1.500,5": (SEMICOLONS.replace("1500", "1.500"), XY),
    "1,500.5": (CLEAN.replace("1500.5", '"1,500.5"'), XY),
    "1 500,5": (SEMICOLONS.replace("1500", "1\u00a0500"), XY),
    "unicode minus": (CLEAN.replace("-", "−"), XY),
    "symbols without a bom": (f"σ²,−Δ₁\n{BODY}".replace("-", "−"), ["σ²", "−Δ₁"]),
    "utf-8 bom": (VIETNAMESE.encode("utf-8-sig"), NAMES),
    "utf-16": (VIETNAMESE.replace(";", "\t").encode("utf-16"), NAMES),
    "utf-16 big-endian": (("\ufeff" + VIETNAMESE).encode("utf-16-be"), NAMES),
    "decomposed": (unicodedata.normalize("NFD", VIETNAMESE), NAMES),
    "windows-1258": (encode_windows_1258(VIETNAMESE), NAMES),
    "windows-1258, short": (f"Năm,Lương\n{BODY}".encode("cp1258"), ["Năm", "Lương"]),
    "apostrophes": (SEMICOLONS.replace("x;y", "l'x;l'y"), ["l'x", "l'y"]),
    "windows-1252": (
        f"Größe (m²),Prix payé €\n{BODY}".encode("cp1252"),
        ["Größe (m²)", "Prix payé €"],
    ),
    "sep line": ("sep=;\r\n" + SEMICOLONS, XY),
    "sep line after a bom": (("sep=^\n" + CLEAN.replace(",", "^")).encode("utf-8-sig"), XY),
    "title": ("Prices, by area\n\nSurvey of 2024\n" + SEMICOLONS, XY),
    "padded title": ("Prices,\n,\n" + CLEAN, XY),
    "metadata": ("Year,2024\nSource,survey\n" + CLEAN, XY),
    "units under the header": ("x,y\n(m2),(bn)\n" + BODY, XY),
    "no header": (BODY, LETTERS),
    "no header, semicolons": (SEMICOLONS.removeprefix("x;y\n"), LETTERS),
    "title and no header": ("Prices\n" + BODY, LETTERS),
    "blank rows": ("\n\n" + CLEAN.replace("\n", "\n\n,\n"), XY),
    "blank columns": ("," + CLEAN.replace(",", ",,").replace("\n", ",\n,"), XY),
    "stray spaces": (" " + CLEAN.replace(",", " ,  ").replace("\n", " \n "), XY),
    "repeated names": ("x,x\n" + BODY, ["x", "x (2)"]),
    "a name with a line break": ('"x\n(m2)",y\n' + BODY, ["x (m2)", "y"]),
    "a year as a name": ("x,2024\n" + BODY, ["x", "2024"]),
    "pandas index": (",x,y\n0,40,1500.5\n1,60,-2.1\n5,80,2.4\n7,100,3\n", XY),
    "pandas without names": (",0,1\n0,40,1500.5\n1,60,-2.1\n2,80,2.4\n3,100,3\n", ["0", "1"]),
    "R write.csv": ('"","x","y"\n"1",40,1500.5\n"2",60,-2.1\n"3",80,2.4\n"4",100,3\n', XY),
    "R write.table": ('"x" "y"\n"1" 40 1500.5\n"2" 60 -2.1\n"3" 80 2.4\n"4" 100 3\n', XY),
    "STT": ("STT;x;y\n1;40;1500,5\n2;60;-2,1\n3;80;2,4\n4;100;3\n", XY),
    "text column": ("who,x,y\nAn,40,1500.5\nO'Neil,60,-2.1\nB C,80,2.4\nD,100,3\n", XY),
    "totals": ("who,x,y\nA,40,1500.5\nB,60,-2.1\nC,80,2.4\nD,100,3\nTổng cộng,280,1503.8\n", XY),
    "footnote": (CLEAN + "\nSource: a survey\n", XY),
    "a sum at the side": ("x,y,\n40,1500.5,\n60,-2.1,1503.8\n80,2.4,\n100,3,\n", XY),
    "html, formula and code": (f"<b>x</b>,=1+{{0}}\n{BODY}", ["<b>x</b>", "=1+{0}"]),
    "terminal escapes": (f"x\u202e,\x1by\n{BODY}", XY),
}


@pytest.mark.parametrize("form", FORMATS)
def test_text_formats_give_same_points(form, tmp_path):
    content, names = FORMATS[form]
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    selection = read_selection(path)
    assert get_points(selection) == POINTS
    assert get_names(selection) == names
    assert "decimal mark" not in get_assumptions(selection)


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_workbook_formats_give_same_points(suffix, tmp_path):
    rows = [["Prices"], [], NAMES, [40, "1.500,5"], [60, -2.1], [], [" 80 ", 2.4], [100, 3]]
    sheets = {
        "Cover": index_cells([["About"], ["Made in", 2024]]),
        "Data": index_cells(rows, top=2, left=1),
        "Other": index_cells([XY, [1, 2], [3, 4]]),
    }
    path = write_workbook(tmp_path / f"workbook{suffix}", sheets)
    selection = read_selection(path)
    assert get_points(selection) == POINTS
    assert (selection.target.name, list(selection.table.line_numbers)) == (NAMES[1], [6, 7, 9, 10])
    assert get_points(read_selection(path.rename(tmp_path / "renamed.csv"), sheet="Other")) == [
        [1, 2],
        [3, 4],
    ]
    with pytest.raises(UserError, match=r"no sheet “Nope”\. Try: Cover, Data, Other"):
        read_selection(tmp_path / "renamed.csv", sheet="Nope")


def test_dates_are_days_from_earliest_date(tmp_path):
    rows = [["day", "y"], [date(2024, 2, 28), 1], [datetime(2024, 3, 1, 12), 2], [5, 3]]
    workbook = write_workbook(tmp_path / "workbook.xlsx", {"a": index_cells(rows)})
    for source in (workbook, "day,y\n2024-02-28,1\n2024-03-01 12:00,2\n5,3\n"):
        selection = read_selection(source)
        assert get_points(selection) == [[0, 1], [2.5, 2]]
        assert "“day” is counted in days from 2024-02-28" in get_notes(selection)
        assert "“5” in “day” is not a date" in get_notes(selection)


def test_maximum_date_does_not_overflow():
    assert "counted in days from" in get_notes(
        read_selection("day,y\n9999-12-31T23:59:59.999999,1\n")
    )


def test_errors_and_dates_in_numeric_column_are_excluded(tmp_path):
    rows = [XY, [1, 2], [2, "#DIV/0!"], [3, date(2024, 5, 1)], [4, True], [5, 6], [6, 7]]
    selection = read_selection(write_workbook(tmp_path / "workbook.xlsx", {"a": index_cells(rows)}))
    assert get_points(selection) == [[1, 2], [5, 6], [6, 7]]
    assert "line 3: “#DIV/0!” in “y” is not a number" in get_notes(selection)


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1.234.567,5", ",", 1234567.5),
        ("1'234.5", ".", 1234.5),
        ("1,5E-3", ",", 0.0015),
        (".5", ".", 0.5),
        ("+5.", ".", 5),
        ("12.3%", ".", 0.123),
        ("-$1,200", ".", -1200),
        ("1.200.000 ₫", ",", 1_200_000),
        ("(1,200.5)", ".", -1200.5),
        ("5-", ".", -5),
        ("1.200,50-", ",", -1200.5),
        ("1.200,50- €", ",", -1200.5),
        ("$1,200−", ".", -1200),
        ("12%-", ".", -0.12),
        ("１．５", ".", 1.5),
    ],
)
def test_parse_numeral_accepts_localized_formats(text, mark, value):
    assert parse_numeral(text, mark) == value


@pytest.mark.parametrize(
    "text",
    ["1,5", "1,50,0", "0,500", "1_000", "1 2", "1.2.3", "e5", "1e", "(5", "0x10", "--1", "$"],
)
def test_malformed_numerals_are_excluded(text):
    selection = read_selection(f"x\ty\n1\t2.5\n2\t3.5\n3\t{text}\n4\t4.5\n")
    assert get_points(selection) == [[1, 2.5], [2, 3.5], [4, 4.5]]


@pytest.mark.parametrize(
    ("text", "first", "expected_message"),
    [
        ("x,y\n1,1.500\n2,2.250\n", 1.5, "“1.500” was read as 1.5, not 1500"),
        ("x;y\n1;1.500\n2;2.250\n", 1500, "“1.500” was read as 1500, not 1.5"),
        ("x;y\n1;1,500\n2;2,250\n", 1.5, "“1,500” was read as 1.5, not 1500"),
        ("x\ty\n1\t1,500\n2\t2,250\n", 1500, "“1,500” was read as 1500, not 1.5"),
    ],
)
def test_ambiguous_decimal_mark_is_reported_and_can_be_overridden(text, first, expected_message):
    selection = read_selection(text)
    assert get_points(selection)[0][1] == first
    assert expected_message in get_assumptions(selection)
    chosen = read_selection(text, decimal_mark="," if selection.table.decimal_mark == "." else ".")
    assert get_points(chosen)[0][1] == 1501.5 - first
    assert not get_assumptions(chosen)


@pytest.mark.parametrize(("last", "is_unclear"), [("0.5", True), ("0,5", False)])
def test_single_late_numeral_decides_mark_and_is_reported_if_not_default(last, is_unclear):
    selection = read_selection("x;y\n" + "1;1.500\n" * 300 + f"{last};2.250\n")
    assert get_points(selection)[0] == [1, 1.5 if is_unclear else 1500]
    assert bool(get_assumptions(selection)) == is_unclear


def test_decimal_commas_between_spaces_are_not_delimiters():
    text = "1,5 2,5\n2,5 4,5\n"
    assert get_points(read_selection(text)) == [[1.5, 2.5], [2.5, 4.5]]
    assert "“5 2” looks like parts of two numbers" in get_notes(read_selection(text, delimiter=","))


def test_level_named_average_is_data():
    assert (
        len(get_points(read_selection("x,y,size\n1,2,low\n2,3,average\n3,4,high\n4,5,average\n")))
        == 4
    )


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("5,", "“y” is empty"),
        ("5", "“y” is empty"),
        ("5,2.o", "“2.o” in “y” is not a number"),
        ("inf,2", "“inf” in “x” is not a number"),
        ("5,NaN", "“NaN” in “y” is not a number"),
        ("5,1e101", "“1e101” in “y” is beyond 1×10¹⁰⁰"),
        ("5,1e999", "“1e999” in “y” is beyond 1×10¹⁰⁰"),
        ("5,2,5", "its cells do not line up with the columns"),
    ],
)
@pytest.mark.parametrize("line", [2, 4, 6])
def test_invalid_row_is_excluded_with_reason(row, reason, line):
    lines = CLEAN.splitlines()
    lines.insert(line - 1, row)
    selection = read_selection("\n".join(lines))
    assert get_points(selection) == POINTS
    assert f"Rows left out: 1 of 5 (line {line}: {reason})" in get_notes(selection)


def test_typo_in_first_row_of_headerless_table_is_reported():
    assert "Line 1 holds numbers, but was read as the header" in get_notes(
        read_selection("4O,1\n" + BODY)
    )


def test_short_space_separated_row_is_excluded():
    table = read_selection("a b c\n1 2 3\n4   6\n7 8 9\n2 3 5\n").table
    assert get_points(
        select_data(table, infer_roles(table, table.columns[1], table.columns[:1]))
    ) == [[1, 2], [7, 8], [2, 3]]


def test_unused_columns_are_listed_and_exclude_no_rows():
    selection = read_selection(
        ",who,day,x,odd,y\n0,An,2024-01-01,1,,2\n1,,,2,7,3\n2,Ba,2024-01-03,3,,5\n"
    )
    assert get_points(selection) == [[1, 2], [2, 3], [3, 5]]
    assert get_notes(selection) == (
        "Unused columns: A (identifier), who (text), day (dates), odd (mostly empty)."
    )


def test_counter_is_feature_if_no_other_exists():
    assert get_points(read_selection("index,y\n1,5\n2,7\n")) == [[1, 5], [2, 7]]


def test_duplicate_names_become_unique():
    table = read_selection("a,a,a (2),,D\n1,2,3,4,5\n2,3,4,5,7\n").table
    assert [column.name for column in table.columns] == ["a", "a (3)", "a (2)", "D (2)", "D"]
