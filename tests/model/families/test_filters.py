"""PCR against scikit-learn, and early stopping against a plain loop."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.filters import EarlyStoppingFamily, PCRFamily
from regviz.model.linalg.precision import NumericalPrecisionError
from tests.model.datasets import generate_linear_data, generate_sine_data

DESIGNS = {
    "tall": build_design_matrix(*generate_linear_data(30, 6), Basis(6)),
    "wide": build_design_matrix(*generate_linear_data(8, 15), Basis(15, standardize=False)),
    "polynomial": build_design_matrix(*generate_sine_data(12, 1), Basis(7)),
}


@pytest.fixture(params=DESIGNS)
def design(request):
    return DESIGNS[request.param]


@pytest.mark.parametrize("count", [1, 3, 6])
def test_pcr_matches_regression_on_principal_components(design, count):
    pca = PCA(count, svd_solver="full").fit(design.x)
    expected = LinearRegression().fit(pca.transform(design.x), design.y).coef_ @ pca.components_
    assert PCRFamily().fit(design, count) == pytest.approx(expected)


def test_early_stopping_matches_descent_loop(design):
    iterates, step_size = [np.zeros(design.x.shape[1])], np.linalg.norm(design.x, 2) ** -2
    for _ in range(2000):
        iterates.append(iterates[-1] + step_size * (design.y - design.x @ iterates[-1]) @ design.x)
    actual = EarlyStoppingFamily().compute_path(design).compute_coefficients(np.arange(2001.0))
    np.testing.assert_allclose(actual, iterates, atol=1e-10)


def test_pcr_is_undetermined_within_a_tie_and_above_the_rank():
    inputs = np.array([[1.0, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]])
    path = PCRFamily().compute_path(build_design_matrix(inputs, np.arange(4.0), Basis(3)))
    assert path.is_determined(np.arange(4.0)).tolist() == [True, False, True, False]


def test_pcr_refuses_directions_that_are_lost_to_roundoff():
    years = np.arange(2000.0, 2020)[:, None]
    path = PCRFamily().compute_path(build_design_matrix(years, np.sin(years[:, 0]), Basis(9)))
    assert np.isfinite(path.compute_solution(2)).all()
    with pytest.raises(NumericalPrecisionError):
        path.compute_solution(9)
