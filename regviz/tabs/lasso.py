"""The lasso tab, which fits the elastic net when λ₂ > 0, or a subset of the features."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from regviz.analysis import fits
from regviz.figures import (
    coefficients,
    paths,
    selection,
    threshold,
)
from regviz.figures.balls import build_balls_figure, compute_ball_solution
from regviz.figures.descent import build_coordinate_descent_figure
from regviz.i18n import (
    Message,
    create_formula,
    create_message,
    format_exact,
    parse_number,
)
from regviz.state import edits
from regviz.state.models import get_model_spec
from regviz.state.scene import NORM_EXPONENT_RANGE, Scene
from regviz.tabs import controls, panels, subsets
from regviz.tabs.axes import get_fixed_axes, get_pair_axes, get_scaling
from regviz.tabs.control_types import Field, Slider
from regviz.tabs.controls import create_toggle
from regviz.tabs.metrics import UNDERFLOW_MESSAGE, format_equation
from regviz.tabs.tab import Panel, SummaryText, Tab


def _summarize_lasso(scene: Scene) -> SummaryText:
    fits.require_variation(scene)
    if not scene.penalty.tunes_lambda:
        return subsets.summarize_subset(scene)
    fit = fits.get_current_fit(scene)
    training_error = create_message("training error {error:3}", error=fit.training_error)
    if _is_only_ball_shown(scene):
        return [training_error], _describe_ball(scene)
    metrics = [
        *format_equation(scene),
        training_error,
        create_formula("‖w‖₁ = {norm}", norm=np.abs(fit.display_coefficients).sum()),
        create_message(
            "set to zero: {zeros} of {count}", zeros=int(fit.zeroed.sum()), count=scene.degree
        ),
    ]
    return metrics, describe_lasso(scene)


def _is_only_ball_shown(scene: Scene) -> bool:
    view = scene.view
    panel_ids = (view.maximized_panel,) if view.maximized_panel else view.panels.get("lasso")
    return panel_ids == ("balls",) and scene.degree >= 2


def _describe_ball(scene: Scene) -> Message:
    return create_message(
        "At this training error, the ball with q = {q} sets {zeros} of the 2 coefficients to zero.",
        q=scene.simulation.norm_exponent,
        zeros=int((compute_ball_solution(scene) == 0).sum()),
    )


def describe_lasso(scene: Scene) -> Message:
    fit = fits.get_current_fit(scene)
    if fit.is_uncorrelated:
        return create_message(
            "No feature is correlated with y, so every coefficient is 0 at any λ."
        )
    max_lambda = fits.get_lasso_path(scene.data, scene.basis, scene.lambda2).knots[0]
    if not fit.display_coefficients.any():
        if scene.lasso_lambda < max_lambda * (1 - 1e-9):
            return UNDERFLOW_MESSAGE
        return create_message(
            "From λ = {top} on, every coefficient is exactly 0 and the model predicts the "
            "mean, {mean}.",
            top=max_lambda,
            mean=fit.intercept,
        )
    if not fit.zeroed.any():
        return create_message(
            "This λ sets no coefficient to zero. A large enough λ sets them all to zero."
        )
    true_coefficients = fits.get_true_coefficients(scene.data, fit.design)
    if true_coefficients is not None and np.array_equal(true_coefficients == 0, fit.zeroed):
        return create_message("The coefficients set to zero are exactly those that are truly zero.")
    return create_message(
        "A coefficient is exactly 0 when the size of the error's gradient is below λ."
    )


def _get_threshold_axes(scene: Scene) -> Hashable:
    return get_scaling(scene), threshold.get_threshold_column(scene)


_ZERO_REGION = create_toggle(
    "simulation",
    "zero_region",
    create_message("Shade where zeros arise"),
    lambda scene: scene.degree == 2,
)


_THRESHOLD_INPUT = Field(
    "z",
    "z",
    lambda scene, language: (
        "" if scene.simulation.z is None else format_exact(scene.simulation.z, language)
    ),
    lambda scene, text: edits.with_simulation(
        scene, z=edits.validate_magnitude(parse_number(text)) if text.strip() else None
    ),
    hint=create_message("Leave this empty to use the data's own z."),
)

_NORM_EXPONENT = Slider(
    "q",
    create_message("Exponent q"),
    lambda _: NORM_EXPONENT_RANGE,
    0.05,
    lambda scene: scene.simulation.norm_exponent,
    lambda scene, q: edits.with_simulation(
        scene, norm_exponent=controls.require_in_range(q, *NORM_EXPONENT_RANGE)
    ),
)


TAB = Tab(
    title=create_message("Lasso"),
    default_panels=(
        panels.DATA,
        panels.PATHS,
        replace(panels.GEOMETRY, controls=(_ZERO_REGION,)),
        panels.COEFFICIENTS,
    ),
    extra_panels=(
        panels.CALCULATION,
        Panel(
            "ridge-paths",
            create_message("Ridge paths"),
            paths.build_ridge_paths_figure,
            companion_id="paths",
        ),
        Panel(
            "soft-threshold",
            create_message("Soft threshold"),
            threshold.build_soft_threshold_figure,
            (_THRESHOLD_INPUT,),
            companion_id="kink",
            get_axes_key=_get_threshold_axes,
        ),
        Panel(
            "kink",
            create_message("The kink at zero"),
            threshold.build_kink_figure,
            (_THRESHOLD_INPUT,),
            get_axes_key=_get_threshold_axes,
        ),
        Panel(
            "gradients", create_message("Gradients against ±λ"), coefficients.build_gradients_figure
        ),
        Panel(
            "coordinate-descent",
            create_message("Coordinate descent"),
            build_coordinate_descent_figure,
            (controls.STEP, controls.CORRELATION),
            get_axes_key=get_pair_axes,
        ),
        Panel(
            "selection",
            create_message("How often selected"),
            selection.build_selection_figure,
            get_axes_key=get_fixed_axes,
        ),
        panels.ERRORS,
        panels.PRIOR,
        Panel(
            "balls",
            create_message("Circle, diamond and ℓq"),
            build_balls_figure,
            (_NORM_EXPONENT,),
            get_axes_key=get_pair_axes,
        ),
        subsets.PANEL,
    ),
    controls=(
        *controls.create_model_controls("lasso", is_choice_visible=subsets.is_subset_shown),
        controls.LAMBDA2,
        *controls.DATA_CONTROLS,
        controls.PLOT_OPTIONS,
        *controls.COMMON_GROUPS,
    ),
    summarize=_summarize_lasso,
    get_formula_name=lambda scene: (
        get_model_spec(scene.penalty).id if scene.penalty.tunes_lambda else "subset"
    ),
)
