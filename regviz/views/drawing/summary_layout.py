"""Lays out and paints the summary bar: the typeset objective, the metrics and the verdict."""

from functools import lru_cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from regviz.figures.content import Summary
from regviz.views.drawing.style import Style

_FORMULA_SCALE = 17 / 24  # the files are typeset at 24 px


@lru_cache(maxsize=32)
def _load_formula(name: str, color: str) -> QSvgRenderer:
    source = (files("regviz.resources") / "formulas" / f"{name}.svg").read_text(encoding="utf-8")
    # Qt's "no stroke" is a pen without a brush, which PDF and SVG files get as a black outline.
    source = source.replace("<svg ", '<svg stroke="currentColor" stroke-opacity="0" ', 1)
    return QSvgRenderer(QByteArray(source.replace("currentColor", color).encode()))


class SummaryLayout:
    """The formula is left of the metrics, and in a wide bar also left of the sentence."""

    def __init__(self, summary: Summary, width: float, style: Style) -> None:
        self._style, self._width = style, width
        self._renderer = _load_formula(summary.formula, style.theme.roles["ink"])
        self._padding = padding = round(10 * min(style.scale, 1.4))
        self._formula_size = self._renderer.viewBoxF().size() * (_FORMULA_SCALE * style.scale)
        self._metrics_left = padding + self._formula_size.width() + 22 * style.scale
        self._is_wide = width - self._metrics_left > 900 * style.scale
        self._metric_lines = self._arrange_metrics(
            [style.tr(text) for text in summary.metrics], width - self._metrics_left - padding
        )
        self._sentence_left = self._metrics_left if self._is_wide else padding + 2
        self._sentence_lines = style.wrap_text(
            style.tr(summary.sentence), "body", width - self._sentence_left - padding
        )
        metrics_height = max(len(self._metric_lines), 1) * style.line_heights["title"]
        self._top_row_height = (
            metrics_height if self._is_wide else max(metrics_height, self._formula_size.height())
        )
        text_height = (
            self._top_row_height
            + 3
            + max(len(self._sentence_lines), 1) * style.line_heights["body"]
        )
        self.height = round(max(text_height, self._formula_size.height()) + 1.5 * padding)

    def paint_frame(self, painter: QPainter, height: float) -> None:
        style = self._style
        painter.setPen(style.get_pen("border", 1))
        painter.setBrush(style.get_color("paper"))
        painter.drawRoundedRect(QRectF(0.5, 0.5, self._width - 1, height - 1), 7, 7)
        center_y = height / 2 if self._is_wide else 0.75 * self._padding + self._top_row_height / 2
        size = self._formula_size
        self._renderer.render(
            painter,
            QRectF(self._padding + 2, center_y - size.height() / 2, size.width(), size.height()),
        )

    def paint_text(self, painter: QPainter) -> None:
        style, top = self._style, 0.75 * self._padding
        metrics_top = (
            top + (self._top_row_height - len(self._metric_lines) * style.line_heights["title"]) / 2
        )
        for index, line in enumerate(self._metric_lines):
            for left, text in line:
                style.draw_text(
                    painter,
                    self._metrics_left + left,
                    metrics_top + index * style.line_heights["title"],
                    text,
                    "title",
                    "accent",
                )
        style.draw_text_lines(
            painter,
            self._sentence_left,
            top + self._top_row_height + 3,
            self._sentence_lines,
            "body",
            "ink",
        )

    def _arrange_metrics(
        self, texts: list[str], available_width: float
    ) -> list[list[tuple[float, str]]]:
        """Align `texts` to a grid, so that a change of one's width rarely moves the next."""
        style, lines, left = self._style, list[list[tuple[float, str]]](), available_width
        for text in texts:
            text = style.elide_text(text, "title", available_width)
            width, grid_step = style.measure_width(text, "title"), 24 * style.scale
            if left + width > available_width:
                lines.append([])
                left = 0
            lines[-1].append((left, text))
            left += (width + 14 * style.scale) // grid_step * grid_step + grid_step
        return lines
