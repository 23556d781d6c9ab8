"""The numbers, quantities or dates in a column's cells."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regviz.io.tables.dates import parse_dates
from regviz.io.tables.grid import Cell, ColumnCells, fold_text, format_cell
from regviz.io.tables.numerals import (
    CURRENCY_PATTERN,
    get_other_mark,
    is_missing,
    parse_numeral,
    parse_numerals,
)
from regviz.io.tables.options import DateOrder, DecimalMark
from regviz.io.tables.quantities import parse_quantities, parse_unit, split_quantity
from regviz.model.arrays import Mask, Vector

_CURRENCY = re.compile(CURRENCY_PATTERN)
_SAMPLE_SIZE = 200


@dataclass(frozen=True)
class CellFormat:
    decimal_mark: DecimalMark = "."
    is_mark_explicit: bool = False
    missing_codes: tuple[str, ...] = ()
    date_order: DateOrder | None = None

    @cached_property
    def missing_numbers(self) -> list[float]:
        """Return the codes that are numbers, under the table's mark or else the other."""
        codes, mark = self.missing_codes, self.decimal_mark
        numbers, others = parse_numerals(codes, mark), parse_numerals(codes, get_other_mark(mark))
        return [float(number) for number in np.where(np.isnan(numbers), others, numbers)]

    def is_missing_code(self, cell: Cell) -> bool:
        return bool(self.missing_codes) and (
            fold_text(format_cell(cell)) in map(fold_text, self.missing_codes)
            or parse_numeral(cell, self.decimal_mark) in self.missing_numbers
        )


@dataclass(frozen=True, eq=False)
class ParsedValues:
    values: Vector  # NaN where a cell is missing or text
    is_text: Mask
    is_date: bool = False
    unit: str = ""
    ambiguous_date: str | None = None

    @property
    def is_value(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def value_count(self) -> int:
        return int(np.count_nonzero(self.is_value))


def parse_values(cells: ColumnCells, cell_format: CellFormat) -> ParsedValues:
    """Parse `cells` as numbers or, if more of them are dates, as dates."""
    parsed = parse_number_values(cells, cell_format)
    if parsed.is_text.sum() <= parsed.value_count:
        return parsed
    # Trying a sample first keeps a long column of names cheap.
    sample = ColumnCells(_take_sample(cells))
    if parse_date_values(sample, cell_format).value_count:
        dates = parse_date_values(cells, cell_format)
        if dates.value_count > parsed.value_count:
            return dates
    if not cell_format.is_mark_explicit:
        other_format = replace(cell_format, decimal_mark=get_other_mark(cell_format.decimal_mark))
        if parse_number_values(sample, other_format).value_count:
            other = parse_number_values(cells, other_format)
            if other.value_count > other.is_text.sum():
                return other
    return parsed


def parse_number_values(cells: ColumnCells, cell_format: CellFormat) -> ParsedValues:
    mark = cell_format.decimal_mark
    values = np.concatenate([parse_numerals(cells.head, mark), cells.tail])
    unparsed = np.flatnonzero(np.isnan(values[: len(cells.head)])).tolist()
    is_text = np.zeros(len(cells), dtype=bool)
    is_text[[row for row in unparsed if not _is_absent(cells.head[row], cell_format)]] = True
    if cell_format.missing_codes:
        values[np.isin(values, cell_format.missing_numbers)] = np.nan
    parsed = ParsedValues(values, is_text)
    if is_text.any() or _has_several_currencies(cells):
        return _apply_units(parsed, cells, mark)
    return parsed


def parse_date_values(cells: ColumnCells, cell_format: CellFormat) -> ParsedValues:
    all_cells = cells.to_list()
    if cell_format.missing_codes:
        all_cells = ["" if cell_format.is_missing_code(cell) else cell for cell in all_cells]
    days, ambiguous_example = parse_dates(all_cells, cell_format.date_order)
    is_text = np.isnan(days)
    is_text[is_text] = [not is_missing(all_cells[row]) for row in np.flatnonzero(is_text).tolist()]
    return ParsedValues(days, is_text, is_date=True, ambiguous_date=ambiguous_example)


def _take_sample(cells: ColumnCells) -> list[Cell]:
    filled = [cell for cell in cells.head if cell != ""]
    return filled[:: len(filled) // _SAMPLE_SIZE + 1]


def _is_absent(cell: Cell, cell_format: CellFormat) -> bool:
    return is_missing(cell) or cell_format.is_missing_code(cell)


def _has_several_currencies(cells: ColumnCells) -> bool:
    text = "".join([cell for cell in cells.head if type(cell) is str])
    if text.isascii() and not ("$" in text or "D" in text or "R" in text):  # skips the pattern
        return False
    return len({parse_unit(symbol).dimension for symbol in set(_CURRENCY.findall(text))}) > 1


def _apply_units(parsed: ParsedValues, cells: ColumnCells, mark: DecimalMark) -> ParsedValues:
    """Return the column in its unit if at least half of its numbers have one, else `parsed`."""
    is_present = parsed.is_text | parsed.is_value
    if 2 * parsed.is_text.sum() < parsed.value_count and not _has_several_currencies(cells):
        return parsed
    if not any(map(split_quantity, _take_sample(cells))):
        return parsed
    all_cells = cells.to_list()
    quantities = parse_quantities(all_cells, mark)
    if quantities is None:
        return parsed
    values = np.where(is_present, quantities.values, np.nan)
    has_currency = [isinstance(cell, str) and bool(_CURRENCY.search(cell)) for cell in all_cells]
    is_bare = parsed.is_value & ~np.array(has_currency)
    if np.count_nonzero(~np.isnan(values)) < max(int(is_bare.sum()), 1):
        return parsed
    # Next to "1,5 tỷ", or to both "2 kg" and "500 g", a bare number has no evident unit.
    if quantities.is_uniform and not quantities.unit.has_magnitude:
        values[is_bare] = parsed.values[is_bare]
    return ParsedValues(values, is_present & np.isnan(values), unit=quantities.unit.label)
