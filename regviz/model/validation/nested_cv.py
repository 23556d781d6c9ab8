"""Selection among random feature subsets by CV, and nested CV's estimate of the selected error.

The experiment is repeated: `targets` has shape (repeats, n) and `subsets` has shape
(repeats, subset count, SUBSET_SIZE). All repeats share x, of shape (n, d).
"""

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.progress import report_progress
from regviz.model.randomness import create_random_stream

SUBSET_SIZE = 3


def draw_random_subsets(
    feature_count: int, repeat_count: int, subset_count: int, seed: int
) -> Indices:
    """Return feature indices (repeat_count, subset_count, SUBSET_SIZE), distinct in each subset."""
    shape = (repeat_count, subset_count, feature_count)
    sort_keys = create_random_stream(seed, "subsets").uniform(size=shape)
    return np.argsort(sort_keys, axis=-1)[..., :SUBSET_SIZE]


def compute_subset_errors(
    x: Matrix, targets: Matrix, subsets: Indices, test_x: Matrix, test_targets: Matrix
) -> Matrix:
    """Fit least squares on each subset, and return the test MSE (repeats, subset count).

    Three standardized columns are well-conditioned enough for the normal equations.
    """
    report_progress()
    means, target_means = x.mean(axis=0), targets.mean(axis=1, keepdims=True)
    sds = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    x, test_x = (x - means) / sds, (test_x - means) / sds
    matrix_index = (subsets[..., :, None], subsets[..., None, :])
    vector_index = (np.arange(len(targets))[:, None, None], subsets)
    # A tiny ridge penalty gives duplicate and constant columns their minimum-norm solution.
    gram: Matrix = x.T @ x + 1e-12 * len(x) * np.eye(x.shape[1])
    correlations: Matrix = ((targets - target_means) @ x)[vector_index]
    w = np.linalg.solve(gram[matrix_index], correlations[..., None])[..., 0]
    # ‖y − Xw‖² = yᵀy − 2wᵀXᵀy + wᵀXᵀXw, whose cost per subset is independent of the row count.
    test_targets = test_targets - target_means
    constant_term: Matrix = np.sum(test_targets**2, axis=1, keepdims=True)
    test_correlations: Matrix = (test_targets @ test_x)[vector_index]
    linear_term: Matrix = np.sum(w * test_correlations, axis=-1)
    quadratic_term: Matrix = np.einsum("rsi,rsij,rsj->rs", w, (test_x.T @ test_x)[matrix_index], w)
    squared_errors: Matrix = constant_term - 2 * linear_term + quadratic_term
    return np.maximum(squared_errors, 0) / len(test_x)


def compute_cv_errors(x: Matrix, targets: Matrix, subsets: Indices, row_folds: Indices) -> Matrix:
    """Return each subset's mean error over the folds, with shape (repeats, subset count)."""
    fold_errors = [
        _compute_held_out_errors(x, targets, subsets, row_folds == fold)
        for fold in np.unique(row_folds)
    ]
    cv_errors: Matrix = np.mean(fold_errors, axis=0)
    return cv_errors


def assign_inner_folds(fold_keys: Indices, k: int) -> Indices:
    """Return the inner fold of each outer training row: the rank of its fold key, modulo k."""
    return np.argsort(np.argsort(fold_keys)) % k


def compute_selected_errors(cv_errors: Matrix, errors: Matrix, subset_counts: Indices) -> Vector:
    """For each count, select by `cv_errors` among that many subsets and average their `errors`."""
    repeats = np.arange(len(cv_errors))
    selections = (cv_errors[:, :count].argmin(axis=1) for count in subset_counts)
    return np.array([errors[repeats, selected].mean() for selected in selections])


def compute_nested_cv_errors(
    x: Matrix, targets: Matrix, subsets: Indices, fold_keys: Indices, k: int, subset_counts: Indices
) -> Vector:
    """Select on each outer fold's training rows; return the mean test error for each count."""
    total = np.zeros(len(subset_counts))
    for fold in range(k):
        report_progress(fold / k)
        is_test = fold_keys % k == fold
        inner_folds = assign_inner_folds(fold_keys[~is_test], k)
        inner_errors = compute_cv_errors(x[~is_test], targets[:, ~is_test], subsets, inner_folds)
        test_errors = _compute_held_out_errors(x, targets, subsets, is_test)
        total += compute_selected_errors(inner_errors, test_errors, subset_counts)
    return total / k


def _compute_held_out_errors(x: Matrix, targets: Matrix, subsets: Indices, is_test: Mask) -> Matrix:
    return compute_subset_errors(
        x[~is_test], targets[:, ~is_test], subsets, x[is_test], targets[:, is_test]
    )
