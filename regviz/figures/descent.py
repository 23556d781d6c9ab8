"""Gradient descent and coordinate descent, step by step."""

import numpy as np

from regviz.figures.content import Figure
from regviz.figures.geometry import (
    CoefficientPlane,
    compute_ellipses,
    create_plane_axes,
    get_coefficient_plane,
)
from regviz.figures.marks import Color, Label, Line, Mark, ReferenceLine, Scatter, split_xy
from regviz.i18n import Message, Text, create_message, join_messages
from regviz.model import descent, geometry
from regviz.model.arrays import Matrix, Vector
from regviz.state.scene import Scene

MAX_STEP_COUNT = 60
_CONTOUR_LEVELS = np.array([0.15, 0.4, 0.7, 1.0])


def build_gradient_descent_figure(scene: Scene) -> Figure:
    plane = get_coefficient_plane(scene)
    start = _get_start_point(plane)
    losses = {"ols": plane.loss, "ridge": plane.loss.add_ridge_penalty(scene.ridge_lambda)}
    results = {
        color: descent.run_gradient_descent(loss, start, MAX_STEP_COUNT)
        for color, loss in losses.items()
    }
    axes = create_plane_axes(
        scene,
        plane,
        np.vstack([plane.loss.center, *(trajectory for trajectory, _ in results.values())]),
    )
    marks: list[Mark] = [ReferenceLine(x=0), ReferenceLine(y=0)]
    notes: list[Text] = []
    for color, lam in (("ols", 0.0), ("ridge", scene.ridge_lambda)):
        loss, (trajectory, step_count) = losses[color], results[color]
        marks += [
            Line(
                *compute_ellipses(loss, _CONTOUR_LEVELS * loss.compute_radius(start), start, axes),
                color,
                1.0,
                alpha=0.35,
            ),
            *_build_trajectory_marks(trajectory, scene.simulation.step, color),
            Scatter(*split_xy(loss.center), color, 12, "plus"),
            Label(
                *split_xy(loss.center),
                create_message("with λ") if lam else create_message("without λ"),
                color,
            ),
        ]
        kappa = descent.compute_hessian_condition_number(loss)
        notes.append(
            create_message(
                "λ = {lam:3}: κ = {kappa:3}, steps: {steps}", lam=lam, kappa=kappa, steps=step_count
            )
        )
    return Figure(
        *axes,
        [*marks, Label(*split_xy(start), create_message("start"), "muted")],
        subtitle=join_messages(" · ", notes + ([plane.note] if plane.note else [])),
        caption=create_message(
            "Raising λ rounds a narrow valley: the condition number κ falls, and descent speeds up."
        )
        if np.isfinite(descent.compute_hessian_condition_number(plane.loss))
        else create_message(
            "Without λ the valley's floor is flat, and descent stops wherever it lands."
        ),
        equal_axes=True,
    )


def build_coordinate_descent_figure(scene: Scene) -> Figure:
    plane, penalty = get_coefficient_plane(scene), scene.penalty
    start = _get_start_point(plane)
    trajectory = descent.run_coordinate_descent(
        plane.loss, penalty.lam, penalty.l2, start, MAX_STEP_COUNT
    )
    axes = create_plane_axes(
        scene, plane, np.vstack([trajectory, plane.solution, plane.loss.center])
    )
    step = (
        len(trajectory) - 1
        if scene.simulation.step is None
        else min(scene.simulation.step, len(trajectory) - 1)
    )
    distance = float(np.linalg.norm(trajectory[step] - plane.solution))
    distance = distance if distance > 1e-12 * np.abs(trajectory).max() else 0.0
    note: Message = create_message(
        "Step {step}: {gap:2} from the exact solution", step=step, gap=distance
    )
    loss = plane.loss
    return Figure(
        *axes,
        [
            ReferenceLine(x=0),
            ReferenceLine(y=0),
            Line(
                *compute_ellipses(loss, _CONTOUR_LEVELS * loss.compute_radius(start), start, axes),
                "ols",
                1.0,
                alpha=0.35,
            ),
            Line(
                *split_xy(
                    geometry.compute_ball_outline(plane.solution, penalty.lam or 1.0, penalty.l2)
                ),
                "lasso",
                1.0,
                "dash",
            ),
            *_build_trajectory_marks(trajectory, step, "lasso"),
            Scatter(*split_xy(plane.solution), "ink", 12, "plus"),
            Label(*split_xy(plane.solution), create_message("exact solution")),
            Label(*split_xy(start), create_message("start"), "muted"),
        ],
        subtitle=join_messages(" · ", [note, plane.note]) if plane.note else note,
        caption=create_message(
            "Each step soft-thresholds one coefficient and holds the other. The more alike "
            "the features, the longer the zigzag."
        ),
        equal_axes=True,
    )


def _get_start_point(plane: CoefficientPlane) -> Vector:
    """Return a start point offset mostly along the least-curved direction, so steps zigzag."""
    center_norm = float(np.linalg.norm(plane.loss.center)) or 1.0
    steep_direction, flat_direction = plane.loss.right_vectors
    # The SVD's signs are arbitrary; fixing them keeps the start from jumping during a drag.
    steep_direction, flat_direction = (
        steep_direction * np.copysign(1, steep_direction[0]),
        flat_direction * np.copysign(1, flat_direction[1]),
    )
    start: Vector = plane.loss.center + center_norm * (
        1.1 * flat_direction - 0.35 * steep_direction
    )
    return start


def _build_trajectory_marks(trajectory: Matrix, step: int | None, color: Color) -> list[Mark]:
    iterates = trajectory if step is None else trajectory[: step + 1]
    return [
        Line(*split_xy(iterates), color, 1.6),
        Scatter(*split_xy(iterates), color, 4.5),
        Scatter(*split_xy(iterates[-1]), color, 9),
    ]
