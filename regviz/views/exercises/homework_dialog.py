"""The lecturer's dialog, which writes sheets, an answer key or a Moodle question bank."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressDialog,
    QSpinBox,
    QWidget,
)

from regviz.i18n import LANGUAGES, Message, Text, UserError, create_message
from regviz.io.homework.class_list import read_class_list
from regviz.model.progress import CancelledError, use_progress_callback
from regviz.teaching.exercises.homework import (
    MAX_IDENTIFIER_LENGTH,
    MAX_STUDENT_COUNT,
    Homework,
    Student,
    create_numbered_students,
    validate_identifier,
)
from regviz.teaching.exercises.registry import EXERCISES, EXERCISES_BY_TOPIC
from regviz.views.dialogs import ask_open_path, ask_save_path, report_errors
from regviz.views.exercises.labels import create_button, create_label
from regviz.views.exercises.list_page import KIND_NAMES
from regviz.views.export.homework_export import (
    HomeworkFormat,
    check_not_class_list,
    render_homework,
)
from regviz.views.language import get_language, tr
from regviz.views.saving import write_atomically
from regviz.views.table_import.csv_dialect import get_system_csv_dialect
from regviz.views.tasks.progress_dialog import run_with_progress


class _Output(NamedTuple):
    title: Message
    file_format: HomeworkFormat
    file_name: str
    include_answers: bool = True


_OUTPUTS = (
    _Output(create_message("Sheets for the students (PDF)"), "pdf", "sheets.pdf", False),
    _Output(create_message("Sheets with solutions (PDF)"), "pdf", "solutions.pdf"),
    _Output(create_message("Answer key (CSV)"), "csv", "answer-key.csv"),
    _Output(create_message("Moodle question bank (XML)"), "moodle", "moodle.xml"),
)
_TITLE = create_message("Set homework")
_NUMBERED_NOTE = create_message("Without a class list, the students' codes are 1, 2, 3 and so on.")


class HomeworkDialog(QDialog):
    """It stays open after saving, since sheets and their key need the same settings."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("homework-dialog")
        self.setWindowTitle(tr(_TITLE))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._class_list_path: Path | None = None
        self._students: list[Student] = []
        self._assignment_field = QLineEdit(maxLength=MAX_IDENTIFIER_LENGTH)
        self._count_field = QSpinBox(minimum=1, maximum=MAX_STUDENT_COUNT, value=30)
        self._students_label = create_label("students", _NUMBERED_NOTE, 12)
        self._status_label = create_label("homework-status", pixel_size=13)
        self._exercise_list, self._output_box, self._language_box = (
            QListWidget(),
            QComboBox(),
            QComboBox(),
        )
        self._output_box.addItems([tr(output.title) for output in _OUTPUTS])
        self._language_box.addItems(["Tiếng Việt", "English"])
        self._language_box.setCurrentIndex(LANGUAGES.index(get_language()))
        for topic, exercises in EXERCISES_BY_TOPIC.items():
            for exercise in exercises:
                item = QListWidgetItem(
                    f"{tr(topic)}: {tr(exercise.title)} · {tr(KIND_NAMES[exercise.kind])}",
                    self._exercise_list,
                )
                item.setCheckState(Qt.CheckState.Checked)
        self._create_form()
        self.resize(660, 600)

    def _create_form(self) -> None:
        student_row, selection_row = QHBoxLayout(), QHBoxLayout()
        self._count_field.setAccessibleName(tr(create_message("Students")))
        student_row.addWidget(self._count_field)
        student_row.addWidget(
            create_button("class-list", create_message("Open a class list…"), self._open_class_list)
        )
        student_row.addStretch()
        for name, text, state in (
            ("select-all", create_message("Select All"), Qt.CheckState.Checked),
            ("select-none", create_message("Select none"), Qt.CheckState.Unchecked),
        ):
            selection_row.addWidget(
                create_button(name, text, partial(self._set_check_states, state))
            )
        selection_row.addStretch()
        for name, widget in {
            "assignment": self._assignment_field,
            "variants": self._count_field,
            "exercise-choices": self._exercise_list,
            "homework-output": self._output_box,
            "homework-language": self._language_box,
        }.items():
            widget.setObjectName(name)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        save_button = create_button("save-homework", create_message("Save as…"), self._save_file)
        buttons.addButton(save_button, QDialogButtonBox.ButtonRole.ActionRole)
        form = QFormLayout(self)
        form.addRow(tr(create_message("Assignment")), self._assignment_field)
        form.addRow(tr(create_message("Students")), student_row)
        form.addRow("", self._students_label)
        form.addRow(tr(create_message("Exercises")), self._exercise_list)
        form.addRow("", selection_row)
        form.addRow(tr(create_message("Language")), self._language_box)
        form.addRow(tr(create_message("Format")), self._output_box)
        form.addRow(self._status_label)
        form.addRow(buttons)
        save_button.setDefault(True)

    def _set_check_states(self, state: Qt.CheckState) -> None:
        for index in range(len(EXERCISES)):
            self._exercise_list.item(index).setCheckState(state)

    def _open_class_list(self) -> None:
        file_types: list[tuple[Text, str]] = [
            (create_message("Class lists"), "*.csv *.tsv *.txt *.xlsx *.xls *.ods")
        ]
        if path := ask_open_path(self, create_message("Open"), file_types):
            with report_errors(self):
                self._students = run_with_progress(
                    self, create_message("Computing…"), partial(read_class_list, path)
                )
                self._class_list_path, first = path, self._students[0]
                self._count_field.setValue(len(self._students))
                self._count_field.setEnabled(False)
                self._students_label.setText(
                    tr(
                        create_message(
                            "From “{file}”. The first student has the code “{code}” and the name "
                            "“{name}”.",
                            file=path.name,
                            code=first.code,
                            name=first.name,
                        )
                    )
                )

    def _create_homework(self) -> Homework:
        exercises = [
            exercise
            for index, exercise in enumerate(EXERCISES.values())
            if self._exercise_list.item(index).checkState() == Qt.CheckState.Checked
        ]
        if not exercises:
            raise UserError(create_message("Choose at least one exercise."))
        students = self._students or create_numbered_students(self._count_field.value())
        return Homework(
            validate_identifier(self._assignment_field.text()),
            students,
            exercises,
            LANGUAGES[self._language_box.currentIndex()],
        )

    def _save_file(self) -> None:
        self._status_label.clear()
        with report_errors(self):
            homework, output = self._create_homework(), _OUTPUTS[self._output_box.currentIndex()]
            if path := ask_save_path(self, _TITLE, output.file_name, output.title):
                check_not_class_list(path, self._class_list_path)
                write_atomically(path, self._render_with_progress(homework, output))
                sentences = [create_message("“{name}” is ready.", name=path.name)]
                if output.file_format == "moodle" and any(
                    each.kind == "goal" for each in homework.exercises
                ):
                    sentences.append(
                        create_message("It leaves out the exercises that are done on the plot.")
                    )
                self._status_label.setText(" ".join(map(tr, sentences)))

    def _render_with_progress(self, homework: Homework, output: _Output) -> bytes:
        """Pictures are painted on the GUI thread, so a modal dialog processes the events."""
        dialog = QProgressDialog(
            tr(create_message("Preparing the exercises…")),
            tr(create_message("Cancel")),
            0,
            1001,
            self,
        )
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setMinimumDuration(300)

        def update_progress(fraction: float | None) -> None:
            if fraction is not None:  # None comes from inside a fit, possibly during painting
                dialog.setValue(max(round(1000 * fraction), dialog.value()))
                if dialog.wasCanceled():
                    raise CancelledError

        try:
            with use_progress_callback(update_progress):
                return render_homework(
                    homework, output.file_format, output.include_answers, get_system_csv_dialect()
                )
        finally:
            dialog.reset()
            dialog.deleteLater()
