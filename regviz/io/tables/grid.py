"""The cells of a file, before the layout and the column types are known."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import zip_longest

import numpy as np

from regviz.i18n import UserError, create_message
from regviz.io.tables.limits import check_grid_size
from regviz.model.arrays import Matrix, Vector
from regviz.model.progress import report_progress

type Cell = str | float | datetime
type Row = tuple[Cell, ...]  # the garbage collector stops tracking tuples, unlike lists

_MAX_DISPLAY_LENGTH = 120


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """One column of a grid: `head` is from `Grid.rows`, and `tail` from `Grid.numeric_tail`."""

    head: Sequence[Cell]
    tail: Vector = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.head) + len(self.tail)

    def __getitem__(self, index: int) -> Cell:
        head_length = len(self.head)
        return self.head[index] if index < head_length else float(self.tail[index - head_length])

    def to_list(self) -> list[Cell]:
        return [*self.head, *self.tail.tolist()]


@dataclass(frozen=True, eq=False)
class Grid:
    """The non-blank rows of a file. Text is stripped, and an empty cell is ""."""

    rows: list[Row]
    line_numbers: list[int]  # 1-based, of `rows` and then of `numeric_tail`
    # The remaining rows of a long file of plain numbers, already parsed.
    numeric_tail: Matrix = field(default_factory=lambda: np.empty((0, 0)))
    delimiter: str | None = None  # None for a workbook
    starts_with_quote: bool = False
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def get_columns(self, start: int, min_count: int = 0) -> list[ColumnCells]:
        """Return at least `min_count` columns, from row index `start`, padded with ""."""
        padding = ("",) * max(min_count, self.numeric_tail.shape[1])
        heads = (cells[1:] for cells in zip_longest(padding, *self.rows[start:], fillvalue=""))
        tail_length, tail_width = self.numeric_tail.shape
        blank_tail = np.full(tail_length, np.nan)
        return [
            ColumnCells(head, self.numeric_tail[:, index] if index < tail_width else blank_tail)
            for index, head in enumerate(heads)
        ]


def collect_rows(
    numbered_rows: Iterable[tuple[int, Row]], transpose: bool = False
) -> tuple[list[Row], list[int]]:
    """Return the non-blank rows and their line numbers, checking the limits after each row."""
    rows: list[Row] = []
    line_numbers: list[int] = []
    width = 0
    for line_number, row in numbered_rows:
        if row.count("") == len(row):
            continue
        if any(cell != "" for cell in row[width:]):
            width = get_filled_length(row)
        # Spreadsheets can pad every row with thousands of blank cells.
        rows.append(row[: 2 * width])
        line_numbers.append(line_number)
        check_grid_size(len(rows), width, transpose)
        if len(rows) % 512 == 0:
            report_progress()
    if not rows:
        raise UserError(create_message("The table is empty."))
    return rows, line_numbers


def transpose_grid(grid: Grid) -> Grid:
    """Swap rows and columns, without titles and footnotes. Line numbers become column numbers."""
    rows = [row for row in grid.rows if count_filled_cells(row) > 1] or grid.rows
    columns, column_numbers = collect_rows(enumerate(zip_longest(*rows, fillvalue=""), 1))
    return replace(grid, rows=columns, line_numbers=column_numbers, delimiter=None)


def count_filled_cells(row: Row) -> int:
    return len(row) - row.count("")


def get_filled_length(row: Row) -> int:
    """Return the length of `row` without its trailing blank cells."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1] != ""), 0)


def format_cell(cell: Cell) -> str:
    """Return `cell` as one short line without control characters."""
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    # Windows-1258 and macOS store Vietnamese tone marks as combining characters.
    words = unicodedata.normalize("NFC", " ".join(cell[: 4 * _MAX_DISPLAY_LENGTH].split()))
    text = words if words.isprintable() else "".join(filter(str.isprintable, words))
    return text if len(text) <= _MAX_DISPLAY_LENGTH else text[: _MAX_DISPLAY_LENGTH - 1] + "…"


def fold_text(text: str) -> str:
    """Return a key that is equal for texts that differ only in case or Unicode form."""
    return unicodedata.normalize("NFKC", text).casefold()


def get_column_letters(index: int) -> str:
    """Return a spreadsheet's name for a column: A for index 0, AA for 26."""
    prefix, letter = divmod(index, 26)
    return (get_column_letters(prefix - 1) if prefix else "") + chr(ord("A") + letter)
