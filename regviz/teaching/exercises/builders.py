"""Constructors for the variants of multiple-choice exercises and of goals on λ."""

from collections.abc import Callable, Sequence

from regviz.analysis.sweeps import round_lambda
from regviz.figures.calculation.terms import CalculationLine, create_line
from regviz.i18n import Message, create_message
from regviz.state.scene import Scene
from regviz.tabs import controls
from regviz.teaching.exercises.definition import (
    EMPTY_SCENE,
    GivenValue,
    Goal,
    Mistake,
    Picture,
    Variant,
)
from regviz.teaching.exercises.equations import create_math
from regviz.teaching.exercises.samples import get_given_data
from regviz.teaching.exercises.stream import RandomStream


def create_choice_variant(
    stream: RandomStream,
    *,
    question: Message,
    given: dict[str, GivenValue],
    correct_option: Message,
    wrong_options: Sequence[tuple[Message, Message]],
    solution: Sequence[CalculationLine],
    pictures: Sequence[Picture],
    scene: Scene = EMPTY_SCENE,
) -> Variant:
    """Shuffle the options. Each of `wrong_options` is an option and its feedback."""
    options = stream.draw_permutation([correct_option, *(option for option, _ in wrong_options)])
    return Variant(
        question=question,
        given=given,
        answer=options.index(correct_option) + 1,
        tolerance=0,
        solution=solution,
        scene=scene,
        pictures=pictures,
        mistakes=[
            Mistake(options.index(option) + 1, feedback) for option, feedback in wrong_options
        ],
        options=options,
    )


def create_lambda_goal_variant(
    scene: Scene,
    interval: tuple[float, float],
    *,
    question: Message,
    given: dict[str, GivenValue],
    find_failure: Callable[[Scene], Message | None],
    explanation: CalculationLine,
    pictures: Sequence[Picture],
) -> Variant:
    """Return a goal that every λ strictly inside `interval` meets."""
    low, high = interval
    control = next(slider for slider in controls.HYPERPARAMETER_SLIDERS if slider.is_visible(scene))
    answer = round_lambda((low + high) / 2)
    bounds = [create_math("{} < λ < {}", round_lambda(low), round_lambda(high))]
    return Variant(
        question=question,
        given=get_given_data(scene) | given,
        answer=answer,
        tolerance=round_lambda(0.98 * min(answer - low, high - answer)),
        solution=[explanation, create_line(create_message("These values meet the goal"), bounds)],
        scene=scene,
        pictures=pictures,
        goal=Goal(control, find_failure, interval),
    )
