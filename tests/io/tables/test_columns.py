"""Column types: quantities, dates, categories and missing-value codes."""

import pytest

from regviz.io.tables.options import AmbiguityError
from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import select_data
from regviz.io.tables.table import set_column_type
from tests.io.tables.helpers import get_names, get_notes, get_points, read_selection, read_table


def create_table(cells, heading="x"):
    """Return a table whose first column holds `cells`, which are separated by "|"."""
    rows = (f"{cell}\t{index * index + 1}" for index, cell in enumerate(cells.split("|")))
    return "\n".join([f"{heading}\ty", *rows])


def get_inputs(selection):
    return [point[0] for point in get_points(selection)]


@pytest.mark.parametrize(
    ("cells", "name", "expected"),
    [
        ("45 m2|62,5m²|78 M2|80", "x (m2)", [45, 62.5, 78, 80]),
        ("1.200.000 đồng|950.000 đồng|2.000.000đ", "x (đồng)", [1.2e6, 9.5e5, 2e6]),
        ("950 triệu|2 tỷ 140 triệu|1,5 Tỉ", "x (tỷ)", [0.95, 2.14, 1.5]),
        ("500.000 đồng|1,2 triệu|3 triệu đồng", "x (triệu)", [0.5, 1.2, 3]),
        ("35 triệu/m2|0,1 tỷ/m2", "x (tỷ/m2)", [0.035, 0.1]),
        ("$950K|$1.2M|$2M", "x (M $)", [0.95, 1.2, 2]),
        ("500 g|1.5 kg|2 kg 250 g", "x (kg)", [0.5, 1.5, 2.25]),
        ("1 h 30 min|45 min|2 hours", "x (h)", [1.5, 0.75, 2]),
        ("−5 °C|12.5 °C", "x (°C)", [-5, 12.5]),
        ("1 room|3 rooms|2 rooms", "x (room)", [1, 3, 2]),
        ("$1,200.5|$30", "x", [1200.5, 30]),
    ],
)
def test_quantities_are_converted_to_largest_unit(cells, name, expected):
    selection = read_selection(create_table(cells))
    assert get_names(selection)[0] == name
    assert get_inputs(selection) == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("1 tỷ|2 tỷ|35 triệu/m2", "“35 triệu/m2” in “x (tỷ)” cannot be converted to tỷ"),
        ("1 tỷ|2 tỷ|950", "“950” in “x (tỷ)” cannot be converted to tỷ"),
        ("1 kg|2 kg|3 m", "“3 m” in “x (kg)” cannot be converted to kg"),
        ("$1|$2|3 €", "“3 €” in “x ($)” cannot be converted to $"),
        ("1|2|3 kg", "“3 kg” in “x” is not a number"),
    ],
)
def test_unconvertible_cell_is_excluded_with_reason(cells, message):
    selection = read_selection(create_table(cells))
    assert get_inputs(selection) == [1, 2]
    assert message in get_notes(selection)


def test_unit_is_not_repeated_in_name():
    assert get_names(read_selection(create_table("4 m2|5 m2", "Area (m²)")))[0] == "Area (m²)"


@pytest.mark.parametrize(
    "cells",
    [
        "10A|10B|10A|11A",
        "12 Main St|7 High St|3 Mill Rd",
        "1st|2nd",
        "1. White|" * 9 + "2. Black",
        "1 Male|" * 9 + "2 Female",
    ],
)
def test_codes_and_addresses_are_not_quantities(cells):
    assert read_table(create_table(cells)).columns[0].has_levels


def test_column_with_other_decimal_mark_is_numeric():
    selection = read_selection("x;y\n1.5;2,25\n2.5;3,5\n1.5;4,5\n2.5;1,5\n")
    assert get_points(selection) == [[1.5, 2.25], [2.5, 3.5], [1.5, 4.5], [2.5, 1.5]]


