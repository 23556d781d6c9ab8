"""Edits belong to their scene, and no data set silently replaces the user's points."""

import pytest
from PySide6.QtCore import Qt

from regviz.io.lecture_file.files import read_lecture
from regviz.state.edits import set_lambda, set_zoom
from regviz.state.point_edits import add_point
from tests.support.lecture_helpers import answer_dialogs, press_keys


def trigger_actions(driver, *names):
    for name in names:
        driver.window.action_registry.actions[name].trigger()
    driver.wait_until_idle()


def get_modified_flags(driver):
    scene_list = driver.find_widget("scene-list")
    return ["*" in scene_list.item(index).text() for index in range(scene_list.count())]


@pytest.fixture
def lecture_path(driver, tmp_path):
    """A saved lecture of two ridge scenes with λ = 20, open at the first."""
    driver.open_tab("ridge")
    trigger_actions(driver, "capture", "capture", "back")
    with answer_dialogs(path := tmp_path / "week9.regviz"):
        trigger_actions(driver, "save")
    return path


@pytest.fixture(params=[False, True], ids=["without-scenes", "one-scene"])
def points_path(driver, tmp_path, request):
    """A reopened file whose only data is two drawn points."""
    driver.select_preset("blank")
    driver.click((3, 4))
    driver.click((6, 7))
    if request.param:
        trigger_actions(driver, "capture")
    with answer_dialogs(path := tmp_path / "mine.regviz"):
        trigger_actions(driver, "save")
    driver.window.open_file(path)
    driver.wait_until_idle()
    return path


def test_edit_survives_navigation_and_is_saved(driver, lecture_path):
    driver.type_value("lambda", 50)
    driver.click((20, 4))
    assert driver.window.isWindowModified() and get_modified_flags(driver) == [True, False]
    press_keys("PgDown")
    assert (driver.scene.ridge_lambda, len(driver.scene.data.y)) == (20, 4)
    with answer_dialogs():
        press_keys("Ctrl+S")
    assert not driver.window.isWindowModified() and get_modified_flags(driver) == [False, False]
    press_keys("PgUp")
    for scene in (driver.scene, read_lecture(lecture_path).slides[0].scene):
        assert (scene.ridge_lambda, len(scene.data.y)) == (50, 5)


def test_undo_reverts_the_scene_and_the_modified_marks(driver, lecture_path):
    driver.drag((80, 2.4), (80, 3.4))
    assert get_modified_flags(driver) == [True, False]
    driver.undo()
    assert driver.window.document.lecture.slides[0].scene.data.y[2] == 2.4
    assert not driver.window.isWindowModified() and get_modified_flags(driver) == [False, False]


def test_restore_uses_the_last_save_after_reordering_and_undo(driver, lecture_path):
    driver.type_value("lambda", 50)
    trigger_actions(driver, "save", "move-down")
    driver.type_value("lambda", 70)
    driver.press_key(Qt.Key.Key_R)
    assert driver.scene.ridge_lambda == 50 and not driver.find_widget("restore-scene").isEnabled()
    for expected in (70, 50, 50, 20):
        driver.undo()
        assert driver.scene.ridge_lambda == expected
    driver.press_key(Qt.Key.Key_R)
    assert driver.scene.ridge_lambda == 50 and not driver.window.isWindowModified()


def test_consecutive_view_changes_are_stored_as_one_undo_step(driver, lecture_path):
    driver.open_tab("lasso")
    for right in (100.0, 90.0):
        driver.window.document.edit(lambda scene, x=right: set_zoom(scene, "data", (0, x, 0, 5)))
    assert driver.window.document.lecture.slides[0].scene.view.tab == "lasso"
    driver.undo()
    assert driver.scene.view.tab == "ridge" and not driver.window.isWindowModified()


def test_selecting_a_point_does_not_modify_the_scene(driver, lecture_path):
    driver.click((80, 2.4))
    assert driver.scene.view.selected_row == 2 and not driver.window.isWindowModified()


