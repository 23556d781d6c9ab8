"""The data of `regviz fit`: a table or a preset, and the roles of its columns."""

import csv
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from regviz.i18n import Message, UserError, create_message, join_messages
from regviz.io.tables.columns import Column
from regviz.io.tables.grid import ColumnCells, Grid, fold_text, format_cell
from regviz.io.tables.options import DECIMAL_MARKS, DELIMITERS, AmbiguityError, ReadOptions
from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import Selection, format_list, select_data
from regviz.io.tables.sources import read_grid
from regviz.io.tables.table import Table, parse_table, set_column_type
from regviz.io.tables.values import CellFormat, ParsedValues
from regviz.state.dataset import Dataset
from regviz.state.presets import create_preset_scene, create_table_scene
from regviz.state.scene import Scene

_FILE_OPTIONS = (
    "sheet",
    "delimiter",
    "decimal",
    "header_row",
    "transpose",
    "row_names",
    "missing",
    "date_order",
    "split_column",
    "keep_line",
    "drop_line",
)


class FitInput(NamedTuple):
    scene: Scene
    selection: Selection
    notes: list[Message]


def load_scene(arguments: Namespace) -> FitInput:
    if (arguments.table is None) == (arguments.preset is None):
        raise UserError(create_message("Give either a table or --preset NAME."))
    try:
        return _load_table(arguments) if arguments.preset is None else _load_preset(arguments)
    except AmbiguityError as error:
        first, second = error.options
        advice = create_message("Give {first} or {second}.", first=first, second=second)
        raise UserError(join_messages(" ", [error.message, advice])) from error


def _load_preset(arguments: Namespace) -> FitInput:
    for name in _FILE_OPTIONS:
        if getattr(arguments, name) is not None:
            option = "--" + name.replace("_", "-")
            raise UserError(create_message("{option} is for a table, not a preset.", option=option))
    scene = create_preset_scene(arguments.preset)
    if not len(scene.data.y):
        raise UserError(
            create_message("The preset “{name}” has no points to fit.", name=arguments.preset)
        )
    selection = _select_columns(_convert_to_table(scene.data), arguments)
    names = tuple(column.name for column in selection.features)
    if names != scene.data.names or arguments.categorical:
        scene = create_table_scene(selection.build_dataset(), standardize=scene.standardize)
    return FitInput(scene, selection, [])


def _load_table(arguments: Namespace) -> FitInput:
    options = ReadOptions(
        sheet=arguments.sheet,
        delimiter=DELIMITERS.get(arguments.delimiter),
        decimal_mark=DECIMAL_MARKS.get(arguments.decimal),
        transpose=arguments.transpose,
        header_line=_parse_header_line(arguments.header_row),
        has_row_names=arguments.row_names,
        missing_codes=tuple(map(format_cell, arguments.missing or ())),
        date_order=arguments.date_order,
    )
    grid = read_grid(Path(arguments.table), options)
    if arguments.sheet is not None and not grid.sheets:
        raise UserError(create_message("--sheet is for a workbook, and this file is text."))
    if arguments.delimiter is not None and grid.sheets:
        raise UserError(
            create_message("--delimiter is for a text file, and this file is a workbook.")
        )
    selection = _select_columns(parse_table(grid, options), arguments)
    notes = [*_describe_defaults(grid, selection, arguments), *selection.collect_notes()]
    return FitInput(create_table_scene(selection.build_dataset()), selection, notes)


def _parse_header_line(text: str | None) -> int | Literal["none"] | None:
    if text is None:
        return None
    return "none" if text.lower() == "none" else _parse_line_number("--header-row", text)


