"""Exercises on least squares, overfitting and underfitting."""

import math
from dataclasses import replace

import numpy as np

from regviz.analysis.fits import get_current_fit
from regviz.analysis.prediction_errors import get_degree_errors
from regviz.figures.calculation.terms import CalculationLine, Prose, TableTerm, create_line
from regviz.figures.content import DragHandle, Figure
from regviz.figures.data import build_data_figure
from regviz.figures.marks import Line, ReferenceLine, Scatter, Segments
from regviz.i18n import Message, create_message
from regviz.model.arrays import Vector
from regviz.state import edits
from regviz.state.point_edits import set_cells
from regviz.state.scene import Scene
from regviz.tabs import controls, panels
from regviz.tabs.control_types import Slider
from regviz.tabs.overfitting import VALIDATION_TOLERANCE_PERCENT
from regviz.teaching.exercises.builders import create_choice_variant
from regviz.teaching.exercises.definition import (
    AnswerState,
    Exercise,
    Goal,
    Mistake,
    Picture,
    Variant,
)
from regviz.teaching.exercises.equations import (
    create_math,
    create_number_sum,
    create_quotient,
    create_step,
)
from regviz.teaching.exercises.pictures import (
    create_goal_picture,
    create_panel_picture,
    create_points_picture,
    create_prediction_picture,
    create_squared_errors_picture,
)
from regviz.teaching.exercises.samples import (
    Apartments,
    draw_apartments,
    draw_wave_scene,
    get_given_data,
)
from regviz.teaching.exercises.stream import RandomStream

SUM_FEEDBACK = create_message(
    "That is the sum of the squared errors. Divide it by the number of points."
)
ROOT_FEEDBACK = create_message(
    "That is the square root of the mean squared error. Do not take the root."
)
_MIN_PRICE, _MAX_PRICE = 0.0, 7.0


def _draw_line_prediction(stream: RandomStream) -> Variant | None:
    apartments, u = draw_apartments(stream, "overfitting"), stream.draw_item((-5, 5, 6))
    area, mean, slope = apartments.get_area(u), apartments.mean, apartments.slope
    answer = float(get_current_fit(apartments.scene).predict(np.array([[area]]))[0])
    if round(answer, 9) <= 0:
        return None
    return Variant(
        question=apartments.create_question(
            create_message(
                "Fit the line ŷ = a + bu by least squares. What price does it predict for "
                "{area} m²?",
                area=area,
            )
        ),
        given=apartments.given | {"area": area},
        table=apartments.table,
        answer=answer,
        tolerance=0.01,
        mistakes=[
            Mistake(
                slope * u, create_message("You left out the intercept a, which is the mean price.")
            ),
            Mistake(
                mean + slope * area,
                create_message(
                    "You multiplied the slope by x. It is the coefficient of u, so convert the "
                    "area to u first."
                ),
            ),
            Mistake(
                mean + slope * u * 10,
                create_message("You subtracted the centre from x, but did not divide by 10."),
            ),
        ],
        solution=[
            *apartments.create_sum_steps(),
            create_step(
                create_message("Compute the slope"),
                ("b", create_quotient(apartments.z, apartments.sum_of_squares), slope),
            ),
            create_prediction_step(apartments, u, slope),
        ],
        scene=apartments.scene,
        pictures=[create_prediction_picture(apartments.scene, area, answer)],
    )


def create_prediction_step(apartments: Apartments, u: float, slope: float) -> CalculationLine:
    label = create_message("Predict at {area} m², where u = {u}", area=apartments.get_area(u), u=u)
    return create_step(
        label,
        ("ŷ", create_math("{} + {}·{}", apartments.mean, slope, u), apartments.mean + slope * u),
    )


def _draw_training_error(stream: RandomStream) -> Variant | None:
    apartments = draw_apartments(stream, "overfitting")
    mean, slope = apartments.mean, apartments.slope
    if round(slope, 2) != round(slope, 9):
        return None
    fit = get_current_fit(apartments.scene)
    if round(fit.training_error, 9) < 0.004:
        return None
    residuals, answer = fit.residuals, fit.training_error
    x = apartments.scene.data.inputs[:, 0]
    fitted = apartments.y - residuals
    return Variant(
        question=apartments.create_question(
            create_message(
                "Their least-squares line is ŷ = {mean} + {slope}u. What is its training "
                "error, the mean of the squared errors?",
                mean=mean,
                slope=slope,
            )
        ),
        given=apartments.given,
        table=apartments.table,
        answer=answer,
        tolerance=0.0001,
        mistakes=[
            Mistake(4 * answer, SUM_FEEDBACK),
            Mistake(math.sqrt(answer), ROOT_FEEDBACK),
            Mistake(
                4 * answer / 3,
                create_message("You divided by n − 1. A mean squared error divides by n."),
            ),
            Mistake(
                float(np.abs(residuals).mean()),
                create_message("That is the mean of the absolute errors. Square each error first."),
            ),
        ],
        solution=[create_errors_step(apartments, fitted), create_mean_square_step(residuals)],
        scene=apartments.scene,
        pictures=[
            create_points_picture(
                lambda _: [Line(x, fitted, "ols", 2.4), Segments(x, apartments.y, x, fitted, "ols")]
            ),
            create_squared_errors_picture(apartments, residuals),
        ],
    )


