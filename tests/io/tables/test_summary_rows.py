"""Totals and means are excluded, and observations are not."""

import numpy as np
import pytest

from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import select_data
from tests.io.tables.helpers import get_notes, get_points, read_selection, read_table

HEADER = "who,area,rooms,price\n"
NORTH = "A,45,1,1520\nB,62,2,2140\nC,78,2,2610\n"
SOUTH = "D,54,3,1930\nE,91,4,3310\nF,38,1,1240\nG,70,3,2480\n"
BODY = NORTH + SOUTH
TOTAL, MEAN = ",438,16,15230\n", ",62.6,2.3,2175.7\n"


@pytest.mark.parametrize(
    "body",
    [
        *(BODY + label + TOTAL for label in ("", "Σ", "Total:", "All regions", "Việt Nam")),
        *(label + TOTAL + BODY for label in ("", "Total", "TỔNG SỐ", "World", "Việt Nam")),
        *(BODY + label + MEAN for label in ("", "TB", "Mean", "Bình quân")),
        BODY + TOTAL + MEAN,
        BODY + "Σ" + TOTAL + "TB" + MEAN + "Source: a survey\n",
        BODY + ",438,2.3,15230\n",
        BODY + ",439,16,15230\n",
        "CẢ NƯỚC,60,2,2000\n" + BODY,
        NORTH + "Cộng,185,5,6270\n" + SOUTH + "Cộng,253,11,8960\nTổng cộng" + TOTAL,
    ],
)
def test_summary_rows_are_excluded_and_listed(body):
    selection = read_selection(HEADER + body)
    assert [point[0] for point in get_points(selection)] == [45, 62, 78, 54, 91, 38, 70]
    assert "it is a total or a mean" in get_notes(selection)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY + "TB,66,2,2300\n",
        HEADER + "Total,66,2,2300\n" + BODY,
        "x,y\n1,2\n2,4\n3,6\n6,12\n",
        "x,y\n10,25\n20,45\n30,50\n60,120\n",
        "x,y\n" + "".join(f"{2**k},{3 * 2**k}\n" for k in (0, *range(25))),
        "x,y\n-2.37,-4.11\n1.25,3.02\n1.12,1.09\n0,0\n",
        "a,b,y\n-1.414,0,-1.414\n1.414,0,1.414\n0,1.414,2.828\n0,-1.414,-2.828\n0,0,0\n",
        "x,size,y\n1,low,2\n2,high,3\n3,low,4\n4,high,7\n9,average,5\n",
    ],
)
def test_observations_that_resemble_summaries_are_kept(text):
    assert read_selection(text).is_kept.all()


def test_regional_subtotals_are_recognized_by_arithmetic():
    provinces = np.random.default_rng(0).uniform(100, 9000, size=(3, 6, 3)).round(1)
    rows = [provinces.sum(axis=(0, 1))]
    for region in provinces:
        rows += [region.sum(axis=0), *region]
    body = "".join(f"Area {i},{a:.1f},{b:.1f},{c:.1f}\n" for i, (a, b, c) in enumerate(rows))
    assert get_points(read_selection(HEADER + body)) == provinces.reshape(-1, 3).tolist()


def test_possible_coincidence_is_kept_and_reported():
    selection = read_selection("x,y\n10,25\n20,45\n30,50\n60,120\n")
    assert "Line 5 equals the sum of the other rows" in get_notes(selection)


def test_random_tables_lose_no_row():
    rng = np.random.default_rng(0)
    for _ in range(300):
        shape = rng.integers(4, 30), rng.integers(2, 5)
        values = rng.choice([rng.normal(size=shape), rng.lognormal(0, 1.5, size=shape)])
        values = (values * rng.choice([1, 5, 30])).round(rng.integers(0, 2))
        lines = [",".join("abcd"[: shape[1]]), *(",".join(map(str, row)) for row in values)]
        assert read_selection("\n".join(lines)).is_kept.all(), lines


def test_rows_can_be_restored_and_excluded():
    table = read_table(HEADER + BODY + "Total" + TOTAL)
    selection = select_data(table, infer_roles(table), {0: False, 7: True})
    assert [point[0] for point in get_points(selection)] == [62, 78, 54, 91, 38, 70, 438]
    assert "line 2: you left it out" in get_notes(selection)
