"""Wraps and paints text that may contain formulas."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetricsF, QPainter

from regviz.teaching.formulas import split_formulas
from regviz.views.drawing.latex import TypesetFormula, typeset_formula
from regviz.views.drawing.style import FontRole, Style

_FORMULA_SIZE_FACTOR = 1.18  # STIX has a smaller x-height than Inter

type _Item = str | TypesetFormula


class TextLine(NamedTuple):
    items: tuple[_Item, ...]
    text_top: int  # the space above the prose that a tall formula needs
    height: int


class _Metrics(NamedTuple):
    style: Style
    role: FontRole

    @property
    def formula_size(self) -> float:
        return _FORMULA_SIZE_FACTOR * self.style.fonts[self.role].pixelSize()

    @property
    def baseline(self) -> int:
        """The distance from the top of a line of prose, as `Style.draw_text` positions it."""
        metrics = QFontMetricsF(self.style.fonts[self.role])
        return round((self.style.line_heights[self.role] - metrics.height()) / 2 + metrics.ascent())

    def measure_width(self, *items: _Item) -> float:
        return sum(
            self.style.measure_width(item, self.role)
            if isinstance(item, str)
            else item.width * self.formula_size
            for item in items
        )


@lru_cache(maxsize=64)
def wrap_paragraphs(text: str, role: FontRole, width: float, style: Style) -> tuple[TextLine, ...]:
    """Break `text` into lines. An invalid or too wide formula is shown as typed."""
    metrics, items = _Metrics(style, role), list[_Item]()
    for part in split_formulas(text):
        if isinstance(part, str):
            items.append(part)
        else:
            formula = typeset_formula(part)
            fits = formula and metrics.measure_width(formula) <= width
            items.append(formula if formula and fits else part.typed_text)
    if all(isinstance(item, str) for item in items):
        lines = style.wrap_text("".join(map(str, items)), role, width)
        return tuple(TextLine((line,), 0, style.line_heights[role]) for line in lines)
    return tuple(_create_line(row, metrics) for row in _wrap_items(items, width, metrics))


def paint_lines(
    painter: QPainter,
    left: float,
    top: float,
    lines: tuple[TextLine, ...],
    role: FontRole,
    color: str,
    style: Style,
) -> None:
    metrics = _Metrics(style, role)
    for line in lines:
        x = left
        for item in line.items:
            if isinstance(item, str):
                style.draw_text(painter, x, top + line.text_top, item, role, color)
            else:
                origin = QPointF(x, top + line.text_top + metrics.baseline)
                item.paint(painter, origin, metrics.formula_size, style.get_color(color))
            x += metrics.measure_width(item)
        top += line.height


def _split_words(items: list[_Item]) -> Iterator[list[_Item]]:
    """Yield words, spaces and newlines. A formula is one word with the punctuation beside it."""
    word: list[_Item] = []
    for item in items:
        for token in re.findall(r"[ \n]|[^ \n]+", item) if isinstance(item, str) else [item]:
            if token in (" ", "\n"):
                yield from (word, [token])
                word = []
            else:
                word.append(token)
    yield word


def _wrap_items(items: list[_Item], width: float, metrics: _Metrics) -> list[list[_Item]]:
    rows, x = [list[_Item]()], 0.0
    for word in _split_words(items):
        for unit in _split_wide_word(word, width, metrics):
            unit_width = metrics.measure_width(*unit)
            if unit == ["\n"] or (x and x + unit_width > width and unit != [" "] and unit):
                rows.append([])
                x = 0.0
            if unit != ["\n"]:
                rows[-1] += unit
                x += unit_width
    return rows


def _split_wide_word(word: list[_Item], width: float, metrics: _Metrics) -> list[list[_Item]]:
    if word == ["\n"] or metrics.measure_width(*word) <= width:
        return [word]
    units: list[list[_Item]] = []
    for item in word:
        if isinstance(item, str):
            units += ([part] for part in metrics.style.wrap_text(item, metrics.role, width))
        else:
            units.append([item])
    return units


def _create_line(row: list[_Item], metrics: _Metrics) -> TextLine:
    """Join adjacent prose into one run, and make the line tall enough for its formulas."""
    items: list[_Item] = []
    height, baseline = metrics.style.line_heights[metrics.role], metrics.baseline
    ascent, descent = baseline, height - baseline
    for item in row:
        if isinstance(item, TypesetFormula):
            ascent = max(ascent, math.ceil(item.ascent * metrics.formula_size))
            descent = max(descent, math.ceil(item.descent * metrics.formula_size))
        elif items and isinstance(previous := items[-1], str):
            items[-1] = previous + item
            continue
        items.append(item)
    return TextLine(tuple(items), ascent - baseline, ascent + descent)
