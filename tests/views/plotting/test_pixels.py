"""Curves, points and ticks are painted at the pixels that their data coordinates map to."""

import pytest

from tests.support.pixels import get_centroid, get_color_mask


def get_mask(widget, role, tolerance=40):
    return get_color_mask(widget.grab().toImage(), role, tolerance)


@pytest.mark.parametrize("x", [10, 50, 120])
def test_the_curve_is_painted_at_the_least_squares_line(driver, x):
    expected = driver.map_to_pixel((x, 0.57 + 0.024 * x))
    _, y = get_centroid(get_mask(driver.get_panel(), "ols"), expected, 0, 8)
    assert y == pytest.approx(expected.y(), abs=1)


@pytest.mark.parametrize("point", [(40, 1.5), (60, 2.1), (80, 2.4), (100, 3.0)])
def test_a_point_is_painted_at_its_coordinates(driver, point):
    expected = driver.map_to_pixel(point)
    centroid = get_centroid(get_mask(driver.get_panel(), "training"), expected, 10, 10)
    assert centroid == pytest.approx((expected.x(), expected.y()), abs=1)


def test_a_tick_has_its_grid_line_and_its_text_at_its_value(driver):
    view = driver.get_panel()
    expected = driver.map_to_pixel((80, -1.3))
    x, _ = get_centroid(get_mask(view, "grid", tolerance=4), expected, 6, 2)
    assert x == pytest.approx(expected.x(), abs=1.1)
    expected.setY(view.body.transform.bottom + 11)
    x, _ = get_centroid(get_mask(view, "muted", tolerance=90), expected, 16, 6)
    assert x == pytest.approx(expected.x(), abs=2.5)
