"""The audience sees only controls and results that belong to the presented panels."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from regviz.i18n import translate_text
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.tabs.summary import build_summary
from regviz.teaching.lesson import load_named_slides
from regviz.views.presentation.quick_controls import select_quick_controls
from tests.support.lecture_helpers import press_keys


def get_lesson_scene(lesson_id, name, step_index):
    return load_named_slides(lesson_id)[name].steps[step_index].scene


def present_panel(driver, qtbot, panel_id):
    press_keys("F5")
    panel_grid = driver.window.presentation_controller.session.presentation_window.panel_grid
    qtbot.waitUntil(lambda: panel_grid.is_current, timeout=30_000)
    return panel_grid.views[panel_id]


@pytest.mark.parametrize(
    ("lesson_id", "name", "expected_names"),
    [("main", "optimism", []), ("questions", "leakage", ["leakage-features"])],
)
def test_experiments_have_no_lambda_slider(lesson_id, name, expected_names):
    controls = select_quick_controls(get_lesson_scene(lesson_id, name, -1), SceneText())
    assert [control.name for control in controls] == expected_names


@pytest.mark.parametrize(("step_index", "q", "zero_count"), [(1, 4, 0), (2, 1, 0), (3, 0.5, 1)])
def test_summary_counts_the_zeros_of_the_presented_ball(step_index, q, zero_count):
    summary = build_summary(get_lesson_scene("questions", "balls", step_index))
    assert f"q = {q} sets {zero_count} of the 2" in translate_text(summary.sentence, "en")
    assert not any("zero" in translate_text(metric, "en") for metric in summary.metrics)


def test_action_button_of_a_figure_is_not_presented(driver, qtbot):
    scene = get_lesson_scene("questions", "double-descent", 1)
    driver.window.document.reset(Lecture(scene, (Slide(scene),)))
    driver.wait_until_idle()
    assert driver.get_panel("errors").findChild(QPushButton).isVisible()
    assert not present_panel(driver, qtbot, "errors").findChild(QPushButton).isVisible()
    press_keys("Esc")
    driver.wait_until_idle()
    assert driver.get_panel("errors").findChild(QPushButton).isVisible()


def test_focus_outline_is_not_presented(driver, qtbot):
    view = present_panel(driver, qtbot, "data")
    view.clearFocus()
    expected_image = view.grab().toImage()
    view.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    view.setFocus()
    assert view.hasFocus() and view.grab().toImage() == expected_image
    press_keys("Esc")
