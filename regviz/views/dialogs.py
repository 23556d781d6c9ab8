"""Message boxes and file dialogs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QDir, QFileInfo, QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from regviz.analysis.unavailable import convert_unavailable_errors
from regviz.i18n import Text, UserError, create_message
from regviz.model.progress import CancelledError
from regviz.views.language import tr

_Role = QMessageBox.ButtonRole


def show_error(parent: QWidget, message: Text) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "regviz", "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(tr(message))
    box.exec()
    box.deleteLater()


@contextmanager
def report_errors(parent: QWidget) -> Iterator[None]:
    """Show a UserError raised by the block in a message box, and suppress CancelledError."""
    try:
        with suppress(CancelledError), convert_unavailable_errors():
            yield
    except UserError as error:
        show_error(parent, error.message)


def ask_question(
    parent: QWidget, question: Text, accept_text: Text, decline_text: Text, cancel_text: Text
) -> bool | None:
    """Return True if the user accepts (the default), False if they decline, None on cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "regviz", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(tr(question))
    accept_button = box.addButton(tr(accept_text), _Role.AcceptRole)
    decline_button = box.addButton(tr(decline_text), _Role.DestructiveRole)
    box.setEscapeButton(box.addButton(tr(cancel_text), _Role.RejectRole))
    box.setDefaultButton(accept_button)
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return True if clicked is accept_button else False if clicked is decline_button else None


def ask_to_rename(parent: QWidget, question: Text) -> bool | None:
    """Return True to save under another name, False to overwrite, or None to cancel."""
    return ask_question(
        parent,
        question,
        create_message("Save as…"),
        create_message("Overwrite"),
        create_message("Cancel"),
    )


def ask_save_path(
    parent: QWidget, title: Text, suggested_name: str, file_type: Text
) -> Path | None:
    """Return a path with the suffix of `suggested_name`, or None if the user cancels."""
    suffix = Path(suggested_name).suffix
    while True:
        dialog = _create_file_dialog(parent, title, [(file_type, f"*{suffix}")])
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(suggested_name)
        path = _run_file_dialog(dialog)
        if path is None or path.suffix.lower() == suffix:
            return path
        # Not setDefaultSuffix: Qt appends it after a native dialog has confirmed the bare name.
        path = path.with_name(suggested_name := path.name + suffix)
        if not QFileInfo.exists(str(path)):
            return path
        question = create_message("“{name}” already exists.", name=path.name)
        should_rename = ask_to_rename(parent, question)
        if not should_rename:
            return None if should_rename is None else path


def ask_open_path(parent: QWidget, title: Text, filters: list[tuple[Text, str]]) -> Path | None:
    dialog = _create_file_dialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _run_file_dialog(dialog)


def _create_file_dialog(
    parent: QWidget, title: Text, filters: list[tuple[Text, str]]
) -> QFileDialog:
    documents_directory = QStandardPaths.writableLocation(
        QStandardPaths.StandardLocation.DocumentsLocation
    )
    candidates = (str(QSettings().value("folder", documents_directory)), documents_directory)
    # Qt would interpret a nonexistent directory as a file name.
    directory = next(
        (candidate for candidate in candidates if QDir(candidate).exists()), QDir.homePath()
    )
    dialog = QFileDialog(parent, tr(title), directory)
    dialog.setNameFilters([f"{tr(name)} ({pattern})" for name, pattern in filters])
    return dialog


def _run_file_dialog(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        QSettings().setValue("folder", str(path.parent))
    return path
