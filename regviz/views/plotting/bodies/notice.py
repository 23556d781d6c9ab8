"""Shows a centered message in place of a figure."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from regviz.analysis.unavailable import Notice
from regviz.views.plotting.bodies.base import BodyLayout, PanelBody

_MAX_LINE_WIDTH = 380  # pixels at scale 1


class NoticeBody(PanelBody[Notice]):
    @classmethod
    def paint_content(cls, painter: QPainter, content: Notice, layout: BodyLayout) -> None:
        style, center = layout.style, layout.rect.center()
        lines, line_height = _wrap_message(content, layout), style.line_heights["body"]
        top = center.y() - (len(lines) + 2 * bool(content.action)) * line_height / 2
        for index, line in enumerate(lines):
            left = center.x() - style.measure_width(line, "body") / 2
            style.draw_text(painter, left, top + index * line_height, line, "body", "muted")

    def position_action_button(self, button_rect: QRect) -> None:
        rect, line_height = self.layout.rect, self.layout.style.line_heights["body"]
        line_count = len(_wrap_message(self.content, self.layout))
        button_rect.moveCenter(rect.center().toPoint())
        top = rect.center().y() + (line_count - 1) * line_height / 2
        button_rect.moveTop(int(min(top, rect.bottom() - button_rect.height())))


def _wrap_message(notice: Notice, layout: BodyLayout) -> tuple[str, ...]:
    style = layout.style
    width = min(0.92 * layout.rect.width(), _MAX_LINE_WIDTH * style.scale)
    return style.wrap_text(style.tr(notice.message), "body", width)
