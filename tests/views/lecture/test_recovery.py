"""Unsaved changes are recovered after the process is killed."""

import time

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from regviz.io.lecture_file.files import read_lecture
from regviz.views import main_window
from regviz.views.lecture.autosave import get_recovery_directory
from tests.support.lecture_helpers import VERSION_1_SAMPLE, answer_dialogs, run_python, start_python

# Drags a point upward without releasing it, and prints the time and its y at each step.
ENDLESS_DRAG_SCRIPT = """
import itertools, sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from regviz.state.presets import create_preset_scene
from regviz.views.main_window import MainWindow
from tests.support.window_driver import WindowDriver
app = QApplication([])
app.setOrganizationName("regviz-tests")
app.setApplicationName("regviz-tests")
window = MainWindow(create_preset_scene("apartments"))
window.resize(1366, 768)
window.show()
for name in sys.argv[1:]:
    window.open_file(Path(name))
window.start(present=False)
driver = WindowDriver(window)
driver.press_mouse((40, 1.5))
for step in itertools.count(1):
    driver.move_mouse((40, 1.5 + step / 50))
    print(time.time(), driver.scene.data.y[0], flush=True)
    time.sleep(0.1)
"""


@pytest.fixture(autouse=True)
def _isolate_recovery_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    yield
    while main_window.recovered_windows:
        main_window.recovered_windows.pop().deleteLater()


def list_recovery_files():
    return list(get_recovery_directory().glob("*.regviz"))


def test_two_killed_windows_are_both_recovered(driver, qtbot):
    processes = [
        start_python(ENDLESS_DRAG_SCRIPT),
        start_python(ENDLESS_DRAG_SCRIPT, VERSION_1_SAMPLE),
    ]
    try:
        qtbot.waitUntil(lambda: len(list_recovery_files()) == 2, timeout=30_000)
        with answer_dialogs():  # the recovery files of running windows are not offered
            driver.window.start(present=False)
        time.sleep(1.5)
    finally:
        for process in processes:
            process.kill()
        killed_at = time.time()
        logs = [
            [line.split() for line in each.communicate(timeout=30)[0].splitlines()]
            for each in processes
        ]
    with answer_dialogs("Recover", "Recover") as messages:
        driver.window.start(present=False)
    assert sum(VERSION_1_SAMPLE.name in question for question in messages) == 1
    windows = sorted(
        [driver.window, *main_window.recovered_windows],
        key=lambda each: len(each.document.lecture.slides),
    )
    assert [window.file_controller.path for window in windows] == [
        None,
        VERSION_1_SAMPLE,
    ]
    for window, log in zip(windows, logs, strict=True):
        recent_prices = [
            float(price) for timestamp, price in log if float(timestamp) > killed_at - 5
        ]
        assert window.document.scene.data.y[0] in recent_prices and window.isWindowModified()
    assert len(list_recovery_files()) == 2  # a second crash would lose nothing either
    for window in windows:
        with answer_dialogs("Don't Save"):
            assert window.close()
    assert not list(get_recovery_directory().iterdir())


@pytest.mark.parametrize(("answer", "expected_count"), [("Later", 1), ("Discard", 0)])
def test_recovery_file_is_kept_until_it_is_discarded(driver, answer, expected_count):
    get_recovery_directory().mkdir(parents=True)
    (get_recovery_directory() / "a.regviz").write_bytes(VERSION_1_SAMPLE.read_bytes())
    with answer_dialogs(answer):
        driver.window.start(present=False)
    assert (
        len(list_recovery_files()) == expected_count and not driver.window.document.lecture.slides
    )


def test_damaged_recovery_file_is_reported_and_changes_nothing(driver):
    get_recovery_directory().mkdir(parents=True)
    (get_recovery_directory() / "a.regviz").write_bytes(b"{")
    with answer_dialogs("Recover", "OK") as messages:
        driver.window.start(present=False)
    assert "damaged" in messages[1] and not driver.window.isWindowModified()


def test_saving_deletes_the_recovery_file_and_stops_the_timers(driver, qtbot, tmp_path):
    driver.window.start(present=False)
    driver.click((20, 4))
    qtbot.waitUntil(lambda: bool(list_recovery_files()), timeout=10_000)
    assert len(read_lecture(list_recovery_files()[0]).scene.data.y) == 5
    with answer_dialogs(tmp_path / "mine.regviz"):
        driver.window.action_registry.actions["save"].trigger()
    qtbot.waitUntil(lambda: not list_recovery_files(), timeout=10_000)
    QApplication.processEvents()
    timers = driver.window.file_controller.findChildren(QTimer)
    assert timers and not any(timer.isActive() for timer in timers)


def test_recovery_write_failure_is_reported(driver, qtbot):
    get_recovery_directory().parent.mkdir(parents=True)
    get_recovery_directory().write_text("a file at the directory's path")
    driver.window.start(present=False)
    driver.click((20, 4))
    qtbot.waitUntil(lambda: "No recovery copy" in driver.window.toast.text(), timeout=10_000)


def test_oversized_lecture_does_not_replace_the_recovery_file(driver, qtbot, monkeypatch):
    driver.window.start(present=False)
    driver.click((20, 4))
    qtbot.waitUntil(lambda: bool(list_recovery_files()), timeout=10_000)
    monkeypatch.setattr(
        "regviz.io.lecture_file.reader.MAX_VALUES",
        list_recovery_files()[0].read_bytes().count(b","),
    )
    driver.click((30, 4))
    qtbot.waitUntil(lambda: "million values" in driver.window.toast.text(), timeout=10_000)
    assert len(read_lecture(list_recovery_files()[0]).scene.data.y) == 5


# Runs the entry point and quits during a job that ends only when it is cancelled.
QUIT_WHILE_BUSY_SCRIPT = """
import sys
from PySide6.QtCore import QTimer, qInstallMessageHandler
from regviz.cli.main import main
from regviz.model.progress import report_progress
from regviz.views.main_window import MainWindow
from regviz.views.tasks.worker import Job
from regviz.views.tasks.worker import get_worker
def run_until_cancelled():
    while True:
        report_progress()
def start(window, present, original_start=MainWindow.start):
    original_start(window, present)
    get_worker().start(Job(run_until_cancelled, lambda job: None))
    window.navigator.go_to(19)
    assert not get_worker().is_idle
    QTimer.singleShot(0, window.action_registry.actions["quit"].trigger)
MainWindow.start = start
sys.stderr = sys.stdout
qInstallMessageHandler(lambda kind, context, text: text.startswith("This plugin") or print(text))
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.parametrize("flags", [["--lesson"], ["--lesson", "--present"]], ids=" ".join)
def test_quitting_during_a_background_job_exits_cleanly(flags, tmp_path):
    assert run_python(QUIT_WHILE_BUSY_SCRIPT, *flags) == (0, "")
    assert not list(tmp_path.rglob("recovery/*"))
