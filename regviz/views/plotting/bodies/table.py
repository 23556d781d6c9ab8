"""Shows a table's rows in a `QTableView`, between a fixed header and footer."""

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QFrame,
    QHeaderView,
    QStyleOptionViewItem,
    QTableView,
)

from regviz.figures.content import Table
from regviz.figures.highlights import Highlight
from regviz.state.edits import Edit
from regviz.views.drawing.style import Style
from regviz.views.plotting.bodies.base import BodyHost, BodyLayout, LayoutKeys, PanelBody
from regviz.views.plotting.table_layout import SCROLL_BAR_WIDTH, TableLayout

type ModelIndex = QModelIndex | QPersistentModelIndex

_ROOT_INDEX = QModelIndex()
_STYLE_SHEET = """
QTableView {{ background: {paper}; border: none; }}
QScrollBar:vertical {{ background: {paper}; width: {width}px; margin: 0; }}
QScrollBar::handle:vertical {{
    background: {handle}; min-height: 16px; margin: 0 0 0 2px; border-radius: 3px;
}}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
"""


class _TableModel(QAbstractTableModel):
    """Formats rows on demand, since a table can have 100,000."""

    table: Table | None = None
    _style: Style
    _rows: dict[int, list[str]]

    def reset_table(self, table: Table, style: Style) -> None:
        self.beginResetModel()
        self.table, self._style, self._rows = table, style, {}
        self.endResetModel()

    def update_table(self, table: Table, visible_rows: range) -> None:
        """Replace the table by one of the same shape, and signal the visible cells that differ."""
        previous_rows, self.table, self._rows = self._rows, table, {}
        for row in visible_rows:
            previous_texts = previous_rows.get(row)
            for column, text in enumerate(self.get_row_texts(row)):
                if previous_texts is None or text != previous_texts[column]:
                    index = self.createIndex(row, column)
                    self.dataChanged.emit(index, index)

    def get_row_texts(self, row: int) -> list[str]:
        assert self.table
        if row not in self._rows:
            self._rows[row] = [self._style.tr(cell) for cell in self.table.get_row(row)]
        return self._rows[row]

    def rowCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return self.table.row_count if self.table and not parent.isValid() else 0

    def columnCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return len(self.table.headers) if self.table and not parent.isValid() else 0

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role == Qt.ItemDataRole.DisplayRole and index.isValid()
        return self.get_row_texts(index.row())[index.column()] if is_text else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        is_text = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._style.tr(self.table.headers[section]) if self.table and is_text else None


class _CellDelegate(QAbstractItemDelegate):
    """Paints cells as exports do."""

    layout: TableLayout

    def __init__(self, model: _TableModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        table, row, rect = self._model.table, index.row(), QRectF(option.rect)
        if table and row in table.highlighted:
            self.layout.paint_highlight(painter, rect)
        text = self._model.get_row_texts(row)[index.column()]
        self.layout.paint_cell(painter, rect, text, "small", "ink")

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(self.layout.column_widths[index.column()], self.layout.row_height)


class TableBody(PanelBody[Table]):
    def __init__(self, host: BodyHost) -> None:
        super().__init__(host)
        view = self._view = QTableView(host.view)
        self._model = _TableModel(view)
        self._delegate = _CellDelegate(self._model)
        self._applied_style: Style | None = None
        view.setModel(self._model)
        view.setItemDelegate(self._delegate)
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setShowGrid(False)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the panel takes the keys
        view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (view.horizontalHeader(), view.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.pressed.connect(lambda index: self._click_row(index.row()))

    @classmethod
    def paint_content(cls, painter: QPainter, content: Table, layout: BodyLayout) -> None:
        table_layout = TableLayout(content, layout.rect, layout.style)
        table_layout.paint_header_and_footer(painter, content)
        table_layout.paint_rows(painter, content)

    def get_layout_keys(self, content: Table) -> LayoutKeys:
        return LayoutKeys((content.headers, content.row_count))

    def set_layout(self, content: Table, layout: BodyLayout) -> None:
        super().set_layout(content, layout)
        view, style = self._view, layout.style
        table_layout = self._delegate.layout = TableLayout(content, layout.rect, style)
        if style is not self._applied_style:
            self._applied_style = style
            paper, handle = (style.get_color(role).name() for role in ("paper", "axis"))
            width = round(SCROLL_BAR_WIDTH * style.scale)
            view.setStyleSheet(_STYLE_SHEET.format(paper=paper, handle=handle, width=width))
        first_row = view.verticalScrollBar().value()
        self._model.reset_table(content, style)
        view.setGeometry(table_layout.rows_rect.toRect())
        view.verticalHeader().setDefaultSectionSize(table_layout.row_height)
        for column, width in enumerate(table_layout.column_widths):
            view.setColumnWidth(column, width)
        view.updateGeometries()
        view.verticalScrollBar().setValue(table_layout.get_first_row(content, first_row))

    def set_content(self, content: Table, highlight: Highlight | None) -> QRectF:
        previous, self.content = self.content, content
        if content is previous:
            return QRectF()
        table_layout, scroll_bar = self._delegate.layout, self._view.verticalScrollBar()
        first_row = scroll_bar.value()
        last_row = min(first_row + table_layout.visible_row_count, content.row_count)
        self._model.update_table(content, range(first_row, last_row))
        if content.highlighted != previous.highlighted:
            scroll_bar.setValue(table_layout.get_first_row(content, first_row))
            self._view.viewport().update()
        footer_rect = QRectF(self.layout.rect)
        footer_rect.setTop(table_layout.rows_rect.bottom())
        return footer_rect

    def set_visible(self, is_visible: bool) -> None:
        self._view.setAccessibleName(self.host.view.accessibleName())
        self._view.setVisible(is_visible)

    def paint_foreground(self, painter: QPainter) -> None:
        self._delegate.layout.paint_header_and_footer(painter, self.content)

    def find_key_edit(self, event: QKeyEvent) -> Edit | None:
        table = self.content
        if event.key() not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return None
        rows = table.highlighted
        row = rows.stop if event.key() == Qt.Key.Key_Down else rows.start - 1
        return lambda scene: table.click(scene, row % table.row_count)

    def _click_row(self, row: int) -> None:
        self.host.document.edit(lambda scene: self.content.click(scene, row))
