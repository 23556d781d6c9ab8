"""The geometry and painting of a table's header, cells and footer."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from regviz.figures.content import Table
from regviz.i18n import Text
from regviz.views.drawing.style import FontRole, Style

SCROLL_BAR_WIDTH = 8  # pixels at scale 1
_CELL_PADDING = 4


class TableLayout:
    def __init__(self, table: Table, rect: QRectF, style: Style) -> None:
        self._rect, self._style = rect, style
        self.row_height = style.line_heights["small"] + round(4 * style.scale)
        capacity = max(int(rect.height() // self.row_height) - 2, 1)
        self.visible_row_count = min(capacity, table.row_count)
        self.rows_rect = QRectF(rect).translated(0, self.row_height)
        self.rows_rect.setHeight(self.visible_row_count * self.row_height)
        header_widths = (style.measure_width(style.tr(text), "label") for text in table.headers)
        weights = [
            min(max(width, 30 * style.scale), 110 * style.scale) + 8 for width in header_widths
        ]
        total_width = rect.width() - (SCROLL_BAR_WIDTH + 1) * style.scale
        self.column_widths = [int(weight * total_width / sum(weights)) for weight in weights]

    def get_first_row(self, table: Table, current_row: int = 0) -> int:
        """Return `current_row`, or else a first visible row that shows the highlighted rows."""
        rows, count = table.highlighted, self.visible_row_count
        if rows and not (current_row <= rows.start and rows.stop <= current_row + count):
            current_row = rows.start
        return int(max(min(current_row, table.row_count - count), 0))

    def paint_header_and_footer(self, painter: QPainter, table: Table) -> None:
        rect, rows, widths = self._rect, self.rows_rect, self.column_widths
        self._paint_cells(painter, rect.top(), table.headers, widths, "label", "muted")
        footer_widths = [sum(widths[:-1]), widths[-1]]
        self._paint_cells(painter, rows.bottom(), table.footer, footer_widths, "label", "ink")
        painter.setPen(self._style.get_pen("axis", 1))
        for y in (rows.top() - 0.5, rows.bottom() + 0.5):
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))

    def paint_rows(self, painter: QPainter, table: Table) -> None:
        """Paint the rows around the highlight, for output that cannot scroll."""
        first_row, rect, height = self.get_first_row(table), self.rows_rect, self.row_height
        for offset in range(self.visible_row_count):
            row, top = first_row + offset, rect.top() + offset * height
            if row in table.highlighted:
                self.paint_highlight(painter, QRectF(rect.left(), top, rect.width(), height))
            self._paint_cells(painter, top, table.get_row(row), self.column_widths, "small", "ink")
        if hidden_row_count := table.row_count - self.visible_row_count:
            length = max(rect.height() * self.visible_row_count / table.row_count, 12)
            top = rect.top() + (rect.height() - length) * first_row / hidden_row_count
            painter.fillRect(
                QRectF(rect.right() - 3, top, 3, length), self._style.get_color("axis")
            )

    def paint_highlight(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, self._style.get_color("accent", 0.13))

    def paint_cell(
        self, painter: QPainter, rect: QRectF, text: str, role: FontRole, color: str
    ) -> None:
        style = self._style
        text = style.elide_text(text, role, rect.width() - 2 * _CELL_PADDING)
        left = rect.right() - _CELL_PADDING - style.measure_width(text, role)
        style.draw_text(painter, left, rect.top() + 2 * style.scale, text, role, color)

    def _paint_cells(
        self,
        painter: QPainter,
        top: float,
        cells: Sequence[Text],
        widths: Sequence[int],
        role: FontRole,
        color: str,
    ) -> None:
        left = self._rect.left()
        for cell, width in zip(cells, widths, strict=True):
            rect = QRectF(left, top, width, self.row_height)
            self.paint_cell(painter, rect, self._style.tr(cell), role, color)
            left += width
