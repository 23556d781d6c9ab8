"""Panel content types (figure, table, summary) and their mouse interactions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from regviz.analysis.unavailable import Notice, PanelAction
from regviz.figures.calculation.terms import Calculation
from regviz.figures.marks import Mark
from regviz.i18n import Text
from regviz.model.arrays import Indices, Vector
from regviz.state.dataset import AxisLimits
from regviz.state.edits import Edit
from regviz.state.scene import Scene

# Arguments: the scene at the mouse press, and the current pointer x and y in data units.
DragEdit = Callable[[Scene, float, float], Scene]


class Axis(NamedTuple):
    label: Text
    low: float
    high: float
    is_log: bool = False  # positions are log₁₀ of the values
    integer_ticks: bool = False  # ticks at integers only
    tick_labels: tuple[Text, ...] | None = None  # tick texts for 0, 1, 2, …
    # If positive, positions are asinh(value / linear_width): linear near 0, logarithmic beyond.
    linear_width: float = 0.0


@dataclass(frozen=True, eq=False, slots=True)
class DragHandle:
    """A drag target: a point, an outline's vertices, or a line (`x` or `y` is None)."""

    x: ArrayLike | None
    y: ArrayLike | None
    drag: DragEdit
    remove: Edit | None = None


@dataclass(frozen=True, eq=False, slots=True)
class EditablePoints:
    """Rows of the data set that can be selected, dragged and deleted on this figure."""

    rows: Indices
    dataset_row_count: int  # `rows` is stale once the data set's row count differs from this
    x: Vector
    y: Vector
    locate: Callable[[Scene, int], tuple[float, float]]  # (scene, row) to the current (x, y)
    move: Callable[[Scene, int, float, float], Scene]
    add: DragEdit | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Figure:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    # Drawn below `marks`, and redrawn only when the identity of the tuple changes.
    static_marks: tuple[Mark, ...] = ()
    subtitle: Text | None = None  # always shown
    caption: Text | None = None  # shown if the panel is large enough
    hint: Text | None = None  # describes the mouse actions; never exported
    equal_axes: bool = False
    handles: Sequence[DragHandle] = ()
    points: EditablePoints | None = None
    scrub: DragEdit | None = None  # handles a drag that hits no handle or point
    axis_click: DragEdit | None = None  # handles a press on the x axis
    # Takes an arrow key's unit vector, with y upward, and steps what `scrub` selects.
    step_selection: Callable[[Scene, int, int], Scene] | None = None
    action: PanelAction | None = None
    # Takes the index of a singular direction, and returns the mark that highlights it.
    create_direction_mark: Callable[[int], Mark] | None = None

    @property
    def axis_limits(self) -> AxisLimits:
        return self.x.low, self.x.high, self.y.low, self.y.high


@dataclass(frozen=True, eq=False, slots=True)
class Table:
    """A table whose rows `get_row` builds on demand, since only visible rows are drawn."""

    headers: tuple[Text, ...]
    row_count: int
    get_row: Callable[[int], tuple[Text, ...]]
    footer: tuple[Text, Text]
    highlighted: range
    click: Callable[[Scene, int], Scene]
    subtitle: Text | None = None
    caption: Text | None = None
    hint: Text | None = None


@dataclass(frozen=True, slots=True)
class Summary:
    """The content of the summary bar."""

    formula: str  # a file in resources/formulas
    metrics: tuple[Text, ...]
    sentence: Text


Content = Figure | Table | Calculation | Notice | Summary
