"""The painted geometry that labels avoid."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Indices, Matrix, Vector
from regviz.views.plotting.render_context import RenderContext

_CELL_SIZE = 4  # pixels at scale 1
_MAX_SIZED_MARKER_COUNT = 40  # each marker of a larger set occupies one cell


class Box(NamedTuple):
    """A rectangle in pixels. Faster to create and compare than `QRectF`."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Obstacles:
    """Arrays are in item coordinates, and reference lines in pixels."""

    polylines: list[Matrix] = field(default_factory=list)  # shape (2, n); the last point is NaN
    markers: list[tuple[Matrix, float]] = field(default_factory=list)  # centers and pixel radius
    bars: list[Matrix] = field(default_factory=list)  # rows x0, y0, x1, y1
    vertical_lines: list[float] = field(default_factory=list)
    horizontal_lines: list[float] = field(default_factory=list)


class OccupancyGrid:
    """A raster of the plot area whose cells are set where curves or markers are painted."""

    def __init__(self, layers: Sequence[Obstacles], context: RenderContext) -> None:
        transform = self._transform = context.item_transform
        self._cell_size = _CELL_SIZE * context.style.scale
        # The first and last rows and columns collect everything outside the plot.
        self._last_cell = np.array(
            [
                [(transform.right - transform.left) // self._cell_size + 2],
                [(transform.bottom - transform.top) // self._cell_size + 2],
            ]
        )
        self._cells = np.zeros(self._last_cell[::-1, 0].astype(int) + 1, dtype=bool)
        if polylines := [polyline for layer in layers for polyline in layer.polylines]:
            self._set_cells(_subdivide(self._map_to_cells(np.concatenate(polylines, axis=1))))
        for layer in layers:
            for centers, radius in layer.markers:
                self._add_markers(centers, radius)

    def count_occupied_cells(self, box: Box) -> int:
        size, transform = self._cell_size, self._transform
        left, top = transform.left - size, transform.top - size
        rows = slice(int((box.top + 2 - top) / size), int((box.bottom - 2 - top) / size) + 1)
        columns = slice(int((box.left + 2 - left) / size), int((box.right - 2 - left) / size) + 1)
        return int(np.count_nonzero(self._cells[rows, columns]))

    def _map_to_cells(self, points: Matrix) -> Matrix:
        transform, size = self._transform, self._cell_size
        cells: Matrix = points - [[transform.limits[0]], [transform.limits[3]]]
        cells *= [[transform.x_scale / size], [transform.y_scale / size]]
        cells += 1
        return cells

    def _set_cells(self, cells: Matrix) -> None:
        np.fmax(cells, 0, out=cells)
        np.fmin(cells, self._last_cell, out=cells)
        columns, rows = cells.astype(np.intp)
        self._cells[rows, columns] = True

    def _add_markers(self, centers: Matrix, radius: float) -> None:
        if centers.shape[1] > _MAX_SIZED_MARKER_COUNT:
            self._set_cells(self._map_to_cells(centers))
            return
        transform, size, cells = self._transform, self._cell_size, self._cells
        x_origin, x_scale = transform.limits[0], transform.x_scale / size
        y_origin, y_scale = transform.limits[3], transform.y_scale / size
        extent = 1.1 * radius / size
        for x, y in centers.T.tolist():
            column, row = (x - x_origin) * x_scale + 1, (y - y_origin) * y_scale + 1
            if column >= extent and row >= extent:  # false for NaN
                rows = slice(int(row - extent), int(row + extent) + 1)
                cells[rows, int(column - extent) : int(column + extent) + 1] = True


def _subdivide(points: Matrix) -> Matrix:
    """Return points along a polyline, at most 2 units apart on each axis."""
    steps: Matrix = points[:, 1:] - points[:, :-1]
    lengths: Vector = np.abs(steps).max(axis=0)
    counts: Indices = np.fmax(lengths / 2, 0).astype(np.intp) + 1
    positions: Vector = np.repeat(1 / counts, counts).cumsum()
    indices: Indices = np.repeat(np.arange(len(counts)), counts)
    result: Matrix = steps.take(indices, axis=1)
    result *= positions - indices
    result += points.take(indices, axis=1)
    return result
