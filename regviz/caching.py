"""Memoization of pure functions, with one memory budget for all of them. Any thread may call."""

import gc
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import wraps
from itertools import count
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

# A table of the maximum size, with its design matrices, SVD and folds, takes about half of this.
MAX_CACHE_BYTES = 256_000_000
# The caches are measured whenever the arguments of new entries add up to this part of the budget.
_MEASUREMENT_INTERVAL = 1 / 64

_SKIPPED_TYPES = (float, int, str, type, FunctionType, ModuleType)


@dataclass(slots=True, eq=False)
class _Entry:
    result: Any
    last_use: int


type _Cache = dict[Hashable, _Entry]

_caches: list[_Cache] = []
_clock = count()
_lock = Lock()  # guards writes; a lookup is one atomic dict operation
_unmeasured_bytes = 0


def cache_result[**P, R](max_entries: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Return a decorator that keeps a function's `max_entries` most recently used results.

    Arguments must be hashable, and callers must not modify a result. The least recently used
    entries of all functions are evicted when their arrays exceed `MAX_CACHE_BYTES`. No lock is
    held during a computation, so two threads may compute the same result.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        cache: _Cache = {}
        _caches.append(cache)

        @wraps(function)
        def get_result(*args: P.args, **kwargs: P.kwargs) -> R:
            key = args, tuple(kwargs.items())
            entry = cache.get(key)
            if entry is None:
                entry = _Entry(function(*args, **kwargs), next(_clock))
                argument_bytes = sum(getattr(argument, "nbytes", 0) for argument in args)
                entry = _store_entry(cache, key, entry, max_entries, argument_bytes)
            entry.last_use = next(_clock)
            result: R = entry.result
            return result

        return get_result

    return decorate


def _store_entry(
    cache: _Cache, key: Hashable, entry: _Entry, max_entries: int, argument_bytes: int
) -> _Entry:
    """Store `entry` and return it, or return the entry that another thread stored first."""
    global _unmeasured_bytes
    with _lock:
        entry = cache.setdefault(key, entry)
        if len(cache) > max_entries:
            del cache[min(cache.items(), key=lambda item: item[1].last_use)[0]]
        _unmeasured_bytes += argument_bytes
        if _unmeasured_bytes > _MEASUREMENT_INTERVAL * MAX_CACHE_BYTES:
            _unmeasured_bytes = 0
            _evict_excess_entries()
    return entry


def _evict_excess_entries() -> None:
    """Keep the newest entry, and as many of the next as fit in `MAX_CACHE_BYTES`.

    Sizes are measured anew, because entries share arrays and grow through cached properties.
    """
    entries = [(entry, key, cache) for cache in _caches for key, entry in cache.items()]
    entries.sort(key=lambda item: item[0].last_use, reverse=True)
    byte_count, visited_ids = 0, set[int]()
    for index, (entry, key, cache) in enumerate(entries):
        if byte_count <= MAX_CACHE_BYTES:
            byte_count += _count_array_bytes([key, entry.result], visited_ids)
        if index and byte_count > MAX_CACHE_BYTES:
            del cache[key]


def _count_array_bytes(pending: list[Any], visited_ids: set[int]) -> int:
    """Return the size of the arrays reachable from `pending` that are not in `visited_ids`."""
    byte_count = 0
    while pending:
        value = pending.pop()
        if isinstance(value, _SKIPPED_TYPES) or id(value) in visited_ids:
            continue
        visited_ids.add(id(value))
        if not isinstance(value, np.ndarray):
            pending += gc.get_referents(value)
        elif isinstance(value.base, np.ndarray):
            pending.append(value.base)
        else:
            byte_count += value.nbytes
    return byte_count
