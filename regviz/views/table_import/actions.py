"""The actions that import tables and export results."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from regviz.analysis.fits import get_current_fit
from regviz.i18n import Message, Text, create_message
from regviz.io.python_script import generate_python_script
from regviz.io.result_tables import build_coefficient_rows, build_cv_rows, build_path_rows
from regviz.io.tables.full_dataset import build_full_dataset
from regviz.io.tables.grid import format_cell
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.sources import Source
from regviz.io.tables.writer import encode_csv, iterate_point_rows
from regviz.state.initial_lambda import reset_lasso_lambda
from regviz.state.presets import create_table_scene
from regviz.state.scene import Scene
from regviz.views import language
from regviz.views.dialogs import ask_save_path, report_errors, show_error
from regviz.views.document import Document
from regviz.views.saving import write_atomically
from regviz.views.table_import.csv_dialect import get_system_csv_dialect
from regviz.views.table_import.loading import load_table
from regviz.views.table_import.preview import READING_MESSAGE, PreviewDialog
from regviz.views.tasks.progress_dialog import (
    process_events_except_input,
    run_to_completion,
    run_with_progress,
)

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")

_PREPARING_MESSAGE = create_message("Preparing the results…")

Rows = Iterable[Sequence[Text | float]]


class TableActions:
    """Each action reports its own errors, and leaves the lecture untouched if it fails."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document

    def open_file(self, path: Path) -> None:
        self._import_table(path, format_cell(path.name))

    def paste(self) -> None:
        """Open the clipboard's cells, or a file that was copied."""
        clipboard = QGuiApplication.clipboard()
        urls = contents.urls() if (contents := clipboard.mimeData()) else []
        if urls and urls[0].isLocalFile():
            self.open_file(Path(urls[0].toLocalFile()))
        elif text := clipboard.text():
            self._import_table(text, "")
        else:
            show_error(
                self._window, create_message("There is nothing to paste. Copy some cells first.")
            )

    def save_points(self) -> None:
        self._save_table(
            create_message("Save the points"),
            "points.csv",
            lambda scene: iterate_point_rows(scene.data),
        )

    def save_coefficients(self) -> None:
        self._save_table(
            create_message("Save the coefficients"),
            "coefficients.csv",
            lambda scene: build_coefficient_rows(scene.data, get_current_fit(scene)),
        )

    def save_path(self) -> None:
        self._save_table(create_message("Save the coefficient path"), "path.csv", build_path_rows)

    def save_cv_table(self) -> None:
        self._save_table(
            create_message("Save the cross-validation table"), "cross-validation.csv", build_cv_rows
        )

    def copy_as_python(self) -> None:
        scene, current_language = self._document.lecture.scene, language.get_language()
        with report_errors(self._window):
            script = run_with_progress(
                self._window,
                _PREPARING_MESSAGE,
                lambda: generate_python_script(scene, current_language),
            )
            QGuiApplication.clipboard().setText(script)
            self._document.message_posted.emit(create_message("The script is on the clipboard."))

    def _import_table(self, source: Source, title: str) -> None:
        with report_errors(self._window):
            result = run_with_progress(
                self._window, READING_MESSAGE, lambda: load_table(source, ReadOptions())
            )
            # With cells or with other sheets, an option in the preview may resolve the error.
            if result.error and result.grid is None and len(result.sheets) < 2:
                raise result.error
            process_events_except_input()
            preview = PreviewDialog(
                self._window, source, title or create_message("the pasted cells"), result
            )
            process_events_except_input()
            selection = preview.selection if preview.exec() else None
            preview.deleteLater()
            if selection:
                scene = run_with_progress(
                    self._window,
                    READING_MESSAGE,
                    lambda: reset_lasso_lambda(
                        create_table_scene(build_full_dataset(selection, title))
                    ),
                )
                self._document.switch_data(scene)

    def _save_table(self, title: Message, name: str, build_rows: Callable[[Scene], Rows]) -> None:
        scene, current_language = self._document.lecture.scene, language.get_language()
        dialect = get_system_csv_dialect()
        with report_errors(self._window):
            content = run_with_progress(
                self._window,
                _PREPARING_MESSAGE,
                lambda: encode_csv(build_rows(scene), current_language, dialect),
            )
            if path := ask_save_path(self._window, title, name, create_message("CSV table")):
                run_to_completion(lambda: write_atomically(path, content))
