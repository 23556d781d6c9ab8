"""Uncaught exceptions are logged and shown once, and the event loop continues."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEventLoop, QStandardPaths, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPlainTextEdit

from regviz.views.error_reporter import install_error_reporter

pytestmark = pytest.mark.qt_no_exception_capture


@pytest.fixture
def log_path(driver, monkeypatch, tmp_path):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "regviz"))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # restored after the test
    install_error_reporter(driver.window, driver.window.toast.show_message)
    return tmp_path / "regviz" / "errors.log"


def raise_in_slot(driver, error):
    def slot():
        raise error

    # Use an event loop: processEvents may raise a slot's error in its caller.
    loop = QEventLoop()
    QTimer.singleShot(0, slot)
    QTimer.singleShot(0, loop.quit)
    loop.exec()
    driver.wait_until_idle()


def get_error_dialogs(driver):
    return [
        dialog
        for dialog in driver.window.findChildren(QDialog, "unexpected-error")
        if dialog.isVisible()
    ]


def test_error_is_shown_logged_and_copied_without_changing_the_lecture(driver, log_path):
    driver.click((60, 3))
    lecture = driver.window.document.lecture
    raise_in_slot(driver, ValueError("<b>diện tích</b> \udcff"))
    (dialog,) = get_error_dialogs(driver)
    assert not dialog.isModal()
    assert str(log_path) in dialog.findChild(QLabel).text()
    driver.click_button("copy-details")
    for text in (QApplication.clipboard().text(), log_path.read_text(encoding="utf-8")):
        assert "ValueError: <b>diện tích</b> \\udcff" in text
        assert Path(__file__).name in text
    assert driver.window.document.lecture is lecture
    driver.undo()
    assert driver.window.document.lecture != lecture


def test_error_in_every_drag_frame_is_reported_once(driver, log_path):
    def raise_error():
        raise ValueError(id(driver.scene))

    driver.window.document.changed.connect(raise_error)
    driver.drag((60, 3), (70, 4))
    (dialog,) = get_error_dialogs(driver)
    assert dialog.findChild(QPlainTextEdit).toPlainText().count("Traceback") == 1
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    driver.drag((70, 4), (60, 3))
    driver.window.document.changed.disconnect(raise_error)
    assert not get_error_dialogs(driver)
    assert "happened again" in driver.window.toast.text()
    assert log_path.read_text(encoding="utf-8").count("Traceback") == 1


def test_many_errors_share_one_dialog_and_a_bounded_log(driver, log_path):
    for index in range(80):
        raise_in_slot(driver, type(f"Fault{index}", (Exception,), {})("0123456789\n" * 3000))
    assert len(get_error_dialogs(driver)) == 1
    assert "Fault79" in log_path.read_text(encoding="utf-8")
    assert sum(file.stat().st_size for file in log_path.parent.iterdir()) < 1_200_000


def test_the_dialog_shows_when_the_log_cannot_be_written(driver, log_path):
    log_path.parent.touch()
    raise_in_slot(driver, ValueError())
    assert "could not be written" in get_error_dialogs(driver)[0].findChild(QLabel).text()


FAILING_PAINT_SCRIPT = """
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from regviz.state.presets import create_preset_scene
from regviz.views.error_reporter import install_error_reporter
from regviz.views.main_window import MainWindow

class FailingWidget(QWidget):
    paint_count = 0

    def paintEvent(self, event):
        painter = QPainter(self)
        self.paint_count += 1
        QTimer.singleShot(0, self.update if self.paint_count < 20 else lambda: app.exit())
        raise ValueError(self.paint_count)

app = QApplication(["regviz-tests"])
window = MainWindow(create_preset_scene("apartments"))
install_error_reporter(window, window.toast.show_message)
widget = FailingWidget(window)
window.show()
app.exec()
print(widget.paint_count >= 20, sum(each.isVisible() for each in window.findChildren(QDialog)))
"""


def test_event_loop_survives_an_error_in_every_paint():
    process = subprocess.run(
        [sys.executable, "-c", FAILING_PAINT_SCRIPT], capture_output=True, text=True, timeout=120
    )
    assert (process.returncode, process.stdout.split()) == (0, ["True", "1"]), process.stderr
    assert process.stderr.count("Traceback") == 1
