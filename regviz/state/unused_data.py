"""The columns and rows of a table that its data set does not currently fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector


@dataclass(frozen=True, eq=False)
class UnusedData:
    """Immutable, like the `Dataset` that holds it. NaN marks a missing value.

    "All columns" are the data set's inputs, then its target, then the columns in `names`.
    """

    names: tuple[str, ...]
    values: Matrix  # shape (data set rows, len(names))
    column_positions: tuple[int, ...]  # the position in the table of each of all columns
    # Rows that lack a value in an input or the target.
    incomplete_rows: Matrix  # all columns
    incomplete_offsets: Indices  # how many data set rows precede each, non-decreasing
    incomplete_held_out: Mask

    @classmethod
    def from_shape(cls, row_count: int, input_count: int) -> Self:
        """Return the unused data of a data set that uses its whole table."""
        return cls(
            (),
            np.empty((row_count, 0)),
            tuple(range(input_count + 1)),
            np.empty((0, input_count + 1)),
            np.empty(0, dtype=np.intp),
            np.empty(0, dtype=bool),
        )

    @property
    def input_count(self) -> int:
        return len(self.column_positions) - len(self.names) - 1

    def append_row(self) -> Self:
        return replace(self, values=np.vstack([self.values, np.full(len(self.names), np.nan)]))

    def delete_row(self, row: int) -> Self:
        return replace(
            self,
            values=np.delete(self.values, row, axis=0),
            incomplete_offsets=self.incomplete_offsets - (self.incomplete_offsets > row),
        )

    def transform_column(self, column: int, transform: Callable[[Vector], Vector]) -> Self:
        """Apply to the incomplete rows what was applied to an input or to the target."""
        rows = self.incomplete_rows.copy()
        rows[:, column] = transform(rows[:, column])
        return replace(self, incomplete_rows=rows)

    def duplicate_input(self, column: int) -> Self:
        positions, rows, index = self.column_positions, self.incomplete_rows, self.input_count
        return replace(
            self,
            column_positions=(*positions[:index], len(positions), *positions[index:]),
            incomplete_rows=np.insert(rows, index, rows[:, column], axis=1),
        )
