"""Ridge regression against the closed form and high-precision arithmetic."""

import math

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.families.ridge import (
    compute_closed_form_difference,
    compute_condition_number,
    compute_ridge_coefficients,
)
from regviz.model.penalty import Penalty, fit_coefficients
from tests.model.datasets import generate_linear_data
from tests.model.oracles import HighPrecisionProblem


@pytest.mark.parametrize("lam", [0.0, 1e-12, 1.0])
def test_ridge_is_accurate_with_column_scales_from_1e_minus_12_to_1e12(lam):
    inputs, y = generate_linear_data(40, 30)
    inputs *= 10.0 ** np.random.RandomState(1).randint(-12, 13, 30)
    basis = Basis(30, standardize=False)
    w = fit_coefficients(build_design_matrix(inputs, y, basis), Penalty("ridge", lam))
    assert w == pytest.approx(
        HighPrecisionProblem(inputs, y, basis).solve_ridge(lam)[0], rel=1e-8, abs=0
    )


@pytest.mark.parametrize("shape", [(20, 5), (6, 14), (300, 40), (40, 300)], ids=str)
@pytest.mark.parametrize("standardize", [True, False])
def test_svd_reconstructs_x_and_matches_closed_form(shape, standardize):
    inputs, y = generate_linear_data(*shape)
    inputs[:, 2] = 0.1
    design = build_design_matrix(inputs, y, Basis(shape[1], standardize=standardize))
    svd, rank = compute_svd(design), min(shape) - 1
    assert svd.singular_values == pytest.approx(np.linalg.svdvals(design.x)[:rank])
    assert svd.left_vectors * svd.singular_values @ svd.right_vectors == pytest.approx(design.x)
    assert svd.right_vectors @ svd.right_vectors.T == pytest.approx(np.eye(rank))
    assert compute_ridge_coefficients(svd, np.array([0.0, 1.0]))[:, 2].tolist() == [0.0, 0.0]
    assert compute_closed_form_difference(design, svd, 2.0) < 1e-12
    assert compute_closed_form_difference(design, svd, 0.0) is None
    matrix = design.x.T @ design.x + 2 * np.eye(shape[1])
    assert compute_condition_number(svd, 2.0) == pytest.approx(np.linalg.cond(matrix))
    assert compute_condition_number(svd, 0.0) == math.inf
