"""The ℓ1, ℓ2 and ℓq balls that touch the loss contour through the current fit."""

import numpy as np

from regviz.analysis import fits
from regviz.figures.content import Figure
from regviz.figures.geometry import (
    CoefficientPlane,
    compute_ellipses,
    create_plane_axes,
    get_coefficient_plane,
)
from regviz.figures.marks import Label, Line, Mark, Polygon, ReferenceLine, Scatter, split_xy
from regviz.i18n import Message, Text, create_formula, create_message, join_messages
from regviz.model.arrays import Vector
from regviz.model.linalg.precision import require_finite
from regviz.model.lq_balls import compute_lq_outline, minimize_lq_norm
from regviz.model.penalty import Penalty
from regviz.state.scene import Scene

_FAMILY_IDS = {2.0: "ridge", 1.0: "lasso"}  # by q; each id is also a color role


def compute_ball_solution(scene: Scene) -> Vector:
    """Return the two coefficients of least ℓq norm among those with the current fit's error."""
    return _solve_in_plane(scene, get_coefficient_plane(scene), scene.simulation.norm_exponent)


def _solve_in_plane(scene: Scene, plane: CoefficientPlane, q: float) -> Vector:
    penalty = scene.penalty
    if penalty.kind == _FAMILY_IDS.get(q) and not penalty.l2:
        return plane.solution  # with duplicate features, the minimizer is not unique
    radius = plane.loss.compute_radius(plane.solution)
    return require_finite(minimize_lq_norm(plane.loss, radius, q))


def build_balls_figure(scene: Scene) -> Figure:
    plane, current_q = get_coefficient_plane(scene), scene.simulation.norm_exponent
    loss, radius = plane.loss, plane.loss.compute_radius(plane.solution)
    solutions = {q: _solve_in_plane(scene, plane, q) for q in dict.fromkeys([2.0, 1.0, current_q])}
    outlines = {q: compute_lq_outline(w, q) for q, w in solutions.items()}
    axes = create_plane_axes(
        scene,
        plane,
        np.vstack([*(0.85 * outline for outline in outlines.values()), 1.2 * loss.center]),
    )
    marks: list[Mark] = [
        ReferenceLine(x=0),
        ReferenceLine(y=0),
        Polygon(*split_xy(outlines[current_q]), _FAMILY_IDS.get(current_q, "ink")),
        Line(
            *compute_ellipses(loss, radius * np.array([0.35, 0.68]), plane.solution, axes),
            "ols",
            1.0,
            alpha=0.4,
        ),
        Line(*compute_ellipses(loss, np.array([radius]), plane.solution, axes), "ols", 2.0),
    ]
    point_marks: list[Mark] = [
        Scatter(*split_xy(loss.center), "ols", 9, "circle" if plane.is_full_model else "plus")
    ]
    for q, w in solutions.items():
        color, outline = _FAMILY_IDS.get(q, "ink"), outlines[q]
        marks.append(Line(*split_xy(outline), color, 2.4 if q == current_q else 1.5))
        point_marks.append(Scatter(*split_xy(w), color, 10, "diamond" if q <= 1 else "circle"))
        # Each ball is labeled in a different quadrant.
        anchor_indices = {2.0: [54, 60, 90], 1.0: [126, 120, 108]}.get(q, [90, 96, 72])
        point_marks.append(
            Label(
                *split_xy(outline[anchor_indices]),
                _get_ball_name(q),
                color,
                "right" if q == 1 else "left",
            )
        )
    if np.count_nonzero(w := solutions[current_q]) == 1:
        name = fits.get_feature_names(scene.data, scene.degree)[plane.pair[int(w[1] == 0)]]
        text, color = create_formula("w({name}) = 0", name=name), _FAMILY_IDS.get(current_q, "ink")
        point_marks.insert(0, Label(*split_xy(w), text, color, "below", essential=True))
    if plane.is_full_model:
        point_marks.append(
            Label(*split_xy(loss.center), create_message("least squares"), "ols", "right")
        )
    notes: list[Text] = [_describe_shape(current_q), *([plane.note] if plane.note else [])]
    return Figure(
        *axes,
        marks + point_marks,
        subtitle=join_messages(" · ", notes),
        caption=create_message(
            "Each ball grows until it touches the same ellipse. A corner gives an exact zero."
        )
        if solutions[1.0].any()
        else create_message("Both coefficients are 0, so every ball is a point. Lower λ."),
        equal_axes=True,
    )


def _get_ball_name(q: float) -> Message:
    if q in _FAMILY_IDS:
        return fits.get_model_name(Penalty(_FAMILY_IDS[q]))
    return create_formula("q = {q}", q=q)


def _describe_shape(q: float) -> Message:
    if q < 1:
        return create_message("q = {q}: corners, not convex", q=q)
    if q == 1:
        return create_message("q = {q}: corners, convex", q=q)
    return create_message("q = {q}: no corners, convex", q=q)
