"""The data set that a table gives under its column roles, and the report of what is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regviz.i18n import Message, Text, UserError, create_message, join_messages
from regviz.io.tables import limits
from regviz.io.tables.column_names import deduplicate_names
from regviz.io.tables.columns import Column
from regviz.io.tables.dates import format_day
from regviz.io.tables.grid import format_cell
from regviz.io.tables.numerals import is_numeral
from regviz.io.tables.options import AmbiguityError
from regviz.io.tables.quantities import split_quantity
from regviz.io.tables.roles import Roles, describe_columns, parse_split_column
from regviz.io.tables.table import Table
from regviz.model.arrays import Mask, Vector
from regviz.state.dataset import (
    HELD_OUT,
    MAX_CELLS,
    MAX_FEATURES,
    MAX_MAGNITUDE,
    Dataset,
    create_dataset,
)

_MAX_LISTED_ITEMS = 8


@dataclass(frozen=True, eq=False)
class Selection:
    table: Table
    target: Column
    features: tuple[Column, ...]
    split: Column | None
    excluded_rows: Mapping[int, Message]  # regardless of their cells
    is_kept: Mask
    is_held_out: Mask

    @property
    def unused_columns(self) -> list[Column]:
        used = {self.target, self.split, *self.features}
        return [column for column in self.table.columns if column not in used]

    @cached_property
    def input_count(self) -> int:
        return sum(
            len(self._get_kept_levels(column)) - 1 if column.has_levels else 1
            for column in self.features
        )

    def build_dataset(self, title: str = "") -> Dataset:
        encoded = [
            pair
            for column in (*self.features, self.target)
            for pair in self.encode(column, self.is_kept)
        ]
        all_names = [name for name, _ in encoded]
        *names, target_name = deduplicate_names(all_names, all_names)
        *inputs, y = [values for _, values in encoded]
        data = create_dataset(np.column_stack(inputs), y, tuple(names), target_name, title)
        is_held_out = self.is_held_out[self.is_kept]
        return replace(data, fold_keys=np.where(is_held_out, HELD_OUT, np.cumsum(~is_held_out) - 1))

    def encode(self, column: Column, is_row: Mask) -> list[tuple[str, Vector]]:
        """Return the named values in the rows `is_row`, with NaN where they are missing.

        Categories give an indicator for each level of the kept rows but the first.
        """
        values = column.values if is_row.all() else column.values[is_row]
        if column.has_levels:
            levels = self._get_kept_levels(column)
            is_known = np.isin(values, levels)
            return [
                (
                    f"{column.name}: {column.levels[level]}",
                    np.where(is_known, values == level, np.nan),
                )
                for level in levels[1:]
            ]
        if column.type == "date":
            values = values - self._get_first_day(column)
        return [(column.name, values)]

    def get_exclusion_reason(self, row: int) -> Message:
        if row in self.excluded_rows:
            return self.excluded_rows[row]
        used = (*self.features, self.target)
        column = next((c for c in used if not _is_usable(c.values[row : row + 1])[0]), self.split)
        assert column is not None
        return _describe_unusable_cell(column, row)

    def collect_notes(self) -> list[Message]:
        """Return every way in which the data set differs from the file."""
        notes = list(self.table.notes)
        if len(left_out := np.flatnonzero(~self.is_kept)):
            reasons = [
                create_message(
                    "line {line}: {reason}",
                    line=self.table.line_numbers[row],
                    reason=self.get_exclusion_reason(row),
                )
                for row in left_out[:_MAX_LISTED_ITEMS].tolist()
            ]
            notes.append(
                create_message(
                    "Rows left out: {count} of {total} ({rows}).",
                    count=len(left_out),
                    total=len(self.is_kept),
                    rows=format_list(reasons, len(left_out), "; "),
                )
            )
        if unused := self.unused_columns:
            names = format_list(describe_columns(self.table, unused))
            notes.append(create_message("Unused columns: {names}.", names=names))
        for column in (*self.features, self.target):
            if column.type == "date":
                date = format_day(self._get_first_day(column))
                notes.append(
                    create_message(
                        "“{name}” is counted in days from {date}.", name=column.name, date=date
                    )
                )
        if references := [
            f"{column.name}: {column.levels[self._get_kept_levels(column)[0]]}"
            for column in self.features
            if column.has_levels
        ]:
            notes.append(
                create_message(
                    "Categories became indicator features. The reference levels are: {levels}.",
                    levels=format_list(references, separator="; "),
                )
            )
        if self.split and (held_out_count := int(self.is_held_out[self.is_kept].sum())):
            notes.append(
                create_message(
                    "Rows that “{name}” marks as held out: {count}.",
                    name=self.split.name,
                    count=held_out_count,
                )
            )
        return notes

    def _get_kept_levels(self, column: Column) -> list[int]:
        return _find_levels(column, self.is_kept)

    def _get_first_day(self, column: Column) -> int:
        return int(np.floor(np.nanmin(column.values[self.is_kept])))


def select_data(
    table: Table, roles: Roles, row_overrides: Mapping[int, bool] | None = None
) -> Selection:
    """Keep the data rows that have a value in every used column.

    `row_overrides` maps a row index to True to restore an excluded row, or False to exclude it.
    """
    target = _validate_roles(table, roles)
    excluded_rows = apply_row_overrides(table, row_overrides or {})
    is_kept = np.ones(len(table.line_numbers), dtype=bool)
    is_kept[list(excluded_rows)] = False
    for column in (*roles.features, target):
        is_kept &= _is_usable(column.values)
    split_values = parse_split_column(roles.split) if roles.split else np.zeros(len(is_kept))
    is_kept &= ~np.isnan(split_values)
    selection = Selection(
        table, target, roles.features, roles.split, excluded_rows, is_kept, split_values == 1
    )
    if not is_kept.any():
        raise UserError(
            create_message(
                "Every row was left out. On line {line}, {reason}.",
                line=table.line_numbers[0],
                reason=selection.get_exclusion_reason(0),
            )
        )
    if target.has_levels and len(_find_levels(target, is_kept)) != 2:
        raise UserError(create_message("“{name}” holds no numbers.", name=target.name))
    # A column with one level in the kept rows has no indicator.
    features = [c for c in roles.features if not c.has_levels or len(_find_levels(c, is_kept)) > 1]
    if not features:
        name = roles.features[0].name
        raise UserError(
            create_message("“{name}” has the same value in every row that is used.", name=name)
        )
    selection = replace(selection, features=tuple(features))
    if selection.input_count > MAX_FEATURES:
        raise limits.create_feature_limit_error()
    if (selection.input_count + 1) * is_kept.sum() > MAX_CELLS:
        raise limits.create_cell_limit_error()
    return selection


def apply_row_overrides(table: Table, row_overrides: Mapping[int, bool]) -> dict[int, Message]:
    """Return the excluded rows, with the reason for each."""
    excluded_rows = dict(table.excluded_rows)
    for row, is_included in row_overrides.items():
        if is_included:
            excluded_rows.pop(row, None)
        else:
            excluded_rows.setdefault(row, create_message("you left it out"))
    return excluded_rows


def format_list(items: Sequence[Text], count: int | None = None, separator: str = ", ") -> Message:
    """Return the first items of `count` (default: all `items`), and how many are omitted."""
    omitted_count = (count or len(items)) - _MAX_LISTED_ITEMS
    suffix = [create_message("and {count} more", count=omitted_count)] if omitted_count > 0 else []
    return join_messages(separator, [*items[:_MAX_LISTED_ITEMS], *suffix])


def _validate_roles(table: Table, roles: Roles) -> Column:
    """Raise UserError unless `roles` can give a data set, and return the target."""
    target = roles.target
    if not table.line_numbers:
        raise UserError(create_message("The table has only one line, and no data under it."))
    if target is None or not roles.features:
        raise UserError(
            create_message(
                "A fit needs a target of numbers and a feature. The columns are: {names}.",
                names=format_list(describe_columns(table, table.columns)),
            )
        )
    if target in roles.features:
        raise UserError(
            create_message("“{name}” cannot be both the target and a feature.", name=target.name)
        )
    for column in (*roles.features, target):
        if column is roles.split:
            raise UserError(
                create_message(
                    "“{name}” marks the training rows, so it cannot be fitted.", name=column.name
                )
            )
        if np.isnan(column.values).all():
            if column.type == "date":
                raise UserError(create_message("“{name}” holds no dates.", name=column.name))
            raise UserError(create_message("“{name}” holds no numbers.", name=column.name))
        if column.type == "date" and (example := column.parsed.ambiguous_date):
            message = create_message(
                "“{text}” in “{name}” may have the day or the month first.",
                text=example,
                name=column.name,
            )
            raise AmbiguityError(message, ("--date-order dmy", "--date-order mdy"))
    return target


def _describe_unusable_cell(column: Column, row: int) -> Message:
    cell = column.cells[row]
    name, text, unit = column.name, format_cell(cell), column.parsed.unit
    if not text:
        return create_message("“{name}” is empty", name=name)
    if column.has_levels or column.cell_format.is_missing_code(cell):
        return create_message("“{text}” in “{name}” marks a missing value", text=text, name=name)
    if not np.isnan(column.values[row]):
        return create_message(
            "“{text}” in “{name}” is beyond {limit}", text=text, name=name, limit=MAX_MAGNITUDE
        )
    if column.type == "date":
        return create_message("“{text}” in “{name}” is not a date", text=text, name=name)
    if unit and (split_quantity(cell) or is_numeral(text)):
        return create_message(
            "“{text}” in “{name}” cannot be converted to {unit}", text=text, name=name, unit=unit
        )
    return create_message("“{text}” in “{name}” is not a number", text=text, name=name)


def _find_levels(column: Column, is_kept: Mask) -> list[int]:
    indices = column.values[is_kept]
    return [int(index) for index in np.unique(indices[~np.isnan(indices)])]


def _is_usable(values: Vector) -> Mask:
    return np.abs(values) <= MAX_MAGNITUDE
