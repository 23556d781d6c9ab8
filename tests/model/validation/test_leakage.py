"""The leakage experiment, against a plain loop and independently simulated means."""

import numpy as np
import pytest

from regviz.model.validation.leakage import (
    CANDIDATE_COUNTS,
    compute_leakage_errors,
    simulate_leakage,
)


def cross_validate(x, y, selected_count, selects_inside):
    errors = []
    for test_rows in np.arange(50).reshape(5, 10):
        training_rows = np.setdiff1d(np.arange(50), test_rows)
        rows = training_rows if selects_inside else np.arange(50)
        correlations = np.corrcoef(y[rows], x[rows].T)[0, 1:]
        columns = np.argsort(-np.abs(correlations))[:selected_count]
        features = np.column_stack([np.ones(50), x[:, columns]])
        w = np.linalg.lstsq(features[training_rows], y[training_rows])[0]
        errors.append(np.mean((features[test_rows] @ w - y[test_rows]) ** 2))
    return np.mean(errors)


@pytest.mark.parametrize("selected_count", [1, 4, 10])
def test_errors_match_a_plain_loop(selected_count):
    rng = np.random.default_rng(selected_count)
    x, y = rng.normal(size=(50, 500)), rng.normal(size=50)
    for errors, selects_inside in zip(compute_leakage_errors(x, y), (False, True), strict=True):
        expected = [
            cross_validate(x[:, :count], y, selected_count, selects_inside)
            for count in CANDIDATE_COUNTS
        ]
        assert errors[:, selected_count - 1] == pytest.approx(expected)


def test_means_match_the_reference_within_two_standard_errors():
    outside, inside = simulate_leakage(0)
    assert outside[:, -1, -1].mean() == pytest.approx(0.61, abs=0.025)
    assert inside[:, -1, -1].mean() == pytest.approx(1.45, abs=0.06)
    assert inside.mean(axis=0).min() > 1
