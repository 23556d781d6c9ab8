"""Call a function on the GUI thread from a worker job. Qt's graphics items require that thread."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache, partial

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from regviz.model.progress import CancelledError, report_progress

_CANCEL_CHECK_INTERVAL_SECONDS = 0.05


class _Dispatcher(QObject):
    call_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        app = QCoreApplication.instance()
        assert app
        self.moveToThread(app.thread())
        self.call_requested.connect(self._run_call, Qt.ConnectionType.QueuedConnection)

    def _run_call(self, call: Callable[[], None]) -> None:
        call()
        gc.collect(1)  # the worker disables automatic collection while a job runs


_get_dispatcher = cache(_Dispatcher)


def call_on_gui_thread[T](function: Callable[[], T]) -> T:
    """Return `function()`. Raise `CancelledError` if the job is cancelled before it starts."""
    if threading.current_thread() is threading.main_thread():
        return function()
    report_progress()
    future = Future[T]()
    _get_dispatcher().call_requested.emit(partial(_resolve_future, future, function))
    try:
        while wait([future], _CANCEL_CHECK_INTERVAL_SECONDS).not_done:
            report_progress()
    except CancelledError:
        if not future.cancel():
            wait([future])  # the running call may use objects that the job is about to release
        raise
    return future.result()


def _resolve_future[T](future: Future[T], function: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)
