"""Hyperparameter selection from fold errors: the minimum and the one-standard-error rule."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.families.hyperparameter import SimplestEnd
from regviz.model.linalg.precision import compute_column_norms, ignore_float_errors


@dataclass(frozen=True, eq=False)
class CVScores:
    """The CV estimates of m candidates. The indices are None if no candidate is eligible."""

    mean: Vector  # (m,)
    standard_error: Vector  # (m,): the sd of the k fold errors (ddof = 1), divided by √k
    best_index: int | None
    one_se_index: int | None  # the simplest candidate within one standard error of the best


@ignore_float_errors
def summarize_fold_errors(
    fold_errors: Matrix, is_eligible: Mask | None, simplest_end: SimplestEnd
) -> CVScores:
    """Average `fold_errors` (k, m) and select among the eligible candidates (all, if None).

    Ties go to the candidate nearest `simplest_end`.
    """
    k = len(fold_errors)
    mean = fold_errors.sum(axis=0) / k
    standard_error = compute_column_norms(fold_errors - mean) / np.sqrt(k * max(k - 1, 1))
    is_selectable = np.isfinite(mean) if is_eligible is None else np.isfinite(mean) & is_eligible
    if not is_selectable.any():
        return CVScores(mean, standard_error, None, None)
    simplest_index = 0 if simplest_end == "first" else -1
    # The errors of perfect fits are roundoff, on the scale of ε² times the simplest model's error.
    tolerance = 1e-22 * mean[is_selectable][simplest_index]

    def find_simplest_within(max_error: float) -> int:
        is_within = is_selectable & (mean <= max_error * (1 + 1e-10) + tolerance)
        return int(np.flatnonzero(is_within)[simplest_index])

    best_index = find_simplest_within(mean[is_selectable].min())
    one_se_index = find_simplest_within(mean[best_index] + standard_error[best_index])
    return CVScores(mean, standard_error, best_index, one_se_index)
