"""A bar for each feature: its coefficient, or the gradient that acts on it."""

import numpy as np

from regviz.analysis.fits import (
    get_current_fit,
    get_feature_names,
    get_true_coefficients,
    require_variation,
)
from regviz.analysis.sweeps import round_lambda
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Label, Mark, Rectangles, ReferenceLine, Scatter
from regviz.i18n import Text, create_formula, create_message, create_number_message, join_messages
from regviz.model.arrays import Vector
from regviz.model.penalty import Penalty
from regviz.state.edits import set_lambda
from regviz.state.models import get_model_spec
from regviz.state.scene import Scene

_MAX_LABEL_COUNT = 12


def build_coefficients_figure(scene: Scene) -> Figure:
    fit = get_current_fit(scene)
    if scene.degree == 0:
        raise ResultUnavailableError(
            create_message("The model is just the mean of y: {mean}.", mean=fit.intercept)
        )
    coefficients = fit.display_coefficients
    positions = np.arange(len(coefficients))
    marks = [ReferenceLine(y=0), *create_feature_bars(coefficients)]
    notes: list[Text] = [create_message("Intercept {value}", value=fit.intercept)]
    if scene.standardize:
        notes.append(create_message("standardised"))
    if fit.zeroed.any():
        marks.append(
            Scatter(
                positions[fit.zeroed],
                coefficients[fit.zeroed],
                scene.model.color,
                _get_marker_size(coefficients),
                "zero",
            )
        )
        notes.append(
            create_message("∅ set to 0 by the lasso")
            if fit.penalty.tunes_lambda
            else create_message("∅ not in the subset")
        )
    plotted_values = coefficients
    if (true_values := get_true_coefficients(scene.data, fit.design)) is not None:
        marks.append(
            Scatter(
                positions[true_values != 0],
                true_values[true_values != 0],
                "truth",
                _get_marker_size(coefficients),
                "diamond",
            )
        )
        notes.append(create_message("◆ true value"))
        plotted_values = np.append(coefficients, true_values)
    labeled_indices = np.argsort(-np.abs(coefficients), kind="stable")[:_MAX_LABEL_COUNT]
    digits = "4" if len(coefficients) <= 6 else "2"
    marks += [
        Label(
            j,
            value,
            create_number_message(value, digits),
            "ink",
            "over" if value >= 0 else "under",
        )
        for j, value in zip(
            labeled_indices.tolist(), coefficients[labeled_indices].tolist(), strict=True
        )
        if not fit.zeroed[j]
    ]
    return Figure(
        create_feature_axis(scene),
        create_value_axis(create_message("Coefficient"), plotted_values),
        marks,
        subtitle=join_messages(" · ", notes),
        caption=_describe_coefficients(fit.penalty),
    )


def _describe_coefficients(penalty: Penalty) -> Text:
    if penalty.tunes_lambda:
        return create_message(
            "The penalty pulls the coefficients towards 0, and leaves the intercept alone."
        )
    if get_model_spec(penalty).selects_features:
        return create_message("A subset keeps or drops each feature, and shrinks none.")
    return create_message("Large coefficients of opposite signs can be a sign of overfitting.")


def build_gradients_figure(scene: Scene) -> Figure:
    require_variation(scene)
    fit, lam = get_current_fit(scene), scene.penalty.lam
    positions, is_active = np.arange(len(fit.coefficients)), fit.coefficients != 0
    size = _get_marker_size(fit.coefficients)
    y_limit = 1.25 * max(lam, float(np.abs(fit.design.x.T @ fit.design.y).max())) or 1.0
    return Figure(
        create_feature_axis(scene),
        Axis(
            create_formula("xⱼ·(y − Xw) − 2λ₂wⱼ" if scene.penalty.l2 else "xⱼ·(y − Xw)"),
            -y_limit,
            y_limit,
        ),
        [
            Rectangles(-np.inf, -lam, np.inf, lam, "lasso", 0.1),
            ReferenceLine(y=0),
            ReferenceLine(
                y=lam, color="cursor", width=1.5, label=create_formula("λ = {lam:3}", lam=lam)
            ),
            ReferenceLine(y=-lam, color="cursor", width=1.5),
            *create_feature_bars(fit.gradients, 0.12),
            Scatter(
                positions[is_active],
                fit.gradients[is_active],
                tuple(positions[is_active].tolist()),
                size,
            ),
            Scatter(positions[fit.zeroed], fit.gradients[fit.zeroed], "lasso", size, "zero"),
        ],
        subtitle=create_message("● non-zero coefficient · ∅ held at 0"),
        caption=create_message(
            "A coefficient stays at 0 while its gradient is inside the band ±λ, and leaves 0 "
            "when it reaches the edge."
        ),
        scrub=lambda scene, _x, y: set_lambda(scene, round_lambda(abs(y))),
    )


def create_feature_bars(values: Vector, half_width: float = 0.32) -> list[Mark]:
    positions = np.arange(len(values))
    return [
        Rectangles(
            positions - half_width, 0, positions + half_width, values, tuple(positions.tolist())
        )
    ]


def create_feature_axis(scene: Scene) -> Axis:
    return create_category_axis(get_feature_names(scene.data, scene.degree))


def create_category_axis(names: tuple[Text, ...]) -> Axis:
    margin = 0.6 + max(0, 3 - len(names)) / 2
    return Axis("", -margin, len(names) - 1 + margin, tick_labels=names)


def create_value_axis(label: Text, values: Vector, margin: float = 0.2) -> Axis:
    """Return an axis that spans 0 and `values`, padded by the fraction `margin` for labels."""
    low, high = float(np.nanmin(values, initial=0)), float(np.nanmax(values, initial=0))
    padding = margin * (high - low) or 1.0
    return Axis(label, low - padding, high + padding)


def _get_marker_size(coefficients: Vector) -> float:
    return 10 if len(coefficients) <= 15 else 7
