"""The exercises' pictures. They draw only what the `AnswerState` permits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, cast

import numpy as np

from regviz.analysis.fits import get_current_fit
from regviz.figures.coefficients import create_category_axis
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Color, Label, Line, Mark, Rectangles, ReferenceLine, Scatter
from regviz.figures.preview import build_points_figure
from regviz.i18n import (
    Message,
    create_formula,
    create_message,
    create_number_message,
    format_subscript,
)
from regviz.model.arrays import Vector
from regviz.state.scene import Scene
from regviz.tabs.tab import Panel
from regviz.teaching.exercises.definition import AnswerState, Picture
from regviz.teaching.exercises.samples import Apartments

# Arguments: an answer, its color and its label.
type MarkBuilder = Callable[[float, Color, Message], list[Mark]]


def build_answer_marks(state: AnswerState, answer: float, build_marks: MarkBuilder) -> list[Mark]:
    """Return the marks of the student's wrong answer and, once finished, of the correct one."""
    marks = []
    if state.value is not None:
        marks += build_marks(
            state.value, "variance", create_message("yours: {value}", value=state.value)
        )
    if state.is_finished:
        marks += build_marks(answer, "truth", create_message("correct: {value}", value=answer))
    return marks


def create_points_picture(
    build_marks: Callable[[AnswerState], list[Mark]] = lambda _: [],
) -> Picture:
    """Return a picture of the scene's points, without its fit."""

    def build_figure(scene: Scene, state: AnswerState) -> Figure:
        figure = build_points_figure(scene)
        return replace(figure, marks=[*build_marks(state), *figure.marks], subtitle=None)

    return Picture("data", create_message("Data"), build_figure)


def create_slope_picture(
    apartments: Apartments, answer: float, get_slope: Callable[[float], float] = float
) -> Picture:
    """Draw each answer as the line whose slope is `get_slope(answer)`."""

    def build_marks(value: float, color: Color, label: Message) -> list[Mark]:
        u = np.array([-7.0, -5.0, -3.0, 3.0, 5.0, 7.0])
        x, y = list(map(apartments.get_area, u)), apartments.mean + get_slope(value) * u
        return [Line(x, y, color, 2.4), Label(x[-2:0:-1], y[-2:0:-1], label, color, essential=True)]

    return create_points_picture(lambda state: build_answer_marks(state, answer, build_marks))


def create_prediction_picture(scene: Scene, area: float, answer: float) -> Picture:
    """Draw each answer as a point at `area` and, once finished, the scene's fit."""
    left, right, bottom, top = scene.data.axis_limits

    def build_point_marks(value: float, color: Color, label: Message) -> list[Mark]:
        y = min(max(value, bottom + 0.2), top - 0.2)
        return [Scatter(area, y, color, 11, "diamond"), Label(area, y, label, color, "left", True)]

    def build_marks(state: AnswerState) -> list[Mark]:
        marks: list[Mark] = [ReferenceLine(x=area, color="muted", line_style="dot")]
        if state.is_finished:
            x = np.array([left, right])
            marks.append(Line(x, get_current_fit(scene).predict(x[:, None]), scene.model.color))
        return marks + build_answer_marks(state, answer, build_point_marks)

    return create_points_picture(build_marks)


def create_curve_picture(
    title: Message,
    axes: tuple[Axis, Axis],
    function: Callable[[Vector], Vector],
    point: tuple[float, float],
    answer_axis: Literal["x", "y"],
    given_marks: Sequence[Mark] = (),
) -> Picture:
    """Draw each answer as a line and, once finished, `function` and the solution at `point`.

    Without `given_marks`, the picture is hidden until then.
    """
    index = "xy".index(answer_axis)

    def build_figure(_scene: Scene, state: AnswerState) -> Figure:
        x = np.linspace(axes[0].low, axes[0].high, 200)
        marks = build_answer_marks(
            state, point[index], partial(_build_rule_marks, axes[index], answer_axis)
        )
        if state.is_finished:
            marks = [Line(x, function(x), "ink", 2.0), *marks, Scatter(*point, "truth", 11)]
        return Figure(*axes, [*given_marks, *marks])

    return Picture("answer", title, build_figure, reveals_answer=not given_marks)


def create_squared_errors_picture(apartments: Apartments, errors: Vector) -> Picture:
    """Once finished, draw a bar for each squared error, and each answer as a horizontal line."""

    def build_figure(_scene: Scene, state: AnswerState) -> Figure:
        squares, x = errors**2, np.arange(len(errors))
        y_axis = Axis(create_message("Squared error"), 0, 1.15 * float(squares.sum()))
        names = tuple(
            create_formula("{area} m²", area=apartments.get_area(u)) for u in apartments.u
        )
        marks = build_answer_marks(
            state, float(squares.mean()), partial(_build_rule_marks, y_axis, "y")
        )
        return Figure(
            create_category_axis(names),
            y_axis,
            [Rectangles(x - 0.3, 0, x + 0.3, squares, "axis"), *marks],
        )

    return Picture(
        "answer",
        create_message("The squared errors and their mean"),
        build_figure,
        reveals_answer=True,
    )


def create_singular_values_picture(singular_values: Sequence[float]) -> Picture:
    def build_figure(_scene: Scene, _state: AnswerState) -> Figure:
        x = np.arange(len(singular_values))
        labels = [
            Label(index, value, create_number_message(value), side="over")
            for index, value in enumerate(singular_values)
        ]
        return Figure(
            create_category_axis(tuple(f"v{format_subscript(index + 1)}" for index in x.tolist())),
            Axis(create_message("Singular value d"), 0, 1.2 * max(singular_values)),
            [Rectangles(x - 0.3, 0, x + 0.3, singular_values, "ridge"), *labels],
        )

    return Picture("singular-values", create_message("Singular values"), build_figure)


def create_panel_picture(panel: Panel, *, reveals_answer: bool = False) -> Picture:
    """Return a tab's panel without its caption, which states the lesson, and without its edits."""

    def build_figure(scene: Scene, _state: AnswerState) -> Figure:
        figure = cast("Figure", panel.build(scene))
        return Figure(
            figure.x,
            figure.y,
            figure.marks,
            figure.static_marks,
            figure.subtitle,
            equal_axes=figure.equal_axes,
        )

    return Picture(panel.id, panel.title, build_figure, reveals_answer)


def create_goal_picture(
    panel: Panel, low: float, high: float, *, reveals_answer: bool = False
) -> Picture:
    """Return a panel whose x axis sets the hyperparameter. Once finished, shade `low` to `high`."""

    def build_figure(scene: Scene, state: AnswerState) -> Figure:
        figure = replace(cast("Figure", panel.build(scene)), caption=None, action=None)
        if not state.is_finished:
            return figure
        left, right = np.log10([max(low, 1e-12), high]) if figure.x.is_log else (low, high)
        band = Rectangles(left, -np.inf, right, np.inf, "truth", 0.16)
        subtitle = create_message("The green band meets the goal")
        return replace(figure, marks=[band, *figure.marks], subtitle=subtitle, scrub=None)

    return Picture(panel.id, panel.title, build_figure, reveals_answer)


def _build_rule_marks(
    axis: Axis, direction: str, value: float, color: Color, label: Message
) -> list[Mark]:
    margin = 0.01 * (axis.high - axis.low)
    position = min(max(value, axis.low + margin), axis.high - margin)
    x, y = (position, None) if direction == "x" else (None, position)
    return [ReferenceLine(x, y, color, 2.0, "solid" if position == value else "dot", label)]
