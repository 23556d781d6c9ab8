"""Training error, and validation error from held-out rows, fresh rows or cross-validation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regviz.analysis.cross_validation import SplitSettings, compute_fold_errors, get_fold_fits
from regviz.analysis.fits import (
    get_current_fit,
    get_design_matrix,
    get_path,
    zero_roundoff_errors,
)
from regviz.analysis.sweeps import get_max_plotted_degree
from regviz.analysis.unavailable import PRECISION_MESSAGE, ResultUnavailableError, UndeterminedError
from regviz.caching import cache_result
from regviz.i18n import Message, create_message
from regviz.model.arrays import Mask, Vector
from regviz.model.basis import Basis
from regviz.model.families.hyperparameter import AxisRange
from regviz.model.families.least_squares import LeastSquaresFamily
from regviz.model.families.protocol import ModelFamily
from regviz.model.population import Population
from regviz.state.dataset import Dataset, Samples
from regviz.state.scene import Scene

FRESH_POINT_COUNT = 200
MAX_LEAVE_ONE_OUT_ROWS = 50


class ErrorCurves(NamedTuple):
    training: Vector
    validation: Vector  # NaN where there is none
    determined: Mask

    @property
    def minimum(self) -> tuple[int, float]:
        """Return the first index where the validation error is lowest, and that error."""
        errors = np.where(self.determined & np.isfinite(self.validation), self.validation, np.inf)
        best_index = int(np.argmax(errors <= errors.min() * (1 + 1e-9)))
        return best_index, float(errors[best_index])


@cache_result(max_entries=4)
def get_fresh_samples(population: Population, purpose: str = "validation") -> Samples:
    return Samples(*population.draw_random_rows(FRESH_POINT_COUNT, purpose))


def get_validation_samples(data: Dataset) -> Samples | None:
    """Return the held-out or fresh rows, or None if cross-validation has to be used."""
    if len(data.held_out.y):
        return data.held_out
    return get_fresh_samples(data.population) if data.population else None


def describe_validation_source(data: Dataset) -> Message:
    if count := len(data.held_out.y):
        return create_message("Validation: held-out points ({count})", count=count)
    if data.population:
        return create_message("Validation: {count} fresh points", count=FRESH_POINT_COUNT)
    if data.training_count < 2:
        return create_message("Validation needs a second point")
    if data.training_count <= MAX_LEAVE_ONE_OUT_ROWS:
        return create_message("Validation: leave-one-out")
    return create_message("Validation: 10-fold cross-validation")


def get_degree_errors(scene: Scene) -> ErrorCurves:
    """Return the least-squares errors of degrees 0 to `get_max_plotted_degree`."""
    get_design_matrix(scene.data, scene.basis)
    max_degree = get_max_plotted_degree(scene)
    basis = replace(scene.basis, degree=max_degree)
    return get_error_curves(scene.data, basis, LeastSquaresFamily(), (0, max_degree))


@cache_result(max_entries=4)
def get_error_curves(
    data: Dataset, basis: Basis, family: ModelFamily, axis_range: AxisRange
) -> ErrorCurves:
    """Return the errors at the values of `family.hyperparameter.build_grid(axis_range)`."""
    values = family.hyperparameter.build_grid(axis_range)
    training = compute_training_errors(data, basis, family, values)
    return ErrorCurves(training, *_compute_validation_errors(data, basis, family, values))


def compute_training_errors(
    data: Dataset, basis: Basis, family: ModelFamily, values: Vector
) -> Vector:
    """Return the training error at each value, with NaN where the fit is inaccurate."""
    errors = get_path(data, basis, family).compute_training_errors(values)
    return zero_roundoff_errors(errors, data.training.y)


def compute_validation_error(scene: Scene) -> float | None:
    """Return the current model's validation error, or None with too few points.

    Raise `UndeterminedError` if the training rows, or those of some fold, admit many fits.
    """
    data, penalty = scene.data, scene.penalty
    if get_validation_samples(data) is None and data.training_count < 2:
        return None
    if penalty.is_least_squares and not get_degree_errors(scene).determined[scene.degree]:
        raise UndeterminedError
    if penalty.tunes_degree:
        error = get_degree_errors(scene).validation[scene.degree]
    else:
        values = np.array([penalty.lam])
        errors, is_determined = _compute_validation_errors(
            data, scene.basis, penalty.family, values
        )
        if not is_determined[0]:
            raise UndeterminedError
        error = errors[0]
    if not np.isfinite(error):
        raise ResultUnavailableError(PRECISION_MESSAGE)
    return float(error)


def _compute_validation_errors(
    data: Dataset, basis: Basis, family: ModelFamily, values: Vector
) -> tuple[Vector, Mask]:
    """Return the validation error at each value, and a mask of the determined values."""
    if samples := get_validation_samples(data):
        path = get_path(data, basis, family)
        errors = np.mean(
            (path.compute_predictions(values, samples.inputs) - samples.y) ** 2, axis=1
        )
        return zero_roundoff_errors(errors, data.training.y), path.is_determined(values)
    row_count = data.training_count
    if row_count < 2:
        return np.full(len(values), np.nan), np.zeros(len(values), dtype=bool)
    settings = SplitSettings("k-fold", row_count if row_count <= MAX_LEAVE_ONE_OUT_ROWS else 10)
    fits = get_fold_fits(data, basis, settings, family)
    return compute_fold_errors(data, fits, values).mean(axis=0), fits[0].is_determined(values)


def get_interpolation_threshold(data: Dataset) -> int | None:
    """Return the lowest degree that passes through every training point, if any degree does."""
    if not data.is_polynomial or not data.training_count:
        return None
    inputs, y = data.training
    # Two points with the same x and different y cannot both be on a curve.
    distinct_count = len(np.unique(inputs))
    is_function = len(np.unique(inputs[:, 0] + 1j * y)) == distinct_count
    return distinct_count - 1 if is_function else None


def compute_min_norm_error(scene: Scene) -> float | None:
    """Return the validation error of this degree's minimum-norm fit, even if it is undetermined."""
    error = get_degree_errors(scene).validation[scene.degree]
    return float(error) if np.isfinite(error) else None


def compute_true_error(scene: Scene) -> float | None:
    """Return the fit's mean squared distance from the true curve at the fresh points, if known."""
    if (population := scene.data.population) is None:
        return None
    inputs = get_fresh_samples(population).inputs
    distances = get_current_fit(scene).predict(inputs) - population.compute_signal(inputs)
    return float(zero_roundoff_errors(np.array(np.mean(distances**2)), scene.data.training.y))
