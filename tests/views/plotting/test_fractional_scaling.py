"""Cached pixmaps cover their widgets at fractional device pixel ratios."""

import math

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter

from regviz.views.drawing.pixmaps import create_pixmap


@pytest.mark.parametrize("ratio", [1.25, 1.75])
def test_a_pixmap_covers_its_logical_size(qapp, ratio):
    for side in range(300, 304):
        pixmap = create_pixmap(QSize(side, side), ratio)
        assert pixmap.width() == pixmap.height() == math.ceil(side * ratio)


@pytest.mark.parametrize("ratio", [1.25, 1.75])
def test_a_panel_paints_its_last_row_and_column(driver, monkeypatch, ratio):
    view = driver.get_panel()
    monkeypatch.setattr(view, "devicePixelRatioF", lambda: ratio)
    for side in range(400, 404):
        view.resize(side, side)
        image = QImage(*[math.ceil(side * ratio)] * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.magenta)
        with QPainter(image) as painter:
            view.drawBackground(painter, view.sceneRect())
        last = image.width() - 1
        assert min(image.pixelColor(last, 100).green(), image.pixelColor(100, last).green()) > 200
