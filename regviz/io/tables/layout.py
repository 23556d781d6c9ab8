"""Phase 2: the orientation of a grid, its header, and the rows that hold data."""

import re
from dataclasses import dataclass, replace

import numpy as np

from regviz.i18n import Message, UserError, create_message
from regviz.io.tables import headers
from regviz.io.tables.alignment import describe_row_names, detect_row_names, find_misaligned_rows
from regviz.io.tables.grid import (
    Grid,
    count_filled_cells,
    fold_text,
    format_cell,
    transpose_grid,
)
from regviz.io.tables.grid_sample import (
    SAMPLE_ROW_COUNT,
    GridSample,
    has_complete_headings,
    parse_sample,
)
from regviz.io.tables.options import Assumption, ReadOptions
from regviz.io.tables.split_marks import SAVED_MARKS
from regviz.io.tables.values import CellFormat

_MAX_HEADER_ROWS = 3
_MIN_TRANSPOSED_OBSERVATIONS = 4
_TIME_HEADING = re.compile(r"years?|năm|nam|t|x")


@dataclass(frozen=True, eq=False)
class Layout:
    grid: Grid  # after transposing
    header_index: int | None
    data_start: int
    headings: tuple[str, ...]  # aligned with the columns
    excluded_rows: dict[int, Message]  # the reason for each, by index from `data_start`
    numeric_column_count: int
    is_saved_points: bool  # written by regviz, so every row and column is data
    has_row_names: bool | None  # None if the header is as wide as the data
    notes: tuple[Message, ...]
    assumptions: tuple[Assumption, ...]
    is_transposed: bool = False


def detect_layout(grid: Grid, options: ReadOptions, cell_format: CellFormat) -> Layout:
    assumptions: tuple[Assumption, ...] = ()
    if not options.transpose:
        sample = parse_sample(grid, cell_format, options)
        is_inferred = options.transpose is None and options.header_line is None
        if not (is_inferred and _has_variables_in_rows(sample)):
            return _build_layout(sample, options)
        message = create_message(
            "Each line starts with a name, so the lines were read as the variables."
        )
        assumptions = (Assumption(message, "--no-transpose"),)
    layout = _build_layout(parse_sample(transpose_grid(grid), cell_format, options), options)
    return replace(layout, is_transposed=True, assumptions=assumptions + layout.assumptions)


def _has_variables_in_rows(sample: GridSample) -> bool:
    """Return whether the grid is wider than tall, and each row is a name followed by numbers."""
    all_rows = sample.grid.rows
    indices = [index for index, row in enumerate(all_rows) if count_filled_cells(row) > 1]
    if len(all_rows) > SAMPLE_ROW_COUNT or len(indices) < 2:
        return False
    rows = [[cell for cell in all_rows[index] if cell != ""] for index in indices]
    name_column = all_rows[indices[0]].index(rows[0][0])
    observation_count = min(map(len, rows)) - 1
    if observation_count < max(_MIN_TRANSPOSED_OBSERVATIONS, len(rows) + 1):
        return False
    is_text = sample.is_text[indices]
    if not is_text[:, name_column].all() or is_text[:, name_column + 1 :].any():
        return False
    names = [fold_text(format_cell(row[0])) for row in rows]
    # "Country, 2019, 2020, …" is a header, but "Year, 2019, 2020, …" is a variable.
    has_year_header = sample.year_row is not None and len(rows) > 2
    return len(set(names)) == len(names) and (
        not has_year_header or bool(_TIME_HEADING.fullmatch(names[0]))
    )


def _build_layout(sample: GridSample, options: ReadOptions) -> Layout:
    grid = sample.grid
    is_saved_points = any(cell in SAVED_MARKS for cell in grid.rows[-1])
    header_rows = _choose_header_rows(sample, options, is_saved_points)
    data_start = header_rows[-1] + 1 if header_rows else sample.first_value_row
    headings = headers.merge_header_rows([grid.rows[row] for row in header_rows])
    assumptions = []
    has_row_names = detect_row_names(sample, headings, data_start, options.has_row_names)
    if has_row_names is not None:
        headings = ("", *headings) if has_row_names else (*headings, "")
        if options.has_row_names is None:
            assumptions.append(describe_row_names(has_row_names))
    excluded_rows = find_misaligned_rows(grid, data_start, len(headings))
    if not is_saved_points:
        excluded_rows |= _find_annotation_rows(sample, data_start)
    return Layout(
        grid,
        header_rows[0] if header_rows else None,
        data_start,
        headings,
        excluded_rows,
        int(sample.is_numeric_column.sum()),
        is_saved_points,
        has_row_names,
        _describe_header(sample, header_rows, data_start, options),
        tuple(assumptions),
    )


