"""The coordinates and pens that a plot's items use."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen

from regviz.figures.marks import Color, LineStyle
from regviz.model.arrays import Matrix
from regviz.views.drawing.style import Style
from regviz.views.plotting.clipping import Bounds
from regviz.views.plotting.transform import PlotTransform

# Dash and gap lengths in pixels, at scale 1.
_DASH_PATTERNS = {"dash": (7.0, 5.0), "dot": (2.0, 3.5)}
_FADED_ALPHA = 0.2
_HIGHLIGHT_WIDTH_FACTOR = 1.7


@dataclass(frozen=True, eq=False)
class RenderContext:
    """Everything but the marks that determines what the items paint. Compared by identity."""

    transform: PlotTransform
    style: Style
    device_scale: float  # device pixels per logical pixel
    is_export: bool = False
    highlighted_feature: int | None = None

    @cached_property
    def uses_data_coordinates(self) -> bool:
        """Whether items hold data coordinates, rather than pixel coordinates.

        Exports use pixels, because SVG files hold too few digits for data coordinates, and
        librsvg scales cosmetic pens with the data. So do extreme ranges, because Qt compares
        coordinates and matrix entries with a tolerance of 1e-12.
        """
        limits = self.transform.limits
        return not self.is_export and all(
            max(1e-7, 1e-8 * abs(start)) < abs(end - start) < 1e12
            for start, end in (limits[:2], limits[2:])
        )

    @cached_property
    def item_transform(self) -> PlotTransform:
        """The mapping from item coordinates to pixels."""
        transform = self.transform
        if self.uses_data_coordinates:
            return transform
        left, top, right, bottom = transform.left, transform.top, transform.right, transform.bottom
        return PlotTransform(left, top, right, bottom, (left, right, bottom, top))

    @cached_property
    def view_rect(self) -> QRectF:
        """The visible rectangle, in item coordinates."""
        left, right, bottom, top = self.item_transform.limits
        return QRectF(left, min(bottom, top), right - left, abs(top - bottom))

    @cached_property
    def clip_bounds(self) -> Bounds:
        """`view_rect` with a margin of half its size, in item coordinates."""
        rect = self.view_rect
        x_margin, y_margin = rect.width() / 2, rect.height() / 2
        rect = rect.adjusted(-x_margin, -y_margin, x_margin, y_margin)
        return rect.left(), rect.right(), rect.top(), rect.bottom()

    @cached_property
    def _clip_corners(self) -> tuple[Matrix, Matrix]:
        bounds = np.reshape(self.clip_bounds, (2, 2))
        return bounds[:, :1], bounds[:, 1:]

    @cached_property
    def pixel_size(self) -> tuple[float, float]:
        """The width and height of a logical pixel, in item coordinates."""
        return 1 / abs(self.item_transform.x_scale), 1 / abs(self.item_transform.y_scale)

    def map_to_items(self, points: Matrix) -> Matrix:
        """Map data `points`, with shape (2, n), to item coordinates."""
        if self.uses_data_coordinates:
            return points
        with np.errstate(over="ignore"):
            return self.transform.map_points(points)

    def clamp_points(self, points: Matrix) -> None:
        """Move `points`, with shape (..., 2, n), into `clip_bounds`, in place. NaN is kept."""
        np.maximum(points, self._clip_corners[0], out=points)
        np.minimum(points, self._clip_corners[1], out=points)

    def get_alpha(self, color: Color, alpha: float) -> float:
        """Return `alpha`, reduced if `color` is a feature other than the highlighted one."""
        is_faded = isinstance(color, int) and self.highlighted_feature not in (None, color)
        return alpha * _FADED_ALPHA if is_faded else alpha

    def get_pen(
        self,
        color: Color,
        width: float,
        line_style: LineStyle = "solid",
        alpha: float = 1.0,
        closes_gaps: bool = False,
        is_cosmetic: bool = False,
    ) -> QPen:
        """Return a shared pen. `closes_gaps` gives square caps to opaque solid lines."""
        if color == self.highlighted_feature:
            width *= _HIGHLIGHT_WIDTH_FACTOR
        cosmetic_scale = self.device_scale if is_cosmetic else None
        alpha = self.get_alpha(color, alpha)
        return _create_pen(self.style, color, width, line_style, alpha, closes_gaps, cosmetic_scale)

    def snap_line_position(self, position: float, width: float) -> float:
        """Move a line of logical `width` so that its edges lie between device pixels."""
        offset = max(round(width * self.device_scale), 1) % 2 / 2
        return (
            math.floor(position * self.device_scale + 0.5 - offset) + offset
        ) / self.device_scale


@lru_cache(maxsize=512)
def _create_pen(
    style: Style,
    color: Color,
    width: float,
    line_style: LineStyle,
    alpha: float,
    closes_gaps: bool,
    cosmetic_scale: float | None,
) -> QPen:
    pen = QPen(style.get_pen(color, width, alpha))
    if line_style != "solid":
        unit = style.scale / pen.widthF()
        pen.setDashPattern([unit * length for length in _DASH_PATTERNS[line_style]])
    elif closes_gaps and alpha == 1 and width > 1:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    if cosmetic_scale is not None:  # a cosmetic pen's width is in device pixels
        pen.setCosmetic(True)
        pen.setWidthF(pen.widthF() * cosmetic_scale)
    return pen
