"""Run a window's autosave, and offer the recovery files of processes that have exited."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtWidgets import QWidget

from regviz.i18n import Text, create_message
from regviz.state.scene import Scene
from regviz.views.dialogs import ask_question, report_errors
from regviz.views.document import Document
from regviz.views.lecture.autosave import Autosave, RecoveryFile, find_orphaned_recovery_files
from regviz.views.lecture.file_controller import FileController


class RecoveryController:
    def __init__(
        self,
        dialog_parent: QWidget,
        document: Document,
        file_controller: FileController,
        show_message: Callable[[Text], None],
        open_window: Callable[[Scene], RecoveryController],
    ) -> None:
        """`open_window` shows a scene in a new window and returns that window's controller."""
        self._dialog_parent, self._document = dialog_parent, document
        self._file_controller = file_controller
        self._show_message, self._open_window = show_message, open_window
        self._autosave: Autosave | None = None

    def start_autosave(self) -> Autosave:
        if self._autosave is None:
            self._autosave = Autosave(self._document, self._file_controller)
            self._autosave.failed.connect(self._show_message)
        return self._autosave

    def stop_autosave(self) -> None:
        """Stop writing the recovery file, and delete it."""
        if self._autosave:
            self._autosave.stop()
            self._autosave = None

    def prompt_for_recovery(self) -> None:
        for recovery_file in find_orphaned_recovery_files():
            should_recover = self._ask_to_recover(recovery_file)
            if should_recover and self._recover_lecture(recovery_file):
                continue
            if should_recover is False:
                recovery_file.remove()
            recovery_file.unlock()

    def _ask_to_recover(self, recovery_file: RecoveryFile) -> bool | None:
        modified_time = datetime.fromtimestamp(recovery_file.modified_ns / 1e9)
        path = recovery_file.origin.path
        question = create_message(
            "regviz stopped before “{name}” was saved. Its last change was at {time}.",
            name=path.name if path else create_message("Untitled"),
            time=f"{modified_time:%H:%M, %Y-%m-%d}",
        )
        return ask_question(
            self._dialog_parent,
            question,
            create_message("Recover"),
            create_message("Discard"),
            create_message("Later"),
        )

    def _recover_lecture(self, recovery_file: RecoveryFile) -> bool:
        """Load into this window, or into a new one if this has unsaved changes. Return success."""
        lecture = None
        with report_errors(self._dialog_parent):
            lecture = self._file_controller.read(recovery_file.path)
        if lecture is None:
            return False
        target = self._open_window(lecture.scene) if self._file_controller.is_modified else self
        target._file_controller.load_recovered(lecture, *recovery_file.origin)
        target.start_autosave().set_recovery_file(recovery_file)
        return True
