"""pyqtgraph's axis, with pixel-aligned lines and tick texts that stay inside the panel."""

from collections.abc import Hashable
from typing import Literal

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from regviz.views.plotting.items import cancel_picture_scaling
from regviz.views.plotting.paint_errors import report_paint_errors
from regviz.views.plotting.render_context import RenderContext
from regviz.views.plotting.ticks import Ticks

type LineSpec = tuple[QPen, QPointF, QPointF]
type TextSpec = tuple[QRectF, int, str]
type DrawSpecs = tuple[LineSpec, list[LineSpec], list[TextSpec]]

TICK_TEXT_GAP = 5  # pixels at scale 1
_MAX_CACHED_SPEC_COUNT = 16
_LEFT_TEXT_FLAGS = (
    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
)
_BOTTOM_TEXT_FLAGS = (
    Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextDontClip
)


class PlotAxisItem(pg.AxisItem):  # type: ignore[misc]
    """Its ticks span the plot as grid lines. `Plot` paints the axis title, as plain text."""

    def __init__(self, orientation: Literal["left", "bottom"], view_box: pg.ViewBox) -> None:
        self._context: RenderContext | None = None
        self._text_bounds = QRectF()
        self._ticks: Ticks = []
        self._line_width, self._has_grid, self._has_line = 1.0, True, True
        # Generating them is the slowest step of a layout, and tabs and steps share most axes.
        self._specs_by_key: dict[Hashable, DrawSpecs] = {}
        self._specs_key: Hashable = None
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.linkToView(view_box)
        self.setGrid(255)
        self.setStyle(tickAlpha=255, tickLength=0, autoExpandTextSpace=False)
        self.setZValue(view_box.zValue() - 1)

    def configure(
        self,
        ticks: Ticks,
        context: RenderContext,
        text_bounds: QRectF,
        has_grid: bool,
        has_line: bool,
    ) -> None:
        """Show `ticks`. Their texts stay within the horizontal extent of `text_bounds`."""
        style, plot = context.style, context.transform
        gap = TICK_TEXT_GAP * style.scale
        if self.orientation == "left":
            self.setWidth(1)
            self.setGeometry(plot.left - 1, plot.top, 1, plot.bottom - plot.top)
            self.setRange(*plot.limits[2:])
        else:
            self.setHeight(1)
            self.setGeometry(plot.left, plot.bottom, plot.right - plot.left, 1)
            self.setRange(*plot.limits[:2])
            gap *= 0.7
        if self._context is None or style is not self._context.style:
            self.setStyle(tickFont=style.fonts["small"], tickTextOffset=round(gap))
            self.setTextPen(style.get_color("muted"))
        self._context, self._text_bounds = context, self.mapRectFromParent(text_bounds)
        # A whole number of device pixels, because the axis is painted without antialiasing.
        width = style.get_pen("grid", 1).widthF()
        self._line_width = max(round(width * context.device_scale), 1) / context.device_scale
        self._has_grid, self._has_line = has_grid, has_line
        self._ticks = ticks
        self.setTicks([ticks])
        geometry = (*self.range, plot.rect.getRect(), text_bounds.getRect(), context.device_scale)
        self._specs_key = (tuple(ticks), geometry, style, has_grid, has_line)

    def boundingRect(self) -> QRectF:
        return self._text_bounds.adjusted(-100, -20, 100, 20)

    def generateDrawSpecs(self, painter: QPainter) -> DrawSpecs | None:
        if self._context is None:
            return None
        cache, key = self._specs_by_key, self._specs_key
        cache[key] = cache.pop(key) if key in cache else self._create_specs(self._context)
        if len(cache) > _MAX_CACHED_SPEC_COUNT:
            del cache[next(iter(cache))]  # the least recently used
        return cache[key]

    def _create_specs(self, context: RenderContext) -> DrawSpecs:
        """Replace the stock method, which takes 0.4 ms in every frame of a moving axis."""
        grid_pen, line_pen = (self._create_pen(context, color) for color in ("grid", "axis"))
        plot, line_height = context.transform, context.style.line_heights["small"]
        width, height, offset = plot.rect.width(), plot.rect.height(), self._line_width / 2
        left_gap, bottom_gap = self.style["tickTextOffset"]
        grid_lines: list[LineSpec] = []
        text_specs: list[TextSpec] = []
        if self.orientation == "left":
            line = QPointF(1 - offset, 0), QPointF(1 - offset, height + self._line_width)
            for value, text in self._ticks:
                _, pixel = plot.map_point(0, value)
                y = context.snap_line_position(pixel, self._line_width) - plot.top
                grid_lines.append((grid_pen, QPointF(1, y), QPointF(1 + width, y)))
                text_width = context.style.measure_width(text, "small")
                top = pixel - plot.top - line_height / 2
                rect = QRectF(1 - left_gap - text_width, top, text_width, line_height)
                text_specs.append((rect, _LEFT_TEXT_FLAGS, text))
        else:
            line = QPointF(0, offset), QPointF(width, offset)
            for value, text in self._ticks:
                pixel, _ = plot.map_point(value, 0)
                x = context.snap_line_position(pixel, self._line_width) - plot.left
                grid_lines.append((grid_pen, QPointF(x, -height), QPointF(x, 0)))
                text_width = context.style.measure_width(text.lstrip("\n"), "small")
                left = min(
                    pixel - plot.left - text_width / 2, self._text_bounds.right() - text_width
                )
                rect = QRectF(
                    max(left, self._text_bounds.left()), bottom_gap, text_width, line_height
                )
                text_specs.append((rect, _BOTTOM_TEXT_FLAGS, text))
        if not self._has_line:
            line_pen = QPen(Qt.PenStyle.NoPen)
        return (line_pen, *line), grid_lines if self._has_grid else [], text_specs

    @report_paint_errors
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if self._context and not self._context.is_export:
            # The panel caches the result, so the base class's QPicture would only add time.
            if specs := self.generateDrawSpecs(painter):
                self.drawPicture(painter, *specs)
            return
        with cancel_picture_scaling(painter):
            super().paint(painter, option, widget)

    def _create_pen(self, context: RenderContext, color: str) -> QPen:
        pen = QPen(context.style.get_pen(color, 1))
        pen.setWidthF(self._line_width)
        return pen
