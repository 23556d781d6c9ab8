"""Changes to a scene's settings. Each takes a scene and returns a new one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from regviz.i18n import UserError, create_message
from regviz.model.validation.folds import generate_fold_keys
from regviz.state.dataset import HELD_OUT, MAX_MAGNITUDE, AxisLimits, is_drawable
from regviz.state.models import MAX_LAMBDA, MODELS_BY_ID, MODELS_BY_TUNING_ID, ModelSpec
from regviz.state.scene import HYPERPARAMETER_FIELDS, PinnedModel, Scene
from regviz.state.tab_ids import TabId

Edit = Callable[[Scene], Scene]

MAX_PINS = 5
MAX_PROBES = 6
MAX_PREVIOUS_SEEDS = 8


def with_view(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, view=replace(scene.view, **changes))


def with_overlays(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, overlays=replace(scene.overlays, **changes))


def with_cv(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, cv=replace(scene.cv, **changes))


def with_simulation(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, simulation=replace(scene.simulation, **changes))


def with_data(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, data=replace(scene.data, **changes))


def open_tab(scene: Scene, tab: TabId) -> Scene:
    return with_view(scene, tab=tab, maximized_panel=None)


def show_panels(scene: Scene, panels: tuple[str, ...]) -> Scene:
    return with_view(
        scene, panels={**scene.view.panels, scene.view.tab: panels}, maximized_panel=None
    )


def toggle_maximized(scene: Scene, panel: str) -> Scene:
    return with_view(scene, maximized_panel=None if scene.view.maximized_panel == panel else panel)


def get_zoom(scene: Scene, panel: str) -> AxisLimits | None:
    return scene.view.zooms.get(f"{scene.view.tab}/{panel}")


def set_zoom(scene: Scene, panel: str, limits: AxisLimits) -> Scene:
    if not is_drawable(limits):
        return scene
    return with_view(scene, zooms={**scene.view.zooms, f"{scene.view.tab}/{panel}": limits})


def reset_zoom(scene: Scene) -> Scene:
    return with_view(scene, zooms={})


def set_degree(scene: Scene, degree: float) -> Scene:
    return replace(scene, degree=min(max(round(degree), 0), scene.max_degree))


def set_hyperparameter(scene: Scene, value: float) -> Scene:
    """Set the current model's hyperparameter. An integer one is rounded and clamped."""
    model = scene.model
    if model.parameter is None:
        return set_degree(scene, value)
    if model.hyperparameter.is_integer:
        value = float(min(max(round(value), 0), model.parameter.get_max_value(scene.degree)))
    else:
        value = validate_lambda(value)
    changes: dict[str, Any] = {model.hyperparameter.id: value}
    if model.hyperparameter.id in HYPERPARAMETER_FIELDS:
        return replace(scene, **changes)
    return replace(scene, hyperparameters=scene.hyperparameters | changes)


def set_lambda(scene: Scene, lam: float) -> Scene:
    """Set the current model's λ, or ridge's if the current model has none."""
    if scene.penalty.tunes_lambda:
        return set_hyperparameter(scene, lam)
    return replace(scene, ridge_lambda=validate_lambda(lam))


def set_tab_model(scene: Scene, model_id: str) -> Scene:
    """Make the current tab fit `model_id`, which is one of `get_tab_models`."""
    return replace(scene, tab_models={**scene.tab_models, scene.view.tab: model_id})


def select_model(scene: Scene, model: ModelSpec) -> Scene:
    """Return a scene whose current model is `model`, on the CV tab, which can fit every model."""
    return with_cv(open_tab(scene, "cv"), tune=model.tuning_id)


def set_lambda2(scene: Scene, lam: float) -> Scene:
    return replace(scene, lambda2=validate_lambda(lam))


def validate_lambda(lam: float) -> float:
    if lam < 0:
        raise UserError(create_message("λ cannot be negative."))
    return validate_magnitude(lam, MAX_LAMBDA)


def validate_magnitude(value: float, limit: float = MAX_MAGNITUDE) -> float:
    if not abs(value) <= limit:
        raise UserError(
            create_message("{value} is too large: the limit is {limit}.", value=value, limit=limit)
        )
    return float(value)


def set_center(scene: Scene, center: float) -> Scene:
    return with_data(scene, center=validate_magnitude(center))


def set_scale(scene: Scene, scale: float) -> Scene:
    if scale <= 0:
        raise UserError(create_message("The scale must be above 0."))
    return with_data(scene, scale=validate_magnitude(scale))


def pin_curve(scene: Scene) -> Scene:
    pin, pins = PinnedModel(scene.degree, scene.penalty), scene.overlays.pins
    return scene if pin in pins else with_overlays(scene, pins=(*pins, pin)[-MAX_PINS:])


def reset_feature_settings(scene: Scene) -> Scene:
    """Use every input after the columns change, and drop the settings that refer to the old ones.

    A tab that fitted the chosen subset returns to its default model; the CV tab tunes the lasso.
    """
    tab_models = {
        tab: model_id
        for tab, model_id in scene.tab_models.items()
        if not MODELS_BY_ID[model_id].has_chosen_features
    }
    if MODELS_BY_TUNING_ID[scene.cv.tune].has_chosen_features:
        scene = with_cv(scene, tune="lasso")
    scene = with_overlays(scene, pins=(), probes=())
    return replace(scene, degree=len(scene.data.names), chosen_features=(), tab_models=tab_models)


def set_probes(scene: Scene, probes: tuple[float, ...]) -> Scene:
    return with_overlays(scene, probes=tuple(map(validate_magnitude, probes[-MAX_PROBES:])))


def move_probe(scene: Scene, index: int, x: float | None) -> Scene:
    """Move a probe to x, or remove it."""
    probes = scene.overlays.probes
    return set_probes(scene, (*probes[:index], *(() if x is None else (x,)), *probes[index + 1 :]))


def set_tuned_model(scene: Scene, tune: str) -> Scene:
    if MODELS_BY_TUNING_ID[tune].has_l2 and scene.lambda2 == 0:
        scene = replace(scene, lambda2=1.0)
    return with_cv(scene, tune=tune)


def assign_folds(scene: Scene) -> Scene:
    """Regenerate the training rows' fold keys from the scene's k, seed and shuffle setting."""
    data, cv = scene.data, scene.cv
    fold_keys = data.fold_keys.copy()
    if row_count := data.training_count:
        training_keys = generate_fold_keys(
            row_count, min(cv.k, row_count), cv.seed if cv.shuffle else None
        )
        fold_keys[fold_keys != HELD_OUT] = training_keys
    return with_data(scene, fold_keys=fold_keys)


def set_fold_count(scene: Scene, k: float) -> Scene:
    scene = with_cv(scene, k=max(round(k), 2), fold=0)
    return scene if scene.cv.shuffle else assign_folds(scene)


def set_shuffle(scene: Scene, shuffle: bool) -> Scene:
    return assign_folds(with_cv(scene, shuffle=shuffle, previous_seeds=()))


def reshuffle_folds(scene: Scene) -> Scene:
    cv = scene.cv
    previous_seeds = (*cv.previous_seeds, cv.seed)[-MAX_PREVIOUS_SEEDS:] if cv.shuffle else ()
    return assign_folds(
        with_cv(scene, shuffle=True, seed=cv.seed + 1, previous_seeds=previous_seeds)
    )