def _parse_line_number(option: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise UserError(
            create_message(
                "{option} expects a line number, not “{text}”.",
                option=option,
                text=format_cell(text),
            )
        )
    return int(text)


def _describe_defaults(grid: Grid, selection: Selection, arguments: Namespace) -> list[Message]:
    notes = []
    if arguments.sheet is None and len(grid.sheets) > 1:
        others = [format_cell(name) for name in grid.sheets if name != grid.sheet]
        notes.append(
            create_message(
                "The sheet “{name}” was read. --sheet picks another: {others}.",
                name=format_cell(grid.sheet or ""),
                others=format_list(others),
            )
        )
    for message, option in selection.table.assumptions:
        notes.append(
            join_messages(" ", [message, create_message("{option} changes that.", option=option)])
        )
    if arguments.target is None:
        notes.append(
            create_message(
                "“{name}” was chosen as the target. --target picks another.",
                name=selection.target.name,
            )
        )
    return notes


def _convert_to_table(data: Dataset) -> Table:
    is_text = np.zeros(len(data.y), dtype=bool)
    columns = tuple(
        Column(
            name,
            name,
            "numeric",
            ColumnCells((), values),
            ParsedValues(values, is_text),
            CellFormat(),
        )
        for name, values in zip((*data.names, data.target), (*data.inputs.T, data.y), strict=True)
    )
    return Table(columns, range(1, len(data.y) + 1), {})


def _select_columns(table: Table, arguments: Namespace) -> Selection:
    declared_names = set()
    for text in arguments.categorical or ():
        for column in _find_columns(table, text, "--categorical"):
            table = set_column_type(table, column, "categorical")
            declared_names.add(column.name)
    features = [] if arguments.features is None else _find_columns(table, arguments.features)
    target = None if arguments.target is None else _find_column(table, arguments.target)
    split = arguments.split_column
    if split not in (None, "none"):
        split = _find_column(table, split)
    roles = infer_roles(table, target, features, split)
    if not features:  # a declared column is used even if it is named like an identifier
        reserved = (roles.target, roles.split)
        used = (
            [
                column
                for column in table.columns
                if column in roles.features
                or (column.name in declared_names and column not in reserved)
            ]
            if declared_names
            else roles.features
        )
        roles = replace(roles, features=tuple(used))
    return select_data(table, roles, _parse_row_overrides(table, arguments))


def _parse_row_overrides(table: Table, arguments: Namespace) -> dict[int, bool]:
    overrides = {}
    for option, texts, is_included in (
        ("--keep-line", arguments.keep_line, True),
        ("--drop-line", arguments.drop_line, False),
    ):
        for text in texts or ():
            line = _parse_line_number(option, text)
            if line not in table.line_numbers:
                raise UserError(
                    create_message(
                        "{option}: line {line} is not a row of the table.", option=option, line=line
                    )
                )
            overrides[table.line_numbers.index(line)] = is_included
    return overrides


def _find_columns(table: Table, text: str, option: str = "--features") -> list[Column]:
    """Return the columns in a comma-separated list, in which a name with a comma is quoted."""
    is_single_name = any(format_cell(text) in (c.name, c.heading) for c in table.columns)
    line = " ".join(text.splitlines())
    names = [text] if is_single_name else next(csv.reader([line], skipinitialspace=True)) or [""]
    columns = [_find_column(table, name) for name in names]
    for index, column in enumerate(columns):
        if column in columns[:index]:
            raise UserError(
                create_message("{option} names “{name}” twice.", option=option, name=column.name)
            )
    return columns


def _find_column(table: Table, text: str) -> Column:
    """Match `text` to a name, then to a name or heading in any case, then to a position."""
    name = format_cell(text)
    folded = fold_text(name)
    for matches in (
        (column for column in table.columns if column.name == name),
        (column for column in table.columns if fold_text(column.name) == folded),
        (column for column in table.columns if name and fold_text(column.heading) == folded),
        (column for position, column in enumerate(table.columns, 1) if str(position) == name),
    ):
        if len(columns := list(matches)) == 1:
            return columns[0]
    names = format_list([column.name for column in table.columns])
    raise UserError(
        create_message("There is no column “{name}”. Try: {known}.", name=name, known=names)
    )
