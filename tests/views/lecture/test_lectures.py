"""Editing, saving, opening and navigating a lecture in the main window."""

import os
import shutil
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from regviz.io.lecture_file.files import read_lecture
from regviz.io.lecture_file.reader import MAX_BYTES
from regviz.views import language
from tests.support.lecture_helpers import (
    VERSION_1_SAMPLE,
    answer_dialogs,
    press_keys,
    run_python,
    trigger_action,
)
from tests.support.window_driver import LEFT


@pytest.fixture
def path(tmp_path):
    return shutil.copy(VERSION_1_SAMPLE, tmp_path / "bài 9.regviz")


@pytest.fixture
def lecture_driver(driver, path):
    driver.window.open_file(path)
    driver.wait_until_idle()
    return driver


def get_scene_titles(driver):
    scene_list = driver.find_widget("scene-list")
    return [scene_list.item(index).text() for index in range(scene_list.count())]


def get_scene_text(driver):
    return driver.find_widget("scene-text-view").accessibleDescription()


def capture_scene(title):
    press_keys("Ctrl+K")
    QTest.keyClicks(QApplication.focusWidget(), title)


def test_scenes_are_captured_reordered_and_deleted_undoably(driver):
    initial_lecture = driver.window.document.lecture
    capture_scene("Line")
    capture_scene("Cubic")
    driver.type_value("degree", 3)
    driver.click_button("duplicate-scene")
    driver.click_button("move-up")
    driver.click_button("move-up")
    assert get_scene_titles(driver) == ["1. Cubic", "2. Line", "3. * Cubic"]
    driver.click_button("delete-scene")
    assert (get_scene_titles(driver), driver.scene.degree) == (["1. Line", "2. * Cubic"], 1)
    driver.undo()
    assert (get_scene_titles(driver), driver.scene.degree) == (
        ["1. Cubic", "2. Line", "3. * Cubic"],
        3,
    )
    for _ in range(8):  # each title was one step
        driver.undo()
    assert driver.window.document.lecture == initial_lecture
    assert not driver.window.isWindowModified() and not driver.window.scene_header.isVisible()


def test_a_scene_dropped_at_the_end_of_the_list_goes_last(lecture_driver):
    press_keys("F4")
    scene_list, mime_data = lecture_driver.find_widget("scene-list"), QMimeData()
    position = QPointF(10, scene_list.viewport().height() - 2)
    scene_list.dropEvent(
        QDropEvent(position, Qt.DropAction.MoveAction, mime_data, LEFT, Qt.KeyboardModifier(0))
    )
    assert get_scene_titles(lecture_driver) == ["1. Every setting", "2. Four apartments"]


def test_restore_returns_an_unsaved_scene_to_its_captured_state(driver):
    capture_scene("Line")
    driver.drag((80, 2.4), (80, 3.4))
    driver.press_key(Qt.Key.Key_R)
    assert driver.scene.data.y[2] == driver.window.document.lecture.slides[0].scene.data.y[2] == 2.4


def test_typed_markup_stays_text_and_placeholders_update(driver):
    capture_scene("<b>R.B</b> ")
    menu = driver.find_widget("insert-placeholder").menu()
    menus = menu.findChildren(type(menu))
    assert max(each.sizeHint().height() for each in (menu, *menus)) < 768 / 2
    actions = [action for each in menus for action in each.actions()]
    next(each for each in actions if each.text() == "Prediction at x = 20").trigger()
    assert get_scene_text(driver) == "<b>R.B</b> 1.05"
    driver.type_value("degree", 3)
    assert get_scene_text(driver) == "<b>R.B</b> 0"


def test_selecting_a_tab_moves_focus_out_of_the_text_editor(driver):
    capture_scene("Prices")
    tabs = driver.find_widget("tabs")
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(1).center())
    press_keys("+")
    assert (driver.scene.view.tab, driver.scene.degree, get_scene_text(driver)) == (
        "ridge",
        2,
        "Prices",
    )


