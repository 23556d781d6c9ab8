"""One coefficient of the scene's model: the soft threshold, and the kink that causes it.

With u the coefficient's column and z = Σu·r, where r is the residual of the other features,
the lasso's coefficient is exactly sign(z)·max(|z| − λ, 0)/(Σu² + 2λ₂).
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from regviz.analysis import fits
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Label, Line, Rectangles, ReferenceLine, Scatter
from regviz.i18n import Text, create_formula, create_message, join_messages
from regviz.model.arrays import Vector
from regviz.model.descent import apply_soft_threshold
from regviz.state.edits import validate_magnitude, with_simulation
from regviz.state.scene import Scene

_MAX_AXIS_LIMIT = 1e100


class _Coordinate(NamedTuple):
    """The lasso problem in one coefficient, with the others held at their fitted values."""

    name: Text
    z: float
    sum_of_squares: float
    denominator: float  # Σu² + 2λ₂
    solution: float
    z_limit: float  # the half-width of the z axis
    notes: list[Text]


def get_threshold_column(scene: Scene) -> int:
    """Return the index of the plotted feature, or of the last one that the model uses."""
    return max(min(scene.view.feature, scene.degree - 1), 0)


def build_soft_threshold_figure(scene: Scene) -> Figure:
    name, z, sum_of_squares, denominator, lasso_coefficient, z_limit, notes = _get_coordinate(scene)
    lam, w_limit = scene.lasso_lambda, z_limit / sum_of_squares
    threshold = min(lam, 3 * z_limit)
    breakpoints = np.array([-3 * z_limit, -threshold, threshold, 3 * z_limit])
    label_anchors = z_limit * np.array([-0.6, 0.8, 0.5])
    ridge_coefficient = z / (sum_of_squares + lam)
    lasso_label = create_formula(
        "{name} {w:3}", name=fits.get_model_name(scene.penalty), w=lasso_coefficient
    )
    formula = "w = sign(z)·max(|z| − λ, 0)/" + ("(Σu² + 2λ₂)" if scene.lambda2 else "Σu²")
    return Figure(
        Axis("z = Σu(y − ȳ)" if scene.degree == 1 else "z = Σu·r", -z_limit, z_limit),
        Axis(create_message("Coefficient of {name}", name=name), -w_limit, w_limit),
        [
            Rectangles(-threshold, -np.inf, threshold, np.inf, "lasso", 0.08),
            ReferenceLine(y=0),
            Line(breakpoints, breakpoints / sum_of_squares, "ols", 1.2, "dot"),
            Line(breakpoints, breakpoints / (sum_of_squares + lam), "ridge", 2.0, "dash"),
            Line(breakpoints, apply_soft_threshold(breakpoints, lam) / denominator, "lasso", 2.4),
            ReferenceLine(x=z, color="cursor", width=1.5, label=create_formula("z = {z:3}", z=z)),
            Scatter(z, ridge_coefficient, "ridge", 9, "square"),
            Scatter(z, lasso_coefficient, "lasso", 11, "circle" if lasso_coefficient else "zero"),
            Label(
                label_anchors,
                label_anchors / sum_of_squares,
                create_message("least squares"),
                "ols",
                "left",
            ),
            Label(z, lasso_coefficient, lasso_label, "lasso", "below", True),
            Label(
                z,
                ridge_coefficient,
                create_message("ridge {w:3}", w=ridge_coefficient),
                "ridge",
                "right",
                True,
            ),
        ],
        subtitle=join_messages(";  ", [formula, *notes]),
        caption=create_message(
            "Ridge divides z by Σu² + λ. The lasso first takes λ away from z, and stops at zero."
        ),
        hint=create_message("Drag z"),
        scrub=partial(_set_z, factor=1.0),
    )


def build_kink_figure(scene: Scene) -> Figure:
    name, z, sum_of_squares, _, solution, z_limit, notes = _get_coordinate(scene)
    center, w_limit = z / sum_of_squares, z_limit / sum_of_squares
    w = np.linspace(-w_limit, w_limit, 101)

    def compute_loss(coefficient: Vector | float) -> Vector:
        return np.asarray(sum_of_squares * np.square(coefficient - center) / 2)

    def compute_objective(coefficient: Vector | float) -> Vector:
        penalty = scene.lasso_lambda * np.abs(coefficient) + scene.lambda2 * np.square(coefficient)
        return np.asarray(compute_loss(coefficient) + penalty)

    y_max, minimum = 0.75 * z_limit * w_limit, compute_objective(solution)
    objective = "½Σu²·(w − z/Σu²)² + λ|w|" + (" + λ₂w²" if scene.lambda2 else "")
    return Figure(
        Axis(create_message("Coefficient of {name}", name=name), -w_limit, w_limit),
        Axis(create_message("Objective"), -0.05 * y_max, y_max),
        [
            ReferenceLine(x=0),
            Line(w, compute_loss(w), "ols", 1.2, "dot"),
            Line(w, compute_objective(w), "lasso", 2.4),
            ReferenceLine(
                x=center, color="cursor", width=1.5, label=create_formula("z/Σu² = {w:3}", w=center)
            ),
            Scatter(solution, minimum, "lasso", 11, "circle" if solution else "zero"),
            Label(
                solution,
                minimum,
                create_message("lowest at w = {w:3}", w=solution),
                "lasso",
                "below",
                True,
            ),
        ],
        subtitle=join_messages(";  ", [objective, *notes]),
        caption=create_message(
            "While |z| ≤ λ the lowest point is the kink itself, so w is exactly 0."
        ),
        scrub=partial(_set_z, factor=sum_of_squares),
    )


def _get_coordinate(scene: Scene) -> _Coordinate:
    fits.require_variation(scene)
    fit, index, lam = fits.get_current_fit(scene), get_threshold_column(scene), scene.lasso_lambda
    name, column = fits.get_feature_names(scene.data, scene.degree)[index], fit.design.x[:, index]
    sum_of_squares = float(column @ column)
    if sum_of_squares == 0:
        raise ResultUnavailableError(
            create_message("{name} does not vary, so its coefficient is 0.", name=name)
        )
    denominator = sum_of_squares + 2 * scene.lambda2
    solution = float(fit.display_coefficients[index])
    z = float(fit.gradients[index]) + denominator * solution
    notes: list[Text] = [create_formula("Σu² = {total}", total=sum_of_squares)]
    if scene.simulation.z is not None:
        data_z, z = z, scene.simulation.z
        solution = float(apply_soft_threshold(np.array(z), lam)) / denominator
        notes.append(create_message("z is set by hand (the data give {z:3})", z=data_z))
    if scene.degree > 1:
        notes.append(create_message("u: this feature, r: what the others leave of y"))
    z_limit = max(min(2.5 * lam, _MAX_AXIS_LIMIT), 1.4 * abs(z)) or 1.0
    return _Coordinate(name, z, sum_of_squares, denominator, solution, z_limit, notes)


def _set_z(scene: Scene, x: float, _y: float, factor: float) -> Scene:
    return with_simulation(scene, z=validate_magnitude(factor * x))
