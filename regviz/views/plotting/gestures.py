"""Converts mouse presses and keys on a figure into edits of the scene."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from regviz.figures.content import DragEdit, DragHandle, EditablePoints, Figure
from regviz.state.edits import Edit, with_view
from regviz.state.point_edits import delete_point, toggle_held_out
from regviz.state.scene import Scene
from regviz.views.plotting.hit_testing import find_handle, find_point
from regviz.views.plotting.transform import PlotTransform

_ARROW_DIRECTIONS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Drag(NamedTuple):
    # Takes the pointer's position and whether movement is constrained to the vertical.
    compute_scene: Callable[[QPointF, bool], Scene]
    row: int | None = None  # of the dragged data point


def create_drag(
    scene: Scene, figure: Figure, transform: PlotTransform, position: QPointF, radius: float
) -> Drag | None:
    """Return what a left press starts: moving a point or a handle, adding a point, or scrubbing."""
    points, is_inside = figure.points, transform.rect.contains(position)
    if points and (index := find_point(figure, transform, position, radius)) is not None:
        if points.dataset_row_count != len(scene.data.y):
            return None
        row = int(points.rows[index])
        return _create_point_drag(
            with_view(scene, selected_row=row), points, row, transform, position
        )
    if is_inside and (handle := find_handle(figure, transform, position, radius)):
        if start := _get_handle_point(handle):
            return _create_relative_drag(scene, handle.drag, start, transform, position)
        drag = _create_absolute_drag(scene, handle.drag, figure, transform)
        return Drag(lambda end, _: scene if end == position else drag.compute_scene(end, False))
    if is_inside and points and points.add:
        extended = points.add(scene, *_map_to_rounded_data(position, transform))
        return _create_point_drag(extended, points, len(scene.data.y), transform, position)
    if is_inside and figure.scrub:
        return _create_absolute_drag(scene, figure.scrub, figure, transform)
    is_below = transform.left <= position.x() <= transform.right and position.y() > transform.bottom
    if is_below and figure.axis_click:
        return _create_absolute_drag(
            scene, figure.axis_click, figure, transform, dropped_decimals=1
        )
    return None


def find_removal_edit(
    figure: Figure, transform: PlotTransform, position: QPointF, radius: float
) -> Edit | None:
    """Return the edit that removes the point or handle at `position`."""
    if figure.points and (index := find_point(figure, transform, position, radius)) is not None:
        return partial(delete_point, row=int(figure.points.rows[index]))
    handle = find_handle(figure, transform, position, radius)
    return handle.remove if handle else None


def get_arrow_direction(event: QKeyEvent) -> tuple[int, int] | None:
    """Return the unit vector of an arrow key, with y upward."""
    return _ARROW_DIRECTIONS.get(Qt.Key(event.key()))


def find_key_edit(
    event: QKeyEvent, scene: Scene, figure: Figure, transform: PlotTransform
) -> Edit | None:
    """Return the edit that a key applies to the figure's points, selection or point handle."""
    if figure.points:
        return _find_point_key_edit(event, scene, figure.points, transform)
    if (direction := get_arrow_direction(event)) is None:
        return None
    if step_selection := figure.step_selection:
        return lambda scene: step_selection(scene, *direction)
    for handle in figure.handles:
        if start := _get_handle_point(handle):
            x, y = _offset_point(start, direction, event, transform)
            return partial(_apply_drag_edit, edit=handle.drag, x=x, y=y)
    return None


def _apply_drag_edit(scene: Scene, edit: DragEdit, x: float, y: float) -> Scene:
    return edit(scene, x, y)


def _get_handle_point(handle: DragHandle) -> tuple[float, float] | None:
    """Return the position of `handle`, or None if it is a line or an outline."""
    if handle.x is None or handle.y is None or np.size(handle.x) != 1:
        return None
    return float(np.asarray(handle.x)), float(np.asarray(handle.y))


def _offset_point(
    point: tuple[float, float],
    direction: tuple[int, int],
    event: QKeyEvent,
    transform: PlotTransform,
) -> tuple[float, float]:
    """Move `point` by one unit of the last displayed decimal, or by ten with Shift."""
    step_count = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
    x, y = (
        _add_rounded(value, sign * step_count * 10.0**-decimal_count, decimal_count)
        for value, sign, decimal_count in zip(
            point, direction, transform.decimal_counts, strict=True
        )
    )
    return x, y