def create_errors_step(apartments: Apartments, predictions: Vector) -> CalculationLine:
    columns = apartments.u, apartments.y, predictions, apartments.y - predictions
    rows = tuple(
        tuple(create_math("{}", round(value, 4)) for value in row)
        for row in zip(*columns, strict=True)
    )
    return create_line(
        create_message("Subtract each prediction from the price"),
        [TableTerm(("u", "y", "ŷ", "y − ŷ"), rows)],
    )


def create_mean_square_step(errors: Vector) -> CalculationLine:
    squares = errors**2
    total = tuple(create_number_sum("{}", squares.round(6)))
    return create_step(
        create_message("Average the squared errors"),
        ("MSE", create_quotient(total, len(errors)), float(squares.mean())),
    )


def _draw_negative_price(stream: RandomStream) -> Variant | None:
    apartments, row = draw_apartments(stream, "overfitting"), stream.draw_integer(0, 3)
    area = apartments.get_area(stream.draw_item((apartments.u[0] - 2, apartments.u[-1] + 2)))
    scene = edits.set_probes(edits.set_degree(apartments.scene, 3), (area,))
    scene = edits.with_data(scene, axis_limits=(*scene.data.axis_limits[:2], -3.0, 8.0))
    x, price = apartments.get_area(apartments.u[row]), float(apartments.y[row])

    def set_price(scene: Scene, value: float) -> Scene:
        return set_cells(scene, row, {1: round(min(max(value, _MIN_PRICE), _MAX_PRICE), 2)})

    def predict_price(scene: Scene) -> float:
        return round(float(get_current_fit(scene).predict(np.array([[area]]))[0]), 9)

    def find_failure(scene: Scene) -> Message | None:
        if (prediction := predict_price(scene)) < 0:
            return None
        return create_message(
            "The cubic predicts {price:3} at {area} m², which is not negative.",
            price=prediction,
            area=area,
        )

    def build_figure(scene: Scene, state: AnswerState) -> Figure:
        figure, y = build_data_figure(scene), scene.data.y[row]
        marks = [ReferenceLine(y=0), *figure.marks, Scatter(x, y, "accent", 22, hollow=True)]
        handles = [DragHandle(x, y, lambda scene, _x, y: set_price(scene, y))]
        if state.is_finished:
            marks.insert(
                0,
                Segments(x, interval[0], x, interval[1], "truth", 9, 0.35),
            )
        return Figure(
            figure.x,
            figure.y,
            marks,
            figure.static_marks,
            handles=() if state.is_finished else handles,
        )

    prediction = predict_price(scene)
    gain = predict_price(set_price(scene, price + 1)) - prediction
    change = round(-prediction / gain, 6)
    threshold = round(price + change, 6)
    if not (0.5 < prediction < 7 and abs(change) < 1.5 and 1 < threshold < 6):
        return None
    interval = (threshold, _MAX_PRICE) if change > 0 else (_MIN_PRICE, threshold)
    control = Slider(
        "price",
        create_message("Price"),
        lambda _: (_MIN_PRICE, _MAX_PRICE),
        0.05,
        lambda scene: float(scene.data.y[row]),
        set_price,
    )
    return Variant(
        question=create_message(
            "A cubic passes through all four apartments. Drag the price of the circled "
            "one, of {x} m², until the cubic predicts a negative price for {area} m².",
            x=x,
            area=area,
        ),
        given=apartments.given | {"moved_area": x, "area": area},
        answer=round(threshold + math.copysign(0.5, change), 1),
        tolerance=0.4,
        solution=[
            create_step(
                create_message("Raising this price by 1 changes the prediction by g"),
                ("ŷ", prediction),
                ("g", gain),
            ),
            create_step(
                create_message("The prediction is 0 after this change of price"), ("−ŷ/g", change)
            ),
            create_line(
                create_message("These values meet the goal"),
                [create_math("y > {}" if change > 0 else "y < {}", threshold)],
            ),
        ],
        scene=scene,
        pictures=[Picture("data", panels.DATA.title, build_figure)],
        goal=Goal(control, find_failure, interval),
    )


