"""The items of one figure in a graphics scene: view box, axes, marks and labels."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from regviz.figures.content import Figure
from regviz.figures.marks import CurveLabels, Label, Mark
from regviz.state.dataset import AxisLimits
from regviz.views.drawing.style import Style
from regviz.views.plotting.axis_item import TICK_TEXT_GAP, PlotAxisItem
from regviz.views.plotting.label_item import LabelItem
from regviz.views.plotting.label_placement import (
    CURVE_LABEL_GAP,
    TEXT_PADDING,
    Choices,
    LabelPlacer,
    PlacedLabel,
    get_curve_label_texts,
)
from regviz.views.plotting.mark_layer import MarkLayer
from regviz.views.plotting.render_context import RenderContext
from regviz.views.plotting.ticks import compute_ticks, count_tick_rows
from regviz.views.plotting.transform import PlotTransform
from regviz.views.plotting.view_box import PlotViewBox

_MIN_PLOT_SIDE = 10
_TYPICAL_Y_AXIS_WIDTH = 60  # pixels at scale 1; the actual width depends on the plot's height
_LAYER_Z_STEP = 100_000
# During a gesture, labels follow their anchors and look for free space only at this interval.
_LABEL_SEARCH_INTERVAL_SECONDS = 0.15


class Plot:
    """Call `set_layout`, then `set_figure` for each figure that has the same axes.

    On screen, the scene skips the axes, and static marks that have stayed the same for two
    frames. `paint_cached_items` paints those into the panel's background pixmap.
    """

    context: RenderContext

    def __init__(self, scene: QGraphicsScene, is_export: bool = False) -> None:
        self._is_export = is_export
        self.view_box = PlotViewBox()
        self._axes = [PlotAxisItem(side, self.view_box) for side in ("left", "bottom")]
        self._static_layer, self._dynamic_layer, self._overlay_layer = (
            MarkLayer(self.view_box, index * _LAYER_Z_STEP) for index in range(3)
        )
        self._static_labels: list[PlacedLabel] = []
        self._label_item = LabelItem()
        self._label_choices: Choices = []
        self._label_search_time = -math.inf
        self._are_labels_provisional = False
        self._top_level_items: list[QGraphicsItem] = [self.view_box, *self._axes, self._label_item]
        for item in self._top_level_items:
            scene.addItem(item)
        for axis in self._axes:
            axis.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents, not is_export)
        self._rect, self._axis_titles = QRectF(), ("", "")

    @property
    def labels(self) -> Sequence[PlacedLabel]:
        return self._label_item.labels

    @property
    def cached_marks(self) -> Sequence[Mark]:
        return self._static_layer.marks if self._static_layer.is_cached else ()

    def set_visible(self, is_visible: bool) -> None:
        for item in self._top_level_items:
            item.setVisible(is_visible)

    def set_layout(
        self,
        figure: Figure,
        rect: QRectF,
        style: Style,
        zoom: AxisLimits | None,
        device_scale: float,
    ) -> None:
        """Fit the plot, its ticks and its axis titles into `rect`."""
        self._rect = rect
        x_title, y_title = self._axis_titles = style.tr(figure.x.label), style.tr(figure.y.label)
        line_height, gap = style.line_heights["small"], TICK_TEXT_GAP * style.scale
        row_count = count_tick_rows(
            figure.x, rect.width() - _TYPICAL_Y_AXIS_WIDTH * style.scale, style
        )
        x_tick_height = row_count * line_height + bool(row_count) * gap / 2
        top = round(rect.top() + gap)
        bottom = round(rect.bottom() - x_tick_height - bool(x_title) * line_height)
        height = max(bottom - top, _MIN_PLOT_SIDE)
        y_title_right = rect.left() + bool(y_title) * (line_height + gap / 2)
        y_tick_width = 20 * style.scale
        # The y ticks determine the plot's width, which with equal scales determines the y ticks.
        for _ in range(3):
            left = round(y_title_right + y_tick_width + gap)
            width = max(round(rect.right() - gap) - left, _MIN_PLOT_SIDE)
            limits = zoom or _widen_for_labels(figure, width, height, style)
            self.view_box.set_view(QRectF(left, top, width, height), limits, figure.equal_axes)
            limits = self.view_box.limits
            y_ticks = compute_ticks(figure.y, *limits[2:], height, False, style)
            text_width = max((style.measure_width(text, "small") for _, text in y_ticks), default=0)
            if text_width <= y_tick_width:
                break
            y_tick_width = text_width
        self.view_box.updateMatrix()
        transform = PlotTransform(left, top, left + width, top + height, limits)
        self.context = RenderContext(transform, style, device_scale, self._is_export)
        x_ticks = compute_ticks(figure.x, *limits[:2], width, True, style, max(row_count, 1))
        text_bounds, has_line = rect.adjusted(0, 0, gap, 0), figure.y.tick_labels is None
        for item, ticks, axis in zip(
            self._axes, (y_ticks, x_ticks), (figure.y, figure.x), strict=True
        ):
            item.configure(ticks, self.context, text_bounds, axis.tick_labels is None, has_line)

    def set_figure(
        self, figure: Figure, highlighted_feature: int | None = None, is_in_gesture: bool = False
    ) -> bool:
        """Update the items and place the labels. Return whether the plot needs repainting."""
        if highlighted_feature != self.context.highlighted_feature:
            self.context = replace(self.context, highlighted_feature=highlighted_feature)
        context, static, dynamic = self.context, self._static_layer, self._dynamic_layer
        is_static_changed = static.set_marks(figure.static_marks, context)
        is_dynamic_changed = dynamic.set_marks(figure.marks, context)
        if is_static_changed:
            placer = LabelPlacer(context, [static.obstacles])
            placer.place_curve_labels(figure.static_marks)
            self._static_labels = placer.labels
        elif is_dynamic_changed:
            static.set_cached(not self._is_export)
        elif is_in_gesture or not self._are_labels_provisional:
            return False
        self._place_labels(figure, is_in_gesture)
        return True

    def _place_labels(self, figure: Figure, is_in_gesture: bool) -> None:
        now = time.monotonic()
        is_recent = now - self._label_search_time < _LABEL_SEARCH_INTERVAL_SECONDS
        self._are_labels_provisional = is_in_gesture and is_recent
        if not self._are_labels_provisional:
            self._label_search_time, self._label_choices = now, []
        obstacles = [self._static_layer.obstacles, self._dynamic_layer.obstacles]
        placer = LabelPlacer(self.context, obstacles, self._static_labels, self._label_choices)
        placer.place_curve_labels(figure.marks)
        placer.place_labels((*figure.marks, *figure.static_marks))
        self._label_choices = placer.choices
        self._label_item.set_labels(self._static_labels + placer.labels, self.context)

    def set_overlay(self, marks: Sequence[Mark]) -> bool:
        """Show `marks` above the figure. Return whether the plot needs repainting."""
        return self._overlay_layer.set_marks(marks, self.context)

    def paint_cached_items(self, painter: QPainter, widget: QWidget) -> None:
        """Have the items that the scene skips paint themselves. `widget` gives the pixel ratio."""
        static_items = self._static_layer.items if self._static_layer.is_cached else []
        option = QStyleOptionGraphicsItem()
        for item in (*self._axes, *static_items):
            painter.save()
            if item not in self._axes:
                painter.setClipRect(self.context.transform.rect.toRect())
            painter.setTransform(item.sceneTransform())
            item.paint(painter, option, widget)
            painter.restore()

    def paint_axis_titles(self, painter: QPainter) -> None:
        rect, center = self._rect, self.context.transform.rect.center()
        x_title, y_title = self._axis_titles
        top = rect.bottom() - self.context.style.line_heights["small"]
        self._paint_title(painter, x_title, center.x(), top, rect.left(), rect.right())
        painter.save()
        painter.rotate(-90)
        self._paint_title(painter, y_title, -center.y(), rect.left(), -rect.bottom(), -rect.top())
        painter.restore()

    def _paint_title(
        self, painter: QPainter, title: str, center: float, top: float, start: float, end: float
    ) -> None:
        style = self.context.style
        title = style.elide_text(title, "small", end - start)
        width = style.measure_width(title, "small")
        left = max(min(center - width / 2, end - width), start)
        style.draw_text(painter, left, top, title, "small", "ink")


def _widen_for_labels(figure: Figure, width: float, height: float, style: Style) -> AxisLimits:
    """Return the figure's limits, widened so that curve names and bar values fit."""
    left, right, bottom, top = figure.axis_limits
    tips: dict[str, list[float]] = {"over": [], "under": []}
    for mark in (*figure.static_marks, *figure.marks):
        if isinstance(mark, CurveLabels) and mark.texts and left <= mark.x <= right:
            texts = get_curve_label_texts(mark, style, width)
            text_width = max(style.measure_width(text, "label") for text in texts)
            margin = text_width + 2 * TEXT_PADDING + (CURVE_LABEL_GAP + 2) * style.scale
            ratio = margin / max(width - margin, width / 2)
            if mark.side == "left":
                left = min(left, mark.x - ratio * (right - mark.x))
            else:
                right = max(right, mark.x + ratio * (mark.x - left))
        elif isinstance(mark, Label) and mark.side in ("over", "under"):
            tips[mark.side].append(float(np.ravel(mark.y)[0]))
    if (tips["over"] or tips["under"]) and bottom < top:
        # Solve for the range of which one line of text at each end is this fraction.
        fraction = min(1.3 * style.line_heights["label"] / height, 0.3)
        low, high = min(tips["under"], default=bottom), max(tips["over"], default=top)
        end_count = bool(tips["over"]) + bool(tips["under"])
        margin = fraction * max(top - bottom, (high - low) / (1 - end_count * fraction))
        bottom = min(bottom, low - margin) if tips["under"] else bottom
        top = max(top, high + margin) if tips["over"] else top
    return left, right, bottom, top
