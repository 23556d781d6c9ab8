"""The built-in data sets, and the edits that replace a scene's data set."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files
from typing import Any, Literal

import numpy as np

from regviz.i18n import Message, UserError, create_message, format_subscript
from regviz.model.population import Population
from regviz.state.dataset import AxisLimits, Dataset, create_dataset
from regviz.state.edits import assign_folds, with_cv, with_view
from regviz.state.point_edits import hold_out_fraction
from regviz.state.scene import (
    CrossValidationSettings,
    Overlays,
    Scene,
    SimulationSettings,
    ViewState,
)


@dataclass(frozen=True)
class Preset:
    title: Message
    description: Message
    create_scene: Callable[[], Scene]


def create_table_scene(data: Dataset, **settings: Any) -> Scene:
    """Return the initial scene of `data`: degree 1 for one input, else all of the columns."""
    cv = CrossValidationSettings(tune="degree" if data.is_polynomial else "lasso")
    defaults = {"degree": len(data.names), "cv": cv, "overlays": Overlays(len(data.y) <= 200)}
    view = ViewState(feature=get_default_feature(data), pair=get_default_pair(data))
    return assign_folds(Scene(data, **{**defaults, "view": view, **settings}))


def get_default_feature(data: Dataset) -> int:
    """Return the index of the first input that is not an indicator, or 0 if all are."""
    return next((index for index in range(len(data.names)) if not data.is_indicator(index)), 0)


def get_default_pair(data: Dataset) -> tuple[int, int]:
    # u and u² are nearly uncorrelated, so their ellipses would be circles; u and u³ are not.
    return (0, 2) if data.is_polynomial else (0, 1)


def create_preset_scene(name: str) -> Scene:
    if name not in PRESETS:
        known = ", ".join(PRESETS)
        raise UserError(
            create_message("There is no preset “{name}”. Try: {known}.", name=name, known=known)
        )
    scene = PRESETS[name].create_scene()
    return replace(scene, data=replace(scene.data, preset=name))


def switch_dataset(scene: Scene, other: Scene) -> Scene:
    """Return `other` with the tab and panels of `scene`."""
    view = scene.view
    return replace(
        other,
        view=ViewState(
            view.tab,
            view.panels,
            view.maximized_panel,
            feature=other.view.feature,
            pair=other.view.pair,
        ),
    )


def regenerate_sample(scene: Scene, **changes: Any) -> Scene:
    """Apply `changes` to the population, and replace the points with a new sample of it."""
    old_data = scene.data
    if old_data.population is None:
        return scene
    population = replace(old_data.population, **changes)
    inputs, y = population.draw_training_rows()
    new_data = create_dataset(inputs, y, old_data.names, old_data.target)
    data = replace(
        old_data,
        inputs=inputs,
        y=y,
        fold_keys=new_data.fold_keys,
        loaded_range=new_data.loaded_range,
        axis_limits=old_data.axis_limits if population.shape == "wave" else new_data.axis_limits,
        population=population,
        source_id=new_data.source_id,
    )
    scene = with_view(with_cv(replace(scene, data=data), previous_seeds=()), selected_row=None)
    return hold_out_fraction(scene, old_data.held_out_fraction)


def _create_apartments_scene() -> Scene:
    areas, prices = np.array([[40.0], [60.0], [80.0], [100.0]]), np.array([1.5, 2.1, 2.4, 3.0])
    data = create_dataset(
        areas,
        prices,
        (create_message("Area (m²)").template,),
        create_message("Price (billion đồng)").template,
    )
    return create_table_scene(
        replace(data, center=70.0, scale=10.0, axis_limits=(5.0, 125.0, -1.7, 5.0)),
        standardize=False,
        ridge_lambda=20.0,
        lasso_lambda=2.4,
        cv=CrossValidationSettings(scheme="leave-one-out", k=4, shuffle=False),
    )


def _create_blank_scene() -> Scene:
    data = create_dataset(np.empty((0, 1)), np.empty(0), ("x",), "y")
    data = replace(data, loaded_range=(0.0, 10.0), axis_limits=(0.0, 10.0, 0.0, 10.0))
    return create_table_scene(data, degree=3, ridge_lambda=0.1, lasso_lambda=0.1)


def _create_synthetic_scene(
    shape: Literal["wave", "linear"],
    weights: tuple[float, ...],
    population_options: dict[str, Any],
    axis_limits: AxisLimits | None = None,
    **settings: Any,
) -> Scene:
    feature_count = len(weights)
    population = Population(
        shape,
        weights,
        columns=tuple(range(feature_count)),
        units=(1.0,) * feature_count,
        **population_options,
    )
    names = (
        ("x",)
        if feature_count == 1
        else tuple(f"x{format_subscript(j + 1)}" for j in range(feature_count))
    )
    data = create_dataset(*population.draw_training_rows(), names, "y")
    return create_table_scene(
        replace(data, population=population, axis_limits=axis_limits or data.axis_limits),
        **settings,
    )


def _load_bundled_scene(name: str, labels: tuple[Message, ...] = (), **settings: Any) -> Scene:
    """Load a bundled table whose last column is the target."""
    text = (files("regviz.resources") / "data" / f"{name}.csv").read_text(encoding="utf-8")
    header, *lines = text.splitlines()
    table = np.loadtxt(lines, delimiter=",")
    *names, target = [label.template for label in labels] or header.split(",")
    return create_table_scene(
        create_dataset(table[:, :-1], table[:, -1], tuple(names), target), **settings
    )


PRESETS: dict[str, Preset] = {
    "apartments": Preset(
        create_message("Four apartments"),
        create_message("The chapter's own example, small enough to check by hand."),
        _create_apartments_scene,
    ),
    "ten-points": Preset(
        create_message("Ten points"),
        create_message("A sine wave with noise. The first sample was picked to overfit clearly."),
        partial(
            _create_synthetic_scene,
            "wave",
            (1.0,),
            {"noise": 0.25, "size": 10, "seed": 9},
            (-0.08, 1.08, -2.0, 2.0),
            degree=9,
            ridge_lambda=0.01,
            lasso_lambda=0.02,
        ),
    ),
    "two-features": Preset(
        create_message("Two features"),
        create_message("Two correlated inputs: the whole problem fits in one picture."),
        partial(
            _create_synthetic_scene,
            "linear",
            (2.0, 0.8),
            {"noise": 1.0, "size": 30, "correlation": 0.5, "correlated_count": 2, "seed": 0},
            ridge_lambda=20.0,
            lasso_lambda=20.0,
        ),
    ),
    "sparse": Preset(
        create_message("Sparse: 3 of 12 matter"),
        create_message(
            "Imitates the chapter's 80 × 12 experiment, with a sample picked to match it."
        ),
        partial(
            _create_synthetic_scene,
            "linear",
            (3.0, 0.0, 0.0, -2.0, 0.0, 0.0, 0.0, 1.8, 0.0, 0.0, 0.0, 0.0),
            {"noise": 1.0, "size": 80, "correlated_count": 12, "seed": 4},
            ridge_lambda=10.0,
            lasso_lambda=100.0,
        ),
    ),
    "dense": Preset(
        create_message("Dense: all matter a little"),
        create_message("Thirty small effects, where ridge beats the lasso."),
        partial(
            _create_synthetic_scene,
            "linear",
            (0.4, -0.3, 0.35, -0.4, 0.3) * 6,
            {"noise": 1.5, "size": 60, "correlated_count": 30, "seed": 1},
            ridge_lambda=15.0,
            lasso_lambda=5.0,
        ),
    ),
    "twins": Preset(
        create_message("Near-duplicate features"),
        create_message("x₁, x₂ and x₃ are almost the same feature, and matter equally."),
        partial(
            _create_synthetic_scene,
            "linear",
            (1.0, 1.0, 1.0, 0.0, 0.0, 0.0),
            {"noise": 1.5, "size": 40, "correlation": 0.999, "correlated_count": 3, "seed": 5},
            ridge_lambda=10.0,
            lasso_lambda=25.0,
        ),
    ),
    "wide": Preset(
        create_message("Wide: more features than rows"),
        create_message("Thirty features, and only fifteen rows."),
        partial(
            _create_synthetic_scene,
            "linear",
            (3.0, -2.0, 2.0) + (0.0,) * 27,
            {"noise": 0.5, "size": 15, "correlated_count": 30, "seed": 0},
            lasso_lambda=3.0,
        ),
    ),
    "noise": Preset(
        create_message("Pure noise"),
        create_message("The target has nothing to do with any feature."),
        partial(
            _create_synthetic_scene,
            "linear",
            (0.0,) * 20,
            {"noise": 1.0, "size": 40, "seed": 0},
            ridge_lambda=10.0,
            lasso_lambda=4.0,
            # With 30 resamples, the sampling error is as large as the optimism.
            simulation=SimulationSettings(resample_count=200),
        ),
    ),
    "blank": Preset(
        create_message("Blank: draw your own"),
        create_message("Click the plot to add points."),
        _create_blank_scene,
    ),
    "diabetes": Preset(
        create_message("Diabetes"),
        create_message(
            "442 patients. Efron, Hastie, Johnstone and Tibshirani (2004), from scikit-learn."
        ),
        partial(_load_bundled_scene, "diabetes", ridge_lambda=100.0, lasso_lambda=1000.0),
    ),
    "longley": Preset(
        create_message("Longley"),
        create_message(
            "US employment, 1947–1962. Longley (1967), from statsmodels; public domain."
        ),
        partial(_load_bundled_scene, "longley", ridge_lambda=0.1, lasso_lambda=500.0),
    ),
    "cars": Preset(
        create_message("Cars"),
        create_message("392 cars of 1970–1982. Donoho and Ramos (1982), from vega-datasets."),
        partial(
            _load_bundled_scene,
            "cars",
            (create_message("Horsepower"), create_message("Miles per gallon")),
            degree=2,
            ridge_lambda=50.0,
            lasso_lambda=100.0,
        ),
    ),
}
