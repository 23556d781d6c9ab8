"""The interface of a model family, and the base classes of the results that it returns.

Throughout, a `value` is a value of the family's hyperparameter, and `values` has shape (m,).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Protocol, Self

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import AxisRange, Hyperparameter
from regviz.model.linalg.precision import ignore_float_errors, require_finite
from regviz.model.linalg.problem_batch import MAX_CHUNK_SIZE, ProblemBatch, iterate_chunks
from regviz.model.progress import report_progress

# The smallest 1 − hᵢ that is a safe divisor in the leave-one-out formula.
MIN_LEVERAGE_GAP = 1e-4


@dataclass(frozen=True, eq=False)
class CoefficientPath(ABC):
    """The coefficients on one design matrix, as a function of the hyperparameter."""

    design: DesignMatrix
    min_value: float  # roundoff exceeds FIT_TOLERANCE below this value; usually 0

    @abstractmethod
    def compute_coefficients(self, values: Vector) -> Matrix:
        """Return shape (m, d), or raise NumericalPrecisionError."""

    @abstractmethod
    def compute_default_range(self) -> AxisRange:
        """Return the range in which the coefficients change, for `Hyperparameter.build_grid`."""

    def compute_solution(self, value: float) -> Vector:
        """Return the coefficients (d,) at one value, or raise NumericalPrecisionError."""
        return self.compute_coefficients(np.array([value], dtype=float)).ravel()

    def compute_predictions(self, values: Vector, inputs: Matrix) -> Matrix:
        """Return the predictions (m, rows) at `inputs` (rows, columns)."""
        return self.design.predict(self.compute_coefficients(values), inputs)

    def compute_training_errors(self, values: Vector) -> Vector:
        """Return the training MSE (m,), with NaN for values below `min_value`."""
        is_accurate = values >= self.min_value
        residuals = self.compute_coefficients(values[is_accurate]) @ self.design.x.T
        residuals -= self.design.y
        errors = np.full(len(values), np.nan)
        errors[is_accurate] = np.einsum("ij,ij->i", residuals, residuals) / len(self.design.y)
        return errors

    def is_determined(self, values: Vector) -> Mask:
        """Return a mask (m,) of the values that the data determine, and so may be selected."""
        return np.ones(len(values), dtype=bool)


@dataclass(frozen=True, eq=False)
class PathBatch(ABC):
    """The coefficient paths of k problems. Each solution is a linear combination of `vectors`."""

    vectors: Matrix  # (k, s, d)

    @abstractmethod
    def compute_coefficients(self, values: Vector) -> Matrix:
        """Return a new array (k, m, d), with NaN where roundoff exceeds FIT_TOLERANCE."""

    def project_onto_rows(self, x: Matrix) -> Self:
        """Return paths whose coefficients are the t predictions at x (k, t, d)."""
        return replace(self, vectors=self.vectors @ x.mT)

    def can_evaluate(self, values: Vector) -> bool:
        """Return False if the solver stopped before it reached one of the values."""
        return True

    def is_determined(self, values: Vector) -> Mask:
        """Return a mask (m,) of the values that all k problems determine."""
        return np.ones(len(values), dtype=bool)


class LeaveOneOutShortcut(ABC):
    """Leave-one-out from one fit: row i's held-out residual is rᵢ/(1 − hᵢ), for leverage hᵢ.

    The formula fails as hᵢ approaches 1, so cross-validation refits the rows in `needs_refit`.
    """

    needs_refit: Mask  # (n,)

    @abstractmethod
    def compute_residuals(self, values: Vector, rows: slice) -> Matrix:
        """Return the held-out residuals (rows, m), with NaN where they are inaccurate."""

    def is_determined(self, values: Vector) -> Mask:
        """Return a mask (m,) of the values that the whole training set determines."""
        return np.ones(len(values), dtype=bool)


class ModelFamily(Protocol):
    """A fitting method with one hyperparameter.

    An implementation is a frozen dataclass, so that it can be a cache key. It subclasses this
    protocol, defines `id`, `hyperparameter`, `compute_path` and `fit_batch`, and overrides the
    other methods only where it has a faster algorithm.
    """

    id: ClassVar[str]
    hyperparameter: ClassVar[Hyperparameter]
    # Array elements per call of `fit_batch`. A solver with cancellation points may raise it.
    max_batch_size: ClassVar[int] = MAX_CHUNK_SIZE

    @abstractmethod
    def compute_path(self, design: DesignMatrix) -> CoefficientPath:
        """Do the work that all values share, and return the path that evaluates them."""

    @abstractmethod
    def fit_batch(self, problems: ProblemBatch, min_value: float) -> PathBatch:
        """Fit k problems, such as the training sets of k folds.

        The solver may skip values below `min_value`, if `PathBatch.can_evaluate` reports that.
        """

    def fit(self, design: DesignMatrix, value: float) -> Vector:
        """Return the coefficients (d,) at one value, for a caller that keeps no path."""
        return self.compute_path(design).compute_solution(value)

    @ignore_float_errors
    def refit_targets(self, design: DesignMatrix, targets: Matrix, value: float) -> Matrix:
        """Return coefficients (count, d) for the same X and each row of `targets` (count, n)."""
        x, centered = design.x, targets - targets.mean(axis=1, keepdims=True)
        if len(x) > 2 * x.shape[1]:  # One QR reduces every problem to d rows.
            q, x = np.linalg.qr(x)
            centered = centered @ q
        template, w = design.to_batch(), np.empty((len(targets), x.shape[1]))
        gram: Matrix = x.T @ x
        problem_size = max(1, x.size, self.estimate_workspace_size(x.shape[1]))
        for chunk in iterate_chunks(len(targets), problem_size, self.max_batch_size):
            report_progress(chunk.start / len(targets))
            y = centered[chunk]
            repeat_rows = partial(np.repeat, repeats=len(y), axis=0)
            problems = ProblemBatch(
                repeat_rows(x[None]),
                y,
                repeat_rows(template.column_norms),
                repeat_rows(template.relative_errors),
                repeat_rows(template.max_rank),
                template.is_polynomial,
                np.broadcast_to(gram, (len(y), *gram.shape)),
            )
            w[chunk] = self.fit_batch(problems, value).compute_coefficients(np.array([value]))[:, 0]
        return require_finite(w)

    def create_leave_one_out_shortcut(self, design: DesignMatrix) -> LeaveOneOutShortcut | None:
        """Return a shortcut if one is exact for this design; None makes every fold be refitted."""
        return None

    def compute_shrink_factors(self, singular_values: Vector, value: float) -> Vector | None:
        """Return the fraction (r,) kept of each singular direction; their sum is the df.

        Return None if the fit is not a linear filter of the SVD.
        """
        return None

    def compute_shrink_curve(self, singular_values: Vector, value: float, grid: Vector) -> Vector:
        """Return the fraction kept of a direction whose singular value is each one of `grid`."""
        factors = self.compute_shrink_factors(grid, value)
        return np.full(len(grid), np.nan) if factors is None else factors

    def estimate_workspace_size(self, feature_count: int) -> int:
        """Return the array elements that `fit_batch` needs per problem, beyond the size of X."""
        return 0

    def with_l2(self, l2: float) -> ModelFamily:
        """Return the family with a fixed penalty λ₂‖w‖², or itself if it has no λ₂."""
        return self

    def with_features(self, features: tuple[int, ...]) -> ModelFamily:
        """Return the family with features that the user chose, or itself if it takes none."""
        return self