def _choose_header_rows(sample: GridSample, options: ReadOptions, is_saved_points: bool) -> range:
    if options.header_line == "none":
        return range(0)
    if options.header_line is not None:
        line_numbers = sample.grid.line_numbers
        if options.header_line not in line_numbers:
            raise UserError(
                create_message(
                    "Line {line} cannot be the header: it is blank or past the end of the table.",
                    line=options.header_line,
                )
            )
        row = line_numbers.index(options.header_line)
        return range(row, row + 1)
    main_row = _find_main_header_row(sample)
    if main_row is None:
        return range(0)
    if is_saved_points or main_row >= sample.first_data_row:
        return range(main_row, main_row + 1)
    return _extend_header(sample, main_row)


def _find_main_header_row(sample: GridSample) -> int | None:
    """Return the row above the data that has most text over the numeric columns."""
    if not sample.is_numeric_column.any():
        return 0
    rows = sample.grid.rows
    candidates = [
        row
        for row in range(sample.first_data_row)
        if sample.count_texts(row) and _can_be_header(sample, row)
    ]
    # A row of units annotates the row above it, if that row is as complete.
    candidates = [
        row
        for row in candidates
        if not (
            row - 1 in candidates
            and sample.count_texts(row - 1) >= sample.count_texts(row)
            and headers.is_unit_row(rows[row])
        )
    ]
    if candidates:
        return max(
            candidates, key=lambda row: (sample.count_texts(row), not sample.count_values(row), row)
        )
    if sample.year_row is not None:
        return sample.year_row
    # pandas writes a blank, then 0, 1, 2… for unnamed columns.
    first_row = list(map(format_cell, rows[sample.first_value_row]))
    is_numbered = len(first_row) > 2 and first_row == ["", *map(str, range(len(first_row) - 1))]
    return sample.first_value_row if is_numbered else None


def _can_be_header(sample: GridSample, row: int) -> bool:
    """Return whether `row` is not a title."""
    cells, width = sample.grid.rows[row], sample.width
    filled_count = count_filled_cells(cells)
    if sample.grid.delimiter == " " and filled_count > width:
        return False
    return not (filled_count == 1 and width > 1 and (cells[0] != "" or width > 2))


def _extend_header(sample: GridSample, main_row: int) -> range:
    """Return `main_row` with the adjacent rows that complete its headings."""
    rows, line_numbers = sample.grid.rows, sample.grid.line_numbers
    is_complete = has_complete_headings(sample, main_row)

    def can_join(row: int, neighbor: int) -> bool:
        if not 0 <= row < sample.first_data_row or abs(row - main_row) >= _MAX_HEADER_ROWS:
            return False
        is_adjacent = abs(line_numbers[row] - line_numbers[neighbor]) == 1
        has_headings = row == sample.year_row or (
            sample.count_texts(row) > 0 and not sample.count_values(row)
        )
        if not (is_adjacent and has_headings and _can_be_header(sample, row)):
            return False
        if is_complete:
            # A row of two cells is more likely metadata, such as "Source, survey".
            filled_count = count_filled_cells(rows[row])
            return row < main_row and filled_count == count_filled_cells(rows[main_row]) > 2
        return row < main_row or not headers.is_unit_row(rows[row])

    first = last = main_row
    while can_join(first - 1, first):
        first -= 1
    while can_join(last + 1, last):
        last += 1
    return range(first, last + 1)


def _find_annotation_rows(sample: GridSample, data_start: int) -> dict[int, Message]:
    """Return the rows of units, years or column numbers between the header and the data."""
    reasons = {}
    for row in range(data_start, min(data_start + _MAX_HEADER_ROWS, len(sample.values) - 1)):
        cells = sample.grid.rows[row]
        if headers.is_column_number_row(cells, sample.values[row], sample.values[row + 1 :]):
            reasons[row - data_start] = create_message("it numbers the columns")
        elif (row == sample.year_row and row > data_start - 1 >= 0) or (
            not sample.count_values(row) and sample.count_texts(row) and headers.is_unit_row(cells)
        ):
            reasons[row - data_start] = create_message("it describes the columns")
        else:
            break
    return reasons


def _describe_header(
    sample: GridSample, header_rows: range, data_start: int, options: ReadOptions
) -> tuple[Message, ...]:
    grid, notes = sample.grid, []
    if skipped_count := header_rows[0] if header_rows else data_start:
        text = format_cell(" ".join(map(format_cell, grid.rows[0])))
        notes.append(
            create_message(
                "Lines above the table, skipped: {count}, from “{text}”.",
                count=skipped_count,
                text=text,
            )
        )
    if options.header_line is not None:
        return tuple(notes)
    lines = [grid.line_numbers[row] for row in header_rows]
    if not lines:
        notes.append(
            create_message("No header was found, so the columns are named by their letters.")
        )
    elif len(lines) > 1:
        notes.append(
            create_message(
                "Lines {first} to {last} were read as the header.", first=lines[0], last=lines[-1]
            )
        )
    elif not np.isnan(sample.values[header_rows[0]]).all():
        notes.append(
            create_message("Line {line} holds numbers, but was read as the header.", line=lines[0])
        )
    return tuple(notes)
