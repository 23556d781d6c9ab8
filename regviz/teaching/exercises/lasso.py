"""Exercises on the lasso."""

from dataclasses import replace
from typing import cast

import numpy as np

from regviz.analysis.fits import get_current_fit, get_lasso_path
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Label, Line, Mark, ReferenceLine, Scatter
from regviz.i18n import Message, create_formula, create_message
from regviz.model.descent import apply_soft_threshold
from regviz.state import edits
from regviz.state.scene import Scene
from regviz.state.tab_ids import TabId
from regviz.tabs import panels
from regviz.teaching.exercises.builders import create_choice_variant, create_lambda_goal_variant
from regviz.teaching.exercises.definition import AnswerState, Exercise, Mistake, Picture, Variant
from regviz.teaching.exercises.equations import create_math, create_quotient, create_step
from regviz.teaching.exercises.pictures import (
    create_curve_picture,
    create_goal_picture,
    create_points_picture,
    create_slope_picture,
)
from regviz.teaching.exercises.ridge import UNPENALIZED_FEEDBACK
from regviz.teaching.exercises.samples import draw_apartments, draw_linear_scene, get_given_data
from regviz.teaching.exercises.stream import RandomStream

_OBJECTIVE = create_message("The lasso fits ŷ = a + bu by minimising ½Σ(y − ŷ)² + λ|b|.")
_HALF_FEEDBACK = create_message(
    "You left out the ½ before the squared errors. With it, z is compared with λ, not with λ/2."
)
_ALPHA_FEEDBACK = create_message(
    "You used scikit-learn's alpha, which is λ/n. Here the squared errors are summed, not averaged."
)
_RIDGE_FEEDBACK = create_message(
    "That is the ridge coefficient. The lasso subtracts λ from |z|, and does not divide by it."
)
_THRESHOLD_LABEL = create_message("Apply the soft threshold")


def _draw_lasso_slope(stream: RandomStream) -> Variant:
    apartments = draw_apartments(stream, "lasso")
    z, total = apartments.z, apartments.sum_of_squares
    lam = stream.draw_integer(2, max(round(7 * z), 2)) / 10
    scene = edits.set_lambda(apartments.scene, lam)
    slope = float(get_current_fit(scene).coefficients[0])
    equation = (
        "b",
        create_quotient("max(z − λ, 0)", "Σu²"),
        create_quotient(create_math("max({} − {}, 0)", z, lam), total),
        slope,
    )
    return Variant(
        question=apartments.create_question(
            _OBJECTIVE, create_message("What is the slope b at λ = {lam}?", lam=lam)
        ),
        given=apartments.given | {"lambda": lam},
        table=apartments.table,
        answer=slope,
        tolerance=0.001,
        mistakes=[
            Mistake((z - lam / 2) / total, _HALF_FEEDBACK),
            Mistake(max(z - 4 * lam, 0) / total, _ALPHA_FEEDBACK),
            Mistake(z / (total + lam), _RIDGE_FEEDBACK),
            Mistake(apartments.slope, UNPENALIZED_FEEDBACK),
        ],
        solution=[*apartments.create_sum_steps(), create_step(_THRESHOLD_LABEL, equation)],
        scene=scene,
        pictures=[create_slope_picture(apartments, slope)],
    )


def _draw_lasso_threshold(stream: RandomStream) -> Variant:
    apartments = draw_apartments(stream, "lasso")
    scene, z, total = apartments.scene, apartments.z, apartments.sum_of_squares
    answer = float(get_lasso_path(scene.data, scene.basis, 0.0).knots[0])
    axes = Axis("λ", 0, 2.3 * z), Axis("b", -0.1 * apartments.slope, 1.15 * apartments.slope)
    return Variant(
        question=apartments.create_question(
            _OBJECTIVE, create_message("What is the smallest λ at which the slope b is exactly 0?")
        ),
        given=apartments.given,
        table=apartments.table,
        answer=answer,
        tolerance=0.01,
        mistakes=[
            Mistake(2 * z, _HALF_FEEDBACK),
            Mistake(z / 4, _ALPHA_FEEDBACK),
            Mistake(
                apartments.slope,
                create_message(
                    "That is the least-squares slope z/Σu². λ is compared with z itself."
                ),
            ),
        ],
        solution=[
            *apartments.create_sum_steps(),
            create_step(
                create_message("The slope max(z − λ, 0)/Σu² reaches 0 at"), ("λ", "|z|", z)
            ),
        ],
        scene=scene,
        pictures=[
            create_points_picture(),
            create_curve_picture(
                create_message("The lasso slope"),
                axes,
                lambda lambdas: np.maximum(z - lambdas, 0) / total,
                (answer, 0),
                "x",
            ),
        ],
    )


