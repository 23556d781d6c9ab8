"""105 ill-conditioned or degenerate problems, with reference values computed at 250 digits."""

import json
from pathlib import Path

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.lasso import compute_lambda_max, compute_lasso_path
from regviz.model.families.registry import get_family
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.model.penalty import Penalty, fit_coefficients
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import Folds
from regviz.model.validation.model_selection import summarize_fold_errors
from tests.model.degree_path import fit_all_degrees

CASES = json.loads(Path(__file__).with_name("hard_cases.json").read_text("utf-8"))["cases"]
# These unscaled powers are too ill-conditioned for float64. A full-rank polynomial fit does not
# depend on the unit of x, so they are fitted with x scaled to [−1, 1].
RESCALED_CASES = {"years_deg6_ols", "timestamps_deg2", "poly_01_n20_d15_ols_0"}


def parametrize_cases(predicate=lambda case: True):
    selected = [case for case in CASES if predicate(case)]
    return pytest.mark.parametrize("case", selected, ids=[case["name"] for case in selected])


def parse_case(case):
    inputs, y = np.array(case["X"], dtype=float), np.array(case["y"], dtype=float)
    center, scale = 0.0, 1.0
    if case["name"] in RESCALED_CASES:
        center, scale = (inputs.max() + inputs.min()) / 2, np.ptp(inputs) / 2
    basis = Basis(case["degree"] or inputs.shape[1], center, scale, case["standardize"])
    kind = "lasso" if case["model"] == "enet" else case["model"]
    return inputs, y, basis, Penalty(kind, case["lambda"], case.get("lambda2", 0.0))


def assert_fitted_values_close(fitted, expected, y):
    assert np.abs(fitted - expected).max() <= 1e-6 * y.std() + 1e-15 * np.abs(y).max()


def test_case_count_is_105():
    assert len(CASES) == 105


@parametrize_cases()
def test_fit_matches_fitted_values_coefficients_and_zeros(case):
    inputs, y, basis, penalty = parse_case(case)
    design, expected = build_design_matrix(inputs, y, basis), case["expected"]
    w = fit_coefficients(design, penalty)
    assert_fitted_values_close(design.predict(w, inputs), expected["fitted"], y)
    if case["name"] not in RESCALED_CASES and (expected["coef_unique"] or penalty.kind == "ols"):
        expected_w = np.array(expected["coef"])
        assert np.abs(w - expected_w).max() <= 1e-6 * np.abs(expected_w).max()
        if penalty.kind == "lasso":
            assert ((w == 0) == (expected_w == 0)).all()
    assert (w[design.is_constant] == 0).all()


@parametrize_cases(lambda case: case["model"] in ("lasso", "enet"))
def test_full_lasso_path_matches_reference(case):
    inputs, y, basis, penalty = parse_case(case)
    design, expected = build_design_matrix(inputs, y, basis), case["expected"]
    w = compute_lasso_path(design, penalty.l2).compute_coefficients(np.array([penalty.lam]))[0]
    assert_fitted_values_close(design.predict(w, inputs), expected["fitted"], y)
    assert compute_lambda_max(design) == pytest.approx(expected["lambda_max"], rel=1e-12, abs=0)
    if expected["coef_unique"]:
        assert np.count_nonzero(w) == expected["n_nonzero"]


@parametrize_cases(lambda case: case["model"] == "ols")
def test_highest_degree_of_nested_qr_matches_reference(case):
    inputs, y, basis, _ = parse_case(case)
    assert_fitted_values_close(
        fit_all_degrees(inputs, y, basis).predict_all_degrees(inputs)[-1],
        case["expected"]["fitted"],
        y,
    )


@parametrize_cases(lambda case: "cv" in case["expected"])
def test_cross_validation_matches_reference(case):
    inputs, y, basis, penalty = parse_case(case)
    expected = case["expected"]["cv"]
    labels, row_folds = np.unique(case["fold_id"], return_inverse=True)
    models = [("ridge", penalty.lam)] + [("ols", basis.degree)] * (penalty.kind == "ols")
    for kind, value in models:
        fits = fit_folds(get_family(kind), inputs, y, basis, Folds(row_folds, range(len(labels))))
        assert_fitted_values_close(fits.predict_held_out(value), expected["heldout_pred"], y)
        values = np.array([float(value)])
        errors = fits.compute_errors(values)
        scores = summarize_fold_errors(errors, None, "first")
        assert errors[:, 0] == pytest.approx(expected["fold_mse"], rel=1e-8)
        assert scores.mean[0] == pytest.approx(expected["mean_of_folds"], rel=1e-8)
        assert scores.standard_error[0] == pytest.approx(expected["se"], rel=1e-8)
        assert fits.is_determined(values)[0] == (
            kind == "ridge" or all(expected["fold_coef_unique"])
        )


@parametrize_cases(lambda case: case["name"] in RESCALED_CASES)
def test_unscaled_powers_raise_precision_error(case):
    inputs, y, basis, penalty = parse_case(case)
    with pytest.raises(NumericalPrecisionError):
        fit_coefficients(build_design_matrix(inputs, y, Basis(basis.degree)), penalty)
