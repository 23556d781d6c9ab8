"""Device-independent layout of an exported panel or tab."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QPainter

from regviz.figures.content import Content
from regviz.state.edits import get_zoom
from regviz.state.scene import Scene
from regviz.tabs.registry import TABS, is_caption_visible
from regviz.tabs.tab import Panel
from regviz.views.drawing.style import Style
from regviz.views.plotting.panel_export import paint_panel
from regviz.views.plotting.tab_layout import PANEL_GAP, TabSnapshot

SLIDE_SIZE = QSize(1920, 1080)
A4_SIZE = QSize(1123, 794)  # landscape, at 96 pixels to the inch

# Minimum layout sizes in logical pixels. Other output sizes scale the same layout.
_PANEL_LAYOUT_SIZE = QSize(600, 400)
_TAB_LAYOUT_SIZE = QSize(1100, 600)


@dataclass(frozen=True)
class Drawing:
    title: str
    size: QSize
    layout_size: QSize
    style: Style
    draw: Callable[[QPainter, QRect], None]

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRect(QPoint(), self.size), self.style.get_color("paper"))
        scale = _compute_scale(self.size, self.layout_size)
        painter.scale(scale, scale)
        self.draw(painter, compute_layout_rect(self.size, self.layout_size))
        painter.restore()


def create_panel_drawing(
    scene: Scene,
    panel: Panel,
    content: Content,
    size: QSize,
    style: Style,
    *,
    hides_caption: bool = False,
) -> Drawing:
    def draw(painter: QPainter, rect: QRect) -> None:
        zoom = get_zoom(scene, panel.id)
        has_caption = is_caption_visible(scene, panel) and not hides_caption
        paint_panel(painter, QRectF(rect), panel.title, content, style, zoom, has_caption)

    return Drawing(style.tr(panel.title), size, _PANEL_LAYOUT_SIZE, style, draw)


def create_tab_drawing(
    snapshot: TabSnapshot, size: QSize, style: Style, before_panel: Callable[[], None] | None = None
) -> Drawing:
    def draw(painter: QPainter, rect: QRect) -> None:
        snapshot.paint(
            painter,
            rect.adjusted(PANEL_GAP, PANEL_GAP, -PANEL_GAP, -PANEL_GAP),
            style,
            before_panel,
        )

    return Drawing(
        style.tr(TABS[snapshot.scene.view.tab].title), size, _TAB_LAYOUT_SIZE, style, draw
    )


def _compute_scale(size: QSize, layout_size: QSize) -> float:
    return min(size.width() / layout_size.width(), size.height() / layout_size.height())


def compute_layout_rect(size: QSize, layout_size: QSize) -> QRect:
    scale = _compute_scale(size, layout_size)
    return QRect(0, 0, round(size.width() / scale), round(size.height() / scale))
