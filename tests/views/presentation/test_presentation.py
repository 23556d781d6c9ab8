"""Presenting, on one screen and on two."""

import platform
import sys

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.support.lecture_helpers import VERSION_1_SAMPLE, press_keys, run_python
from tests.support.window_driver import LEFT


@pytest.fixture
def presentation_window(driver):
    driver.window.open_file(VERSION_1_SAMPLE)
    press_keys("F5", "R")
    yield driver.window.presentation_controller.session.presentation_window
    if driver.window.presentation_controller.session:
        driver.window.presentation_controller.stop()


def is_black(presentation_window):
    image = presentation_window.grab().toImage()
    return all(image.pixelColor(x, x).name() == "#000000" for x in range(5, 700, 37))


def test_page_keys_reveal_advance_and_go_back(driver, presentation_window):
    assert presentation_window.isFullScreen() and QApplication.activeWindow() is presentation_window
    get_text = presentation_window.text_view.accessibleDescription
    question_text = "Four apartments\nWith λ = 20 the slope is 0.12.\nWhat does least squares give?"
    assert get_text() == question_text
    press_keys("PgDown")
    assert get_text() == question_text + "\n0.24"
    press_keys("PgDown", "PgDown")
    assert get_text() == "Every setting"
    press_keys("PgUp", "PgUp")
    assert get_text() == question_text
    press_keys("Esc")
    assert (
        driver.window.presentation_controller.session is None
        and driver.window.panel_grid.isVisible()
    )


def test_leaving_on_a_single_screen_does_not_show_the_notes(driver):
    for has_notes in (False, True):
        if has_notes:
            driver.window.open_file(VERSION_1_SAMPLE)
        else:
            press_keys("F4")
        press_keys("F5", "Esc")
        assert driver.window.findChild(QWidget, "scene-list").isVisible() != has_notes


def test_unblanking_does_not_navigate(driver, presentation_window):
    press_keys("B")
    assert is_black(presentation_window)
    press_keys(".")
    assert not is_black(presentation_window)
    press_keys(".", "PgDown")
    assert not is_black(presentation_window) and not driver.window.navigator.is_revealed


def test_clicker_keys_work_whichever_widget_has_the_focus(driver, presentation_window):
    window, navigator = driver.window, driver.window.navigator
    press_keys("O")
    window.centralWidget().show()
    window.presentation_controller.session.console.show()
    for name in ("scenes", "point-table"):
        window.action_registry.actions[name].trigger()
    QApplication.processEvents()
    tested_classes = set()
    for top_level in (presentation_window, window):
        top_level.activateWindow()
        for widget in top_level.findChildren(QWidget):
            takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            if not (takes_focus and widget.isVisible() and widget.isEnabled()):
                continue
            if (widget_class := (top_level, widget.metaObject().className())) in tested_classes:
                continue
            tested_classes.add(widget_class)
            widget.setFocus()
            press_keys("PgDown")
            assert navigator.is_revealed, widget_class
            navigator.set_revealed(False)
            press_keys("B")
            is_text = widget.inherits("QLineEdit") or widget.inherits("QPlainTextEdit")
            assert navigator.is_blank != is_text, widget_class
            press_keys("Backspace" if is_text else ".")
            assert not navigator.is_blank
    assert len(tested_classes) >= 12
    driver.find_widget("scene-notes").setFocus()
    press_keys("Esc")
    assert window.presentation_controller.session is None


def test_scene_is_editable_and_restore_key_resets_it(driver, presentation_window):
    initial_scene, view = driver.scene, presentation_window.panel_grid.views["data"]
    transform = view.body.transform
    position = presentation_window.mapFromGlobal(
        view.mapToGlobal(QPoint(round(transform.map_x(80)[0]), round(transform.map_y(2.4)[0])))
    )
    QTest.mousePress(presentation_window.windowHandle(), LEFT, pos=position)
    QTest.mouseMove(presentation_window.windowHandle(), position - QPoint(0, 40))
    QTest.mouseRelease(presentation_window.windowHandle(), LEFT, pos=position - QPoint(0, 40))
    press_keys("]", "]", "]", "]", "+", "+", "-")
    assert driver.scene.data.y[2] > 2.6 and driver.scene.degree == 2
    assert driver.scene.ridge_lambda == pytest.approx(200, rel=0.02)
    press_keys("Ctrl+4")
    assert driver.scene.view.tab == "lasso"
    press_keys("R")
    assert driver.scene == initial_scene == driver.window.document.lecture.slides[0].scene


