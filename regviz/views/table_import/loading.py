"""A source read with the user's options, or the error that prevented it."""

import gc
from dataclasses import dataclass, replace

from regviz.i18n import UserError
from regviz.io.tables.grid import Grid, format_cell, transpose_grid
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.sources import Source, read_grid
from regviz.io.tables.table import Table, parse_table
from regviz.io.tables.workbook import SheetError

_HEADER_CANDIDATE_COUNT = 30
_LARGE_CELL_COUNT = 100_000


@dataclass(frozen=True, eq=False)
class LoadResult:
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    grid: Grid | None = None
    table: Table | None = None
    error: UserError | None = None  # set if `table` is None
    first_lines: tuple[tuple[int, str], ...] = ()  # the number and text of header candidates


def load_table(
    source: Source, options: ReadOptions, previous: LoadResult | None = None
) -> LoadResult:
    """Read `source`, reusing the cells of `previous` if `options` does not affect them."""
    try:
        grid = _get_reusable_grid(previous, options) or read_grid(source, options)
    except SheetError as error:
        return LoadResult(options, error.sheets, error.sheet, error=error)
    except UserError as error:
        return LoadResult(options, previous.sheets if previous else (), options.sheet, error=error)
    result = LoadResult(options, grid.sheets, grid.sheet, grid)
    try:
        table = parse_table(grid, options)
        oriented = transpose_grid(grid) if table.is_transposed else grid
    except UserError as error:
        first_lines = () if options.transpose else _format_first_lines(grid)
        return replace(result, error=error, first_lines=first_lines)
    if len(grid.rows) * len(table.columns) >= _LARGE_CELL_COUNT:
        _promote_young_objects()
    return replace(result, table=table, first_lines=_format_first_lines(oriented))


def _promote_young_objects() -> None:
    """Move all objects to the garbage collector's oldest generation, without traversing them.

    A young collection would block the GUI thread for 0.1 s per million cells. The cells are in no
    reference cycle, so reference counting frees them.
    """
    gc.freeze()
    gc.unfreeze()


def _get_reusable_grid(previous: LoadResult | None, options: ReadOptions) -> Grid | None:
    if previous is None or previous.grid is None or len(previous.grid.numeric_tail):
        return None
    old = previous.options
    is_same_split = (old.sheet, old.delimiter) == (options.sheet, options.delimiter)
    return previous.grid if is_same_split and old.transpose == options.transpose else None


def _format_first_lines(grid: Grid) -> tuple[tuple[int, str], ...]:
    return tuple(
        (number, format_cell(" | ".join(format_cell(cell) for cell in row[:6] if cell != "")))
        for number, row in zip(grid.line_numbers, grid.rows[:_HEADER_CANDIDATE_COUNT], strict=False)
    )
