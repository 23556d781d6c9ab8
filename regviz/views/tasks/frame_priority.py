"""Pause background jobs while the GUI thread renders a frame.

Every call into Qt releases the GIL, and a running job would delay each reacquisition.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_FRAME_GAP_SECONDS = 0.002  # assumed maximum between two sections of one frame
_MAX_PAUSE_SECONDS = 0.02
_MIN_TIME_SLICE_SECONDS = 0.003  # so that jobs advance during consecutive frames

_frame_end_time = 0.0
_time_slice = threading.local()


@contextmanager
def prioritize_frame() -> Iterator[None]:
    """Make `yield_to_frame` pause jobs during the block, and briefly after it."""
    global _frame_end_time
    _frame_end_time = float("inf")
    try:
        yield
    finally:
        _frame_end_time = time.perf_counter() + _FRAME_GAP_SECONDS


def yield_to_frame() -> None:
    """Sleep until the current frame ends, for at most `_MAX_PAUSE_SECONDS`."""
    now = time.perf_counter()
    if getattr(_time_slice, "end_time", 0.0) < now < _frame_end_time:
        while time.perf_counter() < min(_frame_end_time, now + _MAX_PAUSE_SECONDS):
            time.sleep(_FRAME_GAP_SECONDS)
        _time_slice.end_time = time.perf_counter() + _MIN_TIME_SLICE_SECONDS
