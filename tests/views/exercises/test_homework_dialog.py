"""The lecturer's dialog."""

import csv

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog, QWidget

from regviz.teaching.exercises.registry import EXERCISES
from regviz.teaching.exercises.variants import generate_variant
from regviz.views.exercises import homework_dialog
from tests.support.window_driver import LEFT


@pytest.fixture
def find_widget(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(homework_dialog, "ask_open_path", lambda *_: tmp_path / "class.csv")
    monkeypatch.setattr(
        homework_dialog, "ask_save_path", lambda _parent, _title, name, _type: tmp_path / name
    )
    driver.window.action_registry.actions["homework"].trigger()
    dialog = driver.window.findChild(QWidget, "homework-dialog")
    return lambda name: dialog.findChild(QWidget, name)


def test_dialog_writes_the_key_of_a_class_list(find_widget, tmp_path):
    (tmp_path / "class.csv").write_text("MSSV,Họ tên\nA1,<b>An\nA2,Bình\n", encoding="utf-8")
    QTest.keyClicks(find_widget("assignment"), "Week 9")
    QTest.mouseClick(find_widget("class-list"), LEFT)
    assert "“A1” and the name “<b>An”" in find_widget("students").text()
    QTest.mouseClick(find_widget("select-none"), LEFT)
    find_widget("exercise-choices").setCurrentRow(0)
    QTest.keyClick(find_widget("exercise-choices"), Qt.Key.Key_Space)
    QTest.keyClick(find_widget("homework-output"), Qt.Key.Key_A)
    QTest.mouseClick(find_widget("save-homework"), LEFT)
    rows = list(csv.DictReader((tmp_path / "answer-key.csv").read_text("utf-8-sig").splitlines()))
    expected = [
        generate_variant(EXERCISES["line-prediction"], "Week 9", code).answer
        for code in ("A1", "A2")
    ]
    assert [float(row["answer"]) for row in rows] == pytest.approx(expected)
    assert find_widget("homework-status").text() == "“answer-key.csv” is ready."


def test_progress_dialog_cancels_without_writing(find_widget, driver, tmp_path):
    timer = QTimer(interval=20)
    timer.timeout.connect(lambda: driver.window.findChild(QProgressDialog).cancel())
    timer.start()
    find_widget("variants").setValue(2000)
    QTest.mouseClick(find_widget("save-homework"), LEFT)
    timer.stop()
    assert not list(tmp_path.iterdir())
