"""Keeps exceptions from propagating out of a graphics scene's painting."""

import sys
from collections.abc import Callable
from functools import wraps


def report_paint_errors[**P](paint: Callable[P, None]) -> Callable[P, None]:
    """Pass exceptions of `paint` to `sys.excepthook`.

    While an exception is pending, PySide6 6.12 drops a reference to each further override that
    Qt calls in the same paint event, and the process crashes.
    """

    @wraps(paint)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            paint(*args, **kwargs)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return wrapper
