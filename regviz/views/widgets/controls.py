"""One widget class for each control type. Each displays a value of the scene and edits it."""

import math
from collections.abc import Hashable, Sequence

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from regviz.analysis.sweeps import round_lambda
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS, create_notice
from regviz.i18n import (
    Text,
    create_message,
    format_exact,
    parse_typed_number,
    reject_ambiguous_numbers,
)
from regviz.model.progress import CancelledError
from regviz.state.scene import Scene
from regviz.tabs.control_types import Button, Checklist, Choice, Control, Field, Slider, Toggle
from regviz.views import language
from regviz.views.accessibility import ValueSlider
from regviz.views.document import Document
from regviz.views.language import tr
from regviz.views.tasks.progress_dialog import run_with_progress

_LOG_STEP_COUNT = 240
_MAX_VISIBLE_LIST_ROWS = 12
_StandardKey = QKeySequence.StandardKey


class ControlWidget(QWidget):
    """The base class of a control's row in the sidebar."""

    def __init__(self, control: Control, document: Document, input_widget: QWidget) -> None:
        super().__init__()
        self._control, self._document, self.inputs = control, document, [input_widget]
        self._label: str | None = None
        self.caption = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.caption.setBuddy(input_widget)  # on Linux, a combo box has no other accessible name
        self.column = QVBoxLayout(self)
        self.column.setSpacing(1)
        self.column.setContentsMargins(0, 0, 0, 0)
        input_widget.setObjectName(control.name)

    def update_from_scene(self, scene: Scene) -> None:
        label = self._control.label
        text = tr(label(scene) if callable(label) else label)
        if text != self._label:
            self._label = text
            for widget in self.inputs:
                widget.setAccessibleName(text)
            self.setToolTip(tr(self._control.hint or ""))
            self.set_label(text)

    def set_label(self, text: str) -> None:
        self.caption.setText(text.replace("&", "&&"))  # a single & would mark a mnemonic

    def _add_caption_row(self, widget: QWidget, stretch: int) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(6)
        row.addWidget(self.caption, 1 - stretch)
        row.addWidget(widget, stretch)
        self.column.addLayout(row)
        return row

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """Ignore wheel events, so that they scroll the sidebar and do not change a value."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


class ToggleWidget(ControlWidget):
    def __init__(self, control: Toggle, document: Document) -> None:
        self._toggle_control, self._box = control, QCheckBox()
        self._box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        super().__init__(control, document, self._box)
        self.column.addWidget(self._box)
        self._box.clicked.connect(
            lambda is_checked: document.edit(lambda scene: control.set(scene, is_checked))
        )

    def update_from_scene(self, scene: Scene) -> None:
        super().update_from_scene(scene)
        self._box.setChecked(self._toggle_control.get(scene))

    def set_label(self, text: str) -> None:
        self._box.setText(text)


class ButtonWidget(ControlWidget):
    def __init__(self, control: Button, document: Document) -> None:
        self._button_control, self._button = control, QPushButton()
        self._button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        super().__init__(control, document, self._button)
        self.column.addWidget(self._button)
        self._button.clicked.connect(self._run_edit)

    def set_label(self, text: str) -> None:
        self._button.setText(text)

    def _run_edit(self) -> None:
        document, edit = self._document, self._button_control.edit
        if not self._button_control.is_slow:
            document.edit(edit)
            return
        document.end_gesture()
        scene = document.scene
        try:
            edited_scene = run_with_progress(
                self, create_message("Computing…"), lambda: edit(scene)
            )
        except UNAVAILABLE_ERRORS as error:
            document.message_posted.emit(create_notice(error).message)
        except CancelledError:
            return
        else:
            document.edit(lambda _: edited_scene)


class ChoiceWidget(ControlWidget):
    """A combo box beside its caption, or below it if an option would otherwise be clipped."""

    can_wrap = True

    def __init__(self, control: Choice, document: Document) -> None:
        self._choice_control, self._box = control, QComboBox()
        super().__init__(control, document, self._box)
        self._box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._box.setMinimumWidth(1)  # a long column name must not widen the sidebar
        self._box.installEventFilter(self)
        self._options: Sequence[tuple[Hashable, Text]] = ()
        self._language = language.get_language()
        self._row = self._add_caption_row(self._box, 1)
        self._box.activated.connect(
            lambda index: document.edit(lambda scene: control.set(scene, self._options[index][0]))
        )

    def update_from_scene(self, scene: Scene) -> None:
        super().update_from_scene(scene)
        options = self._choice_control.options(scene)
        if (options, language.get_language()) != (self._options, self._language):
            self._options, self._language = options, language.get_language()
            self._box.clear()
            self._box.addItems([tr(text) for _, text in options])
        self._box.setCurrentIndex(
            [value for value, _ in options].index(self._choice_control.get(scene))
        )
        self._update_direction()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._update_direction()

    def _update_direction(self) -> None:
        row_width = sum(widget.sizeHint().width() for widget in (self.caption, self._box))
        is_wrapped = self.can_wrap and row_width + self._row.spacing() > self.width()
        self._row.setDirection(
            QBoxLayout.Direction.TopToBottom if is_wrapped else QBoxLayout.Direction.LeftToRight
        )


class ChecklistWidget(ControlWidget):
    def __init__(self, control: Checklist, document: Document) -> None:
        self._checklist_control, self._list = control, _ChecklistView()
        super().__init__(control, document, self._list)
        self._keys: list[Hashable] = []
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.column.addWidget(self.caption)
        self.column.addWidget(self._list)
        self._list.itemChanged.connect(self._apply_item)

    def update_from_scene(self, scene: Scene) -> None:
        super().update_from_scene(scene)
        entries = self._checklist_control.items(scene)
        self._keys = [key for key, _, _ in entries]
        # Items are reused, which keeps the scroll position and the item that is being clicked.
        with QSignalBlocker(self._list):
            while self._list.count() > len(entries):
                self._list.takeItem(len(entries))
            for row, (_, label, is_checked) in enumerate(entries):
                item = self._list.item(row) or QListWidgetItem(self._list)
                item.setText(tr(label))
                item.setCheckState(Qt.CheckState.Checked if is_checked else Qt.CheckState.Unchecked)
        row_count = min(len(entries), _MAX_VISIBLE_LIST_ROWS)
        self._list.setFixedHeight(
            row_count * self._list.sizeHintForRow(0) + 2 * self._list.frameWidth()
        )

    def _apply_item(self, item: QListWidgetItem) -> None:
        key = self._keys[self._list.row(item)]
        is_checked = item.checkState() == Qt.CheckState.Checked
        self._document.edit(lambda scene: self._checklist_control.set(scene, key, is_checked))
        self.update_from_scene(self._document.scene)  # reverts the box if the edit was rejected


class FieldWidget(ControlWidget):
    def __init__(self, control: Field, document: Document) -> None:
        self._field_control, self._line_edit = control, _ValueLineEdit()
        super().__init__(control, document, self._line_edit)
        self._add_caption_row(self._line_edit, 0)
        self._line_edit.editingFinished.connect(self._commit_text)

    def update_from_scene(self, scene: Scene) -> None:
        super().update_from_scene(scene)
        self._line_edit.set_text_unless_modified(
            self._field_control.get(scene, language.get_language())
        )

    def _commit_text(self) -> None:
        if (text := self._line_edit.take_modified_text()) is not None:
            self._document.edit(lambda scene: self._apply_text(scene, text))
            self.update_from_scene(self._document.scene)

    def _apply_text(self, scene: Scene, text: str) -> Scene:
        reject_ambiguous_numbers(text, language.get_language())
        return self._field_control.set(scene, text)


class SliderWidget(ControlWidget):
    def __init__(self, control: Slider, document: Document) -> None:
        self._slider_control, self._line_edit = control, _ValueLineEdit()
        self._slider = ValueSlider(self._get_value_at)
        super().__init__(control, document, self._line_edit)
        self._bounds = (0.0, 1.0)  # in log10 units if the control has no linear step
        self.inputs.append(self._slider)
        self._slider.setObjectName(f"{control.name}-slider")
        self._slider.installEventFilter(self)
        self._add_caption_row(self._line_edit, 0)
        self.column.addWidget(self._slider)
        self._line_edit.editingFinished.connect(self._commit_text)
        self._slider.sliderPressed.connect(lambda: document.begin_gesture(self))
        self._slider.sliderReleased.connect(document.end_gesture)
        self._slider.valueChanged.connect(self._apply_position)

    def update_from_scene(self, scene: Scene) -> None:
        super().update_from_scene(scene)
        value = self._slider_control.get(scene)
        self._line_edit.set_text_unless_modified(format_exact(value, language.get_language()))
        if not self._slider.isSliderDown():
            self._update_position(scene)
        self._slider.set_reported_value(value)

    def _update_position(self, scene: Scene) -> None:
        value, step = self._slider_control.get(scene), self._slider_control.step
        if self._document.gesture_owner is None:
            self._bounds = self._slider_control.get_range(scene)
        low, high = self._bounds
        if step:
            step_count, position = round((high - low) / step), (value - low) / step
        else:
            step_count = _LOG_STEP_COUNT
            position = (
                max(1 + (math.log10(value) - low) / (high - low) * (step_count - 1), 1)
                if value
                else 0
            )
        self._slider.blockSignals(True)
        self._slider.setRange(0, step_count)
        self._slider.setPageStep(max(step_count // 20, 1))
        self._slider.setValue(round(min(position, step_count)))
        self._slider.blockSignals(False)

    def _get_value_at(self, position: int) -> float:
        (low, high), step = self._bounds, self._slider_control.step
        if step:
            return round(low + position * step, 10)
        if position == 0:
            return 0.0
        return round_lambda(10 ** (low + (position - 1) / (_LOG_STEP_COUNT - 1) * (high - low)))

    def _apply_position(self, position: int) -> None:
        value = self._get_value_at(position)
        self._document.edit(lambda scene: self._slider_control.set(scene, value), self)

    def _commit_text(self) -> None:
        if (text := self._line_edit.take_modified_text()) is not None:
            self._document.edit(
                lambda scene: self._slider_control.set(
                    scene, parse_typed_number(text, language.get_language())
                )
            )
            self.update_from_scene(self._document.scene)


class _ChecklistView(QListWidget):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Toggle an item on a press anywhere in its row. Qt toggles only on its check box."""
        item = self.itemAt(event.position().toPoint())
        if item and event.button() == Qt.MouseButton.LeftButton:
            is_checked = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_checked else Qt.CheckState.Checked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()  # the delegate would toggle the item again


