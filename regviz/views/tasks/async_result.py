"""Compute a panel's content on the GUI thread, or on the worker if it exceeds the frame budget."""

import sys
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from regviz.analysis.fits import is_small_problem
from regviz.analysis.unavailable import Notice
from regviz.figures.content import Content
from regviz.i18n import create_message
from regviz.model.progress import CancelledError, use_progress_callback
from regviz.state.scene import Scene
from regviz.views.tasks.worker import Job, get_worker

_FRAME_BUDGET_SECONDS = 0.025  # CPU time on the GUI thread before moving to the worker
# A superseded job younger than this runs to completion, so that panels update during a drag.
_MIN_CANCEL_AGE_SECONDS = 0.25
_PROGRESS_INTERVAL_MS = 100  # also the delay before a pending result becomes overdue
_PREVIEW_DELAY_SECONDS = 1.0  # before a preview replaces outdated content


class AsyncResult(QObject):
    """Emit `compute(scene)` for the most recently requested scene."""

    result_ready = Signal(object)
    progress_changed = Signal()  # emitted periodically while the result is overdue

    def __init__(self, compute: Callable[[Scene], Content], parent: QObject) -> None:
        super().__init__(parent)
        self.compute = compute  # call `stop` after replacing it
        self._requested_scene: Scene | None = None
        self._job: Job | None = None
        self._job_start_time = 0.0
        self._is_slow = False
        self.is_overdue = False
        # Builds cheap, partial content, which is delivered while the full content is overdue.
        self.build_preview: Callable[[Scene], Content] | None = None
        self._previewed_scene: Scene | None = None
        self._has_content = False
        self._progress_timer = QTimer(self, interval=_PROGRESS_INTERVAL_MS)
        self._progress_timer.timeout.connect(self._report_overdue)

    @property
    def is_current(self) -> bool:
        return self._job is None

    @property
    def progress(self) -> float | None:
        if self._job is None:
            return None
        return self._job.fraction if self._job.dequeued.is_set() else get_worker().queue_progress

    def request(self, scene: Scene) -> None:
        if scene is self._requested_scene:
            return
        self._requested_scene = scene
        if self._job is None:
            self._start_computation(scene)
            return
        if time.monotonic() - self._job_start_time > _MIN_CANCEL_AGE_SECONDS:
            self._job.cancelled = True
        if not self._progress_timer.isActive():
            self._progress_timer.start()

    def expect_slow_result(self) -> None:
        """Compute the next result on the worker, without first trying the GUI thread."""
        self._is_slow = True

    def stop(self) -> None:
        """Cancel the current job and forget the requested scene."""
        self._requested_scene = self._previewed_scene = None
        self.is_overdue = self._has_content = False
        self._progress_timer.stop()
        if self._job:
            self._job.cancelled = True

    def _start_computation(self, scene: Scene) -> None:
        if is_small_problem(scene) and not self._is_slow:
            wall_start, cpu_start = time.perf_counter(), time.thread_time()

            def has_exceeded(budget_seconds: float) -> bool:
                # The wall clock is cheaper to read, but includes time used by other processes.
                return (
                    time.perf_counter() - wall_start > budget_seconds
                    and time.thread_time() - cpu_start > budget_seconds
                )

            def cancel_if_over_budget(_fraction: float | None) -> None:
                if has_exceeded(_FRAME_BUDGET_SECONDS):
                    raise CancelledError

            try:
                with use_progress_callback(cancel_if_over_budget):
                    content = self.compute(scene)
            except CancelledError:
                pass
            except Exception as error:
                self._emit_current_result(_report_error(error))
                return
            else:
                self._is_slow = has_exceeded(2 * _FRAME_BUDGET_SECONDS)
                self._emit_current_result(content)
                return
        self._is_slow, self._job_start_time = True, time.monotonic()
        self._job = Job(
            lambda: self._compute_with_cpu_time(scene),
            lambda job: self._handle_finished_job(job, scene),
        )
        get_worker().start(self._job)
        if not self._progress_timer.isActive():
            self._progress_timer.start()

    def _compute_with_cpu_time(self, scene: Scene) -> tuple[Content, float]:
        cpu_start = time.thread_time()
        return self.compute(scene), time.thread_time() - cpu_start

    def _handle_finished_job(self, job: Job, scene: Scene) -> None:
        if not isValid(self):
            return
        self._job = None
        if self._requested_scene is None:
            return
        if job.error is None and not job.cancelled:
            content, cpu_seconds = job.result
            self._is_slow = cpu_seconds > _FRAME_BUDGET_SECONDS / 2 or not is_small_problem(scene)
            if scene is self._requested_scene:
                self._emit_current_result(content)
                return
            self._has_content = True
            self.result_ready.emit(content)
        elif job.error and not job.cancelled and scene is self._requested_scene:
            self._emit_current_result(_report_error(job.error))
            return
        self._start_computation(self._requested_scene)

    def _emit_current_result(self, content: Content) -> None:
        self._progress_timer.stop()
        self.is_overdue, self._has_content, self._previewed_scene = False, True, None
        self.result_ready.emit(content)

    def _report_overdue(self) -> None:
        self.is_overdue = True
        scene, elapsed = self._requested_scene, time.monotonic() - self._job_start_time
        needs_preview = not self._has_content or elapsed > _PREVIEW_DELAY_SECONDS
        if self.build_preview and scene and needs_preview and scene is not self._previewed_scene:
            self._previewed_scene = scene
            self.result_ready.emit(self.build_preview(scene))
        self.progress_changed.emit()


def _report_error(error: Exception) -> Notice:
    """Report `error` to `sys.excepthook`, and return the notice that replaces the content."""
    sys.excepthook(type(error), error, error.__traceback__)
    return Notice(
        create_message(
            "This could not be computed: {reason}", reason=str(error) or type(error).__name__
        )
    )
