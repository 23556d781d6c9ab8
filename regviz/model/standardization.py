"""Centering and standardization of the augmented matrix [features, y], per training set."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.linalg.precision import (
    EPSILON,
    compute_column_norms,
    replace_zeros_with_ones,
    require_finite,
)
from regviz.model.linalg.problem_batch import ProblemBatch


@dataclass(frozen=True, eq=False)
class Scaler:
    """The means and divisors of [features, y] in k training sets, each of shape (k, 1, d + 1).

    A mean is stored as origin + offset, where the origin is a training row. A constant column
    then centers to exactly 0, and a column with a large mean keeps its significant digits.
    """

    origin: Matrix
    offset: Matrix
    divisors: Matrix

    @property
    def means(self) -> Matrix:
        return self.origin + self.offset

    def select_training_set(self, index: int) -> Scaler:
        """Return the scaler of one training set, with k = 1."""
        return Scaler(self.origin[[index]], self.offset[[index]], self.divisors[[index]])

    def transform(self, features: Matrix) -> Matrix:
        """Center and scale features of shape (n, d) or (k, n, d); return shape (k, n, d)."""
        scaled = features - self.origin[..., :-1]
        scaled -= self.offset[..., :-1]
        scaled /= self.divisors[..., :-1]
        return scaled


def build_augmented_matrix(inputs: Matrix, y: Vector, basis: Basis) -> Matrix:
    """Return the uncentered columns [features, y], with shape (n, d + 1)."""
    return np.concatenate([basis.expand_inputs(inputs), y[:, None]], axis=1, dtype=float)


def standardize_training_sets(
    augmented: Matrix, train_masks: Mask, basis: Basis, is_polynomial: bool
) -> tuple[Scaler, ProblemBatch]:
    """Center `augmented` (n, d + 1) on the rows of each of the `train_masks` (k, n).

    If `basis.standardize`, also divide each feature by its population standard deviation. The
    rows outside a training set are 0 in its problem.
    """
    row_weights = train_masks.astype(float)
    row_counts: Matrix = row_weights.sum(axis=1)[:, None]
    origin = augmented[train_masks.argmax(axis=1), None]
    centered = augmented - origin
    offset: Matrix = row_weights[:, None] @ centered / row_counts[:, None]
    centered -= offset
    if not train_masks.all():
        centered[~train_masks] = 0.0
    norms = require_finite(compute_column_norms(centered))[:, :-1]
    sds: Matrix = norms / np.sqrt(row_counts)
    mean_sd_ratios: Matrix = np.abs(origin + offset)[:, 0, :-1] / replace_zeros_with_ones(sds)
    if is_polynomial and mean_sd_ratios.max(initial=0.0) > 1e9:
        # On two points at ±u, the even powers are constant up to the roundoff of `basis.center`.
        is_nonconstant = ~((mean_sd_ratios > 1e9) & (mean_sd_ratios[:, :1] < 1e3))
        centered[..., :-1] *= is_nonconstant[:, None]
        norms, sds = norms * is_nonconstant, sds * is_nonconstant
        mean_sd_ratios = mean_sd_ratios * is_nonconstant
    divisors = np.ones_like(origin)
    if basis.standardize:
        divisors[:, 0, :-1] = replace_zeros_with_ones(sds)
        centered /= divisors
        norms = np.sqrt(row_counts) * (sds > 0)
    mean_sd_ratios = mean_sd_ratios * (sds > 0)
    problems = ProblemBatch(
        x=centered[..., :-1],
        y=centered[..., -1],
        column_norms=norms,
        relative_errors=estimate_relative_errors(mean_sd_ratios, row_counts, basis, is_polynomial),
        max_rank=_compute_max_rank(augmented, train_masks, is_polynomial),
        is_polynomial=is_polynomial,
    )
    return Scaler(origin, offset, divisors), problems


def estimate_relative_errors(
    mean_sd_ratios: Matrix, row_counts: Matrix, basis: Basis, is_polynomial: bool
) -> Matrix:
    """Return each centered column's relative roundoff error (k, d), given its |mean|/sd.

    An untransformed input column is exact, but gets a tolerance of up to 1e-12, so that °F and
    °C count as collinear. The tolerance grows with `row_counts` (k, 1): in long sums of repeated
    values, such as one-hot columns, roundoff accumulates and would increase the numerical rank.
    """
    relative_errors = EPSILON * (1.0 + mean_sd_ratios)
    is_identity = (basis.degree, basis.center, basis.scale) == (1, 0.0, 1.0)
    if not is_polynomial or (is_identity and basis.kind != "cosine"):
        excess_rows: Matrix = np.maximum(row_counts - 64, 0)
        summation_errors: Matrix = EPSILON * np.sqrt(excess_rows)
        return np.minimum(relative_errors + summation_errors, 1e-12)
    return relative_errors


def _compute_max_rank(augmented: Matrix, train_masks: Mask, is_polynomial: bool) -> Indices:
    """Return min(n − 1, d) for each training set. For a polynomial, n counts distinct inputs."""
    if is_polynomial:
        order = augmented[:, 0].argsort()
        u = augmented[order, 0]
        is_distinct = u[1:] != u[:-1]
        if not is_distinct.all():
            group_starts = np.flatnonzero(np.concatenate([[True], is_distinct]))
            train_masks = np.logical_or.reduceat(train_masks[:, order], group_starts, axis=1)
    ranks: Indices = np.minimum(train_masks.sum(axis=1) - 1, augmented.shape[1] - 1)
    return ranks
