"""A grid, parsed into named and typed columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from regviz.i18n import Message, create_message
from regviz.io.tables import limits
from regviz.io.tables.column_names import deduplicate_names
from regviz.io.tables.columns import Column, ColumnType, convert_column, infer_column_type
from regviz.io.tables.decimal_mark import detect_decimal_mark
from regviz.io.tables.grid import ColumnCells, Grid, fold_text, format_cell, get_column_letters
from regviz.io.tables.grid_sample import SAMPLE_ROW_COUNT
from regviz.io.tables.layout import Layout, detect_layout
from regviz.io.tables.options import Assumption, DecimalMark, ReadOptions
from regviz.io.tables.split_marks import SAVED_MARKS
from regviz.io.tables.summary_rows import SummaryRows, find_summary_rows
from regviz.io.tables.values import CellFormat, parse_values
from regviz.io.tables.writer import unescape_text
from regviz.model.arrays import Mask
from regviz.model.progress import report_progress
from regviz.state.dataset import MAX_CELLS, MAX_FEATURES, MAX_ROWS

_SPLIT_NUMBERS = re.compile(r"[-−]?\d+ [-−]?\d+")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    line_numbers: Sequence[int]
    excluded_rows: dict[int, Message]  # rows that are not data, with the reason for each
    notes: tuple[Message, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    decimal_mark: DecimalMark = "."
    header_line: int | None = None
    is_transposed: bool = False
    has_row_names: bool | None = None  # None if the header is as wide as the data
    is_saved_points: bool = False

    @property
    def is_data_row(self) -> Mask:
        mask = np.ones(len(self.line_numbers), dtype=bool)
        mask[list(self.excluded_rows)] = False
        return mask


def parse_table(grid: Grid, options: ReadOptions) -> Table:
    """Run the layout and column type phases on `grid`."""
    default_mark: DecimalMark = "," if grid.delimiter == ";" else "."
    sample_columns = zip_longest(*grid.rows[:SAMPLE_ROW_COUNT], fillvalue="")
    cell_format = CellFormat(
        options.decimal_mark or detect_decimal_mark(sample_columns, default_mark)[0],
        options.decimal_mark is not None,
        options.missing_codes,
        options.date_order,
    )
    layout = detect_layout(grid, options, cell_format)
    line_numbers = layout.grid.line_numbers[layout.data_start :]
    filled_columns = _get_filled_columns(layout)
    _check_size(layout, len(line_numbers), len(filled_columns))

    assumptions = layout.assumptions
    if options.decimal_mark is None:
        heads = [cells.head for _, cells in filled_columns.values()]
        mark, assumption = detect_decimal_mark(heads, default_mark)
        cell_format = replace(cell_format, decimal_mark=mark)
        assumptions += (assumption,) if assumption else ()
    header_index = layout.header_index
    table = Table(
        _parse_columns(filled_columns, cell_format),
        line_numbers,
        layout.excluded_rows,
        layout.notes,
        assumptions,
        cell_format.decimal_mark,
        None if header_index is None else layout.grid.line_numbers[header_index],
        layout.is_transposed,
        layout.has_row_names,
        layout.is_saved_points,
    )
    table = _exclude_summary_rows(table)
    is_data_row = table.is_data_row
    columns = tuple(infer_column_type(column, is_data_row) for column in table.columns)
    return replace(
        table, columns=columns, notes=table.notes + _warn_of_split_numbers(grid, columns)
    )


def set_column_type(table: Table, column: Column, column_type: ColumnType) -> Table:
    converted = convert_column(column, column_type)
    return replace(table, columns=tuple(converted if c is column else c for c in table.columns))


def _get_filled_columns(layout: Layout) -> dict[int, tuple[str, ColumnCells]]:
    """Return the heading and the cells of each non-blank column, by index in the grid."""
    columns = layout.grid.get_columns(layout.data_start, len(layout.headings))
    headings = [*layout.headings, *[""] * (len(columns) - len(layout.headings))]
    return {
        index: (unescape_text(heading), cells)
        for index, (heading, cells) in enumerate(zip(headings, columns, strict=True))
        if heading or any(cell != "" for cell in cells.head)
    }


def _check_size(layout: Layout, row_count: int, column_count: int) -> None:
    if row_count > MAX_ROWS:
        raise limits.create_row_limit_error()
    if row_count * (column_count - layout.is_saved_points) > MAX_CELLS:
        raise limits.create_cell_limit_error()
    if layout.numeric_column_count > MAX_FEATURES + 2:  # with the target and an identifier
        raise limits.create_feature_limit_error()


def _parse_columns(
    filled_columns: dict[int, tuple[str, ColumnCells]], cell_format: CellFormat
) -> tuple[Column, ...]:
    columns: list[Column] = []
    letters = list(map(get_column_letters, filled_columns))
    for letter, (heading, cells) in zip(letters, filled_columns.values(), strict=True):
        report_progress(len(columns) / len(filled_columns))
        parsed = parse_values(cells, cell_format)
        name = heading
        has_unit = parsed.unit and parsed.value_count >= parsed.is_text.sum()
        if has_unit and fold_text(parsed.unit) not in re.split(r"[\s()\[\],]+", fold_text(heading)):
            name = f"{heading or letter} ({parsed.unit})"
        columns.append(Column(name, heading, "numeric", cells, parsed, cell_format))
    names = deduplicate_names([column.name for column in columns], letters)
    return tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))


def _exclude_summary_rows(table: Table) -> Table:
    is_searched = table.is_data_row
    if table.is_saved_points:
        # Only a row that was added after saving can be a total.
        for column in table.columns:
            is_searched[[row for row, c in enumerate(column.cells.head) if c in SAVED_MARKS]] = (
                False
            )
    summary = find_summary_rows(table.columns, is_searched) if is_searched.any() else None
    certain, suspected = summary or SummaryRows([], [])
    notes = tuple(
        create_message(
            "Line {line} equals the sum of the other rows. That may be chance, so it was kept.",
            line=table.line_numbers[row],
        )
        for row in suspected
    )
    excluded_rows = table.excluded_rows | dict.fromkeys(
        certain, create_message("it is a total or a mean")
    )
    return replace(table, excluded_rows=excluded_rows, notes=table.notes + notes)


def _warn_of_split_numbers(grid: Grid, columns: Sequence[Column]) -> tuple[Message, ...]:
    """Detect "1,5 2,5" split at its commas, which leaves two columns that look numeric."""
    for column in columns:
        if grid.delimiter == "," and column.has_levels:
            text = format_cell(column.cells[0])
            if _SPLIT_NUMBERS.fullmatch(text):
                warning = create_message(
                    "“{text}” looks like parts of two numbers. If the commas are decimal marks, "
                    "choose spaces as the delimiter.",
                    text=text,
                )
                return (warning,)
    return ()
