"""Convert a table's unused columns and incomplete rows to and from their record."""

import numpy as np

from regviz.i18n import create_message
from regviz.io.lecture_file.schema import UnusedDataRecord
from regviz.io.lecture_file.validation import check_condition, check_length, check_range
from regviz.model.arrays import Matrix
from regviz.model.progress import report_progress
from regviz.state.dataset import MAX_FEATURES
from regviz.state.unused_data import UnusedData


def create_unused_data_record(unused: UnusedData) -> UnusedDataRecord:
    """msgspec encodes NaN as null."""
    return UnusedDataRecord(
        names=unused.names,
        column_positions=unused.column_positions,
        values=unused.values.tolist(),
        incomplete_rows=unused.incomplete_rows.tolist(),
        incomplete_offsets=unused.incomplete_offsets.tolist(),
        incomplete_held_out=unused.incomplete_held_out.tolist(),
    )


def read_unused_data(path: str, record: UnusedDataRecord) -> UnusedData:
    report_progress()
    positions, offsets = record.column_positions, record.incomplete_offsets
    name_count, row_count = len(record.names), len(record.incomplete_rows)
    check_length(f"{path}.positions", len(positions), name_count + 2, name_count + MAX_FEATURES + 1)
    check_condition(
        sorted(positions) == list(range(len(positions))),
        f"{path}.positions",
        create_message("consecutive numbers from 0, in any order"),
    )
    check_length(f"{path}.incomplete_offsets", len(offsets), row_count, row_count)
    held_out = record.incomplete_held_out
    check_length(f"{path}.incomplete_held_out", len(held_out), row_count, row_count)
    for index, offset in enumerate(offsets):
        minimum = offsets[index - 1] if index else 0
        check_range(f"{path}.incomplete_offsets[{index}]", offset, minimum, len(record.values))
    return UnusedData(
        names=record.names,
        values=_read_matrix(f"{path}.values", record.values, name_count),
        column_positions=positions,
        incomplete_rows=_read_matrix(
            f"{path}.incomplete_rows", record.incomplete_rows, len(positions)
        ),
        incomplete_offsets=np.array(offsets, dtype=np.intp),
        incomplete_held_out=np.array(held_out, dtype=bool),
    )


def _read_matrix(path: str, rows: list[list[float | None]], column_count: int) -> Matrix:
    for index, row in enumerate(rows):
        if len(row) != column_count:
            check_length(f"{path}[{index}]", len(row), column_count, column_count)
    return np.array(rows, dtype=float).reshape(len(rows), column_count)
