"""Exercises on ridge regression."""

import numpy as np

from regviz.analysis.fits import get_current_fit
from regviz.figures.calculation.terms import CalculationLine
from regviz.figures.content import Axis
from regviz.i18n import create_message
from regviz.model.arrays import Vector
from regviz.state import edits
from regviz.state.scene import Scene
from regviz.tabs import panels
from regviz.teaching.exercises.builders import create_choice_variant
from regviz.teaching.exercises.definition import Exercise, Mistake, TableRow, Variant
from regviz.teaching.exercises.equations import (
    create_math,
    create_number_sum,
    create_quotient,
    create_step,
)
from regviz.teaching.exercises.overfitting import create_prediction_step
from regviz.teaching.exercises.pictures import (
    create_curve_picture,
    create_panel_picture,
    create_prediction_picture,
    create_singular_values_picture,
    create_slope_picture,
)
from regviz.teaching.exercises.samples import Apartments, draw_apartments, draw_singular_values
from regviz.teaching.exercises.stream import RandomStream

UNPENALIZED_FEEDBACK = create_message("That is the least-squares result: λ has not been used.")
_HALF_FEEDBACK = create_message(
    "You put ½ before the squared errors, as the lasso does. Ridge has no ½, so "
    "it adds λ to Σu², not 2λ."
)
_MEAN_FEEDBACK = create_message(
    "You averaged the squared errors, which turns λ into nλ. Here they are summed."
)
_OBJECTIVE = create_message("Ridge fits ŷ = a + bu by minimising Σ(y − ŷ)² + λb².")


def _draw_ridge_problem(stream: RandomStream) -> tuple[Apartments, Scene, float]:
    """Return the data, a scene whose λ makes Σu² + λ a round number, and its slope."""
    apartments = draw_apartments(stream, "ridge")
    total = stream.draw_item(
        [each for each in (20, 25, 40, 50, 80, 100) if each > apartments.sum_of_squares]
    )
    scene = edits.set_lambda(apartments.scene, total - apartments.sum_of_squares)
    return apartments, scene, float(get_current_fit(scene).coefficients[0])


def _create_slope_steps(apartments: Apartments, lam: float, slope: float) -> list[CalculationLine]:
    quotient = create_quotient(apartments.z, create_math("{} + {}", apartments.sum_of_squares, lam))
    equation = ("b", create_quotient("z", "Σu² + λ"), quotient, slope)
    return [
        *apartments.create_sum_steps(),
        create_step(create_message("Add λ to the denominator"), equation),
    ]


def _draw_ridge_slope(stream: RandomStream) -> Variant:
    apartments, scene, slope = _draw_ridge_problem(stream)
    lam, z, sum_of_squares = scene.ridge_lambda, apartments.z, apartments.sum_of_squares
    return Variant(
        question=apartments.create_question(
            _OBJECTIVE, create_message("What is the slope b at λ = {lam}?", lam=lam)
        ),
        given=apartments.given | {"lambda": lam},
        table=apartments.table,
        answer=slope,
        tolerance=0.001,
        mistakes=[
            Mistake(apartments.slope, UNPENALIZED_FEEDBACK),
            Mistake(z / (sum_of_squares + 2 * lam), _HALF_FEEDBACK),
            Mistake(z / (sum_of_squares + 4 * lam), _MEAN_FEEDBACK),
            Mistake(
                apartments.slope / (1 + lam),
                create_message("Dividing by 1 + λ is right only when Σu² = 1. Add λ to Σu²."),
            ),
        ],
        solution=_create_slope_steps(apartments, lam, slope),
        scene=scene,
        pictures=[create_slope_picture(apartments, slope)],
    )


def _draw_ridge_prediction(stream: RandomStream) -> Variant | None:
    (apartments, scene, slope), u = _draw_ridge_problem(stream), stream.draw_item((-5, 5, 6))
    lam, area, mean = scene.ridge_lambda, apartments.get_area(u), apartments.mean
    answer = mean + slope * u
    if round(answer, 9) <= 0:
        return None
    return Variant(
        question=apartments.create_question(
            _OBJECTIVE,
            create_message(
                "At λ = {lam}, what price does it predict for {area} m²?", lam=lam, area=area
            ),
        ),
        given=apartments.given | {"lambda": lam, "area": area},
        table=apartments.table,
        answer=answer,
        tolerance=0.01,
        mistakes=[
            Mistake(
                4 * mean / (4 + lam) + slope * u,
                create_message(
                    "You penalised the intercept too. Only the slope is penalised, so the "
                    "intercept stays at the mean price."
                ),
            ),
            Mistake(mean + apartments.slope * u, UNPENALIZED_FEEDBACK),
            Mistake(
                mean + u * apartments.z / (apartments.sum_of_squares + 2 * lam), _HALF_FEEDBACK
            ),
        ],
        solution=[
            *_create_slope_steps(apartments, lam, slope),
            create_prediction_step(apartments, u, slope),
        ],
        scene=scene,
        pictures=[create_prediction_picture(scene, area, answer)],
    )


