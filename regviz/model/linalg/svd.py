"""The thin SVD X = UDVᵀ, with a rank and small singular values that do not depend on units."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.linalg.graded_svd import compute_graded_svd, compute_svd_residuals
from regviz.model.linalg.precision import (
    EPSILON,
    FIT_TOLERANCE,
    MAX_GRAM_CONDITION_NUMBER,
    ROUNDOFF_MARGIN,
    compute_column_norms,
    estimate_roundoff_error,
    replace_zeros_with_ones,
    require_finite,
)
from regviz.model.linalg.problem_batch import SMALL_PROBLEM_SIZE, ProblemBatch
from regviz.model.progress import report_progress


@dataclass(frozen=True, eq=False)
class SVD:
    """X = Σ dᵢuᵢvᵢᵀ over the r positive singular values, in descending order."""

    singular_values: Vector  # (r,): dᵢ
    right_vectors: Matrix  # (r, d): the rows are vᵢ
    left_vectors: Matrix  # (n, r): the columns are uᵢ
    projections: Vector  # (r,): uᵢᵀy
    min_lambda: float  # the smallest ridge λ within FIT_TOLERANCE; 0 unless X is nearly singular


@dataclass(frozen=True, eq=False)
class SVDBatch:
    """The SVDs of k problems, with s = min(n, d). Singular values at roundoff level are 0."""

    left_vectors: Matrix  # (k, n, s)
    singular_values: Matrix  # (k, s)
    right_vectors: Matrix  # (k, s, d)
    min_lambda: Vector  # (k,): as in SVD


def compute_svd_batch(problems: ProblemBatch) -> SVDBatch:
    """Determine each rank on equilibrated columns, then decompose X in its own units."""
    report_progress()
    if problems.x[0].size > SMALL_PROBLEM_SIZE and (svds := _compute_svd_from_gram(problems)):
        return svds
    norms = problems.column_norms
    is_nonconstant = norms > 0
    max_norm = replace_zeros_with_ones(norms.max(axis=1, initial=0.0, keepdims=True))
    has_similar_norms = bool(((norms > max_norm / 8) == is_nonconstant).all())
    scales = max_norm if has_similar_norms else replace_zeros_with_ones(norms)
    u, singular_values, vt = np.linalg.svd(problems.x / scales[:, None], full_matrices=False)
    vt *= is_nonconstant[:, None]
    roundoff = estimate_roundoff_error(vt, problems.relative_errors * (norms / scales))
    roundoff = roundoff + EPSILON * singular_values[:, :1]
    within_rank: Mask = np.arange(singular_values.shape[1]) < problems.max_rank[:, None]
    is_nonzero: Mask = within_rank & (singular_values > ROUNDOFF_MARGIN * roundoff)
    min_lambda = np.zeros(len(singular_values))
    if problems.is_polynomial and (is_unresolved := within_rank & ~is_nonzero).any():
        # These singular values are positive in exact arithmetic but below roundoff, so λ must be
        # large enough to make their shrink factors negligible.
        unscaled: Matrix = vt / scales[:, None]
        upper_bounds: Matrix = ROUNDOFF_MARGIN * roundoff / compute_column_norms(unscaled.mT)
        safe_lambdas: Matrix = upper_bounds**2 / FIT_TOLERANCE + 1e-300
        min_lambda = np.where(is_unresolved, safe_lambdas, 0.0).max(axis=1)
    singular_values *= is_nonzero
    if has_similar_norms:
        singular_values *= max_norm
    else:
        # X = U·(DVᵀ·diag(norms)): decompose the second factor, with its nonzero rows first.
        order = np.argsort(~is_nonzero, axis=1, kind="stable")
        batch_index = np.arange(len(singular_values))[:, None]
        core: Matrix = singular_values[..., None] * vt * norms[:, None]
        ranks = is_nonzero.sum(axis=1)
        core_u, singular_values, vt = compute_graded_svd(core[batch_index, order], ranks, norms)
        min_lambda[np.count_nonzero(singular_values, axis=1) < ranks] = np.inf
        u = u.mT[batch_index, order].mT @ core_u
    # Add the measured error of the decomposition itself, which can be several times ε.
    roundoff = estimate_roundoff_error(vt, problems.relative_errors * norms)
    roundoff += compute_svd_residuals(problems.x, u, singular_values, vt)
    # An error e in Xvᵢ changes the fit by about e·dᵢ/(dᵢ² + λ). Solve that = FIT_TOLERANCE for λ.
    required_lambdas: Matrix = singular_values * (roundoff / FIT_TOLERANCE - singular_values)
    min_lambda = np.maximum(min_lambda, required_lambdas.max(axis=1, initial=0.0))
    return SVDBatch(u, require_finite(singular_values), vt, min_lambda)


def _compute_svd_from_gram(problems: ProblemBatch) -> SVDBatch | None:
    """Use the faster eigendecomposition of XᵀX or XXᵀ; return None if it is ill-conditioned."""
    max_norm = replace_zeros_with_ones(problems.column_norms.max(axis=1, keepdims=True))
    is_in_range = 1e-100 < max_norm.min() <= max_norm.max() < 1e100
    if not (is_in_range and problems.relative_errors.max() < 1e-11):
        return None
    is_wide = problems.x.shape[1] < problems.x.shape[2]
    tall_x = problems.x.mT if is_wide else problems.x
    eigenvalues, eigenvectors = np.linalg.eigh(tall_x.mT @ tall_x)
    eigenvalues, eigenvectors = eigenvalues[:, ::-1], np.ascontiguousarray(eigenvectors[..., ::-1])
    is_nonconstant = problems.column_norms > 0
    ranks = np.minimum(problems.max_rank, is_nonconstant.sum(axis=1))
    within_rank: Mask = np.arange(eigenvalues.shape[1]) < ranks[:, None]
    if (within_rank & (eigenvalues * MAX_GRAM_CONDITION_NUMBER < eigenvalues[:, :1])).any():
        return None
    report_progress()
    singular_values: Matrix = np.sqrt(eigenvalues * within_rank) + 0.0  # −0.0 + 0.0 is 0.0
    scaled_vectors = eigenvectors / replace_zeros_with_ones(singular_values)[:, None]
    min_lambda = np.zeros(len(singular_values))
    if is_wide:
        return SVDBatch(eigenvectors, singular_values, scaled_vectors.mT @ problems.x, min_lambda)
    vt = eigenvectors.mT * is_nonconstant[:, None]
    return SVDBatch(tall_x @ scaled_vectors, singular_values, vt, min_lambda)
