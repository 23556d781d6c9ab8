"""The editor of the current scene's text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import UserError, create_message
from regviz.state import step_edits
from regviz.state.lecture import Lecture, select_translation
from regviz.state.slide_edits import (
    MAX_TEXT_LENGTH,
    get_current_slide,
    get_current_step,
    set_slide_text,
    set_text_only,
)
from regviz.teaching.claims import parse_condition
from regviz.teaching.formulas import has_open_formula
from regviz.teaching.placeholder_registry import PLACEHOLDER_EXAMPLES
from regviz.views import language
from regviz.views.language import tr
from regviz.views.lecture.navigator import SceneNavigator

_FIELD_LABELS = {
    "title": create_message("Title"),
    "text": create_message("Text"),
    "condition": create_message("Show the text only while"),
    "replacement": create_message("Otherwise show"),
    "question": create_message("Question"),
    "answer": create_message("Hidden answer"),
    "notes": create_message("Private notes"),
}
_SINGLE_LINE_FIELDS = ("title", "condition")
_CONDITION_EXAMPLE = "{degree} > 3"


def _get_field_values(lecture: Lecture) -> dict[str, str]:
    """Return the current step's text and claim, and the other fields of its slide."""
    slide, step = get_current_slide(lecture), get_current_step(lecture)
    if slide is None or step is None:
        return dict.fromkeys(_FIELD_LABELS, "")
    return vars(slide.get_text(language.get_language())) | {
        "text": select_translation(step.texts, language.get_language()),
        "condition": step.claim.condition,
        "replacement": select_translation(step.claim.replacements, language.get_language()),
    }


def _set_field_value(lecture: Lecture, name: str, value: str) -> Lecture:
    slide, current_language = get_current_slide(lecture), language.get_language()
    if slide is None:
        return lecture
    match name:
        case "text":
            return step_edits.set_step_text(lecture, current_language, value)
        case "condition":
            return step_edits.set_claim_condition(lecture, value)
        case "replacement":
            return step_edits.set_claim_replacement(lecture, current_language, value)
        case _:
            text = replace(slide.get_text(current_language), **{name: value})
            return set_slide_text(lecture, current_language, text)


def _describe_condition_error(condition: str) -> str:
    try:
        if condition.strip():
            parse_condition(condition)
    except UserError as error:
        return tr(error.message)
    return ""


