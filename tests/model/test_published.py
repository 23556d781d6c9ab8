"""Certified values from NIST, and tables from books and papers."""

import csv
import json

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.families.lasso import compute_lasso_path
from regviz.model.families.ridge import compute_degrees_of_freedom
from regviz.model.penalty import Penalty, fit_coefficients
from tests.model.degree_path import fit_all_degrees
from tests.support.reference_data import get_reference_path


def load_table(name):
    return np.loadtxt(get_reference_path(name), delimiter=",", skiprows=1)


def load_published_values(name):
    return json.loads(get_reference_path("published.json").read_text("utf-8"))[name]


def build_midrange_basis(inputs, degree):
    return Basis(degree, (inputs.max() + inputs.min()) / 2, np.ptp(inputs) / 2)


@pytest.mark.parametrize(
    ("name", "degree", "digits"),
    [
        ("Filip", 10, 12),
        ("Longley", 6, 12),
        ("Pontius", 2, 12),
        ("Wampler1", 5, 8),
        ("Wampler5", 5, 7),
    ],
)
def test_nist_coefficients_match_certified_digits(name, degree, digits):
    data = load_table(f"nist_{name.lower()}.csv")
    rows = csv.DictReader(get_reference_path("nist_certified.csv").read_text("utf-8").splitlines())
    certified = [float(row["estimate"]) for row in rows if row["dataset"] == name]
    design = build_design_matrix(data[:, 1:], data[:, 0], build_midrange_basis(data[:, 1:], degree))
    actual = np.append(*design.compute_raw_coefficients(fit_coefficients(design, Penalty("ols"))))
    assert actual == pytest.approx(certified, rel=10.0**-digits, abs=0)


def fit_prostate(penalty, standardize):
    """Return the design, the raw coefficients, and the test error with its standard error."""
    data = load_table("prostate.csv")
    z = (data[:, :8] - data[:, :8].mean(axis=0)) / data[:, :8].std(axis=0, ddof=1)
    y, is_train = data[:, 8], data[:, 9] == 1
    design = build_design_matrix(z[is_train], y[is_train], Basis(8, standardize=standardize))
    w = fit_coefficients(design, penalty)
    squared_errors = (y[~is_train] - design.predict(w, z[~is_train])) ** 2
    error = squared_errors.mean(), squared_errors.std(ddof=1) / np.sqrt(len(squared_errors))
    return design, np.append(*design.compute_raw_coefficients(w)), error


@pytest.mark.parametrize(
    ("name", "penalty"), [("least_squares", Penalty("ols")), ("lasso", Penalty("lasso", 14.01))]
)
def test_prostate_matches_all_printed_digits(name, penalty):
    expected = load_published_values("prostate")[name]
    _, coefficients, error = fit_prostate(penalty, standardize=True)
    assert coefficients == pytest.approx(expected["coef"], abs=5e-4)
    assert ((coefficients == 0) == (np.array(expected["coef"]) == 0)).all()
    assert error == pytest.approx((expected["test_mse"], expected["test_se"]), abs=5e-4)


def test_prostate_ridge_matches_except_for_fixed_intercept():
    expected = load_published_values("prostate")["ridge"]
    design, coefficients, error = fit_prostate(Penalty("ridge", 24), standardize=False)
    differences_in_thousandths = np.rint(1000 * coefficients) - np.rint(
        1000 * np.array(expected["coef"])
    )
    assert np.abs(differences_in_thousandths[1:]).max() <= 2
    assert (coefficients[0], error[0]) == pytest.approx((2.464, 0.490), abs=5e-4)
    df = compute_degrees_of_freedom(compute_svd(design).singular_values, np.array([24.0]))
    assert df == pytest.approx([5], abs=0.05)


def test_diabetes_lasso_path_matches_twelve_published_steps():
    expected = load_published_values("diabetes")
    inputs, y = load_diabetes(scaled=False, return_X_y=True)
    path = compute_lasso_path(build_design_matrix(inputs, y, Basis(10)))
    column_norm = np.sqrt(len(y))
    assert path.knots / column_norm == pytest.approx(expected["knots"], rel=1e-10)
    assert [(j + 1) * (1 if is_entering else -1) for _, j, is_entering in path.events] == expected[
        "actions"
    ]
    assert [knot for knot, _, _ in path.events] == list(range(12))
    assert np.abs(path.coefficients[-1]).sum() * column_norm == pytest.approx(
        expected["l1_norm_at_zero"]
    )


@pytest.mark.parametrize(("degree", "tolerance"), [(0, 0.005), (1, 0.005), (3, 0.005), (9, 0.13)])
def test_polynomial_coefficients_match_bishop(degree, tolerance):
    expected = load_published_values("prml")["coefficients"][str(degree)]
    data = load_table("prml_curvefitting.csv")
    inputs, y = data[:, :1], data[:, 1]
    design = build_design_matrix(inputs, y, build_midrange_basis(inputs, degree))
    assert np.append(
        *design.compute_raw_coefficients(fit_coefficients(design, Penalty("ols")))
    ) == pytest.approx(expected, abs=tolerance)
    degree_path = fit_all_degrees(inputs, y, build_midrange_basis(inputs, 9))
    actual = np.append(
        *degree_path.design.compute_raw_coefficients(degree_path.coefficients[degree])
    )
    assert actual[: degree + 1] == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(
    ("name", "penalty", "coefficient_tolerance", "error_tolerance"),
    [
        ("best_subset", Penalty("best-subset", 2), 5e-4, 5e-4),
        ("pcr", Penalty("pcr", 7), 6e-3, 1e-3),
    ],
)
def test_prostate_subset_and_components_match(
    name, penalty, coefficient_tolerance, error_tolerance
):
    expected = load_published_values("prostate")[name]
    _, coefficients, error = fit_prostate(penalty, standardize=True)
    assert coefficients[1:] == pytest.approx(expected["coef"][1:], abs=coefficient_tolerance)
    assert ((coefficients == 0) == (np.array(expected["coef"]) == 0)).all()
    assert error[0] == pytest.approx(expected["test_mse"], abs=error_tolerance)
