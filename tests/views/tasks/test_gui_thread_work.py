"""Work that takes longer than 50 ms on large data stays off the GUI thread."""

import os
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from regviz.state.edits import open_tab, show_panels
from regviz.state.presets import create_preset_scene
from regviz.tabs.tab import Panel
from regviz.views import main_window
from regviz.views.tasks.progress_dialog import run_to_completion
from tests.support.lecture_helpers import answer_dialogs


def is_gui_thread():
    return threading.current_thread() is threading.main_thread()


def test_run_to_completion_handles_events_and_raises_the_error():
    timer_fired = threading.Event()
    QTimer.singleShot(0, timer_fired.set)
    assert run_to_completion(lambda: timer_fired.wait(10))
    with pytest.raises(ZeroDivisionError):
        run_to_completion(lambda: 1 / 0)


@pytest.mark.parametrize(("action", "name"), [("save", "a.regviz"), ("save-points", "a.csv")])
def test_files_are_written_on_the_worker(driver, tmp_path, monkeypatch, action, name):
    calls_on_gui_thread = []
    monkeypatch.setattr(os, "fsync", lambda _: calls_on_gui_thread.append(is_gui_thread()))
    with answer_dialogs(tmp_path / name):
        driver.window.action_registry.actions[action].trigger()
    assert calls_on_gui_thread == [False]
    assert b"2.4" in Path(tmp_path, name).read_bytes()


def test_the_optimism_panel_opens_on_the_worker(driver, monkeypatch):
    calls_on_gui_thread, compute_content = [], Panel.compute_content

    def record_thread(panel, scene):
        if panel.id == "optimism":
            calls_on_gui_thread.append(is_gui_thread())
        return compute_content(panel, scene)

    monkeypatch.setattr(Panel, "compute_content", record_thread)
    scene = show_panels(open_tab(create_preset_scene("ten-points"), "cv"), ("data", "optimism"))
    driver.window.document.edit(lambda _: scene)
    driver.wait_until_idle()
    assert set(calls_on_gui_thread) == {False}


def test_the_typesetter_is_preloaded_on_the_worker(qtbot, driver, monkeypatch):
    calls_on_gui_thread, preload_typesetter = [], main_window.preload_typesetter

    def record_thread():
        preload_typesetter()
        calls_on_gui_thread.append(is_gui_thread())

    monkeypatch.setattr(main_window, "preload_typesetter", record_thread)
    driver.window.start(present=False)
    qtbot.waitUntil(lambda: calls_on_gui_thread == [False], timeout=20_000)
    driver.window.recovery_controller.start_autosave().stop()
