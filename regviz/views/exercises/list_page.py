"""The list of exercises, with the student's progress."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import Message, create_message, join_messages
from regviz.teaching.exercises.definition import Kind
from regviz.teaching.exercises.homework import MAX_IDENTIFIER_LENGTH
from regviz.teaching.exercises.registry import EXERCISES, EXERCISES_BY_TOPIC
from regviz.views.exercises.labels import create_label
from regviz.views.exercises.progress import Status, StudentProgress
from regviz.views.language import connect_retranslation, tr

_COLUMN_COUNT = 3
_STATUS_SYMBOLS: dict[Status, str] = {"new": "○", "tried": "●", "solved": "✓"}
_STATUS_NAMES: dict[Status, Message] = {
    "new": create_message("not started"),
    "tried": create_message("tried"),
    "solved": create_message("solved"),
}
KIND_NAMES: dict[Kind, Message] = {
    "calculation": create_message("Calculate"),
    "goal": create_message("Do it on the plot"),
    "choice": create_message("Choose an answer"),
}


class ExerciseListPage(QScrollArea):
    exercise_selected = Signal(object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._buttons: dict[str, QPushButton] = {}
        self._progress_label = create_label("exercise-progress", bold=True)
        self._assignment_field, self._code_field = (
            QLineEdit(maxLength=MAX_IDENTIFIER_LENGTH) for _ in range(2)
        )
        self.setWidget(content := QWidget())
        column = QVBoxLayout(content)
        column.setContentsMargins(20, 12, 20, 12)
        column.setSpacing(10)
        heading = QHBoxLayout()
        heading.addWidget(self._progress_label, 1)
        for status, symbol in _STATUS_SYMBOLS.items():
            legend = create_label(
                "status-legend", join_messages(" ", [symbol, _STATUS_NAMES[status]]), 12
            )
            legend.setWordWrap(False)
            heading.addWidget(legend)
        column.addLayout(heading)
        column.addLayout(self._create_topic_grid())
        column.addWidget(
            create_label(
                "homework-hint",
                create_message(
                    "For homework, type the assignment's name and your code to get your own "
                    "numbers. To practise, leave them empty."
                ),
                13,
            )
        )
        column.addLayout(self._create_field_row())
        column.addStretch()
        self.set_progress(StudentProgress.from_settings())
        connect_retranslation(self, self.update_statuses)

    @property
    def progress(self) -> StudentProgress:
        return StudentProgress(
            self._assignment_field.text().strip(), self._code_field.text().strip()
        )

    def set_progress(self, progress: StudentProgress) -> None:
        self._assignment_field.setText(progress.assignment)
        self._code_field.setText(progress.student_code)

    def focus_exercise(self, exercise_id: str) -> None:
        self._buttons[exercise_id].setFocus()

    def update_statuses(self) -> None:
        statuses = {name: self.progress.get_status(name) for name in EXERCISES}
        for name, status in statuses.items():
            button, exercise = self._buttons[name], EXERCISES[name]
            button.setText(f"{_STATUS_SYMBOLS[status]}  {tr(exercise.title)}")
            button.setToolTip(f"{tr(KIND_NAMES[exercise.kind])} · {tr(_STATUS_NAMES[status])}")
            button.setAccessibleDescription(button.toolTip())
            button.setProperty("status", status)
            button.style().polish(button)
        solved_count = [*statuses.values()].count("solved")
        self._progress_label.setText(
            tr(
                create_message(
                    "{solved} of {count} solved. Choose an exercise.",
                    solved=solved_count,
                    count=len(statuses),
                )
            )
        )

    def _create_topic_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(10)
        for index, (title, exercises) in enumerate(EXERCISES_BY_TOPIC.items()):
            card = QFrame()
            card.setObjectName("exercise-card")
            column = QVBoxLayout(card)
            column.setSpacing(1)
            column.addWidget(create_label("topic", title, 15, bold=True))
            for exercise in exercises:
                button = self._buttons[exercise.id] = QPushButton(autoDefault=True, flat=True)
                button.setObjectName(f"exercise-{exercise.id}")
                button.setCursor(Qt.CursorShape.PointingHandCursor)
                button.clicked.connect(
                    lambda _=False, each=exercise: self.exercise_selected.emit(each)
                )
                column.addWidget(button)
            column.addStretch()
            grid.addWidget(card, *divmod(index, _COLUMN_COUNT))
            grid.setColumnStretch(index % _COLUMN_COUNT, 1)
        return grid

    def _create_field_row(self) -> QHBoxLayout:
        row = QHBoxLayout()
        for name, text, line_edit in (
            ("assignment", create_message("Assignment"), self._assignment_field),
            ("student", create_message("Student code"), self._code_field),
        ):
            label = create_label(f"{name}-label", text, 13)
            label.setWordWrap(False)
            label.setBuddy(line_edit)
            line_edit.setObjectName(name)
            line_edit.textChanged.connect(self._store_identifiers)
            row.addWidget(label)
            row.addWidget(line_edit, 1)
            row.addSpacing(10)
        row.addStretch(1)
        return row

    def _store_identifiers(self) -> None:
        self.progress.store_as_default()
        self.update_statuses()
