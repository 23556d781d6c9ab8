"""The preview's table model: the parsed values, and which rows are used."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QGuiApplication, QPalette

from regviz.i18n import Message, apply_decimal_mark, create_message
from regviz.io.tables.columns import TYPE_LABELS, Column
from regviz.io.tables.dates import format_day
from regviz.io.tables.grid import format_cell
from regviz.io.tables.selection import Selection
from regviz.io.tables.table import Table
from regviz.views import language
from regviz.views.language import tr

type Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()


class RowsModel(QAbstractTableModel):
    """The table's columns, and a column of reasons (None) if any row is left out.

    The first cell of each row has a check box, which includes or excludes the row.
    """

    row_toggled = Signal(int, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._selection: Selection | None = None
        self._columns: list[Column | None] = []
        self._roles: dict[Column | None, Message] = {}
        self._line_numbers: Sequence[int] = ()
        self._rows: Sequence[int] = ()
        self._excluded_rows: Mapping[int, Message] = {}

    def show_selection(
        self,
        table: Table | None,
        selection: Selection | None,
        excluded_rows: Mapping[int, Message],
        only_left_out: bool,
    ) -> None:
        self.beginResetModel()
        self._selection, self._excluded_rows = selection, excluded_rows
        self._columns = list(table.columns) if table else []
        self._line_numbers = table.line_numbers if table else ()
        self._rows = range(len(self._line_numbers))
        self._roles = {}
        if selection:
            self._roles.update(dict.fromkeys(selection.features, create_message("feature")))
            self._roles |= {
                selection.target: create_message("target"),
                selection.split: create_message("train/test"),
            }
        if selection and not selection.is_kept.all():
            self._columns.insert(0 if only_left_out else len(self._columns), None)
            if only_left_out:
                self._rows = np.flatnonzero(~selection.is_kept).tolist()
        self.endResetModel()

    def get_column(self, section: int) -> Column | None:
        return self._columns[section] if 0 <= section < len(self._columns) else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            is_valid = section < len(self._rows)
            return str(self._line_numbers[self._rows[section]]) if is_valid else None
        if section >= len(self._columns):
            return None
        if (column := self._columns[section]) is None:
            return tr(create_message("Left out because"))
        column_role = self._roles.get(column, create_message("unused"))
        return f"{column.name}\n{tr(TYPE_LABELS[column.type])}\n{tr(column_role)}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.CheckStateRole:
            return False
        is_checked = Qt.CheckState(value) == Qt.CheckState.Checked
        self.row_toggled.emit(self._rows[index.row()], is_checked)
        return True

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self._rows[index.row()], self._columns[index.column()]
        selection = self._selection
        is_left_out = row in self._excluded_rows or bool(selection and not selection.is_kept[row])
        if role == Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Unchecked if is_left_out else Qt.CheckState.Checked
        if column is None:
            has_reason = is_left_out and role == Role.DisplayRole
            return tr(selection.get_exclusion_reason(row)) if selection and has_reason else None
        if role == Role.DisplayRole:
            is_data = row not in self._excluded_rows
            return _format_value(column, row) if is_data else format_cell(column.cells[row])
        if role == Role.TextAlignmentRole and not column.has_levels:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole and (is_left_out or column not in self._roles):
            return QGuiApplication.palette().brush(QPalette.ColorRole.PlaceholderText)
        if role == Role.FontRole and is_left_out:
            font = QFont()
            font.setStrikeOut(True)
            return font
        return None


def _format_value(column: Column, row: int) -> str:
    """Return the parsed value in an unambiguous form, or else the cell's text."""
    value = float(column.parsed.values[row])
    if column.has_levels or not math.isfinite(value) or column.parsed.ambiguous_date:
        return format_cell(column.cells[row])
    if column.type == "date":
        return format_day(value)
    return apply_decimal_mark(format_cell(value), language.get_language())
