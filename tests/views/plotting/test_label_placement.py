"""No label overlaps another or a bar, or leaves its plot."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsScene

from regviz.figures.content import Figure
from regviz.figures.marks import Rectangles
from regviz.i18n import LANGUAGES
from regviz.state.edits import open_tab
from regviz.state.presets import PRESETS, create_preset_scene
from regviz.tabs.registry import TABS
from regviz.views.drawing.style import get_style
from regviz.views.plotting.plot import Plot
from regviz.views.theme import THEMES

# A quarter of a tab in a 1024 × 768 window, and half of one in a full HD window.
BODY_RECTS = [QRectF(0, 0, 370, 215), QRectF(0, 0, 790, 400)]


@pytest.fixture(scope="module")
def plot(qapp):
    scene = QGraphicsScene()
    yield Plot(scene)
    scene.deleteLater()


def iter_figures(preset):
    for tab_id, tab in TABS.items():
        scene = open_tab(create_preset_scene(preset), tab_id)
        for panel_id, panel in tab.panels.items():
            if isinstance(figure := panel.compute_content(scene), Figure):
                yield f"{tab_id}/{panel_id}", figure


def iter_bar_rects(figure, transform):
    for mark in (*figure.static_marks, *figure.marks):
        if isinstance(mark, Rectangles) and mark.alpha > 0.5:
            edges = np.broadcast_arrays(*map(np.atleast_1d, (mark.x0, mark.y0, mark.x1, mark.y1)))
            for x0, y0, x1, y1 in zip(*edges, strict=True):
                if np.isfinite([x0, y0, x1, y1]).all():
                    yield create_rect(*transform.map_point(x0, y0), *transform.map_point(x1, y1))


def create_rect(left, top, right, bottom):
    return QRectF(left, top, right - left, bottom - top).normalized()


@pytest.mark.parametrize("preset", PRESETS)
def test_labels_overlap_no_label_and_no_bar(plot, preset):
    label_count = 0
    for name, figure in iter_figures(preset):
        for language in LANGUAGES:
            for body_rect in BODY_RECTS:
                plot.set_layout(
                    figure, body_rect, get_style(THEMES["light"], language, 1.0), None, 1
                )
                plot.set_figure(figure)
                transform = plot.context.transform
                labels = [
                    (label.text, create_rect(*label.box).adjusted(0.1, 0.1, -0.1, -0.1))
                    for label in plot.labels
                ]
                label_count += len(labels)
                for (text, rect), (other_text, other_rect) in combinations(labels, 2):
                    assert not rect.intersects(other_rect), (name, text, other_text)
                bar_rects = list(iter_bar_rects(figure, transform)) if labels else []
                for text, rect in labels:
                    assert transform.rect.contains(rect), (name, text)
                    assert not any(map(rect.intersects, bar_rects)), (name, text)
    assert label_count > 100 or preset == "blank"
