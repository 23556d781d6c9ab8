"""A data set that keeps its table's unused columns and incomplete rows, for the window."""

from dataclasses import replace

import numpy as np

from regviz.io.tables.column_names import deduplicate_names
from regviz.io.tables.columns import Column
from regviz.io.tables.roles import find_exclusions, parse_split_column
from regviz.io.tables.selection import Selection
from regviz.state.column_edits import split_table
from regviz.state.dataset import MAX_CELLS, MAX_FEATURES, MAX_MAGNITUDE, Dataset


def build_full_dataset(selection: Selection, title: str) -> Dataset:
    """Return `selection.build_dataset(title)` with as much unused data as the limits allow."""
    table = selection.table
    is_row = np.ones(len(selection.is_kept), dtype=bool)
    is_row[list(selection.excluded_rows)] = False
    if selection.split:
        is_row &= ~np.isnan(parse_split_column(selection.split))
    if is_row.sum() * (selection.input_count + 1) > MAX_CELLS:
        is_row = selection.is_kept
    max_column_count = min(MAX_FEATURES + 1, MAX_CELLS // int(is_row.sum()))

    used = (*selection.features, selection.target)
    encoded = [(column, *pair) for column in used for pair in selection.encode(column, is_row)]
    for column in _list_selectable_columns(selection):
        pairs = selection.encode(column, is_row)
        if len(encoded) + len(pairs) <= max_column_count:
            encoded += [(column, *pair) for pair in pairs]
    columns, names, vectors = zip(*encoded, strict=True)
    values = np.column_stack(vectors)
    values[np.abs(values) > MAX_MAGNITUDE] = np.nan
    table_order = np.argsort([table.columns.index(column) for column in columns], kind="stable")
    data = split_table(
        values,
        deduplicate_names(names, names),
        tuple(np.argsort(table_order).tolist()),
        selection.input_count,
        selection.is_held_out[is_row],
    )
    return replace(data, title=title)


def _list_selectable_columns(selection: Selection) -> list[Column]:
    """Return the unused columns that could be fitted. Names and identifiers are never stored."""
    exclusions = find_exclusions(selection.table)
    return [
        column
        for column in selection.unused_columns
        if column.type != "text"
        and exclusions.get(column) != "identifier"
        and not column.parsed.ambiguous_date
        and not np.isnan(column.values[selection.is_kept]).all()
    ]
