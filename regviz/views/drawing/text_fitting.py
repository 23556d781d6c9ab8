"""Fit a scene's text into a given area, with columns and smaller fonts before any truncation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from regviz.state.lecture import SceneText
from regviz.views.drawing.scene_text_layout import SceneTextLayout
from regviz.views.drawing.style import Style

MIN_SCREEN_SCALE = 0.72  # the body font is then 10 px
_SHRINK_FACTOR = 0.88
_COLUMN_GAP = 16  # pixels at scale 1
_MAX_TITLE_FRACTION = 0.4  # of the available height; a taller title shrinks with the body
_COLUMN_ARRANGEMENTS = (
    (("text", "question", "answer"),),
    (("text",), ("question", "answer")),
    (("text", "question"), ("answer",)),
    (("text",), ("question",), ("answer",)),
)
_TEXT_SLIDE_SCALE_AT_1080P = 3.2
_TEXT_SLIDE_MARGIN_FRACTION = 0.09

# Separate from `get_style`, whose callers compare its results by identity.
_get_scaled_style = lru_cache(maxsize=32)(Style)


@dataclass(frozen=True)
class FittedText:
    parts: tuple[tuple[QPointF, SceneTextLayout], ...]  # the title, then the columns
    height: int
    body_style: Style
    is_truncated: bool = False
    rule_rect: QRectF | None = None  # the line below the title of a text-only slide

    def paint(self, painter: QPainter) -> None:
        if self.rule_rect:
            painter.fillRect(self.rule_rect, self.body_style.get_color("accent"))
        for offset, layout in self.parts:
            painter.translate(offset)
            layout.paint(painter)
            painter.translate(-offset)


@dataclass(frozen=True)
class TextFitter:
    """The area and style of a text. A hidden answer's space is reserved."""

    width: float
    max_height: float
    style: Style
    is_revealed: bool
    corner_width: float = 0  # kept free beside the title
    title_gap: float = 0
    min_scale: float = MIN_SCREEN_SCALE

    def fit_text(self, text: SceneText) -> FittedText:
        """Return the largest layout that fits, or else the smallest with its fields truncated."""
        scales = [self.style.scale]
        while scales[-1] > self.min_scale:
            scales.append(max(round(scales[-1] * _SHRINK_FACTOR, 2), self.min_scale))
        # A slightly smaller font is easier to read than columns.
        for group in (scales[:2], *([scale] for scale in scales[2:])):
            if fitted := self._find_layout(text, group):
                return fitted
        length = max(map(len, vars(text).values()))
        while length := length * 3 // 4:
            if fitted := self._find_layout(_truncate_fields(text, length), scales[-1:]):
                return replace(fitted, is_truncated=True)
        return replace(self._create_layout(SceneText(), [], scales[-1]), is_truncated=True)

    def _find_layout(self, text: SceneText, scales: list[float]) -> FittedText | None:
        layouts = (
            self._create_layout(text, columns, scale)
            for columns in _split_into_columns(text)
            for scale in scales
        )
        return next((layout for layout in layouts if layout.height <= self.max_height), None)

    def _create_layout(self, text: SceneText, columns: list[SceneText], scale: float) -> FittedText:
        style = self.style
        if scale != style.scale:
            style = _get_scaled_style(style.theme, style.language, scale)
        title = self._create_title_layout(text, self.style)
        if title.height > _MAX_TITLE_FRACTION * self.max_height:
            title = self._create_title_layout(text, style)
        top = max(title.height, self.style.line_heights["heading"] * bool(self.corner_width))
        top += round(self.title_gap) if top and columns else 0
        gap = _COLUMN_GAP * scale
        stride = (self.width + gap) // max(len(columns), 1)
        layouts = [
            SceneTextLayout(column, stride - gap, style, self.is_revealed) for column in columns
        ]
        parts = [(QPointF(index * stride, top), layout) for index, layout in enumerate(layouts)]
        height = round(top + max((layout.height for layout in layouts), default=0))
        return FittedText(((QPointF(), title), *parts), height, style)

    def _create_title_layout(self, text: SceneText, style: Style) -> SceneTextLayout:
        title = SceneText(title=text.title)
        return SceneTextLayout(title, self.width, style, False, self.corner_width)


def fit_text_slide(
    text: SceneText, size: QSize, style: Style, is_revealed: bool, min_scale: float
) -> FittedText:
    """Lay out a text-only scene, in large type with wide margins, on an area of `size`."""
    size_ratio = math.sqrt(size.width() * size.height() / (1920 * 1080))
    scale = max(round(_TEXT_SLIDE_SCALE_AT_1080P * size_ratio, 1), min_scale)
    margin = QPointF((size * _TEXT_SLIDE_MARGIN_FRACTION).width(), size.height() // 8)
    fitter = TextFitter(
        size.width() - 2 * margin.x(),
        size.height() - 1.6 * margin.y(),
        _get_scaled_style(style.theme, style.language, scale),
        is_revealed,
        title_gap=round(22 * scale),
        min_scale=min_scale,
    )
    fitted = fitter.fit_text(text)
    title_height = fitted.parts[0][1].height
    if len(fitted.parts) == 1:  # a title alone is a section heading
        margin.setY((0.9 * size.height() - title_height) // 2)
    rule_rect = QRectF(2, title_height + 6 * scale, 40 * scale, 2 * scale).translated(margin)
    return replace(
        fitted,
        parts=tuple((offset + margin, layout) for offset, layout in fitted.parts),
        rule_rect=rule_rect if title_height else None,
    )


def _split_into_columns(text: SceneText) -> Iterator[list[SceneText]]:
    """Yield each way to distribute the fields below the title, fewest columns first."""
    for arrangement in _COLUMN_ARRANGEMENTS:
        columns = [
            SceneText(**{name: getattr(text, name).strip() for name in names})
            for names in arrangement
        ]
        if SceneText() not in columns or len(columns) == 1:
            yield [column for column in columns if column != SceneText()]


def _truncate_fields(text: SceneText, max_length: int) -> SceneText:
    return SceneText(
        **{
            name: _truncate_field(value, max_length) if len(value) > max_length else value
            for name, value in vars(text).items()
        }
    )


def _truncate_field(value: str, max_length: int) -> str:
    """Cut at a space where there is one, because part of a number would be a wrong number."""
    return f"{value[: max_length + 1].rsplit(' ', 1)[0]} …"