class _ValueLineEdit(QLineEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(76)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def set_text_unless_modified(self, text: str) -> None:
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        """Pass undo and redo (unless the text is modified) and table pastes to the window."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_undo_or_redo = event.matches(_StandardKey.Undo) or event.matches(_StandardKey.Redo)
            is_table_paste = (
                event.matches(_StandardKey.Paste)
                and "\n" in QGuiApplication.clipboard().text().strip()
            )
            if (is_undo_or_redo and not self.isModified()) or is_table_paste:
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # If the window's history is empty, do not undo a committed value in the field only.
        if self.isModified() or not (
            event.matches(_StandardKey.Undo) or event.matches(_StandardKey.Redo)
        ):
            super().keyPressEvent(event)

    def take_modified_text(self) -> str | None:
        """Return the text if the user modified it, else None, and clear the modified flag."""
        text = self.text() if self.isModified() else None
        self.setModified(False)
        return text


def create_control_widget(control: Control, document: Document) -> ControlWidget:
    match control:
        case Toggle():
            return ToggleWidget(control, document)
        case Button():
            return ButtonWidget(control, document)
        case Choice():
            return ChoiceWidget(control, document)
        case Checklist():
            return ChecklistWidget(control, document)
        case Field():
            return FieldWidget(control, document)
        case Slider():
            return SliderWidget(control, document)
    raise TypeError(f"control is {control!r}; expected a control that has a widget class")
