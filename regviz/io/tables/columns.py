"""Phase 3: the type and the values of a column."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from regviz.i18n import Message, create_message
from regviz.io.tables.column_names import is_date_name
from regviz.io.tables.grid import Cell, ColumnCells, fold_text, format_cell
from regviz.io.tables.numerals import is_missing, is_numeral
from regviz.io.tables.split_marks import BOOLEAN_WORDS
from regviz.io.tables.values import CellFormat, ParsedValues, parse_date_values, parse_number_values
from regviz.model.arrays import Mask, Vector

type ColumnType = Literal["numeric", "date", "categorical", "text"]

TYPE_LABELS: dict[ColumnType, Message] = {
    "numeric": create_message("numbers"),
    "date": create_message("dates"),
    "categorical": create_message("categories"),
    "text": create_message("text"),
}
MAX_DEFAULT_LEVELS = 20

_MAX_LEVELS_PER_ROW = 2 / 3  # above this, the cells are names


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # unique in the table; includes the unit
    heading: str  # as in the file
    type: ColumnType
    cells: ColumnCells
    parsed: ParsedValues  # numbers, or days from `dates.EPOCH`
    cell_format: CellFormat

    @property
    def has_levels(self) -> bool:
        return self.type in ("categorical", "text")

    @property
    def values(self) -> Vector:
        """Return numbers, days or indices into `levels`; NaN where a cell has none."""
        return self._encoding[1] if self.has_levels else self.parsed.values

    @property
    def levels(self) -> tuple[str, ...]:
        """Return the sorted distinct values, whatever the column's type."""
        return self._encoding[0]

    @property
    def level_indices(self) -> Vector:
        return self._encoding[1]

    @cached_property
    def _encoding(self) -> tuple[tuple[str, ...], Vector]:
        if self.parsed.is_text.any() or self.parsed.is_date:
            return _encode_text_levels(self.cells.to_list(), self.cell_format)
        numbers, is_value = self.parsed.values, self.parsed.is_value
        distinct = np.unique(numbers[is_value])
        indices = np.where(is_value, np.searchsorted(distinct, numbers), np.nan)
        return tuple(format_cell(number + 0.0) for number in distinct.tolist()), indices


def infer_column_type(column: Column, is_data_row: Mask) -> Column:
    """Return `column` with the type that most of its cells in the data rows have."""
    parsed = column.parsed
    value_count = np.count_nonzero(parsed.is_value & is_data_row)
    text_count = np.count_nonzero(parsed.is_text & is_data_row)
    if text_count <= value_count:
        if not parsed.is_date and _has_compact_dates(column):
            return convert_column(column, "date")
        return replace(column, type="date" if parsed.is_date else "numeric")
    rows = np.flatnonzero(is_data_row[: len(column.cells.head)]).tolist()
    cells = [column.cells.head[row] for row in rows]
    # Spellings of one level are merged, but not hundreds of them.
    if len(set(cells)) > 10 * MAX_DEFAULT_LEVELS:
        return replace(column, type="text")
    levels, indices = _encode_text_levels(cells, column.cell_format)
    max_levels = min(MAX_DEFAULT_LEVELS, _MAX_LEVELS_PER_ROW * np.count_nonzero(~np.isnan(indices)))
    # Numbers with the wrong decimal mark are not categories.
    is_categorical = 2 <= len(levels) <= max_levels and not all(map(is_numeral, levels))
    return replace(column, type="categorical" if is_categorical else "text")


def convert_column(column: Column, column_type: ColumnType) -> Column:
    """Return `column` parsed as `column_type`."""
    parsed = column.parsed
    if column_type == "date" and not parsed.is_date:
        parsed = parse_date_values(column.cells, column.cell_format)
    elif column_type == "numeric" and parsed.is_date:
        parsed = parse_number_values(column.cells, column.cell_format)
    return replace(column, type=column_type, parsed=parsed)


def _has_compact_dates(column: Column) -> bool:
    """Return whether a column that is named as a date holds numbers such as 20250114."""
    if not is_date_name(column.heading):
        return False
    numbers = column.parsed.values[column.parsed.is_value]
    if not len(numbers) or numbers.min() < 19000101 or numbers.max() > 21001231:
        return False
    return parse_date_values(column.cells, column.cell_format).value_count == len(numbers)


def _encode_text_levels(
    cells: list[Cell], cell_format: CellFormat
) -> tuple[tuple[str, ...], Vector]:
    """Return the sorted levels and each cell's index. A level takes its most common spelling."""
    level_by_key: dict[str, str] = {}
    level_by_cell: dict[Cell, str] = {}
    for cell, _ in Counter(cells).most_common():
        text = format_cell(cell).strip()
        # "None" is a usual level: no garage, no insurance.
        if (is_missing(text) and text.lower() != "none") or cell_format.is_missing_code(cell):
            continue
        folded = fold_text(text).removesuffix(".")
        # Short codes differ by case: the genotypes AA, Aa and aa.
        key = folded if len(folded) > 2 or folded in BOOLEAN_WORDS else text
        level_by_cell[cell] = level_by_key.setdefault(key, text)
    levels = tuple(sorted(level_by_key.values()))
    index_by_level = {level: float(index) for index, level in enumerate(levels)}
    index_by_cell = {cell: index_by_level[level] for cell, level in level_by_cell.items()}
    return levels, np.array([index_by_cell.get(cell, math.nan) for cell in cells])
