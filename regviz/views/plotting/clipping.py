"""Clips polylines and polygons to a rectangle.

A degree-9 curve reaches 1e12, which turns Qt's dashes solid and hangs PDF and SVG viewers.
"""

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector

# Minimum x, maximum x, minimum y, maximum y.
type Bounds = tuple[float, float, float, float]


def _is_within_bounds(points: Matrix, bounds: Bounds) -> bool:
    """Return whether no point of `points`, with shape (2, n), is outside. NaN is ignored."""
    x_min, y_min = np.fmin.reduce(points, axis=1, initial=np.inf).tolist()
    x_max, y_max = np.fmax.reduce(points, axis=1, initial=-np.inf).tolist()
    return bool(
        bounds[0] <= x_min and x_max <= bounds[1] and bounds[2] <= y_min and y_max <= bounds[3]
    )


def clip_polyline(points: Matrix, bounds: Bounds, is_closed: bool = False) -> Matrix:
    """Clip `points`, with shape (2, n), by the Sutherland-Hodgman algorithm.

    A part outside `bounds` becomes a segment along the boundary, so `bounds` must lie outside
    the visible area. NaN points, which break a polyline, are kept.
    """
    if _is_within_bounds(points, bounds):
        return points
    for index, bound in enumerate(bounds):
        axis, is_maximum = divmod(index, 2)
        is_outside: Mask = points[axis] > bound if is_maximum else points[axis] < bound
        if not np.count_nonzero(is_outside):
            continue
        if is_closed:
            points = np.concatenate([points, points[:, :1]], axis=1)
            is_outside = np.append(is_outside, is_outside[0])
        points = _clip_to_half_plane(points, is_outside, axis, bound)
    return points


def clip_polylines(polylines: Matrix, bounds: Bounds) -> list[Matrix]:
    """Clip each of `polylines`, with shape (2, count, n)."""
    lower, upper = np.array((bounds[::2], bounds[1::2]))[..., None, None]
    is_clipped: Mask = ((polylines < lower) | (polylines > upper)).any(axis=(0, 2))
    return [
        clip_polyline(points, bounds) if needs_clipping else points
        for points, needs_clipping in zip(polylines.swapaxes(0, 1), is_clipped, strict=True)
    ]


def _clip_to_half_plane(points: Matrix, is_outside: Mask, axis: int, bound: float) -> Matrix:
    # Even columns hold the vertices, and odd columns the crossings of the boundary.
    result = np.empty((2, 2 * points.shape[1] - 1))
    is_kept = np.empty(result.shape[1], dtype=bool)
    is_kept[::2], is_kept[1::2] = ~is_outside, is_outside[1:] != is_outside[:-1]
    along: Vector = points[axis]
    across: Vector = points[1 - axis]
    with np.errstate(all="ignore"):
        fractions: Vector = (bound - along[:-1]) / (along[1:] - along[:-1])
        result[1 - axis, 1::2] = across[:-1] + fractions * (across[1:] - across[:-1])
    result[:, ::2], result[axis, 1::2] = points, bound
    return result.compress(is_kept, axis=1)
