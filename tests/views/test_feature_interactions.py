"""Transitions, presentations, exports and exercises do not lose or leak each other's state."""

import html
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication

from regviz.io.python_script import generate_python_script
from regviz.state.edits import show_panels
from regviz.state.lecture import Lecture, Slide, Step
from regviz.views.language import tr
from regviz.views.lecture.transition_controller import set_animation_enabled
from tests.support.lecture_helpers import (
    VERSION_2_SAMPLE,
    answer_dialogs,
    press_keys,
    trigger_action,
)
from tests.support.presentation_input import drag_mouse
from tests.support.step_lecture import create_step_lecture
from tests.support.window_driver import send_mouse_event


@pytest.fixture
def window(driver):
    driver.window.document.reset(create_step_lecture())
    driver.window.file_controller.saved_lecture = driver.window.document.lecture
    driver.wait_until_idle()
    yield driver.window
    driver.window.presentation_controller.stop()


def start_transition(window):
    """Go from degree 1 to degree 2. The first frame still has degree 1."""
    set_animation_enabled(True)
    window.navigator.go_forward()
    assert (window.document.scene.degree, window.document.lecture.scene.degree) == (1, 2)


def copy_picture(driver, panel_id):
    if panel_id is None:
        trigger_action(driver, "copy-tab")
    else:
        actions = driver.window.action_registry.menus["edit"].actions()
        menu = next(action.menu() for action in actions if action.menu())
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.objectName() == f"copy-{panel_id}").trigger()
    return QGuiApplication.clipboard().image()


def test_script_and_csv_during_a_transition_describe_the_new_step(driver, window, tmp_path):
    start_transition(window)
    trigger_action(driver, "copy-python")
    expected_script = generate_python_script(window.document.lecture.scene, "en")
    assert QGuiApplication.clipboard().text() == expected_script
    paths = tmp_path / "idle.csv", tmp_path / "transition.csv"
    window.document.end_transition()
    for path in paths:
        with answer_dialogs(path):
            trigger_action(driver, "save-coefficients")
        window.navigator.go_to_step(0)
        start_transition(window)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_panning_during_a_transition_does_not_store_its_frame(driver, window):
    start_transition(window)
    driver.click((70, 2), button=Qt.MouseButton.MiddleButton)
    assert window.document.lecture.scene.degree == 2 and not window.isWindowModified()


def test_transition_to_a_step_with_a_new_table_selects_that_table(driver, window):
    scene = driver.scene
    table_scene = replace(scene, data=replace(scene.data, preset=None, title="flats.csv"))
    window.document.reset(Lecture(scene, (Slide(scene, later_steps=(Step(table_scene),)),), 0))
    set_animation_enabled(True)
    window.navigator.go_forward()
    assert driver.find_widget("preset").currentText() == "flats.csv"


@pytest.mark.parametrize("later_keys", [(), ("Ctrl+2",)])
@pytest.mark.parametrize("is_animated", [False, True])
def test_revisiting_a_step_retains_its_temporary_change(driver, window, is_animated, later_keys):
    set_animation_enabled(is_animated)
    press_keys("F5", "-", "PgDown", "PgUp", *later_keys, "Esc")
    trigger_action(driver, "keep-changes")
    assert [step.scene.degree for step in window.document.lecture.slides[0].steps] == [0, 2, 3]


@pytest.mark.parametrize("keys", [("Home",), ("G", "Return")])
def test_going_to_the_current_scene_retains_its_temporary_change(driver, window, keys):
    press_keys("F5", "-", *keys, "Esc")
    trigger_action(driver, "keep-changes")
    assert window.document.lecture.slides[0].scene.degree == 0


def test_undo_at_the_start_of_a_presentation_does_not_reveal_a_step(window):
    window.navigator.go_to_step(2)
    press_keys("F5", "Ctrl+Z")
    assert not window.navigator.is_revealed


def test_ink_survives_a_step_of_a_lecture_opened_while_presenting(window):
    press_keys("F5")
    screen = window.presentation_controller.session.presentation_window
    window.open_file(VERSION_2_SAMPLE)
    screen.ink_overlay.set_tool("pen")
    drag_mouse(screen, [QPoint(100, 300), QPoint(200, 300)])
    window.navigator.set_revealed(False)
    assert len(screen.ink_overlay.strokes) == 1


@pytest.mark.parametrize("panel_id", [None, "data"])
def test_copied_picture_has_the_previous_curve(driver, window, panel_id):
    window.navigator.go_to_step(2)
    image = copy_picture(driver, panel_id)
    window.document.reset(Lecture(window.document.lecture.scene))
    assert copy_picture(driver, panel_id) != image


def test_copied_pictures_hide_results_and_captions_until_the_answer(driver, window):
    window.navigator.go_to(1)
    window.document.edit(lambda scene: show_panels(scene, ("data",)))  # it then has a caption
    panel_ids = None, "data"
    images = [copy_picture(driver, panel_id) for panel_id in panel_ids]
    window.navigator.set_revealed(True)
    for panel_id, image in zip(panel_ids, images, strict=True):
        assert copy_picture(driver, panel_id) != image


def test_hidden_caption_is_in_no_tooltip_or_accessible_description(driver, window):
    window.navigator.go_to(1)
    for is_revealed in (False, True, False):
        window.navigator.set_revealed(is_revealed)
        driver.wait_until_idle()
        view = driver.get_panel("errors")
        send_mouse_event(view.viewport(), QEvent.Type.MouseMove, view.frame.header_rect.center())
        driver.wait_until_idle()
        for text in (html.unescape(view.toolTip()), view.accessibleDescription()):
            assert (tr(view.content.caption) in text) == is_revealed


def test_opening_the_exercises_stops_playback(window):
    window.playback.toggle()
    window.open_exercises()
    assert window.document.gesture_owner is None
