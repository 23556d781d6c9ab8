"""Numbers with units: 45 m2, 1.200.000 đồng, 2 tỷ 140 triệu."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.io.tables.grid import Cell, fold_text
from regviz.io.tables.numerals import normalize_digits, parse_numeral
from regviz.io.tables.options import DecimalMark
from regviz.model.arrays import Vector

_MAGNITUDES = {
    spelling: factor
    for factor, spellings in (
        (1e3, "nghìn ngàn nghin ngan k thousand"),
        (1e6, "triệu trieu tr million mn mil M"),
        (1e9, "tỷ tỉ ty ti billion bn B"),
    )
    for spelling in spellings.split()
}
_CURRENCIES = {
    "VND": "đồng dong đ ₫ vnd vnđ",
    "USD": "$ usd dollar",
    "EUR": "€ eur euro",
    "GBP": "£ gbp",
    "JPY": "¥ jpy",
}
# For each dimension, the spellings of each multiple of its smallest unit.
_DIMENSIONS: dict[str, dict[float, str]] = {
    "length": {1: "mm", 10: "cm", 1e3: "m mét met meter metre", 1e6: "km"},
    "area": {1: "cm2", 1e4: "m2 sqm", 1e8: "ha", 1e10: "km2"},
    "volume": {1: "ml cc cm3", 1e3: "l lít liter litre", 1e6: "m3"},
    "mass": {1: "mg", 1e3: "g gam gram", 1e6: "kg", 1e8: "tạ", 1e9: "tấn tonne"},
    "time": {
        1: "ms",
        1e3: "s sec second giây",
        6e4: "min minute phút",
        3.6e6: "h hr hour giờ",
        8.64e7: "day ngày",
        6.048e8: "week tuần",
    },
    "calendar": {1: "month tháng", 12: "year yr năm tuổi"},
    "power": {1: "w", 1e3: "kw"},
    "energy": {1: "wh", 1e3: "kwh"},
    **{name: {1: name} for name in ("°c", "°f", "ft", "in", "lb", "sqft", "mph", "km/h", "hp")},
    **{currency: {1: spellings} for currency, spellings in _CURRENCIES.items()},
}
_BASE_UNITS = {
    spelling: (dimension, factor)
    for dimension, multiples in _DIMENSIONS.items()
    for factor, spellings in multiples.items()
    for spelling in spellings.split()
}
_WORD = r"(?:[^\W\d_]|[°$€£¥₫/])(?:[^\W\d_]|[°/.]|\^?[23](?![\d.,]))*"
_TERM = re.compile(
    rf"(?P<numeral>[+-]?\d(?:\d|[.,](?=\d)|[ '](?=\d{{3}}))*)(?P<space> ?)"
    rf"(?P<unit>{_WORD}(?: {_WORD}){{0,2}})? ?"
)
_MAX_QUANTITY_LENGTH = 60
_MIN_UNKNOWN_UNIT_FRACTION = 0.8  # below this, "12 Main" and "7 High" are text


class Unit(NamedTuple):
    label: str
    dimension: str  # "" for a bare magnitude; an unknown unit is its own dimension
    factor: float
    has_magnitude: bool
    is_known: bool


class Term(NamedTuple):
    numeral: str
    unit: Unit


class Quantities(NamedTuple):
    values: Vector  # in `unit`; NaN where a cell has no unit, or one that cannot be converted
    unit: Unit
    is_uniform: bool  # whether all converted cells have the same unit


@lru_cache(maxsize=1024)
def parse_unit(label: str) -> Unit:
    first_word, rest = re.split(r" |(?=/)|$", label, maxsplit=1)
    magnitude = _MAGNITUDES.get(first_word) or _MAGNITUDES.get(fold_text(first_word))
    base = fold_text(rest if magnitude else label).replace("^", "").removesuffix(".")
    if base not in _BASE_UNITS and len(base) > 2:
        base = base.removesuffix("s")
    dimension, factor = _BASE_UNITS.get(base, (base, 1.0))
    is_known = bool(magnitude) or base in _BASE_UNITS
    return Unit(label, dimension, factor * (magnitude or 1), bool(magnitude), is_known)


def split_quantity(cell: Cell) -> tuple[Term, ...]:
    """Return the terms of a number with units, in decreasing units; () for any other cell."""
    if not isinstance(cell, str) or not 1 < len(cell) <= _MAX_QUANTITY_LENGTH:
        return ()
    text = normalize_digits(cell)
    currency = text[0] if text.startswith(tuple("$€£¥₫")) else ""
    text = text.removeprefix(currency).lstrip()
    if not text or text[0] not in "+-0123456789":
        return ()
    text = " ".join(unicodedata.normalize("NFC", text).split())
    terms: list[Term] = []
    position = 0
    while position < len(text):
        match = _TERM.match(text, position)
        if not match or not (label := f"{match['unit'] or ''} {currency}".strip()):
            return ()
        unit = parse_unit(label)
        if not unit.is_known and (terms or not match["space"]):  # a code such as 10A
            return ()
        if terms and not (
            unit.factor < terms[-1].unit.factor and terms[-1].unit.dimension in ("", unit.dimension)
        ):
            return ()
        terms.append(Term(match["numeral"], unit))
        position = match.end()
    return tuple(terms)


def parse_quantities(cells: Sequence[Cell], mark: DecimalMark) -> Quantities | None:
    """Convert the cells of the most common dimension to their largest unit."""
    terms_by_cell = {
        cell: terms for cell in dict.fromkeys(cells) if (terms := split_quantity(cell))
    }
    counts = Counter(terms_by_cell[c][-1].unit.dimension for c in cells if c in terms_by_cell)
    if not counts:
        return None
    dimensions = {counts.most_common(1)[0][0]}
    # "950 triệu" is an amount of the column's currency.
    currency = next((name for name, _ in counts.most_common() if name in _CURRENCIES), "")
    if dimensions <= {"", currency}:
        dimensions = {"", currency}
    convertible = {
        cell: terms
        for cell, terms in terms_by_cell.items()
        if terms[-1].unit.dimension in dimensions
    }
    units = [term.unit for terms in convertible.values() for term in terms]
    largest = max(units, key=lambda unit: unit.factor)
    fraction = sum(counts[dimension] for dimension in dimensions) / counts.total()
    # In "1 Male" and "2 Female", each word has one number: these are labeled codes.
    if not largest.is_known and (fraction < _MIN_UNKNOWN_UNIT_FRACTION or len(convertible) < 2):
        return None
    value_by_cell = {cell: _sum_terms(terms, largest, mark) for cell, terms in convertible.items()}
    values = np.array([value_by_cell.get(cell, math.nan) for cell in cells])
    return Quantities(values, largest, all(unit.factor == largest.factor for unit in units))


def _sum_terms(terms: Sequence[Term], unit: Unit, mark: DecimalMark) -> float:
    if len(terms) == 1 and terms[0].unit.factor == unit.factor:
        return parse_numeral(terms[0].numeral, mark)
    total = sum(abs(parse_numeral(term.numeral, mark)) * term.unit.factor for term in terms)
    return (-total if terms[0].numeral.startswith("-") else total) / unit.factor
