"""The mapping between a plot's data coordinates and its panel's logical pixels."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from regviz.model.arrays import Matrix, Vector
from regviz.state.dataset import AxisLimits


@dataclass(frozen=True)
class PlotTransform:
    """Maps `limits` onto the pixel rectangle with edges `left`, `top`, `right` and `bottom`."""

    left: float
    top: float
    right: float
    bottom: float
    limits: AxisLimits

    @cached_property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.right - self.left, self.bottom - self.top)

    @cached_property
    def x_scale(self) -> float:
        return (self.right - self.left) / (self.limits[1] - self.limits[0])

    @cached_property
    def y_scale(self) -> float:
        return (self.top - self.bottom) / (self.limits[3] - self.limits[2])

    @cached_property
    def decimal_counts(self) -> tuple[int, int]:
        """The decimals of x and y that about one pixel resolves, so drags give round numbers."""
        x, y = (math.ceil(math.log10(abs(scale) / 2)) for scale in (self.x_scale, self.y_scale))
        return x, y

    @cached_property
    def _coefficients(self) -> tuple[Matrix, ...]:
        columns = self.limits[::2], (self.x_scale, self.y_scale), (self.left, self.bottom)
        return tuple(np.array(columns, dtype=np.float64)[..., None])

    def map_x(self, x: ArrayLike) -> Vector:
        return _map_values(x, self.limits[0], self.x_scale, self.left)

    def map_y(self, y: ArrayLike) -> Vector:
        return _map_values(y, self.limits[2], self.y_scale, self.bottom)

    def map_points(self, points: Matrix) -> Matrix:
        """Map `points`, with shape (2, n)."""
        origin, scale, offset = self._coefficients
        pixels: Matrix = points - origin
        pixels *= scale
        pixels += offset
        return pixels

    def map_point(self, x: float, y: float) -> tuple[float, float]:
        return (
            (float(x) - self.limits[0]) * self.x_scale + self.left,
            (float(y) - self.limits[2]) * self.y_scale + self.bottom,
        )

    def map_to_data(self, position: QPointF) -> tuple[float, float]:
        return (
            self.limits[0] + (position.x() - self.left) / self.x_scale,
            self.limits[2] + (position.y() - self.bottom) / self.y_scale,
        )

    def clamp_position(self, position: QPointF) -> QPointF:
        return QPointF(
            min(max(position.x(), self.left), self.right),
            min(max(position.y(), self.top), self.bottom),
        )


def _map_values(values: ArrayLike, origin: float, scale: float, offset: float) -> Vector:
    pixels = np.array(values, dtype=np.float64, ndmin=1)
    pixels -= origin
    pixels *= scale
    pixels += offset
    return pixels
