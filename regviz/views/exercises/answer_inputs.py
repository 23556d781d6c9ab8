"""One input widget for each kind of exercise."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import UserError, create_message
from regviz.teaching.exercises.answers import parse_answer
from regviz.teaching.exercises.definition import Goal, Variant
from regviz.teaching.exercises.text import format_options
from regviz.views.document import Document
from regviz.views.drawing.style import create_font
from regviz.views.exercises.labels import create_label
from regviz.views.language import connect_retranslation, get_language
from regviz.views.widgets.controls import SliderWidget


class AnswerInput(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)

    def read_value(self) -> float:
        """Return the answer, or raise `UserError` if there is none yet."""
        raise NotImplementedError


class NumberInput(AnswerInput):
    def __init__(self, submit: Callable[[], None]) -> None:
        super().__init__()
        self._line_edit = QLineEdit(maxLength=40)
        self._line_edit.setObjectName("answer")
        self._line_edit.setFont(create_font(16))
        self._line_edit.returnPressed.connect(submit)
        label = create_label(
            "answer-label", create_message("Your answer, as a decimal or a fraction"), 13
        )
        label.setBuddy(self._line_edit)
        self.column.addWidget(label)
        self.column.addWidget(self._line_edit)
        self.setFocusProxy(self._line_edit)

    def read_value(self) -> float:
        self._line_edit.selectAll()
        return parse_answer(self._line_edit.text())


class _OptionLabel(QLabel):
    """The text of a radio button, which cannot wrap its own."""

    def __init__(self, button: QRadioButton) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.button = button
        self.setFont(create_font(14))

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self.button.click()
        self.button.setFocus()


class ChoiceInput(AnswerInput):
    def __init__(self, variant: Variant) -> None:
        super().__init__()
        self._variant, self._group, self._labels = variant, QButtonGroup(self), list[_OptionLabel]()
        for number in range(1, len(variant.options) + 1):
            button, row = QRadioButton(), QHBoxLayout()
            button.setObjectName(f"option-{number}")
            self._group.addButton(button, number)
            self._labels.append(_OptionLabel(button))
            row.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
            row.addWidget(self._labels[-1], 1)
            self.column.addLayout(row)
        self.setFocusProxy(self._group.button(1))
        connect_retranslation(self, self._retranslate)

    def read_value(self) -> float:
        if self._group.checkedId() < 0:
            raise UserError(create_message("Choose one of the answers."))
        return self._group.checkedId()

    def _retranslate(self) -> None:
        for label, text in zip(
            self._labels, format_options(self._variant, get_language()), strict=True
        ):
            label.setText(text)
            label.button.setAccessibleName(text)


class GoalInput(AnswerInput):
    def __init__(self, goal: Goal, document: Document) -> None:
        super().__init__()
        self._goal, self._document = goal, document
        self._slider = SliderWidget(goal.control, document)
        self.column.addWidget(self._slider)
        self.setFocusProxy(self._slider.inputs[-1])
        document.changed.connect(self._update_slider)
        connect_retranslation(self, self._update_slider)

    def read_value(self) -> float:
        self._slider.inputs[0].clearFocus()  # commits a typed value
        return self._goal.control.get(self._document.scene)

    def _update_slider(self) -> None:
        self._slider.update_from_scene(self._document.scene)


def create_answer_input(
    variant: Variant, document: Document, submit: Callable[[], None]
) -> AnswerInput:
    if variant.goal:
        return GoalInput(variant.goal, document)
    return ChoiceInput(variant) if variant.options else NumberInput(submit)
