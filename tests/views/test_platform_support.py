"""The screen saver, fcitx and macOS's file-open event."""

import pytest
import wakepy

from regviz.views.platform_support import get_input_method_overrides
from tests.support.lecture_helpers import VERSION_1_SAMPLE, press_keys, run_python

IBUS = {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1"}
FILE_OPEN_SCRIPT = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from regviz.state.presets import create_preset_scene
from regviz.views.application import run_application

def send_file_open_event(window):
    def print_file_name():
        print(window.file_controller.path.name)
        QApplication.exit()

    file_controller = window.file_controller
    file_controller.replaced.connect(lambda: QTimer.singleShot(0, print_file_name))
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1]))
    QTimer.singleShot(20_000, lambda: QApplication.exit(1))

sys.exit(run_application(create_preset_scene("apartments"), "en", send_file_open_event))
"""


def test_screen_saver_is_inhibited_only_while_presenting(driver):
    mode_count = wakepy.modecount()
    press_keys("F5")
    mode = wakepy.current_mode()
    assert mode.active and mode.name == "keep.presenting"
    assert mode.result.real_success is False  # conftest.py selects wakepy's fake method
    press_keys("Esc")
    assert not mode.active and wakepy.modecount() == mode_count


def test_presentation_starts_if_screen_saver_cannot_be_inhibited(driver, monkeypatch):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    press_keys("F5")
    assert driver.window.presentation_controller.session.presentation_window.isFullScreen()
    press_keys("Esc")


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"QT_IM_MODULE": "fcitx"}, IBUS),
        ({"QT_IM_MODULE": "fcitx5", "WAYLAND_DISPLAY": "wayland-0"}, IBUS),
        ({"XMODIFIERS": "@im=fcitx"}, IBUS),
        ({"XMODIFIERS": "@im=fcitx", "WAYLAND_DISPLAY": "wayland-0"}, {}),
        ({"XMODIFIERS": "@im=fcitx", "QT_IM_MODULE": "compose"}, {}),
        ({"QT_IM_MODULE": "ibus"}, {}),
        ({}, {}),
    ],
)
def test_fcitx_is_reached_through_ibus_plugin(environment, expected):
    assert get_input_method_overrides(environment) == expected


def test_file_open_event_opens_lecture():
    assert run_python(FILE_OPEN_SCRIPT, VERSION_1_SAMPLE) == (0, f"{VERSION_1_SAMPLE.name}\n")
