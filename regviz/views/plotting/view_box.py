"""The view box that maps, clips, zooms and pans a plot, and locks its aspect ratio."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsItem

from regviz.state.dataset import AxisLimits


class PlotViewBox(pg.ViewBox):  # type: ignore[misc]
    """Handles no input itself: zoom limits are part of the scene, so panels set them."""

    def __init__(self) -> None:
        self._bounds, self._shape = QRectF(), QPainterPath()
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.disableAutoRange()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsFocusable, False)
        self.borderRect.hide()
        # The parent of items in the panel's pixel coordinates, as `childGroup` is for data.
        self.pixel_group = pg.ItemGroup(self)

    @property
    def limits(self) -> AxisLimits:
        (left, right), (low, high) = self.viewRange()
        return (left, right, high, low) if self.yInverted() else (left, right, low, high)

    def boundingRect(self) -> QRectF:
        return self._bounds  # the stock bounds, which clip the items, are half a pixel larger

    def shape(self) -> QPainterPath:
        return self._shape

    def set_view(self, rect: QRectF, limits: AxisLimits, has_equal_scales: bool) -> None:
        """Show `limits` in the pixel rectangle `rect`. Equal scales widen one of the ranges."""
        self.setAspectLocked(has_equal_scales)
        self._bounds, self._shape = QRectF(QPointF(), rect.size()), QPainterPath()
        self._shape.addRect(self._bounds)
        self.setGeometry(rect)
        self.pixel_group.setPos(-rect.topLeft())
        self.set_limits(limits)

    def set_limits(self, limits: AxisLimits) -> None:
        self.invertY(limits[2] > limits[3])
        self.setRange(xRange=limits[:2], yRange=limits[2:], padding=0)

    def compute_zoomed_limits(self, factor: float, center: tuple[float, float]) -> AxisLimits:
        """Return the limits scaled by `factor` about the data point `center`."""
        limits = self.limits
        self.scaleBy((factor, factor), center)
        return self._restore_limits(limits)

    def compute_panned_limits(self, start: AxisLimits, offset: tuple[float, float]) -> AxisLimits:
        """Return the limits `start` translated by `offset`, in data units."""
        limits = self.limits
        self.set_limits(start)
        self.translateBy(offset)
        return self._restore_limits(limits)

    def _restore_limits(self, limits: AxisLimits) -> AxisLimits:
        """Set `limits` and return the replaced ones, which apply only if the scene accepts them."""
        replaced = self.limits
        self.set_limits(limits)
        self.updateMatrix()
        return replaced