def _draw_fit_diagnosis(stream: RandomStream) -> Variant | None:
    index = stream.draw_integer(0, 2)
    scene = edits.set_degree(draw_wave_scene(stream, "overfitting", 10), (1, 3, 9)[index])
    curves = get_degree_errors(scene)
    training, validation = curves.training[scene.degree], curves.validation[scene.degree]
    conditions = (training > 0.2, training > 0.04 and validation < 0.095, validation > 0.25)
    if not conditions[index]:
        return None
    diagnoses = [
        (
            create_message("It underfits: the model is too simple."),
            create_message(
                "A model that underfits has a training error well above the noise variance. "
                "This one does not."
            ),
        ),
        (
            create_message("It is about right: both errors are near the noise."),
            create_message(
                "A good model has a validation error near the noise variance. This one's is "
                "several times that."
            ),
        ),
        (
            create_message("It overfits: the model follows the noise."),
            create_message(
                "A model that overfits has a tiny training error and a far larger "
                "validation error. Compare the two here."
            ),
        ),
    ]
    correct_option, _ = diagnoses.pop(index)
    diagnoses.append(
        (
            create_message("Only the training error matters: the lower, the better."),
            create_message(
                "A higher degree never raises the training error, so that error cannot tell "
                "how well a model predicts."
            ),
        )
    )
    return create_choice_variant(
        stream,
        question=create_message(
            "This polynomial has a training error of {training:.3} and a validation "
            "error of {validation:.3}. The noise has a variance of 0.0625. What is your "
            "diagnosis?",
            training=training,
            validation=validation,
        ),
        given=get_given_data(scene) | {"degree": scene.degree},
        correct_option=correct_option,
        wrong_options=diagnoses,
        solution=[
            create_step(
                create_message("Compare each error with the noise variance"),
                *(
                    (
                        create_quotient(Prose(name), "σ²"),
                        create_quotient(round(error, 3), 0.0625),
                        round(round(error, 3) / 0.0625, 1),
                    )
                    for name, error in (
                        (create_message("training"), training),
                        (create_message("validation"), validation),
                    )
                ),
            ),
            create_step(correct_option),
        ],
        scene=scene,
        pictures=[
            create_panel_picture(panels.DATA),
            create_panel_picture(panels.ERRORS, reveals_answer=True),
        ],
    )


def _draw_best_degree(stream: RandomStream) -> Variant | None:
    scene = edits.set_degree(draw_wave_scene(stream, "overfitting", 10), 0)
    curves = get_degree_errors(scene)
    best_degree, min_error = curves.minimum
    accepted = np.flatnonzero(
        (1 - VALIDATION_TOLERANCE_PERCENT / 100) * curves.validation <= min_error
    )
    low, high = int(accepted[0]), int(accepted[-1])
    if len(accepted) != high - low + 1 or not 3 <= low < high <= 6:
        return None

    def find_failure(scene: Scene) -> Message | None:
        if scene.degree < low:
            return create_message(
                "Degree {degree} underfits: it misses the shape of the data.", degree=scene.degree
            )
        if scene.degree > high:
            return create_message(
                "Degree {degree} overfits: it follows the noise between the points.",
                degree=scene.degree,
            )
        return None

    control = replace(
        controls.DEGREE,
        get_range=lambda _: (0, 9),
        set=lambda scene, degree: edits.set_degree(scene, min(degree, 9)),
    )
    return Variant(
        question=create_message(
            "The validation error is hidden. Set the degree that you expect to predict "
            "new points best. A degree counts if no other has a validation error more "
            "than {percent}% lower.",
            percent=VALIDATION_TOLERANCE_PERCENT,
        ),
        given=get_given_data(scene),
        answer=best_degree,
        tolerance=0,
        solution=[
            create_step(
                create_message(
                    "The validation error is lowest at degree {degree}", degree=best_degree
                ),
                ("MSE", round(min_error, 4)),
            ),
            create_step(
                create_message("Degrees {low} to {high} meet the goal.", low=low, high=high)
            ),
        ],
        scene=scene,
        pictures=[
            create_panel_picture(panels.DATA),
            create_goal_picture(panels.ERRORS, low - 0.4, high + 0.4, reveals_answer=True),
        ],
        goal=Goal(control, find_failure, (low, high)),
    )


TOPIC_EXERCISES = (
    Exercise(
        "line-prediction", "calculation", create_message("Predict a price"), _draw_line_prediction
    ),
    Exercise(
        "training-error", "calculation", create_message("Training error"), _draw_training_error
    ),
    Exercise(
        "negative-price", "goal", create_message("Make a price negative"), _draw_negative_price
    ),
    Exercise("fit-diagnosis", "choice", create_message("Diagnose a fit"), _draw_fit_diagnosis),
    Exercise("best-degree", "goal", create_message("Find the best degree"), _draw_best_degree),
)
