"""Exercises on cross-validation."""

import math

import numpy as np

from regviz.analysis.cross_validation import get_current_fold_fits
from regviz.analysis.fits import get_current_fit
from regviz.analysis.prediction_errors import get_degree_errors
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Line, Mark, ReferenceLine, Scatter, Segments
from regviz.i18n import create_message
from regviz.model.validation.model_selection import summarize_fold_errors
from regviz.state import edits
from regviz.state.scene import Scene
from regviz.tabs import panels
from regviz.teaching.exercises.builders import create_choice_variant
from regviz.teaching.exercises.definition import (
    AnswerState,
    Exercise,
    Mistake,
    Picture,
    TableRow,
    Variant,
)
from regviz.teaching.exercises.equations import create_math, create_step
from regviz.teaching.exercises.overfitting import (
    ROOT_FEEDBACK,
    SUM_FEEDBACK,
    create_errors_step,
    create_mean_square_step,
)
from regviz.teaching.exercises.pictures import (
    build_answer_marks,
    create_panel_picture,
    create_points_picture,
    create_squared_errors_picture,
)
from regviz.teaching.exercises.samples import draw_apartments, draw_wave_scene, get_given_data
from regviz.teaching.exercises.stream import RandomStream

_LAMBDAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0)
_CANDIDATE_COUNT = 7


def _draw_leave_one_out(stream: RandomStream) -> Variant | None:
    apartments = draw_apartments(stream, "cv")
    scene = edits.with_cv(apartments.scene, scheme="leave-one-out")
    training_error = get_current_fit(scene).training_error
    if round(training_error, 9) < 0.004:
        return None
    fits, x = get_current_fold_fits(scene)[0], scene.data.inputs
    # Each fold's line at u = 0 and u = 1.
    probes = np.array([[apartments.get_area(0)], [apartments.get_area(1)]])
    lines = np.array([fits.predict(fold, 1, probes) for fold in range(4)])
    intercepts, slopes = lines[:, 0], lines[:, 1] - lines[:, 0]
    predictions = intercepts + slopes * apartments.u
    errors = apartments.y - predictions
    answer = float(np.mean(errors**2))
    equations = [
        ("ŷ", create_math("{} + {}u", round(a, 4), round(b, 4)))
        for a, b in zip(intercepts, slopes, strict=True)
    ]
    held_out_marks: list[Mark] = [
        Segments(x[:, 0], apartments.y, x[:, 0], predictions, "validation", 1.5),
        Scatter(x[:, 0], predictions, "validation", 10, hollow=True),
    ]
    return Variant(
        question=apartments.create_question(
            create_message(
                "Leave out each apartment in turn, fit a least-squares line to the other "
                "three, and predict the one left out. What is the mean of the four squared "
                "errors?"
            )
        ),
        given=apartments.given,
        table=apartments.table,
        answer=answer,
        tolerance=0.001,
        mistakes=[
            Mistake(
                training_error,
                create_message(
                    "That is the training error. Each apartment must be predicted by a line "
                    "that was fitted without it."
                ),
            ),
            Mistake(4 * answer, SUM_FEEDBACK),
            Mistake(math.sqrt(answer), ROOT_FEEDBACK),
        ],
        solution=[
            create_step(create_message("Fit a line without each apartment in turn"), *equations),
            create_errors_step(apartments, predictions),
            create_mean_square_step(errors),
        ],
        scene=scene,
        pictures=[
            create_points_picture(lambda state: held_out_marks if state.is_finished else []),
            create_squared_errors_picture(apartments, errors),
        ],
    )


