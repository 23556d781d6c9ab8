"""The penalty's norm ball and the loss contours, in the plane of two coefficients."""

from functools import partial
from typing import NamedTuple

import numpy as np

from regviz.analysis import fits, sweeps
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.caching import cache_result
from regviz.figures.content import Axis, DragHandle, Figure
from regviz.figures.marks import (
    Label,
    Line,
    Mark,
    Polygon,
    Rectangles,
    ReferenceLine,
    Scatter,
    split_xy,
)
from regviz.i18n import Message, create_formula, create_message
from regviz.model import geometry
from regviz.model.arrays import Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.protocol import ModelFamily
from regviz.model.families.ridge import RidgeFamily
from regviz.model.geometry import QuadraticLoss
from regviz.model.penalty import Penalty
from regviz.state.dataset import Dataset
from regviz.state.edits import set_lambda
from regviz.state.models import get_model_spec
from regviz.state.point_edits import add_to_y
from regviz.state.scene import Scene

TWO_FEATURES_ACTION = fits.create_preset_action(
    create_message("Try the data “Two features”"), "two-features"
)


class CoefficientPlane(NamedTuple):
    """Two of the current fit's coefficients, and the loss as a function of them."""

    pair: list[int]
    loss: QuadraticLoss
    solution: Vector
    is_full_model: bool  # the model has no other coefficient

    @property
    def note(self) -> Message | None:
        return (
            None
            if self.is_full_model
            else create_message("A slice: the other coefficients are held")
        )


def get_feature_pair(scene: Scene) -> list[int]:
    first, second = (min(index, scene.degree - 1) for index in scene.view.pair)
    return [first, second] if first != second else [first - 1, first] if first else [0, 1]


def get_coefficient_plane(scene: Scene) -> CoefficientPlane:
    fits.require_variation(scene)
    if scene.degree < 2:
        raise ResultUnavailableError(
            create_message("This picture needs two features."), TWO_FEATURES_ACTION
        )
    fit, pair = fits.get_current_fit(scene), get_feature_pair(scene)
    if fit.design.is_constant[pair].all():
        raise ResultUnavailableError(
            create_message("Neither of these two features varies. Choose another pair.")
        )
    loss = geometry.compute_loss_slice(fit.design.x, fit.design.y, fit.coefficients, pair)
    return CoefficientPlane(pair, loss, fit.coefficients[pair], scene.degree == 2)


def create_plane_axes(scene: Scene, plane: CoefficientPlane, points: Matrix) -> tuple[Axis, Axis]:
    """Return axes that include the origin and `points`, of shape (point_count, 2)."""
    names = fits.get_feature_names(scene.data, scene.degree)
    low, high = points.min(axis=0, initial=0), points.max(axis=0, initial=0)
    padding = 0.16 * float((high - low).max()) or 1.0
    x, y = (
        Axis(
            create_message("Coefficient of {name}", name=names[j]),
            low[i] - padding,
            high[i] + padding,
        )
        for i, j in enumerate(plane.pair)
    )
    return x, y


def compute_ellipses(
    loss: QuadraticLoss, radii: Vector, reference_point: Vector, axes: tuple[Axis, Axis]
) -> tuple[Matrix, Matrix]:
    """Return the x and y coordinates of the contours of `loss`, one row for each contour."""
    max_extent = 30 * max(axis.high - axis.low for axis in axes)
    return split_xy(geometry.compute_contours(loss, radii, reference_point, max_extent))


def build_geometry_figure(scene: Scene) -> Figure:
    fits.require_variation(scene)
    if scene.degree == 1:
        return _build_one_feature_figure(scene)
    plane, penalty = get_coefficient_plane(scene), scene.penalty
    loss, solution, color = plane.loss, plane.solution, get_model_spec(penalty).color
    outline = geometry.compute_ball_outline(solution, *_get_ball_weights(penalty, penalty.lam))
    # With two features the axis limits are independent of λ, so the ball shrinks on screen.
    unpenalized_outline = geometry.compute_ball_outline(
        loss.center, *_get_ball_weights(penalty, 0.0)
    )
    largest_outline = 0.75 * unpenalized_outline if plane.is_full_model else outline
    axes = create_plane_axes(scene, plane, np.vstack([largest_outline, 1.2 * loss.center]))
    tangent_radius = loss.compute_radius(solution)
    radius_step = (
        max(tangent_radius, 0.3 * loss.compute_radius(0 * solution)) or loss.singular_values[0]
    )
    marks: list[Mark] = [
        *_build_zero_region_marks(scene, plane, axes),
        ReferenceLine(x=0),
        ReferenceLine(y=0),
        Polygon(*split_xy(outline), color),
        Line(*split_xy(outline), color, 2.0),
        Line(
            *compute_ellipses(loss, radius_step * np.array([0.45, 1.6, 2.3]), solution, axes),
            "ols",
            1.0,
            alpha=0.4,
        ),
        Line(*compute_ellipses(loss, np.array([tangent_radius]), solution, axes), "ols", 2.0),
    ]
    handles = []
    if plane.is_full_model:
        solution_path = _compute_solution_path(scene.data, scene.basis, penalty.family)[1]
        marks.append(Line(*split_xy(solution_path), "ink", 1.4, "dot"))
        handles = [
            DragHandle(*split_xy(loss.center), partial(_drag_center, center=loss.center)),
            DragHandle(*split_xy(outline), _drag_ball_boundary),
        ]
    marks += [
        Scatter(*split_xy(loss.center), "ols", 11, "circle" if plane.is_full_model else "plus"),
        Scatter(*split_xy(solution), color, 10),
        Label(*split_xy(solution), fits.get_model_name(penalty), color, "left"),
    ]
    subtitle = plane.note
    if subtitle is None:
        marks.append(Label(*split_xy(loss.center), create_message("least squares"), "ols", "right"))
    else:  # a slice's center is too close to the solution for a second label
        subtitle = create_formula(
            "{note} · + {name}", note=subtitle, name=create_message("best in this slice")
        )
    return Figure(
        *axes,
        marks,
        subtitle=subtitle,
        hint=create_message("Drag the centre or the edge") if handles else None,
        caption=create_message(
            "The solution is where the smallest error ellipse touches the ball."
        ),
        equal_axes=True,
        handles=handles,
    )


