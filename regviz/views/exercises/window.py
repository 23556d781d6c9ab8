"""The student's window: the list of exercises, or one exercise.

It has no tabs, summary bar, exports or copy commands, so only an exercise's own pictures appear.
"""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from regviz.i18n import Text, create_message
from regviz.teaching.exercises.definition import Exercise
from regviz.teaching.exercises.registry import EXERCISES
from regviz.teaching.exercises.variants import generate_variant
from regviz.views.exercises.exercise_page import ExercisePage
from regviz.views.exercises.labels import create_button, create_label
from regviz.views.exercises.list_page import KIND_NAMES, ExerciseListPage
from regviz.views.exercises.progress import StudentProgress
from regviz.views.language import connect_retranslation, tr
from regviz.views.theme import Theme

_STYLE_SHEET = """
#exercise-card {{ background: {paper}; border: 1px solid {border}; border-radius: 8px; }}
#exercise-card QPushButton:flat {{ border-color: transparent; text-align: left; padding: 6px; }}
#exercise-card QPushButton:flat:focus {{ border-color: {accent}; }}
#exercise-card QPushButton[status="solved"] {{ color: {truth}; }}
#exercise-card QLabel:disabled, #exercise-card QLineEdit:disabled {{ color: {muted}; }}
#topic {{ padding: 4px 3px; }}
#check {{ background: {accent}; color: {paper}; border-color: {accent}; padding: 7px; }}
#check:focus {{ border-color: {ink}; }}
#feedback {{ background: {shade}; border-left: 4px solid {variance}; padding: 8px; }}
#feedback[status="solved"] {{ border-left-color: {truth}; }}
#exercise-identity {{ color: {muted}; }}
"""


class ExerciseWindow(QWidget):
    def __init__(self, parent: QWidget, theme: Theme, language_action: QAction) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setObjectName("exercise-window")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(_STYLE_SHEET.format_map(theme.roles))
        self.addAction(language_action)
        self._theme, self._language_action = theme, language_action
        self._exercise, self._variant_index = next(iter(EXERCISES.values())), 0
        self.page: ExercisePage | None = None
        self.list_page = ExerciseListPage()
        self.list_page.exercise_selected.connect(self._open_exercise)
        self._list_button = create_button(
            "all-exercises", create_message("← All exercises"), self._show_list
        )
        self._title_label = create_label("exercise-title", pixel_size=17, bold=True)
        self._identity_label = create_label("exercise-identity", pixel_size=12)
        self._language_button = create_button("exercise-language", "", language_action.trigger)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.list_page)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._create_header())
        column.addWidget(self._stack, 1)
        connect_retranslation(self, self._update_header)
        self._show_list()

    def _create_header(self) -> QWidget:
        header, titles = QWidget(), QVBoxLayout()
        header.setObjectName("tab-row")
        titles.setSpacing(0)
        titles.addWidget(self._title_label)
        titles.addWidget(self._identity_label)
        row = QHBoxLayout(header)
        row.setContentsMargins(20, 8, 8, 8)
        row.setSpacing(12)
        row.addWidget(self._list_button)
        row.addLayout(titles, 1)
        row.addWidget(self._language_button)
        row.addWidget(
            create_button("leave-exercises", create_message("Back to my work"), self.close)
        )
        return header

    def _show_list(self) -> None:
        self._set_page(None)
        self.list_page.update_statuses()
        self.list_page.focus_exercise(self._exercise.id)

    def _open_exercise(self, exercise: Exercise, variant_index: int = 0) -> None:
        self._exercise, self._variant_index, progress = (
            exercise,
            variant_index,
            self.list_page.progress,
        )
        variant = generate_variant(
            exercise, progress.assignment, progress.student_code, variant_index
        )
        page = ExercisePage(variant, self._theme)
        page.answer_checked.connect(partial(progress.record_try, exercise.id))
        page.variant_requested.connect(self._open_next_variant)
        page.next_requested.connect(self._open_next_exercise)
        self._set_page(page)
        page.answer_input.setFocus()

    def _open_next_variant(self) -> None:
        self._open_exercise(self._exercise, self._variant_index + 1)

    def _open_next_exercise(self) -> None:
        exercises = list(EXERCISES.values())
        if remaining := exercises[exercises.index(self._exercise) + 1 :]:
            self._open_exercise(remaining[0])
        else:
            self._show_list()

    def _set_page(self, page: ExercisePage | None) -> None:
        if self.page:
            self._stack.removeWidget(self.page)
            self.page.deleteLater()
        self.page = page
        if page:
            self._stack.setCurrentIndex(self._stack.addWidget(page))
        self._update_header()

    def _update_header(self) -> None:
        self.setWindowTitle(tr(create_message("Exercises")) + " – regviz")
        self._language_button.setText(self._language_action.text())
        self._title_label.setText(
            tr(self._exercise.title if self.page else create_message("Exercises"))
        )
        progress = self.list_page.progress
        notes: list[Text] = [KIND_NAMES[self._exercise.kind]]
        if self._variant_index:
            notes.append(create_message("practice variant {number}", number=self._variant_index))
        else:
            notes += filter(None, (progress.assignment, progress.student_code))
        self._identity_label.setText(" · ".join(map(tr, notes)))
        self._identity_label.setVisible(self.page is not None)
        self._list_button.setVisible(self.page is not None)


def open_exercise_window(
    parent: QWidget, theme: Theme, language_action: QAction, identifiers: tuple[str, str] | None
) -> None:
    """Cover `parent`. `identifiers` is an assignment and a code; None keeps the last ones."""
    window = ExerciseWindow(parent, theme, language_action)
    if identifiers:
        window.list_page.set_progress(StudentProgress(*identifiers))
    window.setGeometry(parent.geometry())
    window.setWindowState(parent.windowState() & Qt.WindowState.WindowMaximized)
    window.show()
