"""Send mouse and key events to a main window, and read what it displays."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QPushButton, QTabBar, QWidget

from regviz.analysis.unavailable import Notice
from regviz.figures.content import Figure
from regviz.figures.marks import Line
from regviz.tabs.registry import TABS
from regviz.views.language import tr

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_BUTTON, NO_MODIFIER = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def send_mouse_event(
    widget, event_type, position, button=NO_BUTTON, buttons=NO_BUTTON, modifiers=NO_MODIFIER
):
    event = QMouseEvent(
        event_type, position, widget.mapToGlobal(position), button, buttons, modifiers
    )
    QApplication.sendEvent(widget, event)


class WindowDriver:
    def __init__(self, window):
        self.window = window
        self.wait_until_idle()

    @property
    def scene(self):
        return self.window.document.scene

    def wait_until_idle(self, timeout_seconds=120):
        """Process events until every panel is up to date. Fail after `timeout_seconds`."""
        deadline = time.monotonic() + timeout_seconds
        QApplication.processEvents()
        while self.window.document.is_in_transition or not self.window.panel_grid.is_current:
            assert time.monotonic() < deadline, f"panels are outdated after {timeout_seconds} s"
            time.sleep(0.002)
            QApplication.processEvents()
        QApplication.processEvents()

    def find_widget(self, name):
        """Return the visible widget called `name`, expanding sidebar groups until it appears."""
        for group in (None, "overlays", "sample", "units", "plots", "cv-options"):
            heading = group and self.window.findChild(QWidget, group)
            if heading and heading.isVisible() and not heading.isChecked():
                QTest.mouseClick(heading, LEFT)
                self.wait_until_idle()
            for widget in self.window.findChildren(QWidget, name):
                if widget.isVisible():
                    return widget
        raise AssertionError(f"no control named {name} is shown")

    def get_panel(self, panel="data"):
        view = self.window.panel_grid.views[panel]
        assert view.isVisible()
        return view

    def select_option(self, name, text):
        combo_box = self.find_widget(name)
        assert isinstance(combo_box, QComboBox)
        self._select_index(combo_box, combo_box.findText(text))

    def select_preset(self, name, degree=None):
        combo_box = self.find_widget("preset")
        self._select_index(combo_box, combo_box.findData(name))
        if degree is not None:
            self.type_value("degree", degree)

    def _select_index(self, combo_box, index):
        assert index >= 0
        combo_box.showPopup()
        combo_box.view().setCurrentIndex(combo_box.model().index(index, 0))
        QTest.keyClick(combo_box.view(), Qt.Key.Key_Return)
        self.wait_until_idle()

    def open_tab(self, tab):
        bar = self.window.findChild(QTabBar, "tabs")
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(list(TABS).index(tab)).center())
        self.wait_until_idle()

    def toggle_panel(self, panel):
        menu = self.window.findChild(QPushButton, "panels").menu()
        menu.popup(self.window.pos())
        action = next(
            candidate for candidate in menu.actions() if candidate.objectName() == f"show-{panel}"
        )
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.wait_until_idle()

    def type_value(self, name, value):
        field = self.find_widget(name)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, str(value))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait_until_idle()

    def click_button(self, name):
        widget = self.find_widget(name)
        QTest.mouseClick(widget, LEFT, pos=QPointF(8, widget.height() / 2).toPoint())
        self.wait_until_idle()

    def press_key(self, key, modifiers=NO_MODIFIER, panel="data"):
        self.window.activateWindow()
        self.get_panel(panel).setFocus()
        QApplication.processEvents()
        QTest.keyClick(self.get_panel(panel), key, modifiers)
        self.wait_until_idle()

    def undo(self):
        self.press_key(Qt.Key.Key_Z, CONTROL, next(iter(self.panels)))

    def redo(self):
        self.press_key(Qt.Key.Key_Y, CONTROL, next(iter(self.panels)))

    def map_to_pixel(self, point, panel="data"):
        transform = self.get_panel(panel).body.transform
        return QPointF(transform.map_x(point[0])[0], transform.map_y(point[1])[0])

    def click(self, point, panel="data", button=LEFT):
        self.click_pixel(self.map_to_pixel(point, panel), panel, button)

    def click_pixel(self, position, panel="data", button=LEFT):
        viewport = self.get_panel(panel).viewport()
        send_mouse_event(viewport, QEvent.Type.MouseButtonPress, position, button, button)
        send_mouse_event(viewport, QEvent.Type.MouseButtonRelease, position, button)
        self.wait_until_idle()

    def press_mouse(self, point, panel="data"):
        self._pressed_target = self.get_panel(panel).viewport(), panel
        send_mouse_event(
            self._pressed_target[0],
            QEvent.Type.MouseButtonPress,
            self.map_to_pixel(point, panel),
            LEFT,
            LEFT,
        )

    def move_mouse(self, point, modifiers=NO_MODIFIER):
        position = self.map_to_pixel(point, self._pressed_target[1])
        send_mouse_event(
            self._pressed_target[0], QEvent.Type.MouseMove, position, NO_BUTTON, LEFT, modifiers
        )
        QApplication.processEvents()

    def release_mouse(self):
        send_mouse_event(self._pressed_target[0], QEvent.Type.MouseButtonRelease, QPointF(), LEFT)
        self.wait_until_idle()

    def drag(self, start, to, panel="data", modifiers=NO_MODIFIER):
        self.press_mouse(start, panel)
        for point in np.linspace(start, to, 4)[1:]:
            self.move_mouse(point, modifiers)
        self.release_mouse()

    def hover(self, point, panel):
        send_mouse_event(
            self.get_panel(panel).viewport(), QEvent.Type.MouseMove, self.map_to_pixel(point, panel)
        )
        self.wait_until_idle()

    @property
    def panels(self):
        return [name for name, view in self.window.panel_grid.views.items() if view.isVisible()]

    def get_content(self, panel="data"):
        return self.get_panel(panel).content

    def get_marks(self, panel, kind, color=None):
        figure = self.get_content(panel)
        marks = (*figure.static_marks, *figure.marks)
        return [mark for mark in marks if isinstance(mark, kind) and color in (None, mark.color)]

    def get_placed_labels(self, panel="data"):
        view = self.get_panel(panel)
        return view.body.plot.labels if isinstance(view.content, Figure) else ()

    def get_labels(self, panel="data"):
        """Return the texts of the painted labels."""
        return [label.text for label in self.get_placed_labels(panel)]

    def get_notice(self, panel):
        content = self.get_content(panel)
        return tr(content.message) if isinstance(content, Notice) else None

    def get_table_rows(self, panel):
        table = self.get_content(panel)
        rows = [*map(table.get_row, range(table.row_count)), table.footer]
        return [[tr(cell) for cell in row] for row in rows]

    def get_curve_value(self, x):
        curve = self.get_marks("data", Line, self.scene.penalty.kind)[-1]
        return np.interp(x, curve.x, curve.y)

    @property
    def summary_text(self):
        return self.window.panel_grid.summary_bar.accessibleDescription()
