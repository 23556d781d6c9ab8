"""The contract of ModelFamily, for each registered family and for one defined in this file."""

from dataclasses import dataclass

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.hyperparameter import Hyperparameter
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.protocol import CoefficientPath, ModelFamily, PathBatch
from regviz.model.families.registry import FAMILIES
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import generate_fold_keys, split_k_fold, split_leave_one_out
from tests.model.datasets import generate_linear_data


@dataclass(frozen=True)
class LandweberFamily(ModelFamily):
    """Gradient descent with a fixed step size, implemented with only the required methods."""

    id = "landweber"
    hyperparameter = Hyperparameter("step_count", simplest_end="first", is_integer=True)

    def compute_path(self, design):
        return LandweberPath(design, min_value=0.0)

    def fit_batch(self, problems, min_value):
        iterates = [np.zeros(problems.column_norms.shape)]
        for _ in range(10):
            residuals = problems.y - np.matvec(problems.x, iterates[-1])
            iterates.append(iterates[-1] + 0.01 * np.vecmat(residuals, problems.x))
        return LandweberPathBatch(np.stack(iterates, axis=1))


class LandweberPath(CoefficientPath):
    def compute_coefficients(self, values):
        batch = LandweberFamily().fit_batch(self.design.to_batch(), 0.0)
        return batch.compute_coefficients(values)[0]

    def compute_default_range(self):
        return 0, 10


class LandweberPathBatch(PathBatch):
    def compute_coefficients(self, values):
        return self.vectors[:, values.astype(int)]


INPUTS, Y = generate_linear_data(30, 5)
BASIS = Basis(5, standardize=False)
DESIGN = build_design_matrix(INPUTS, Y, BASIS)


@pytest.fixture(params=[*FAMILIES, LassoFamily(l2=2.0), LandweberFamily()], ids=repr)
def family(request):
    return request.param


@pytest.fixture
def values(family):
    """Three values of the default grid, including both ends."""
    grid = family.hyperparameter.build_grid(family.compute_path(DESIGN).compute_default_range())
    return grid[[0, len(grid) // 2, -1]]


def test_path_matches_single_fits(family, values):
    path = family.compute_path(DESIGN)
    expected = np.array([family.fit(DESIGN, value) for value in values])
    predictions = DESIGN.predict(expected, INPUTS)
    training_errors = np.mean((predictions - Y) ** 2, axis=1)
    assert path.compute_coefficients(values) == pytest.approx(expected)
    assert path.compute_predictions(values, INPUTS) == pytest.approx(predictions)
    assert path.compute_training_errors(values) == pytest.approx(training_errors)
    assert path.is_determined(values).all()


def test_training_error_increases_toward_simplest_end(family, values):
    errors = family.compute_path(DESIGN).compute_training_errors(values)
    direction = 1 if family.hyperparameter.simplest_end == "last" else -1
    assert (direction * np.diff(errors) > 0).all()


def test_refitted_targets_match_single_fits(family, values):
    targets = Y + np.random.RandomState(1).randn(4, len(Y))
    designs = [build_design_matrix(INPUTS, y, BASIS) for y in targets]
    for value in values:
        expected = np.array([family.fit(design, value) for design in designs])
        assert family.refit_targets(DESIGN, targets, value) == pytest.approx(expected)


@pytest.mark.parametrize(
    "folds",
    [split_k_fold(generate_fold_keys(30, 4, seed=0), 4), split_leave_one_out(30)],
    ids=["k-fold", "leave-one-out"],
)
def test_fold_errors_match_single_fits(family, values, folds):
    errors = fit_folds(family, INPUTS, Y, BASIS, folds).compute_errors(values)
    for fold in folds.test_folds:
        is_test = folds.get_test_mask(fold)
        design = build_design_matrix(INPUTS[~is_test], Y[~is_test], BASIS)
        w = np.array([family.fit(design, value) for value in values])
        residuals = design.predict(w, INPUTS[is_test]) - Y[is_test]
        assert errors[fold] == pytest.approx(np.mean(residuals**2, axis=1))
