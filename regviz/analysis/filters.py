"""The shrink factors of the models that filter the SVD, and their values at a given df."""

import math
from bisect import bisect_left

import numpy as np

from regviz.analysis.fits import require_svd
from regviz.analysis.sweeps import round_lambda
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.i18n import create_message
from regviz.model.arrays import Vector
from regviz.model.families.registry import get_family
from regviz.state.edits import set_hyperparameter
from regviz.state.models import ModelSpec
from regviz.state.scene import Scene

_LAMBDA_STEPS_PER_DECADE = 1000
_LAMBDA_MARGIN_DECADES = 4


def compute_model_factors(singular_values: Vector, model: ModelSpec, value: float) -> Vector:
    """Return the fraction of each singular direction that `model` keeps at `value`."""
    factors = get_family(model.family_id).compute_shrink_factors(singular_values, value)
    if factors is None:
        raise ResultUnavailableError(create_message("This model is not a filter of the SVD."))
    return factors


def compute_current_factors(scene: Scene) -> Vector:
    singular_values = require_svd(scene).singular_values
    return compute_model_factors(singular_values, scene.model, scene.get_hyperparameter_value())


def find_value_for_df(singular_values: Vector, model: ModelSpec, df: float) -> float:
    """Return the value of `model`'s hyperparameter whose degrees of freedom are nearest `df`."""
    if model.hyperparameter.is_integer:
        count = len(singular_values)
        max_index = int(model.parameter.get_max_value(count)) if model.parameter else count

        def get_value(index: int) -> float:
            return float(index)
    else:
        high, low = 2 * np.log10(singular_values[[0, -1]])
        high, low = high + _LAMBDA_MARGIN_DECADES, low - _LAMBDA_MARGIN_DECADES
        max_index = math.ceil((high - low) * _LAMBDA_STEPS_PER_DECADE)

        def get_value(index: int) -> float:
            lam = 10 ** (high - index / _LAMBDA_STEPS_PER_DECADE)
            return round_lambda(lam) if index < max_index else 0.0

    def compute_df(index: int) -> float:
        return float(compute_model_factors(singular_values, model, get_value(index)).sum())

    index = bisect_left(range(max_index), df, key=compute_df)
    return get_value(min(index, max(index - 1, 0), key=lambda i: abs(compute_df(i) - df)))


def set_df(scene: Scene, df: float) -> Scene:
    """Set the current model's hyperparameter to the value whose df is nearest `df`."""
    value = find_value_for_df(require_svd(scene).singular_values, scene.model, df)
    return set_hyperparameter(scene, value)
