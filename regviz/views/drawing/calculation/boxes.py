"""Lays out the terms of a calculation as nested boxes.

Lengths are in ems of the math font. A box's origin is the left end of its baseline, and y
increases downward.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from regviz.figures.calculation.terms import (
    Cells,
    Fraction,
    Link,
    MatrixTerm,
    Number,
    Prose,
    SquareRoot,
    TableTerm,
    Term,
    format_term,
)
from regviz.figures.highlights import Highlight
from regviz.i18n import Language, format_number
from regviz.views.drawing.math_fonts import Face, italicize_variables, measure_advance

PROSE_SIZE = 0.82  # Inter has a larger x-height than STIX
_ASCENT, _DESCENT = 0.8, 0.28
_AXIS_HEIGHT = 0.26  # of fraction bars and minus signs, above the baseline
_SCRIPT_SIZE = 0.7
_HEADER_SIZE = 0.8  # of a matrix's headers
_BRACKET_WIDTH = 0.22

_SUBSCRIPTS, _SUPERSCRIPTS = "₀-₉ᵢⱼₖₘₙ", "⁰¹²³⁴-⁹⁺⁻ᵀ"
# Text on the baseline, then an accent or scripts. "ŷ" and "ȳ" are decomposed first.
_RUN = re.compile(
    rf"([^\u0302\u0304{_SUBSCRIPTS}{_SUPERSCRIPTS}]*)([\u0302\u0304]?)"
    rf"([{_SUBSCRIPTS}]*)([{_SUPERSCRIPTS}]*)"
)


class TextRun(NamedTuple):
    text: str
    face: Face
    size: float = 1.0
    color: str = "ink"


class Polyline(NamedTuple):
    points: tuple[tuple[float, float], ...]
    color: str = "ink"


class Box(NamedTuple):
    width: float
    ascent: float
    descent: float
    children: tuple[tuple[float, float, Box | TextRun | Polyline], ...]  # (x, y, child)
    target: Highlight | None = None
    scale: float = 1.0  # of the children; the box's own dimensions already include it

    @property
    def height(self) -> float:
        return self.ascent + self.descent


def lay_out_term(term: Term, language: Language) -> Box:
    match term:
        case str():
            return _lay_out_math_text(term)
        case Number(value, style):
            return _lay_out_math_text(format_number(value, language, style))
        case Link(child, target):
            box = lay_out_term(child, language)
            return Box(box.width, box.ascent, box.descent, ((0, 0, box),), target)
        case tuple():
            return concatenate_boxes([lay_out_term(child, language) for child in term])
        case Prose():
            return lay_out_prose(format_term(term, language), "ink")
        case Fraction(numerator, denominator):
            return _lay_out_fraction(
                lay_out_term(numerator, language), lay_out_term(denominator, language)
            )
        case SquareRoot(radicand):
            return _lay_out_root(lay_out_term(radicand, language))
        case MatrixTerm():
            return _lay_out_matrix(term, language)
        case TableTerm():
            return _lay_out_table(term, language)


@lru_cache(maxsize=512)
def lay_out_prose(text: str, color: str) -> Box:
    run = TextRun(text, "prose", PROSE_SIZE, color)
    return Box(PROSE_SIZE * measure_advance(text, "prose"), _ASCENT, _DESCENT, ((0, 0, run),))


def concatenate_boxes(boxes: Sequence[Box]) -> Box:
    x = ascent = descent = 0.0
    children = []
    for box in boxes:
        children.append((x, 0.0, box))
        x, ascent, descent = x + box.width, max(ascent, box.ascent), max(descent, box.descent)
    return Box(x, ascent, descent, tuple(children))


@lru_cache(maxsize=2048)
def _lay_out_math_text(text: str) -> Box:
    x, ascent, descent = 0.0, _ASCENT, _DESCENT
    children: list[tuple[float, float, TextRun | Polyline]] = []
    for base, accent, subscript, superscript in _RUN.findall(unicodedata.normalize("NFD", text)):
        if base:
            italic = italicize_variables(unicodedata.normalize("NFC", base))
            children.append((x, 0, TextRun(italic, "math")))
            x += measure_advance(italic, "math")
        if accent:
            peak = ((-0.19, -0.7),) if accent == "\u0302" else ()
            y = -0.57 if peak else -0.62
            children.append((x, 0, Polyline(((-0.34, y), *peak, (-0.04, y)))))
        width = 0.0
        for script, x_offset, y in ((subscript, 0.0, 0.22), (superscript, 0.05, -0.38)):
            if script:
                script = unicodedata.normalize("NFKC", script)
                script = script if script == "T" else italicize_variables(script)
                children.append((x + x_offset, y, TextRun(script, "math", _SCRIPT_SIZE)))
                width = max(width, x_offset + _SCRIPT_SIZE * measure_advance(script, "math") + 0.04)
                ascent, descent = max(ascent, 0.52 - y), max(descent, y + 0.14)
        x += width
    return Box(x, ascent, descent, tuple(children))


def _lay_out_fraction(numerator: Box, denominator: Box) -> Box:
    width = max(numerator.width, denominator.width) + 0.3
    top, bottom = -_AXIS_HEIGHT - 0.04 - numerator.descent, denominator.ascent + 0.08 - _AXIS_HEIGHT
    children = (
        ((width - numerator.width) / 2, top, numerator),
        ((width - denominator.width) / 2, bottom, denominator),
        (0, -_AXIS_HEIGHT, Polyline(((0.06, 0), (width - 0.06, 0)))),
    )
    return Box(width, numerator.ascent - top, bottom + denominator.descent, children)


def _lay_out_root(radicand: Box) -> Box:
    top, bottom, width = -radicand.ascent, radicand.descent - 0.18, radicand.width + 0.68
    sign = Polyline(((0.04, -0.26), (0.16, -0.34), (0.34, bottom), (0.56, top), (width, top)))
    return Box(width, 0.1 - top, radicand.descent, ((0, 0, sign), (0.6, 0, radicand)))


def _lay_out_cells(rows: Cells, language: Language) -> list[list[Box]]:
    return [[lay_out_term(cell, language) for cell in row] for row in rows]


def _arrange_grid(rows: list[list[Box]], widths: list[float], gap: float, top: float) -> Box:
    """Align cells to the right of their columns. The result spans from `top` to its descent."""
    right_edges = [edge - gap for edge in accumulate(width + gap for width in widths)]
    children, y = [], top
    for row in rows:
        baseline = y + max(cell.ascent for cell in row)
        for cell, right in zip(row, right_edges, strict=True):
            children.append((right - cell.width, baseline, cell))
        y = baseline + max(cell.descent for cell in row)
    return Box(right_edges[-1], -top, y, tuple(children))


def _get_column_widths(rows: list[list[Box]]) -> list[float]:
    return [max(cell.width for cell in column) for column in zip(*rows, strict=True)]


def _lay_out_matrix(matrix: MatrixTerm, language: Language) -> Box:
    rows, gap, padding = _lay_out_cells(matrix.rows, language), 0.65, 1.5 * _BRACKET_WIDTH
    headers = [
        _scale_box(lay_out_term(header, language), _HEADER_SIZE) for header in matrix.headers
    ]
    widths = _get_column_widths([*rows, headers] if headers else rows)
    body = _arrange_grid(rows, widths, gap, 0.08)
    height, width = body.descent + 0.04, body.width + 2 * padding
    top = -_AXIS_HEIGHT - height / 2
    children: list[tuple[float, float, Box | Polyline]] = [(padding, top, body)]
    for x, tip in ((0.08, _BRACKET_WIDTH), (width - 0.08, -_BRACKET_WIDTH)):
        children.append((x, top, Polyline(((tip, 0), (0, 0), (0, height), (tip, height)))))
    ascent = 0.05 - top
    if headers:
        header_row = _arrange_grid([headers], widths, gap, 0)
        ascent += header_row.descent
        children.append((padding, -ascent, header_row))
    return Box(width, ascent, top + height + 0.05, tuple(children))


def _scale_box(box: Box, scale: float) -> Box:
    size = (scale * box.width, scale * box.ascent, scale * box.descent)
    return Box(*size, ((0, 0, box),), scale=scale)


def _lay_out_table(table: TableTerm, language: Language) -> Box:
    header, *rows = _lay_out_cells((table.headers, *table.rows), language)
    widths, gap, padding = _get_column_widths([header, *rows]), 1.0, 0.2
    head = _arrange_grid([header], widths, gap, 0)
    body = _arrange_grid(rows, widths, gap, head.descent + 0.2)
    width, height = body.width + 2 * padding, body.descent + 0.05
    rule = Polyline(((0, 0), (width, 0)), "axis")
    children = (
        (padding, 0, head),
        (padding, 0, body),
        (0, head.descent + 0.06, rule),
        (0, height, rule),
    )
    return Box(width, 0, height + 0.05, children)