def test_text_over_the_length_limit_is_rejected(lecture_driver):
    press_keys("F4")
    field = lecture_driver.find_widget("scene-notes")
    field.insertPlainText("x" * 6000)
    assert field.toPlainText() == "Wait for an answer."
    assert "5000" in lecture_driver.window.toast.text()


def test_editing_in_another_language_updates_the_only_text(driver):
    capture_scene("Mot")
    language.set_language("vi")
    QTest.keyClicks(driver.find_widget("scene-title"), " hai")
    language.set_language("en")
    assert get_scene_titles(driver) == ["1. Mot hai"]


def test_navigating_the_lesson_never_prompts_to_save(driver):
    trigger_action(driver, "lesson")
    question_text = get_scene_text(driver)
    driver.click_button("reveal")
    assert "four coefficients" in get_scene_text(driver)
    driver.click_button("next-scene")
    driver.click_button("next-scene")
    assert driver.find_widget("scene-position").text().startswith("2 / ")
    press_keys("PgUp", "PgUp", "PgUp")
    assert get_scene_text(driver) == question_text
    driver.open_tab("ridge")
    driver.type_value("lambda", 3)
    driver.select_preset("twins")
    with answer_dialogs():
        assert driver.window.close()


def test_drawn_points_are_saved_without_any_scene(driver, tmp_path):
    driver.select_preset("blank")
    driver.click((3, 4))
    drawn_data = driver.scene.data
    with answer_dialogs("Cancel"):
        assert not driver.window.close()
    with answer_dialogs("Save", tmp_path / "mine"):
        press_keys("Ctrl+N")
    assert (driver.scene.data.preset, driver.window.windowTitle()) == ("apartments", "regviz[*]")
    recent_menu = driver.window.findChild(QMenu, "recent")
    recent_menu.aboutToShow.emit()
    recent_menu.actions()[0].trigger()
    assert driver.scene.data.y.tolist() == drawn_data.y.tolist()
    assert driver.window.windowTitle().startswith("mine") and not driver.window.isWindowModified()


def test_navigating_away_from_drawn_points_mentions_undo(lecture_driver):
    lecture_driver.window.document.edit_lecture(
        lambda lecture: replace(lecture, current_index=None)
    )
    lecture_driver.click((20, 4))
    press_keys("PgDown")
    assert "Undo" in lecture_driver.window.toast.text()
    lecture_driver.undo()
    assert len(lecture_driver.scene.data.y) == 5


def test_undoing_a_deletion_restores_the_scene_and_its_tab(lecture_driver):
    before = lecture_driver.window.document.lecture
    trigger_action(lecture_driver, "delete-scene")
    assert lecture_driver.scene.view.tab != before.scene.view.tab
    lecture_driver.undo()
    assert lecture_driver.window.document.lecture == before


def test_name_with_a_dot_gets_the_suffix_and_prompts_before_overwriting(driver, tmp_path):
    file = tmp_path / "Bài 9.1.regviz"
    with answer_dialogs(tmp_path / "Bài 9.1"):
        trigger_action(driver, "save-as")
    driver.click((20, 4))
    for answer, count in (("Cancel", 4), ("Overwrite", 5)):
        with answer_dialogs(tmp_path / "Bài 9.1", answer):
            trigger_action(driver, "save-as")
        assert len(read_lecture(file).scene.data.y) == count


def test_unevaluated_placeholders_show_an_ellipsis(driver, monkeypatch):
    capture_scene("{points} points {x y}")
    assert (get_scene_text(driver), get_scene_titles(driver)) == (
        "4 points {x y}",
        ["1. … points {x y}"],
    )
    monkeypatch.setattr("regviz.views.lecture.async_scene_text.fill_placeholders", lambda *_: 1 / 0)
    monkeypatch.setattr(sys, "excepthook", lambda *_: None)
    driver.click((20, 4))
    assert get_scene_text(driver) == "… points {x y}"


