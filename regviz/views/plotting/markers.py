"""The symbol, size, pen and brush with which `ScatterPlotItem` draws each marker shape."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainterPath, QPen, QPolygonF

from regviz.figures.marks import Color, MarkerShape
from regviz.views.drawing.style import Style

# In units of the marker's radius.
_VERTICES = {
    "square": ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    "diamond": ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    "triangle": ((0, -1.2), (1.1, 0.8), (-1.1, 0.8)),
}
_STROKES = {
    "cross": ((-0.8, -0.8, 0.8, 0.8), (-0.8, 0.8, 0.8, -0.8)),
    "plus": ((-1, 0, 1, 0), (0, -1, 0, 1)),
    "zero": ((-1, 1, 1, -1),),
}
_MIN_OUTLINED_SIZE = 6


class MarkerStyle(NamedTuple):
    symbol: QPainterPath  # inside the unit square, with its outline
    size: int  # the side of that square, in logical pixels
    pen: QPen
    brush: QBrush


# pyqtgraph's sprite cache is keyed by the identity of the symbol, the pen and the brush.
@lru_cache(maxsize=1024)
def get_marker_style(
    style: Style, shape: MarkerShape, size: float, color: Color, is_hollow: bool, alpha: float
) -> MarkerStyle:
    radius = size * style.scale / 2
    brush = QBrush(style.get_color(color, alpha))
    if is_hollow or shape in _STROKES:
        pen = QPen(style.get_pen(color, 2.0 if shape in ("cross", "plus") else 1.4, alpha))
        brush = QBrush(style.get_color("paper", alpha)) if shape == "zero" else QBrush()
    elif size > _MIN_OUTLINED_SIZE:  # an outline in the background color separates overlaps
        pen = QPen(style.get_pen("paper", 1, alpha))
        radius += 0.5
    else:
        pen = QPen(Qt.PenStyle.NoPen)
    side = math.ceil(2.4 * radius + pen.widthF())
    # Cosmetic pens ignore the device pixel ratio and export scale, so scale a plain one.
    pen.setWidthF(pen.widthF() / side)
    return MarkerStyle(_create_symbol(shape, radius / side), side, pen, brush)


def _create_symbol(shape: MarkerShape, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape in ("circle", "zero"):
        path.addEllipse(QPointF(), radius, radius)
    if shape in _VERTICES:
        path.addPolygon(QPolygonF([QPointF(x, y) * radius for x, y in _VERTICES[shape]]))
        path.closeSubpath()
    for x0, y0, x1, y1 in _STROKES.get(shape, ()):
        path.moveTo(radius * x0, radius * y0)
        path.lineTo(radius * x1, radius * y1)
    return path
