"""The chapter's hand-computed values for its four apartments."""

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.families.lasso import compute_lambda_max, compute_lasso_path
from regviz.model.families.least_squares import LeastSquaresFamily
from regviz.model.families.ridge import (
    compute_degrees_of_freedom,
    compute_ridge_coefficients,
    compute_shrink_factors,
)
from regviz.model.penalty import Penalty, fit_coefficients
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import split_leave_one_out
from regviz.model.validation.model_selection import summarize_fold_errors
from tests.model.degree_path import fit_all_degrees

AREAS = np.array([[40.0], [60.0], [80.0], [100.0]])
PRICES = np.array([1.5, 2.1, 2.4, 3.0])
LAMBDAS = np.array([0.0, 1.0, 4.0, 4.8, 20.0])


def build_basis(degree):
    return Basis(degree, center=70, scale=10, standardize=False)


LINEAR_DESIGN = build_design_matrix(AREAS, PRICES, build_basis(1))


def test_linear_fit_coefficients():
    w = fit_coefficients(LINEAR_DESIGN, Penalty("ols"))
    assert (LINEAR_DESIGN.compute_intercept(w), *w) == pytest.approx((2.25, 0.24))
    assert np.append(*LINEAR_DESIGN.compute_raw_coefficients(w)) == pytest.approx([0.57, 0.024])


def test_cubic_fit_coefficients_and_predictions():
    design = build_design_matrix(AREAS, PRICES, build_basis(3))
    w = fit_coefficients(design, Penalty("ols"))
    assert (design.compute_intercept(w), *w) == pytest.approx((2.25, 0.1375, 0, 0.0125))
    assert design.predict(w, np.array([[20.0], [10.0]])) == pytest.approx([0, -1.275])


def test_training_errors_by_degree():
    fits = fit_all_degrees(AREAS, PRICES, build_basis(20))
    assert fits.training_errors == pytest.approx([0.2925, 0.0045, 0.0045] + [0] * 18)
    assert fits.has_full_rank.tolist() == [True] * 4 + [False] * 17


@pytest.mark.parametrize(("price_increase", "expected"), [(0.0, [3.45, 4.5]), (0.1, [3.5, 3.9])])
def test_raising_third_price_changes_cubic_prediction_at_120(price_increase, expected):
    fits = fit_all_degrees(AREAS, PRICES + np.array([0, 0, price_increase, 0]), build_basis(3))
    assert fits.predict_all_degrees(np.array([[120.0]]))[[1, 3], 0] == pytest.approx(expected)


def test_ridge_slope_shrink_factor_and_df():
    svd = compute_svd(LINEAR_DESIGN)
    values = svd.singular_values
    assert values == pytest.approx([20**0.5])
    assert compute_ridge_coefficients(svd, LAMBDAS)[:, 0] == pytest.approx(4.8 / (20 + LAMBDAS))
    assert compute_shrink_factors(values, LAMBDAS)[:, 0] == pytest.approx(20 / (20 + LAMBDAS))
    assert compute_degrees_of_freedom(values, LAMBDAS) == pytest.approx(20 / (20 + LAMBDAS))


def test_standardized_ridge_slope_halves_at_lambda_4():
    design = build_design_matrix(AREAS, PRICES, Basis(1))
    assert design.compute_raw_coefficients(fit_coefficients(design, Penalty("ridge", 4)))[
        1
    ] == pytest.approx([0.012])


def test_lasso_slope_is_exactly_zero_from_lambda_4_8():
    path = compute_lasso_path(LINEAR_DESIGN)
    assert compute_lambda_max(LINEAR_DESIGN) == pytest.approx(4.8)
    assert path.compute_coefficients(LAMBDAS)[:3, 0] == pytest.approx((4.8 - LAMBDAS[:3]) / 20)
    assert path.compute_coefficients(LAMBDAS)[3:, 0].tolist() == [0.0, 0.0]
    assert fit_coefficients(LINEAR_DESIGN, Penalty("lasso", 4.8)).tolist() == [0.0]
    assert path.events == ((0, 0, True),)


def test_leave_one_out_selects_degree_1():
    fits = fit_folds(LeastSquaresFamily(), AREAS, PRICES, build_basis(3), split_leave_one_out(4))
    degrees = np.arange(4.0)
    assert fits.predict_held_out(1) == pytest.approx([1.6, 1.971, 2.529, 2.9], abs=5e-4)
    assert fits.predict_held_out(2) == pytest.approx([2.1, 1.9, 2.6, 2.4])
    assert fits.is_determined(degrees).tolist() == [True, True, True, False]
    scores = summarize_fold_errors(
        fits.compute_errors(degrees), fits.is_determined(degrees), "first"
    )
    assert scores.mean[1:3] == pytest.approx([13 / 980, 0.2])
    assert (scores.best_index, scores.one_se_index) == (1, 1)