def test_reopening_the_open_file_after_saving_it_shows_what_was_saved(lecture_driver, path):
    lecture_driver.click((20, 4))
    with answer_dialogs(path, "Save"):
        press_keys("Ctrl+O")
    assert len(lecture_driver.scene.data.y) == 5


def test_saving_over_an_externally_changed_file_prompts(lecture_driver, path):
    lecture_driver.click((20, 4))
    os.utime(path, (1, 1))
    with answer_dialogs("Cancel"):
        press_keys("Ctrl+S")
    assert path.read_bytes() == VERSION_1_SAMPLE.read_bytes()
    with answer_dialogs("Overwrite"):
        press_keys("Ctrl+S")
    assert len(read_lecture(path).scene.data.y) == 5


def test_student_copy_has_no_notes_and_cannot_replace_the_original(lecture_driver, path):
    copy_path = path.with_name("copy.regviz")
    with answer_dialogs("With answers", copy_path):
        trigger_action(lecture_driver, "save-for-students")
    text = copy_path.read_text(encoding="utf-8")
    assert "Wait for" not in text and "Chờ" not in text and "What does least" in text
    os.link(path, link_path := path.with_name("other.regviz"))
    for alias in (path, link_path):
        with answer_dialogs("With answers", alias, "OK"):
            trigger_action(lecture_driver, "save-for-students")
    assert path.read_bytes() == VERSION_1_SAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("corrupt_file", "cause"),
    [
        (lambda path: os.truncate(path, 900), "damaged"),
        (lambda path: os.truncate(path, MAX_BYTES + 1), "250 MB"),
        (lambda path: path.write_text('{"format": "regviz", "version": 3}'), "newer"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"cv-curve", b"pie")), "pie"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"cv-curve", b"data")), "panels"),
        (lambda path: path.unlink(), "could not be opened"),
    ],
)
def test_invalid_file_reports_its_cause_and_changes_nothing(driver, path, corrupt_file, cause):
    driver.click((20, 4))
    before = driver.window.document.lecture
    corrupt_file(path)
    with answer_dialogs("OK") as messages:
        driver.window.open_file(path)
    assert cause in messages[0] and path.name in messages[0]
    assert driver.window.document.lecture is before and driver.window.isWindowModified()


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
def test_write_failure_keeps_the_old_file_and_the_window(lecture_driver, path):
    import resource

    lecture_driver.click((20, 4))
    original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with answer_dialogs("Save", "OK") as messages:
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, original_limits[1]))
        try:
            is_closed = lecture_driver.window.close()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
    assert not is_closed and "could not be saved: File too large" in messages[1]
    assert path.read_bytes() == VERSION_1_SAMPLE.read_bytes() and list(path.parent.iterdir()) == [
        path
    ]


READ_ONLY_SCRIPT = """
import os, sys
from pathlib import Path
from regviz.i18n import UserError
from regviz.views.saving import write_atomically
os.chdir(sys.argv[1])
if os.geteuid() == 0:
    os.seteuid(65534)  # root may write anywhere
try:
    write_atomically(Path("a.regviz"), b"new")
except UserError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="uses POSIX permissions")
def test_read_only_directory_keeps_the_old_file(tmp_path):
    (file := tmp_path / "a.regviz").write_bytes(b"old")
    file.chmod(0o666)
    tmp_path.chmod(0o555)
    output = run_python(READ_ONLY_SCRIPT, tmp_path)[1]
    tmp_path.chmod(0o700)
    assert "Permission denied" in output and file.read_bytes() == b"old"


def test_shortcuts_are_unique_and_listed_in_the_dialog(driver):
    actions = driver.window.action_registry.actions.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    label_texts = []

    def read_dialog_labels():
        dialog = QApplication.activeModalWidget()
        label_texts.extend(label.text() for label in dialog.findChildren(QLabel))
        dialog.reject()

    QTimer.singleShot(0, read_dialog_labels)
    QTest.keyClick(driver.get_panel(), Qt.Key.Key_Question)
    assert {"PgDown", "B, .", "F5, Shift+F5", "Ctrl+1…5", "Space", "H"} <= set(label_texts)