@pytest.mark.parametrize(("name", "setting"), [("lambda", "ridge_lambda"), ("degree", "degree")])
def test_quick_control_drag_is_one_undo_step_and_keeps_shortcuts_working(
    driver, presentation_window, name, setting
):
    initial_scene, slider = (
        driver.scene,
        presentation_window.quick_controls.findChild(QWidget, f"{name}-slider"),
    )
    left, width = (
        slider.mapTo(presentation_window, QPoint(8, slider.height() // 2)),
        slider.width() - 16,
    )
    handle_position = left + QPoint(width * slider.value() // slider.maximum(), 0)
    QTest.mousePress(presentation_window.windowHandle(), LEFT, pos=handle_position)
    for step in (10, 20):
        QTest.mouseMove(presentation_window.windowHandle(), handle_position + QPoint(step, 0))
    QTest.mouseRelease(
        presentation_window.windowHandle(), LEFT, pos=handle_position + QPoint(20, 0)
    )
    value = getattr(driver.scene, setting)
    assert value > getattr(initial_scene, setting)
    assert float(presentation_window.quick_controls.findChild(QWidget, name).text()) == value
    press_keys("Ctrl+Z")
    assert driver.scene == initial_scene


def test_text_is_at_least_24_pixels_and_scales_uniformly(presentation_window):
    presentation_window.setGeometry(0, 0, 1920, 1080)
    QApplication.processEvents()

    def get_min_font_size():
        return min(
            font.pixelSize() for font in presentation_window.panel_grid.current_style.fonts.values()
        )

    height = presentation_window.text_view.height()
    assert (
        get_min_font_size()
        == 24
        == presentation_window.quick_controls.findChild(QWidget, "lambda").font().pixelSize()
    )
    press_keys("Ctrl+=")
    assert get_min_font_size() == 26 and presentation_window.text_view.height() > height
    press_keys("Ctrl+-", "C")
    assert (
        get_min_font_size() == 24
        and presentation_window.panel_grid.current_style.theme.name == "contrast"
    )
    press_keys("C")
    assert presentation_window.panel_grid.current_style.theme.name == "light"


def test_sidebar_is_enlarged_and_lists_the_tabs(driver, presentation_window):
    press_keys("O")
    presentation_window.setGeometry(0, 0, 1920, 1080)
    QApplication.processEvents()
    controls = presentation_window.findChild(QWidget, "presentation-sidebar")
    for name in ("tab", "preset", "lambda", "standardize", "units"):
        widget = controls.findChild(QWidget, name)
        assert widget.font().pixelSize() == 24 and widget.width() > 100, name
    tab_list = controls.findChild(QWidget, "tab")
    tab_list.setFocus()
    press_keys("Space", "Down", "Return")
    assert driver.scene.view.tab == "svd"


def test_scene_number_is_shown_and_home_and_end_navigate(driver, presentation_window):
    position_label, count = (
        presentation_window.quick_controls.findChild(QWidget, "scene-position"),
        len(driver.window.document.lecture.slides),
    )
    assert position_label.text() == f"1 / {count}"
    press_keys("End", "PgDown", "PgDown")
    assert (
        position_label.text() == f"{count} / {count}"
        and presentation_window.toast.text() == "No scene follows."
    )
    press_keys("Esc", "F5")
    assert (
        "Home goes to the first"
        in driver.window.presentation_controller.session.presentation_window.toast.text()
    )
    press_keys("Home")
    assert driver.window.document.lecture.current_index == 0


def test_degree_and_lambda_keys_work_unless_a_field_has_focus(driver):
    press_keys("]", "+", "+", "-")
    assert driver.scene.degree == 2
    press_keys("Ctrl+2", "]", "]", "]", "]", "]", "[")
    assert driver.scene.ridge_lambda == pytest.approx(200, rel=0.02)
    press_keys("Ctrl+T")
    table = QApplication.focusWidget()
    table.setCurrentIndex(table.model().index(0, 1))
    press_keys("-", "2", "Return")
    assert driver.scene.data.y[0] == -2 and driver.scene.degree == 2
    driver.find_widget("lambda").setFocus()
    press_keys("-")
    assert "-" in driver.find_widget("lambda").text() and driver.scene.degree == 2
    press_keys("Backspace")
    driver.find_widget("lambda-slider").setFocus()
    press_keys("-")
    assert driver.scene.degree == 1


def test_the_spotlight_follows_the_pointer(presentation_window):
    original_image = presentation_window.grab().toImage()
    press_keys("S")
    QTest.mouseMove(presentation_window.windowHandle(), QPoint(600, 200))
    spotlight_image = presentation_window.grab().toImage()
    assert spotlight_image.pixelColor(600, 200) == original_image.pixelColor(600, 200)
    assert (
        spotlight_image.pixelColor(400, 400).value()
        < original_image.pixelColor(400, 400).value() * 0.7
    )


def test_leaving_deletes_the_presentation_window_and_its_shortcuts(driver, presentation_window):
    press_keys("Esc")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert "presentation-window" not in [
        each.objectName() for each in QApplication.topLevelWidgets()
    ]
    press_keys("B", "PgDown", "PgDown")
    assert (
        not driver.window.navigator.is_blank and driver.window.document.lecture.current_index == 1
    )


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="calls Qt by its C++ ABI"
)
def test_two_screens_can_be_swapped_resized_and_unplugged():
    code = "from tests.support.two_screen_scenario import run_scenario; run_scenario()"
    assert run_python(code, QT_QPA_PLATFORM="offscreen") == (0, "passed\n")
