"""The thread pools that run cancellable jobs off the GUI thread."""

import gc
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, Signal

from regviz.model.progress import CancelledError, ProgressCallback, use_progress_callback
from regviz.views.tasks.frame_priority import yield_to_frame

# A job that is still queued after this delay gets a trial run on the trial thread.
_TRIAL_DELAY_SECONDS = 0.2
# The CPU time of each trial run. The short round comes first, so cheap jobs finish first.
_TRIAL_BUDGETS_SECONDS = (0.1, 2.0)


class _TrialTimeoutError(CancelledError):
    """A trial run exceeded its CPU budget. The job stays in its queue."""


class Job:
    """A function to run on the worker. It sets `result`, or `error` (also when cancelled)."""

    def __init__(self, function: Callable[[], Any], on_done: Callable[[Job], None]) -> None:
        self.function, self.on_done = function, on_done
        self.cancelled = False
        self.fraction: float | None = None
        self.result: Any = None
        self.error: Exception | None = None
        self.is_finished = False
        self.dequeued = threading.Event()  # set when the job reaches the head of its queue
        self.run_lock = threading.Lock()

    def report_progress(self, fraction: float | None) -> None:
        """Record the completed `fraction`, or raise `CancelledError` if the job is cancelled."""
        yield_to_frame()
        if self.cancelled:
            raise CancelledError
        if fraction is not None:
            self.fraction = fraction


class Worker(QObject):
    """Run jobs on background threads, and report each on the GUI thread.

    Panel jobs run in order on one thread, so that a shared result is computed once and cached.
    A job that is queued behind a slow one also gets trial runs with a limited CPU budget.
    """

    _finished = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._jobs: set[Job] = set()
        self._executors = {urgent: ThreadPoolExecutor(1, "regviz") for urgent in (False, True)}
        self._trial_executor = ThreadPoolExecutor(1, "regviz")
        self._running_panel_job: Job | None = None
        self._finished.connect(self._handle_finished_job)
        # By default, a job keeps the GIL for 5 ms after the GUI thread requests it.
        sys.setswitchinterval(0.0003)

    @property
    def is_idle(self) -> bool:
        return not self._jobs

    @property
    def queue_progress(self) -> float | None:
        """Return the completed fraction of the job that the queued panel jobs wait for."""
        job = self._running_panel_job
        return job.fraction if job else None

    def start(self, job: Job, urgent: bool = False) -> None:
        # A garbage collection on a worker thread would destroy Qt objects on that thread.
        gc.disable()
        self._jobs.add(job)
        self._executors[urgent].submit(self._run_queued_job, job, urgent)
        if not urgent:
            start_time = time.monotonic() + _TRIAL_DELAY_SECONDS
            self._trial_executor.submit(self._run_trial, job, start_time, _TRIAL_BUDGETS_SECONDS)

    def cancel_all(self) -> None:
        for job in self._jobs:
            job.cancelled = True

    def wait(self) -> None:
        """Block until every job that was started has stopped."""
        for executor in (*self._executors.values(), self._trial_executor):
            executor.submit(int).result()

    def _run_queued_job(self, job: Job, urgent: bool) -> None:
        job.dequeued.set()
        if not urgent:
            self._running_panel_job = job
        self._execute_job(job, job.report_progress)
        if not urgent:
            self._running_panel_job = None

    def _run_trial(self, job: Job, start_time: float, budgets: tuple[float, ...]) -> None:
        if job.dequeued.wait(max(start_time - time.monotonic(), 0)):
            return
        cpu_deadline = time.thread_time() + budgets[0]

        def check_budget(fraction: float | None) -> None:
            job.report_progress(fraction)
            if not job.dequeued.is_set() and time.thread_time() > cpu_deadline:
                job.fraction = None
                raise _TrialTimeoutError

        self._execute_job(job, check_budget)
        if not job.is_finished and budgets[1:]:
            self._trial_executor.submit(self._run_trial, job, start_time, budgets[1:])

    def _execute_job(self, job: Job, on_progress: ProgressCallback) -> None:
        with job.run_lock:
            if job.is_finished:
                return
            try:
                on_progress(None)
                with use_progress_callback(on_progress):
                    job.result = job.function()
            except _TrialTimeoutError:
                return
            except CancelledError:
                job.error = CancelledError()  # the original's traceback references the job's arrays
            except Exception as error:
                _clear_frame_locals(error)
                job.error = error
            job.is_finished = True
            self._finished.emit(job)

    def _handle_finished_job(self, job: Job) -> None:
        self._jobs.discard(job)
        if not self._jobs:
            gc.enable()
        job.on_done(job)


def _clear_frame_locals(error: BaseException | None) -> None:
    """Release the arrays in the tracebacks of `error`, but keep their lines for the error log."""
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


@cache
def get_worker() -> Worker:
    return Worker()
