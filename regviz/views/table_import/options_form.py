"""The preview's controls for the cells and the layout."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from regviz.i18n import Message, Text, create_formula, create_message
from regviz.io.tables.grid import format_cell
from regviz.io.tables.options import ROW_NAME_OPTIONS, AmbiguityError, ReadOptions
from regviz.views.language import tr
from regviz.views.table_import.fields import (
    add_combo_box,
    add_field,
    fill_combo_box,
    set_widget_names,
)
from regviz.views.table_import.loading import LoadResult

_DELIMITER_LABELS = {
    ",": create_message("Comma"),
    ";": create_message("Semicolon"),
    "\t": create_message("Tab character"),
    " ": create_message("Spaces"),
    "|": create_message("Vertical bar"),
}
_DECIMAL_MARK_LABELS = {
    ".": create_message("Point: 1,500.5"),
    ",": create_message("Comma: 1.500,5"),
}
_DATE_ORDER_LABELS = {
    "dmy": create_message("Day first: 31/12/2025"),
    "mdy": create_message("Month first: 12/31/2025"),
}
_ROW_NAME_LABELS = {True: create_message("The first: row names"), False: create_message("The last")}


class OptionsForm(QWidget):
    """Shows the value in use of each of `ReadOptions`, whether it was inferred or chosen."""

    options_changed = Signal(ReadOptions)

    def __init__(self) -> None:
        super().__init__()
        self._options = ReadOptions()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(20)
        self._cell_form, self._layout_form, self._value_form = forms = [
            QFormLayout() for _ in range(3)
        ]
        for form in forms:
            form.setSpacing(6)
            layout.addLayout(form, 1)
        self._sheet = self._add_option(self._cell_form, "sheet", "sheet", create_message("Sheet"))
        self._delimiter = self._add_option(
            self._cell_form, "delimiter", "delimiter", create_message("Column delimiter")
        )
        self._decimal_mark = self._add_option(
            self._cell_form, "decimal_mark", "decimal", create_message("Decimal mark")
        )
        self._header = self._add_option(
            self._layout_form, "header_line", "header-row", create_message("Header row")
        )
        transpose_label = create_message("The variables are in rows")
        self._transpose = QCheckBox(tr(transpose_label))
        set_widget_names(self._transpose, "transpose", transpose_label)
        self._transpose.toggled.connect(lambda is_checked: self._change("transpose", is_checked))
        self._layout_form.addRow(self._transpose)
        self._row_names = self._add_option(
            self._layout_form, "has_row_names", "row-names", create_message("Unnamed column")
        )
        self._missing_codes = QLineEdit(placeholderText=tr(create_message("such as -200; 999")))
        self._missing_codes.editingFinished.connect(self._change_missing_codes)
        add_field(
            self._value_form, self._missing_codes, "missing", create_message("Missing-value codes")
        )
        self._date_order = self._add_option(
            self._value_form, "date_order", "date-order", create_message("Date order")
        )
        for box in (self._row_names, self._date_order):
            box.setPlaceholderText(tr(create_message("Choose…")))

    def show_result(self, result: LoadResult) -> None:
        options, table, grid = result.options, result.table, result.grid
        self._options = options
        sheets = [(name, format_cell(name)) for name in result.sheets]
        fill_combo_box(self._sheet, sheets, result.sheet)
        delimiter = grid.delimiter if grid else options.delimiter
        delimiter_labels: dict[str, Text] = dict(_DELIMITER_LABELS)
        if delimiter:
            delimiter_labels.setdefault(delimiter, delimiter)
        fill_combo_box(self._delimiter, delimiter_labels.items(), delimiter)
        self._cell_form.setRowVisible(self._sheet, bool(sheets))
        self._cell_form.setRowVisible(self._delimiter, not sheets)
        decimal_mark = table.decimal_mark if table else options.decimal_mark
        fill_combo_box(self._decimal_mark, _DECIMAL_MARK_LABELS.items(), decimal_mark)

        headers: list[tuple[object, Text]] = [("none", create_message("No header"))]
        headers += [
            (line, create_formula("{line}: {text}", line=line, text=text))
            for line, text in result.first_lines
        ]
        header_line = (table.header_line or "none") if table else options.header_line
        fill_combo_box(self._header, headers, header_line)
        with QSignalBlocker(self._transpose):
            self._transpose.setChecked(table.is_transposed if table else bool(options.transpose))
        has_row_names = table.has_row_names if table else options.has_row_names
        fill_combo_box(self._row_names, _ROW_NAME_LABELS.items(), has_row_names)
        error = result.error
        is_undecided = isinstance(error, AmbiguityError) and error.options == ROW_NAME_OPTIONS
        self._layout_form.setRowVisible(self._row_names, has_row_names is not None or is_undecided)

        self._missing_codes.setText("; ".join(options.missing_codes))
        fill_combo_box(self._date_order, _DATE_ORDER_LABELS.items(), options.date_order)
        has_ambiguous_dates = bool(table and any(c.parsed.ambiguous_date for c in table.columns))
        self._value_form.setRowVisible(
            self._date_order, has_ambiguous_dates or options.date_order is not None
        )

    def _add_option(
        self, form: QFormLayout, field: str, object_name: str, label: Message
    ) -> QComboBox:
        box: QComboBox = add_combo_box(
            form, object_name, label, lambda: self._change(field, box.currentData())
        )
        return box

    def _change_missing_codes(self) -> None:
        codes = tuple(filter(None, map(str.strip, self._missing_codes.text().split(";"))))
        if codes != self._options.missing_codes:
            self._change("missing_codes", codes)

    def _change(self, field: str, value: Any) -> None:
        options = self._options
        # These options change which cells exist, so the choices that depend on them are reset.
        if field in ("sheet", "delimiter", "transpose"):
            options = replace(options, header_line=None, has_row_names=None)
        if field == "sheet":
            options = replace(options, transpose=None, decimal_mark=None)
        if field == "header_line":
            options = replace(options, transpose=self._transpose.isChecked())
        self._options = replace(options, **{field: value})
        self.options_changed.emit(self._options)
