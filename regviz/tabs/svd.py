"""The SVD tab: shrinkage along each singular direction."""

from dataclasses import replace
from functools import partial

from regviz.analysis import fits
from regviz.analysis.filters import compute_current_factors
from regviz.figures import principal_axes
from regviz.figures.calculation.builder import build_svd_calculation
from regviz.figures.filters import build_filters_figure
from regviz.figures.svd import (
    build_components_figure,
    build_df_figure,
    build_shrink_factors_figure,
    build_singular_values_table,
    format_df_symbol,
)
from regviz.i18n import Message, create_formula, create_message
from regviz.model.arrays import Vector
from regviz.model.families.ridge import (
    compute_closed_form_difference,
    compute_degrees_of_freedom,
    compute_shrink_factors,
)
from regviz.state import edits
from regviz.state.models import COMPONENTS_PARAMETER, STEPS_PARAMETER
from regviz.state.scene import Scene
from regviz.tabs import controls, panels
from regviz.tabs.axes import get_model_axes, get_pair_axes, get_scaling
from regviz.tabs.metrics import format_equation, format_errors, is_rank_deficient
from regviz.tabs.tab import Panel, SummaryText, Tab


def _summarize_svd(scene: Scene) -> SummaryText:
    if not scene.penalty.tunes_lambda:
        return _summarize_filter(scene)
    svd, lam = fits.require_svd(scene), scene.ridge_lambda
    difference = compute_closed_form_difference(
        fits.get_design_matrix(scene.data, scene.basis), svd, lam
    )
    metrics = [
        *format_equation(scene),
        create_formula(
            "df(λ) = {df:3}", df=float(compute_degrees_of_freedom(svd.singular_values, lam))
        ),
        create_message("the closed form has no inverse here")
        if difference is None
        else create_message("gap between the SVD and the closed form {gap:2}", gap=difference),
    ]
    return metrics, describe_svd(scene)


def describe_svd(scene: Scene) -> Message:
    singular_values = fits.require_svd(scene).singular_values
    percents = 100 * compute_shrink_factors(singular_values, scene.ridge_lambda)
    if len(percents) == 1:
        return create_message(
            "There is one direction, with d = √{squared}, and ridge keeps {share:3}% of it.",
            squared=singular_values[0] ** 2,
            share=percents[0],
        )
    if is_rank_deficient(scene):
        return create_message(
            "The data spread in only {rank} of {count} directions. Ridge keeps {most:3}% of the "
            "widest, and {least:3}% of the narrowest.",
            rank=len(percents),
            count=scene.degree,
            most=percents[0],
            least=percents[-1],
        )
    return create_message(
        "Ridge keeps {most:3}% of the direction in which the data spread most, and {least:3}% "
        "of the one in which they spread least.",
        most=percents[0],
        least=percents[-1],
    )


def _summarize_filter(scene: Scene) -> SummaryText:
    factors = compute_current_factors(scene)
    df = create_formula("{name} = {df:3}", name=format_df_symbol(scene), df=float(factors.sum()))
    return [*format_errors(scene), df], _describe_filter(scene, factors)


def _describe_filter(scene: Scene, factors: Vector) -> Message:
    if scene.model.parameter is COMPONENTS_PARAMETER:
        if factors.all():
            return create_message("PCR keeps every direction, so this is least squares.")
        return create_message(
            "PCR keeps {kept} of {count} directions whole, widest first, and drops the rest.",
            kept=int(factors.sum()),
            count=len(factors),
        )
    if not factors.any():
        return create_message(
            "Gradient descent starts from w = 0, the mean of y. Press Play to run it."
        )
    if len(factors) == 1:
        return create_message("There is one direction, so the first step reaches least squares.")
    return create_message(
        "Gradient descent learns the wide directions first. So far it has all of the widest, and "
        "{percent:3}% of the narrowest.",
        percent=100 * factors[-1],
    )


def _set_model(scene: Scene, model_id: str) -> Scene:
    """Fit `model_id`. From the first view, an iteration also opens its errors."""
    scene = edits.set_tab_model(scene, model_id)
    if scene.model.parameter is STEPS_PARAMETER and "svd" not in scene.view.panels:
        return edits.show_panels(scene, ("data", "errors", "shrink-factors"))
    return scene


_create_panel = partial(Panel, supports_all_models=True)

TAB = Tab(
    title=create_message("SVD shrinkage"),
    default_panels=(
        panels.DATA,
        _create_panel(
            "shrink-factors", create_message("Shrink factors"), build_shrink_factors_figure
        ),
        _create_panel(
            "components",
            create_message("Components along each vᵢ"),
            build_components_figure,
            get_axes_key=lambda scene: (get_scaling(scene), scene.degree),
        ),
        _create_panel(
            "df",
            create_message("Effective degrees of freedom"),
            build_df_figure,
            get_axes_key=get_model_axes,
        ),
    ),
    extra_panels=(
        replace(panels.CALCULATION, build=build_svd_calculation),
        _create_panel(
            "principal-axes",
            create_message("Principal axes"),
            principal_axes.build_principal_axes_figure,
            (controls.CORRELATION,),
            companion_id="estimates",
            get_axes_key=get_pair_axes,
        ),
        _create_panel(
            "estimates",
            create_message("Estimates over resamples"),
            principal_axes.build_estimates_figure,
            get_axes_key=get_pair_axes,
        ),
        _create_panel(
            "singular-values", create_message("Singular values"), build_singular_values_table
        ),
        _create_panel(
            "filters",
            create_message("Ridge, PCR and early stopping"),
            build_filters_figure,
            opening_ids=("data", "filters", "errors"),
        ),
        panels.ERRORS,
    ),
    controls=(
        *controls.create_model_controls("svd", _set_model),
        *controls.DATA_CONTROLS,
        controls.PLOT_OPTIONS,
        *controls.COMMON_GROUPS,
    ),
    summarize=_summarize_svd,
    get_formula_name=lambda scene: "svd" if scene.penalty.tunes_lambda else scene.model.id,
)
