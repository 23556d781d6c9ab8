"""Combine the progress of a job's parts into one fraction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import copy_context

from regviz.model.progress import report_progress, use_progress_callback


def use_progress_range(start: float, end: float) -> AbstractContextManager[None]:
    """Map the fractions that are reported inside the `with` block to `start`…`end`."""
    outer_context = copy_context()

    def report_mapped_progress(fraction: float | None) -> None:
        mapped_fraction = None if fraction is None else start + fraction * (end - start)
        outer_context.run(report_progress, mapped_fraction)

    return use_progress_callback(report_mapped_progress)


def map_with_progress[T, R](function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Yield `function(item)` lazily, giving each item an equal part of the progress."""
    for index, item in enumerate(items):
        with use_progress_range(index / len(items), (index + 1) / len(items)):
            report_progress(0)
            result = function(item)
        yield result
