"""Ridge, principal components regression and early stopping, as filters of the singular values."""

from functools import partial

import numpy as np

from regviz.analysis import sweeps
from regviz.analysis.filters import (
    compute_current_factors,
    compute_model_factors,
    find_value_for_df,
)
from regviz.analysis.fits import require_svd
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import (
    Label,
    LabelSide,
    Line,
    LineStyle,
    Mark,
    MarkerShape,
    Scatter,
    Segments,
)
from regviz.i18n import Text, create_formula, create_message, join_messages
from regviz.model.arrays import Vector
from regviz.model.families.ridge import RidgeFamily, compute_degrees_of_freedom
from regviz.model.penalty import Penalty
from regviz.state.edits import set_hyperparameter
from regviz.state.models import ModelSpec, get_tab_models
from regviz.state.scene import Scene

_CURVE_POINT_COUNT = 400
_MARGIN_DECADES = 0.6
_STYLES: tuple[tuple[LineStyle, MarkerShape], ...] = (
    ("solid", "circle"),
    ("dash", "square"),
    ("dot", "diamond"),
)
# The heights and side of each curve's label. Low down ridge is leftmost, and high up PCR is.
_LABEL_PLACEMENTS: tuple[tuple[list[float], LabelSide], ...] = (
    ([0.25, 0.4, 0.12], "left"),
    ([0.85, 0.7, 0.55], "left"),
    ([0.6, 0.45, 0.3], "right"),
)


def build_filters_figure(scene: Scene) -> Figure:
    """Return the current model's filter, and the other two at the nearest df that they have."""
    caption = create_message(
        "All three drop the narrow directions: ridge gradually, PCR at once, and early stopping "
        "in between."
    )
    return build_filter_figure(scene, get_tab_models("svd"), caption)


def build_filter_figure(scene: Scene, models: list[ModelSpec], caption: Text) -> Figure:
    singular_values, df = require_svd(scene).singular_values, compute_current_factors(scene).sum()
    positions = np.log10(singular_values)
    low, high = positions[-1] - _MARGIN_DECADES, positions[0] + _MARGIN_DECADES
    x = np.linspace(low, high, _CURVE_POINT_COUNT)
    marks: list[Mark] = [Segments(positions, 0, positions, 1, "faint", 1.0)]
    notes: list[Text] = []
    size = 8 if len(positions) <= 30 else 4
    for index, model in enumerate(models):
        is_current = model is scene.model
        value = (
            scene.penalty.lam if is_current else _find_compared_value(singular_values, model, df)
        )
        penalty, (line_style, shape) = Penalty(model.family_id, value), _STYLES[index % 3]
        factors = compute_model_factors(singular_values, model, value)
        curve = penalty.family.compute_shrink_curve(singular_values, value, 10**x)
        heights, side = _LABEL_PLACEMENTS[index % 3]
        anchors = np.minimum(np.searchsorted(curve, heights), len(x) - 1)
        label = create_formula(
            "{name}, {value}", name=model.name, value=sweeps.describe_value(penalty)
        )
        marks += [
            Line(x, curve, model.color, 2.8 if is_current else 1.8, line_style),
            Scatter(positions, factors, model.color, size, shape, hollow=not is_current),
            Label(x[anchors], heights, label, model.color, side, True),
        ]
        notes.append(create_formula("{name} {df:3}", name=model.name, df=float(factors.sum())))
    return Figure(
        Axis(create_message("Singular value d"), low, high, is_log=True),
        Axis(create_message("Fraction kept"), -0.05, 1.16),
        marks,
        subtitle=join_messages("", ["df: ", join_messages(" · ", notes)]),
        caption=caption,
        hint=create_message("Drag to move the step"),
        scrub=partial(_move_step, singular_values=singular_values),
    )


def _find_compared_value(singular_values: Vector, model: ModelSpec, df: float) -> float:
    """Return the value nearest `df`, but at least one iteration if `df` is positive.

    One iteration can exceed 2·`df`, and the filter of zero iterations is constant.
    """
    value = find_value_for_df(singular_values, model, df)
    is_iteration_count = model.hyperparameter.is_integer and model.hyperparameter.is_logarithmic
    return max(value, 1.0) if is_iteration_count and df > 0 else value


def _move_step(scene: Scene, position: float, _y: float, singular_values: Vector) -> Scene:
    """Give the current model the df of a ridge filter whose step is at d = 10^position."""
    lam = sweeps.get_lambda_at(
        2 * position, sweeps.get_default_range(scene.data, scene.basis, RidgeFamily())
    )
    if scene.penalty.tunes_lambda:
        return set_hyperparameter(scene, lam)
    df = float(compute_degrees_of_freedom(singular_values, lam))
    return set_hyperparameter(scene, find_value_for_df(singular_values, scene.model, df))
