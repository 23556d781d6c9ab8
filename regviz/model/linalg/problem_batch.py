"""The solvers' input: a batch of centered problems, one per fold. A single fit is a batch of 1."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from regviz.model.arrays import Indices, Matrix
from regviz.model.progress import report_progress

# Array elements per NumPy call. This bounds memory use and the time between cancellation points.
MAX_CHUNK_SIZE = 500_000
# This many array elements fit in the CPU cache.
CACHE_CHUNK_SIZE = 30_000
# Up to this many elements, reducing a problem's size costs more time than it saves.
SMALL_PROBLEM_SIZE = 4000


@dataclass(frozen=True, eq=False)
class ProblemBatch:
    """k regression problems y ≈ Xw, without an intercept.

    Solutions depend only on XᵀX and Xᵀy, so rows may be zero, or orthogonally transformed.
    """

    x: Matrix  # (k, n, d)
    y: Matrix  # (k, n)
    column_norms: Matrix  # (k, d); 0 for a constant feature
    relative_errors: Matrix  # (k, d): each column's roundoff error divided by its norm
    max_rank: Indices  # (k,): upper bound on the rank of X
    is_polynomial: bool  # if true, the rank equals max_rank in exact arithmetic
    gram: Matrix | None = None  # (k, d, d): XᵀX, if it is already known

    def select_problems(self, indices: Indices) -> ProblemBatch:
        """Return the problems at the ascending, distinct `indices`."""
        if len(indices) == len(self.x):
            return self
        return ProblemBatch(
            self.x[indices],
            self.y[indices],
            self.column_norms[indices],
            self.relative_errors[indices],
            self.max_rank[indices],
            self.is_polynomial,
        )

    def get_gram_matrices(self) -> Matrix:
        """Return XᵀX (k, d, d), which the caller must not modify."""
        if self.gram is not None:
            return self.gram
        _, n, d = self.x.shape
        chunks = (self.x[:, rows] for rows in iterate_chunks(n, d, 4 * MAX_CHUNK_SIZE))
        gram: Matrix = reduce(operator.iadd, (chunk.mT @ chunk for chunk in chunks))
        return gram


def iterate_chunks(
    item_count: int, item_size: int, max_size: int = MAX_CHUNK_SIZE
) -> Iterator[slice]:
    """Yield slices of range(item_count) that hold at most `max_size` elements, or one item."""
    step = max(1, max_size // max(1, item_size))
    for start in range(0, item_count, step):
        report_progress()
        yield slice(start, start + step)


def reduce_rows(problems: ProblemBatch) -> ProblemBatch:
    """Replace tall problems by the d + 1 rows of R in [X y] = QR, factorized chunk by chunk."""
    k, n, d = problems.x.shape
    if n <= 2 * (d + 1) or problems.x.size <= SMALL_PROBLEM_SIZE:
        return problems
    step = max(2 * (d + 1), MAX_CHUNK_SIZE // (4 * k * (d + 1)))
    r: Matrix = np.empty((k, 0, d + 1))
    for start in range(0, n, step):
        report_progress()
        rows = slice(start, start + step)
        chunk: Matrix = np.concatenate([problems.x[:, rows], problems.y[:, rows, None]], axis=2)
        stacked: Matrix = np.concatenate([r, chunk], axis=1)
        r = np.asarray(np.linalg.qr(stacked, mode="r"))
    return replace(problems, x=r[..., :d], y=r[..., d])
