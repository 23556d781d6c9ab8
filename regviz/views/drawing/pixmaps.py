"""Pixmaps that cache a widget's painting."""

import math

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap


def create_pixmap(size: QSize, pixel_ratio: float) -> QPixmap:
    """Return a pixmap that covers `size`. Rounding down would leave a seam at 125 % and 175 %."""
    pixmap = QPixmap(math.ceil(size.width() * pixel_ratio), math.ceil(size.height() * pixel_ratio))
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap
