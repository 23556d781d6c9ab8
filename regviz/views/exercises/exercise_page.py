"""One variant of an exercise: its question, answer, feedback and pictures."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from regviz.i18n import Text, UserError, create_message
from regviz.state.lecture import Lecture
from regviz.teaching.exercises.answers import CORRECT_FEEDBACK, UNKNOWN_MISTAKE_FEEDBACK, Attempt
from regviz.teaching.exercises.definition import Variant
from regviz.teaching.exercises.text import describe_answer, format_question_html
from regviz.views.document import Document
from regviz.views.exercises.answer_inputs import create_answer_input
from regviz.views.exercises.labels import create_button, create_label
from regviz.views.exercises.picture_area import PictureArea
from regviz.views.language import connect_retranslation, get_language, tr
from regviz.views.plotting.tab_layout import PANEL_GAP
from regviz.views.theme import Theme

_COLUMN_WIDTH = 372


class ExercisePage(QWidget):
    """It has its own document, so it cannot change the student's work."""

    answer_checked = Signal(bool)  # whether the answer is correct
    variant_requested = Signal()
    next_requested = Signal()

    def __init__(self, variant: Variant, theme: Theme) -> None:
        super().__init__()
        self.attempt, self.document = Attempt(variant), Document(Lecture(variant.scene), self)
        self._input_error: Text | None = None
        self._question_label = create_label("question", pixel_size=15)
        self._question_label.setTextFormat(Qt.TextFormat.RichText)
        self._feedback_label = create_label("feedback")
        self.answer_input = create_answer_input(variant, self.document, self._check_answer)
        self._check_button = create_button("check", create_message("Check"), self._check_answer)
        self._next_button = create_button(
            "next-exercise", create_message("Next exercise"), self.next_requested.emit
        )
        self._variant_button = create_button(
            "another-one", create_message("Another one"), self.variant_requested.emit
        )
        self.picture_area = PictureArea(self.attempt, self.document, theme)
        row = QHBoxLayout(self)
        row.setContentsMargins(*[PANEL_GAP] * 4)
        row.setSpacing(PANEL_GAP)
        row.addWidget(self._create_question_card())
        row.addWidget(self.picture_area, 1)
        self.document.message_posted.connect(self._show_input_error)
        connect_retranslation(self, self._update_texts)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.attempt.variant.options:
            self._check_answer()
        else:
            super().keyPressEvent(event)

    def _create_question_card(self) -> QWidget:
        card = QFrame()
        card.setObjectName("exercise-card")
        column = QVBoxLayout(card)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(12)
        for widget in (
            self._question_label,
            self.answer_input,
            self._check_button,
            self._feedback_label,
        ):
            column.addWidget(widget)
        buttons = QHBoxLayout()
        buttons.addWidget(self._variant_button)
        buttons.addWidget(self._next_button)
        column.addLayout(buttons)
        column.addStretch()
        self._scroll_area = QScrollArea(widgetResizable=True)
        self._scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll_area.setFixedWidth(_COLUMN_WIDTH)
        self._scroll_area.setWidget(card)
        return self._scroll_area

    def _check_answer(self) -> None:
        if self.attempt.is_finished:
            return
        self._input_error = None
        try:
            value = self.answer_input.read_value()
        except UserError as error:
            self._show_input_error(error.message)
        if self._input_error:  # a rejected value of a goal's control also sets it
            return
        self.attempt = self.attempt.submit_answer(value)
        self.picture_area.set_attempt(self.attempt)
        self._update_texts()
        if self.attempt.is_finished:
            (self._next_button if self.attempt.is_solved else self._variant_button).setFocus()
        self.answer_checked.emit(self.attempt.is_solved)

    def _show_input_error(self, message: Text) -> None:
        self._input_error = message
        self._update_texts()

    def _update_texts(self) -> None:
        attempt, label = self.attempt, self._feedback_label
        self._question_label.setText(format_question_html(attempt.variant, get_language()))
        sentences = [self._input_error] if self._input_error else _describe_result(attempt)
        label.setText("\n".join(map(tr, sentences)))
        label.setVisible(bool(sentences))
        label.setProperty("status", "solved" if attempt.is_solved else "tried")
        label.style().polish(label)
        self._variant_button.setVisible(attempt.is_finished)
        self._next_button.setVisible(attempt.is_finished)
        self._check_button.setVisible(not attempt.is_finished)
        self.answer_input.setEnabled(not attempt.is_finished)


def _describe_result(attempt: Attempt) -> list[Text]:
    if attempt.failure is None:
        return [CORRECT_FEEDBACK] if attempt.is_solved else []
    has_verdict = attempt.failure == UNKNOWN_MISTAKE_FEEDBACK
    verdict = [] if has_verdict else [create_message("That is not correct.")]
    if attempt.is_finished:
        return [*verdict, attempt.failure, describe_answer(attempt.variant)]
    return [*verdict, attempt.failure, create_message("Try once more.")]
