"""Open the exercise window from a main window, and send mouse and key events to it."""

import time

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolBar, QWidget

from regviz.i18n import format_exact
from tests.support.window_driver import LEFT, NO_BUTTON, send_mouse_event

_TIMEOUT_SECONDS = 20


class ExerciseDriver:
    def __init__(self, main_window):
        button = main_window.findChild(QToolBar).widgetForAction(
            main_window.action_registry.actions["exercises"]
        )
        assert button.isVisible()
        QTest.mouseClick(button, LEFT)
        self.window = main_window.findChildren(QWidget, "exercise-window")[-1]
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window, 10_000)

    @property
    def variant(self):
        return self.window.page.attempt.variant

    @property
    def views(self):
        return {
            name: view
            for name, view in self.window.page.picture_area.views.items()
            if view.isVisible()
        }

    def wait_until_idle(self):
        QApplication.processEvents()
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while self.window.page and not all(
            view.async_content.is_current for view in self.views.values()
        ):
            assert time.monotonic() < deadline, f"pictures are outdated after {_TIMEOUT_SECONDS} s"
            time.sleep(0.002)
            QApplication.processEvents()

    def find_widget(self, name):
        return next(
            (each for each in self.window.findChildren(QWidget, name) if each.isVisible()), None
        )

    def get_text(self, name):
        return self.find_widget(name).text()

    def click_button(self, name):
        button = self.find_widget(name)
        QTest.mouseClick(button, LEFT, pos=button.rect().center())
        self.wait_until_idle()

    def type_text(self, name, text):
        line_edit = self.find_widget(name)
        line_edit.setFocus()
        line_edit.selectAll()
        QTest.keyClicks(line_edit, text)

    def drag(self, start, end):
        view = next(iter(self.views.values()))
        start, end = (QPointF(*view.body.transform.map_point(*point)) for point in (start, end))
        send_mouse_event(view.viewport(), QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
        send_mouse_event(view.viewport(), QEvent.Type.MouseMove, end, NO_BUTTON, LEFT)
        send_mouse_event(view.viewport(), QEvent.Type.MouseButtonRelease, end, LEFT)
        self.wait_until_idle()

    def submit_answer(self, value):
        if self.variant.options:
            self.click_button(f"option-{value}")
        else:
            name = self.variant.goal.control.name if self.variant.goal else "answer"
            self.type_text(name, format_exact(value, "vi"))
        self.click_button("check")

    def get_marks(self, color=None):
        figures = [view.content for name, view in self.views.items() if name != "calculation"]
        marks = [mark for figure in figures for mark in (*figure.static_marks, *figure.marks)]
        return [mark for mark in marks if color in (None, getattr(mark, "color", None))]
