"""The first rows of a grid, parsed to find where its data starts."""

from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high

import numpy as np

from regviz.io.tables import headers
from regviz.io.tables.grid import (
    ColumnCells,
    Grid,
)
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.values import CellFormat, parse_values
from regviz.model.arrays import Mask, Matrix

SAMPLE_ROW_COUNT = 120  # rows that are searched for the header


@dataclass(frozen=True, eq=False)
class GridSample:
    """The first rows of a grid, parsed."""

    grid: Grid
    values: Matrix
    is_text: Mask
    is_numeric_column: Mask
    first_value_row: int
    first_data_row: int
    year_row: int | None
    width: int  # the median length of a data row

    def count_texts(self, row: int) -> int:
        return int(self.is_text[row, self.is_numeric_column].sum())

    def count_values(self, row: int) -> int:
        return int((~np.isnan(self.values[row, self.is_numeric_column])).sum())


def parse_sample(grid: Grid, cell_format: CellFormat, options: ReadOptions) -> GridSample:
    rows = grid.rows[:SAMPLE_ROW_COUNT]
    columns = [
        parse_values(ColumnCells(cells), cell_format) for cells in zip_longest(*rows, fillvalue="")
    ]
    values = np.column_stack([column.values for column in columns])
    is_text = np.column_stack([column.is_text for column in columns])
    is_value = ~np.isnan(values)
    is_numeric, first_value_row, first_data_row = _locate_data(is_value, is_text)
    sample = GridSample(grid, values, is_text, is_numeric, first_value_row, first_data_row, None, 0)
    year_row = _find_year_row(sample) if options.header_line is None else None
    if year_row is not None:
        is_value[: year_row + 1] = False
        is_numeric, first_value_row, first_data_row = _locate_data(is_value, is_text)
    width = median_high(map(len, rows[first_data_row:]))
    return GridSample(
        grid, values, is_text, is_numeric, first_value_row, first_data_row, year_row, width
    )


def _locate_data(is_value: Mask, is_text: Mask) -> tuple[Mask, int, int]:
    """Return the numeric columns, the first row with a value, and the first row of data."""
    first_value_row = int(is_value.any(axis=1).argmax())
    counts = is_value.sum(axis=0)
    is_numeric = (counts >= is_text[first_value_row + 1 :].sum(axis=0)) & (
        2 * counts > counts.max()
    )
    is_data = ~is_text[:, is_numeric].any(axis=1) & (
        2 * is_value[:, is_numeric].sum(axis=1) > is_numeric.sum()
    )
    return is_numeric, first_value_row, int(is_data.argmax()) if is_data.any() else first_value_row


def _find_year_row(sample: GridSample) -> int | None:
    for row in range(sample.first_value_row, sample.first_data_row + 1):
        values, below = sample.values[row], sample.values[row + 1 :]
        if not sample.count_texts(row) and headers.is_year_row(values, below):
            # Under a complete header, 2000 and 2005 may be an area and a price.
            is_under_header = row > 0 and has_complete_headings(sample, row - 1)
            if not is_under_header or headers.is_unlike_data(values, below):
                return row
    return None


def has_complete_headings(sample: GridSample, row: int) -> bool:
    """Return whether `row` has a distinct heading over each numeric column after the first."""
    cells = sample.grid.rows[row]
    indices = np.flatnonzero(sample.is_numeric_column[: len(cells)]).tolist()
    headings = [cells[index] for index in indices if index or cells[index] != ""]
    return bool(headings) and "" not in headings and len(set(headings)) == len(headings)
