"""Flows a calculation's lines into columns at the largest size that fits, and paints them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QStaticText

from regviz.figures.calculation.terms import Calculation, CalculationLine
from regviz.figures.highlights import Highlight
from regviz.i18n import Language, translate_text
from regviz.views.drawing.calculation.boxes import (
    Box,
    Polyline,
    TextRun,
    lay_out_prose,
    lay_out_term,
)
from regviz.views.drawing.math_fonts import Face, get_font
from regviz.views.drawing.style import Style

_MAX_FONT_SIZE = 26  # pixels at scale 1
_MIN_FONT_SIZE = 3
_MAX_COLUMN_COUNT = 3
_MIN_GAIN_PER_COLUMN = 1.12  # of the font size; narrow columns break equations more often
# In ems.
_COLUMN_GAP, _LINE_GAP, _ROW_GAP, _EQUATION_GAP, _INDENT = 1.4, 0.45, 0.14, 1.3, 1.0


class Arrangement(NamedTuple):
    font_size: int  # pixels
    column_count: int  # lines wrap at the width of this many equal columns


class _MeasuredLine(NamedTuple):
    label: str
    equations: list[list[Box]]


class CalculationLayout:
    """`previous` is kept if the calculation still fits in it, so that a drag does not resize it."""

    def __init__(
        self,
        calculation: Calculation,
        rect: QRectF,
        style: Style,
        previous: Arrangement | None = None,
    ) -> None:
        self._rect, self._style = rect, style
        self._lines = [_measure_line(line, style.language) for line in calculation.lines]
        blocks = previous and self._arrange_lines(previous)
        if previous is None or not blocks:
            max_size = previous.font_size if previous else round(_MAX_FONT_SIZE * style.scale)
            previous = self._find_arrangement(max_size)
            blocks = self._arrange_lines(previous) or []
        self.arrangement = previous
        self.text_runs: list[tuple[QPointF, str, Face, int, str]] = []
        self.links: list[tuple[QRectF, Highlight]] = []  # an outer link precedes its inner ones
        self._polylines: list[tuple[list[QPointF], str]] = []
        size = self.arrangement.font_size
        for x, y, block in blocks[: calculation.revealed_line_count]:
            self._flatten_box(block, rect.left() + x * size, rect.top() + y * size, size)

    def find_target(self, position: QPointF) -> Highlight | None:
        return next((target for rect, target in self.links[::-1] if rect.contains(position)), None)

    def paint(self, painter: QPainter, highlight: Highlight | None = None) -> None:
        style, line_width = self._style, max(0.055 * self.arrangement.font_size, 0.8)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        outer_rect = QRectF()
        for rect, target in self.links:
            if target == highlight and not outer_rect.intersects(rect.adjusted(1, 1, -1, -1)):
                outer_rect = rect
                painter.fillRect(rect.adjusted(-2, 0, 2, 0), style.get_color("accent", 0.16))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for points, color in self._polylines:
            pen = QPen(style.get_color(color), line_width)
            pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
            painter.setPen(pen)
            painter.drawPolyline(points)
        current_format = None
        for position, text, face, size, color in self.text_runs:
            if (face, size, color) != current_format:
                current_format = (face, size, color)
                painter.setFont(get_font(face, size))
                painter.setPen(style.get_color(color))
            static_text, ascent = _get_static_text(text, face, size)
            painter.drawStaticText(QPointF(position.x(), position.y() - ascent), static_text)
        painter.restore()

    def _find_arrangement(self, max_font_size: int) -> Arrangement:
        """Bisect the font size for each column count. More columns must give a clear gain."""
        best = Arrangement(_MIN_FONT_SIZE, 1)
        for column_count in range(1, _MAX_COLUMN_COUNT + 1):
            low, high = math.ceil(_MIN_GAIN_PER_COLUMN * best.font_size), max_font_size
            size = low
            while low <= high:
                if self._arrange_lines(candidate := Arrangement(size, column_count)):
                    best, low = candidate, size + 1
                else:
                    high = size - 1
                size = (low + high) // 2
        return best

    def _arrange_lines(self, arrangement: Arrangement) -> list[tuple[float, float, Box]] | None:
        """Return each line's top left corner, in ems, and its box; or None if they overflow."""
        size, column_count = arrangement
        width, height = self._rect.width() / size, self._rect.height() / size
        wrap_width = (width + _COLUMN_GAP) / column_count - _COLUMN_GAP
        blocks, x, y, right = [], 0.0, 0.0, 0.0
        for line in self._lines:
            block = _wrap_line(line, wrap_width)
            if y and y + block.height > height:
                x, y = right + _COLUMN_GAP, 0.0
            right = max(right, x + block.width)
            if right > width or block.height > height:
                return None
            blocks.append((x, y, block))
            y += block.height + _LINE_GAP
        return blocks

    def _flatten_box(self, box: Box, x: float, y: float, size: float) -> None:
        """Append the contents of `box`, with its origin at pixel (x, y) and font `size`."""
        if box.target is not None:
            rect = QRectF(x, y - box.ascent * size, box.width * size, box.height * size)
            self.links.append((rect, box.target))
        size *= box.scale
        for x_offset, y_offset, child in box.children:
            left, top = x + x_offset * size, y + y_offset * size
            if isinstance(child, Box):
                self._flatten_box(child, left, top, size)
            elif isinstance(child, TextRun):
                pixel_size = max(int(child.size * size + 0.3), 1)
                position = QPointF(left, round(top))
                self.text_runs.append((position, child.text, child.face, pixel_size, child.color))
            else:
                self._polylines.append((_map_polyline(child, left, top, size), child.color))


