"""Shows a typeset calculation, and reports the term under the pointer."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from regviz.figures.calculation.terms import Calculation, format_calculation
from regviz.figures.highlights import Highlight, RowHighlight
from regviz.views.drawing.calculation.layout import CalculationLayout
from regviz.views.drawing.style import Style
from regviz.views.plotting.bodies.base import BodyLayout, HoverResult, PanelBody

_HIGHLIGHT_MARGIN = 4  # pixels that a highlight or an italic letter extends beyond the body


class CalculationBody(PanelBody[Calculation]):
    calculation_layout: CalculationLayout | None = None
    _highlight: Highlight | None = None
    _is_size_held = False  # whether the font size was carried over from an earlier frame

    @classmethod
    def paint_content(cls, painter: QPainter, content: Calculation, layout: BodyLayout) -> None:
        CalculationLayout(content, layout.rect, layout.style).paint(painter)

    def describe_content(self, content: Calculation, style: Style) -> str:
        return format_calculation(content, style.language)

    def set_layout(self, content: Calculation, layout: BodyLayout) -> None:
        super().set_layout(content, layout)
        self.calculation_layout = None

    def set_content(self, content: Calculation, highlight: Highlight | None) -> QRectF:
        document, previous = self.host.document, self.calculation_layout
        is_in_gesture, selected_row = (
            document.is_in_motion,
            document.scene.view.selected_row,
        )
        if highlight is None and selected_row is not None:
            highlight = RowHighlight((selected_row,))
        is_final_size_due = self._is_size_held and not is_in_gesture
        if previous is None or content is not self.content or is_final_size_due:
            arrangement = previous.arrangement if previous and is_in_gesture else None
            rect, style = self.layout.rect, self.layout.style
            self.calculation_layout = CalculationLayout(content, rect, style, arrangement)
            self.content, self._is_size_held = content, arrangement is not None
        elif highlight == self._highlight:
            return QRectF()
        self._highlight, margin = highlight, _HIGHLIGHT_MARGIN
        return self.layout.rect.adjusted(-margin, -margin, margin, margin)

    def paint_foreground(self, painter: QPainter) -> None:
        if self.calculation_layout:
            self.calculation_layout.paint(painter, self._highlight)

    def handle_hover(self, position: QPointF | None) -> HoverResult:
        if position is None or self.calculation_layout is None:
            return HoverResult()
        return HoverResult(highlight=self.calculation_layout.find_target(position))
