"""The dialog that shows how a table was parsed, and lets the user override each phase."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTableView,
    QWidget,
)

from regviz.i18n import Message, Text, UserError, create_message, join_messages
from regviz.io.tables.columns import TYPE_LABELS, ColumnType
from regviz.io.tables.options import AmbiguityError, ReadOptions
from regviz.io.tables.selection import Selection, apply_row_overrides, select_data
from regviz.io.tables.sources import Source
from regviz.io.tables.table import set_column_type
from regviz.model.progress import CancelledError
from regviz.views.language import tr
from regviz.views.table_import.fields import add_combo_box, fill_combo_box, set_widget_names
from regviz.views.table_import.loading import LoadResult, load_table
from regviz.views.table_import.options_form import OptionsForm
from regviz.views.table_import.roles_form import RolesForm
from regviz.views.table_import.rows import RowsModel
from regviz.views.tasks.progress_dialog import process_events_except_input, run_with_progress

READING_MESSAGE = create_message("Reading the table…")

_MAX_COLUMN_WIDTH = 280
_MAX_RESIZED_COLUMNS = 30  # measuring hundreds of columns would delay every click


class PreviewDialog(QDialog):
    """Once accepted, `selection` holds the chosen columns and rows."""

    def __init__(self, parent: QWidget, source: Source, title: Text, result: LoadResult) -> None:
        super().__init__(parent)
        self.selection: Selection | None = None
        self._source, self._result = source, result
        self._type_overrides: dict[str, ColumnType] = {}  # by column name
        self._row_overrides: dict[int, bool] = {}  # by row index
        self.setWindowTitle(tr(create_message("Preview of {name}", name=title)))
        self.resize(1000, 600)

        self._options_form = OptionsForm()
        self._options_form.options_changed.connect(self._reload)
        self._roles_form = RolesForm()
        self._roles_form.roles_changed.connect(self._update_selection)
        self._roles_form.column_selected.connect(self._select_column)
        self._model = RowsModel(self)
        # Queued, because the view is still handling the click when the model is reset.
        self._model.row_toggled.connect(self._toggle_row, Qt.ConnectionType.QueuedConnection)
        self._rows = self._create_table_view()
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        set_widget_names(self._notes, "notes", create_message("Notes on the table"))

        layout = QGridLayout(self)
        layout.addWidget(self._options_form, 0, 0, 1, 2)
        layout.addWidget(self._roles_form, 1, 0, 3, 1)
        layout.addWidget(self._rows, 1, 1)
        layout.addLayout(self._create_column_bar(), 2, 1)
        layout.addWidget(self._notes, 3, 1)
        layout.addLayout(self._create_footer(), 4, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        layout.setRowStretch(1, 1)
        self._roles_form.setMaximumWidth(_MAX_COLUMN_WIDTH)
        self._show_result(result)
        self._use_button.setDefault(True)
        self._use_button.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Return in a text field applies that field, so that its effect is seen before accepting.
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_return and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _create_table_view(self) -> QTableView:
        view = QTableView(wordWrap=False)
        view.setTabKeyNavigation(False)
        view.setModel(self._model)
        view.horizontalHeader().setResizeContentsPrecision(20)
        view.horizontalHeader().setMaximumSectionSize(_MAX_COLUMN_WIDTH)
        view.selectionModel().currentColumnChanged.connect(self._select_column_of_cell)
        set_widget_names(view, "rows", create_message("The table as it was understood"))
        return view

    def _create_column_bar(self) -> QHBoxLayout:
        column_form, type_form = QFormLayout(), QFormLayout()
        self._column = add_combo_box(
            column_form, "column", create_message("Column"), self._show_column_type
        )
        self._type = add_combo_box(
            type_form, "type", create_message("Read as"), self._change_column_type
        )
        label = create_message("Show only the rows left out")
        self._only_left_out = QCheckBox(tr(label))
        set_widget_names(self._only_left_out, "only-left-out", label)
        self._only_left_out.toggled.connect(self._update_selection)
        bar = QHBoxLayout()
        bar.addLayout(column_form)
        bar.addLayout(type_form)
        bar.addStretch(1)
        bar.addWidget(self._only_left_out)
        return bar

    def _create_footer(self) -> QHBoxLayout:
        self._status = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._status.setObjectName("status")
        buttons = QDialogButtonBox()
        use, cancel = create_message("Use this data"), create_message("Cancel")
        self._use_button = buttons.addButton(tr(use), QDialogButtonBox.ButtonRole.AcceptRole)
        set_widget_names(self._use_button, "use", use)
        cancel_button = buttons.addButton(tr(cancel), QDialogButtonBox.ButtonRole.RejectRole)
        set_widget_names(cancel_button, "cancel", cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        footer = QHBoxLayout()
        footer.addWidget(self._status, 1)
        footer.addWidget(buttons)
        return footer

    def _run_in_background(self, load: Callable[[], LoadResult]) -> LoadResult | None:
        try:
            return run_with_progress(self, READING_MESSAGE, load)
        except CancelledError:
            return None

    def _reload(self, options: ReadOptions) -> None:
        previous = self._result
        is_same_sheet = options.sheet == previous.options.sheet
        overrides = self._type_overrides if is_same_sheet else {}
        result = self._run_in_background(
            lambda: _apply_types(load_table(self._source, options, previous), overrides)
        )
        if result is None:
            self._options_form.show_result(previous)
            return
        self._type_overrides = overrides
        if not is_same_sheet or _get_row_identity(result) != _get_row_identity(previous):
            self._row_overrides = {}
        self._show_result(result)

    def _show_result(self, result: LoadResult) -> None:
        self._result = result
        self._options_form.show_result(result)
        names = [column.name for column in result.table.columns] if result.table else []
        current = min(max(self._column.currentIndex(), 0), len(names) - 1)
        fill_combo_box(self._column, enumerate(names), current)
        self._show_column_type()
        self._roles_form.show_table(result.table)

    def _select_column(self, index: int) -> None:
        if index >= 0:
            self._column.setCurrentIndex(index)

    def _select_column_of_cell(self, cell: QModelIndex) -> None:
        if (table := self._result.table) and (column := self._model.get_column(cell.column())):
            self._select_column(table.columns.index(column))

    def _show_column_type(self) -> None:
        table, index = self._result.table, self._column.currentIndex()
        column_type = table.columns[index].type if table and index >= 0 else None
        fill_combo_box(self._type, TYPE_LABELS.items(), column_type)
        self._type.setEnabled(column_type is not None)

    def _change_column_type(self) -> None:
        index = self._column.currentIndex()
        override = {self._column.currentText(): self._type.currentData()}
        result = self._run_in_background(partial(_apply_types, self._result, override))
        if result is None or result.table is None:
            self._show_column_type()
            return
        self._result = result
        self._type_overrides |= override
        self._options_form.show_result(result)
        self._roles_form.show_converted_column(result.table, index)

    def _toggle_row(self, row: int, is_included: bool) -> None:
        self._row_overrides[row] = is_included
        current = self._rows.currentIndex()
        position = current.row(), current.column()
        self._update_selection()
        self._rows.setCurrentIndex(self._model.index(*position))

    def _update_selection(self) -> None:
        table, error = self._result.table, self._result.error
        selection = None
        if table:
            try:
                selection = select_data(table, self._roles_form.roles, self._row_overrides)
            except UserError as selection_error:
                error = selection_error
        self.selection = selection
        notes = [_describe_error(error)] if error else []
        for assumption in table.assumptions if table else ():
            notes.append(
                join_messages(
                    " ", [assumption.message, create_message("If that is wrong, change it above.")]
                )
            )
        notes += selection.collect_notes() if selection else []
        self._notes.setPlainText("\n".join(map(tr, notes)))
        self._notes.setVisible(bool(notes))
        self._only_left_out.setVisible(selection is not None and not selection.is_kept.all())
        excluded_rows = apply_row_overrides(table, self._row_overrides) if table else {}
        self._model.show_selection(table, selection, excluded_rows, self._only_left_out.isChecked())
        for column in range(min(self._model.columnCount(), _MAX_RESIZED_COLUMNS)):
            if not self.isVisible():  # the main window repaints while this dialog is created
                process_events_except_input()
            self._rows.resizeColumnToContents(column)
        self._status.setText(tr(_summarize_selection(selection)))
        self._use_button.setEnabled(selection is not None)


def _apply_types(result: LoadResult, overrides: dict[str, ColumnType]) -> LoadResult:
    if (table := result.table) is None:
        return result
    for column in table.columns:
        if column.name in overrides:
            table = set_column_type(table, column, overrides[column.name])
    return replace(result, table=table)


def _get_row_identity(result: LoadResult) -> object:
    """Return a value that is equal for results whose row indices mean the same lines."""
    return result.table and (result.table.is_transposed, result.table.line_numbers)


def _describe_error(error: UserError) -> Message:
    if isinstance(error, AmbiguityError):
        return join_messages(" ", [error.message, create_message("Choose which above.")])
    return error.message


def _summarize_selection(selection: Selection | None) -> Message:
    if selection is None:
        return create_message("Nothing to use yet: see the note above.")
    return create_message(
        "Rows: {kept} of {total}. Features: {features}.",
        kept=int(selection.is_kept.sum()),
        total=len(selection.is_kept),
        features=selection.input_count,
    )