def _find_point_key_edit(
    event: QKeyEvent, scene: Scene, points: EditablePoints, transform: PlotTransform
) -> Edit | None:
    """Return the edit that a key applies to `points`."""
    key, row, modifiers = Qt.Key(event.key()), scene.view.selected_row, event.modifiers()
    has_control = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
    if key in (Qt.Key.Key_Insert, Qt.Key.Key_A) and (add_point := points.add) and not has_control:
        center = _map_to_rounded_data(transform.rect.center(), transform)
        return lambda scene: add_point(scene, *center)
    if not len(points.rows):
        return None
    matches, direction = np.flatnonzero(points.rows == row), _ARROW_DIRECTIONS.get(key)
    if direction and (has_control or not len(matches)):
        if points.dataset_row_count != len(scene.data.y):
            return None
        order = np.argsort(points.x, kind="stable").tolist()
        rank = order.index(matches[0]) + sum(direction) if len(matches) else 0
        return partial(with_view, selected_row=int(points.rows[order[rank % len(order)]]))
    if row is None or not len(matches):
        return None
    if direction:
        x, y = _offset_point(points.locate(scene, row), direction, event, transform)
        return lambda scene: points.move(scene, row, x, y)
    # Telex input methods inject a plain Backspace, so that must not delete.
    if key == Qt.Key.Key_Delete or (key == Qt.Key.Key_Backspace and has_control):
        return partial(delete_point, row=row)
    if key == Qt.Key.Key_H:
        return partial(toggle_held_out, row=row)
    return partial(with_view, selected_row=None) if key == Qt.Key.Key_Escape else None


def _create_point_drag(
    scene: Scene, points: EditablePoints, row: int, transform: PlotTransform, press: QPointF
) -> Drag:
    def move_point(scene: Scene, x: float, y: float) -> Scene:
        return points.move(scene, row, x, y)

    drag = _create_relative_drag(scene, move_point, points.locate(scene, row), transform, press)
    return Drag(drag.compute_scene, row)


def _create_relative_drag(
    scene: Scene,
    edit: DragEdit,
    start: tuple[float, float],
    transform: PlotTransform,
    press: QPointF,
) -> Drag:
    """Move `start` by the pointer's displacement, so that it does not jump when pressed."""
    start_position = QPointF(*transform.map_point(*start))
    x_decimal_count, y_decimal_count = transform.decimal_counts

    def compute_scene(position: QPointF, is_vertical: bool) -> Scene:
        if position == press:
            return scene
        offset = transform.clamp_position(start_position + position - press) - start_position
        x_offset = 0 if is_vertical else offset.x() / transform.x_scale
        x = _add_rounded(start[0], x_offset, x_decimal_count)
        y = _add_rounded(start[1], offset.y() / transform.y_scale, y_decimal_count)
        return scene if (x, y) == start else edit(scene, x, y)

    return Drag(compute_scene)


def _create_absolute_drag(
    scene: Scene,
    edit: DragEdit,
    figure: Figure,
    transform: PlotTransform,
    dropped_decimals: int = 0,
) -> Drag:
    def compute_scene(position: QPointF, _is_vertical: bool) -> Scene:
        x, y = transform.map_to_data(transform.clamp_position(position))
        x_decimal_count, y_decimal_count = transform.decimal_counts
        x = x if figure.x.is_log else round(x, x_decimal_count - dropped_decimals)
        return edit(scene, x, round(y, y_decimal_count))

    return Drag(compute_scene)


def _add_rounded(value: float, offset: float, decimal_count: int) -> float:
    """Add `offset` rounded to `decimal_count`, without the round-off error of 2.4 + 0.1."""
    offset = round(offset, decimal_count)
    return float(f"{value + offset:.15g}") if offset else value


def _map_to_rounded_data(position: QPointF, transform: PlotTransform) -> tuple[float, float]:
    (x, y), decimal_counts = transform.map_to_data(position), transform.decimal_counts
    return round(x, decimal_counts[0]), round(y, decimal_counts[1])