def test_presentation_changes_are_temporary(driver, lecture_path):
    document = driver.window.document
    driver.type_value("lambda", 50)
    trigger_actions(driver, "present")
    for leave_scene in (["forward", "back"], ["restore"], ["undo"], ["save", "leave"]):
        document.edit(lambda scene: add_point(set_lambda(scene, 7), 20, 4))
        for name in leave_scene:
            driver.window.action_registry.actions[name].trigger()
        assert (driver.scene.ridge_lambda, len(driver.scene.data.y)) == (50, 4), leave_scene
    saved = read_lecture(lecture_path)
    assert saved.scene.ridge_lambda == saved.slides[0].scene.ridge_lambda == 50
    assert not driver.window.isWindowModified()
    document.undo()
    assert document.lecture.slides[0].scene.ridge_lambda == 7 and driver.window.isWindowModified()


def test_undo_while_presenting_keeps_earlier_edits(driver, lecture_path):
    driver.type_value("lambda", 50)
    press_keys("F5")
    press_keys("Ctrl+Z", "Esc")
    assert driver.scene.ridge_lambda == 50
    driver.undo()
    assert driver.scene.ridge_lambda == 20


def test_lesson_edits_survive_navigation_without_a_save_prompt(driver):
    trigger_actions(driver, "lesson")
    driver.click((110, 0))
    driver.click_button("next-scene")
    driver.select_preset("ten-points")
    driver.click((0.5, 1.5))
    driver.click_button("previous-scene")
    assert len(driver.scene.data.y) == 5 and not driver.window.isWindowModified()
    with answer_dialogs():
        trigger_actions(driver, "new")


def test_lesson_prompts_for_a_new_drawing_and_once_it_is_a_file(driver, tmp_path):
    trigger_actions(driver, "lesson")
    driver.select_preset("blank")
    driver.click((3, 4))
    with answer_dialogs("Cancel") as messages:
        trigger_actions(driver, "new")
    assert "“Lesson”" in messages[0]
    driver.press_key(Qt.Key.Key_R)
    with answer_dialogs(tmp_path / "copy.regviz"):
        trigger_actions(driver, "save")
    driver.type_value("degree", 2)
    assert driver.window.isWindowModified()


@pytest.mark.parametrize("preset", ["apartments", "blank"])
def test_save_asks_for_a_new_name_after_a_preset_replaced_the_data(driver, points_path, preset):
    original = points_path.read_bytes()
    driver.select_preset(preset)
    assert "Undo" in driver.window.toast.text()
    driver.click((9, 4))
    with answer_dialogs(
        "Save", "Save as…", new_path := points_path.with_name("new.regviz")
    ) as messages:
        assert driver.window.close()
    assert all("“mine.regviz”" in message for message in messages)
    assert points_path.read_bytes() == original
    assert read_lecture(new_path).scene.data.preset == preset


def test_save_does_not_prompt_after_edits_or_an_undone_replacement(driver, points_path):
    driver.select_preset("twins")
    driver.undo()
    driver.click((9, 4))
    with answer_dialogs():
        press_keys("Ctrl+S")
    assert len(read_lecture(points_path).scene.data.y) == 3


@pytest.mark.parametrize(("preset", "answers"), [(None, []), ("apartments", ["Overwrite"])])
def test_replacement_is_detected_after_recovery(driver, points_path, preset, answers):
    if preset:
        driver.select_preset(preset)
    driver.click((9, 4))
    with answer_dialogs(copy_path := points_path.with_name("recovery.regviz")):
        trigger_actions(driver, "save-as")
    file_controller = driver.window.file_controller
    file_controller.load_recovered(
        read_lecture(copy_path), points_path, points_path.stat().st_mtime_ns
    )
    with answer_dialogs(*answers):
        trigger_actions(driver, "save")
    assert points_path.read_bytes() == copy_path.read_bytes()


def test_deleting_a_scene_saves_without_a_prompt(driver, lecture_path):
    driver.select_preset("blank")
    driver.click((3, 4))
    with answer_dialogs():
        trigger_actions(driver, "save", "delete-scene", "save")
    assert len(read_lecture(lecture_path).slides) == 1


@pytest.mark.parametrize("control", ["new-sample", "size", "noise", "correlation"])
def test_resampling_edited_points_mentions_undo(driver, control):
    def resample(value):
        driver.click_button(control) if control == "new-sample" else driver.type_value(
            control, value
        )

    driver.select_preset("two-features")
    resample(20 if control == "size" else 0.2)
    assert "Undo" not in driver.window.toast.text()
    driver.window.document.edit(lambda scene: add_point(scene, 0, 1))
    edited = driver.scene.data
    resample(25 if control == "size" else 0.3)
    assert "Undo" in driver.window.toast.text()
    driver.undo()
    assert driver.scene.data is edited