def _draw_one_se_choice(stream: RandomStream) -> Variant | None:
    start, best = (
        stream.draw_integer(0, len(_LAMBDAS) - _CANDIDATE_COUNT),
        stream.draw_integer(2, 3),
    )
    lambdas, level = list(_LAMBDAS[start : start + _CANDIDATE_COUNT]), stream.draw_integer(80, 400)
    # In hundredths, so that the comparisons are exact.
    step = stream.draw_integer(2, 6)
    distances = [abs(index - best) for index in range(_CANDIDATE_COUNT)]
    excesses = [step * distance**2 + stream.draw_integer(0, 2 * distance) for distance in distances]
    spreads = [stream.draw_integer(6, 24) for _ in lambdas]
    accepted = [index for index, excess in enumerate(excesses) if excess < spreads[best]]
    if spreads[best] in excesses or accepted[-1] == _CANDIDATE_COUNT - 1:
        return None
    means, standard_errors = (level + np.array(excesses)) / 100, np.array(spreads) / 100
    # Two folds at mean ± e have the standard error e.
    scores = summarize_fold_errors(
        np.array([means - standard_errors, means + standard_errors]), None, "last"
    )
    assert scores.one_se_index is not None
    answer, limit = lambdas[scores.one_se_index], float(means[best] + standard_errors[best])

    def build_figure(_scene: Scene, state: AnswerState) -> Figure:
        x, low, high = np.log10(lambdas), means - standard_errors, means + standard_errors
        marks: list[Mark] = [
            Segments(x, low, x, high, "validation", 1.5),
            Line(x, means, "validation"),
            Scatter(x, means, "validation"),
        ]
        if state.is_finished:
            marks.append(ReferenceLine(y=limit, color="muted", line_style="dash"))
        marks += build_answer_marks(
            state,
            answer,
            lambda lam, color, label: [
                ReferenceLine(
                    x=math.log10(min(max(lam, lambdas[0] / 1.5), lambdas[-1] * 1.5)),
                    color=color,
                    width=2,
                    label=label,
                )
            ],
        )
        return Figure(
            Axis("λ", x[0] - 0.25, x[-1] + 0.25, is_log=True),
            Axis(create_message("CV error"), low.min() - 0.1, high.max() + 0.1),
            marks,
            subtitle=create_message("Bars: ± one standard error"),
        )

    return Variant(
        question=create_message(
            "Cross-validation of ridge gave these mean errors and standard errors (SE). "
            "Which λ does the one-standard-error rule choose?"
        ),
        given={
            "lambdas": lambdas,
            "means": means.tolist(),
            "standard_errors": standard_errors.tolist(),
        },
        table=[
            TableRow("λ", lambdas),
            TableRow("CV", means.tolist()),
            TableRow("SE", standard_errors.tolist()),
        ],
        is_answer_in_table=True,
        answer=answer,
        tolerance=0.001,
        mistakes=[
            Mistake(
                lambdas[best],
                create_message(
                    "That λ has the lowest error. The rule goes on to the simplest model within "
                    "one standard error of it."
                ),
            ),
            Mistake(
                lambdas[accepted[0]],
                create_message(
                    "You went in the wrong direction. The simpler model is the one with the "
                    "larger λ."
                ),
            ),
            Mistake(
                lambdas[accepted[-1] + 1],
                create_message(
                    "That λ is too large: its mean error exceeds the minimum plus the standard "
                    "error at the minimum."
                ),
            ),
        ],
        solution=[
            create_step(
                create_message(
                    "Add one standard error to the minimum, at λ = {lam}", lam=lambdas[best]
                ),
                (create_math("{} + {}", means[best], standard_errors[best]), limit),
            ),
            create_step(
                create_message("Take the largest λ whose error is at most that"),
                ("λ", answer),
                ("CV", float(means[scores.one_se_index])),
            ),
        ],
        pictures=[Picture("cv-curve", create_message("Cross-validation error"), build_figure)],
    )


def _draw_reported_error(stream: RandomStream) -> Variant | None:
    scene = draw_wave_scene(stream, "overfitting", 12)
    scene = edits.with_data(scene, population=None)  # the errors then come from leave-one-out
    curves = get_degree_errors(scene)
    degree, error = curves.minimum
    if not 3 <= degree <= 6:
        return None
    training_error = curves.training[degree]
    correct_option = create_message("The error on a test set that played no part in the choice.")
    return create_choice_variant(
        stream,
        question=create_message(
            "Cross-validation compared ten degrees, and you chose degree {degree}. What "
            "should you report as its error on new data?",
            degree=degree,
        ),
        given=get_given_data(scene) | {"degree": degree},
        correct_option=correct_option,
        wrong_options=[
            (
                create_message("Its cross-validation error, {error:3}.", error=error),
                create_message(
                    "That error won the comparison, partly by luck, so on average it is too "
                    "optimistic."
                ),
            ),
            (
                create_message("Its training error, {error:3}.", error=training_error),
                create_message(
                    "The model was fitted to those very points, so that error is far too "
                    "optimistic."
                ),
            ),
            (
                create_message(
                    "The mean of the two, {error:3}.", error=(error + training_error) / 2
                ),
                create_message("Both errors are optimistic, so their mean is too."),
            ),
        ],
        solution=[
            create_step(
                create_message(
                    "The lowest of ten noisy estimates tends to be too low. Report instead:"
                )
            ),
            create_step(correct_option),
        ],
        scene=edits.set_degree(scene, degree),
        pictures=[create_panel_picture(panels.ERRORS)],
    )


TOPIC_EXERCISES = (
    Exercise("leave-one-out", "calculation", create_message("Leave-one-out"), _draw_leave_one_out),
    Exercise(
        "one-se-choice", "calculation", create_message("The one-SE rule"), _draw_one_se_choice
    ),
    Exercise(
        "reported-error", "choice", create_message("Which error to report?"), _draw_reported_error
    ),
)
