"""Numbers as people write them, and the usual markers of a missing value."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import numpy as np

from regviz.io.tables.grid import Cell
from regviz.io.tables.options import DECIMAL_MARKS, DecimalMark
from regviz.model.arrays import Vector

CURRENCY_PATTERN = r"(?:[$€£¥₫đ]|VN[DĐ]|USD|EUR)"

_SPACES = " \u00a0\u202f\u2009"
_MISSING_MARKER = re.compile(
    r"|[-–—.?:…]+|n/?a|n\.a\.|[+-]?(?:nan|inf(?:inity)?)|null|none|<na>|#[A-Z/0]+[!?]|#n/a",
    re.IGNORECASE,
)
_ASCII_EQUIVALENTS = str.maketrans(
    "−–‐‑－．，０１２３４５６７８９", "-----.,0123456789", "\u200b\u200e\u200f\ufeff"
)
_BATCH_SIZE = 256


def _compile_numeral_pattern(mark: DecimalMark) -> re.Pattern[str]:
    separators = ("," if mark == "." else ".") + _SPACES + "'’"
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>[{separators}])\d{{3}}(?:(?P=separator)\d{{3}})*"
    return re.compile(
        rf"(?P<bracket>\()?(?P<sign>[+-]?)(?:{CURRENCY_PATTERN}[{_SPACES}]*(?P<inner_sign>-?))?"
        rf"(?=[{mark}]?\d)(?P<integer>{grouped}|\d*)(?:[{mark}](?P<fraction>\d*))?"
        rf"(?:[eE](?P<exponent>[+-]?\d{{1,4}}))?[{_SPACES}]*"
        rf"(?P<trailing_sign>-)?(?:[{_SPACES}]*(?:(?P<percent>%)|{CURRENCY_PATTERN}))?"
        rf"(?(trailing_sign)|(?P<final_sign>-)?)(?(bracket)\))"
    )


_NUMERAL = {mark: _compile_numeral_pattern(mark) for mark in DECIMAL_MARKS.values()}
_NON_PLAIN_CHARACTER = {mark: re.compile(rf"[^0-9eE+\-{mark}]") for mark in DECIMAL_MARKS.values()}


def normalize_digits(text: str) -> str:
    """Replace typographic minus signs and full-width digits with their ASCII equivalents."""
    return text if text.isascii() else text.translate(_ASCII_EQUIVALENTS)


def match_numeral(text: str, mark: DecimalMark) -> re.Match[str] | None:
    match = _NUMERAL[mark].fullmatch(normalize_digits(text))
    if match and _has_trailing_minus(match):
        # A second sign is contradictory, and "5.-" is a price without cents.
        has_sign = match["bracket"] or match["sign"] or match["inner_sign"]
        return None if has_sign or match["fraction"] == "" else match
    return match


def _has_trailing_minus(match: re.Match[str]) -> bool:
    """Return whether the numeral is negative as accounting software writes it: 5-."""
    return bool(match["trailing_sign"] or match["final_sign"])


def is_numeral(text: str) -> bool:
    """Return whether `text` is a number under either decimal mark."""
    return any(match_numeral(text, mark) for mark in _NUMERAL)


def is_missing(cell: Cell) -> bool:
    """Return whether `cell` is blank or a usual marker of a missing value."""
    return isinstance(cell, str) and _MISSING_MARKER.fullmatch(cell) is not None


def get_other_mark(mark: DecimalMark) -> DecimalMark:
    return "," if mark == "." else "."


def parse_numeral(cell: Cell, mark: DecimalMark) -> float:
    """Return the number in `cell`, or NaN."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, float) else math.nan
    match = match_numeral(cell, mark)
    if not match:
        return math.nan
    integer = match["integer"].replace(match["separator"] or " ", "")
    is_negative = match["bracket"] or match["inner_sign"] or _has_trailing_minus(match)
    sign = "-" if is_negative else match["sign"]
    exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
    return float(f"{sign}{integer}.{match['fraction'] or 0}e{exponent}")


def parse_numerals(cells: Sequence[Cell], mark: DecimalMark) -> Vector:
    """Return the number in each cell, or NaN. Batches of plain numbers skip the pattern."""
    values = np.empty(len(cells))
    for start in range(0, len(cells), _BATCH_SIZE):
        batch = cells[start : start + _BATCH_SIZE]
        values[start : start + _BATCH_SIZE] = _parse_plain_batch(batch, mark) or [
            parse_numeral(cell, mark) for cell in batch
        ]
    return values


def _parse_plain_batch(cells: Sequence[Cell], mark: DecimalMark) -> list[float] | None:
    texts = cast("Sequence[str]", cells)  # join raises TypeError for a workbook's numbers
    with suppress(TypeError, ValueError):
        if not _NON_PLAIN_CHARACTER[mark].search("".join(texts)):
            if mark == ",":
                texts = "\n".join(texts).replace(",", ".").split("\n")
            return [float(text or "nan") for text in texts]
    return None
