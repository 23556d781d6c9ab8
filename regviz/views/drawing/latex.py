"""Typesets a formula with ziamath, which takes 170 ms to import and 8 to 16 ms a formula.

Digits all have one width, so a formula is typeset with 0 for each digit of its live numbers, and
the real digits are painted in those positions. A drag then typesets again only when a number
takes a new form, such as one more digit or a sign.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath
from PySide6.QtSvg import QSvgRenderer

from regviz.teaching.formulas import Formula, parse_formula
from regviz.views.drawing.math_fonts import get_font

_EM = 100  # the font size at which formulas are typeset
_MAX_HEIGHT = 8 * _EM
# The digit at index i is typeset in the color f"{_DIGIT_COLOR_PREFIX}{i:03x}".
_DIGIT_COLOR_PREFIX = "#010"

_typesetter_lock = Lock()  # ziamath's fonts share one file position between threads


class _Template(NamedTuple):
    svg: str  # in which the live digits are transparent
    bounds: QRectF  # relative to the left end of the baseline
    digit_rects: tuple[QRectF, ...]  # the outline bounds of each live digit's 0


@dataclass(frozen=True)
class TypesetFormula:
    """Its lengths are in ems."""

    _template: _Template
    _digits: str

    @property
    def width(self) -> float:
        return self._template.bounds.width() / _EM

    @property
    def ascent(self) -> float:
        return -self._template.bounds.top() / _EM

    @property
    def descent(self) -> float:
        return self._template.bounds.bottom() / _EM

    def paint(self, painter: QPainter, origin: QPointF, font_size: float, color: QColor) -> None:
        """Paint as outlines, with the left end of the baseline at `origin`."""
        svg, bounds, digit_rects = self._template
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(origin)
        painter.scale(font_size / _EM, font_size / _EM)
        painter.translate(-bounds.left(), 0)
        _get_renderer(svg, color.name()).render(painter, bounds)
        zero_rect = _get_digit_path("0").boundingRect()
        for digit, rect in zip(self._digits, digit_rects, strict=True):
            scale = rect.height() / zero_rect.height()
            painter.save()
            painter.translate(rect.center())
            painter.scale(scale, scale)
            painter.translate(-zero_rect.center())
            painter.fillPath(_get_digit_path(digit), color)
            painter.restore()
        painter.restore()


def typeset_formula(formula: Formula) -> TypesetFormula | None:
    """Return None if the formula is invalid or oversized, and so must be shown as typed."""
    digits: list[str] = []

    def replace_digit(digit: str) -> str:
        digits.append(digit)
        return rf"{{\color{{{_DIGIT_COLOR_PREFIX}{len(digits) - 1:03x}}}0}}"

    if parse_formula(formula) is None:
        return None
    template = _typeset_template(formula.get_latex(replace_digit), len(digits))
    return template and TypesetFormula(template, "".join(digits))


def preload_typesetter() -> None:
    """Import ziamath and read its font, so that the first formula is fast. Any thread may call."""
    with _typesetter_lock:
        _create_svg(r"\hat{y} = \sum_j w_j x^2")


def _create_svg(latex: str) -> Element | None:
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2 = False  # Qt reads SVG Tiny, which has no <symbol>
    config.precision = 2
    try:
        # ziamath 0.13 draws the combining circumflex of \hat several letters wide.
        mathml = tex2mml(latex, inline=True).replace("&#x00302;", "&#x002C6;")
        math = Math(mathml, size=_EM, margin=2)
        characters = "".join(math.mathml.itertext())
        if not all(math.font.glyphindex(each) for each in characters if not each.isspace()):
            return None
        return math.svgxml()
    except Exception:  # ziamath raises built-in errors of many types for MathML that it rejects
        return None


@lru_cache(maxsize=256)
def _typeset_template(latex: str, digit_count: int) -> _Template | None:
    with _typesetter_lock:
        root = _create_svg(latex)
    if root is None:
        return None
    bounds = QRectF(*map(float, root.attrib["viewBox"].split()))
    if bounds.height() > _MAX_HEIGHT:
        return None
    for element in root.iter():
        if (color := element.get("fill", "")).startswith(_DIGIT_COLOR_PREFIX):
            element.attrib |= {"id": f"digit{color[1:]}", "fill-opacity": "0"}
        if element.get("stroke", "none") != "none":
            element.set("stroke-opacity", "1")
    # Qt's "no stroke" is a pen without a brush, which PDF and SVG files get as a black outline.
    root.attrib |= {"fill": "black", "stroke": "black", "stroke-opacity": "0"}
    svg = tostring(root, encoding="unicode")
    renderer = _get_renderer(svg, "#000000")
    ids = [f"digit{_DIGIT_COLOR_PREFIX[1:]}{index:03x}" for index in range(digit_count)]
    if not all(map(renderer.elementExists, ids)):
        return None
    return _Template(svg, bounds, tuple(map(renderer.boundsOnElement, ids)))


@lru_cache(maxsize=128)
def _get_renderer(svg: str, color: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(svg.replace('"black"', f'"{color}"').encode()))


@cache
def _get_digit_path(digit: str) -> QPainterPath:
    path = QPainterPath()
    path.addText(0, 0, get_font("math", _EM), digit)
    return path
