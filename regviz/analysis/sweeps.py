"""The range, grid and cursor position of a hyperparameter's axis.

A position on an axis is the value, or log₁₀ of the value if the hyperparameter is logarithmic.
"""

import math
from contextlib import suppress

import numpy as np

from regviz.analysis.fits import (
    get_path,
    is_small_problem,
)
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS
from regviz.caching import cache_result
from regviz.i18n import (
    Message,
    Text,
    create_formula,
    create_message,
    create_number_message,
    create_plural_message,
)
from regviz.model.arrays import Vector
from regviz.model.basis import Basis
from regviz.model.families.hyperparameter import (
    DEGREE,
    GRID_SIZE,
    ZERO_POSITION,
    AxisRange,
    Hyperparameter,
)
from regviz.model.families.protocol import ModelFamily
from regviz.model.families.ridge import FALLBACK_LAMBDA_RANGE
from regviz.model.penalty import Penalty
from regviz.state.dataset import Dataset
from regviz.state.edits import set_hyperparameter
from regviz.state.models import get_model_spec
from regviz.state.scene import Scene

_LOG_STEP = 0.25  # decades per key press


@cache_result(max_entries=4)
def get_default_range(data: Dataset, basis: Basis, family: ModelFamily) -> AxisRange:
    """Return the range of positions that contains nearly all change of the coefficients."""
    if family.hyperparameter == DEGREE:
        return 0, basis.degree
    return get_path(data, basis, family).compute_default_range()


def get_axis_range(scene: Scene) -> AxisRange:
    """Return the current hyperparameter's default range, widened to contain its value."""
    penalty = scene.penalty
    if penalty.tunes_degree:
        return 0, get_max_plotted_degree(scene)
    low, high = get_default_range(scene.data, scene.basis, penalty.family)
    if not penalty.family.hyperparameter.is_logarithmic:
        return min(low, penalty.lam), max(high, penalty.lam)
    if penalty.lam > 0:
        position = math.log10(penalty.lam)
        if position < low - 0.01:
            low = max(math.floor(position), low - 12)
        elif position > high + 0.01:
            high = min(math.ceil(position), high + 12)
    return low, high


def get_slider_range(scene: Scene) -> AxisRange:
    """Return the range of the current hyperparameter's slider, without fitting large data."""
    model, data = scene.model, scene.data
    if model.parameter is None:
        return 0, scene.max_degree
    if model.hyperparameter.is_integer:
        max_value = model.parameter.get_max_value(scene.degree)
        if not model.hyperparameter.is_logarithmic:
            return 0, max_value
        if is_small_problem(scene):
            with suppress(*UNAVAILABLE_ERRORS):
                return get_default_range(data, scene.basis, scene.penalty.family)
        return ZERO_POSITION, math.log10(max_value)
    if is_small_problem(scene):
        try:
            return get_default_range(data, scene.basis, scene.penalty.family)
        except UNAVAILABLE_ERRORS:
            return FALLBACK_LAMBDA_RANGE
    x_scale = 1.0 if scene.standardize else float(np.ptp(data.inputs[:50])) or 1.0
    y_scale = (data.axis_limits[3] - data.axis_limits[2]) / 4
    second_scale = y_scale if model.is_lambda_in_y_units else 100 * x_scale
    high = math.ceil(math.log10(max(len(data.y), 1) * x_scale * second_scale))
    return high - 8, high


def get_positions(hyperparameter: Hyperparameter, values: Vector) -> Vector:
    if not hyperparameter.is_logarithmic:
        return values
    return np.log10(values.clip(min=10**ZERO_POSITION) if hyperparameter.is_integer else values)


def get_grid_positions(hyperparameter: Hyperparameter, axis_range: AxisRange) -> Vector:
    """Return the positions of the values of `hyperparameter.build_grid(axis_range)`."""
    if hyperparameter.is_integer:
        return get_positions(hyperparameter, hyperparameter.build_grid(axis_range))
    return get_log_grid(axis_range)


def get_current_position(scene: Scene, axis_range: AxisRange) -> float:
    value = scene.get_hyperparameter_value()
    is_logarithmic = scene.model.hyperparameter.is_logarithmic
    return get_lambda_position(value, axis_range) if is_logarithmic else value


def set_current_position(scene: Scene, position: float, axis_range: AxisRange) -> Scene:
    """Set the current hyperparameter from a position. A logarithmic axis starts at the value 0."""
    if not scene.model.hyperparameter.is_logarithmic:
        return set_hyperparameter(scene, position)
    return set_hyperparameter(scene, get_lambda_at(position, axis_range))


def step_hyperparameter(scene: Scene, step_count: int) -> Scene:
    """Move the current hyperparameter by steps of 1, or of `_LOG_STEP` on a logarithmic axis."""
    hyperparameter, value = scene.model.hyperparameter, scene.get_hyperparameter_value()
    if hyperparameter.is_logarithmic:
        axis_range = get_slider_range(scene)
        position = get_lambda_position(value, axis_range) + step_count * _LOG_STEP
        new_value = get_lambda_at(position, axis_range)
        if not hyperparameter.is_integer or (value > 1 and round(new_value) != value):
            return set_hyperparameter(scene, new_value)
    return set_hyperparameter(scene, value + step_count)


def get_lambda_at(position: float, log_range: AxisRange) -> float:
    """Return the rounded value at a position on a logarithmic axis, and 0 at its left end."""
    return 0.0 if position <= log_range[0] else round_lambda(10 ** min(position, log_range[1]))


@cache_result(max_entries=8)
def get_log_grid(log_range: AxisRange) -> Vector:
    return np.linspace(*log_range, GRID_SIZE)


def get_lambda_position(lam: float, log_range: AxisRange) -> float:
    """Return log₁₀(`lam`), clamped to `log_range`. λ = 0 maps to the left end."""
    return min(max(math.log10(lam) if lam > 0 else -math.inf, log_range[0]), log_range[1])


def round_lambda(lam: float) -> float:
    """Round to the three significant digits that are displayed."""
    return float(f"{lam:.2e}")


def get_max_plotted_degree(scene: Scene) -> int:
    """Return the highest degree that a curve over the degrees shows."""
    if not scene.data.is_polynomial:
        return scene.max_degree
    row_count = scene.data.training_count
    if scene.data.basis_kind != "powers":  # these are chosen to look beyond interpolation
        return scene.max_degree
    default_degree = 9 if row_count <= 12 else 12
    return min(scene.max_degree, max(min(default_degree, row_count - 1), 3, scene.degree))


def get_degree_label(data: Dataset) -> Message:
    return create_message("Degree") if data.is_polynomial else create_message("Features used")


def describe_model_size(data: Dataset, degree: int) -> Message:
    if data.is_polynomial:
        return create_message("degree {degree}", degree=degree)
    return create_plural_message("{count} feature", "{count} features", degree)


def get_hyperparameter_label(scene: Scene) -> Text:
    parameter = scene.model.parameter
    return parameter.label if parameter else get_degree_label(scene.data)


def describe_value(penalty: Penalty, value: float | None = None) -> Message:
    """Return text such as "λ = 0.1" for `value`, by default `penalty.lam`. Not for the degree."""
    parameter = get_model_spec(penalty).parameter
    assert parameter is not None
    number = create_number_message(
        penalty.lam if value is None else value, "3" if penalty.tunes_lambda else "10"
    )
    return create_formula("{symbol} = {value}", symbol=parameter.symbol, value=number)
