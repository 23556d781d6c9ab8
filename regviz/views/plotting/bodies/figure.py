"""Shows a figure through pyqtgraph items, and converts input on it into edits."""

import math
from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsScene

from regviz.figures.content import Figure
from regviz.figures.highlights import DirectionHighlight, Highlight, RowHighlight
from regviz.figures.marks import CurveLabels, Mark, Scatter
from regviz.state.dataset import AxisLimits
from regviz.state.edits import Edit, set_zoom
from regviz.state.scene import Scene
from regviz.views.plotting import gestures, hit_testing
from regviz.views.plotting.bodies.base import (
    BodyHost,
    BodyLayout,
    HoverResult,
    LayoutKeys,
    PanelBody,
)
from regviz.views.plotting.plot import Plot
from regviz.views.plotting.readout import (
    Readout,
    create_drag_readout,
    find_hover_readout,
    paint_readout,
)
from regviz.views.plotting.transform import PlotTransform

_KEY_ZOOM_FACTOR = 0.8
_KEY_PAN_FRACTION = 0.1  # of the visible range


@cache
def _get_export_plot() -> tuple[QGraphicsScene, Plot]:
    """Return the scene and the plot that all exports reuse. Only for the GUI thread."""
    scene = QGraphicsScene(QApplication.instance())
    scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
    return scene, Plot(scene, is_export=True)