class _MultilineField(QPlainTextEdit):
    """A QPlainTextEdit with QLineEdit's text methods."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setMinimumHeight(44)
        self.setSizePolicy(self.sizePolicy().Policy.Expanding, self.sizePolicy().Policy.Ignored)

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def cursorPosition(self) -> int:
        return self.textCursor().position()

    def insert(self, text: str) -> None:
        self.insertPlainText(text)


class SceneTextEditor(QWidget):
    """Apply each keystroke to the document. Edits until focus leaves form one undo step."""

    def __init__(self, navigator: SceneNavigator) -> None:
        super().__init__()
        self._navigator, self._document = navigator, navigator.document
        self._fields: dict[str, QLineEdit | _MultilineField] = {
            name: QLineEdit(maxLength=MAX_TEXT_LENGTH)
            if name in _SINGLE_LINE_FIELDS
            else _MultilineField()
            for name in _FIELD_LABELS
        }
        self._labels = {name: QLabel() for name in _FIELD_LABELS}
        self._last_focused_field = self._fields["text"]
        self._displayed_values: dict[str, str] = {}
        self._fields["condition"].setPlaceholderText(_CONDITION_EXAMPLE)
        self._error_label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._error_label.setObjectName("condition-error")
        self._error_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = QVBoxLayout(self)
        column.setSpacing(2)
        column.setContentsMargins(0, 0, 0, 0)
        for name, field in self._fields.items():
            field.setObjectName(f"scene-{name}")
            field.installEventFilter(self)
            field.textChanged.connect(partial(self._on_text_changed, name))
            column.addWidget(self._labels[name])
            column.addWidget(field, {"title": 0, "condition": 0, "text": 3}.get(name, 2))
        column.insertWidget(column.indexOf(self._fields["condition"]) + 1, self._error_label)
        self._text_only_box = self._add_check_box(column, "text-only", set_text_only)
        self._previous_curve_box = self._add_check_box(
            column, "previous-curve", step_edits.set_previous_curve
        )
        self._insert_button = QPushButton()
        self._insert_button.setObjectName("insert-placeholder")
        self._insert_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._menu = QMenu(self._insert_button)
        self._topic_menus = {topic: self._menu.addMenu("") for topic in PLACEHOLDER_EXAMPLES}
        self._insert_button.setMenu(self._menu)
        column.addSpacing(4)
        column.addWidget(self._insert_button)
        self._tab = self._document.scene.view.tab
        navigator.changed.connect(self._update_fields)
        self._document.changed.connect(self._clear_focus_on_tab_change)
        language.connect_retranslation(self, self._retranslate)

    def focus_title(self) -> None:
        title = self._fields["title"]
        title.setFocus()
        title.selectAll()

    def focus_body(self) -> None:
        self._fields["text"].setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QLineEdit | _MultilineField):
            self._last_focused_field = watched
        elif event.type() == QEvent.Type.FocusOut and self._document.gesture_owner is self:
            self._document.end_gesture()
        return False

    def _add_check_box(
        self, column: QVBoxLayout, name: str, set_flag: Callable[[Lecture, bool], Lecture]
    ) -> QCheckBox:
        box = QCheckBox()
        box.setObjectName(name)
        box.clicked.connect(
            lambda: self._document.edit_lecture(lambda lecture: set_flag(lecture, box.isChecked()))
        )
        column.addWidget(box)
        return box

    def _on_text_changed(self, name: str, *_text: str) -> None:
        value = self._fields[name].text()
        if self._document.gesture_owner is not self:
            self._document.begin_gesture(self)
        self._displayed_values[name] = value
        self._document.edit_lecture(partial(_set_field_value, name=name, value=value), self)
        self._update_fields()  # reverts a text that was rejected for its length

    def _clear_focus_on_tab_change(self) -> None:
        """Clicking a tab does not move focus, so later shortcuts would be typed into a field."""
        previous_tab, self._tab = self._tab, self._document.scene.view.tab
        if previous_tab != self._tab:
            self._last_focused_field.clearFocus()

    def _update_fields(self) -> None:
        lecture = self._document.lecture
        values, step = _get_field_values(lecture), get_current_step(lecture)
        self.setEnabled(step is not None)
        for name, field in self._fields.items():
            if values[name] not in (self._displayed_values.get(name), field.text()):
                field.blockSignals(True)
                field.setText(values[name])
                if isinstance(field, QLineEdit):
                    field.setCursorPosition(0)
                field.blockSignals(False)
        self._displayed_values = values
        self._text_only_box.setChecked(self._navigator.is_text_only)
        self._previous_curve_box.setChecked(step is not None and step.shows_previous_curve)
        self._error_label.setText(_describe_condition_error(values["condition"]))
        self._update_visibility(lecture.step_index == 0, bool(values["condition"]))

    def _update_visibility(self, is_first_step: bool, has_condition: bool) -> None:
        visibility = {
            "question": is_first_step,
            "answer": is_first_step,
            "replacement": has_condition,
        }
        for name, is_visible in visibility.items():
            self._labels[name].setVisible(is_visible)
            self._fields[name].setVisible(is_visible)
        if self._last_focused_field.isHidden():
            self._last_focused_field = self._fields["text"]
        self._error_label.setVisible(bool(self._error_label.text()))
        self._text_only_box.setVisible(is_first_step)
        self._previous_curve_box.setVisible(not is_first_step)

    def _retranslate(self) -> None:
        for name, label in _FIELD_LABELS.items():
            self._labels[name].setText(tr(label))
            self._fields[name].setAccessibleName(tr(label))
        self._text_only_box.setText(tr(create_message("Text only, without plots")))
        self._previous_curve_box.setText(tr(create_message("Keep the previous curve")))
        self._insert_button.setText(tr(create_message("Insert a live number")))
        for topic, menu in self._topic_menus.items():
            menu.setTitle(tr(topic))
            menu.clear()
            for name, description in PLACEHOLDER_EXAMPLES[topic].items():
                menu.addAction(tr(description), partial(self._insert_placeholder, name))
        self._update_fields()

    def _insert_placeholder(self, name: str) -> None:
        field = self._last_focused_field
        field.setFocus()
        is_in_formula = has_open_formula(field.text()[: field.cursorPosition()])
        field.insert(rf"\value{{{name}}}" if is_in_formula else f"{{{name}}}")