def _draw_soft_threshold(stream: RandomStream) -> Variant | None:
    sign = stream.draw_item((-1, -1, 1))
    z, lam = sign * stream.draw_integer(5, 60) / 10, stream.draw_integer(5, 30) / 10
    answer = float(apply_soft_threshold(np.array(z), lam)) + 0.0
    if 2 * abs(z) <= lam or abs(z) == lam:
        return None
    mistakes = [
        Mistake(z - sign * lam / 2, _HALF_FEEDBACK),
        Mistake(z / (1 + lam), _RIDGE_FEEDBACK),
    ]
    if answer:
        mistakes += [
            Mistake(
                z + sign * lam,
                create_message(
                    "You moved z away from 0. The lasso moves it towards 0, whatever its sign."
                ),
            ),
            Mistake(
                -answer, create_message("The sign is wrong. The coefficient keeps the sign of z.")
            ),
            Mistake(
                z,
                create_message(
                    "The lasso does not only cut small coefficients: it also moves the others by λ."
                ),
            ),
        ]
    else:
        mistakes.append(
            Mistake(
                z - sign * lam, create_message("You went past 0. The soft threshold stops there.")
            )
        )
    axes = Axis("z", -7, 7), Axis("w", -7, 7)
    given_marks: list[Mark] = [
        Line([-7, 7], [-7, 7], "ols", 1.4, "dot"),
        Label([4, -4], [4, -4], create_message("least squares"), "ols", "left"),
        ReferenceLine(x=z, color="cursor", label=create_formula("z = {z}", z=z)),
    ]
    return Variant(
        question=create_message(
            "The columns of X are orthonormal, and one least-squares coefficient is z = "
            "{z}. The lasso minimises ½‖y − Xw‖² + λ‖w‖₁. What is that coefficient at "
            "λ = {lam}?",
            z=z,
            lam=lam,
        ),
        given={"z": z, "lambda": lam},
        answer=answer,
        tolerance=0.01,
        mistakes=mistakes,
        solution=[
            create_step(
                _THRESHOLD_LABEL,
                (
                    "w",
                    "sign(z)·max(|z| − λ, 0)",
                    create_math("{}·max({} − {}, 0)", sign, abs(z), lam),
                    answer,
                ),
            )
        ],
        pictures=[
            create_curve_picture(
                create_message("Soft threshold"),
                axes,
                lambda values: apply_soft_threshold(values, lam),
                (z, answer),
                "y",
                given_marks,
            )
        ],
    )


def _get_selection_interval(scene: Scene, count: int) -> tuple[float, float] | None:
    """Return the λ interval with `count` features, or None if it is narrow or not unique."""
    knots = get_lasso_path(scene.data, scene.basis, 0.0).knots
    knots = knots[knots > 0]
    if len(knots) != scene.degree:  # a feature left the model, so counts are not monotone
        return None
    low, high = float(knots[count]) if count < len(knots) else 0.0, float(knots[count - 1])
    return (low, high) if high > 1.5 * low else None


def _count_features(scene: Scene) -> int:
    return int(np.count_nonzero(get_current_fit(scene).coefficients))


def _draw_three_features(stream: RandomStream) -> Variant | None:
    scene = edits.set_lambda(draw_linear_scene(stream, "lasso", (3, 2.2, 1.4, 0.6, 0.3, 0)), 0.5)
    interval = _get_selection_interval(scene, 3)
    if interval is None or interval[0] < 2:
        return None

    def find_failure(scene: Scene) -> Message | None:
        if (count := _count_features(scene)) == 3:
            return None
        return create_message(
            "The number of non-zero coefficients is {count}. A larger λ leaves fewer.", count=count
        )

    return create_lambda_goal_variant(
        scene,
        interval,
        question=create_message(
            "Each curve is one feature's lasso coefficient. Drag λ until exactly three "
            "features are left in the model."
        ),
        given={"feature_count": 3},
        find_failure=find_failure,
        explanation=create_step(
            create_message(
                "As λ grows, the fourth last coefficient reaches 0 at {low:3}, and the "
                "third last at {high:3}.",
                low=interval[0],
                high=interval[1],
            )
        ),
        pictures=[create_goal_picture(panels.PATHS, *interval)],
    )


