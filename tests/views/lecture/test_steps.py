"""Steps in the window: navigation, transitions, claims and editing."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QListWidget, QPlainTextEdit, QWidget

from regviz.figures.marks import Line
from regviz.io.lecture_file.files import read_lecture, serialize_lecture
from regviz.state.edits import show_panels
from regviz.views.lecture.transition_controller import is_animation_enabled
from regviz.views.presentation.console import PresenterConsole
from tests.support.lecture_helpers import press_keys, trigger_action, wait_until_worker_idle
from tests.support.step_lecture import create_step_lecture


@pytest.fixture
def window(driver, tmp_path):
    path = tmp_path / "steps.regviz"
    path.write_bytes(serialize_lecture(create_step_lecture()))
    driver.window.open_file(path)
    driver.wait_until_idle()
    return driver.window


def get_displayed_text(window):
    wait_until_worker_idle()
    return window.findChild(QWidget, "scene-text-view").accessibleDescription()


def get_step_degrees(window):
    return [step.scene.degree for step in window.document.lecture.slides[0].steps]


def drag_third_point(driver):
    x, y = driver.scene.data.inputs[2, 0], driver.scene.data.y[2]
    driver.drag((x, y), (x, y + 0.3))


def test_forward_key_asks_then_shows_and_back_key_returns(driver, window):
    positions = []
    for key in ["PgDown"] * 3 + ["PgUp"] * 3:
        press_keys(key)
        driver.wait_until_idle()
        has_results = bool(window.panel_grid.summary_bar.visible_summary.metrics)
        last_line = get_displayed_text(window).split("\n")[-1]
        positions.append((driver.scene.degree, last_line, has_results))
    second, third = (2, "Degree 2 bends.", True), (3, "Degree 3 is exact.", True)
    first = (1, "Can it be exact?", False)
    assert positions == [second, third, (1, "Why?", False), third, second, first]
    assert not window.isWindowModified()


def test_presentation_and_saved_file_start_at_the_first_step(driver, window):
    press_keys("PgDown")
    trigger_action(driver, "save")
    assert read_lecture(window.file_controller.path).scene.degree == 1
    window.presentation_controller.toggle()
    assert window.document.scene.degree == 1
    window.presentation_controller.toggle()


def test_false_claim_is_replaced_until_the_step_is_restored(driver, window):
    window.navigator.go_to_step(2)
    driver.type_value("degree", 2)
    assert get_displayed_text(window).endswith("It is no longer exact.")
    assert get_step_degrees(window) == [1, 2, 2]
    trigger_action(driver, "restore")
    assert get_displayed_text(window).endswith("Degree 3 is exact.")
    assert get_step_degrees(window) == [1, 2, 3] and not window.isWindowModified()


def test_previous_curve_ignores_a_drag_and_is_not_stored(driver, window):
    window.navigator.go_to_step(2)
    data = driver.scene.data
    drag_third_point(driver)
    (curve,) = driver.get_marks("data", Line, "muted")
    assert curve.y == pytest.approx(np.polyval(np.polyfit(data.inputs[:, 0], data.y, 2), curve.x))
    scenes = window.document.lecture.stored_scenes
    assert [scene.data is data for scene in scenes] == [True, True, False, True]
    assert not any(scene.previous_scene for scene in scenes)


def test_transition_changes_neither_lecture_nor_history(driver, window):
    trigger_action(driver, "animate-steps")
    assert is_animation_enabled()
    document, frames = window.document, []
    document.changed.connect(lambda: frames.append((document.scene.degree, document.lecture)))
    press_keys("PgDown")
    driver.wait_until_idle(10)
    assert (frames[0][0], frames[-1][0]) == (1, 2)
    assert all(lecture is document.lecture for _, lecture in frames)
    assert not window.isWindowModified()
    document.undo()
    assert document.lecture.step_index == 0 and not document.history.canUndo()


def test_key_reverses_a_transition_and_a_drag_ends_it(driver, window):
    trigger_action(driver, "animate-steps")
    window.navigator.go_to_step(2)
    window.navigator.go_back()
    window.navigator.go_back()
    assert window.document.is_in_transition and driver.scene.degree == 3
    drag_third_point(driver)
    assert get_step_degrees(window) == [1, 2, 3] and driver.scene.degree == 1
    assert window.document.lecture.slides[0].scene.data.y[2] > 2.5


def test_new_panel_fades_in(driver, window):
    trigger_action(driver, "animate-steps")
    window.document.edit(lambda scene: show_panels(scene, ("data",)))
    window.navigator.go_forward()
    overlay = window.findChild(QWidget, "cross-fade")
    assert overlay.isVisible() and len(driver.panels) == 3
    driver.wait_until_idle(10)
    assert not overlay.isVisible()


def test_steps_are_added_moved_and_deleted_with_undo(driver, window):
    original = window.document.lecture
    trigger_action(driver, "add-step")
    QTest.keyClicks(window.findChild(QWidget, "scene-text"), "Flat")
    driver.type_value("degree", 0)
    scene_list = window.findChild(QListWidget, "scene-list")
    assert [scene_list.item(row).text().strip() for row in range(3)] == [
        "1. Fit",
        "* Step 2: Flat",
        "Step 3: Degree … bends.",
    ]
    trigger_action(driver, "move-down")
    assert get_step_degrees(window) == [1, 2, 0, 3]
    scene_list.dropped_at.emit(0)
    assert get_step_degrees(window) == [0, 1, 2, 3]
    assert "Flat" in get_displayed_text(window)
    position = scene_list.visualItemRect(scene_list.item(2)).center()
    QTest.mouseClick(scene_list.viewport(), Qt.MouseButton.LeftButton, pos=position)
    QTest.keyClick(scene_list, Qt.Key.Key_Delete)
    assert get_step_degrees(window) == [0, 1, 3]
    while window.document.history.canUndo():
        window.document.undo()
    assert window.document.lecture == original


def test_editor_sets_claim_and_reports_a_malformed_condition(driver, window):
    trigger_action(driver, "scenes")
    window.navigator.go_to_step(1)
    field, error = (
        window.findChild(QWidget, "scene-condition"),
        window.findChild(QLabel, "condition-error"),
    )
    QTest.keyClicks(field, "{degree}")
    assert error.isVisible() and "must compare" in error.text()
    QTest.keyClicks(field, " > 5")
    QTest.keyClicks(window.findChild(QWidget, "scene-replacement"), "Too low")
    assert not error.isVisible() and get_displayed_text(window).endswith("?\nToo low")
    driver.click_button("previous-curve")
    assert driver.get_marks("data", Line, "muted")


def test_console_previews_the_next_step(window):
    console = PresenterConsole(window.navigator, lambda: window.panel_grid.current_style, window)
    console.show()
    wait_until_worker_idle()
    assert console.findChild(QLabel, "next-title").text().startswith("Next: Step 2")
    notes = console.findChild(QPlainTextEdit, "notes").toPlainText()
    assert notes == "Private\n\nAnswer: Yes.\nDegree 2 bends."
    assert console.thumbnail.snapshot.scene.degree == 2
