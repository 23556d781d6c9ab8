"""The types that define an exercise and its variants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from regviz.figures.calculation.terms import CalculationLine
from regviz.figures.content import Figure
from regviz.i18n import Message, Text
from regviz.state.presets import create_preset_scene
from regviz.state.scene import Scene
from regviz.tabs.control_types import Slider
from regviz.teaching.exercises.stream import RandomStream

type Kind = Literal["calculation", "goal", "choice"]
type GivenValue = float | Sequence[float] | Sequence[Sequence[float]]

EMPTY_SCENE = create_preset_scene("blank")


class Mistake(NamedTuple):
    value: float  # the answer that this mistake produces
    feedback: Message


class TableRow(NamedTuple):
    label: Text
    values: Sequence[float]


class AnswerState(NamedTuple):
    """What a picture may show. Until `is_finished`, it must not show the correct answer."""

    value: float | None = None  # the student's latest answer, if it is wrong
    is_finished: bool = False


class Picture(NamedTuple):
    id: str
    title: Message
    build: Callable[[Scene, AnswerState], Figure]
    reveals_answer: bool = False  # if so, it is hidden until the exercise is finished


class Goal(NamedTuple):
    control: Slider  # the one quantity that the student changes
    find_failure: Callable[[Scene], Message | None]  # returns None if the scene meets the goal
    interval: tuple[float, float]  # the control's values that meet the goal


@dataclass(frozen=True, eq=False, kw_only=True)
class Variant:
    """One student's instance of an exercise.

    Every value within `tolerance` of `answer` is correct. For a choice, `answer` is the 1-based
    index of an option. For a goal it is a value of the control, and `goal.interval` has the others.
    """

    question: Message
    given: dict[str, GivenValue]
    answer: float
    tolerance: float
    solution: Sequence[CalculationLine]
    scene: Scene = EMPTY_SCENE  # the default is for pictures that read no scene
    pictures: Sequence[Picture] = ()
    table: Sequence[TableRow] = ()
    is_answer_in_table: bool = False  # if so, the question states no tolerance
    mistakes: Sequence[Mistake] = ()
    options: Sequence[Message] = ()
    goal: Goal | None = None


class Exercise(NamedTuple):
    """`draw_variant` returns None to reject its draw, and is then called again.

    The id, the order of draws and the rejection rules determine students' homework. To change
    any of them, add an exercise with a new id.
    """

    id: str
    kind: Kind
    title: Message
    draw_variant: Callable[[RandomStream], Variant | None]
