"""Lays out and paints a scene's text: above the panels, when presenting and in handouts."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from regviz.state.lecture import SceneText
from regviz.views.drawing.paragraphs import TextLine, paint_lines, wrap_paragraphs
from regviz.views.drawing.style import FontRole, Style


class _TextBlock(NamedTuple):
    left: float
    top: float
    lines: tuple[TextLine, ...]
    role: FontRole
    color: str


class SceneTextLayout:
    """Reserves the height of a hidden answer, so that revealing it moves nothing."""

    def __init__(
        self,
        scene_text: SceneText,
        width: float,
        style: Style,
        is_revealed: bool,
        reserved_width: float = 0,
    ) -> None:
        """`reserved_width` is left empty to the right of the title."""
        self._style = style
        self._blocks: list[_TextBlock] = []
        self._bottom = 0.0
        gap, indent = round(4 * style.scale), round(11 * style.scale)
        self._add_block(
            scene_text.title,
            2,
            width - reserved_width - indent * bool(reserved_width),
            "heading",
            "ink",
        )
        self._add_block(scene_text.text, 2, width, "body", "ink")
        question_top = self._bottom = self._bottom + gap * bool(self._blocks)
        self._add_block(scene_text.question, indent, width, "body", "accent")
        question_bottom, visible_block_count = self._bottom, len(self._blocks)
        self._add_block(scene_text.answer, indent, width, "body", "ink")
        self._bar_rect = QRectF(
            2,
            question_top,
            3 * style.scale,
            (self._bottom if is_revealed else question_bottom) - question_top,
        )
        self.height = round(
            self._bottom if self._bottom > question_top else max(question_top - gap, 0)
        )
        if not is_revealed:
            del self._blocks[visible_block_count:]

    def paint(self, painter: QPainter) -> None:
        if self._bar_rect.height():
            painter.fillRect(self._bar_rect, self._style.get_color("accent"))
        for block in self._blocks:
            paint_lines(painter, *block, self._style)

    def _add_block(
        self,
        text: str,
        left: float,
        right: float,
        role: FontRole,
        color: str,
    ) -> None:
        style, width = self._style, right - left - 2
        lines = wrap_paragraphs(text.strip(), role, width, style)
        if lines:
            self._blocks.append(_TextBlock(left, self._bottom, lines, role, color))
            self._bottom += sum(line.height for line in lines)
