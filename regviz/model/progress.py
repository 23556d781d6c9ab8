"""Progress reporting and cooperative cancellation, through a callback set per thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ProgressCallback = Callable[[float | None], None]

_progress_callback: ContextVar[ProgressCallback | None] = ContextVar(
    "progress_callback", default=None
)


class CancelledError(Exception):
    """Raised by a progress callback to cancel the computation that called it."""


def report_progress(fraction: float | None = None) -> None:
    """Pass the completed fraction (None if unknown) to the current progress callback.

    Every call is a cancellation point: the callback may raise CancelledError.
    """
    if callback := _progress_callback.get():
        callback(fraction)


@contextmanager
def use_progress_callback(callback: ProgressCallback) -> Iterator[None]:
    """Route this thread's `report_progress` calls to `callback` inside the `with` block."""
    token = _progress_callback.set(callback)
    try:
        yield
    finally:
        _progress_callback.reset(token)
