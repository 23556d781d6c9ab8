"""Least squares for every degree, with linearly dependent columns."""

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import compute_svd
from regviz.model.families.lasso import compute_lasso_path
from regviz.model.penalty import Penalty, fit_coefficients
from tests.model.datasets import generate_linear_data
from tests.model.degree_path import fit_all_degrees


def test_duplicate_columns_get_equal_coefficients_beside_tiny_column():
    inputs, y = generate_linear_data(9, 3)
    inputs = np.column_stack([inputs[:, 0] * 1e-17, inputs[:, 1], inputs[:, 2], inputs[:, 1]])
    fits = fit_all_degrees(inputs, y, Basis(4, standardize=False))
    for w in (fits.coefficients[4], fit_coefficients(fits.design, Penalty("ols"))):
        assert w[[1, 3]] == pytest.approx([fits.coefficients[3, 1] / 2] * 2)


@pytest.mark.parametrize("n", [8, 200])
def test_degree_path_matches_lstsq_with_duplicate_and_constant_columns(n):
    inputs, y = generate_linear_data(n, 12)
    inputs[:, 2], inputs[:, 4], inputs[:, 7] = inputs[:, 0], 5.0, inputs[:, 1] - inputs[:, 3]
    fits = fit_all_degrees(inputs, y, Basis(12))
    assert fits.has_full_rank.tolist() == [True] * 3 + [False] * 10
    for degree in range(1, 13):
        x = fits.design.x[:, :degree]
        w = np.linalg.lstsq(x, fits.design.y, rcond=1e-10)[0]
        assert fits.coefficients[degree, :degree] == pytest.approx(w)
        assert fits.training_errors[degree] == pytest.approx(np.mean((fits.design.y - x @ w) ** 2))


@pytest.mark.parametrize("n", [1005, 20_001, 100_000])
@pytest.mark.parametrize("group_count", [3, 10])
def test_one_hot_columns_on_many_rows_fit_group_means(n, group_count):
    group, y = np.arange(n) % group_count, generate_linear_data(n, 1)[1]
    inputs, means = np.eye(group_count)[group], np.bincount(group, y) / np.bincount(group)
    fits = fit_all_degrees(inputs, y, Basis(group_count))
    assert fits.has_full_rank.tolist() == [True] * group_count + [False]
    assert len(compute_svd(fits.design).singular_values) == group_count - 1
    path = compute_lasso_path(fits.design)
    assert path.min_value == 0
    for w in (
        fits.coefficients[-1],
        fit_coefficients(fits.design, Penalty("ols")),
        path.coefficients[-1],
    ):
        assert fits.design.predict(w, np.eye(group_count)) == pytest.approx(means, abs=1e-10)
