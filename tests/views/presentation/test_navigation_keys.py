"""Keys from presentation remotes and from Vietnamese keyboard layouts."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.support.lecture_helpers import VERSION_1_SAMPLE, press_keys


@pytest.mark.parametrize("focus", ["selected point", "text field", "slider", "data set list"])
def test_arrow_keys_navigate_while_presenting(driver, focus):
    driver.window.open_file(VERSION_1_SAMPLE)
    press_keys("R", "F5", "O")
    presentation_window, navigator = (
        driver.window.presentation_controller.session.presentation_window,
        driver.window.navigator,
    )
    if focus == "selected point":
        presentation_window.panel_grid.views["data"].setFocus()
        press_keys("Ctrl+Right")
        assert driver.scene.view.selected_row is not None
    else:
        names = {"text field": "lambda", "slider": "lambda-slider", "data set list": "preset"}
        controls = presentation_window.findChild(QWidget, "presentation-sidebar")
        controls.findChild(QWidget, names[focus]).setFocus()
    scene = driver.scene
    for key in ("Right", "Down", "Shift+Right"):
        navigator.set_revealed(False)
        press_keys(key)
        assert navigator.is_revealed and driver.scene is scene
    for forward, back in (("Right", "Left"), ("Down", "Up")):
        navigator.set_revealed(True)
        press_keys(forward)
        assert driver.window.document.lecture.current_index == 1
        press_keys(back)
        assert driver.window.document.lecture.current_index == 0
    press_keys("Esc")


def test_arrow_keys_change_nothing_after_presentation(driver):
    driver.click((80, 2.4))
    press_keys("F5", "Esc")
    scene = driver.scene
    press_keys("Down", "Right", "Up", "Left", "Down")
    assert driver.scene is scene and QApplication.activePopupWidget() is None


@pytest.mark.parametrize("key", ["Down", "Up", "Right", "Left", "End", "PgDown", "D", "L"])
def test_key_on_closed_data_set_list_keeps_data(driver, key):
    driver.select_preset("sparse")
    selector, data = driver.find_widget("preset"), driver.scene.data
    QTest.keyClick(selector, QKeySequence(key)[0].key())
    assert driver.scene.data is data
    assert selector.view().isVisible() == (key in ("Down", "Up"))
    selector.hidePopup()


def test_input_method_text_on_closed_data_set_list_keeps_data(driver):
    selector, data = driver.find_widget("preset"), driver.scene.data
    event = QInputMethodEvent()
    event.setCommitString(selector.itemText(selector.count() - 1)[:3])
    QApplication.sendEvent(selector, event)
    assert driver.scene.data is data


def test_lambda_and_tab_keys_need_no_bracket_or_digit(driver):
    press_keys("Ctrl+Tab")
    assert driver.scene.view.tab == "ridge"
    press_keys(">", ">", ">", ">", ">", "<")
    assert driver.scene.ridge_lambda == pytest.approx(200, rel=0.02)
    press_keys("F5")
    modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    for expected in ("overfitting", "cv", "lasso"):
        QTest.keyClick(QApplication.focusWindow(), Qt.Key.Key_Backtab, modifiers)
        assert driver.scene.view.tab == expected
    press_keys("Esc")
