"""The settings of a placeholder, such as degree=3 in {prediction:20 degree=3}."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from regviz.analysis.cross_validation import apply_cv_selection
from regviz.analysis.filters import set_df
from regviz.i18n import parse_number
from regviz.model.basis import BASIS_KINDS
from regviz.state import edits
from regviz.state.models import MODELS_BY_ID, PARAMETERS, ParameterSpec, get_model_spec
from regviz.state.point_edits import add_to_y, change_unit
from regviz.state.presets import regenerate_sample
from regviz.state.scene import NORM_EXPONENT_RANGE, Scene
from regviz.tabs.controls import require_in_range
from regviz.tabs.prior_controls import set_assumed_noise_sd
from regviz.teaching.placeholder_values import MissingValueError, convert_to_index


def _set_model(scene: Scene, model_id: str) -> Scene:
    if model_id not in MODELS_BY_ID:
        raise MissingValueError
    return edits.select_model(scene, MODELS_BY_ID[model_id])


def _set_hyperparameter(scene: Scene, text: str, parameter: ParameterSpec) -> Scene:
    if scene.model.parameter is not parameter:
        raise MissingValueError
    if text in ("best", "one_se"):
        return apply_cv_selection(scene, one_se=text == "one_se")
    return edits.set_hyperparameter(scene, parse_number(text))


def _set_lambda2(scene: Scene, text: str) -> Scene:
    return edits.set_lambda2(_set_model(scene, "elastic-net"), parse_number(text))


def _apply_pinned_model(scene: Scene, text: str) -> Scene:
    pins = scene.overlays.pins
    pin = pins[convert_to_index(parse_number(text), len(pins))]
    scene = replace(edits.select_model(scene, get_model_spec(pin.penalty)), degree=pin.degree)
    scene = replace(scene, chosen_features=pin.penalty.features)
    scene = edits.set_hyperparameter(scene, pin.penalty.get_hyperparameter_value(scene.basis))
    return edits.set_lambda2(scene, pin.penalty.l2) if pin.penalty.l2 else scene


def _set_degree(scene: Scene, text: str) -> Scene:
    return replace(scene, degree=convert_to_index(parse_number(text) + 1, scene.max_degree + 1))


def _set_y(scene: Scene, text: str, relative: bool) -> Scene:
    ordinal, _, value = text.partition(";")
    offsets = np.zeros(len(scene.data.y))
    row = convert_to_index(parse_number(ordinal), len(offsets))
    offsets[row] = parse_number(value) - (0 if relative else scene.data.y[row])
    return add_to_y(scene, offsets)


def _set_unit(scene: Scene, text: str) -> Scene:
    if not 1e-12 <= (factor := parse_number(text)) <= 1e12:
        raise MissingValueError
    return change_unit(scene, factor)


def _set_standardize(scene: Scene, text: str) -> Scene:
    if text not in ("on", "off"):
        raise MissingValueError
    return replace(scene, standardize=text == "on")


def _set_basis(scene: Scene, text: str) -> Scene:
    if text not in BASIS_KINDS or not scene.data.is_polynomial:
        raise MissingValueError
    return edits.with_data(scene, basis_kind=text)


def _set_correlation(scene: Scene, text: str) -> Scene:
    population, correlation = scene.data.population, parse_number(text)
    if population is None or population.correlated_count < 2 or not 0 <= correlation <= 1:
        raise MissingValueError
    return regenerate_sample(scene, correlation=correlation)


# Each setting returns a modified copy of the scene, on which the placeholder is evaluated.
SETTINGS: dict[str, Callable[[Scene, str], Scene]] = {
    "model": _set_model,
    "pin": _apply_pinned_model,
    "degree": _set_degree,
    **{
        parameter.name: partial(_set_hyperparameter, parameter=parameter)
        for parameter in PARAMETERS
    },
    "lambda2": _set_lambda2,
    "df": lambda scene, text: set_df(scene, parse_number(text)),
    "basis": _set_basis,
    "nudge": partial(_set_y, relative=True),
    "y": partial(_set_y, relative=False),
    "unit": _set_unit,
    "standardize": _set_standardize,
    "correlation": _set_correlation,
    "sigma": lambda scene, text: set_assumed_noise_sd(scene, parse_number(text)),
    "q": lambda scene, text: edits.with_simulation(
        scene, norm_exponent=require_in_range(parse_number(text), *NORM_EXPONENT_RANGE)
    ),
}
