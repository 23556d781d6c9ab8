"""Ridge regression: minimize ‖y − Xw‖² + λ‖w‖².

With X = Σ dᵢuᵢvᵢᵀ, the solution is w = Σ dᵢ/(dᵢ² + λ) · uᵢᵀy · vᵢ, so one SVD gives every λ.
At λ = 0 it is the minimum-norm least-squares solution.
"""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import AxisRange, Hyperparameter
from regviz.model.families.protocol import (
    MIN_LEVERAGE_GAP,
    CoefficientPath,
    LeaveOneOutShortcut,
    ModelFamily,
    PathBatch,
)
from regviz.model.linalg.precision import (
    NumericalPrecisionError,
    ignore_float_errors,
    require_finite,
)
from regviz.model.linalg.problem_batch import ProblemBatch, reduce_rows
from regviz.model.linalg.svd import SVD, compute_svd_batch

# The range of log₁₀ λ when w is 0 for every λ.
FALLBACK_LAMBDA_RANGE: AxisRange = (-3.0, 3.0)


@dataclass(frozen=True)
class RidgeFamily(ModelFamily):
    """Ridge regression, indexed by λ."""

    id: ClassVar[str] = "ridge"
    hyperparameter: ClassVar[Hyperparameter] = Hyperparameter(
        "ridge_lambda", simplest_end="last", is_logarithmic=True
    )

    def compute_path(self, design: DesignMatrix) -> RidgePath:
        return RidgePath(design, design.svd.min_lambda)

    def fit_batch(self, problems: ProblemBatch, min_value: float) -> RidgePathBatch:
        return fit_ridge_batch(problems)

    def refit_targets(self, design: DesignMatrix, targets: Matrix, value: float) -> Matrix:
        return refit_ridge(design.svd, targets, value)

    def compute_shrink_factors(self, singular_values: Vector, value: float) -> Vector:
        return compute_shrink_factors(singular_values, value)

    def create_leave_one_out_shortcut(self, design: DesignMatrix) -> RidgeShortcut | None:
        # Standardizing within each fold changes the penalty, which makes the shortcut inexact.
        return None if design.basis.standardize else RidgeShortcut(design)


@ignore_float_errors
def compute_ridge_coefficients(svd: SVD, lambdas: Vector) -> Matrix:
    """Return the minimizer of ‖y − Xw‖² + λ‖w‖² for each λ, with shape (len(lambdas), d)."""
    if svd.min_lambda and (lambdas < svd.min_lambda).any():
        raise NumericalPrecisionError(
            f"lambdas contains {lambdas.min():g}; expected at least {svd.min_lambda:g}"
        )
    coordinates = _compute_coordinates(svd.singular_values, svd.projections, lambdas)
    return require_finite(coordinates @ svd.right_vectors + 0.0)  # −0.0 + 0.0 is 0.0


@ignore_float_errors
def compute_shrink_factors(singular_values: Vector, lambdas: Vector | float) -> Matrix:
    """Return dᵢ²/(dᵢ² + λ) for r positive singular values: shape (r,), or (len(lambdas), r)."""
    return singular_values / (singular_values + np.divide.outer(lambdas, singular_values))


def compute_degrees_of_freedom(singular_values: Vector, lambdas: Vector | float) -> Vector:
    """Return df(λ) = Σ dᵢ²/(dᵢ² + λ), with the shape of `lambdas`."""
    degrees_of_freedom: Vector = compute_shrink_factors(singular_values, lambdas).sum(axis=-1)
    return degrees_of_freedom


@ignore_float_errors
def compute_condition_number(svd: SVD, lam: float) -> float:
    """Return the condition number of XᵀX + λI, or infinity if that matrix is singular."""
    rank, d = svd.right_vectors.shape
    if d == 0:
        return 1.0
    largest = svd.singular_values[0] if rank else 0.0
    smallest = svd.singular_values[-1] if rank == d else 0.0
    if smallest == 0 and lam == 0:
        return math.inf
    return float((np.hypot(largest, math.sqrt(lam)) / np.hypot(smallest, math.sqrt(lam))) ** 2)


@ignore_float_errors
def compute_closed_form_difference(design: DesignMatrix, svd: SVD, lam: float) -> float | None:
    """Return max |w − (XᵀX + λI)⁻¹Xᵀy| for the SVD's w, or None if the inverse does not exist."""
    if math.isinf(compute_condition_number(svd, lam)):
        return None
    x = design.x
    regularized_gram: Matrix = x.T @ x + lam * np.eye(x.shape[1])
    try:
        closed_form = np.linalg.solve(regularized_gram, x.T @ design.y)
    except np.linalg.LinAlgError:
        return None
    w = compute_ridge_coefficients(svd, np.array([lam]))[0]
    difference = np.abs(w - closed_form).max(initial=0.0)
    return float(difference) if np.isfinite(difference) else None


