"""Least squares on the first 0, 1, …, d columns of X, from a single QR factorization."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Mask, Matrix
from regviz.model.linalg.precision import (
    FIT_TOLERANCE,
    ROUNDOFF_MARGIN,
    compute_column_norms,
    estimate_roundoff_error,
    replace_zeros_with_ones,
    zero_roundoff_entries,
)
from regviz.model.linalg.problem_batch import ProblemBatch
from regviz.model.progress import report_progress


@dataclass(frozen=True, eq=False)
class NestedQR:
    """The QR of the unit-norm columns that are linearly independent of the preceding ones."""

    is_independent: Mask  # (k, d)
    q: Matrix  # (k, n, d); zero in the dependent columns
    r_inverse: Matrix  # (k, d, d); zero in the dependent rows and columns
    is_accurate: Mask  # (k, d + 1): by column count, whether roundoff is within FIT_TOLERANCE

    @property
    def has_full_rank(self) -> Mask:
        """By column count, whether the leading columns are independent: shape (k, d + 1)."""
        return _accumulate_all(self.is_independent)


def compute_nested_qr(problems: ProblemBatch) -> NestedQR:
    """Orthogonalize the columns from left to right, skipping the linearly dependent ones."""
    x = problems.x / replace_zeros_with_ones(problems.column_norms)[:, None]
    is_independent = np.arange(x.shape[2]) < problems.max_rank[:, None]
    q, r_inverse, roundoff = _factorize_columns(x, is_independent, problems.relative_errors)
    if not problems.is_polynomial and not (roundoff < 1 / ROUNDOFF_MARGIN).all():
        is_independent = _find_independent_columns(x, problems)
        q, r_inverse, roundoff = _factorize_columns(x, is_independent, problems.relative_errors)
    is_accurate = _accumulate_all(roundoff <= FIT_TOLERANCE)
    r_inverse = np.where(is_accurate[:, None, 1:], r_inverse, 0.0)
    return NestedQR(is_independent, q, r_inverse, is_accurate)


def solve_nested_least_squares(problems: ProblemBatch, qr: NestedQR) -> Matrix:
    """Return (k, d + 1, d): row m is the minimum-norm w that minimizes ‖y − X[:, :m]w‖².

    A row whose roundoff error exceeds FIT_TOLERANCE is NaN.
    """
    d = problems.x.shape[2]
    norms = problems.column_norms
    safe_norms = replace_zeros_with_ones(norms)[..., None]
    r_inverse: Matrix = qr.r_inverse / safe_norms
    # The model with m columns solves Rw = Qᵀy on the first m entries of Qᵀy.
    prefix_masks = np.tri(d + 1, d, -1)
    r: Matrix = qr.q.mT @ problems.x * prefix_masks[1:].T
    projections: Matrix = problems.y[:, None] @ qr.q * prefix_masks
    w: Matrix = projections @ r_inverse.mT
    w += (projections - w @ r.mT) @ r_inverse.mT  # one step of iterative refinement
    is_dependent = ~qr.is_independent & (norms > 0)
    if is_dependent.any():
        r = zero_roundoff_entries(r, norms)
        combinations: Matrix = zero_roundoff_entries(qr.r_inverse @ r, norms) / safe_norms
        basic_solution, w = w, _remove_null_space_component(w, combinations, is_dependent)
        fit_change = compute_column_norms(problems.x @ (w - basic_solution).mT)
        w[fit_change > FIT_TOLERANCE * compute_column_norms(problems.y[..., None])] = np.nan
    w[~(qr.is_accurate & np.isfinite(w).all(axis=2))] = np.nan
    return w


def _accumulate_all(mask: Mask) -> Mask:
    """Return (k, d + 1), whose entry m is mask[:, :m].all(axis=1), for a mask of shape (k, d)."""
    k, d = mask.shape
    result = np.ones((k, d + 1), dtype=bool)
    np.logical_and.accumulate(mask, axis=1, out=result[:, 1:])
    return result


def _factorize_columns(
    x: Matrix, is_selected: Mask, relative_errors: Matrix
) -> tuple[Matrix, Matrix, Matrix]:
    """Return Q, R⁻¹ and the roundoff error of each column of Q, for the selected columns."""
    report_progress()
    k, n, d = x.shape
    max_count = int(is_selected.sum(axis=1).max())
    batch_index = np.arange(k)[:, None]
    order = np.argsort(~is_selected, axis=1, kind="stable")[:, :max_count]
    is_packed_selected = is_selected[batch_index, order][:, None]
    packed_q, r = np.linalg.qr(x.mT[batch_index, order].mT)
    diagonal = np.arange(max_count)
    # A zero pivot would make `inv` raise for the whole batch; a tiny one gives a large error.
    r[:, diagonal, diagonal] += 1e-20 * (np.abs(r[:, diagonal, diagonal]) < 1e-30)
    q, r_inverse = np.zeros((k, d, n)), np.zeros((k, d, d))
    q[batch_index, order] = (packed_q * is_packed_selected).mT
    packed_inverse = np.where(is_packed_selected, np.linalg.inv(r), 0.0)
    r_inverse[batch_index[..., None], order[..., None], order[:, None]] = packed_inverse
    return q.mT, r_inverse, estimate_roundoff_error(r_inverse.mT, relative_errors)


def _find_independent_columns(x: Matrix, problems: ProblemBatch) -> Mask:
    """Return a mask (k, d) by Gram–Schmidt which, unlike LAPACK's QR, can skip a column."""
    k, n, d = x.shape
    is_independent = np.zeros((k, d), dtype=bool)
    # Each row is [q, b], where q = Xb is a unit vector.
    basis = np.zeros((k, d, n + d))
    for j in range(d):
        report_progress()
        row, previous_rows = basis[:, j : j + 1], basis[:, :j]
        row[:, 0, :n], row[:, 0, n + j] = x[..., j], 1.0
        for _ in range(2):  # The second pass removes the roundoff error of the first.
            row -= row[..., :n] @ previous_rows[..., :n].mT @ previous_rows
        norm = np.linalg.norm(row[:, 0, :n], axis=1)
        roundoff = np.linalg.norm(row[:, 0, n:] * problems.relative_errors, axis=1)
        can_grow = is_independent.sum(axis=1) < problems.max_rank
        is_independent[:, j] = (norm > ROUNDOFF_MARGIN * roundoff) & can_grow
        row *= (is_independent[:, j] / replace_zeros_with_ones(norm))[:, None, None]
    return is_independent


