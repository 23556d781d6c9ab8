"""Ordinary least squares: minimize ‖y − Xw‖² over the first `degree` features.

Where the minimizer is not unique, the one of minimum norm is used. The models are nested, so one
QR factorization gives every degree.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import DEGREE, AxisRange, Hyperparameter
from regviz.model.families.protocol import (
    MIN_LEVERAGE_GAP,
    CoefficientPath,
    LeaveOneOutShortcut,
    ModelFamily,
    PathBatch,
)
from regviz.model.families.ridge import compute_ridge_coefficients, refit_ridge
from regviz.model.linalg.nested_qr import compute_nested_qr, solve_nested_least_squares
from regviz.model.linalg.precision import (
    ignore_float_errors,
    replace_zeros_with_ones,
    require_finite,
)
from regviz.model.linalg.problem_batch import ProblemBatch, reduce_rows
from regviz.model.progress import report_progress


@dataclass(frozen=True)
class LeastSquaresFamily(ModelFamily):
    """Least squares, indexed by the degree, from 0 to that of the design matrix."""

    id: ClassVar[str] = "ols"
    hyperparameter: ClassVar[Hyperparameter] = DEGREE

    def compute_path(self, design: DesignMatrix) -> DegreePath:
        return DegreePath(design, min_value=0.0)

    def fit_batch(self, problems: ProblemBatch, min_value: float) -> DegreePathBatch:
        return _fit_degree_batch(problems)

    def refit_targets(self, design: DesignMatrix, targets: Matrix, value: float) -> Matrix:
        if value < design.x.shape[1]:
            return super().refit_targets(design, targets, value)
        return refit_ridge(design.svd, targets, 0.0)

    def compute_shrink_factors(self, singular_values: Vector, value: float) -> Vector:
        """Return ones: `singular_values` are those of the design matrix of degree `value`."""
        return np.ones_like(singular_values)

    def create_leave_one_out_shortcut(self, design: DesignMatrix) -> DegreeShortcut | None:
        # With n ≤ d + 2 the leverages are near 1, and up to 20 folds are cheap to refit.
        n, d = design.x.shape
        return DegreeShortcut(design) if n > max(d + 2, 20) else None

    def estimate_workspace_size(self, feature_count: int) -> int:
        return 2 * feature_count**2


@dataclass(frozen=True, eq=False)
class DegreePath(CoefficientPath):
    """The least-squares fits of degrees 0 to d. The QR factorization is computed on first use.

    The coefficients, predictions and training error of an inaccurate degree are NaN.
    """

    @property
    def coefficients(self) -> Matrix:
        """Shape (d + 1, d): row m is the solution of degree m, padded with zeros."""
        coefficients: Matrix = self._batch.vectors[0]
        return coefficients

    @property
    def has_full_rank(self) -> Mask:
        """Shape (d + 1,): whether each degree has a unique least-squares solution."""
        has_full_rank: Mask = self._batch.has_full_rank[0]
        return has_full_rank

    @property
    def is_accurate(self) -> Mask:
        """Shape (d + 1,): whether each degree's roundoff error is within FIT_TOLERANCE."""
        return np.isfinite(self.training_errors)

    @cached_property
    @ignore_float_errors
    def training_errors(self) -> Vector:
        """Shape (d + 1,): each degree's training MSE."""
        residuals: Matrix = self._problems.y - self.coefficients @ self._problems.x[0].T
        errors: Vector = np.vecdot(residuals, residuals) / len(self.design.y)
        return np.where(np.isfinite(errors), errors, np.nan)

    def predict_all_degrees(self, inputs: Matrix) -> Matrix:
        """Return the predictions (d + 1, rows) at `inputs` (rows, columns)."""
        is_accurate = self.is_accurate
        predictions = np.full((len(is_accurate), len(inputs)), np.nan)
        predictions[is_accurate] = self.design.predict(self.coefficients[is_accurate], inputs)
        return predictions

    def compute_coefficients(self, values: Vector) -> Matrix:
        return require_finite(self._batch.compute_coefficients(values)[0])

    def compute_solution(self, value: float) -> Vector:
        if value < self.design.x.shape[1]:
            return super().compute_solution(value)
        # The full model is computed as ridge at λ = 0, so that the two agree exactly.
        return compute_ridge_coefficients(self.design.svd, np.zeros(1)).ravel()

    def compute_predictions(self, values: Vector, inputs: Matrix) -> Matrix:
        return self.predict_all_degrees(inputs)[values.astype(np.intp)]

    def compute_training_errors(self, values: Vector) -> Vector:
        return self.training_errors[values.astype(np.intp)]

    def compute_default_range(self) -> AxisRange:
        return 0, self.design.x.shape[1]

    def is_determined(self, values: Vector) -> Mask:
        return self._batch.is_determined(values)

    @cached_property
    @ignore_float_errors
    def _problems(self) -> ProblemBatch:
        return reduce_rows(self.design.to_batch())

    @cached_property
    @ignore_float_errors
    def _batch(self) -> DegreePathBatch:
        return _fit_degree_batch(self._problems)


@dataclass(frozen=True, eq=False)
class DegreePathBatch(PathBatch):
    """Every degree of k problems. `vectors` (k, d + 1, d) holds the coefficients."""

    has_full_rank: Mask  # (k, d + 1)

    def compute_coefficients(self, values: Vector) -> Matrix:
        return self.vectors[:, values.astype(np.intp)]

    def is_determined(self, values: Vector) -> Mask:
        return np.asarray(self.has_full_rank[:, values.astype(np.intp)].all(axis=0))


def _fit_degree_batch(problems: ProblemBatch) -> DegreePathBatch:
    problems = reduce_rows(problems)
    qr = compute_nested_qr(problems)
    return DegreePathBatch(solve_nested_least_squares(problems, qr), qr.has_full_rank)


class DegreeShortcut(LeaveOneOutShortcut):
    """The leave-one-out residuals of least squares, for every degree."""

    def __init__(self, design: DesignMatrix) -> None:
        qr = compute_nested_qr(reduce_rows(design.to_batch()))
        is_accurate = qr.is_accurate[0]
        # Q = XR⁻¹, reorthogonalized by Cholesky QR. A QR of all n rows would hold the GIL.
        q: Matrix = design.x / replace_zeros_with_ones(design.column_norms) @ qr.r_inverse[0]
        report_progress()
        is_zero_column: Mask = ~(qr.is_independent[0] & is_accurate[1:])
        gram: Matrix = q.T @ q + np.diag(is_zero_column)
        correction = np.linalg.inv(np.linalg.cholesky(gram)).T
        q = np.pad(q @ correction, ((0, 0), (1, 0)))  # Column 0 is for degree 0.
        report_progress()
        leverage_gaps: Matrix = 1 - 1 / len(q) - np.cumsum(q**2, axis=1)
        fitted: Matrix = np.cumsum(q * (design.y @ q), axis=1)
        self._residuals: Matrix = (design.y[:, None] - fitted) / leverage_gaps
        self._residuals[:, ~is_accurate] = np.nan
        self._has_full_rank: Mask = qr.has_full_rank[0]
        self.needs_refit = leverage_gaps[:, -1] < MIN_LEVERAGE_GAP

    def compute_residuals(self, values: Vector, rows: slice) -> Matrix:
        return self._residuals[rows, values.astype(np.intp)]

    def is_determined(self, values: Vector) -> Mask:
        return self._has_full_rank[values.astype(np.intp)]