def refit_ridge(svd: SVD, targets: Matrix, lam: float) -> Matrix:
    """Return the ridge coefficients (count, d) for each row of `targets` (count, n)."""
    gains: Vector = svd.singular_values / (svd.singular_values**2 + lam)
    centered = targets - targets.mean(axis=1, keepdims=True)
    w: Matrix = (centered @ svd.left_vectors * gains) @ svd.right_vectors
    return w


@dataclass(frozen=True, eq=False)
class RidgePath(CoefficientPath):
    """The ridge coefficients for every λ, from the SVD of the design matrix."""

    def compute_coefficients(self, values: Vector) -> Matrix:
        return compute_ridge_coefficients(self.design.svd, values)

    def compute_default_range(self) -> AxisRange:
        """Return up to 16 decades, in which the shrink factors fall from 0.98 to 0.02."""
        singular_values = self.design.svd.singular_values
        if not len(singular_values):
            return FALLBACK_LAMBDA_RANGE
        high = math.ceil(2 * math.log10(singular_values[0]) + 1.7)
        return max(math.floor(2 * math.log10(singular_values[-1]) - 1.7), high - 16), high


@dataclass(frozen=True, eq=False)
class RidgePathBatch(PathBatch):
    """The ridge paths of k problems. `vectors` holds the right singular vectors."""

    singular_values: Matrix  # (k, s); infinity replaces 0, so that the term vanishes at λ = 0
    projections: Matrix  # (k, s): uᵢᵀy
    min_lambda: Vector  # (k,)

    def compute_coefficients(self, values: Vector) -> Matrix:
        coordinates = _compute_coordinates(self.singular_values, self.projections, values)
        w: Matrix = coordinates @ self.vectors
        w[values < self.min_lambda[:, None]] = np.nan
        return w


def fit_ridge_batch(problems: ProblemBatch) -> RidgePathBatch:
    """Return the ridge path of each problem."""
    problems = reduce_rows(problems)
    svds = compute_svd_batch(problems)
    singular_values = np.where(svds.singular_values > 0, svds.singular_values, np.inf)
    projections = (problems.y[:, None] @ svds.left_vectors)[:, 0]
    return RidgePathBatch(svds.right_vectors, singular_values, projections, svds.min_lambda)


class RidgeShortcut(LeaveOneOutShortcut):
    """The leave-one-out residuals of unstandardized ridge, for any λ."""

    def __init__(self, design: DesignMatrix) -> None:
        # Roundoff gives the last uᵢ a component along the constant vector, whose leverage 1/n is
        # counted separately. Centering removes it.
        u = design.svd.left_vectors - design.svd.left_vectors.mean(0)
        self._svd = svd = replace(design.svd, left_vectors=u)
        n, rank = u.shape
        # r and 1 − h at λ = 0. The penalty adds a term to each.
        self._residuals = design.y - u @ svd.projections
        self._squared_u = u**2
        self._leverage_gaps = 1 - 1 / n - self._squared_u.sum(axis=1)
        self._is_interpolating = rank == n - 1 and not svd.min_lambda
        self.needs_refit = self._leverage_gaps < MIN_LEVERAGE_GAP
        if self._is_interpolating:
            # 1 − h is then a sum of positive terms, so a smaller value is still accurate.
            leverage_gaps = self._squared_u @ self._compute_residual_factors(np.zeros(1))
            self.needs_refit = leverage_gaps[:, 0] < MIN_LEVERAGE_GAP**2

    def compute_residuals(self, values: Vector, rows: slice) -> Matrix:
        svd, factors = self._svd, self._compute_residual_factors(values)
        residuals: Matrix = svd.left_vectors[rows] @ (svd.projections[:, None] * factors)
        leverage_gaps = self._squared_u[rows] @ factors
        if not self._is_interpolating:
            residuals += self._residuals[rows, None]
            leverage_gaps += self._leverage_gaps[rows, None]
        residuals /= leverage_gaps
        residuals[:, values < svd.min_lambda] = np.nan
        return residuals

    def _compute_residual_factors(self, lambdas: Vector) -> Matrix:
        """Return λ/(dᵢ² + λ), which is 1 minus the shrink factor, with shape (r, m)."""
        singular_values = self._svd.singular_values[:, None]
        denominators = singular_values + lambdas / singular_values
        if self._is_interpolating:
            # r and 1 − h are both proportional to λ. Dividing by the last factor avoids 0/0.
            return (singular_values[-1:] / singular_values) * (denominators[-1:] / denominators)
        return lambdas / singular_values / denominators


def _compute_coordinates(singular_values: Matrix, projections: Matrix, lambdas: Vector) -> Matrix:
    """Return vᵢᵀw = dᵢ/(dᵢ² + λ) · uᵢᵀy, shape (..., m, s), without dᵢ², which could overflow."""
    singular_values = singular_values[..., None, :]
    return projections[..., None, :] / (singular_values + lambdas[:, None] / singular_values)
