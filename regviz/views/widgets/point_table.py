"""An editable table of the data set's points."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from regviz.i18n import create_message, format_exact, format_number, parse_typed_number
from regviz.state.edits import with_view
from regviz.state.point_edits import add_point, delete_point, set_cells, toggle_held_out
from regviz.state.scene import Scene
from regviz.views import language
from regviz.views.document import Document
from regviz.views.language import tr

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT_INDEX = QModelIndex()


class PointTableModel(QAbstractTableModel):
    """Columns are the inputs, y and the held-out flag. Editing the last row adds a point."""

    def __init__(self, document: Document, parent: QTableView) -> None:
        super().__init__(parent)
        self._document, self._data = document, document.scene.data

    def update_from_scene(self) -> None:
        data = self._document.scene.data
        if data.inputs.shape != self._data.inputs.shape:
            self.beginResetModel()
            self._data = data
            self.endResetModel()
            return
        self._data = data
        self.dataChanged.emit(
            self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1)
        )
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def rowCount(self, parent: Index = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self._data.y) + 1

    def columnCount(self, parent: Index = _ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self._data.names) + 2

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        data = self._data
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if section < len(data.y) else "+"
        if section < len(data.names):
            return tr(data.get_input_label(section))
        return tr(data.target_label if section == len(data.names) else create_message("Held out"))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        is_value = index.column() <= len(self._data.names)
        return flags | (Qt.ItemFlag.ItemIsEditable if is_value else Qt.ItemFlag.ItemIsUserCheckable)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        data, row, column = self._data, index.row(), index.column()
        if row >= len(data.y):
            return None
        if column > len(data.names):
            state = Qt.CheckState.Unchecked if data.in_training[row] else Qt.CheckState.Checked
            return state if role == _Role.CheckStateRole else None
        value = data.y[row] if column == len(data.names) else data.inputs[row, column]
        if role == _Role.DisplayRole:
            return format_number(
                value, language.get_language(), "10" if value == round(value) else "6"
            )
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return format_exact(value, language.get_language()) if role == _Role.EditRole else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        row, column = index.row(), index.column()
        if role == _Role.CheckStateRole:
            self._document.edit(partial(toggle_held_out, row=row))
        elif value != (self.data(index, role) or ""):
            self._document.edit(partial(_set_cell_from_text, row=row, column=column, text=value))
        return True


class PointTable(QTableView):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("points")
        self.setTabKeyNavigation(False)
        self._document, self._table_model = document, PointTableModel(document, self)
        self._is_updating = False
        self.setModel(self._table_model)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setDefaultSectionSize(84)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.selectionModel().currentRowChanged.connect(self._select_row)
        document.changed.connect(self.update_from_scene)
        language.connect_retranslation(self, self.update_from_scene)

    def update_from_scene(self) -> None:
        self.setAccessibleName(tr(create_message("Table of points")))
        self._is_updating = True
        column, row = max(self.currentIndex().column(), 0), self._document.scene.view.selected_row
        self._table_model.update_from_scene()
        if row is not None and row != self.currentIndex().row():
            self.setCurrentIndex(self._table_model.index(row, column))
        self._is_updating = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Delete and 0 <= row < len(self._document.scene.data.y):
            self._document.edit(partial(delete_point, row=row))
        else:
            super().keyPressEvent(event)

    def _select_row(self, index: QModelIndex) -> None:
        if not self._is_updating and index.isValid():
            row = index.row() if index.row() < len(self._document.scene.data.y) else None
            self._document.edit(partial(with_view, selected_row=row))


def _set_cell_from_text(scene: Scene, row: int, column: int, text: str) -> Scene:
    value, data = parse_typed_number(text, language.get_language()), scene.data
    if row == len(data.y):
        x, y = (data.inputs[:, scene.view.feature].mean(), data.y.mean()) if row else (0.0, 0.0)
        scene = add_point(scene, x, y)
    return set_cells(scene, row, {column: value})
