"""Delimiters, headers, row names and orientation."""

import pytest

from regviz.i18n import UserError
from regviz.io.tables.options import AmbiguityError
from tests.io.tables.helpers import (
    get_assumptions,
    get_names,
    get_notes,
    get_points,
    index_cells,
    read_selection,
    read_table,
    write_workbook,
)

POINTS = [[45, 1, 1520], [62, 2, 2140], [78, 2, 2610], [54, 3, 1930], [91, 4, 3310]]
NAMES = ["area", "rooms", "price"]


def format_rows(template):
    return "".join(
        template.format(*point, number=index + 1, name=f"Lot {chr(65 + index)}") + "\n"
        for index, point in enumerate(POINTS)
    )


BODY = format_rows("{},{},{}")
NAMED_BODY = format_rows("{name},{},{},{}")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a, m2;b, n;c, $\n" + format_rows("{},0;{},0;{},0"), ["a, m2", "b, n", "c, $"]),
        ("who, when;area;rooms;price\n" + format_rows("{name}, May;{},0;{};{}"), NAMES),
        ("tags,area,rooms,price\n" + format_rows("a;{name};c,{},{},{}"), NAMES),
        ("lot\tarea\trooms\tprice\n" + format_rows("Lot {number} of 9\t{}\t{}\t{}"), NAMES),
        ("area,\trooms,\tprice\n" + format_rows("{},\t{},\t{}"), NAMES),
        ("who area rooms price\n" + format_rows("p{number} {},0 {},0 {},0"), NAMES),
        ("who\tarea\trooms\tprice\n" + format_rows("{name}\t{}\t{}\t{}\t"), NAMES),
        ("area,rooms,price,\n" + BODY, NAMES),
        ("area,rooms,price\n1,2,3\n" + BODY, NAMES),
        ("area,rooms,price\n-1,-2,-3\n" + BODY, NAMES),
        ("area,rooms,price\n(1),(2),(3)=(1)x(2)\n" + BODY, NAMES),
        ("area,rooms,price\nm²,,triệu đồng\n(1),(2),(3)\n" + BODY, NAMES),
        ("area,rooms,price\n2021,2022,2023\n" + format_rows("{},{},{}"), NAMES),
        ("Size,,Cost\narea,rooms,price\n" + BODY, NAMES),
        ("who,Size,,price\n,area,rooms,\n" + NAMED_BODY, ["Size area", "Size rooms", "price"]),
        (",2021,,2022\nwho,a,b,a\n" + NAMED_BODY, ["2021 a", "2021 b", "2022 a"]),
        ("who,2000,2005,2010\n" + NAMED_BODY, ["2000", "2005", "2010"]),
        ("Prices\nwho,2024,2023,2022\n" + NAMED_BODY, ["2024", "2023", "2022"]),
        ("area,rooms,price\nsq,nb,gold\n" + BODY, ["area sq", "rooms nb", "price gold"]),
        ('"area","rooms","price"\n' + format_rows('"{name}",{},{},{}'), NAMES),
        ('"area" "rooms" "price"\n' + format_rows('"{0}" {0} {1} {2}'), NAMES),
        ("area,rooms,price\n" + format_rows("{number},{}.0,{},{}"), NAMES),
        ("STT;area;rooms;price\n" + format_rows("{number};{};{};{};sold"), NAMES),
    ],
)
def test_layouts_give_same_points(text, names):
    selection = read_selection(text)
    assert (get_names(selection), get_points(selection)) == (names, POINTS)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n1,2,3\n2,4,6\n3,6,9\n4,8,12\n5,10,16\n",
        "x,y,z\n1,2,3\n10,20,30\n100,200,300\n1000,2000,3500\n5,7,4\n",
        "x,y\n-1,-2\n1,3\n2,5\n3,8\n4,9\n",
        "area,price\n2000,2005\n1500,1710\n2400,2630\n1200,1320\n3100,3500\n",
        "1990,1995\n1991,1999\n2001,2004\n1985,1990\n2010,2012\n",
    ],
)
def test_first_row_that_resembles_header_is_data(text):
    assert len(get_points(read_selection(text))) == 5


@pytest.mark.parametrize(
    ("template", "header", "has_row_names"),
    [
        ("{name}\t{}\t{}\t{}\tsold", "who\tarea\trooms\tprice\n", False),
        ("{number},{},{},{}", "area,rooms,price\n", True),
    ],
)
def test_ambiguous_short_header_requires_option(template, header, has_row_names):
    text = header + format_rows(template)
    with pytest.raises(AmbiguityError, match="more cells than the header"):
        read_selection(text)
    selection = read_selection(text, has_row_names=has_row_names)
    assert (get_names(selection), get_points(selection)) == (NAMES, POINTS)


@pytest.mark.parametrize(
    "text",
    [
        "Date,price\n14 Jan 2025,1520\n15 Feb 2025,2140\n",
        "14 Jan 2025,1520\n15 Feb 2025,2140\n",
        "address,price\nWard 1 lot 2,1520\nWard 3 lot 7,2140\n",
    ],
)
def test_comma_before_integer_is_delimiter_despite_spaces(text):
    assert read_table(text).columns[1].values.tolist() == [1520, 2140]


def test_inferred_row_names_are_reported():
    selection = read_selection("area;rooms;price\n" + format_rows("{name};{};{};{}"))
    assert "first column was read as row names" in get_assumptions(selection)


def test_header_line_can_be_set():
    text = "Wavelengths\n400,450,500\n" + BODY
    selection = read_selection(text, header_line=2)
    assert (get_names(selection), get_points(selection)) == (["400", "450", "500"], POINTS)
    assert len(get_points(read_selection("2021,2022,2023\n" + BODY, header_line="none"))) == 6
    with pytest.raises(UserError, match="Line 99 cannot be the header"):
        read_selection(text, header_line=99)


def test_variables_in_rows_are_transposed_and_reported():
    text = "Flats\narea,45,62,78,54,91\nrooms,1,2,2,3,4\nprice,1520,2140,2610,1930,3310\n"
    selection = read_selection(text)
    assert (get_names(selection), get_points(selection)) == (NAMES, POINTS)
    assert "read as the variables" in get_assumptions(selection)
    assert len(get_points(read_selection(text, transpose=False))) == 3


def test_year_row_is_variable_only_if_named_as_one():
    body = ",2020,2021,2022,2023\na,1,5,2,7\nb,3,4,8,1\n"
    assert get_names(read_selection("Năm" + body)) == ["Năm", "a", "b"]
    assert get_names(read_selection("Country" + body)) == ["2020", "2021", "2022", "2023"]


def test_transposed_table_may_exceed_column_limit():
    text = "".join(f"{name}," + ",".join(map(str, range(3000))) + "\n" for name in "xy")
    assert len(get_points(read_selection(text, transpose=True))) == 3000


def test_transposed_workbook_keeps_categories(tmp_path):
    rows = [["x", 1, 2, 3, 4], ["kind", "a", "b", "a", "b"], ["y", 5, 7, 6, 9]]
    path = write_workbook(tmp_path / "book.xlsx", {"a": index_cells(rows)})
    selection = read_selection(path, transpose=True)
    assert get_names(selection) == ["x", "kind: b", "y"]
    assert "Line" not in get_notes(selection)
