"""The lasso and elastic net paths."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.lasso import compute_lambda_max, compute_lasso_path
from regviz.model.penalty import Penalty, fit_coefficients
from tests.model.datasets import generate_linear_data


def test_elastic_net_matches_scikit_learn_and_equals_ridge_at_lambda_0():
    inputs, y = generate_linear_data(40, 8)
    design = build_design_matrix(inputs, y, Basis(8))
    estimator = ElasticNet(alpha=(5 + 2 * 3) / 40, l1_ratio=5 / (5 + 2 * 3), tol=1e-14).fit(
        design.x, y
    )
    assert fit_coefficients(design, Penalty("lasso", 5, 3)) == pytest.approx(estimator.coef_)
    assert fit_coefficients(design, Penalty("lasso", 0, 3)) == pytest.approx(
        fit_coefficients(design, Penalty("ridge", 6))
    )


def test_path_stops_at_end_lambda_and_extends_on_demand():
    design = build_design_matrix(*generate_linear_data(30, 8), Basis(8))
    end_lambda = compute_lambda_max(design) / 10
    partial_path, full_path = (
        compute_lasso_path(design, end_lambda=end_lambda),
        compute_lasso_path(design),
    )
    assert (
        partial_path.knots[-1],
        partial_path.min_value,
        full_path.knots[-1],
        full_path.min_value,
    ) == (end_lambda, 0, 0, 0)
    assert partial_path.knots[:-1] == pytest.approx(full_path.knots[full_path.knots > end_lambda])
    lambdas = np.array([0, end_lambda / 2, end_lambda, 2 * end_lambda, 20 * end_lambda])
    assert partial_path.compute_coefficients(lambdas) == pytest.approx(
        full_path.compute_coefficients(lambdas)
    )


def test_tied_features_enter_at_same_knot():
    inputs = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    path = compute_lasso_path(build_design_matrix(inputs, inputs.sum(axis=1), Basis(2)))
    assert path.knots == pytest.approx([4, 0])
    assert path.events == ((0, 0, True), (0, 1, True))