def _draw_ridge_lambda(stream: RandomStream) -> Variant:
    apartments, divisor = draw_apartments(stream, "ridge"), stream.draw_item((2, 2, 3, 4, 5))
    total, z = apartments.sum_of_squares, apartments.z
    answer = (divisor - 1) * total
    return Variant(
        question=apartments.create_question(
            _OBJECTIVE,
            create_message(
                "At which λ is the slope 1/{divisor} of the least-squares slope?", divisor=divisor
            ),
        ),
        given=apartments.given | {"divisor": divisor},
        table=apartments.table,
        answer=answer,
        tolerance=0.1,
        mistakes=[
            Mistake(
                divisor * total,
                create_message("That is the whole denominator Σu² + λ. Subtract Σu²."),
            ),
            Mistake(answer / 2, _HALF_FEEDBACK),
            Mistake(answer / 4, _MEAN_FEEDBACK),
            Mistake(
                z * (1 - 1 / divisor),
                create_message(
                    "That is the lasso's λ. Ridge adds λ to Σu², and does not subtract it from z."
                ),
            ),
        ],
        solution=[
            create_step(
                create_message("Ridge multiplies the slope by the shrink factor"),
                (create_quotient("Σu²", "Σu² + λ"), create_quotient(1, divisor)),
                ("Σu²", create_number_sum("{}", apartments.u**2), total),
            ),
            create_step(
                create_message("Solve for λ"),
                ("λ", create_math("({} − 1)·{}", divisor, total), answer),
            ),
        ],
        scene=apartments.scene,
        pictures=[create_slope_picture(apartments, answer, lambda lam: z / (total + max(lam, 0)))],
    )


def _draw_condition_number(stream: RandomStream) -> Variant:
    singular_values, lam = draw_singular_values(stream, 3), stream.draw_integer(1, 12)
    largest, _, smallest = singular_values

    def compute_condition_numbers(lambdas: Vector) -> Vector:
        return (largest**2 + lambdas) / (smallest**2 + lambdas)

    before, answer = compute_condition_numbers(np.array([0.0, lam])).tolist()
    axes = Axis("λ", 0, 3 * lam), Axis(create_message("Condition number"), 0, 1.15 * before)
    return Variant(
        question=create_message(
            "X has the singular values below. What is the condition number of XᵀX + λI "
            "at λ = {lam}?",
            lam=lam,
        ),
        given={"singular_values": singular_values, "lambda": lam},
        table=[TableRow("dᵢ", singular_values)],
        answer=answer,
        tolerance=0.01,
        mistakes=[
            Mistake(
                (largest + lam) / (smallest + lam),
                create_message(
                    "You used d in place of d². The eigenvalues of XᵀX are the squares of the "
                    "singular values."
                ),
            ),
            Mistake(before, UNPENALIZED_FEEDBACK),
            Mistake(
                1 / answer,
                create_message(
                    "The ratio is upside down. Divide the largest eigenvalue by the smallest."
                ),
            ),
        ],
        solution=[
            create_step(
                create_message("The eigenvalues are dᵢ² + λ. Divide the largest by the smallest"),
                (
                    "κ",
                    create_quotient(
                        create_math("{}² + {}", largest, lam),
                        create_math("{}² + {}", smallest, lam),
                    ),
                    answer,
                ),
            )
        ],
        pictures=[
            create_singular_values_picture(singular_values),
            create_curve_picture(
                create_message("Condition number"),
                axes,
                compute_condition_numbers,
                (lam, answer),
                "y",
            ),
        ],
    )


def _draw_large_lambda(stream: RandomStream) -> Variant:
    apartments, scene, _ = _draw_ridge_problem(stream)
    mean = apartments.mean
    return create_choice_variant(
        stream,
        question=create_message(
            "This is the ridge line at λ = {lam}. The mean price is {mean}. What "
            "happens to the line as λ grows without bound?",
            lam=scene.ridge_lambda,
            mean=mean,
        ),
        given=apartments.given | {"lambda": scene.ridge_lambda},
        correct_option=create_message(
            "It approaches ŷ = {mean}, but is never exactly flat.", mean=mean
        ),
        wrong_options=[
            (
                create_message("It approaches ŷ = 0."),
                create_message(
                    "That would need a penalty on the intercept, which is not penalised."
                ),
            ),
            (
                create_message("From some λ on, it is exactly ŷ = {mean}.", mean=mean),
                create_message(
                    "The lasso does that. Ridge divides by Σu² + λ, which never gives 0."
                ),
            ),
            (
                create_message("It approaches the least-squares line."),
                create_message(
                    "That happens as λ approaches 0. A larger λ shrinks the slope more."
                ),
            ),
        ],
        solution=[
            create_step(create_message("The intercept is not penalised"), ("a", "ȳ", mean)),
            create_step(
                create_message("The slope approaches 0, but is positive at every λ"),
                (
                    "b",
                    create_quotient(apartments.z, create_math("{} + λ", apartments.sum_of_squares)),
                ),
            ),
        ],
        scene=scene,
        pictures=[
            create_panel_picture(panels.DATA),
            create_panel_picture(panels.PATHS, reveals_answer=True),
        ],
    )


TOPIC_EXERCISES = (
    Exercise("ridge-slope", "calculation", create_message("The ridge slope"), _draw_ridge_slope),
    Exercise(
        "ridge-prediction",
        "calculation",
        create_message("Predict with ridge"),
        _draw_ridge_prediction,
    ),
    Exercise(
        "ridge-lambda", "calculation", create_message("The λ for a given slope"), _draw_ridge_lambda
    ),
    Exercise(
        "condition-number",
        "calculation",
        create_message("Condition number"),
        _draw_condition_number,
    ),
    Exercise("large-lambda", "choice", create_message("A very large λ"), _draw_large_lambda),
)
