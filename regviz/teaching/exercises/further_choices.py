"""Multiple-choice exercises beyond the chapter: ℓq balls, double descent and leakage."""

from dataclasses import replace

import numpy as np

from regviz.analysis.prediction_errors import get_degree_errors
from regviz.figures.coefficients import create_category_axis
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import (
    Label,
    Line,
    Mark,
    Polygon,
    Rectangles,
    ReferenceLine,
    split_xy,
)
from regviz.i18n import create_message, format_subscript
from regviz.model.lq_balls import compute_lq_outline
from regviz.model.randomness import create_random_stream
from regviz.model.validation.leakage import CANDIDATE_COUNTS, ROW_COUNT, compute_leakage_errors
from regviz.state import edits
from regviz.state.scene import MAX_DEGREE, Scene
from regviz.tabs import panels
from regviz.teaching.exercises.builders import create_choice_variant
from regviz.teaching.exercises.definition import (
    AnswerState,
    Exercise,
    Picture,
    Variant,
)
from regviz.teaching.exercises.equations import create_step
from regviz.teaching.exercises.pictures import (
    create_panel_picture,
)
from regviz.teaching.exercises.samples import draw_wave_scene, get_given_data
from regviz.teaching.exercises.stream import RandomStream


def _draw_lq_ball(stream: RandomStream) -> Variant:
    index = stream.draw_integer(0, 2)
    q = stream.draw_item(((0.5, 0.6, 0.7), (1.0,), (1.5, 2.0, 3.0, 4.0))[index])
    radius = stream.draw_integer(100, 900) / 100
    options = [
        (
            create_message("It gives exact zeros, but the problem is not convex."),
            create_message(
                "A ball that is not convex has sides that curve inwards. This one's do not."
            ),
        ),
        (
            create_message("It gives exact zeros, and the problem is convex."),
            create_message(
                "Only q = 1, the diamond with straight sides, has corners and is also convex."
            ),
        ),
        (
            create_message("It does not give exact zeros, and the problem is convex."),
            create_message(
                "This ball has corners on the axes, and an ellipse that touches one gives "
                "an exact zero."
            ),
        ),
    ]
    correct_option, _ = options.pop(index)

    def build_figure(_scene: Scene, _state: AnswerState) -> Figure:
        x, y = split_xy(compute_lq_outline(np.array([radius, 0]), q))
        marks: list[Mark] = [
            ReferenceLine(x=0),
            ReferenceLine(y=0),
            Polygon(x, y, "accent"),
            Line(x, y, "accent", 2.4),
        ]
        return Figure(
            Axis("w₁", -1.2 * radius, 1.2 * radius),
            Axis("w₂", -1.2 * radius, 1.2 * radius),
            marks,
            equal_axes=True,
        )

    return create_choice_variant(
        stream,
        question=create_message(
            "This is the ℓq ball of a penalty. What follows for least squares with that penalty?"
        ),
        given={"q": q, "radius": radius},
        correct_option=correct_option,
        wrong_options=options,
        solution=[
            create_step(
                create_message("The ball has corners if q ≤ 1, and is convex if q ≥ 1. Here"),
                ("q", q),
            ),
            create_step(correct_option),
        ],
        pictures=[Picture("balls", create_message("The penalty's ball"), build_figure)],
    )


