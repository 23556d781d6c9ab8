"""The values shown beside a hovered point, curve or bar, and beside a dragged point."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Color, CurveLabels, Line, Rectangles, Scatter
from regviz.i18n import format_number
from regviz.views.drawing.style import Style
from regviz.views.plotting.hit_testing import (
    compute_bar_distances,
    compute_distances,
    compute_polyline_distance,
    find_point,
)
from regviz.views.plotting.transform import PlotTransform

_EXACT_DIGITS = "10"  # for data points, which the user enters
_MAX_EXPONENT = 300


class Readout(NamedTuple):
    x: float  # in data coordinates
    y: float
    lines: tuple[str, ...]


class _Hit(NamedTuple):
    rank: int  # markers take precedence over curves, and curves over bars
    distance: float
    x: float
    y: float
    color: Color


def create_drag_readout(x: float, y: float, style: Style) -> Readout:
    separator = "; " if style.language == "vi" else ", "  # Vietnamese has a decimal comma
    texts = (format_number(value, style.language, _EXACT_DIGITS) for value in (x, y))
    return Readout(x, y, (f"({separator.join(texts)})",))


def find_hover_readout(
    figure: Figure, transform: PlotTransform, position: QPointF, radius: float, style: Style
) -> Readout | None:
    """Return the values of the nearest data point, marker, curve vertex or bar."""
    if figure.x.tick_labels == ():  # a diagram, whose positions are not values
        return None
    if figure.points and (index := find_point(figure, transform, position, radius)) is not None:
        x, y = float(figure.points.x[index]), float(figure.points.y[index])
        return Readout(x, y, _format_point(figure, x, y, _EXACT_DIGITS, style))
    hits = (hit for hit in _iter_hits(figure, transform, position) if hit.distance <= radius / 2)
    if (hit := min(hits, key=lambda hit: hit[:2], default=None)) is None:
        return None
    if figure.y.is_log and hit.y <= figure.y.low + 1e-9:  # smaller values are drawn at the limit
        return None
    names = [
        style.tr(mark.texts[mark.colors.index(hit.color)])
        for mark in (*figure.static_marks, *figure.marks)
        if isinstance(mark, CurveLabels) and hit.color in mark.colors
    ]
    return Readout(hit.x, hit.y, (*names[:1], *_format_point(figure, hit.x, hit.y, "4", style)))


def paint_readout(
    painter: QPainter, readout: Readout, transform: PlotTransform, style: Style
) -> None:
    """Paint `readout` above and to the right of its point, or wherever it fits in the plot."""
    anchor = transform.clamp_position(QPointF(*transform.map_point(readout.x, readout.y)))
    plot, padding, gap = transform.rect, 4 * style.scale, 14 * style.scale
    max_width = plot.width() - 2 * padding - 2
    lines = tuple(style.elide_text(line, "small", max_width) for line in readout.lines)
    width = max(style.measure_width(line, "small") for line in lines) + 2 * padding
    height = len(lines) * style.line_heights["small"] + padding
    left, top = anchor.x() + gap, anchor.y() - gap - height
    if left + width > plot.right():
        left = max(anchor.x() - gap - width, plot.left())
    if top < plot.top():
        top = max(min(anchor.y() + gap, plot.bottom() - height), plot.top())
    painter.save()
    painter.setClipRect(plot.toRect())
    painter.fillRect(QRectF(left, top, width, height).toRect(), style.get_color("ink", 0.9))
    style.draw_text_lines(painter, left + padding, top + padding / 2, lines, "small", "paper")
    painter.restore()


def _iter_hits(figure: Figure, transform: PlotTransform, position: QPointF) -> Iterator[_Hit]:
    """Yield the nearest value of each mark. Faint curves and unbounded fills have no values."""
    for mark in (*figure.static_marks, *figure.marks):
        if isinstance(mark, Scatter) and not mark.is_symbolic and np.size(mark.x):
            x, y = np.broadcast_arrays(np.atleast_1d(mark.x), np.atleast_1d(mark.y))
            distances = compute_distances(transform.map_x(x), transform.map_y(y), position)
            index = int(distances.argmin())
            yield _Hit(0, distances[index], x[index], y[index], _get_color(mark.color, index))
        elif isinstance(mark, Line) and mark.alpha > 0.5 and np.size(mark.y):
            curves = zip(
                *np.broadcast_arrays(np.asarray(mark.x), np.atleast_2d(mark.y)), strict=True
            )
            for row, (x, y) in enumerate(curves):
                x_pixels, y_pixels = transform.map_x(x), transform.map_y(y)
                index = int(compute_distances(x_pixels, y_pixels, position).argmin())
                distance = compute_polyline_distance(x_pixels, y_pixels, position)
                yield _Hit(1, distance, x[index], y[index], _get_color(mark.color, row))
        elif isinstance(mark, Rectangles) and figure.x.tick_labels and np.size(mark.x0):
            distances = compute_bar_distances(mark, transform, position)
            index = int(distances.argmin())
            left, right, base, tip = (
                float(np.broadcast_to(values, distances.shape)[index])
                for values in (mark.x0, mark.x1, mark.y0, mark.y1)
            )
            top, bottom = sorted(transform.map_y([base, tip]).tolist())
            distance = max(distances[index], top - position.y(), position.y() - bottom)
            if np.isfinite([left, right, tip]).all():
                yield _Hit(2, distance, (left + right) / 2, tip, _get_color(mark.color, index))


def _get_color(colors: Color | tuple[Color, ...], index: int) -> Color:
    return colors[index] if isinstance(colors, tuple) else colors


def _format_point(figure: Figure, x: float, y: float, digits: str, style: Style) -> tuple[str, str]:
    return _format_value(figure.x, x, digits, style), _format_value(figure.y, y, digits, style)


def _format_value(axis: Axis, value: float, digits: str, style: Style) -> str:
    if axis.tick_labels:
        return style.tr(axis.tick_labels[min(max(round(value), 0), len(axis.tick_labels) - 1)])
    value = 10.0 ** min(value, _MAX_EXPONENT) if axis.is_log else value
    value = axis.linear_width * math.sinh(value) if axis.linear_width else value
    text, name = format_number(value, style.language, digits), style.tr(axis.label)
    return f"{name} = {text}" if name else text
