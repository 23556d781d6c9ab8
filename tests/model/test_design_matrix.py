"""Centering, standardization and the SVD of the design matrix."""

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.model.penalty import Penalty, fit_coefficients
from tests.model.datasets import generate_linear_data

PENALTIES = [Penalty("ols"), Penalty("ridge", 1), Penalty("lasso", 0.1), Penalty("lasso", 0.1, 1)]


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(
    ("x", "degree"), [([3.0], 5), ([0.1] * 7, 20), ([1.0, 2.0, 4.0], 0)], ids=str
)
def test_fit_without_varying_features_is_mean_of_y(x, degree, penalty):
    y = np.arange(len(x)) + 2.0
    design = build_design_matrix(np.array(x)[:, None], y, Basis(degree))
    w = fit_coefficients(design, penalty)
    assert w.tolist() == [0.0] * degree
    assert design.predict(w, np.array([[9.0]])) == pytest.approx([y.mean()])


@pytest.mark.parametrize("x", [(0.1, 0.7), (2000.1, 2000.7)])
def test_even_powers_are_constant_on_two_points_despite_rounded_center(x):
    inputs, y = np.array(x)[:, None], np.array([1.0, 2.0])
    design = build_design_matrix(inputs, y, Basis(4, sum(x) / 2, (x[1] - x[0]) / 2))
    assert design.is_constant.tolist() == [False, True, False, True]
    assert fit_coefficients(design, Penalty("ols")) == pytest.approx([0.25, 0, 0.25, 0])


def test_fahrenheit_and_celsius_are_collinear():
    inputs, y = generate_linear_data(30, 2)
    inputs[:, 1] = inputs[:, 0] / 100 * 1.8 + 32
    w = fit_coefficients(build_design_matrix(inputs, y, Basis(2)), Penalty("ols"))
    assert w[0] == pytest.approx(w[1])


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("penalty", PENALTIES)
def test_standardized_fit_is_invariant_to_column_scale(scale, penalty):
    inputs, y = generate_linear_data(12, 3)
    expected = fit_coefficients(build_design_matrix(inputs, y, Basis(3)), penalty)
    inputs[:, 1] *= scale
    assert fit_coefficients(build_design_matrix(inputs, y, Basis(3)), penalty) == pytest.approx(
        expected
    )


def test_overflow_raises_precision_error():
    with pytest.raises(NumericalPrecisionError):
        build_design_matrix(np.array([[1.0], [1e20]]), np.zeros(2), Basis(20))
    design = build_design_matrix(*generate_linear_data(30, 1), Basis(20))
    with pytest.raises(NumericalPrecisionError):
        design.predict(np.ones(20), np.array([[1e20]]))


@pytest.mark.parametrize(("columns", "degree"), [(1, 9), (2, 2)])
def test_right_vectors_keep_their_signs_while_point_moves(columns, degree):
    x = np.linspace(-1, 1, 10)
    inputs, right_vectors = np.column_stack([x, x + x**2])[:, :columns], []
    for position in np.linspace(-0.5, -0.15, 60):
        inputs[3, 0] = position
        right_vectors.append(
            compute_svd(build_design_matrix(inputs, x, Basis(degree))).right_vectors
        )
    assert (np.vecdot(right_vectors[1:], right_vectors[:-1]) > 0.9).all()
