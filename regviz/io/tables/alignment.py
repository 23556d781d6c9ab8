"""Matching the cells of a text table's rows to its headings."""

from statistics import median_high

import numpy as np

from regviz.i18n import Message, UserError, create_message
from regviz.io.tables.column_names import is_identifier_name
from regviz.io.tables.grid import (
    Grid,
    get_filled_length,
)
from regviz.io.tables.grid_sample import (
    SAMPLE_ROW_COUNT,
    GridSample,
)
from regviz.io.tables.options import ROW_NAME_OPTIONS, AmbiguityError, Assumption


def detect_row_names(
    sample: GridSample, headings: tuple[str, ...], data_start: int, override: bool | None
) -> bool | None:
    """If the header is one cell short, return whether the unnamed column is the first one.

    R's write.table omits the heading of the row names, and quotes the other headings.
    """
    grid = sample.grid
    body = grid.rows[data_start:SAMPLE_ROW_COUNT]
    if grid.delimiter is None or not headings or not body:
        return None
    if median_high(map(get_filled_length, body)) != len(headings) + 1:
        return None
    if override is not None:
        return override
    labels = [row[0] for row in body]
    is_unique = len(set(labels)) == len(labels)
    has_names = is_unique and sample.is_text[data_start:, 0].all()
    first_values = sample.values[data_start:, 0]
    is_counter = any(np.array_equal(first_values - first, range(len(body))) for first in (0, 1))
    is_integer = np.array_equal(first_values, np.floor(first_values))
    is_last_numeric = sample.is_numeric_column[len(headings)]
    # In "1,2,5" under "x,y", the second comma may be a decimal mark.
    may_be_split_number = grid.delimiter == "," and not any(
        "." in str(cell) for row in body for cell in row
    )
    if is_identifier_name(headings[0]):
        if not (may_be_split_number and is_last_numeric):
            return False
    elif (is_unique and grid.starts_with_quote and (has_names or is_integer)) or (
        not may_be_split_number and (is_counter or (has_names and is_last_numeric))
    ):
        return True
    line = grid.line_numbers[data_start]
    message = create_message(
        "Line {line} has more cells than the header, so either the first column (row names) or "
        "the last has no heading.",
        line=line,
    )
    if may_be_split_number:
        message = create_message(
            "Line {line} has more cells than the header. If the commas are decimal marks, separate "
            "the columns with semicolons. Otherwise the first column (row names) or the last has "
            "no heading.",
            line=line,
        )
    raise AmbiguityError(message, ROW_NAME_OPTIONS)


def find_misaligned_rows(grid: Grid, data_start: int, heading_count: int) -> dict[int, Message]:
    """Return the rows of a text table whose cells cannot be matched to the columns."""
    body = grid.rows[data_start:]
    if grid.delimiter is None or not body:
        return {}
    width = heading_count or median_high(map(len, body))
    # Between spaces an empty cell is invisible, so the cells after it shift left.
    min_length = width if grid.delimiter == " " else 0
    misaligned = [
        index
        for index, row in enumerate(body)
        if len(row) != width and not min_length <= get_filled_length(row) <= width
    ]
    tail_length, tail_width = grid.numeric_tail.shape
    if not min_length <= tail_width <= width:
        misaligned += range(len(body), len(body) + tail_length)
    if 2 * len(misaligned) <= len(body) + tail_length:
        return dict.fromkeys(
            misaligned, create_message("its cells do not line up with the columns")
        )
    line = grid.line_numbers[data_start + misaligned[0]]
    if grid.delimiter != ",":
        raise UserError(
            create_message("Line {line} and most others do not line up with the header.", line=line)
        )
    raise UserError(
        create_message(
            "Line {line} has more cells than the header. If the commas are decimal marks, "
            "separate the columns with semicolons.",
            line=line,
        )
    )


def describe_row_names(has_row_names: bool) -> Assumption:
    if has_row_names:
        message = create_message(
            "The header is one cell short, so the first column was read as row names."
        )
    else:
        message = create_message(
            "The header is one cell short, so the last column was read as unnamed."
        )
    return Assumption(message, ROW_NAME_OPTIONS[has_row_names])
