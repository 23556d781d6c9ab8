"""Helpers that press keys, answer modal dialogs and run Python subprocesses."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QListView

from regviz.views.tasks.worker import get_worker

TIMEOUT_SECONDS = 120
REPOSITORY_ROOT = Path(__file__).parents[2]
VERSION_1_SAMPLE = REPOSITORY_ROOT / "tests" / "io" / "lecture_file" / "version-1.regviz"
VERSION_2_SAMPLE = VERSION_1_SAMPLE.with_name("version-2.regviz")


def press_keys(*keys):
    """Send each key sequence to the focus window."""
    for key in keys:
        QApplication.processEvents()
        combination = QKeySequence(key)[0]
        target = QApplication.focusWindow()
        assert target, "no window is active"
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
    QApplication.processEvents()


def wait_until_worker_idle(timeout_seconds=TIMEOUT_SECONDS):
    """Process events until no job is left. Fail after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    QApplication.processEvents()
    while not get_worker().is_idle:
        assert time.monotonic() < deadline, f"the worker is still busy after {timeout_seconds} s"
        time.sleep(0.002)
        QApplication.processEvents()


@contextmanager
def answer_dialogs(*answers):
    """Answer each modal dialog with the next of `answers`, and yield the message boxes' texts.

    An answer is a button's text, a path for a file dialog, or a function that takes the dialog.
    """
    pending_answers, messages, unexpected_dialogs, answered_dialogs = list(answers), [], [], []

    def answer_active_dialog():
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in answered_dialogs or dialog.inherits("QProgressDialog"):
            return None
        answered_dialogs.append(dialog)
        answer = pending_answers.pop(0) if pending_answers else None
        if callable(answer):
            return answer(dialog)
        if isinstance(dialog, QFileDialog):
            if isinstance(answer, Path):
                dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
                # A selected file takes precedence over the typed name.
                dialog.findChild(QListView, "listView").clearSelection()
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                return dialog.accept()
        else:
            messages.append(dialog.text())
            for button in dialog.buttons():
                if button.text().replace("&", "") == answer:
                    return QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        unexpected_dialogs.append((dialog.windowTitle(), messages[-1:], answer))
        return dialog.reject()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer_active_dialog)
    timer.start()
    try:
        yield messages
    finally:
        timer.stop()
    assert not unexpected_dialogs and not pending_answers, (unexpected_dialogs, pending_answers)
    # The offscreen platform has no window manager to restore the focus.
    for window in QApplication.topLevelWidgets():
        if window.inherits("QMainWindow") and window.isVisible():
            window.activateWindow()
    QApplication.processEvents()


def start_python(code, *arguments, **environment):
    """Start `code` in a Python subprocess whose stdout is a pipe."""
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        cwd=REPOSITORY_ROOT,
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        text=True,
    )


def run_python(code, *arguments, **environment):
    """Run `code` in a subprocess, killed after `TIMEOUT_SECONDS`. Return (exit code, stdout)."""
    with start_python(code, *arguments, **environment) as process:
        try:
            output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        finally:
            process.kill()
    return process.returncode, output


def trigger_action(driver, name):
    driver.window.action_registry.actions[name].trigger()
