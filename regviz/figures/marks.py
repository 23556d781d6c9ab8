"""The drawing primitives of a figure. Positions are in data units, sizes in points."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from regviz.i18n import Text
from regviz.model.arrays import Matrix

# A color role of the theme, such as "ridge", or the index of a feature.
Color = str | int
LineStyle = Literal["solid", "dash", "dot"]
MarkerShape = Literal["circle", "square", "diamond", "triangle", "cross", "plus", "zero"]
# "over" and "under" are "above" and "below" without the horizontal fallback positions.
LabelSide = Literal["above", "below", "left", "right", "over", "under"]

SERIES_COUNT = 10  # the number of distinct series colors


def get_series_color(index: int) -> str:
    """Return the color role of the fold or pinned curve at `index`."""
    return f"series-{index % SERIES_COUNT}"


def split_xy(points: Matrix) -> tuple[Matrix, Matrix]:
    """Return the x and y coordinates of `points`, of shape (..., 2)."""
    return points[..., 0], points[..., 1]


@dataclass(frozen=True, eq=False, slots=True)
class Line:
    """A polyline, or one for each row of `y` (and of `x`). NaN values leave a gap."""

    x: ArrayLike
    y: ArrayLike
    color: Color | tuple[Color, ...]
    width: float = 2.0
    line_style: LineStyle = "solid"
    alpha: float = 1.0


@dataclass(frozen=True, eq=False, slots=True)
class Segments:
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    color: Color
    width: float = 1.0
    alpha: float = 1.0


@dataclass(frozen=True, eq=False, slots=True)
class Scatter:
    x: ArrayLike
    y: ArrayLike
    color: Color | tuple[Color, ...]
    size: float = 8.0
    shape: MarkerShape = "circle"
    hollow: bool = False
    alpha: float = 1.0
    is_symbolic: bool = False  # a position is not a value, so hovering shows none


@dataclass(frozen=True, eq=False, slots=True)
class Rectangles:
    """Filled rectangles. An infinite coordinate extends to the boundary of the plot."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    color: Color | tuple[Color, ...]
    alpha: float = 1.0


@dataclass(frozen=True, eq=False, slots=True)
class Polygon:
    """A filled polygon."""

    x: ArrayLike
    y: ArrayLike
    color: Color
    alpha: float = 0.15


@dataclass(frozen=True, eq=False, slots=True)
class Band:
    """The filled area between two curves. A NaN in any of the three arrays breaks it."""

    x: ArrayLike
    lower: ArrayLike
    upper: ArrayLike
    color: Color
    alpha: float = 0.15


@dataclass(frozen=True, eq=False, slots=True)
class ReferenceLine:
    """An infinite vertical line at `x`, or horizontal line at `y`."""

    x: float | None = None
    y: float | None = None
    color: Color = "axis"
    width: float = 1.0
    line_style: LineStyle = "solid"
    label: Text | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Label:
    """Text next to the first anchor (x, y) with free space. It is omitted if there is none."""

    x: ArrayLike
    y: ArrayLike
    text: Text
    color: Color = "ink"
    side: LabelSide = "above"  # the side to try first
    essential: bool = False  # placed before the others, and even if it overlaps a line


@dataclass(frozen=True, eq=False, slots=True)
class CurveLabels:
    """Non-overlapping labels at the ends of curves. Earlier labels have priority."""

    x: float
    y: ArrayLike
    texts: tuple[Text, ...]
    colors: tuple[Color, ...]
    side: Literal["left", "right"] = "left"


Mark = Line | Segments | Scatter | Rectangles | Polygon | Band | ReferenceLine | Label | CurveLabels