def _build_one_feature_figure(scene: Scene) -> Figure:
    fit, color = fits.get_current_fit(scene), get_model_spec(scene.penalty).color
    loss = geometry.compute_loss_slice(fit.design.x, fit.design.y, fit.coefficients, [0])
    center, solution, row_count = (
        float(loss.center[0]),
        float(fit.coefficients[0]),
        len(fit.design.y),
    )

    def compute_error(w: Vector | float) -> Vector:
        return np.asarray(
            (loss.min_loss + (loss.singular_values[0] * (w - center)) ** 2) / row_count
        )

    half_width = 1.7 * abs(center) or 1.0
    w = np.linspace(-half_width, half_width, 80) + 0.3 * center
    y_max = float(compute_error(center - half_width))
    bounds = (-abs(solution), abs(solution))
    return Figure(
        Axis(
            create_message("Coefficient of {name}", name=fits.get_feature_names(scene.data, 1)[0]),
            w[0],
            w[-1],
        ),
        Axis(create_message("Training error"), -0.08 * y_max, y_max),
        [
            Rectangles(bounds[0], -np.inf, bounds[1], np.inf, color, 0.15),
            *(ReferenceLine(x=bound, color=color, width=2.0) for bound in bounds),
            Line(w, compute_error(w), "ols", 2.0),
            Scatter(center, compute_error(center), "ols", 10, "plus"),
            Scatter(solution, compute_error(solution), color, 10),
            Label(
                solution, compute_error(solution), fits.get_model_name(scene.penalty), color, "left"
            ),
            Label(center, compute_error(center), create_message("least squares"), "ols", "under"),
        ],
        caption=create_message(
            "With one feature the ball is an interval, and the error is a parabola."
        ),
        handles=[DragHandle(bound, None, _drag_ball_boundary) for bound in bounds],
        action=TWO_FEATURES_ACTION,
    )


def _get_ball_weights(penalty: Penalty, lam: float) -> tuple[float, float]:
    """Return the (L1, L2) weights that define the shape of the norm ball at `lam`."""
    if isinstance(penalty.family, RidgeFamily):
        return 0.0, 1.0
    return (lam, penalty.l2) if penalty.l2 else (1.0, 0.0)


def _build_zero_region_marks(
    scene: Scene, plane: CoefficientPlane, axes: tuple[Axis, Axis]
) -> list[Mark]:
    penalty, singular_values = scene.penalty, plane.loss.singular_values
    is_enabled = (
        scene.simulation.zero_region
        and isinstance(penalty.family, LassoFamily)
        and plane.is_full_model
    )
    if not is_enabled or singular_values[1] <= 1e-7 * singular_values[0]:
        return []
    max_extent = 20 * max(axis.high - axis.low for axis in axes)
    regions = geometry.compute_zero_regions(plane.loss.gram, penalty.lam, penalty.l2, max_extent)
    label_anchors = np.array([region[:2].mean(axis=0) for region in regions[:4]])
    return [
        *(Polygon(*split_xy(region), "muted", 0.16) for region in regions[:4]),
        Polygon(*split_xy(regions[4]), "muted", 0.3),
        Label(*split_xy(label_anchors), create_message("a centre here gives a zero"), "muted"),
    ]


@cache_result(max_entries=2)
def _compute_solution_path(
    data: Dataset, basis: Basis, family: ModelFamily
) -> tuple[Vector, Matrix]:
    """Return ascending λ values from 0, and a row of coefficients for each."""
    lambdas = np.append(0.0, 10 ** np.linspace(*sweeps.get_default_range(data, basis, family), 120))
    if isinstance(family, LassoFamily):
        lambdas = np.union1d(lambdas, fits.get_lasso_path(data, basis, family.l2).knots)
    return lambdas, fits.get_path(data, basis, family).compute_coefficients(lambdas)


def _drag_center(scene: Scene, x: float, y: float, center: Vector) -> Scene:
    """Move the least-squares solution by Δ to (x, y), by adding X·Δ to the targets."""
    features = fits.get_current_fit(scene).design.transform(scene.data.inputs)
    return add_to_y(scene, features @ (np.array([x, y]) - center))


def _drag_ball_boundary(scene: Scene, x: float, y: float) -> Scene:
    """Set λ so that the boundary of the norm ball passes through (x, y)."""
    penalty = scene.penalty
    lambdas, solutions = _compute_solution_path(scene.data, scene.basis, penalty.family)
    pointer = np.array([x, y])[: scene.degree]
    l1, l2 = (lambdas, penalty.l2) if penalty.l2 else _get_ball_weights(penalty, 0.0)
    penalty_excess = geometry.compute_penalty(solutions, l1, l2) - geometry.compute_penalty(
        pointer, l1, l2
    )
    if penalty_excess[0] <= 0:
        return set_lambda(scene, 0.0)
    upper_index = int(np.argmax(penalty_excess <= 0)) or len(penalty_excess) - 1
    lam = np.interp(
        0, penalty_excess[[upper_index, upper_index - 1]], lambdas[[upper_index, upper_index - 1]]
    )
    return set_lambda(scene, sweeps.round_lambda(float(lam)))
