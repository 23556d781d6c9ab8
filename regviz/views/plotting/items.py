"""pyqtgraph's items, without the computation of bounds, which only auto-ranging needs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen, QPicture
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.views.plotting.markers import MarkerStyle
from regviz.views.plotting.paint_errors import report_paint_errors
from regviz.views.plotting.primitive_buffer import PrimitiveBuffer
from regviz.views.plotting.render_context import RenderContext

_MIN_SEGMENT_PIXELS = 1e-4
_NO_BRUSH = QBrush()


@contextmanager
def cancel_picture_scaling(painter: QPainter) -> Iterator[None]:
    """Cancel the scaling that `QPicture.play` applies if the device's DPI is not the screen's."""
    factor = QPicture().logicalDpiX() / painter.device().logicalDpiX()
    painter.save()
    painter.scale(factor, factor)
    try:
        yield
    finally:
        painter.restore()


def _remove_empty_segments(points: Matrix, is_filled: bool) -> tuple[Matrix, Mask]:
    """Return `points` without NaN or isolated points, and whether each connects to the next.

    Qt writes invalid PDF for a subpath of zero length.
    """
    lengths: Vector = np.abs(np.diff(points, append=np.nan)).max(axis=0)
    is_connected: Mask = lengths > _MIN_SEGMENT_PIXELS
    if is_filled and is_connected.any():
        is_connected[:-1] = True
    is_kept: Mask = is_connected | np.roll(is_connected, 1)
    return points[:, is_kept], is_connected[is_kept]


class _FixedBounds:
    """Makes an item's bounds the visible rectangle. Stock bounds cost a fifth of a frame.

    New data therefore changes no geometry, and the panel schedules the repaint.
    """

    _view_rect = QRectF()

    def set_context(self, context: RenderContext) -> None:
        self._view_rect = context.view_rect

    def boundingRect(self) -> QRectF:
        return self._view_rect

    def viewRect(self) -> QRectF:
        return self._view_rect

    def informViewBoundsChanged(self) -> None:
        pass

    def prepareGeometryChange(self) -> None:
        pass

    def update(self) -> None:
        pass


class CurveItem(_FixedBounds, pg.PlotCurveItem):  # type: ignore[misc]
    """A polyline, a set of segments or a filled polygon.

    `PlotCurveItem.paint` gets the points mapped to pixels and an untransformed painter, because
    Qt strokes wide lines twice as fast, and more evenly, if x and y have the same scale.
    """

    def __init__(self) -> None:
        self._context: RenderContext | None = None
        self._appearance: tuple[QPen | None, QBrush | None] = (None, None)
        self._points = np.empty((2, 0))
        self._pixel_points: Matrix | None = None  # only during `paint`
        super().__init__(antialias=True, pen=None, skipFiniteCheck=True)
        self._lineSegments = PrimitiveBuffer(QLineF, 4)

    def set_context(self, context: RenderContext) -> None:
        super().set_context(context)
        self._context = context

    def set_curve(
        self, points: Matrix, pen: QPen | None, brush: QBrush | None = None, has_breaks: bool = True
    ) -> None:
        """Show `points`, with shape (2, n). `brush` fills it. NaN needs `has_breaks`."""
        assert self._context
        if pen is not self._appearance[0] or brush is not self._appearance[1]:
            self._appearance = (pen, brush)
            self.setPen(pen)
            self.setBrush(brush)
            self.setFillLevel(None if brush is None else "enclosed")
            # Separate segments rasterize three times as fast as a path, but each restarts the
            # dash pattern, and vector files need joins.
            is_solid = pen is not None and pen.style() == Qt.PenStyle.SolidLine
            self.setSegmentedLineMode("on" if is_solid and not self._context.is_export else "off")
        # "all" without a finite check halves the time that pyqtgraph takes to build segments.
        connect: Mask | str = "finite" if has_breaks else "all"
        if self._context.is_export:
            points, connect = _remove_empty_segments(points, is_filled=brush is not None)
        # The part of `updateData` that matters without bounds and signals, in a fifth of its time.
        self.xData, self.yData = points[0], points[1]
        self.opts["connect"] = connect
        self.path = self.fillPath = None
        self._points, self._lineSegmentsRendered = points, False

    def clear_data(self) -> None:
        self.set_curve(np.empty((2, 0)), None)

    def getData(self) -> tuple[Vector, Vector]:
        points = self._points if self._pixel_points is None else self._pixel_points
        return points[0], points[1]

    @report_paint_errors
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if (context := self._context) and context.uses_data_coordinates:
            self._pixel_points = context.transform.map_points(self._points)
            painter.resetTransform()
        painter.setBrush(_NO_BRUSH)  # `drawPath` would fill with the previous brush
        super().paint(painter, option, widget)
        self._pixel_points = None


class ScatterItem(_FixedBounds, pg.ScatterPlotItem):  # type: ignore[misc]
    """Markers of any number of styles."""

    def __init__(self) -> None:
        super().__init__(antialias=True)
        self._pixmapFragments = PrimitiveBuffer(QPainter.PixmapFragment, 10)
        self._runs: Sequence[tuple[MarkerStyle, int]] = ()

    def set_context(self, context: RenderContext) -> None:
        super().set_context(context)
        if context.is_export:  # paths in place of sprites
            self.setExportMode(True, {"resolutionScale": context.device_scale})

    def set_markers(self, points: Matrix, runs: Sequence[tuple[MarkerStyle, int]]) -> None:
        """Show `points`, with shape (2, n). `runs` holds each style and its point count."""
        if runs != self._runs:
            # `setData` looks up a sprite for every point, so it gets one point of each run.
            self._runs = runs
            styles, counts = zip(*runs, strict=True)
            columns = map(list, zip(*styles, strict=True))
            options = dict(zip(MarkerStyle._fields, columns, strict=True))
            self.setData(*np.zeros((2, len(runs))), **options)
            self.data: np.ndarray = self.data.repeat(counts)
        self.data["x"], self.data["y"] = points

    def clear_data(self) -> None:
        self._runs = ()
        self.clear()

    def _maskAt(self, region: QPointF | QRectF) -> Mask:
        """Skip the culling of `paint`, which is a third of its time. Points are clamped."""
        mask: Mask = (
            np.isfinite(self.data["x"] + self.data["y"])
            if region is self._view_rect
            else super()._maskAt(region)
        )
        return mask


class BarItem(_FixedBounds, pg.BarGraphItem):  # type: ignore[misc]
    """Filled rectangles."""

    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=[], y1=[], pen=None)
        self._bar_brushes: Sequence[QBrush] = ()
        self._is_antialiased = False

    def set_context(self, context: RenderContext) -> None:
        super().set_context(context)
        self._is_antialiased = context.is_export

    def set_bars(self, corners: Matrix, brushes: Sequence[QBrush]) -> None:
        """Show `corners`, with rows x0, y0, x1, y1. `brushes` has one entry, or one per bar."""
        options: dict[str, object] = dict(zip(("x0", "y0", "x1", "y1"), corners, strict=True))
        if brushes != self._bar_brushes:
            self._bar_brushes = brushes
            options |= {"brush": brushes[0], "brushes": brushes if len(brushes) > 1 else None}
        self.setOpts(**options)

    def clear_data(self) -> None:
        self.set_bars(np.empty((4, 0)), [QBrush()])

    @report_paint_errors
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._is_antialiased)
        if len(self._bar_brushes) == 1:
            super().paint(painter, option, widget)
        else:
            with cancel_picture_scaling(painter):
                super().paint(painter, option, widget)


class ReferenceLineItem(pg.InfiniteLine):  # type: ignore[misc]
    """A horizontal or vertical line across the plot. It lies along its local x axis."""

    def __init__(self) -> None:
        self._local_view_rect = QRectF()
        self._normal = QPointF(0, 1)
        self._context: RenderContext | None = None
        self._source_pen: QPen | None = None
        self._is_vertical: bool | None = None
        super().__init__()

    def set_context(self, context: RenderContext) -> None:
        self._context, self._is_vertical = context, None

    def set_line(self, position: float, is_vertical: bool, pen: QPen) -> None:
        assert self._context
        if is_vertical != self._is_vertical:
            self._is_vertical = is_vertical
            rect = self._context.view_rect
            self._local_view_rect = (
                QRectF(rect.y(), 0, rect.height(), 1)
                if is_vertical
                else QRectF(rect.x(), 0, rect.width(), 1)
            )
            self._normal = QPointF(0, self._context.pixel_size[not is_vertical])
            self.setAngle(90 if is_vertical else 0)
            self.viewTransformChanged()
        if pen is not self._source_pen:
            self._source_pen = pen
            self.setPen(pen)
        self.setPos(position)

    def clear_data(self) -> None:
        self.setPos(0)

    def viewRect(self) -> QRectF:
        return self._local_view_rect

    def pixelVectors(self, direction: QPointF | None = None) -> tuple[QPointF | None, QPointF]:
        return direction, self._normal

    def informViewBoundsChanged(self) -> None:
        pass

    @report_paint_errors
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, option, widget)


type MarkItem = CurveItem | ScatterItem | BarItem | ReferenceLineItem
