"""Arranges a tab's panels and summary bar, and paints a whole tab without widgets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from regviz.figures.content import Content, Summary
from regviz.state.edits import get_zoom
from regviz.state.scene import Scene
from regviz.tabs.registry import get_visible_panels, is_caption_visible
from regviz.tabs.summary import build_summary
from regviz.tabs.tab import Panel
from regviz.views.drawing.style import Style
from regviz.views.drawing.summary_layout import SummaryLayout
from regviz.views.plotting.panel_export import paint_panel

PANEL_GAP = 8

# By panel count: the left, top, right and bottom of each panel, as fractions of the area.
_LAYOUTS = {
    1: ((0, 0, 1, 1),),
    2: ((0, 0, 0.52, 1), (0.52, 0, 1, 1)),
    3: ((0, 0, 0.52, 1), (0.52, 0, 1, 0.54), (0.52, 0.54, 1, 1)),
    4: ((0, 0, 0.4, 1), (0.4, 0, 1, 0.5), (0.4, 0.5, 0.7, 1), (0.7, 0.5, 1, 1)),
}
_NARROW_LAYOUT = ((0, 0, 0.5, 0.52), (0.5, 0, 1, 0.52), (0, 0.52, 0.5, 1), (0.5, 0.52, 1, 1))
_MIN_WIDE_WIDTH = 1080  # pixels at scale 1


def _select_layout(panels: Sequence[Panel], is_narrow: bool) -> Sequence[tuple[float, ...]]:
    layout = _LAYOUTS[len(panels)]
    for index, panel in enumerate(panels):
        if panel.needs_full_height:
            column, *others = (
                (1 - right, top, 1 - left, bottom) for left, top, right, bottom in layout
            )
            others.sort(key=lambda edges: (edges[1], edges[0]))
            return [*others[:index], column, *others[index:]]
    return _NARROW_LAYOUT if is_narrow and len(panels) == 4 else layout


def arrange_panels(
    area: QRect, panels: Sequence[Panel], summary_height: int, scale: float
) -> tuple[list[QRect], QRect]:
    """Return the rectangles of the panels, and that of the summary bar."""
    width, height = area.width() + PANEL_GAP, max(area.height() - summary_height, 50)
    rects = []
    for left, top, right, bottom in _select_layout(panels, width < _MIN_WIDE_WIDTH * scale):
        x, y = round(left * width), round(top * height)
        size = round(right * width) - x - PANEL_GAP, round(bottom * height) - y - PANEL_GAP
        rects.append(QRect(x, y, *size).translated(area.topLeft()))
    return rects, QRect(area.left(), area.top() + height, area.width(), summary_height)


@dataclass(frozen=True)
class TabSnapshot:
    """A scene with its computed contents. `from_scene` may be slow, and may run on any thread."""

    scene: Scene
    panels: tuple[tuple[Panel, Content], ...]
    summary: Summary
    shows_captions: bool = True

    @staticmethod
    def from_scene(scene: Scene) -> TabSnapshot:
        panels = tuple((panel, panel.compute_content(scene)) for panel in get_visible_panels(scene))
        return TabSnapshot(scene, panels, build_summary(scene))

    def paint(
        self,
        painter: QPainter,
        area: QRect,
        style: Style,
        before_panel: Callable[[], None] | None = None,
    ) -> None:
        """Paint into `area`, and call `before_panel` before each panel."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        summary = SummaryLayout(self.summary, area.width(), style)
        panels = [panel for panel, _ in self.panels]
        rects, summary_rect = arrange_panels(area, panels, summary.height, style.scale)
        for (panel, content), rect in zip(self.panels, rects, strict=True):
            if before_panel:
                before_panel()
            zoom = get_zoom(self.scene, panel.id)
            shows_caption = self.shows_captions and is_caption_visible(self.scene, panel)
            paint_panel(painter, QRectF(rect), panel.title, content, style, zoom, shows_caption)
        painter.save()
        painter.translate(summary_rect.topLeft())
        summary.paint_frame(painter, summary.height)
        summary.paint_text(painter)
        painter.restore()
