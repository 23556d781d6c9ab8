"""Forward selection by modified Gram–Schmidt, and least squares on the selected columns."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.linalg.precision import (
    FIT_TOLERANCE,
    compute_column_norms,
    estimate_roundoff_error,
    replace_zeros_with_ones,
)
from regviz.model.linalg.problem_batch import ProblemBatch, reduce_rows
from regviz.model.progress import report_progress

# Sums of squares that differ by less than this fraction are tied; the earlier candidate is kept.
TIE_TOLERANCE = 1e-10


@dataclass(frozen=True, eq=False)
class UnitProblems:
    """k problems whose columns [X y] have norm 1 or 0, so that tolerances have no units."""

    augmented: Matrix  # (k, n, d + 1)
    norms: Matrix  # (k, d + 1): the divisors
    relative_errors: Matrix  # (k, d)
    max_rank: Indices  # (k,)

    @classmethod
    def from_problems(cls, problems: ProblemBatch) -> UnitProblems:
        problems = reduce_rows(problems)
        augmented = np.concatenate([problems.x, problems.y[..., None]], axis=2)
        norms = replace_zeros_with_ones(compute_column_norms(augmented))
        return cls(augmented / norms[:, None], norms, problems.relative_errors, problems.max_rank)

    @property
    def min_pivots(self) -> Vector:
        """Shape (k,): a column closer than this to the span of others is dependent on them."""
        min_pivots: Vector = self.relative_errors.max(axis=1, initial=0.0) / FIT_TOLERANCE
        return min_pivots

    def convert_coefficients(self, w: Matrix) -> Matrix:
        """Convert coefficients (k, m, d) of the unit columns to those of the original ones."""
        return w * self.norms[:, None, -1:] / self.norms[:, None, :-1]


def select_forward(problems: UnitProblems, first_features: tuple[int, ...] = ()) -> Indices:
    """Return (k, s): the column that each step adds, or −1 once the others are all dependent.

    Each step adds the column that lowers the residual sum of squares most, and takes it from
    `first_features` while any of those is left.
    """
    residuals = problems.augmented.mT.copy()  # each column, minus its projection on the selected
    k, d = problems.relative_errors.shape
    batch_index, is_first = np.arange(k), np.isin(np.arange(d), first_features)
    order = np.full((k, int(problems.max_rank.max())), -1)
    min_squared_norms = problems.min_pivots[:, None] ** 2
    for step in range(order.shape[1]):
        report_progress()
        x, y = residuals[:, :d], residuals[:, d:]
        squared_norms = np.vecdot(x, x)
        is_candidate = (squared_norms > min_squared_norms) & (step < problems.max_rank[:, None])
        if first_features:
            is_candidate &= is_first | ~(is_candidate & is_first).any(axis=1, keepdims=True)
        divisors = np.where(is_candidate, squared_norms, np.inf)
        gains = np.where(is_candidate, np.vecdot(x, y) ** 2 / divisors, -1.0)
        min_gains = gains.max(axis=1, keepdims=True) * (1 - TIE_TOLERANCE) - 1e-28
        columns = (gains >= min_gains).argmax(axis=1)
        order[:, step] = np.where(is_candidate[batch_index, columns], columns, -1)
        q = x[batch_index, columns, None] / np.sqrt(divisors[batch_index, columns, None, None])
        residuals -= np.vecdot(residuals, q)[..., None] * q
        residuals[batch_index, columns] = 0.0
    return order


def factorize_in_order(problems: UnitProblems, orders: Indices) -> Matrix:
    """Return R (k, m, s + 1, s + 1) of [X[:, order] y], for `orders` (k, m, s).

    The index −1 stands for a column of zeros.
    """
    k, m, s = orders.shape
    n, width = problems.augmented.shape[1:]
    columns = np.zeros((k, width + 1, max(n, s + 1)))
    columns[:, :width, :n] = problems.augmented.mT
    with_target = np.concatenate([orders, np.full((k, m, 1), width - 1)], axis=2)
    return np.asarray(np.linalg.qr(columns[np.arange(k)[:, None, None], with_target].mT, mode="r"))


def solve_prefixes(problems: UnitProblems, orders: Indices) -> Matrix:
    """Return (k, m, s + 1, d): least squares on the first 0 to s columns of `orders` (k, m, s).

    An order may end with −1s, which add no column. An inaccurate solution is NaN.
    """
    report_progress()
    (k, m, s), d = orders.shape, problems.relative_errors.shape[1]
    r = factorize_in_order(problems, orders)
    is_selected: Mask = orders >= 0
    triangle = r[..., :s, :s].copy()
    diagonal = np.arange(s)
    # A zero pivot would make `inv` raise for the whole batch; a tiny one gives a large error.
    pivots = triangle[..., diagonal, diagonal]
    triangle[..., diagonal, diagonal] = np.where(is_selected, pivots + 1e-20 * (pivots == 0), 1.0)
    directions = np.linalg.inv(triangle).mT * is_selected[..., None]  # row j is column j of R⁻¹
    batch_index = np.arange(k)[:, None, None]
    roundoff = estimate_roundoff_error(directions, problems.relative_errors[batch_index, orders])
    packed = np.cumsum(directions * r[..., :s, s:], axis=2)
    w = np.zeros((k, m, s + 1, d + 1))  # the last column receives the entries of the index −1
    np.put_along_axis(w[:, :, 1:], orders[:, :, None], packed, axis=3)
    w[:, :, 1:][np.logical_or.accumulate(~(roundoff <= FIT_TOLERANCE), axis=2)] = np.nan
    return w[..., :d]