@pytest.mark.parametrize(
    ("cells", "day_count"),
    [
        ("14/01/2025|03/02/2025", 20),
        ("1/14/25|2/3/25", 20),
        ("14.01.2025|3.2.2025", 20),
        ("14-01-2025 06:00|03-02-2025 18:00", 20.5),
        ("1/14/2025 6:00 AM|2/3/2025 6:00 PM", 20.5),
        ("2025/1/14 00:00:00 UTC|2025/2/3 12:00:00+06:00", 20.25),
        ("2025-1-14|2025-2-3", 20),
        ("14-Jan-25|03-Feb-25", 20),
        ("January 14th, 2025|Monday, February 3, 2025", 20),
        ("14JAN2025|03FEB2025", 20),
        ("ngày 14 tháng 1 năm 2025|3 thg 2, 2025", 20),
        ("20250114|20250203", 20),
        ("Jan 2025|Feb-25", 31),
        ("01/2025|Tháng 2/2025", 31),
        ("2025Q1|Quý 2/2025", 90),
    ],
)
def test_date_formats(cells, day_count):
    first, second = get_inputs(read_selection(create_table(cells, "Date")))
    assert second - first == day_count


def test_ambiguous_date_order_is_required_only_if_column_is_used():
    text = create_table("01/02/2025|03/04/2025")
    with pytest.raises(AmbiguityError, match="“01/02/2025” in “x” may have the day or the month"):
        read_selection(text)
    assert get_inputs(read_selection(text, date_order="dmy")) == [0, 61]
    assert "from 2025-01-02" in get_notes(read_selection(text, date_order="mdy"))
    assert get_names(read_selection("day,x,y\n01/02/2025,1,2\n03/04/2025,2,5\n")) == ["x", "y"]


def test_conflicting_date_orders_are_not_guessed():
    with pytest.raises(AmbiguityError):
        read_selection(create_table("14/01/2025|01/15/2025|03/04/2025"))


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (" Male|Female|Male |Female", ["x: Male"]),
        ("yes|No|Yes|Yes|no|No", ["x: Yes"]),
        ("AA|Aa|aa|AA|Aa|aa", ["x: Aa", "x: aa"]),
        ("None|Attached|None|Attached|NA", ["x: None"]),
        ("Huế|Hue\u0302\u0301|Vinh|Vinh", ["x: Vinh"]),
    ],
)
def test_levels_are_normalized_and_sorted(cells, names):
    assert get_names(read_selection(create_table(cells)))[:-1] == names


@pytest.mark.parametrize(
    ("level_count", "repeat_count", "expected"),
    [(20, 2, "categorical"), (21, 5, "text"), (10, 1, "text"), (1, 9, "text")],
)
def test_level_count_decides_between_categories_and_text(level_count, repeat_count, expected):
    cells = [f"level {index}" for index in range(level_count)] * repeat_count
    assert read_table(create_table("|".join(cells))).columns[0].type == expected


def test_level_that_occurs_only_in_excluded_rows_has_no_indicator():
    selection = read_selection("x,y\na,\nb,1\nc,2\nb,3\nc,5\nc,6\n")
    assert get_names(selection) == ["x: c", "y"]


def test_numeric_code_can_be_declared_categorical():
    table = read_table(create_table("10|2|2.0|1|10"))
    table = set_column_type(table, table.columns[0], "categorical")
    selection = select_data(table, infer_roles(table))
    assert get_names(selection) == ["x: 2", "x: 10", "y"]
    assert [point[:2] for point in get_points(selection)] == [
        [0, 1],
        [1, 0],
        [1, 0],
        [0, 0],
        [0, 1],
    ]


def test_missing_codes_match_numbers_and_text():
    text = create_table("Unknown|1|-200,0|2,5|unknown|4|5")
    selection = read_selection(text, missing_codes=("-200.0", "unknown"))
    assert get_inputs(selection) == [1, 2.5, 4, 5]
    assert "“-200,0” in “x” marks a missing value" in get_notes(selection)
