"""The fonts, colors, pens and text metrics of one theme, language and scale."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from PySide6.QtCore import QByteArray, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPen,
    QStaticText,
    QTextLayout,
    QTextOption,
)

from regviz.figures.marks import Color
from regviz.i18n import Language, Text, translate_text
from regviz.views.theme import Theme

FontRole = Literal["small", "label", "title", "body", "heading"]

# Pixel size at scale 1, and whether the font is bold.
_FONT_SPECS: dict[FontRole, tuple[int, bool]] = {
    "small": (12, False),
    "label": (12, True),
    "title": (13, True),
    "body": (14, False),
    "heading": (20, True),
}
# Vietnamese stacks two diacritics on a capital, which exceeds the font's own line height.
_LINE_HEIGHT_FACTOR = 1.36


@cache
def _load_fonts() -> None:
    for file in (files("regviz.resources") / "fonts").iterdir():
        QFontDatabase.addApplicationFontFromData(QByteArray(file.read_bytes()))


def create_font(pixel_size: int, bold: bool = False) -> QFont:
    _load_fonts()
    font = QFont("Inter")
    font.setPixelSize(pixel_size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text has the same width on every device, so one layout serves screens and files.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter's contextual alternates rewrite text such as "3x4", and drop minus signs from PDF text.
    font.setFeature(QFont.Tag("calt"), 0)
    return font


class Style:
    """Compared by identity, so obtain instances from `get_style`."""

    def __init__(self, theme: Theme, language: Language, scale: float) -> None:
        self.theme, self.language, self.scale = theme, language, scale
        self.fonts = {
            role: create_font(round(size * scale), bold)
            for role, (size, bold) in _FONT_SPECS.items()
        }
        self._metrics = {role: QFontMetricsF(font) for role, font in self.fonts.items()}
        self.line_heights = {
            role: round(_LINE_HEIGHT_FACTOR * font.pixelSize()) for role, font in self.fonts.items()
        }
        self._text_offsets = {
            role: (self.line_heights[role] - metrics.height()) / 2
            for role, metrics in self._metrics.items()
        }
        self.get_color = lru_cache(maxsize=512)(self._create_color)
        self.get_pen = lru_cache(maxsize=512)(self._create_pen)
        self.measure_width = lru_cache(maxsize=2048)(self._measure_width)
        self.wrap_text = lru_cache(maxsize=256)(self._wrap_text)
        self._get_static_text = lru_cache(maxsize=512)(self._create_static_text)

    def tr(self, text: Text | None) -> str:
        return "" if text is None else translate_text(text, self.language)

    def draw_text(
        self, painter: QPainter, x: float, top: float, text: str, role: FontRole, color: Color
    ) -> None:
        """Draw one line of plain text in a box of height `line_heights[role]`."""
        painter.setFont(self.fonts[role])
        painter.setPen(self.get_color(color))
        position = QPointF(x, round(top + self._text_offsets[role]))
        painter.drawStaticText(position, self._get_static_text(text, role))

    def draw_text_lines(
        self,
        painter: QPainter,
        x: float,
        top: float,
        lines: tuple[str, ...],
        role: FontRole,
        color: Color,
    ) -> None:
        for index, line in enumerate(lines):
            self.draw_text(painter, x, top + index * self.line_heights[role], line, role, color)

    def elide_text(self, text: str, role: FontRole, width: float) -> str:
        if self.measure_width(text, role) <= width:
            return text
        return self._metrics[role].elidedText(text, Qt.TextElideMode.ElideRight, width)

    def elide_names(self, names: list[str], role: FontRole, width: float) -> list[str]:
        """Elide `names`, first reducing `column: level` to the level if that stays unambiguous."""
        levels = [name.partition(": ")[2] or name for name in names]
        if len(set(levels)) == len(names) and any(
            name != level and self.measure_width(name, role) > width
            for name, level in zip(names, levels, strict=True)
        ):
            names = levels
        return [self.elide_text(name, role, width) for name in names]

    def _create_color(self, color: Color, alpha: float = 1.0) -> QColor:
        series = self.theme.series
        if isinstance(color, str) and color.startswith("series-"):
            color = int(color.removeprefix("series-"))
        result = QColor(
            self.theme.roles[color] if isinstance(color, str) else series[color % len(series)]
        )
        result.setAlphaF(alpha)
        return result

    def _create_pen(self, color: Color, width: float, alpha: float = 1.0) -> QPen:
        pixel_width = width * self.scale * self.theme.line_width_factor
        if width == 1 and pixel_width < 1.5:
            pixel_width = 1.0  # Qt draws this width several times faster than slightly larger ones
        return QPen(
            self.get_color(color, alpha),
            pixel_width,
            Qt.PenStyle.SolidLine,
            Qt.PenCapStyle.FlatCap,
            Qt.PenJoinStyle.RoundJoin,
        )

    def _measure_width(self, text: str, role: FontRole) -> float:
        return self._metrics[role].horizontalAdvance(text)

    def _wrap_text(self, text: str, role: FontRole, width: float) -> tuple[str, ...]:
        """Break `text` into lines of at most `width` pixels."""
        return tuple(
            line
            for paragraph in text.splitlines()
            for line in self._iter_wrapped_lines(paragraph, role, width)
        )

    def _iter_wrapped_lines(self, paragraph: str, role: FontRole, width: float) -> Iterator[str]:
        if not paragraph or self.measure_width(paragraph, role) <= width:
            yield paragraph
            return
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(paragraph, self.fonts[role])
        layout.setTextOption(option)
        # Qt's text positions count UTF-16 code units.
        encoded = paragraph.encode("utf-16-le", "replace")
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start, stop = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
            yield encoded[start:stop].decode("utf-16-le", "replace").rstrip(" ")
        layout.endLayout()

    def _create_static_text(self, text: str, _role: FontRole) -> QStaticText:
        """`_role` is part of the cache key, because a static text caches one font's layout."""
        static_text = QStaticText(text.replace("\n", " "))
        static_text.setTextFormat(Qt.TextFormat.PlainText)
        return static_text


@lru_cache(maxsize=8)
def get_style(theme: Theme, language: Language, scale: float) -> Style:
    return Style(theme, language, scale)
