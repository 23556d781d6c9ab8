"""Log and show uncaught exceptions, and keep the window running."""

import sys
import time
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from regviz import __version__
from regviz.i18n import Message, Text, create_message
from regviz.views.language import tr

_MAX_REPORT_LENGTH = 20_000
# Longer than a toast's duration: hiding a toast repaints what it covered, which may raise again.
_REMINDER_INTERVAL_SECONDS = 15


def install_error_reporter(window: QWidget, show_message: Callable[[Text], None]) -> None:
    """Install a `sys.excepthook`, which PySide calls for exceptions in slots and event handlers."""
    sys.excepthook = _ErrorReporter(window, show_message).handle_exception


class _ErrorReporter(QObject):
    _exception_caught = Signal(str, str)

    def __init__(self, window: QWidget, show_message: Callable[[Text], None]) -> None:
        super().__init__()  # no parent, since the hook outlives the window
        self._window, self._show_message = window, show_message
        self._reported_signatures: set[object] = set()
        self._last_reminder_time = -float("inf")
        self._dialog: _ErrorDialog | None = None
        # Queued, because the error may come from another thread, or from the middle of a paint.
        self._exception_caught.connect(self._show_report, Qt.ConnectionType.QueuedConnection)

    def handle_exception(
        self, error_type: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        import traceback

        # Identify an error by its traceback: its message may contain numbers that vary.
        signature = (
            error_type,
            *((frame.f_code, line) for frame, line in traceback.walk_tb(trace)),
        )
        if signature not in self._reported_signatures:
            self._reported_signatures.add(signature)
            sys.__excepthook__(error_type, error, trace)
            report = _format_report("".join(traceback.format_exception(error_type, error, trace)))
            self._exception_caught.emit(report, _append_to_log(report))
        elif time.monotonic() - self._last_reminder_time > _REMINDER_INTERVAL_SECONDS:
            self._last_reminder_time = time.monotonic()
            self._exception_caught.emit("", "")
        # Python keeps the last error's frames, and an unfinished QPainter in one blocks painting.
        traceback.clear_frames(trace)

    def _show_report(self, report: str, log_path: str) -> None:
        if not report:
            self._show_message(create_message("The same unexpected error happened again."))
            return
        self._dialog = self._dialog or _ErrorDialog(self._window)
        self._dialog.add_report(
            report,
            create_message("The details are also in {path}.", path=log_path)
            if log_path
            else create_message("The log file could not be written."),
        )


class _ErrorDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("unexpected-error")
        self.setWindowTitle("regviz")
        self._message_label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._message_label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._details_view = QPlainTextEdit(readOnly=True, maximumBlockCount=2000)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self._copy_button = buttons.addButton("", QDialogButtonBox.ButtonRole.ActionRole)
        self._copy_button.setObjectName("copy-details")
        self._copy_button.clicked.connect(
            lambda: QApplication.clipboard().setText(self._details_view.toPlainText())
        )
        column = QVBoxLayout(self)
        for widget in (self._message_label, self._details_view, buttons):
            column.addWidget(widget)
        self.resize(680, 400)

    def add_report(self, report: str, log_message: Message) -> None:
        summary = create_message(
            "regviz met an unexpected error. Your work is still open, and can be saved."
        )
        self._message_label.setText(f"{tr(summary)}\n{tr(log_message)}")
        self._copy_button.setText(tr(create_message("Copy the details")))
        self._details_view.setAccessibleName(tr(create_message("Details of the error")))
        self._details_view.appendPlainText(report)
        self.show()


def _format_report(trace: str) -> str:
    from regviz.views.about import describe_platform

    if len(trace) > _MAX_REPORT_LENGTH:
        trace = f"{trace[: _MAX_REPORT_LENGTH // 2]}\n…\n{trace[-_MAX_REPORT_LENGTH // 2 :]}"
    report = f"{time.strftime('%Y-%m-%d %X')} regviz {__version__}, {describe_platform()}\n{trace}"
    return report.encode(errors="backslashreplace").decode()  # a file's name may not be Unicode


def _append_to_log(report: str) -> str:
    """Return the log's path, or "" if it cannot be written."""
    from regviz.views.error_log import append_to_error_log

    try:
        return str(append_to_error_log(report))
    except OSError:
        return ""
