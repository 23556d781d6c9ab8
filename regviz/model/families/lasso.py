"""The lasso and the elastic net: minimize ½‖y − Xw‖² + λ‖w‖₁ + λ₂‖w‖².

For a fixed λ₂, the solution is piecewise linear in λ, and the homotopy algorithm finds its knots.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import AxisRange, Hyperparameter
from regviz.model.families.protocol import CoefficientPath, ModelFamily, PathBatch
from regviz.model.families.ridge import FALLBACK_LAMBDA_RANGE, fit_ridge_batch
from regviz.model.linalg.homotopy import KNOT_TOLERANCE
from regviz.model.linalg.lasso_solver import solve_lasso_paths
from regviz.model.linalg.precision import (
    NumericalPrecisionError,
    ignore_float_errors,
    replace_zeros_with_ones,
    require_finite,
)
from regviz.model.linalg.problem_batch import MAX_CHUNK_SIZE, ProblemBatch, reduce_rows

# Below this √(2λ₂)/‖xⱼ‖, collinear features' coefficients keep fewer than six digits.
_MIN_RIDGE_ROW_RATIO = 1e-4


@dataclass(frozen=True)
class LassoFamily(ModelFamily):
    """The lasso, indexed by λ. With `l2` > 0 it is the elastic net."""

    id: ClassVar[str] = "lasso"
    hyperparameter: ClassVar[Hyperparameter] = Hyperparameter(
        "lasso_lambda", simplest_end="last", is_logarithmic=True
    )

    # Each step of the homotopy has a fixed overhead, which the problems of a batch share.
    max_batch_size: ClassVar[int] = 4 * MAX_CHUNK_SIZE

    l2: float = 0.0

    def compute_path(self, design: DesignMatrix) -> LassoPath:
        return compute_lasso_path(design, self.l2)

    def fit_batch(self, problems: ProblemBatch, min_value: float) -> LassoPathBatch:
        return _fit_lasso_batch(problems, self.l2, min_value)

    def fit(self, design: DesignMatrix, value: float) -> Vector:
        return compute_lasso_path(design, self.l2, end_lambda=value).compute_solution(value)

    def estimate_workspace_size(self, feature_count: int) -> int:
        return (2 if self.l2 else 1) * feature_count**2

    def with_l2(self, l2: float) -> LassoFamily:
        return LassoFamily(l2)


@dataclass(frozen=True, eq=False)
class LassoPath(CoefficientPath):
    """The piecewise linear path of one problem. λ = 0 may be accurate even if `min_value` > 0."""

    knots: Vector  # (s,), descending from λ_max
    coefficients: Matrix  # (s, d): the solution at each knot
    l2: float
    _batch: LassoPathBatch

    @cached_property
    def events(self) -> tuple[tuple[int, int, bool], ...]:
        """The changes of the active set, as (knot index, feature index, is_entering).

        A feature leaves at the knot where it becomes 0, and enters at the last knot where it is 0.
        """
        is_zero = self.coefficients == 0
        changes = np.zeros((len(is_zero), 2, is_zero.shape[1]), dtype=bool)
        changes[1:, 0] = is_zero[1:] & ~is_zero[:-1]
        changes[:-1, 1] = is_zero[:-1] & ~is_zero[1:]
        return tuple(
            (knot, feature, bool(is_entering))
            for knot, is_entering, feature in np.argwhere(changes).tolist()
        )

    @ignore_float_errors
    def compute_coefficients(self, values: Vector) -> Matrix:
        """Return shape (m, d). A λ below the end of this path makes a longer one be computed."""
        if not self._batch.can_evaluate(values):
            longer_path = compute_lasso_path(self.design, self.l2, values.min())
            return longer_path.compute_coefficients(values)
        return require_finite(self._batch.compute_coefficients(values)[0])

    def compute_default_range(self) -> AxisRange:
        """Return 2.5 to 7 decades, from below the last positive knot to above λ_max."""
        lambda_max = float(self.knots[0])
        if lambda_max <= 0:
            return FALLBACK_LAMBDA_RANGE
        high = math.ceil(2 * math.log10(lambda_max) + 0.3) / 2
        last_knot = float(self.knots[self.knots > 0].min())
        low = math.floor(2 * math.log10(last_knot) - 0.6) / 2
        return max(min(low, high - 2.5), high - 7), high


@ignore_float_errors
def compute_lambda_max(design: DesignMatrix) -> float:
    """Return λ_max = max |Xᵀy|, the smallest λ at which every coefficient is 0."""
    correlations: Vector = np.abs(design.y @ design.x)
    return float(require_finite(correlations).max(initial=0.0))


@ignore_float_errors
def compute_lasso_path(design: DesignMatrix, l2: float = 0.0, end_lambda: float = 0.0) -> LassoPath:
    """Minimize ½‖y − Xw‖² + λ‖w‖₁ + l2·‖w‖² for every λ from λ_max down to `end_lambda`.

    The path ends earlier, at its `min_value`, if roundoff exceeds FIT_TOLERANCE below that λ.
    """
    lambda_max = compute_lambda_max(design)
    batch = _fit_lasso_batch(design.to_batch(), l2, min(end_lambda, lambda_max))
    knots, w, min_lambda = batch.knots[0], batch.vectors[0, :-1], float(batch.min_lambda[0])
    if not math.isfinite(min_lambda):
        raise NumericalPrecisionError(f"min_lambda is {min_lambda}; expected an accurate knot")
    if min_lambda:
        is_accurate = knots > min_lambda
        last_solution = batch.compute_coefficients(np.array([min_lambda]))[0]
        w = np.concatenate([w[is_accurate], last_solution])
        knots = np.append(knots[is_accurate], min_lambda)
    knots, w = _merge_tied_knots(knots, require_finite(w))
    knots[0] = lambda_max
    return LassoPath(design, min_lambda, np.minimum(knots, lambda_max), w, l2, batch)


@dataclass(frozen=True, eq=False)
class LassoPathBatch(PathBatch):
    """The paths of k problems. `vectors` (k, s + 1, d) holds w at each knot, then at λ = 0."""

    knots: Matrix  # (k, s), descending
    min_lambda: Vector  # (k,): as in HomotopyResult
    end_lambda: float  # the λ at which the homotopy was asked to stop

    def compute_coefficients(self, values: Vector) -> Matrix:
        """Interpolate linearly between the two knots around each λ."""
        k, knot_count = self.knots.shape
        batch_index = np.arange(k)[:, None]
        # A λ within KNOT_TOLERANCE of a knot is that knot, so that its zeros are exact.
        search_keys = values * -(1 + KNOT_TOLERANCE)
        higher_counts = np.array([(-knots).searchsorted(search_keys) for knots in self.knots])
        upper, lower = np.maximum(higher_counts - 1, 0), np.minimum(higher_counts, knot_count - 1)
        upper_knots, lower_knots = self.knots[batch_index, upper], self.knots[batch_index, lower]
        widths = replace_zeros_with_ones(upper_knots - lower_knots)
        is_between: Mask = values * (1 - KNOT_TOLERANCE) > lower_knots
        fractions = np.where(is_between, (values - lower_knots) / widths, 0.0)
        fractions[higher_counts == 0] = 0.0
        lower[:, values == 0] = knot_count
        w: Matrix = self.vectors[batch_index, lower]
        increments = self.vectors[batch_index, upper]
        increments -= w
        increments *= fractions[..., None]
        w += increments
        w[(values < self.min_lambda[:, None]) & (values > 0)] = np.nan
        return w

    def can_evaluate(self, values: Vector) -> bool:
        return not (values < self.end_lambda * (1 - KNOT_TOLERANCE)).any()


def _fit_lasso_batch(problems: ProblemBatch, l2: float, end_lambda: float) -> LassoPathBatch:
    k, _, d = problems.x.shape
    if d == 0:
        return LassoPathBatch(np.zeros((k, 2, 0)), np.zeros((k, 1)), np.zeros(k), end_lambda)
    paths = solve_lasso_paths(problems, l2, end_lambda)
    w_at_zero = paths.coefficients[:, -1:]
    if end_lambda == 0:
        # The λ = 0 solution is ridge with penalty 2·l2. Use that where the homotopy stopped early,
        # or where l2 is too small for it to apportion the coefficients of collinear features.
        is_l2_small = math.sqrt(2 * l2) < _MIN_RIDGE_ROW_RATIO * problems.column_norms.max(axis=1)
        needs_ridge: Mask = (paths.min_lambda > 0) | (is_l2_small & (l2 > 0))
        if needs_ridge.any():
            ridge_paths = fit_ridge_batch(reduce_rows(problems))
            ridge_solution = ridge_paths.compute_coefficients(np.array([2 * l2]))
            w_at_zero = np.where(needs_ridge[:, None, None], ridge_solution, w_at_zero)
    vectors = np.concatenate([paths.coefficients, w_at_zero], axis=1)
    return LassoPathBatch(vectors, paths.knots, paths.min_lambda, end_lambda)


def _merge_tied_knots(knots: Vector, w: Matrix) -> tuple[Vector, Matrix]:
    """Merge equal knots, unless w is discontinuous there, as with nearly collinear features."""
    max_changes: Vector = np.abs(w[1:] - w[:-1]).max(axis=1, initial=0.0)
    is_discontinuous: Mask = max_changes > 1e-12 * np.abs(w[1:]).sum(axis=1)
    is_distinct: Mask = (knots[1:] < knots[:-1]) | is_discontinuous
    starts = np.concatenate([[True], is_distinct]).nonzero()[0]
    is_always_nonzero = np.logical_and.reduceat(w != 0, starts)
    return knots[starts], np.where(is_always_nonzero, w[starts], 0.0)