class FigureBody(PanelBody[Figure]):
    def __init__(self, host: BodyHost) -> None:
        super().__init__(host)
        self.plot = Plot(host.view.scene())
        self.readout: Readout | None = None
        self._dragged_row: int | None = None
        self._selection: tuple[object, tuple[Mark, ...]] = (None, ())

    @classmethod
    def paint_content(cls, painter: QPainter, content: Figure, layout: BodyLayout) -> None:
        scene, plot = _get_export_plot()
        plot.set_layout(content, *layout, math.sqrt(abs(painter.transform().determinant())))
        plot.set_figure(content)
        margin = 10 * layout.style.scale  # tick texts extend beyond the body
        rect = QRectF(layout.rect.adjusted(-margin, -margin, margin, margin).toAlignedRect())
        scene.render(painter, rect, rect)
        plot.paint_axis_titles(painter)

    @property
    def transform(self) -> PlotTransform:
        return self.plot.context.transform

    @property
    def _hit_radius(self) -> float:
        return hit_testing.HIT_RADIUS * self.layout.style.scale

    def get_layout_keys(self, content: Figure) -> LayoutKeys:
        axes = [
            (axis.label, axis.is_log, axis.linear_width, axis.tick_labels)
            for axis in (content.x, content.y)
        ]
        curve_labels = [
            (mark.x, mark.texts)
            for mark in (*content.static_marks, *content.marks)
            if isinstance(mark, CurveLabels)
        ]
        return LayoutKeys((axes, content.equal_axes), (content.axis_limits, curve_labels))

    def set_layout(self, content: Figure, layout: BodyLayout) -> None:
        super().set_layout(content, layout)
        self.plot.set_layout(content, *layout, self.host.view.devicePixelRatioF())
        self.readout = None

    def set_content(self, content: Figure, highlight: Highlight | None) -> QRectF:
        previous_readout = self.readout
        is_in_gesture = self.host.document.is_in_motion
        if content is not self.content:
            self.content, self.readout = content, None
        if self._dragged_row is not None and content.points:
            point = content.points.locate(self.host.document.scene, self._dragged_row)
            self.readout = create_drag_readout(*point, self.layout.style)
        feature = highlight if isinstance(highlight, int) else None
        is_changed = self.plot.set_figure(content, feature, is_in_gesture)
        overlay = (*self._get_selection_marks(), *self._create_highlight_marks(highlight))
        is_changed |= self.plot.set_overlay(overlay)
        return self.transform.rect if is_changed or self.readout != previous_readout else QRectF()

    def set_visible(self, is_visible: bool) -> None:
        self.plot.set_visible(is_visible)

    def get_background_key(self) -> object:
        return self.plot.cached_marks

    def paint_background(self, painter: QPainter) -> None:
        self.plot.paint_axis_titles(painter)
        self.plot.paint_cached_items(painter, self.host.view)

    def paint_foreground(self, painter: QPainter) -> None:
        if self.readout:
            paint_readout(painter, self.readout, self.transform, self.layout.style)

    def position_action_button(self, button_rect: QRect) -> None:
        button_rect.moveTopRight(self.transform.rect.topRight().toPoint())

    def handle_press(self, position: QPointF, button: Qt.MouseButton) -> gestures.Drag | None:
        document, target = self.host.document, (self.transform, position, self._hit_radius)
        self._set_readout(None)
        if button == Qt.MouseButton.MiddleButton:
            return self._create_pan_drag(position)
        if button == Qt.MouseButton.LeftButton:
            return gestures.create_drag(document.scene, self.content, *target)
        if (
            button == Qt.MouseButton.RightButton
            and self.host.is_content_current()
            and (edit := gestures.find_removal_edit(self.content, *target))
        ):
            document.edit(edit)
        return None

    def set_active_drag(self, drag: gestures.Drag | None) -> None:
        self._dragged_row = drag.row if drag else None
        self._set_readout(None)

    def handle_hover(self, position: QPointF | None) -> HoverResult:
        figure, transform, radius = self.content, self.transform, self._hit_radius
        if position is None or not transform.rect.contains(position):
            self._set_readout(None)
            return HoverResult()
        target = (figure, transform, position, radius)
        self._set_readout(find_hover_readout(*target, self.layout.style))
        cursor = Qt.CursorShape.ArrowCursor
        if hit_testing.find_point(*target) is not None or hit_testing.find_handle(*target):
            cursor = Qt.CursorShape.OpenHandCursor
        elif figure.points and figure.points.add:
            cursor = Qt.CursorShape.CrossCursor
        elif figure.scrub:
            cursor = Qt.CursorShape.PointingHandCursor
        feature = hit_testing.find_feature(figure, transform, self.plot.labels, position, radius)
        return HoverResult(cursor, feature)

    def handle_zoom(self, factor: float, center: QPointF) -> None:
        data_center = self.transform.map_to_data(center)
        limits = self.plot.view_box.compute_zoomed_limits(factor, data_center)
        self.host.document.edit(lambda scene: set_zoom(scene, self.host.panel_id, limits))

    def find_key_edit(self, event: QKeyEvent) -> Edit | None:
        if limits := self._compute_key_limits(event):
            return lambda scene: set_zoom(scene, self.host.panel_id, limits)
        if not (self.content.points or self.host.is_content_current()):
            return None  # a handle's position is stale
        return gestures.find_key_edit(event, self.host.document.scene, self.content, self.transform)

    def _compute_key_limits(self, event: QKeyEvent) -> AxisLimits | None:
        """Return the limits after Z or Shift+Z, which zoom, or Ctrl+Shift+arrow, which pans."""
        view_box, transform, modifiers = self.plot.view_box, self.transform, event.modifiers()
        shift, control = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
        if event.key() == Qt.Key.Key_Z and not modifiers & control:
            factor = 1 / _KEY_ZOOM_FACTOR if modifiers & shift else _KEY_ZOOM_FACTOR
            center = transform.map_to_data(transform.rect.center())
            return view_box.compute_zoomed_limits(factor, center)
        direction = gestures.get_arrow_direction(event)
        if direction and modifiers & control and modifiers & shift:
            left, right, bottom, top = transform.limits
            x, y = direction[0] * (right - left), direction[1] * (top - bottom)
            offset = x * _KEY_PAN_FRACTION, y * _KEY_PAN_FRACTION
            return view_box.compute_panned_limits(transform.limits, offset)
        return None

    def _create_pan_drag(self, press: QPointF) -> gestures.Drag:
        transform, scene = self.transform, self.host.document.scene

        def compute_scene(position: QPointF, _is_vertical: bool) -> Scene:
            if position == press:
                return scene
            pixels = press - position
            offset = pixels.x() / transform.x_scale, pixels.y() / transform.y_scale
            limits = self.plot.view_box.compute_panned_limits(transform.limits, offset)
            return set_zoom(scene, self.host.panel_id, limits)

        return gestures.Drag(compute_scene)

    def _get_selection_marks(self) -> tuple[Mark, ...]:
        """Return the selected point's ring, at its position in the scene even during a fit."""
        scene, points = self.host.document.scene, self.content.points
        if scene.view.selected_row is None or points is None:
            return ()
        point = points.locate(scene, scene.view.selected_row)
        is_current = self.host.is_content_current()
        if self._selection[0] != (point, is_current):
            ring = Scatter(*point, "accent", 20, hollow=True)
            marks = (ring,) if is_current else (Scatter(*point, "training", 9), ring)
            self._selection = ((point, is_current), marks)
        return self._selection[1]

    def _create_highlight_marks(self, highlight: Highlight | None) -> tuple[Mark, ...]:
        scene, figure = self.host.document.scene, self.content
        match highlight:
            case RowHighlight(rows) if figure.points and max(rows) < len(scene.data.y):
                x, y = zip(*(figure.points.locate(scene, row) for row in rows), strict=True)
                return (Scatter(x, y, "accent", 26 if len(rows) == 1 else 18, alpha=0.35),)
            case DirectionHighlight(index) if figure.create_direction_mark:
                return (figure.create_direction_mark(index),)
        return ()

    def _set_readout(self, readout: Readout | None) -> None:
        if readout != self.readout:
            self.readout = readout
            self.host.view.viewport().update(self.transform.rect.toAlignedRect())
