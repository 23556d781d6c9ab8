"""The fonts of typeset mathematics, and the conversion of Unicode text to runs in them."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from regviz.views.drawing.style import create_font

Face = Literal["math", "prose"]

MATH_FONT_FAMILY = "STIX Two Math"
_REFERENCE_PIXEL_SIZE = 100

# A word of several letters that starts an operator's name is upright, as in a textbook.
_VARIABLE = re.compile(r"(max|min|sign|df|MSE|RSS|CV|SE|ln)|[A-Za-zα-ω]")


@cache
def _load_math_font() -> None:
    """Register ziamath's font, without the 170 ms that importing ziamath takes."""
    spec = find_spec("ziamath")
    assert spec and spec.origin
    path = Path(spec.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    QFontDatabase.addApplicationFont(str(path))


@lru_cache(maxsize=128)
def get_font(face: Face, pixel_size: int) -> QFont:
    font = create_font(pixel_size)
    if face == "math":
        _load_math_font()
        font.setFamily(MATH_FONT_FAMILY)
    return font


@cache
def _get_reference_metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(get_font(face, _REFERENCE_PIXEL_SIZE))


@lru_cache(maxsize=4096)
def measure_advance(text: str, face: Face) -> float:
    """Return the width of `text` in ems. The fonts are unhinted, so it holds at any size."""
    return _get_reference_metrics(face).horizontalAdvance(text) / _REFERENCE_PIXEL_SIZE


def italicize_variables(text: str) -> str:
    """Replace each letter that is a variable by its Mathematical Italic character."""
    return _VARIABLE.sub(lambda match: match[1] or _get_italic_letter(match[0]), text)


@cache
def _get_italic_letter(letter: str) -> str:
    if letter == "h":  # Unicode has no MATHEMATICAL ITALIC SMALL H
        return "\N{PLANCK CONSTANT}"
    _script, name = unicodedata.name(letter).replace("LETTER ", "").split(" ", 1)
    return unicodedata.lookup(f"MATHEMATICAL ITALIC {name}")
