"""Finds the point, handle or feature under the pointer. Positions and radii are in pixels."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from regviz.figures.content import DragHandle, Figure
from regviz.figures.marks import Line, Rectangles
from regviz.model.arrays import Vector
from regviz.views.plotting.label_placement import PlacedLabel
from regviz.views.plotting.transform import PlotTransform

HIT_RADIUS = 14.0  # at scale 1; larger than the markers, for fingers and projectors


def find_point(
    figure: Figure, transform: PlotTransform, position: QPointF, radius: float
) -> int | None:
    """Return the index in `figure.points` of the nearest point within `radius`."""
    points = figure.points
    if points is None or not len(points.rows):
        return None
    distances = compute_distances(transform.map_x(points.x), transform.map_y(points.y), position)
    index = len(distances) - 1 - int(distances[::-1].argmin())  # the last one is painted on top
    return index if distances[index] <= radius else None


def find_handle(
    figure: Figure, transform: PlotTransform, position: QPointF, radius: float
) -> DragHandle | None:
    """Return the first handle within `radius`, or within half of it for a line."""
    for handle in figure.handles:
        x = np.array([position.x()]) if handle.x is None else transform.map_x(handle.x)
        y = np.array([position.y()]) if handle.y is None else transform.map_y(handle.y)
        is_line = handle.x is None or handle.y is None
        if compute_polyline_distance(x, y, position) <= (radius / 2 if is_line else radius):
            return handle
    return None


def find_feature(
    figure: Figure,
    transform: PlotTransform,
    labels: Sequence[PlacedLabel],
    position: QPointF,
    radius: float,
) -> int | None:
    """Return the index of the feature whose name, bar or curve is under the pointer."""
    x, y = position.x(), position.y()
    for box, _, color, _ in labels:
        if isinstance(color, int) and box.left <= x <= box.right and box.top <= y <= box.bottom:
            return color
    candidates: list[tuple[float, int]] = []
    for mark in (*figure.static_marks, *figure.marks):
        if isinstance(mark, Rectangles) and isinstance(mark.color, tuple):
            distances = compute_bar_distances(mark, transform, position).tolist()
        elif isinstance(mark, Line) and isinstance(mark.color, tuple):
            curve_x = transform.map_x(mark.x)
            distances = [
                compute_polyline_distance(curve_x, curve_y, position)
                for curve_y in transform.map_y(mark.y)
            ]
        else:
            continue
        candidates += [
            (distance, color)
            for distance, color in zip(distances, mark.color, strict=True)
            if isinstance(color, int)
        ]
    distance, feature = min(candidates, default=(np.inf, 0))
    return feature if distance <= radius / 2 else None


def compute_distances(x: Vector, y: Vector, position: QPointF) -> Vector:
    """Return each point's distance from `position`; infinite for a NaN point."""
    distances: Vector = np.hypot(x - position.x(), y - position.y())
    distances[np.isnan(distances)] = np.inf
    return distances


def compute_bar_distances(bars: Rectangles, transform: PlotTransform, position: QPointF) -> Vector:
    """Return the horizontal distances from `position`; negative inside a bar's column."""
    left_distances: Vector = transform.map_x(bars.x0) - position.x()
    right_distances: Vector = position.x() - transform.map_x(bars.x1)
    return np.maximum(left_distances, right_distances)


def compute_polyline_distance(x: Vector, y: Vector, position: QPointF) -> float:
    if len(x) > 1:
        with np.errstate(all="ignore"):
            x_steps: Vector = np.diff(x)
            y_steps: Vector = np.diff(y)
            x_products: Vector = (position.x() - x[:-1]) * x_steps
            y_products: Vector = (position.y() - y[:-1]) * y_steps
            lengths: Vector = np.hypot(x_steps, y_steps) + 1e-6
            fractions: Vector = ((x_products + y_products) / lengths**2).clip(0, 1)
            x, y = x[:-1] + fractions * x_steps, y[:-1] + fractions * y_steps
    return float(compute_distances(x, y, position).min(initial=np.inf))