def _remove_null_space_component(w: Matrix, combinations: Matrix, is_dependent: Mask) -> Matrix:
    """Return the minimum-norm solutions with the same fitted values as the rows of w.

    A dependent column j equals Xt, where t is column j of `combinations`, so eⱼ − t is a null
    vector of X. The null spaces of the nested models are nested too, so one QR serves them all.
    """
    report_progress()
    k, d = is_dependent.shape
    max_count = int(is_dependent.sum(axis=1).max())
    batch_index = np.arange(k)[:, None]
    order = np.argsort(~is_dependent, axis=1, kind="stable")[:, :max_count]
    null_vectors: Matrix = (np.eye(d) - combinations).mT[batch_index, order].mT
    q, r = np.linalg.qr(null_vectors)
    is_in_model: Mask = order[:, None] < np.arange(d + 1)[:, None]
    is_null_vector: Mask = is_dependent[batch_index, order][:, None] & is_in_model
    r += np.eye(max_count) * (r == 0)
    # Using R⁻¹ in place of Qᵀ keeps each correction in the exact span of the null vectors.
    r_inverse_transposed = np.linalg.inv(r).mT
    for _ in range(2):
        w = w - (w @ q * is_null_vector) @ r_inverse_transposed @ null_vectors.mT
    return w
