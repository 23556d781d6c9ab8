"""Cross-validation on pure noise, with features selected before the split or inside each fold."""

from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.progress import report_progress
from regviz.model.randomness import create_random_stream

ROW_COUNT, FOLD_COUNT, REPEAT_COUNT = 50, 5, 200
CANDIDATE_COUNTS = (10, 20, 50, 100, 200, 500)
MAX_SELECTED_COUNT = CANDIDATE_COUNTS[0]

# The rows are independent, so consecutive folds are as good as shuffled ones.
_IS_TEST_ROW = np.arange(ROW_COUNT) * FOLD_COUNT // ROW_COUNT == np.arange(FOLD_COUNT)[:, None]
# For each fold, its training rows followed by its test rows.
_ROW_ORDERS = np.argsort(_IS_TEST_ROW, axis=1, kind="stable")
_TRAINING_COUNT = ROW_COUNT - ROW_COUNT // FOLD_COUNT


class LeakageErrors(NamedTuple):
    """CV errors of shape (..., len(CANDIDATE_COUNTS), MAX_SELECTED_COUNT).

    Entry [i, j] keeps the j + 1 best of the first CANDIDATE_COUNTS[i] features.
    """

    outside: Matrix  # selected once, on all rows
    inside: Matrix  # selected in each fold, on its training rows


def simulate_leakage(seed: int) -> LeakageErrors:
    """Return the errors of REPEAT_COUNT tables of standard normal noise, along the first axis."""
    stream, repeats = create_random_stream(seed, "leakage"), []
    for index in range(REPEAT_COUNT):
        report_progress(index / REPEAT_COUNT)
        table = stream.standard_normal((ROW_COUNT, CANDIDATE_COUNTS[-1] + 1))
        repeats.append(compute_leakage_errors(table[:, 1:], table[:, 0]))
    return LeakageErrors(*np.stack(repeats, axis=1))


def compute_leakage_errors(x: Matrix, y: Vector) -> LeakageErrors:
    """Cross-validate least squares on the columns of `x` that are most correlated with `y`."""
    # Row 0 weights all rows, and row 1 + i the training rows of fold i.
    weights = np.vstack([np.ones(ROW_COUNT), ~_IS_TEST_ROW])
    row_counts = weights.sum(axis=1, keepdims=True)
    centered_y = weights * (y - weights @ y[:, None] / row_counts)
    scores = (centered_y @ x) ** 2 / (weights @ x**2 - (weights @ x) ** 2 / row_counts)
    rankings = np.argsort(-scores, axis=1)
    selected = np.stack([
        rankings[rankings < count].reshape(-1, count)[:, :MAX_SELECTED_COUNT]
        for count in CANDIDATE_COUNTS
    ])  # fmt: skip
    columns = np.stack([selected[:, [0] * FOLD_COUNT], selected[:, 1:]])
    features = x[_ROW_ORDERS[:, None], columns[..., None]]
    return LeakageErrors(*_compute_nested_errors(features, y[_ROW_ORDERS]))


def _compute_nested_errors(features: Matrix, targets: Matrix) -> Matrix:
    """Return the CV error of each prefix of `features` (..., folds, d, rows), as (..., d)."""
    features = features - features[..., :_TRAINING_COUNT].mean(axis=-1, keepdims=True)
    targets = targets - targets[:, :_TRAINING_COUNT].mean(axis=-1, keepdims=True)
    training = features[..., :_TRAINING_COUNT]
    # These features are orthonormal on the training rows, so each adds one term to the fit.
    basis = np.linalg.inv(np.linalg.cholesky(training @ training.mT)) @ features
    coefficients = basis[..., :_TRAINING_COUNT] @ targets[:, :_TRAINING_COUNT, None]
    predictions = np.cumsum(coefficients * basis[..., _TRAINING_COUNT:], axis=-2)
    errors: Matrix = ((predictions - targets[:, None, _TRAINING_COUNT:]) ** 2).mean(axis=(-3, -1))
    return errors
