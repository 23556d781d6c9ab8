"""Recognition of header rows, and the column headings that they give."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np

from regviz.io.tables.grid import Row, fold_text, format_cell
from regviz.io.tables.quantities import parse_unit
from regviz.model.arrays import Mask, Matrix, Vector

_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
# Units without a conversion, and the type and role rows of Orange's .tab files.
_ANNOTATION = re.compile(
    r"%|-|count|units?|people|persons?|points?|người|cái|điểm|lần|phòng|k(usd|eur|vnd)|\w+/\w+"
    r"|continuous|discrete|string|numeric|float|int(eger)?|class|meta|ignore"
)
_ORANGE_TYPE_LETTERS = {"c", "d", "s"}
_COLUMN_NUMBER = re.compile(r"[(\[](\d+)[)\]](?: ?=.*)?|\(?(\d+) ?=.*")
_YEAR_RANGE = (1900, 2100)
_MAX_YEAR_STEP = 10
_MIN_COMPARISON_ROWS = 3


def is_unit_row(row: Row) -> bool:
    """Return whether most cells of `row` are units or type names."""
    texts = [format_cell(cell) for cell in row if cell != ""]
    if len(set(texts)) < len(texts) and set(texts) <= _ORANGE_TYPE_LETTERS:
        return True
    unit_count = sum(
        bool(_BRACKETED.fullmatch(text) or _ANNOTATION.fullmatch(fold_text(text)))
        or (bool(text) and parse_unit(text).is_known)
        for text in texts
    )
    return 2 * unit_count > len(texts)


def is_year_row(values: Vector, below: Matrix) -> bool:
    """Return whether `values` are successive years, above columns that do not hold years."""
    years = values[~np.isnan(values)]
    if len(years) < 2 or not _is_year(years).all():
        return False
    steps = np.diff(list(dict.fromkeys(years.tolist())))
    is_monotonic = bool(len(steps)) and ((steps > 0).all() or (steps < 0).all())
    if not is_monotonic or np.abs(steps).max() > _MAX_YEAR_STEP:
        return False
    others = below[:, ~np.isnan(values)]
    others = others[~np.isnan(others)]
    return bool(len(others) and 2 * _is_year(others).sum() < len(others))


def is_column_number_row(row: Row, values: Vector, below: Matrix) -> bool:
    """Return whether `row` numbers the columns: (1) (2) (3), or 1 2 3 above unlike values."""
    matches = [match for cell in row if (match := _COLUMN_NUMBER.fullmatch(format_cell(cell)))]
    numbers = [int(match[1] or match[2]) for match in matches]
    is_present = ~np.isnan(values)
    if len(numbers) >= max(2, int(is_present.sum())):
        return numbers[0] <= 3 and all(b == a + 1 for a, b in pairwise(numbers))
    # Excel stores a typed (1) as −1.
    present = values[is_present]
    magnitudes = np.abs(present)
    if len(present) < (2 if matches or (present < 0).all() else 3) or magnitudes[0] > 3:
        return False
    is_consecutive = (magnitudes == round(magnitudes[0]) + np.arange(len(present))).all()
    return bool(is_consecutive) and is_unlike_data(np.abs(values), below)


def is_unlike_data(values: Vector, below: Matrix) -> bool:
    """Return whether most of the integers `values` differ in kind or size from their columns."""
    unlike_count = 0
    for value, column in zip(values.tolist(), below.T, strict=True):
        others = column[np.isfinite(column)]
        if np.isnan(value) or len(others) < _MIN_COMPARISON_ROWS:
            continue
        low, high = float(others.min()), float(others.max())
        # The first row of a sorted table is near its neighbor, however small it is.
        gap = abs(value - float(others[0]))
        is_isolated = gap > 2 * abs(float(others[1]) - float(others[0]))
        is_out_of_scale = (low > 0 and 4 * value < low) or (value > 4 * max(high, -low))
        unlike_count += is_out_of_scale and (is_isolated or 20 * value < low)
    return bool(2 * unlike_count > np.count_nonzero(~np.isnan(values)))


def merge_header_rows(rows: Sequence[Row]) -> tuple[str, ...]:
    """Join the rows of a header from top to bottom, repeating a merged cell over its span."""
    columns = [list(map(format_cell, cells)) for cells in zip_longest(*rows, fillvalue="")]
    for left, column in pairwise(columns):
        for level in range(len(rows) - 1):
            if column[level] or not (any(column[level + 1 :]) and any(left[level + 1 :])):
                break
            column[level] = left[level]
    return tuple(" ".join(dict.fromkeys(filter(None, column))) for column in columns)


def _is_year(values: Vector) -> Mask:
    low, high = _YEAR_RANGE
    return (values >= low) & (values <= high) & (values == np.floor(values))
