"""The preview's controls for the roles and types of columns."""

from collections.abc import Collection

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import Text, create_message
from regviz.io.tables.columns import Column
from regviz.io.tables.roles import Roles, can_mark_split, describe_columns, infer_roles
from regviz.io.tables.table import Table
from regviz.views.language import tr
from regviz.views.table_import.fields import (
    add_combo_box,
    fill_combo_box,
    set_widget_names,
)

_NO_SPLIT = -1


class RolesForm(QWidget):
    """Each list item and each combo box value corresponds to an index into `Table.columns`."""

    roles_changed = Signal()
    column_selected = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._columns: tuple[Column, ...] = ()
        self._previous_target = -1
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        self._form = QFormLayout()
        layout.addLayout(self._form)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._target = add_combo_box(
            self._form, "target", create_message("Target"), self._change_target
        )
        self._split = add_combo_box(
            self._form, "split", create_message("Train/test column"), self._change_split
        )
        self._features = QListWidget()
        set_widget_names(self._features, "features", create_message("Features"))
        layout.addWidget(QLabel(self._features.accessibleName()))
        layout.addWidget(self._features, 1)
        self._features.itemChanged.connect(lambda _item: self.roles_changed.emit())
        self._features.currentRowChanged.connect(self.column_selected)
        buttons = QHBoxLayout()
        for object_name, label, slot in (
            ("all", create_message("Tick all"), self._check_all),
            ("none", create_message("Untick all"), self._uncheck_all),
        ):
            button = QPushButton(tr(label), autoDefault=False)
            set_widget_names(button, object_name, label)
            button.clicked.connect(slot)
            buttons.addWidget(button)
        layout.addLayout(buttons)

    @property
    def roles(self) -> Roles:
        target, split = self._target.currentData(), self._split.currentData()
        return Roles(
            None if target is None else self._columns[target],
            tuple(self._columns[index] for index in self._get_checked_indices()),
            None if split in (None, _NO_SPLIT) else self._columns[split],
        )

    def show_table(self, table: Table | None) -> None:
        """Show the columns of `table`. The user's roles stay if the columns are the same."""
        columns = table.columns if table else ()
        if table is None:
            roles = Roles(None, ())
        elif [(c.name, c.type) for c in columns] == [(c.name, c.type) for c in self._columns]:
            roles = self._transfer_roles(columns)
        else:
            roles = infer_roles(table)
        self._show_roles(table, roles)

    def show_converted_column(self, table: Table, index: int) -> None:
        """Show a new type of one column, which then is a feature unless the type is text."""
        roles, column = self._transfer_roles(table.columns), table.columns[index]
        if column is roles.target and column.has_levels:
            others = infer_roles(table, features=[column], split=roles.split or "none")
            roles = Roles(others.target, roles.features, roles.split)
        features = {*roles.features, column} - ({column} if column.type == "text" else set())
        self._show_roles(table, Roles(roles.target, tuple(features), roles.split))

    def _transfer_roles(self, columns: tuple[Column, ...]) -> Roles:
        mapping: dict[Column | None, Column] = dict(zip(self._columns, columns, strict=True))
        roles = self.roles
        features = tuple(mapping[column] for column in roles.features)
        return Roles(mapping.get(roles.target), features, mapping.get(roles.split))

    def _show_roles(self, table: Table | None, roles: Roles) -> None:
        self._table, self._columns = table, table.columns if table else ()
        indices: dict[Column | None, int] = {c: index for index, c in enumerate(self._columns)}
        targets = [
            (index, column.name)
            for index, column in enumerate(self._columns)
            if column.type != "text" and (not column.has_levels or len(column.levels) == 2)
        ]
        fill_combo_box(self._target, targets, indices.get(roles.target))
        self._previous_target = indices.get(roles.target, -1)
        splits: list[tuple[int, Text]] = [(_NO_SPLIT, create_message("None: every row trains"))]
        splits += [(i, c.name) for i, c in enumerate(self._columns) if can_mark_split(c)]
        fill_combo_box(self._split, splits, indices.get(roles.split, _NO_SPLIT))
        self._form.setRowVisible(self._split, len(splits) > 1)
        with QSignalBlocker(self._features):
            self._features.clear()
            for label in describe_columns(table, self._columns, omit_numeric=True) if table else ():
                QListWidgetItem(tr(label), self._features)
        self._set_checked({indices[column] for column in roles.features})

    def _get_checked_indices(self) -> list[int]:
        return [
            index
            for index in range(self._features.count())
            if self._features.item(index).checkState() == Qt.CheckState.Checked
        ]

    def _set_checked(self, indices: Collection[int]) -> None:
        reserved = (self._target.currentData(), self._split.currentData())
        with QSignalBlocker(self._features):
            for index in range(self._features.count()):
                item = self._features.item(index)
                is_checked = index in indices and index not in reserved
                item.setCheckState(Qt.CheckState.Checked if is_checked else Qt.CheckState.Unchecked)
                item.setHidden(index in reserved)
        self.roles_changed.emit()

    def _change_target(self) -> None:
        """Swap roles if a feature became the target, so that a two-column table stays usable."""
        checked, target = set(self._get_checked_indices()), self._target.currentData()
        if target in checked:
            checked.add(self._previous_target)
        if target == self._split.currentData():
            with QSignalBlocker(self._split):
                self._split.setCurrentIndex(0)
        self._previous_target = target
        self._set_checked(checked)

    def _change_split(self) -> None:
        roles = self.roles
        if self._table and roles.split is not None and roles.split is roles.target:
            self._show_roles(self._table, infer_roles(self._table, split=roles.split))
        else:
            self._set_checked(self._get_checked_indices())

    def _check_all(self) -> None:
        self._set_checked({i for i, column in enumerate(self._columns) if column.type != "text"})

    def _uncheck_all(self) -> None:
        self._set_checked(())
