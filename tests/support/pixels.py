"""Finds where a theme color is painted in an image."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from regviz.views.theme import THEMES


def get_rgb(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    return pixels[..., :3].astype(int)


def get_color_mask(image, role, tolerance=40):
    color = QColor(THEMES["light"].roles[role]).getRgb()[:3]
    return np.abs(get_rgb(image) - color).max(axis=2) <= tolerance


def get_centroid(mask, position, x_radius, y_radius):
    """Return the mean position of the set pixels in a window around `position`."""
    left, top = int(position.x()) - x_radius, int(position.y()) - y_radius
    rows, columns = np.nonzero(mask[top : top + 2 * y_radius + 1, left : left + 2 * x_radius + 1])
    assert len(rows), "the window has no pixel of that color"
    return left + columns.mean() + 0.5, top + rows.mean() + 0.5
