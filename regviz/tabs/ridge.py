"""The ridge tab. docs/mathematics.md states the verdict's thresholds."""

import math
from dataclasses import replace

from regviz.analysis import fits
from regviz.figures.descent import (
    build_gradient_descent_figure,
)
from regviz.figures.paths import build_paths_figure
from regviz.figures.posterior import build_posterior_figure
from regviz.i18n import (
    Message,
    create_formula,
    create_message,
    create_number_message,
)
from regviz.model.families.ridge import (
    compute_condition_number,
)
from regviz.state.scene import Scene
from regviz.tabs import controls, panels
from regviz.tabs.axes import get_pair_axes, get_scaling
from regviz.tabs.controls import create_toggle
from regviz.tabs.metrics import UNDERFLOW_MESSAGE, format_errors, is_rank_deficient
from regviz.tabs.tab import Panel, SummaryText, Tab

# Ridge has "almost no effect" if it shortens the coefficient vector by less than this.
MIN_SHRINKAGE_PERCENT = 0.1


def _summarize_ridge(scene: Scene) -> SummaryText:
    svd = fits.require_svd(scene)
    before, after = (compute_condition_number(svd, lam) for lam in (0.0, scene.ridge_lambda))
    metrics = [
        *format_errors(scene),
        create_formula("‖w‖₂ = {norm}", norm=fits.get_current_fit(scene).norm),
    ]
    if scene.degree > 1:
        metrics.append(
            create_message("condition number {before:3} → {after:3}", before=before, after=after)
        )
    return metrics, describe_ridge(scene)


def describe_ridge(scene: Scene) -> Message:
    svd, fit = fits.require_svd(scene), fits.get_current_fit(scene)
    if scene.ridge_lambda == 0:
        if is_rank_deficient(scene):
            return create_message(
                "Least squares has many solutions here, and this one has the smallest norm. At any "
                "λ > 0, ridge has only one."
            )
        return create_message("Nothing is being shrunk: this is the least-squares fit.")
    if fit.is_uncorrelated:
        return create_message(
            "No feature is correlated with y, so every coefficient is 0 at any λ."
        )
    if fit.norm == 0:
        return UNDERFLOW_MESSAGE
    least_squares_norm = math.hypot(*(svd.projections / svd.singular_values))
    if is_rank_deficient(scene):
        return create_message(
            "Least squares has many solutions here. Ridge has one, which tends to the one "
            "of smallest norm ({plain}) as λ → 0.",
            plain=least_squares_norm,
        )
    percent = 100 * fit.norm / least_squares_norm
    if percent > 100 - MIN_SHRINKAGE_PERCENT:
        return create_message(
            "This λ has almost no effect: ‖w‖₂ is within {percent}% of its least-squares value.",
            percent=MIN_SHRINKAGE_PERCENT,
        )
    if not fit.display_coefficients.all():
        return create_message(
            "Ridge shrinks the coefficients to {percent:3}% of their least-squares norm.",
            percent=percent,
        )
    return create_message(
        "Ridge shrinks the coefficients to {share}% of their least-squares norm, "
        "without setting any to zero.",
        share=create_number_message(percent, "3"),
    )


_PATHS_AGAINST_DF = create_toggle("view", "paths_against_df", create_message("Paths against df"))


_PLOT_OPTIONS = replace(
    controls.PLOT_OPTIONS,
    controls=(_PATHS_AGAINST_DF, *controls.PLOT_OPTIONS.controls),
    is_visible=lambda _: True,
)
_PATHS = replace(
    panels.PATHS,
    build=lambda scene: build_paths_figure(scene, scene.view.paths_against_df),
    get_axes_key=lambda scene: (get_scaling(scene), scene.view.paths_against_df),
)

TAB = Tab(
    title=create_message("Ridge"),
    default_panels=(panels.DATA, _PATHS, panels.GEOMETRY, panels.ERRORS),
    extra_panels=(
        panels.CALCULATION,
        panels.COEFFICIENTS,
        panels.BIAS_VARIANCE,
        Panel(
            "gradient-descent",
            create_message("Gradient descent"),
            build_gradient_descent_figure,
            (controls.STEP, controls.CORRELATION),
            get_axes_key=get_pair_axes,
        ),
        panels.PRIOR,
        Panel(
            "posterior",
            create_message("Posterior"),
            build_posterior_figure,
            panels.PRIOR.controls,
            get_axes_key=get_pair_axes,
        ),
    ),
    controls=(
        *controls.create_model_controls("ridge"),
        *controls.DATA_CONTROLS,
        controls.STANDARDIZE,
        _PLOT_OPTIONS,
        *controls.COMMON_GROUPS,
    ),
    summarize=_summarize_ridge,
)
