"""Phase 4: which columns are the target, the features and the train/test split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regviz.i18n import Message, Text, UserError, create_formula, create_message
from regviz.io.tables import column_names
from regviz.io.tables.columns import TYPE_LABELS, Column
from regviz.io.tables.grid import fold_text
from regviz.io.tables.split_marks import BOOLEAN_WORDS, SAVED_MARKS, SPLIT_WORDS
from regviz.io.tables.table import Table
from regviz.model.arrays import Vector

type Exclusion = Literal["identifier", "sparse"]

_EXCLUSION_LABELS: dict[Exclusion, Message] = {
    "identifier": create_message("identifier"),
    "sparse": create_message("mostly empty"),
}
_SPLIT_HEADING = re.compile(
    r"((is|in|for) ?)?((?P<training>train(ing)?|huấn luyện)|test(ing)?|hold ?out|held ?out"
    r"|validation)( ?(set|flag|data|sample|row))?"
)
# Sampling avoids encoding the levels of every numeric column.
_SPLIT_SAMPLE_SIZE = 200
_MAX_SPLIT_SPELLINGS = 12


@dataclass(frozen=True, eq=False)
class Roles:
    target: Column | None
    features: tuple[Column, ...]
    split: Column | None = None


def infer_roles(
    table: Table,
    target: Column | None = None,
    features: Sequence[Column] = (),
    split: Column | Literal["none"] | None = None,
) -> Roles:
    """Return the given roles, with a default for each that is not given."""
    assigned = {target, *features}
    if split is None:
        candidates = (column for column in reversed(table.columns) if column not in assigned)
        split = next((column for column in candidates if _is_split_column(table, column)), "none")
    split_column = None if split == "none" else split
    exclusions = find_exclusions(table)
    available = [c for c in table.columns if c not in assigned and c is not split_column]
    usable = [column for column in available if column not in exclusions]
    if target is None:
        target = next((column for column in reversed(usable) if column.type == "numeric"), None)
    if not features:
        usable = [column for column in usable if column is not target]
        types = {column.type for column in usable}
        first_date = next((column for column in usable if column.type == "date"), None)
        features = [
            column
            for column in usable
            if column.type in ("numeric", "categorical")
            or (column is first_date and "numeric" not in types)
        ]
    if not features:
        # In "index, y", the counter is the only possible input.
        features = [
            column
            for column in available
            if exclusions.get(column) == "identifier" and column.type == "numeric"
            if not column_names.is_generated_name(column.heading)
        ][:1]
    return Roles(target, tuple(features), split_column)


def find_exclusions(table: Table) -> dict[Column, Exclusion]:
    """Return the columns that are unused by default despite their type, with the reason."""
    is_data_row = table.is_data_row
    counts = {
        column: np.count_nonzero(~np.isnan(column.values) & is_data_row)
        for column in table.columns
        if column.type != "text"
    }
    max_count = max((count for c, count in counts.items() if not c.has_levels), default=0)
    exclusions: dict[Column, Exclusion] = {}
    for column, count in counts.items():
        if not count or 2 * count < max_count:
            exclusions[column] = "sparse"
        elif _is_identifier(table, column):
            exclusions[column] = "identifier"
    return exclusions


def describe_columns(
    table: Table, columns: Sequence[Column], omit_numeric: bool = False
) -> list[Text]:
    """Return each column's name with the reason why it is unused, or else with its type."""
    exclusions = find_exclusions(table)

    def describe_column(column: Column) -> Text:
        if column in exclusions:
            kind = _EXCLUSION_LABELS[exclusions[column]]
        elif omit_numeric and column.type == "numeric":
            return column.name
        else:
            kind = TYPE_LABELS[column.type]
        return create_formula("{name} ({kind})", name=column.name, kind=kind)

    return list(map(describe_column, columns))


def can_mark_split(column: Column) -> bool:
    return _parse_split_levels(column) is not None


def parse_split_column(column: Column) -> Vector:
    """Return 1 for a held-out row, 0 for a training row, and NaN for an unmarked one."""
    flags = _parse_split_levels(column)
    if flags is None:
        raise UserError(
            create_message(
                "“{name}” cannot mark the training rows: expected train and test, true and false, "
                "or 1 and 0.",
                name=column.name,
            )
        )
    # A row that was added to a saved points file trains.
    unmarked = 0.0 if SAVED_MARKS.keys() >= set(column.levels) else np.nan
    indices = np.nan_to_num(column.level_indices, nan=len(flags)).astype(int)
    values: Vector = np.array([*flags, unmarked], dtype=float)[indices]
    return values


def _parse_split_levels(column: Column) -> list[bool] | None:
    """Return whether each level means held out, or None if the levels are not split marks."""
    if len(set(column.cells.head[:_SPLIT_SAMPLE_SIZE])) > _MAX_SPLIT_SPELLINGS:
        return None
    words = list(map(fold_text, column.levels))
    if words and SPLIT_WORDS.keys() >= set(words):
        return [SPLIT_WORDS[word] for word in words]
    if words and BOOLEAN_WORDS.keys() >= set(words):
        heading = _SPLIT_HEADING.fullmatch(column_names.normalize_heading(column.heading))
        true_means_held_out = heading is not None and not heading["training"]
        return [BOOLEAN_WORDS[word] == true_means_held_out for word in words]
    return None


def _is_split_column(table: Table, column: Column) -> bool:
    heading = column_names.normalize_heading(column.heading)
    has_split_heading = _SPLIT_HEADING.fullmatch(heading) is not None
    if not (column.has_levels or has_split_heading):
        return False
    if (flags := _parse_split_levels(column)) is None:
        return False
    if table.is_saved_points:
        return SAVED_MARKS.keys() >= set(column.levels)
    if fold_text(column.levels[0]) in SPLIT_WORDS:
        return not all(flags)
    if not has_split_heading or all(flags):
        return False
    # "training" may be a treatment and "test" a result, but a split trains on most rows.
    return heading not in ("training", "test", "testing") or bool(
        np.nanmean(parse_split_column(column)) < 0.5
    )


def _is_identifier(table: Table, column: Column) -> bool:
    if table.is_saved_points or table.header_line is None or column.type == "date":
        return False
    heading = column.heading
    is_named = column_names.is_identifier_name(heading) or (
        column is table.columns[0] and column_names.is_generated_name(heading)
    )
    if not (is_named or column_names.is_counter_name(heading)):
        return False
    if column.type == "categorical":
        return is_named and bool(heading)
    values = column.values[np.isfinite(column.values) & table.is_data_row]
    is_integer = bool((values == values.round()).all())
    return is_integer and (is_named or len(np.unique(values)) == len(values))
