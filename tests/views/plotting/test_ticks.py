"""The names under a category axis."""

import pytest

from regviz.figures.coefficients import create_category_axis
from regviz.views.drawing.style import get_style
from regviz.views.plotting.ticks import compute_ticks, count_tick_rows
from regviz.views.theme import THEMES


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize(("length", "expected_row_count"), [(230, 2), (1200, 1)])
def test_every_bar_is_named_without_overlap(length, expected_row_count):
    style = get_style(THEMES["light"], "en", 1.0)
    names = tuple(f"{letter} feature" for letter in "ABCDEFGHIJK")
    axis = create_category_axis(names)
    row_count = count_tick_rows(axis, length, style)
    ticks = compute_ticks(axis, axis.low, axis.high, length, True, style, row_count)
    assert row_count == expected_row_count
    assert [text.strip()[0] for _, text in ticks] == [name[0] for name in names]
    for index, text in ticks:
        assert text.count("\n") == index % row_count
        assert style.measure_width(text.strip(), "small") < row_count * length / len(names)