def _draw_touch_edge(stream: RandomStream) -> Variant | None:
    scene = draw_linear_scene(stream, "lasso", (2, 0.9), 0.4)
    edge, corner = _get_selection_interval(scene, 2), _get_selection_interval(scene, 1)
    if edge is None or corner is None or edge[1] < 10:
        return None
    scene = edits.set_lambda(scene, round(sum(corner) / 2))

    def find_failure(scene: Scene) -> Message | None:
        if scene.lasso_lambda == 0:
            return create_message("At λ = 0 the ellipse is a single point. Use a λ above 0.")
        if _count_features(scene) == 2:
            return None
        return create_message(
            "The ellipse still touches a corner, where a coefficient is 0. A smaller λ "
            "makes the diamond larger."
        )

    def build_geometry_figure(scene: Scene, state: AnswerState) -> Figure:
        figure = cast("Figure", panels.GEOMETRY.build(scene))
        # The last handle is the diamond's outline. The other one would change the data.
        return replace(
            figure,
            caption=None,
            hint=None,
            handles=() if state.is_finished else figure.handles[-1:],
        )

    return create_lambda_goal_variant(
        scene,
        edge,
        question=create_message(
            "The ellipse touches a corner of the diamond. Drag the diamond's outline, "
            "or change λ, until it touches an edge instead. Keep λ above 0."
        ),
        given={"lambda": scene.lasso_lambda},
        find_failure=find_failure,
        explanation=create_step(
            create_message(
                "On an edge, neither coefficient is 0. The smaller one leaves 0 when λ "
                "falls below {lam:3}.",
                lam=edge[1],
            )
        ),
        pictures=[
            Picture("geometry", panels.GEOMETRY.title, build_geometry_figure),
            create_goal_picture(panels.PATHS, *edge, reveals_answer=True),
        ],
    )


def _draw_path_identification(stream: RandomStream) -> Variant:
    tab: TabId = stream.draw_item(("ridge", "lasso"))
    scene = edits.set_lambda(draw_linear_scene(stream, tab, (3, 2, 1.2, 0.6)), 10)
    options = {
        "lasso": (
            create_message("The lasso: the coefficients reach exactly 0, one by one."),
            create_message("Look again: these curves approach 0 together, and none stops there."),
        ),
        "ridge": (
            create_message("Ridge: the coefficients approach 0, but never reach it."),
            create_message("Look again: each curve meets 0 at an angle, and stays there."),
        ),
    }
    correct_option, _ = options.pop(tab)

    def build_figure(scene: Scene, _state: AnswerState) -> Figure:
        figure = cast("Figure", panels.PATHS.build(scene))
        # The subtitle and the markers of the knots would name the lasso.
        return Figure(
            figure.x,
            figure.y,
            [mark for mark in figure.static_marks if not isinstance(mark, Scatter)],
        )

    return create_choice_variant(
        stream,
        question=create_message(
            "The picture shows four coefficients against λ. Which method produced it?"
        ),
        given=get_given_data(scene),
        correct_option=correct_option,
        wrong_options=[
            *options.values(),
            (
                create_message("Either: both set coefficients to 0 once λ is large."),
                create_message("Only one of the two gives exact zeros at a finite λ."),
            ),
        ],
        solution=[
            create_step(
                create_message("With orthonormal columns, ridge divides and the lasso subtracts"),
                ("w", create_quotient("z", "1 + λ")),
                ("w", "sign(z)·max(|z| − λ, 0)"),
            ),
            create_step(correct_option),
        ],
        scene=scene,
        pictures=[Picture("paths", panels.PATHS.title, build_figure)],
    )


TOPIC_EXERCISES = (
    Exercise(
        "soft-threshold", "calculation", create_message("Soft threshold"), _draw_soft_threshold
    ),
    Exercise("lasso-slope", "calculation", create_message("The lasso slope"), _draw_lasso_slope),
    Exercise(
        "lasso-threshold",
        "calculation",
        create_message("The λ that zeroes the slope"),
        _draw_lasso_threshold,
    ),
    Exercise(
        "three-features", "goal", create_message("Leave three features"), _draw_three_features
    ),
    Exercise("touch-edge", "goal", create_message("Touch an edge"), _draw_touch_edge),
    Exercise(
        "ridge-or-lasso", "choice", create_message("Ridge or lasso?"), _draw_path_identification
    ),
)
