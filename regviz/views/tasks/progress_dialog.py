"""Run a slow function on the worker, while the caller waits in a nested event loop."""

from collections.abc import Callable
from threading import Event
from typing import cast

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

from regviz.i18n import Text, create_message
from regviz.model.progress import CancelledError
from regviz.views.language import tr
from regviz.views.tasks.worker import Job, get_worker

_UPDATE_INTERVAL_MS = 300  # also the delay before the dialog appears


def run_with_progress[T](parent: QWidget, label: Text, function: Callable[[], T]) -> T:
    """Return `function()` or raise its error. Raise `CancelledError` if the user cancels."""
    loop, timer, finished = QEventLoop(), QTimer(interval=_UPDATE_INTERVAL_MS), Event()

    def handle_finished_job(_job: Job) -> None:
        finished.set()  # storing `_job` would keep its result alive in a reference cycle
        loop.quit()

    job = Job(function, handle_finished_job)
    timer.timeout.connect(loop.quit)
    timer.start()
    get_worker().start(job, urgent=True)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if not finished.is_set():
        dialog = QProgressDialog("", tr(create_message("Cancel")), 0, 0, parent)
        dialog.setLabel(QLabel(tr(label), textFormat=Qt.TextFormat.PlainText))
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.show()
        while not finished.is_set() and not dialog.wasCanceled() and dialog.isVisible():
            loop.exec()
            if job.fraction is not None and not dialog.wasCanceled():
                dialog.setMaximum(101)
                dialog.setValue(round(100 * job.fraction))
        job.cancelled = not finished.is_set() or dialog.wasCanceled()
        dialog.hide()
        dialog.deleteLater()
    timer.stop()
    if job.cancelled:
        raise CancelledError
    return cast(T, _get_result(job))


def run_to_completion[T](function: Callable[[], T]) -> T:
    """Return `function()`, which the user cannot cancel. Windows repaint while it runs."""
    loop = QEventLoop()
    job = Job(function, lambda _job: loop.quit())
    get_worker().start(job, urgent=True)
    while not job.is_finished:  # quitting the application also ends the loop
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return cast(T, _get_result(job))


def process_events_except_input() -> None:
    """Let windows repaint between the steps of work that must run on the GUI thread."""
    QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def _get_result(job: Job) -> object:
    if job.error:
        raise job.error
    return job.result
