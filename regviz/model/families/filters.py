"""Principal components regression and early stopping, as filters of the SVD.

With X = Σ dᵢuᵢvᵢᵀ, each fits w = Σ fᵢ · (uᵢᵀy/dᵢ) · vᵢ for its own factors fᵢ, as ridge does
with fᵢ = dᵢ²/(dᵢ² + λ).
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import ZERO_POSITION, AxisRange, Hyperparameter
from regviz.model.families.integer_path import IntegerPath
from regviz.model.families.protocol import ModelFamily, PathBatch
from regviz.model.linalg.precision import ignore_float_errors, replace_zeros_with_ones
from regviz.model.linalg.problem_batch import ProblemBatch, reduce_rows
from regviz.model.linalg.svd import compute_svd_batch

MAX_STEP_COUNT = 10**9
# Singular values that differ by less than this fraction have no definite order.
_TIE_TOLERANCE = 1e-9


class FilterFamily(ModelFamily):
    """A family that is defined by its factors fᵢ."""

    @abstractmethod
    def compute_factors(self, singular_values: Matrix, values: Vector) -> Matrix:
        """Return fᵢ, shape (..., m, s), for descending `singular_values` (..., s); 0 if dᵢ = 0."""

    @abstractmethod
    def compute_default_range(self, singular_values: Vector) -> AxisRange:
        """Return the range in which the factors of these positive singular values change."""

    def is_determined(self, singular_values: Matrix, values: Vector) -> Mask:
        """Return a mask (k, m) of the values that each problem determines."""
        return np.ones((len(singular_values), len(values)), dtype=bool)

    def compute_shrink_factors(self, singular_values: Vector, value: float) -> Vector:
        factors: Vector = self.compute_factors(singular_values, np.array([value]))[0]
        return factors

    def compute_path(self, design: DesignMatrix) -> IntegerPath:
        svd = design.svd
        batch = FilterPathBatch(
            svd.right_vectors[None],
            self,
            svd.singular_values[None],
            svd.projections[None],
            np.array([svd.min_lambda]),
        )
        return IntegerPath(design, 0.0, batch, self.compute_default_range(svd.singular_values))

    def fit_batch(self, problems: ProblemBatch, min_value: float) -> FilterPathBatch:
        problems = reduce_rows(problems)
        svds = compute_svd_batch(problems)
        projections = (problems.y[:, None] @ svds.left_vectors)[:, 0]
        # A singular value that is set to 0 as roundoff can precede a positive one.
        order = np.argsort(-svds.singular_values, axis=1, kind="stable")
        rows = np.arange(len(order))[:, None], order
        return FilterPathBatch(
            svds.right_vectors[rows],
            self,
            svds.singular_values[rows],
            projections[rows],
            svds.min_lambda,
        )

    def refit_targets(self, design: DesignMatrix, targets: Matrix, value: float) -> Matrix:
        svd = design.svd
        gains = self.compute_shrink_factors(svd.singular_values, value) / svd.singular_values
        centered = targets - targets.mean(axis=1, keepdims=True)
        w: Matrix = (centered @ svd.left_vectors * gains) @ svd.right_vectors
        return w


@dataclass(frozen=True)
class PCRFamily(FilterFamily):
    """Least squares on the M directions with the largest singular values."""

    id: ClassVar[str] = "pcr"
    hyperparameter: ClassVar[Hyperparameter] = Hyperparameter(
        "components", simplest_end="first", is_integer=True
    )

    def compute_factors(self, singular_values: Matrix, values: Vector) -> Matrix:
        is_kept = np.arange(singular_values.shape[-1]) < values[:, None]
        factors: Matrix = (is_kept & (singular_values[..., None, :] > 0)).astype(float)
        return factors

    def compute_default_range(self, singular_values: Vector) -> AxisRange:
        return 0, max(len(singular_values), 1)

    def compute_shrink_curve(self, singular_values: Vector, value: float, grid: Vector) -> Vector:
        """Return a step midway, on a logarithmic axis, between the kept and dropped values."""
        logs = np.concatenate([[np.inf], np.log(singular_values), [-np.inf]])
        count = min(int(value), len(singular_values))
        is_kept: Mask = np.log(grid) > logs[count : count + 2].mean()
        return is_kept.astype(float)

    def is_determined(self, singular_values: Matrix, values: Vector) -> Mask:
        """M is determined if the last kept singular value exceeds the first dropped one."""
        k, s = singular_values.shape
        padded = np.hstack([np.full((k, 1), np.inf), singular_values, np.zeros((k, 2))])
        counts = np.minimum(values, s + 1).astype(int)
        has_gap: Mask = padded[:, counts] * (1 - _TIE_TOLERANCE) > padded[:, counts + 1]
        return has_gap


@dataclass(frozen=True)
class EarlyStoppingFamily(FilterFamily):
    """T steps of gradient descent on ½‖y − Xw‖², from w = 0, with step size η = 1/d₁²."""

    id: ClassVar[str] = "gradient-descent"
    hyperparameter: ClassVar[Hyperparameter] = Hyperparameter(
        "steps", simplest_end="first", is_integer=True, is_logarithmic=True
    )

    @ignore_float_errors
    def compute_factors(self, singular_values: Matrix, values: Vector) -> Matrix:
        """Return 1 − (1 − ηdᵢ²)ᵀ, without the cancellation of that formula for a small dᵢ."""
        largest = replace_zeros_with_ones(singular_values.max(axis=-1, keepdims=True, initial=0.0))
        log_decays = np.log1p(-((singular_values / largest) ** 2))[..., None, :]  # −∞ for d₁
        step_counts = values[:, None]
        return np.where(step_counts > 0, -np.expm1(step_counts * log_decays), 0.0)

    def compute_shrink_curve(self, singular_values: Vector, value: float, grid: Vector) -> Vector:
        largest = singular_values[0]  # sets the step size
        return self.compute_shrink_factors(np.append(largest, grid.clip(max=largest)), value)[1:]

    def compute_default_range(self, singular_values: Vector) -> AxisRange:
        """Return the decades up to 4(d₁/dᵣ)² steps, after which every factor exceeds 0.98."""
        logs = np.log10(singular_values) if len(singular_values) else np.zeros(1)
        high = math.ceil(2 * (logs[0] - logs[-1]) + math.log10(4))
        return ZERO_POSITION, min(high, math.log10(MAX_STEP_COUNT))


@dataclass(frozen=True, eq=False)
class FilterPathBatch(PathBatch):
    """The paths of k problems. `vectors` holds the right singular vectors."""

    family: FilterFamily
    singular_values: Matrix  # (k, s), descending
    projections: Matrix  # (k, s): uᵢᵀy
    min_lambda: Vector  # (k,): as in SVD

    def compute_coefficients(self, values: Vector) -> Matrix:
        factors = self.family.compute_factors(self.singular_values, values)
        singular_values = replace_zeros_with_ones(self.singular_values)
        w: Matrix = factors * (self.projections / singular_values)[:, None] @ self.vectors
        if self.min_lambda.any():
            # A filter is accurate if it keeps at most twice what ridge keeps at `min_lambda`.
            limits = 2 / (1 + self.min_lambda[:, None] / singular_values / singular_values)
            is_inaccurate = (factors > limits[:, None]).any(axis=2)
            is_inaccurate |= ~self.family.is_determined(self.singular_values, values)
            w[is_inaccurate & (self.min_lambda[:, None] > 0)] = np.nan
        return w

    def is_determined(self, values: Vector) -> Mask:
        return np.logical_and.reduce(self.family.is_determined(self.singular_values, values))
