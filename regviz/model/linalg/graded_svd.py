"""The SVD of graded matrices, whose column norms span many orders of magnitude.

Unstandardized features are graded. LAPACK alone computes each singular value to within ε times
the largest, which loses the small ones; QR preconditioning and Jacobi refinement keep them.
"""

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix
from regviz.model.linalg.precision import (
    EPSILON,
    compute_column_norms,
    estimate_roundoff_error,
    replace_zeros_with_ones,
    require_finite,
    zero_roundoff_entries,
)
from regviz.model.progress import report_progress

_MAX_REFINEMENTS = 3
_MAX_JACOBI_SWEEPS = 30


def compute_svd_residuals(x: Matrix, u: Matrix, singular_values: Matrix, vt: Matrix) -> Matrix:
    """Return ‖Xvᵢ − dᵢuᵢ‖ for each singular value, with shape (k, s)."""
    residuals: Matrix = x @ vt.mT - u * singular_values[:, None]
    return compute_column_norms(residuals)


def compute_graded_svd(
    x: Matrix, ranks: Indices, column_norms: Matrix
) -> tuple[Matrix, Matrix, Matrix]:
    """Decompose the first ranks[i] rows of each x[i], where x has shape (k, s, d).

    Return U (k, s, s), the singular values (k, s) and Vᵀ (k, s, d), padded with zeros.
    """
    k, s, d = x.shape
    all_u, all_values, all_vt = np.zeros((k, s, s)), np.zeros((k, s)), np.zeros((k, s, d))
    for rank in set(ranks.tolist()) - {0}:
        report_progress()
        group = np.flatnonzero(ranks == rank)
        u, singular_values, vt = _compute_full_rank_svd(x[group, :rank], column_norms[group])
        all_u[group, :rank, :rank] = u
        all_values[group, :rank] = singular_values
        all_vt[group, :rank] = vt
    return all_u, all_values, all_vt * (column_norms[:, None] > 0)


def _compute_full_rank_svd(x: Matrix, column_norms: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Precondition x (k, s, d) with two QR factorizations, decompose, and refine if inaccurate."""
    left_q, pivoted_r, order = _compute_pivoted_qr(x)
    batch_index = np.arange(len(x))[:, None]
    right_q, r = np.linalg.qr(pivoted_r.mT[batch_index, order])
    u, singular_values, vt = np.linalg.svd(require_finite(r).mT)
    u, vt = left_q @ u, vt @ right_q[batch_index, order.argsort(axis=1)].mT
    for _ in range(_MAX_REFINEMENTS):
        residuals = compute_svd_residuals(x, u, singular_values, vt)
        if (residuals <= 1e-11 * estimate_roundoff_error(vt, column_norms)).all():
            break
        u, singular_values, rotation = _compute_jacobi_svd(x @ vt.mT)
        vt = rotation @ vt
    return u, singular_values, vt


def _compute_pivoted_qr(x: Matrix) -> tuple[Matrix, Matrix, Indices]:
    """Householder QR with column pivoting: return Q, R and the order that makes R triangular."""
    k, s, d = x.shape
    column_norms = compute_column_norms(x)
    identity: Matrix = np.broadcast_to(np.eye(s), (k, s, s))
    augmented: Matrix = np.concatenate([x, identity], axis=2)  # [X I] becomes [R Qᵀ]
    batch_index, pivot_rows = np.arange(k), np.full((k, d), s)
    for row in range(s):
        report_progress()
        trailing = augmented[:, row:]
        trailing_norms = compute_column_norms(trailing[..., :d])
        pivots = trailing_norms.argmax(axis=1)
        pivot_rows[batch_index, pivots] = row
        reflector: Matrix = trailing[batch_index, :, pivots]
        reflector /= replace_zeros_with_ones(trailing_norms.max(axis=1, keepdims=True))
        reflector[:, 0] += np.copysign(1.0, reflector[:, 0])
        scaled_reflector: Matrix = reflector / np.abs(reflector[:, :1])
        projection: Matrix = reflector[:, None] @ trailing
        trailing -= scaled_reflector[..., None] * projection
        trailing[:, 1:, :d] = zero_roundoff_entries(trailing[:, 1:, :d], column_norms)
    return augmented[..., d:].mT, augmented[..., :d], pivot_rows.argsort(axis=1)


def _compute_jacobi_svd(x: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """One-sided Jacobi SVD of x (k, s, s): slow, but accurate for any column scaling."""
    k, s, _ = x.shape
    identity: Matrix = np.broadcast_to(np.eye(s), x.shape)
    rows: Matrix = np.concatenate([x.mT, identity], axis=2)  # [Xᵀ I] becomes [DUᵀ Vᵀ]
    indices = np.arange(s)
    for _ in range(_MAX_JACOBI_SWEEPS):
        has_converged = True
        for index_sum in range(s):
            report_progress()
            # The pairs whose indices add up to index_sum (mod s) are disjoint.
            partners: Indices = (index_sum - indices) % s
            is_first: Mask = indices < partners
            if _rotate_pairs(rows, indices[is_first], partners[is_first]):
                has_converged = False
        if has_converged:
            break
    norms = compute_column_norms(rows[..., :s].mT)
    order: Indices = np.argsort(-norms, axis=1)
    batch_index = np.arange(k)[:, None]
    rows = rows[batch_index, order]
    singular_values = compute_column_norms(rows[..., :s].mT)
    u: Matrix = rows[..., :s].mT / replace_zeros_with_ones(singular_values)[:, None]
    return u, singular_values, rows[..., s:]


def _rotate_pairs(rows: Matrix, first: Indices, second: Indices) -> bool:
    """Orthogonalize the first s entries of each pair of rows in place; return if any changed."""
    s = rows.shape[1]
    a: Matrix = rows[:, first]
    b: Matrix = rows[:, second]
    norm_a, norm_b = compute_column_norms(a[..., :s].mT), compute_column_norms(b[..., :s].mT)
    unit_a: Matrix = a[..., :s] / norm_a[..., None]
    unit_b: Matrix = b[..., :s] / norm_b[..., None]
    cosines: Matrix = np.vecdot(unit_a, unit_b)
    needs_rotation: Mask = np.abs(cosines) > s * EPSILON
    if not needs_rotation.any():
        return False
    imbalance: Matrix = norm_a / norm_b - norm_b / norm_a
    tangents: Matrix = 2 * cosines / imbalance  # of twice the rotation angle
    angles: Matrix = np.arctan(tangents) / 2
    angles = np.where(needs_rotation, angles, 0.0)
    cos: Matrix = np.cos(angles[..., None])
    sin: Matrix = np.sin(angles[..., None])
    rows[:, first] = cos * a + sin * b
    rows[:, second] = cos * b - sin * a
    return True
