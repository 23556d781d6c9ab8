"""Subset selection on the lasso tab: its panel and its summary."""

from regviz.analysis import fits, subsets
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS
from regviz.figures.subsets import build_subsets_figure, has_log_error_axis
from regviz.i18n import Message, create_message, join_messages
from regviz.model.families.subsets import BestSubsetFamily
from regviz.state.scene import Scene
from regviz.tabs.axes import get_fixed_axes
from regviz.tabs.metrics import format_errors
from regviz.tabs.tab import Panel, SummaryText


def _has_same_error_scale(before: Scene, after: Scene) -> bool:
    """Return whether the error axis stays linear or logarithmic, without fitting large data."""
    if (before.data, before.basis) == (after.data, after.basis):
        return True
    if not (fits.is_small_problem(before) and fits.is_small_problem(after)):
        return False
    try:
        return has_log_error_axis(before) == has_log_error_axis(after)
    except UNAVAILABLE_ERRORS:
        return False


PANEL = Panel(
    "subsets",
    create_message("All subsets"),
    build_subsets_figure,
    opening_ids=("data", "subsets", "coefficients"),
    get_axes_key=get_fixed_axes,
    has_same_scale=_has_same_error_scale,
    supports_all_models=True,
)


def is_subset_shown(scene: Scene) -> bool:
    return not scene.penalty.tunes_lambda or PANEL.id in scene.view.panels.get("lasso", ())


def summarize_subset(scene: Scene) -> SummaryText:
    return format_errors(scene), _describe_subset(scene)


def _describe_subset(scene: Scene) -> Message:
    fit = fits.get_current_fit(scene)
    if not fit.coefficients.any():
        return create_message("The model is just the mean of y: {mean}.", mean=fit.intercept)
    listing = create_message("Least squares on {names}.", names=subsets.list_used_features(scene))
    if not subsets.can_search_subsets(scene):
        return listing
    best_errors = subsets.get_size_errors(scene.data, scene.basis, BestSubsetFamily())
    best_error = best_errors[min(int(fit.penalty.lam), len(best_errors) - 1)]
    comparison = (
        create_message(
            "The best subset of this size has training error {error:3}.", error=best_error
        )
        if best_error < fit.training_error * (1 - 1e-6)
        else create_message("No subset of this size has a lower training error.")
    )
    return join_messages(" ", [listing, comparison])
