"""The graphics item that paints placed labels."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from regviz.views.plotting.label_placement import TEXT_PADDING, PlacedLabel
from regviz.views.plotting.paint_errors import report_paint_errors
from regviz.views.plotting.render_context import RenderContext


class LabelItem(QGraphicsItem):
    """Paints labels as plain text, in the panel's pixel coordinates."""

    def __init__(self) -> None:
        super().__init__()
        self._context: RenderContext | None = None
        self._rect = QRectF()
        self.labels: Sequence[PlacedLabel] = ()

    def set_labels(self, labels: Sequence[PlacedLabel], context: RenderContext) -> None:
        self.labels, self._context, self._rect = labels, context, context.transform.rect

    def boundingRect(self) -> QRectF:
        return self._rect

    @report_paint_errors
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if (context := self._context) is None:
            return
        style = context.style
        for (left, top, right, bottom), text, color, covers_marks in self.labels:
            if covers_marks:
                background = style.get_color("paper", 0.8)
                painter.fillRect(QRectF(left, top, right - left, bottom - top), background)
            text_color = color if context.get_alpha(color, 1.0) == 1 else "faint"
            text_top = (top + bottom - style.line_heights["label"]) / 2
            style.draw_text(painter, left + TEXT_PADDING, text_top, text, "label", text_color)
