"""Converts a sequence of marks into a pool of pyqtgraph items."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QGraphicsItem

from regviz.figures.marks import (
    Band,
    Color,
    Line,
    Mark,
    Polygon,
    Rectangles,
    ReferenceLine,
    Scatter,
    Segments,
)
from regviz.model.arrays import Matrix
from regviz.views.drawing.style import Style
from regviz.views.plotting.clipping import clip_polyline, clip_polylines
from regviz.views.plotting.items import (
    BarItem,
    CurveItem,
    MarkItem,
    ReferenceLineItem,
    ScatterItem,
)
from regviz.views.plotting.markers import MarkerStyle, get_marker_style
from regviz.views.plotting.obstacles import Obstacles
from regviz.views.plotting.render_context import RenderContext

_MIN_OBSTACLE_ALPHA = 0.5  # labels may cover fainter marks


class MarkLayer:
    """The items of one sequence of marks, stacked in its order from `z_value` upwards."""

    def __init__(self, view_box: pg.ViewBox, z_value: int) -> None:
        self._view_box, self._z_value = view_box, z_value
        self._pools: dict[type, list[MarkItem]] = defaultdict(list)
        self._used_counts: dict[type, int] = {}
        self._item_states: dict[MarkItem, tuple[RenderContext, int]] = {}
        self._pending_scatters: list[Scatter] = []
        self._context: RenderContext | None = None
        self._is_cached = False
        self.marks: Sequence[Mark] = ()
        self.items: list[MarkItem] = []
        self.obstacles = Obstacles()

    def set_marks(self, marks: Sequence[Mark], context: RenderContext) -> bool:
        """Update the items, and return whether anything changed."""
        if context is self._context and (marks is self.marks or not (marks or self.marks)):
            return False
        self.set_cached(False)
        previous_items, self.items, self._used_counts = self.items, [], {}
        self.marks, self._context, self.obstacles = marks, context, Obstacles()
        for mark in marks:
            if isinstance(mark, Scatter):
                self._pending_scatters.append(mark)
            elif add_mark := _MARK_HANDLERS.get(type(mark)):
                self._flush_scatters(context)
                add_mark(self, mark, context)
        self._flush_scatters(context)
        if self.items != previous_items:
            for item in set(previous_items).difference(self.items):
                item.hide()
                item.clear_data()
                del self._item_states[item]
        return True

    @property
    def is_cached(self) -> bool:
        return self._is_cached

    def set_cached(self, is_cached: bool) -> None:
        """Set whether the scene skips the items because a pixmap holds their painting."""
        if is_cached != self._is_cached:
            self._is_cached = is_cached
            for item in self.items:
                item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents, is_cached)

    def _acquire_item[T: MarkItem](self, item_type: type[T], context: RenderContext) -> T:
        pool, index = self._pools[item_type], self._used_counts.get(item_type, 0)
        self._used_counts[item_type] = index + 1
        if index == len(pool):
            pool.append(item_type())
        item: T = pool[index]
        state = (context, self._z_value + len(self.items))
        if self._item_states.get(item) != state:
            self._item_states[item] = state
            box = self._view_box
            parent = box.childGroup if context.uses_data_coordinates else box.pixel_group
            if item.parentItem() is not parent:
                item.setParentItem(parent)
            item.set_context(context)
            item.setZValue(state[1])
            item.show()
        self.items.append(item)
        return item

    def _add_line(self, line: Line, context: RenderContext) -> None:
        y = np.asarray(line.y)
        curve_count, length = (1, y.size) if y.ndim < 2 else y.shape
        if not curve_count or length < 2:
            return
        points = np.empty((2, curve_count, length + 1))
        points[0, :, :-1], points[1, :, :-1], points[:, :, -1] = line.x, y, np.nan
        joined = context.map_to_items(points.reshape(2, -1))
        if isinstance(line.color, tuple):
            colors = line.color
            curves = clip_polylines(joined.reshape(points.shape), context.clip_bounds)
        else:
            colors, curves = (line.color,), [clip_polyline(joined, context.clip_bounds)]
        if line.alpha > _MIN_OBSTACLE_ALPHA:
            self.obstacles.polylines += curves
        # Every curve ends with a NaN point. Any other non-finite point is a break.
        has_breaks = bool(np.count_nonzero(np.isfinite(joined)) < joined.size - 2 * len(colors))
        for color, curve in zip(colors, curves, strict=True):
            pen = context.get_pen(
                color, line.width, line.line_style, line.alpha, not context.is_export
            )
            item = self._acquire_item(CurveItem, context)
            item.set_curve(curve[:, :-1], pen, None, has_breaks)

    def _add_segments(self, segments: Segments, context: RenderContext) -> None:
        corners = _stack_rows(segments.x0, segments.y0, segments.x1, segments.y1)
        points = np.empty((2, corners.shape[1], 3))
        points[..., 0], points[..., 1], points[..., 2] = corners[:2], corners[2:], np.nan
        joined = clip_polyline(context.map_to_items(points.reshape(2, -1)), context.clip_bounds)
        if segments.alpha > _MIN_OBSTACLE_ALPHA:
            self.obstacles.polylines.append(joined)
        pen = context.get_pen(segments.color, segments.width, alpha=segments.alpha)
        self._acquire_item(CurveItem, context).set_curve(joined, pen)

    def _add_polygon(self, polygon: Polygon, context: RenderContext) -> None:
        points = context.map_to_items(_stack_rows(polygon.x, polygon.y))
        points = clip_polyline(points, context.clip_bounds, is_closed=True)
        alpha = context.get_alpha(polygon.color, polygon.alpha)
        brush = _get_brush(context.style, polygon.color, alpha)
        self._acquire_item(CurveItem, context).set_curve(points, None, brush)

    def _add_band(self, band: Band, context: RenderContext) -> None:
        columns = _stack_rows(band.x, band.lower, band.upper)
        is_finite = np.isfinite(columns).all(axis=0)
        edges = np.flatnonzero(np.diff(is_finite, prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2).tolist():
            x, lower, upper = columns[:, start:stop]
            outline = np.append(x, x[::-1]), np.append(lower, upper[::-1])
            self._add_polygon(Polygon(*outline, band.color, band.alpha), context)

    def _add_rectangles(self, rectangles: Rectangles, context: RenderContext) -> None:
        corners = _stack_rows(rectangles.x0, rectangles.y0, rectangles.x1, rectangles.y1)
        if not corners.size:
            return
        # A shaded region has an infinite side or top, and a bar at most an infinite base.
        is_bounded = all(map(math.isfinite, (corners[0, 0], corners[2, 0], corners[3, 0])))
        corner_pairs = context.map_to_items(corners.reshape(2, 2, -1))
        context.clamp_points(corner_pairs)
        corners = corner_pairs.reshape(4, -1)
        widths, min_width = corners[2] - corners[0], context.pixel_size[0]
        if widths.min() < min_width:  # the rasterizer would drop bars narrower than a pixel
            is_narrow = (widths > 0) & (widths < min_width)
            corners[2, is_narrow] = corners[0, is_narrow] + min_width
        if is_bounded and rectangles.alpha > _MIN_OBSTACLE_ALPHA:
            self.obstacles.bars.append(corners)
        colors = rectangles.color if isinstance(rectangles.color, tuple) else (rectangles.color,)
        brushes = [
            _get_brush(context.style, color, context.get_alpha(color, rectangles.alpha))
            for color in colors
        ]
        self._acquire_item(BarItem, context).set_bars(corners, brushes)

    def _add_reference_line(self, line: ReferenceLine, context: RenderContext) -> None:
        transform, is_vertical = context.transform, line.x is not None
        x, y = transform.map_point(line.x or 0.0, line.y or 0.0)
        pixel, low, high = (
            (x, transform.left, transform.right)
            if is_vertical
            else (y, transform.top, transform.bottom)
        )
        if not low - 1 <= pixel <= high + 1:
            return
        if not context.is_export:
            width = context.style.get_pen(line.color, line.width).widthF()
            pixel = context.snap_line_position(min(max(pixel, low), high - 0.5), width)
        if is_vertical:
            self.obstacles.vertical_lines.append(pixel)
        else:
            self.obstacles.horizontal_lines.append(pixel)
        position = context.item_transform.map_to_data(pg.Point(pixel, pixel))[not is_vertical]
        pen = context.get_pen(
            line.color, line.width, line.line_style, is_cosmetic=context.uses_data_coordinates
        )
        self._acquire_item(ReferenceLineItem, context).set_line(position, is_vertical, pen)

    def _flush_scatters(self, context: RenderContext) -> None:
        """Give consecutive scatter marks one item, since each item costs 0.1 ms to paint."""
        if not self._pending_scatters:
            return
        scatters, self._pending_scatters = self._pending_scatters, []
        counts = [np.size(scatter.x) for scatter in scatters]
        points, start = np.empty((2, sum(counts))), 0
        runs: list[tuple[MarkerStyle, int]] = []
        obstacle_slices: list[tuple[slice, float]] = []
        for scatter, count in zip(scatters, counts, strict=True):
            if not count:
                continue
            columns, start = slice(start, start + count), start + count
            points[0, columns], points[1, columns] = scatter.x, scatter.y
            if isinstance(scatter.color, tuple):
                runs += [(_get_style(scatter, color, context), 1) for color in scatter.color]
            else:
                runs.append((_get_style(scatter, scatter.color, context), count))
            if scatter.alpha > 0.75:
                obstacle_slices.append((columns, scatter.size * context.style.scale / 2))
        if not runs:
            return
        points = context.map_to_items(points)
        context.clamp_points(points)
        self.obstacles.markers += [(points[:, columns], r) for columns, r in obstacle_slices]
        self._acquire_item(ScatterItem, context).set_markers(points, runs)


_MARK_HANDLERS: dict[type, Callable[[MarkLayer, Any, RenderContext], None]] = {
    Line: MarkLayer._add_line,
    Segments: MarkLayer._add_segments,
    Polygon: MarkLayer._add_polygon,
    Band: MarkLayer._add_band,
    Rectangles: MarkLayer._add_rectangles,
    ReferenceLine: MarkLayer._add_reference_line,
}


def _stack_rows(*rows: ArrayLike) -> Matrix:
    """Broadcast scalars and vectors into the rows of a new matrix."""
    matrix = np.empty((len(rows), np.broadcast(*rows).size))
    for index, row in enumerate(rows):
        matrix[index] = row
    return matrix


def _get_style(scatter: Scatter, color: Color, context: RenderContext) -> MarkerStyle:
    alpha = context.get_alpha(color, scatter.alpha)
    return get_marker_style(
        context.style, scatter.shape, scatter.size, color, scatter.hollow, alpha
    )


@lru_cache(maxsize=512)
def _get_brush(style: Style, color: Color, alpha: float) -> QBrush:
    return QBrush(style.get_color(color, alpha))
