"""The layout and painting of a panel's border, title, subtitle and caption."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from regviz.i18n import Text
from regviz.views.drawing.style import Style

_PADDING = 10
_CORNER_RADIUS = 7
_MAX_SUBTITLE_LINE_COUNT = 2
_MIN_BODY_LINE_COUNT = 8  # a caption is omitted if it would leave the body less


def get_content_text(content: object, name: str) -> Text | None:
    """Return the optional text attribute `name` (subtitle, caption or hint) of any content."""
    return getattr(content, name, None)


class PanelFrame:
    def __init__(
        self, rect: QRectF, title: Text, content: object, style: Style, shows_caption: bool
    ) -> None:
        self.rect, self.style = rect, style
        padding, line_height = round(_PADDING * min(style.scale, 1.4)), style.line_heights["small"]
        inner = rect.adjusted(padding, 0.7 * padding, -padding, -0.6 * padding)
        left, width = inner.left(), inner.width()
        self._title = style.elide_text(style.tr(title), "title", width - 20 * style.scale)
        self.header_rect = QRectF(left, inner.top(), width, style.line_heights["title"])
        side = self.header_rect.height()
        self.maximize_button_rect = QRectF(inner.right() - side, inner.top(), side, side)
        self.subtitle_rect = QRectF(left, self.header_rect.bottom(), width, 0)
        self.subtitle_line_count = self.count_subtitle_lines(content)
        self.subtitle_rect.setHeight(self.subtitle_line_count * line_height)
        caption = get_content_text(content, "caption") if shows_caption else None
        self._caption_lines = style.wrap_text(style.tr(caption), "small", width)
        line_count = self.subtitle_line_count + len(self._caption_lines) + _MIN_BODY_LINE_COUNT
        if inner.height() < line_count * line_height:
            self._caption_lines = ()  # the header's tooltip still has the caption
        caption_height = len(self._caption_lines) * line_height + 4 * bool(self._caption_lines)
        self.body_rect = QRectF(inner)
        self.body_rect.setTop(round(self.subtitle_rect.bottom() + 2))
        self.body_rect.setBottom(inner.bottom() - caption_height)

    def count_subtitle_lines(self, content: object) -> int:
        return min(len(self._wrap_subtitle(content)), _MAX_SUBTITLE_LINE_COUNT)

    def paint(self, painter: QPainter) -> None:
        """Paint the parts that change only with the layout."""
        style, header, body = self.style, self.header_rect, self.body_rect
        painter.setPen(style.get_pen("border", 1))
        painter.setBrush(style.get_color("paper"))
        outline = self.rect.adjusted(0.5, 0.5, -0.5, -0.5)
        painter.drawRoundedRect(outline, _CORNER_RADIUS, _CORNER_RADIUS)
        style.draw_text(painter, header.left(), header.top(), self._title, "title", "ink")
        style.draw_text_lines(
            painter, body.left(), body.bottom() + 4, self._caption_lines, "small", "muted"
        )

    def paint_subtitle(self, painter: QPainter, content: object) -> None:
        style, rect, count = self.style, self.subtitle_rect, self.subtitle_line_count
        lines = self._wrap_subtitle(content)
        if len(lines) > count > 0:
            last_line = style.elide_text(" ".join(lines[count - 1 :]), "small", rect.width())
            lines = (*lines[: count - 1], last_line)
        style.draw_text_lines(painter, rect.left(), rect.top(), lines[:count], "small", "muted")

    def paint_controls(self, painter: QPainter, mouse_hint: Text | None) -> None:
        """Paint the maximize button, and the mouse hint if it fits beside the title."""
        style, button = self.style, self.maximize_button_rect
        hint = style.tr(mouse_hint)
        left = button.left() - 4 - style.measure_width(hint, "small")
        title_right = self.header_rect.left() + style.measure_width(self._title, "title")
        if left > title_right + 10 * style.scale:
            top = self.header_rect.bottom() - style.line_heights["small"]
            style.draw_text(painter, left, top, hint, "small", "muted")
        inset = 0.22 * button.width()
        icon = button.adjusted(inset, inset, -inset, -inset)
        length = 0.45 * icon.width()
        painter.setPen(style.get_pen("axis", 1.4))
        for x, y, step in (
            (icon.right(), icon.top(), -length),
            (icon.left(), icon.bottom(), length),
        ):
            painter.drawLines([QLineF(x, y, x + step, y), QLineF(x, y, x, y - step)])

    def paint_focus_outline(self, painter: QPainter) -> None:
        painter.setPen(self.style.get_pen("accent", 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self.rect.adjusted(1, 1, -1, -1), _CORNER_RADIUS, _CORNER_RADIUS)

    def _wrap_subtitle(self, content: object) -> tuple[str, ...]:
        subtitle = self.style.tr(get_content_text(content, "subtitle"))
        return self.style.wrap_text(subtitle, "small", self.subtitle_rect.width())