def _map_polyline(polyline: Polyline, left: float, top: float, size: float) -> list[QPointF]:
    """Map to pixels, with horizontal segments at pixel centers so that they are sharp."""
    return [QPointF(left + x * size, (top + y * size) // 1 + 0.5) for x, y in polyline.points]


@lru_cache(maxsize=1024)
def _get_static_text(text: str, face: Face, pixel_size: int) -> tuple[QStaticText, float]:
    """Return the shaped text, and the distance from its top to its baseline."""
    static_text = QStaticText(text)
    static_text.setTextFormat(Qt.TextFormat.PlainText)
    return static_text, QFontMetricsF(get_font(face, pixel_size)).ascent()


def _measure_line(line: CalculationLine, language: Language) -> _MeasuredLine:
    return _MeasuredLine(
        translate_text(line.label, language),
        [[lay_out_term(term, language) for term in equation] for equation in line.equations],
    )


def _wrap_line(line: _MeasuredLine, max_width: float) -> Box:
    """Return the label above the equations. The box's origin is its top left corner."""
    equation_rows: list[list[tuple[float, Box]]] = []
    right = max_width  # of the last row
    for equation in line.equations:
        left = right + _EQUATION_GAP
        if left + sum(box.width for box in equation) <= max_width:
            equation_rows[-1] += _wrap_boxes(equation, left, 0, max_width)[0]
        else:
            equation_rows += _wrap_boxes(equation, 0, _INDENT, max_width)
        last_x, last_box = equation_rows[-1][-1]
        right = last_x + last_box.width
    children, width, y = list[tuple[float, float, Box]](), 0.0, 0.0
    label_rows = ([(0.0, box)] for box in _wrap_label(line.label, max_width))
    for row in (*label_rows, *equation_rows):
        baseline = y + max(box.ascent for _, box in row)
        children += [(x, baseline, box) for x, box in row]
        width = max(width, row[-1][0] + row[-1][1].width)
        y = baseline + max(box.descent for _, box in row) + _ROW_GAP
    return Box(width, 0, y - _ROW_GAP, tuple(children))


@lru_cache(maxsize=256)
def _wrap_label(label: str, max_width: float) -> list[Box]:
    rows: list[str] = []
    for word in label.split():
        if rows and lay_out_prose(f"{rows[-1]} {word}", "accent").width <= max_width:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return [lay_out_prose(row, "accent") for row in rows]


def _wrap_boxes(
    boxes: Sequence[Box], left: float, indent: float, max_width: float
) -> list[list[tuple[float, Box]]]:
    """Return rows of (x, box). The first row starts at `left`, and the others at `indent`."""
    rows: list[list[tuple[float, Box]]] = []
    x = left
    for box in boxes:
        if not rows or x + box.width > max_width + 1e-9:
            x = indent if rows else left
            rows.append([])
        rows[-1].append((x, box))
        x += box.width
    return rows
