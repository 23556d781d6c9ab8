"""A state machine that sends random input to the window and checks invariants after each step."""

import dataclasses
import re
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QToolButton,
)

from regviz.figures.content import Figure, Table
from regviz.i18n import Message
from regviz.io.lecture_file.files import read_lecture, serialize_lecture
from regviz.state.column_edits import can_choose_columns
from regviz.state.models import MODELS
from regviz.state.presets import PRESETS, create_preset_scene
from regviz.state.step_edits import go_to_step
from regviz.tabs.registry import TABS, get_visible_panels
from regviz.tabs.summary import build_summary
from regviz.views import language
from regviz.views.language import tr
from regviz.views.lecture.transition_controller import set_animation_enabled
from regviz.views.main_window import MainWindow
from tests.support.classroom_rules import ClassroomRules
from tests.support.data_loss_invariant import DataLossChecker
from tests.support.hidden_content_invariant import assert_nothing_hidden_is_shown
from tests.support.lecture_helpers import answer_dialogs
from tests.support.window_driver import (
    CONTROL,
    LEFT,
    NO_BUTTON,
    NO_MODIFIER,
    RIGHT,
    SHIFT,
    WindowDriver,
    send_mouse_event,
)

FRACTIONS = st.floats(0, 1).map(lambda fraction: round(fraction, 2))
INDICES = st.integers(0, 999)
TYPED_TEXTS = [
    "0",
    "1",
    "2",
    "3",
    "0,5",
    "7",
    "20",
    "-1",
    "1e-9",
    "1e9",
    "1e-300",
    "1e99",
    "1e299",
    "x",
    "",
]
Key = Qt.Key
KEYS = [
    Key.Key_Left,
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Delete,
    Key.Key_A,
    Key.Key_H,
    Key.Key_F,
    Key.Key_Return,
    Key.Key_Escape,
]
ACTIONS = ["language", "theme-dark", "theme-light", "undo", "undo", "redo", "point-table", "clear"]
SCENE_ACTIONS = [
    "capture",
    "capture",
    "add-step",
    "move-down",
    "forward",
    "back",
    "restore",
    "move-up",
    "scenes",
] + [f"{verb}-scene" for verb in ("duplicate", "delete")]


def is_same_content(first, second):
    """Return whether two contents are equal, ignoring their callbacks."""
    if callable(first):
        return True
    if isinstance(first, Message):
        return tr(first) == tr(second)
    if dataclasses.is_dataclass(first):
        names = [field.name for field in dataclasses.fields(first)]
        return type(first) is type(second) and all(
            is_same_content(getattr(first, name), getattr(second, name)) for name in names
        )
    if isinstance(first, tuple | list):
        return len(first) == len(second) and all(map(is_same_content, first, second, strict=False))
    if isinstance(first, np.ndarray | float):
        return np.array_equal(first, second, equal_nan=True)
    return first == second


def format_summary_metrics(scene):
    return [tr(metric) for metric in build_summary(scene).metrics]


