"""pyqtgraph's items hold each figure in data coordinates, and paint it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyqtgraph as pg
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtWidgets import QGraphicsView

import regviz
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Band, Line, Rectangles, ReferenceLine, Scatter
from regviz.views.plotting.clipping import clip_polyline, clip_polylines
from regviz.views.plotting.label_item import LabelItem
from tests.support.pixels import get_centroid, get_color_mask


def find_items(driver, panel, item_type):
    items = driver.window.findChild(QGraphicsView, panel).scene().items()
    return [item for item in items if isinstance(item, item_type) and item.isVisible()]


def show_figure(driver, figure):
    view = driver.get_panel()
    view.async_content.result_ready.emit(figure)
    return view


def test_the_data_panel_holds_the_points_and_the_line_in_data_coordinates(driver):
    (scatter,) = find_items(driver, "data", pg.ScatterPlotItem)
    assert np.array(scatter.getData()).tolist() == [[40, 60, 80, 100], [1.5, 2.1, 2.4, 3.0]]
    curves = [item.getData() for item in find_items(driver, "data", pg.PlotCurveItem)]
    x, y = max(curves, key=lambda curve: len(curve[0]))
    assert y == pytest.approx(0.57 + 0.024 * x)
    (view_box,) = find_items(driver, "data", pg.ViewBox)
    assert np.ravel(view_box.viewRange()) == pytest.approx(driver.scene.data.axis_limits)
    assert len(find_items(driver, "data", pg.AxisItem)) == 2


def test_bars_and_cursors_are_pyqtgraph_items(driver):
    (bars,) = find_items(driver, "coefficients", pg.BarGraphItem)
    assert bars.opts["y1"] == pytest.approx([0.24])
    (cursor,) = find_items(driver, "errors", pg.InfiniteLine)
    assert (cursor.angle, cursor.value()) == (90, pytest.approx(1, abs=0.01))


def test_the_view_box_locks_the_aspect_of_the_ball(driver):
    driver.select_preset("two-features")
    driver.open_tab("ridge")
    (view_box,) = find_items(driver, "geometry", pg.ViewBox)
    assert view_box.state["aspectLocked"]
    matrix = view_box.childTransform()
    assert matrix.m11() == pytest.approx(-matrix.m22())


@pytest.mark.parametrize(
    ("item_type", "role"), [(pg.PlotCurveItem, "ols"), (pg.ScatterPlotItem, "training")]
)
def test_nothing_but_pyqtgraph_paints_curves_and_points(driver, monkeypatch, item_type, role):
    def count_pixels():
        plot_rect = driver.get_panel().body.transform.rect.toRect()
        return get_color_mask(driver.get_panel().grab(plot_rect).toImage(), role).sum()

    (labels,) = find_items(driver, "data", LabelItem)
    labels.hide()
    assert count_pixels() > 100
    monkeypatch.setattr(item_type, "paint", lambda *_: None)
    for item in find_items(driver, "data", item_type):  # PySide6 caches the inherited override
        monkeypatch.setattr(item, "paint", lambda *_: None)
    assert count_pixels() == 0


def test_no_private_pyqtgraph_module_is_imported():
    for path in Path(regviz.__file__).parent.rglob("*.py"):
        assert not re.search(r"(from|import) pyqtgraph\.", path.read_text("utf-8")), path


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1, 1), (1e-6, 1e10), (1e10, 1e10), (1e-30, 1e-30), (1e40, 1e150)]
)
def test_marks_are_painted_at_their_coordinates_at_any_magnitude(driver, x_unit, y_unit, offset):
    def map_x(x):
        return (np.asarray(x) + offset) * x_unit

    marks = [
        Band(map_x([1, 2, 3]), [1 * y_unit] * 3, [2 * y_unit] * 3, "truth", 1.0),
        Rectangles(map_x([4, 6]), 0, map_x([5, 7]), 2 * y_unit, ("lasso", "bias")),
        Line(map_x([0, 10]), [3 * y_unit, 5 * y_unit], "ols", 3),
        ReferenceLine(x=map_x(9), color="ridge", width=3),
        ReferenceLine(y=9 * y_unit, color="validation", width=3),
        Scatter(map_x(2), 7 * y_unit, "variance", 12),
    ]
    view = show_figure(driver, Figure(Axis("", *map_x([0, 10])), Axis("", 0, 10 * y_unit), marks))
    image = view.grab().toImage()
    for role, x, y, x_radius, y_radius in [
        ("truth", 2, 1.5, 70, 40),
        ("bias", 6.5, 1, 40, 60),
        ("ols", 5, 4, 0, 20),
        ("ridge", 9, 7, 20, 0),
        ("validation", 5, 9, 0, 20),
        ("variance", 2, 7, 20, 20),
    ]:
        expected = driver.map_to_pixel((map_x(x), y * y_unit))
        centroid = get_centroid(get_color_mask(image, role, 20), expected, x_radius, y_radius)
        assert centroid == pytest.approx((expected.x(), expected.y()), abs=1.1), role


def test_a_band_is_broken_by_nan_and_clipped_to_the_view(driver):
    band = Band([0, 2, 4, 6, 8], 2, [1e15, 1e15, np.nan, 5, 5], "truth", 1.0)
    view = show_figure(driver, Figure(Axis("", 0, 10), Axis("", 0, 10), [band]))
    mask = get_color_mask(view.grab().toImage(), "truth")
    for point, is_filled in [((1, 9), 1), ((1, 1), 0), ((4, 3), 0), ((7, 4), 1), ((7, 6), 0)]:
        position = driver.map_to_pixel(point).toPoint()
        assert mask[position.y(), position.x()] == is_filled, point


def test_items_of_removed_marks_disappear(driver):
    view = show_figure(driver, replace(driver.get_content(), marks=(), static_marks=()))
    assert not find_items(driver, "data", (pg.PlotCurveItem, pg.ScatterPlotItem, pg.BarGraphItem))
    assert not get_color_mask(view.grab().toImage(), "ols").any()


def test_an_exception_in_an_item_is_reported_and_painting_continues(driver, qtbot, monkeypatch):
    monkeypatch.setattr(pg.BarGraphItem, "paint", lambda *_: 1 / 0)
    with qtbot.capture_exceptions() as reported:
        images = [driver.get_panel().grab().toImage() for _ in range(10)]
    assert {error_type for error_type, _, _ in reported} == {ZeroDivisionError}
    assert get_color_mask(images[-1], "ols").any()


@given(st.lists(st.floats(-1e12, 1e12) | st.floats(-2, 2), min_size=2, max_size=20))
def test_clipping_a_curve_equals_clamping_its_values(values):
    x = np.arange(len(values), dtype=float)
    clipped = clip_polyline(np.array([x, values]), (-1, 20, -1, 1))
    assert np.abs(clipped[1]).max(initial=0) <= 1
    if clipped.size:
        samples = x[:-1] + 0.37
        expected = np.interp(samples, x, values).clip(-1, 1)
        assert np.interp(samples, *clipped) == pytest.approx(expected, abs=1e-2)


def test_clipping_several_polylines_equals_clipping_each():
    polylines = np.random.default_rng(0).normal([[[0]], [[10]]], size=(2, 40, 5))
    polylines[:, :, -1] = np.nan
    bounds = (-2.0, 1.5, 8.5, 12.0)
    results = clip_polylines(polylines, bounds)
    assert {result.shape[1] == 5 for result in results} == {True, False}
    for result, points in zip(results, polylines.swapaxes(0, 1), strict=True):
        np.testing.assert_array_equal(result, clip_polyline(points, bounds))
