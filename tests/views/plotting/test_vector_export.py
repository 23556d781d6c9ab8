"""The PNG export looks like the screen, and SVG and PDF exports look like the PNG."""

import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter

from regviz.state.edits import open_tab
from regviz.state.presets import create_preset_scene
from regviz.tabs.registry import is_caption_visible
from regviz.views.drawing.style import get_style
from regviz.views.export.formats import render_file, render_image
from regviz.views.export.page_layout import create_tab_drawing
from regviz.views.plotting.panel_export import paint_panel
from regviz.views.plotting.tab_layout import TabSnapshot
from regviz.views.theme import THEMES
from tests.support.pixels import get_rgb

SIZE = QSize(1600, 900)
CONVERTERS = {
    "svg": ["rsvg-convert"],
    "pdf": ["pdftoppm", "-png", "-r", "96"],
}


def downsample(image):
    """Average blocks of 10 × 10 pixels, which hides differences in antialiasing."""
    mode = Qt.AspectRatioMode.IgnoreAspectRatio
    return get_rgb(
        image.scaled(image.size() / 10, mode, Qt.TransformationMode.SmoothTransformation)
    )


@pytest.mark.parametrize("tab", ["overfitting", "lasso", "cv"])
def test_an_exported_panel_looks_like_the_screen(driver, tab):
    driver.select_preset("ten-points")
    driver.open_tab(tab)
    for view in map(driver.get_panel, driver.panels):
        screen = view.grab().toImage()
        image, frame = screen.copy(), view.frame
        shows_caption = is_caption_visible(driver.scene, view.panel)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_panel(
                painter,
                frame.rect,
                view.panel.title,
                view.content,
                frame.style,
                None,
                shows_caption,
            )
        rect = frame.body_rect.toRect()
        difference = np.abs(downsample(image.copy(rect)) - downsample(screen.copy(rect)))
        assert difference.max() < 45, view.objectName()


@pytest.mark.parametrize("file_format", CONVERTERS)
@pytest.mark.parametrize(
    ("preset", "tab"), [("ten-points", "overfitting"), ("sparse", "lasso"), ("longley", "cv")]
)
def test_a_vector_file_renders_like_the_png(qapp, preset, tab, file_format):
    command = CONVERTERS[file_format]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    snapshot = TabSnapshot.from_scene(open_tab(create_preset_scene(preset), tab))
    drawing = create_tab_drawing(snapshot, SIZE, get_style(THEMES["light"], "vi", 1.0))
    data = render_file(drawing, file_format)
    assert b"<image" not in data and b"/Subtype /Image" not in data
    result = subprocess.run(command, input=data, capture_output=True, timeout=30, check=True)
    assert not result.stderr
    difference = np.abs(
        downsample(QImage.fromData(result.stdout)) - downsample(render_image(drawing))
    )
    assert difference.max() < 60 and difference.mean() < 1.5
