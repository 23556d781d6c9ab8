"""Input from Telex keyboards, touch screens, trackpads and macOS mice."""

import sys

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

from tests.support.window_driver import CONTROL, LEFT, NO_BUTTON, NO_MODIFIER, send_mouse_event

Key = Qt.Key


def send_drag(driver, panel, start, offsets, modifiers=NO_MODIFIER):
    viewport = driver.get_panel(panel).viewport()
    send_mouse_event(viewport, QEvent.Type.MouseButtonPress, start, LEFT, LEFT, modifiers)
    for offset in offsets:
        position = start + QPointF(*offset)
        send_mouse_event(viewport, QEvent.Type.MouseMove, position, NO_BUTTON, LEFT, modifiers)
    send_mouse_event(viewport, QEvent.Type.MouseButtonRelease, position, LEFT, NO_BUTTON, modifiers)
    driver.wait_until_idle()


def test_backspace_deletes_a_point_only_with_control(driver):
    driver.click((60, 2.1))
    driver.press_key(Key.Key_Backspace)
    assert len(driver.scene.data.y) == 4
    driver.press_key(Key.Key_Backspace, CONTROL)
    assert driver.scene.data.y.tolist() == [1.5, 2.4, 3.0]


def test_letters_that_telex_injects_after_backspace_are_ignored(driver, qtbot):
    driver.click((60, 2.1))
    view, data = driver.get_panel(), driver.scene.data
    view.setFocus()
    for key in (Key.Key_Backspace, Key.Key_Backspace, Key.Key_A, Key.Key_N, Key.Key_H):
        QTest.keyClick(view, key)
    assert driver.scene.data is data
    qtbot.wait(200)
    driver.press_key(Key.Key_H)
    assert driver.scene.data.training_count == 3


@pytest.mark.parametrize(
    ("panel", "point", "modifiers"),
    [
        ("data", (60, 2.1), NO_MODIFIER),
        ("data", (20, 4), CONTROL),
        ("geometry", (0.121, 0.3), NO_MODIFIER),
    ],
)
def test_jitter_below_the_drag_distance_changes_nothing(driver, panel, point, modifiers):
    driver.open_tab("ridge")
    before = driver.scene
    send_drag(driver, panel, driver.map_to_pixel(point, panel), [(2, -3), (4, 4)], modifiers)
    assert driver.scene.data is before.data
    assert (driver.scene.ridge_lambda, driver.scene.view.zooms) == (before.ridge_lambda, {})


def test_a_started_drag_can_end_within_the_drag_distance(driver):
    send_drag(driver, "data", driver.map_to_pixel((60, 2.1)), [(0, -40), (0, -4)])
    assert 2.1 < driver.scene.data.y[1] < 2.25


def test_small_wheel_deltas_accumulate_in_a_table(driver):
    driver.select_preset("sparse")
    driver.open_tab("cv")
    if "held-out" not in driver.panels:
        driver.toggle_panel("held-out")
    view = driver.get_panel("held-out")
    view = view.findChild(QTableView)
    first_row = view.rowAt(0)
    position, phase = QPointF(view.rect().center()), Qt.ScrollPhase.ScrollUpdate
    for _ in range(15):
        event = QWheelEvent(
            position, position, QPoint(), QPoint(0, -8), NO_BUTTON, NO_MODIFIER, phase, False
        )
        QApplication.sendEvent(view.viewport(), event)
    assert view.rowAt(0) == first_row + 3


def test_a_pinch_zooms_about_the_pointer(driver):
    left, right, _, _ = driver.get_panel().body.transform.limits
    position = driver.map_to_pixel((60, 2.1))
    event = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture,
        QPointingDevice.primaryPointingDevice(),
        2,
        position,
        position,
        position,
        0.25,
        QPointF(),
    )
    QApplication.sendEvent(driver.get_panel().viewport(), event)
    driver.wait_until_idle()
    limits = driver.get_panel().body.transform.limits
    assert limits[1] - limits[0] == pytest.approx((right - left) / 1.25)
    assert (60 - limits[0]) * 1.25 == pytest.approx(60 - left, rel=0.01)


def test_control_click_on_macos_removes_a_point(driver, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        send_drag(
            driver,
            "data",
            driver.map_to_pixel((60, 2.1)),
            [(0, 0)],
            Qt.KeyboardModifier.MetaModifier,
        )
    assert driver.scene.data.y.tolist() == [1.5, 2.4, 3.0]