def _draw_double_descent(stream: RandomStream) -> Variant | None:
    row_count = stream.draw_integer(10, 12)
    scene = edits.with_data(
        draw_wave_scene(stream, "overfitting", row_count), basis_kind="legendre"
    )
    scene = edits.set_degree(scene, MAX_DEGREE)
    curves, threshold = get_degree_errors(scene), row_count - 1
    errors, (best_degree, min_error) = curves.validation, curves.minimum
    if not (
        errors.argmax() == threshold and 1.2 * min_error < errors[-1] < 0.4 * errors[threshold] < 1
    ):
        return None
    errors_picture = create_panel_picture(panels.ERRORS)

    def build_figure(scene: Scene, state: AnswerState) -> Figure:
        figure = errors_picture.build(scene, state)
        # This label and the subtitle state the answer.
        text = create_message("smallest-norm fit")
        marks = [
            mark for mark in figure.marks if not (isinstance(mark, Label) and mark.text == text)
        ]
        return figure if state.is_finished else replace(figure, marks=marks, subtitle=None)

    correct_option = create_message(
        "It passes through every point, with the smallest coefficients in this basis."
    )
    return create_choice_variant(
        stream,
        question=create_message(
            "Legendre polynomials are fitted to {count} points. The validation error "
            "peaks at degree {threshold}, and then falls again. What is true of the fit "
            "of degree 20?",
            count=row_count,
            threshold=threshold,
        ),
        given=get_given_data(scene),
        correct_option=correct_option,
        wrong_options=[
            (
                create_message("It no longer passes through the points, so it ignores the noise."),
                create_message("Its training error is 0: it still passes through every point."),
            ),
            (
                create_message("It is the same curve in any basis of polynomials."),
                create_message(
                    "Many curves pass through every point, and the basis decides which has the "
                    "smallest norm."
                ),
            ),
            (
                create_message("It predicts better than every smaller model."),
                create_message("Degree {degree} has a lower validation error.", degree=best_degree),
            ),
        ],
        solution=[
            create_step(
                create_message(
                    "The validation errors at degrees {best}, {threshold} and 20",
                    best=best_degree,
                    threshold=threshold,
                ),
                *(
                    ("MSE" + format_subscript(degree), round(errors[degree], 3))
                    for degree in (best_degree, threshold, MAX_DEGREE)
                ),
            ),
            create_step(
                create_message(
                    "Above degree {threshold}, many curves pass through every point. Least "
                    "squares takes the one with the smallest norm, which depends on the basis.",
                    threshold=threshold,
                )
            ),
        ],
        scene=scene,
        pictures=[
            errors_picture._replace(build=build_figure),
            create_panel_picture(panels.DATA, reveals_answer=True),
        ],
    )


def _draw_leakage(stream: RandomStream) -> Variant | None:
    seed, kept_count, column_count = (
        stream.draw_seed(),
        stream.draw_integer(5, 10),
        CANDIDATE_COUNTS[-1],
    )
    table = create_random_stream(seed, "leakage exercise").standard_normal(
        (ROW_COUNT, column_count + 1)
    )
    outside, inside = (
        float(errors[-1, kept_count - 1])
        for errors in compute_leakage_errors(table[:, 1:], table[:, 0])
    )
    if not (outside < 0.8 and 1.1 < inside < 2):
        return None

    def build_figure(_scene: Scene, state: AnswerState) -> Figure:
        names = (
            create_message("chosen before splitting"),
            create_message("chosen inside each fold"),
        )[: 1 + state.is_finished]
        x, errors = np.arange(len(names)), [outside, inside][: len(names)]
        marks: list[Mark] = [
            Rectangles(x - 0.2, 0, x + 0.2, errors, "validation"),
            ReferenceLine(y=1, color="muted", line_style="dash", label=create_message("noise")),
        ]
        marks += [
            Label(index, errors[index], name, side="over") for index, name in enumerate(names)
        ]
        return Figure(
            create_category_axis(("",) * len(names)),
            Axis(create_message("CV error"), 0, 2.1),
            marks,
        )

    return create_choice_variant(
        stream,
        question=create_message(
            "In {rows} rows, y and all {columns} features are independent noise of "
            "variance 1. You keep the {count} features most correlated with y, and then "
            "5-fold cross-validation gives an error of {error:.2}. What error should "
            "you expect on new data?",
            rows=ROW_COUNT,
            columns=column_count,
            count=kept_count,
            error=outside,
        ),
        given={"seed": seed, "feature_count": kept_count},
        correct_option=create_message("Above 1: the held-out rows helped to choose the features."),
        wrong_options=[
            (
                create_message(
                    "About {error:.2}: each row was predicted without being fitted.", error=outside
                ),
                create_message(
                    "The coefficients did not see the held-out rows, but the choice of features "
                    "did."
                ),
            ),
            (
                create_message(
                    "Below {error:.2}: the final model is fitted to more rows.", error=outside
                ),
                create_message(
                    "No number of rows makes noise predictable. No model can beat its variance."
                ),
            ),
            (
                create_message("Exactly 1: useless features do no harm."),
                create_message(
                    "Their fitted coefficients are not 0, so they add variance to the noise."
                ),
            ),
        ],
        solution=[
            create_step(
                create_message("Choosing the features on all rows leaks the held-out ones"),
                ("CV", round(outside, 2)),
            ),
            create_step(
                create_message("Choosing them inside each fold gives an honest estimate"),
                ("CV", round(inside, 2)),
            ),
        ],
        pictures=[Picture("leakage", create_message("Cross-validation error"), build_figure)],
    )


TOPIC_EXERCISES = (
    Exercise("lq-ball", "choice", create_message("Read an ℓq ball"), _draw_lq_ball),
    Exercise("double-descent", "choice", create_message("Double descent"), _draw_double_descent),
    Exercise("leakage", "choice", create_message("Choosing features first"), _draw_leakage),
)
