"""Send mouse, stylus and touch input to a window, and build lectures to present."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regviz.state.edits import open_tab, set_hyperparameter
from regviz.state.lecture import Lecture, SceneText, Slide, Step
from regviz.state.presets import create_preset_scene
from tests.support.window_driver import LEFT, NO_BUTTON, NO_MODIFIER


def create_steps_lecture():
    """Return a ridge scene with three steps, a text-only scene and a scene without a question."""
    scene = set_hyperparameter(open_tab(create_preset_scene("apartments"), "ridge"), 0.1)
    steps = (
        Step(set_hyperparameter(scene, 20), {"en": "SECRET slope {coefficient:1}"}),
        Step(set_hyperparameter(scene, 460), {"en": "SECRET last\nand a second line"}),
    )
    text = SceneText("Ridge <b>&amp;</b>", "Four apartments.", "What if λ grows?", notes="PRIVATE")
    summary = SceneText("Summary", "The slope is \\(\\frac{z}{1+\\lambda}\\).\nIt shrinks.")
    slides = (
        Slide(scene, {"en": text}, steps),
        Slide(scene, {"en": summary}, is_text_only=True),
        Slide(replace(scene, degree=2), {"en": SceneText("Degree 2")}),
    )
    return Lecture(scene, slides, 0)


def drag_mouse(widget, points):
    window = widget.windowHandle()
    QTest.mousePress(window, LEFT, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(window, point)
    QTest.mouseRelease(window, LEFT, pos=points[-1])


def drag_finger(widget, points):
    window, device = widget.windowHandle(), QTest.createTouchDevice()
    QTest.touchEvent(window, device, False).press(0, points[0], window).commit()
    for point in points[1:]:
        QTest.touchEvent(window, device, False).move(0, point, window).commit()
    QTest.touchEvent(window, device, False).release(0, points[-1], window).commit()
    QApplication.processEvents()


def drag_stylus(widget, points, pointer_type=QPointingDevice.PointerType.Pen):
    """Fail if an event is ignored, because Qt would then repeat it as a mouse event."""
    device = QPointingDevice(
        "stylus",
        1,
        QInputDevice.DeviceType.Stylus,
        pointer_type,
        QInputDevice.Capability.Position,
        1,
        1,
    )
    for event_type, point, button, buttons in (
        (QEvent.Type.TabletPress, points[0], LEFT, LEFT),
        *((QEvent.Type.TabletMove, point, NO_BUTTON, LEFT) for point in points[1:]),
        (QEvent.Type.TabletRelease, points[-1], LEFT, Qt.MouseButton.NoButton),
    ):
        position = QPointF(point)
        axes = (0.5, 0, 0, 0, 0, 0)  # pressure, two tilts, tangential pressure, rotation and z
        event = QTabletEvent(
            event_type,
            device,
            position,
            widget.mapToGlobal(position),
            *axes,
            NO_MODIFIER,
            button,
            buttons,
        )
        event.ignore()
        QApplication.sendEvent(widget.windowHandle(), event)
        assert event.isAccepted()
