"""The limits of float64, as each solver reports them."""

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.families.lasso import compute_lasso_path
from regviz.model.families.ridge import compute_ridge_coefficients
from regviz.model.linalg.precision import NumericalPrecisionError
from tests.model.datasets import generate_linear_data
from tests.model.degree_path import fit_all_degrees
from tests.model.oracles import HighPrecisionProblem


def test_ill_conditioning_rejects_only_small_lambdas_and_high_degrees():
    inputs, y, basis = np.arange(2000.0, 2020.0)[:, None], generate_linear_data(20, 1)[1], Basis(8)
    design, reference = (
        build_design_matrix(inputs, y, basis),
        HighPrecisionProblem(inputs, y, basis),
    )
    svd, path = compute_svd(design), compute_lasso_path(design)
    w = compute_ridge_coefficients(svd, np.array([svd.min_lambda]))[0]
    assert design.x @ w == pytest.approx(reference.solve_ridge(svd.min_lambda)[1], abs=1e-5)
    assert path.knots[-1] == path.min_value > 0
    with pytest.raises(NumericalPrecisionError):
        compute_ridge_coefficients(svd, np.array([svd.min_lambda / 2]))
    with pytest.raises(NumericalPrecisionError):
        path.compute_coefficients(np.array([path.min_value / 2]))
    fits = fit_all_degrees(inputs, y, basis)
    assert fits.is_accurate.tolist() == [True] * 4 + [False] * 5
    assert (np.isnan(fits.predict_all_degrees(inputs)).all(axis=1) == ~fits.is_accurate).all()
