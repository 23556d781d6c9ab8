"""Saving, recovery and the student copy neither destroy nor disclose data."""

import os
import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from regviz.i18n import create_message
from regviz.io.lecture_file.files import read_lecture, serialize_lecture
from regviz.state.presets import create_preset_scene
from regviz.teaching.student_copy import create_student_copy
from regviz.views import language
from regviz.views.dialogs import ask_save_path
from regviz.views.lecture.autosave import (
    RecoveryFile,
    find_orphaned_recovery_files,
    get_recovery_directory,
)
from regviz.views.saving import write_atomically
from tests.support.lecture_helpers import VERSION_1_SAMPLE, answer_dialogs, trigger_action


@pytest.fixture(autouse=True)
def _isolate_recovery_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def lecture_path(driver, tmp_path):
    path = shutil.copy(VERSION_1_SAMPLE, tmp_path / "week9.regviz")
    driver.window.open_file(path)
    return path


@pytest.mark.parametrize("is_changed_outside", [True, False])
def test_save_after_recovery_checks_for_outside_changes(
    driver, qtbot, lecture_path, is_changed_outside
):
    driver.window.start(present=False)
    if is_changed_outside:  # before the recovery copy is written
        os.utime(lecture_path, (1, 1))
    driver.click((20, 4))
    qtbot.waitUntil(lambda: any(get_recovery_directory().glob("*.origin")), timeout=10_000)
    for suffix in ("regviz", "origin"):
        shutil.copy(
            next(get_recovery_directory().glob(f"*.{suffix}")),
            get_recovery_directory() / f"a.{suffix}",
        )
    with answer_dialogs("Don't Save"):
        trigger_action(driver, "new")
    with answer_dialogs("Recover"):
        driver.window.start(present=False)
    with answer_dialogs(*["Cancel"] * is_changed_outside):
        trigger_action(driver, "save")
    assert (lecture_path.read_bytes() == VERSION_1_SAMPLE.read_bytes()) == is_changed_outside


@pytest.mark.parametrize("lock_content", ["", "1\nregviz\nanother-host\nanother-machine\nboot\n"])
def test_recovery_copy_with_unheld_lock_is_offered(lock_content):
    get_recovery_directory().mkdir(parents=True)
    path = shutil.copy(VERSION_1_SAMPLE, get_recovery_directory() / "a.regviz")
    path.with_suffix(".lock").write_text(lock_content)
    assert [recovery_file.path for recovery_file in find_orphaned_recovery_files()] == [path]


def test_recovery_copy_with_held_lock_is_not_offered():
    get_recovery_directory().mkdir(parents=True)
    owner = RecoveryFile(shutil.copy(VERSION_1_SAMPLE, get_recovery_directory() / "a.regviz"))
    assert owner.try_lock()
    assert find_orphaned_recovery_files() == []


def test_atomic_write_keeps_old_file_when_chunks_raise(tmp_path):
    def generate_chunks():
        yield b"new"
        raise MemoryError

    path = tmp_path / "a.regviz"
    path.write_bytes(b"old")
    with pytest.raises(MemoryError):
        write_atomically(path, generate_chunks())
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_name_without_suffix_prompts_before_overwriting(driver, lecture_path):
    def accept_like_gtk(dialog):
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # "week9" does not exist
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(lecture_path.with_suffix("")))
        dialog.accept()

    with answer_dialogs(accept_like_gtk, "Cancel") as messages:
        assert (
            ask_save_path(
                driver.window, create_message("Save"), "a.regviz", create_message("regviz lecture")
            )
            is None
        )
    assert messages == ["“week9.regviz” already exists."]


@pytest.mark.parametrize(
    ("button", "expected_answer"),
    [("Without answers", ""), ("With answers", "{coefficient:1 lambda=0}")],
)
def test_student_copy_includes_answers_only_on_request(
    driver, lecture_path, button, expected_answer
):
    output_path = lecture_path.with_name("students.regviz")
    with answer_dialogs(button, output_path):
        trigger_action(driver, "save-for-students")
    texts = read_lecture(output_path).slides[0].texts.values()
    assert [(text.answer, text.notes) for text in texts] == [(expected_answer, "")] * 2


def test_student_copy_excludes_data_that_is_only_on_screen(driver):
    lecture = replace(read_lecture(VERSION_1_SAMPLE), scene=create_preset_scene("cars"))
    assert b"cars" not in serialize_lecture(create_student_copy(lecture, include_answers=True))
    driver.click((20, 4))
    with answer_dialogs("OK") as messages:
        trigger_action(driver, "save-for-students")
    assert "only scenes" in messages[0]


def test_csv_delimiter_ignores_the_interface_language(driver, tmp_path):
    language.set_language("vi")  # the tests' system locale has a decimal point
    with answer_dialogs(tmp_path / "points.csv"):
        trigger_action(driver, "save-points")
    assert (
        (tmp_path / "points.csv").read_text(encoding="utf-8").splitlines()[1].startswith("40,1.5,")
    )


def test_shift_drop_reports_a_copy(driver, qtbot):
    mime_data = QMimeData()
    mime_data.setUrls([QUrl.fromLocalFile(VERSION_1_SAMPLE)])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for event_type in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = event_type(
            QPointF(5, 5),
            actions,
            mime_data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.ShiftModifier,
        )
        assert event.proposedAction() == Qt.DropAction.MoveAction
        QApplication.sendEvent(driver.window, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    qtbot.waitUntil(
        lambda: driver.window.file_controller.path == VERSION_1_SAMPLE,
        timeout=10_000,
    )