class WindowStateMachine(ClassroomRules):
    step_count = 0

    def __init__(self):
        super().__init__()
        set_animation_enabled(False)
        self.window = MainWindow(create_preset_scene("apartments"))
        self.window.resize(1100, 700)
        self.window.show()
        self.driver = WindowDriver(self.window)
        self.initial_lecture = self.window.document.lecture
        self.data_loss = DataLossChecker(self.window)
        self.directory, self.has_saved = tempfile.TemporaryDirectory(), False

    def teardown(self):
        document = self.window.document
        while document.history.canUndo():
            document.undo()
        self.driver.wait_until_idle()
        end = document.lecture
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        language.set_language("en")
        self.directory.cleanup()
        assert (
            dataclasses.replace(end.scene, view=self.initial_lecture.scene.view)
            == self.initial_lecture.scene
        )
        assert end.slides == self.initial_lecture.slides

    def _get_panel_id(self, index):
        return self.driver.panels[index % len(self.driver.panels)]

    def _map_fraction_to_pixel(self, panel, x, y):
        view = self.driver.get_panel(panel)
        return QPointF(x * view.width(), y * view.height())

    def _find_control(self, kind, index):
        widgets = [
            widget
            for widget in self.window.sidebar.findChildren(kind)
            if widget.isVisible() and widget.objectName() != "panels"
        ]
        return widgets[index % len(widgets)] if widgets else None

    def _expand_groups(self):
        for heading in self.window.sidebar.findChildren(QToolButton):
            if heading.isVisible() and not heading.isChecked():
                heading.click()
        self.driver.wait_until_idle()

    def _select_option_if_visible(self, name, option):
        for combo_box in self.window.sidebar.findChildren(QComboBox, name):
            if combo_box.isVisible():
                self.driver.select_option(name, combo_box.itemText(option % combo_box.count()))
                return

    @rule(name=st.sampled_from(list(PRESETS)))
    def select_preset(self, name):
        self.driver.select_preset(name)

    @rule(tab=st.sampled_from(list(TABS)))
    def open_tab(self, tab):
        self.driver.open_tab(tab)

    @rule(model=st.sampled_from(MODELS), uses_cv_tab=st.booleans())
    def select_model(self, model, uses_cv_tab):
        self.driver.open_tab(model.tabs[-1] if model.tabs and not uses_cv_tab else "cv")
        self._select_option_if_visible("model", MODELS.index(model))

    @rule(preset=st.sampled_from(["apartments", "ten-points"]), option=INDICES)
    def select_basis(self, preset, option):
        if not self.driver.scene.data.is_polynomial:
            self.driver.select_preset(preset)
        self._expand_groups()
        self._select_option_if_visible("basis", option)

    @rule(rows=st.lists(INDICES, min_size=1, max_size=3))
    def toggle_features(self, rows):
        if not can_choose_columns(self.driver.scene):
            self.driver.select_preset("longley")
        self._expand_groups()
        checklist = self.driver.find_widget("features")
        for row in rows:
            rect = checklist.visualItemRect(checklist.item(row % checklist.count()))
            QTest.mouseClick(checklist.viewport(), LEFT, pos=rect.center())

    @rule(index=INDICES)
    def toggle_panel(self, index):
        panels = list(TABS[self.driver.scene.view.tab].panels)
        self.driver.toggle_panel(panels[index % len(panels)])

    @rule(
        index=INDICES,
        point=st.none() | INDICES,
        path=st.tuples(FRACTIONS, FRACTIONS, FRACTIONS, FRACTIONS),
        modifiers=st.sampled_from([NO_MODIFIER, NO_MODIFIER, SHIFT, CONTROL]),
    )
    def drag(self, index, point, path, modifiers):
        panel = self._get_panel_id(index)
        start = self._get_point_pixel(panel, point) or self._map_fraction_to_pixel(panel, *path[:2])
        viewport, end = (
            self.driver.get_panel(panel).viewport(),
            self._map_fraction_to_pixel(panel, *path[2:]),
        )
        send_mouse_event(viewport, QEvent.Type.MouseMove, start)
        send_mouse_event(viewport, QEvent.Type.MouseButtonPress, start, LEFT, LEFT, modifiers)
        send_mouse_event(viewport, QEvent.Type.MouseMove, end, NO_BUTTON, LEFT, modifiers)
        QApplication.processEvents()
        send_mouse_event(viewport, QEvent.Type.MouseButtonRelease, end, LEFT)

    def _get_point_pixel(self, panel, index):
        points = getattr(self.driver.get_content(panel), "points", None)
        if index is None or points is None or not len(points.x):
            return None
        return self.driver.map_to_pixel(
            (points.x[index % len(points.x)], points.y[index % len(points.x)]), panel
        )

    @rule(index=INDICES, count=st.integers(1, 4))
    def remove_points(self, index, count):
        for _ in range(count):
            if "data" in self.driver.panels and (position := self._get_point_pixel("data", index)):
                self.driver.click_pixel(position, button=RIGHT)

    @rule(index=INDICES, x=FRACTIONS, notches=st.sampled_from([-30, -2, 2, 30]))
    def scroll_wheel(self, index, x, notches):
        panel = self._get_panel_id(index)
        position, phase = self._map_fraction_to_pixel(panel, x, 0.5), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            position,
            position,
            QPoint(),
            QPoint(0, 120 * notches),
            NO_BUTTON,
            NO_MODIFIER,
            phase,
            False,
        )
        QApplication.sendEvent(self.driver.get_panel(panel).viewport(), event)

    @rule(index=INDICES, key=st.sampled_from(KEYS))
    def press_key(self, index, key):
        self.driver.press_key(key, panel=self._get_panel_id(index))

    @rule(index=INDICES)
    def click_control(self, index):
        button = self._find_control(QAbstractButton, index)
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    @rule(index=INDICES, text=st.sampled_from(TYPED_TEXTS))
    def type_value(self, index, text):
        self.driver.type_value(self._find_control(QLineEdit, index).objectName(), text)

    @rule(
        index=INDICES, key=st.sampled_from([Key.Key_Home, Key.Key_End, Key.Key_Left, Key.Key_Right])
    )
    def move_slider(self, index, key):
        QTest.keyClick(self._find_control(QSlider, index), key)

    @rule(index=INDICES, option=INDICES)
    def select_option(self, index, option):
        if combo_box := self._find_control(QComboBox, index):
            self._select_option_if_visible(combo_box.objectName(), option)

    @rule(name=st.sampled_from(ACTIONS))
    def trigger_window_action(self, name):
        self.window.action_registry.actions[name].trigger()

    @rule(name=st.sampled_from(SCENE_ACTIONS))
    def trigger_scene_action(self, name):
        self.window.action_registry.actions[name].trigger()

    @rule()
    def save_and_read_back(self):
        path, is_new = Path(self.directory.name) / "lecture.regviz", not self.has_saved
        lecture = self.window.document.lecture
        with self.data_loss.discard_on_prompt(path), answer_dialogs(*[path] * is_new):
            self.window.action_registry.actions["save"].trigger()
        self.has_saved = True
        saved = read_lecture(path)
        assert serialize_lecture(saved) == serialize_lecture(lecture)
        before, after = (
            format_summary_metrics(go_to_step(lecture, 0).scene),
            format_summary_metrics(saved.scene),
        )
        assert before == after, (before, after)
        assert not self.window.isWindowModified()

    @precondition(lambda self: self.has_saved)
    @rule()
    def reopen_file(self):
        path = Path(self.directory.name) / "lecture.regviz"
        with self.data_loss.discard_on_prompt(path):
            self.window.open_file(path)
        self.initial_lecture = self.window.document.lecture
        self.driver.wait_until_idle()

    @invariant()
    def hidden_content_is_not_shown(self):
        assert_nothing_hidden_is_shown(self.window)

    @invariant()
    def user_data_is_recoverable(self):
        self.data_loss.check()

    @invariant()
    def screen_matches_uncached_computation(self):
        type(self).step_count += 1
        driver = self.driver
        driver.wait_until_idle()
        # A copy of the data misses every cache.
        scene = dataclasses.replace(driver.scene, data=dataclasses.replace(driver.scene.data))
        assert sorted(driver.panels) == sorted(panel.id for panel in get_visible_panels(scene))
        assert is_same_content(self.window.panel_grid.summary_bar.summary, build_summary(scene))
        texts = [driver.summary_text]
        for panel in get_visible_panels(scene):
            content = driver.get_content(panel.id)
            assert is_same_content(content, panel.compute_content(scene)), panel.id
            texts.append(driver.get_panel(panel.id).accessibleDescription())
            if isinstance(content, Figure):
                texts += driver.get_labels(panel.id)
            elif isinstance(content, Table):
                texts += [cell for row in driver.get_table_rows(panel.id)[-20:] for cell in row]
        assert not re.search(r"\bnan\b|\binf\b|–|−0(?![.,\d])", " | ".join(texts)), texts
