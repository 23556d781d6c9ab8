"""Hover values, drag coordinates, and the coalescing of mouse moves."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication

from regviz.figures.marks import Line
from regviz.views import language
from tests.support.window_driver import LEFT, NO_BUTTON, send_mouse_event


def get_readout_lines(driver, panel="data"):
    readout = driver.get_panel(panel).body.readout
    return readout and readout.lines


def test_hovering_over_a_point_paints_its_values_until_the_pointer_leaves(driver):
    view = driver.get_panel()
    plain_image = view.grab().toImage()
    driver.hover((60, 2.1), "data")
    assert get_readout_lines(driver) == ("Area (m²) = 60", "Price (billion đồng) = 2.1")
    assert view.grab().toImage() != plain_image
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    assert view.grab().toImage() == plain_image


def test_hovering_over_a_bar_shows_its_feature_and_value(driver):
    driver.hover((0, 0.1), "coefficients")
    assert get_readout_lines(driver, "coefficients") == ("u", "Coefficient = 0.24")
    driver.hover((1, 0.1), "coefficients")
    assert get_readout_lines(driver, "coefficients") is None


def test_hovering_over_a_path_shows_its_feature_lambda_and_coefficient(driver):
    driver.open_tab("ridge")
    driver.hover((0, 4.8 / 21), "paths")
    name, *values = get_readout_lines(driver, "paths")
    lam, coefficient = (float(text.split(" = ")[1]) for text in values)
    assert (name, lam) == ("u", pytest.approx(1, rel=0.2))
    assert coefficient == pytest.approx(4.8 / (20 + lam), rel=1e-3)


def test_a_marker_for_an_error_above_the_axis_shows_no_false_value(driver):
    driver.select_preset("ten-points")
    (curve,) = driver.get_marks("errors", Line, "validation")
    _, _, low, high = driver.get_panel("errors").body.transform.limits
    assert np.asarray(curve.y)[9] > high
    driver.hover((9, high - 0.04 * (high - low)), "errors")
    assert get_readout_lines(driver, "errors") is None


@pytest.mark.parametrize(("code", "expected"), [("en", "(60, 3.5)"), ("vi", "(60; 3,5)")])
def test_a_dragged_point_shows_its_coordinates(driver, code, expected):
    language.set_language(code)
    driver.wait_until_idle()
    driver.press_mouse((60, 2.1))
    driver.move_mouse((60, 3.5))
    assert get_readout_lines(driver) == (expected,)
    driver.release_mouse()
    assert get_readout_lines(driver) is None


@pytest.mark.parametrize("is_released_at_once", [False, True])
def test_of_several_queued_moves_only_the_newest_is_applied(driver, is_released_at_once):
    viewport, values = driver.get_panel().viewport(), set()
    driver.press_mouse((60, 2.1))
    driver.window.document.changed.connect(lambda: values.add(float(driver.scene.data.y[1])))
    for y in (3, 3.5, 4):
        position = driver.map_to_pixel((60, y))
        send_mouse_event(viewport, QEvent.Type.MouseMove, position, NO_BUTTON, LEFT)
    if is_released_at_once:
        send_mouse_event(viewport, QEvent.Type.MouseButtonRelease, QPointF(), LEFT)
    driver.wait_until_idle()
    assert values == {4}
