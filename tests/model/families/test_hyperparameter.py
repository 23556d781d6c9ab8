"""Hyperparameter grids."""

import numpy as np
import pytest

from regviz.model.families.hyperparameter import DEGREE, GRID_SIZE, Hyperparameter


def test_integer_grid_includes_both_bounds():
    assert DEGREE.build_grid((0, 3)).tolist() == [0, 1, 2, 3]


def test_logarithmic_grid_is_geometric():
    grid = Hyperparameter("lambda", "last", is_logarithmic=True).build_grid((-2, 3))
    assert grid == pytest.approx(np.geomspace(0.01, 1000, GRID_SIZE))


def test_logarithmic_integer_grid_has_distinct_integers():
    steps = Hyperparameter("steps", "first", is_integer=True, is_logarithmic=True)
    grid = steps.build_grid((0, 4))
    assert grid[[0, 1, 2, -1]].tolist() == [1, 2, 3, 10_000]
    assert (np.diff(grid) >= 1).all()
