"""Cross-validation, compared with a separate fit of each fold."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.registry import get_family
from regviz.model.families.ridge import RidgeFamily
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.model.penalty import Penalty, fit_coefficients
from regviz.model.progress import CancelledError, use_progress_callback
from regviz.model.validation import cross_validation
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import (
    Folds,
    generate_fold_keys,
    split_hold_out,
    split_k_fold,
    split_leave_one_out,
    split_time_ordered,
)
from tests.model.datasets import generate_sine_data
from tests.model.oracles import compute_held_out_ridge_residual, predict_exact_polynomial

FAMILY_IDS = ["ols", "ridge", "lasso"]


SCHEMES = {
    "k-fold": lambda x: split_k_fold(generate_fold_keys(len(x), 7, seed=1), 7),
    "leave-one-out": lambda x: split_leave_one_out(len(x)),
    "k = n": lambda x: split_k_fold(generate_fold_keys(len(x), len(x), seed=1), len(x)),
    "hold-out": lambda x: split_hold_out(generate_fold_keys(len(x), 4, seed=1), 4),
    "time-ordered": lambda x: split_time_ordered(x, 3),
}


def assert_matches_separate_fits(inputs, y, basis, folds, family_id, l2=0.0):
    degrees = [0.0, 2.0, float(basis.degree)]
    values = np.array(degrees if family_id == "ols" else [0.0, 0.01, 3.0])
    fits = fit_folds(get_family(family_id, l2), inputs, y, basis, folds)
    errors = fits.compute_errors(values)
    for column, value in enumerate(values):
        fold_basis, penalty = basis, Penalty(family_id, value, l2)
        if family_id == "ols":
            fold_basis, penalty = replace(basis, degree=int(value)), Penalty("ols")
        held_out = np.full(len(y), np.nan)
        for row, fold in enumerate(folds.test_folds):
            is_train, is_test = folds.get_train_mask(fold), folds.get_test_mask(fold)
            design = build_design_matrix(inputs[is_train], y[is_train], fold_basis)
            fitted = design.predict(fit_coefficients(design, penalty), inputs)
            held_out[is_test] = fitted[is_test]
            assert errors[row, column] == pytest.approx(np.mean((y - fitted)[is_test] ** 2))
        assert fits.predict(fold, value, inputs) == pytest.approx(fitted)
        assert fits.predict_held_out(value) == pytest.approx(held_out, nan_ok=True)


@pytest.mark.parametrize("family_id", FAMILY_IDS)
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(("n", "column_count", "degree"), [(23, 1, 4), (9, 12, 12)])
def test_small_data_matches_separate_fits(family_id, scheme, standardize, n, column_count, degree):
    inputs, y = generate_sine_data(n, column_count)
    basis, folds = Basis(degree, standardize=standardize), SCHEMES[scheme](inputs[:, 0])
    # Without λ₂, the lasso on two training rows has many solutions.
    assert_matches_separate_fits(inputs, y, basis, folds, family_id, l2=0.1 * (column_count > n))


@pytest.mark.parametrize("family_id", FAMILY_IDS)
@pytest.mark.parametrize("scheme", ["k-fold", "time-ordered"])
@pytest.mark.parametrize("variant", ["none", "constant in one fold", "outlier", "powers"])
def test_tall_data_matches_separate_fits(family_id, scheme, variant):
    inputs, y = generate_sine_data(2000, 1 if variant == "powers" else 9)
    folds = SCHEMES[scheme](np.arange(2000.0) if variant == "powers" else inputs[:, 0])
    if variant == "constant in one fold":
        inputs[folds.get_train_mask(3), 1] = 0.1
    if variant == "outlier":
        inputs[folds.get_test_mask(3).argmax(), 1] = 1e9
    assert_matches_separate_fits(
        inputs, y, Basis(12 if variant == "powers" else 9), folds, family_id
    )


@pytest.mark.parametrize("family_id", FAMILY_IDS)
def test_polynomial_extrapolation_beyond_training_range_is_accurate(family_id):
    """The fold trains on x < 0.1, with a condition number of 1e8, and predicts values up to 3e6.

    A separate float64 fit loses as many digits, so the reference uses 80-digit arithmetic.
    """
    inputs, y = generate_sine_data(2000, 1)
    folds = split_time_ordered(y, 3)
    is_train, is_test = folds.get_train_mask(1), folds.get_test_mask(1)
    expected = predict_exact_polynomial(inputs[is_train], y[is_train], 12, inputs)
    fits = fit_folds(get_family(family_id), inputs, y, Basis(12), folds)
    value = 12.0 if family_id == "ols" else 0.0
    assert fits.predict(1, value, inputs[is_train]) == pytest.approx(expected[is_train], rel=1e-8)
    max_error = np.abs(fits.predict_held_out(value) - expected)[is_test].max()
    assert max_error < 1e-6 * expected[is_test].std()


def test_leave_one_out_with_given_design_matches_refits():
    inputs, y = generate_sine_data(12, 20)
    basis, lambdas = Basis(20, standardize=False), np.array([0.01, 3.0])
    design = build_design_matrix(inputs, y, basis)
    fits = fit_folds(RidgeFamily(), inputs, y, basis, split_leave_one_out(12), design=design)
    expected = [
        [compute_held_out_ridge_residual(inputs, y, lam, row) for lam in lambdas]
        for row in range(12)
    ]
    assert fits.compute_errors(lambdas) == pytest.approx(np.square(expected))


@pytest.mark.parametrize("family_id", ["ols", "ridge"])
def test_leave_one_out_refits_row_with_leverage_1(family_id):
    inputs, y = generate_sine_data(25, 5)
    inputs[:, 2], inputs[:, 4] = np.arange(25) == 7, inputs[:, 0]
    basis, folds = Basis(5, standardize=False), split_leave_one_out(25)
    assert_matches_separate_fits(inputs, y, basis, folds, family_id)
    fits = fit_folds(get_family(family_id), inputs, y, basis, folds)
    is_determined = fits.is_determined(np.arange(6.0))
    assert is_determined.tolist() == [True] * 3 + [family_id == "ridge"] * 3


@pytest.mark.parametrize("family_id", FAMILY_IDS)
def test_paths_projected_onto_test_rows_match_separate_fits(family_id, monkeypatch):
    monkeypatch.setattr(cross_validation, "MAX_STORED_COEFFICIENTS", 80)
    inputs, y = generate_sine_data(12, 6)
    assert_matches_separate_fits(
        inputs, y, Basis(6), split_k_fold(generate_fold_keys(12, 5, seed=0), 5), family_id
    )


@pytest.mark.parametrize("family_id", ["ols", "ridge"])
def test_leave_one_out_memory_is_linear_in_row_count(family_id):
    inputs, y = generate_sine_data(50_000, 3)
    tracemalloc.start()
    fits = fit_folds(
        get_family(family_id), inputs, y, Basis(3, standardize=False), split_leave_one_out(len(y))
    )
    errors = fits.compute_errors(np.arange(4.0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert errors.shape == (50_000, 4)
    assert peak < 20 * inputs.nbytes


def test_lambda_below_min_value_refits_lasso_folds():
    inputs, y = generate_sine_data(20, 4)
    folds, lambdas = split_k_fold(generate_fold_keys(20, 5, seed=0), 5), np.array([0.0, 0.1, 2.0])
    partial_fits, full_fits = (
        fit_folds(LassoFamily(), inputs, y, Basis(4), folds, min_value) for min_value in (1, 0)
    )
    assert partial_fits.compute_errors(lambdas) == pytest.approx(full_fits.compute_errors(lambdas))


@pytest.mark.parametrize(
    ("family_id", "values"), [("ols", [1, 8]), ("ridge", [1, 0]), ("lasso", [1, 0])]
)
def test_inaccurate_value_gives_nan_errors_and_raises_for_predictions(family_id, values):
    years, y = np.arange(2000.0, 2020.0)[:, None], generate_sine_data(20, 1)[1]
    folds = split_k_fold(generate_fold_keys(20, 4, seed=0), 4)
    fits = fit_folds(get_family(family_id), years, y, Basis(8), folds)
    errors = fits.compute_errors(np.array(values, dtype=float))
    assert np.isnan(errors).tolist() == [[False, True]] * 4
    with pytest.raises(NumericalPrecisionError):
        fits.predict_held_out(values[1])


@pytest.mark.parametrize("family_id", FAMILY_IDS)
def test_progress_callback_cancels_fit(family_id):
    def raise_cancelled(fraction):
        raise CancelledError

    with use_progress_callback(raise_cancelled), pytest.raises(CancelledError):
        fit_folds(
            get_family(family_id), *generate_sine_data(20, 3), Basis(3), split_leave_one_out(20)
        )


def test_only_test_folds_are_evaluated():
    inputs, y = generate_sine_data(12, 3)
    assert_matches_separate_fits(inputs, y, Basis(3), Folds(np.arange(12) % 4, (3, 1)), "ridge")
