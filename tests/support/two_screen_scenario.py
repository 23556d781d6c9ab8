"""A presentation on two screens. It changes Qt's screens, so it needs its own process."""

import ctypes
import json

from PySide6.QtCore import QByteArray, QJsonDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import getCppPointer

from regviz.state.presets import create_preset_scene
from regviz.views.main_window import MainWindow
from regviz.views.tasks.worker import get_worker
from tests.support.lecture_helpers import VERSION_1_SAMPLE, answer_dialogs, press_keys
from tests.support.window_driver import WindowDriver

LAPTOP = {"name": "eDP-1", "x": 0, "y": 0, "width": 1366, "height": 768}
PROJECTOR = {"name": "projector", "x": 1366, "y": 0, "width": 1920, "height": 1080}


def configure_screens(*screens):
    """Change the screens through the offscreen platform's hook, which PySide does not wrap."""
    pointer = ctypes.c_void_p
    gui, core = ctypes.CDLL("libQt6Gui.so.6"), ctypes.CDLL("libQt6Core.so.6")
    platform = ctypes.CFUNCTYPE(pointer)(("_ZN15QGuiApplication23platformNativeInterfaceEv", gui))()
    vtable = ctypes.cast(platform, ctypes.POINTER(ctypes.POINTER(pointer)))[0]
    # QPlatformNativeInterface::nativeResourceForIntegration follows QObject's twelve methods.
    get_native_resource = ctypes.CFUNCTYPE(pointer, pointer, pointer)(vtable[12])
    name = QByteArray(b"setConfiguration")
    hook = ctypes.CFUNCTYPE(None, pointer, pointer)(
        get_native_resource(platform, getCppPointer(name)[0])
    )
    document = QJsonDocument.fromJson(json.dumps({"screens": screens}).encode())
    json_object = pointer()
    core._ZNK13QJsonDocument6objectEv(
        ctypes.byref(json_object), pointer(getCppPointer(document)[0])
    )
    hook(ctypes.byref(json_object), platform)
    QTest.qWait(200)


def run_scenario():
    app = QApplication([])
    configure_screens(LAPTOP, PROJECTOR)
    laptop, projector = app.screens()
    window = MainWindow(create_preset_scene("apartments"))
    window.setGeometry(10, 10, 1300, 700)
    window.show()
    window.open_file(VERSION_1_SAMPLE)
    driver = WindowDriver(window)
    press_keys("F5", "R")
    session = window.presentation_controller.session
    presentation_window, console = session.presentation_window, session.console
    get_worker().wait()
    driver.wait_until_idle()
    assert presentation_window.geometry() == projector.geometry() and window.screen() is laptop
    assert driver.find_widget("notes").toPlainText() == "Wait for an answer.\n\nAnswer: 0.24"
    assert driver.find_widget("next-title").text() == "Next: Every setting"
    assert driver.find_widget("clock").text().endswith("0 min in")
    assert console.thumbnail.snapshot.scene is window.document.lecture.slides[1].scene
    assert not any(
        "Wait" in widget.accessibleDescription()
        for widget in presentation_window.findChildren(QWidget)
    )

    driver.type_value("lambda", 60)
    press_keys("PgDown")
    lecture, displayed_text = (
        window.document.lecture,
        presentation_window.text_view.accessibleDescription(),
    )
    assert "λ = 60" in displayed_text and displayed_text.endswith("0.24")

    press_keys("X")
    assert presentation_window.geometry() == laptop.geometry() and window.screen() is projector
    assert window.isFullScreen()  # on Wayland, no other window can choose its output
    press_keys("X")
    assert presentation_window.geometry() == projector.geometry() and window.screen() is laptop
    assert presentation_window.scale == 2

    configure_screens(LAPTOP, PROJECTOR | {"width": 1024, "height": 768})
    assert presentation_window.width() == 1024 and presentation_window.scale < 1.3

    window.action_registry.actions["scenes"].trigger()
    notes_field = window.findChild(QWidget, "scene-notes")
    assert notes_field.isVisible()
    configure_screens(LAPTOP)
    assert not notes_field.isVisible()
    assert presentation_window.isVisible() and presentation_window.geometry() == laptop.geometry()
    assert not console.isVisible()
    assert (
        window.document.lecture is lecture
        and presentation_window.text_view.accessibleDescription() == displayed_text
    )
    configure_screens(LAPTOP, PROJECTOR)
    assert presentation_window.geometry() == app.screens()[1].geometry() and console.isVisible()
    press_keys("PgDown")
    assert window.document.lecture.current_index == 1
    press_keys("Esc")
    assert window.panel_grid.isVisible() and not window.isFullScreen()
    check_start_on_projector(app)
    print("passed")


def check_start_on_projector(app):
    """The projector is primary and has the window. Without a built-in screen, regviz asks."""
    for name, answers in (("eDP-1", []), ("HDMI-2", ["The audience"])):
        configure_screens(PROJECTOR, LAPTOP | {"name": name})
        screens = {screen.name(): screen for screen in app.screens()}
        window = MainWindow(create_preset_scene("apartments"))
        window.setGeometry(1400, 10, 1300, 700)
        window.show()
        window.open_file(VERSION_1_SAMPLE)
        assert window.screen() is screens["projector"]
        controller = window.presentation_controller
        if answers:
            with answer_dialogs("Cancel"):
                controller.toggle()
            assert controller.session is None and not window.document.is_presenting
        for expected_answers in (answers, []):
            with answer_dialogs(*expected_answers):
                controller.toggle()
            QTest.qWait(200)
            assert controller.session.console.isVisible() and window.screen() is screens[name]
            assert controller.session.presentation_window.screen() is screens["projector"]
            window.action_registry.actions["scenes"].trigger()
            notes_field = window.findChild(QWidget, "scene-notes")
            assert notes_field.isVisible()
            controller.stop()
            assert not notes_field.isVisible()
        get_worker().wait()
        window.hide()
