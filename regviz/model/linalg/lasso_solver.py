"""Lasso paths from two solvers: XᵀX as far as its result is verified, and a QR of X below."""

import math
from dataclasses import replace

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.linalg.gram_homotopy import GramPaths, run_gram_homotopy
from regviz.model.linalg.homotopy import (
    ZERO_TOLERANCE,
    HomotopyResult,
    UnitScaling,
    WarmStart,
    run_homotopy,
)
from regviz.model.linalg.problem_batch import (
    MAX_CHUNK_SIZE,
    ProblemBatch,
    iterate_chunks,
    reduce_rows,
)

# On XᵀX, the correlation of a linearly dependent feature has a roundoff error up to this size.
_GRAM_ZERO_TOLERANCE = 1e-12


def solve_lasso_paths(problems: ProblemBatch, l2: float, end_lambda: float) -> HomotopyResult:
    """Minimize ½‖y − Xw‖² + λ‖w‖₁ + l2·‖w‖² for each λ down to `end_lambda`, with d ≥ 1."""
    is_nonconstant = problems.column_norms > 0
    column_norms = np.hypot(problems.column_norms, math.sqrt(2 * l2) * is_nonconstant)
    scaling = UnitScaling.from_norms(column_norms, problems.y)
    if not _can_use_gram_matrix(problems, scaling):
        return _run_qr_homotopy(problems, l2, end_lambda)
    scaled_end: Vector = end_lambda / scaling.lambda_scale[:, 0]
    # With l2 > 0 no feature is dependent, and a duplicate's small correlation is significant.
    zero_tolerance = ZERO_TOLERANCE if l2 else _GRAM_ZERO_TOLERANCE
    max_rank = problems.max_rank if l2 == 0 else problems.x.shape[2]
    max_rank = np.minimum(max_rank, is_nonconstant.sum(axis=1))
    paths = run_gram_homotopy(
        *_compute_gram_matrices(problems, scaling),
        scaling.penalty_weights,
        max_rank,
        scaled_end,
        zero_tolerance,
    )
    result = scaling.unscale_paths(
        paths.knots, paths.coefficients, np.zeros(len(scaled_end)), end_lambda
    )
    # Near λ = 0, only the QR can tell whether an inactive feature is exactly or nearly collinear.
    can_grow: Mask = (paths.signs[:, -1] != 0).sum(axis=1) < max_rank
    is_complete: Mask = paths.is_verified[:, -1] & (paths.knots[:, -1] == scaled_end)
    is_complete &= ~(can_grow & (scaled_end < 1000 * _GRAM_ZERO_TOLERANCE))
    if is_complete.all():
        return result
    return _resume_paths(problems, l2, end_lambda, paths, result, np.flatnonzero(~is_complete))


def _can_use_gram_matrix(problems: ProblemBatch, scaling: UnitScaling) -> bool:
    """Return whether the columns keep 11 digits, and their products neither under- nor overflow."""
    norms = np.concatenate([scaling.column_norms, scaling.y_norm], axis=1)
    return bool(
        norms.min() > 1e-100 and norms.max() < 1e100 and problems.relative_errors.max() <= 1e-11
    )


def _compute_gram_matrices(problems: ProblemBatch, scaling: UnitScaling) -> tuple[Matrix, Matrix]:
    """Return XᵀX + 2λ₂I (k, d, d) and Xᵀy (k, d), scaled so that the diagonal is 1."""
    inverse_norms: Matrix = 1 / scaling.column_norms
    gram: Matrix = problems.get_gram_matrices() * inverse_norms[:, None]
    gram *= inverse_norms[..., None]
    np.einsum("kii->ki", gram)[:] = 1.0
    correlations: Matrix = np.vecmat(problems.y, problems.x) * inverse_norms / scaling.y_norm
    return gram, correlations


def _resume_paths(
    problems: ProblemBatch,
    l2: float,
    end_lambda: float,
    paths: GramPaths,
    result: HomotopyResult,
    indices: Indices,
) -> HomotopyResult:
    """Recompute the paths at `indices` by QR, from the segment above their last verified knot.

    `result` is `paths` in the units of X and y, and may be overwritten.
    """
    is_kept: Mask = paths.is_verified[:, 1:] & (result.knots[:, :-1] > end_lambda)
    kept_counts: Indices = is_kept.sum(axis=1)
    start_lambdas: Vector = np.where(is_kept, result.knots[:, :-1], np.inf).min(
        axis=1, initial=np.inf
    )
    min_lambda = np.zeros(len(kept_counts))
    tails: list[tuple[Vector, Matrix]] = []
    # The QR's steps are limited by memory bandwidth, so its batches must fit in the cache.
    for chunk in iterate_chunks(len(indices), problems.x[0].size, MAX_CHUNK_SIZE // 4):
        batch = indices[chunk]
        warm_start = WarmStart(start_lambdas[batch], paths.signs[batch, kept_counts[batch]])
        resumed = _run_qr_homotopy(problems.select_problems(batch), l2, end_lambda, warm_start)
        min_lambda[batch] = resumed.min_lambda
        tails += zip(resumed.knots, resumed.coefficients, strict=True)
    ends = kept_counts[indices] + [len(tail_knots) for tail_knots, _ in tails]
    knots, w = result.knots, result.coefficients
    if ends.max() > knots.shape[1]:
        source = np.minimum(np.arange(ends.max()), knots.shape[1] - 1)
        knots, w = knots.take(source, axis=1), w.take(source, axis=1)
    for index, end, (tail_knots, tail_w) in zip(indices, ends, tails, strict=True):
        knots[index, kept_counts[index] : end], knots[index, end:] = tail_knots, tail_knots[-1]
        w[index, kept_counts[index] : end], w[index, end:] = tail_w, tail_w[-1]
    return HomotopyResult(knots, w, min_lambda)


def _run_qr_homotopy(
    problems: ProblemBatch, l2: float, end_lambda: float, warm_start: WarmStart | None = None
) -> HomotopyResult:
    problems = reduce_rows(problems)
    if l2:
        problems = _append_ridge_rows(problems, l2)
    return run_homotopy(problems, end_lambda, warm_start, has_full_rank=l2 > 0)


def _append_ridge_rows(problems: ProblemBatch, l2: float) -> ProblemBatch:
    """Convert the elastic net to a lasso with d more rows: √(2λ₂)·I below X, and 0 below y."""
    k, d = problems.column_norms.shape
    diagonal: Matrix = math.sqrt(2 * l2) * (problems.column_norms > 0)
    ridge_rows: Matrix = diagonal[:, None] * np.eye(d)
    return replace(
        problems,
        x=np.concatenate([problems.x, ridge_rows], axis=1),
        y=np.concatenate([problems.y, np.zeros((k, d))], axis=1),
        column_norms=np.hypot(problems.column_norms, diagonal),
        max_rank=np.count_nonzero(diagonal, axis=1),
        gram=None,
    )
