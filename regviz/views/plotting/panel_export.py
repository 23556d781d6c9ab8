"""Paints a panel without a widget: for image and vector files, and thumbnails."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from regviz.figures.content import Content
from regviz.i18n import Text
from regviz.state.dataset import AxisLimits
from regviz.views.drawing.style import Style
from regviz.views.plotting.bodies.base import BodyLayout
from regviz.views.plotting.bodies.registry import BODY_TYPES
from regviz.views.plotting.panel_frame import PanelFrame


def paint_panel(
    painter: QPainter,
    rect: QRectF,
    title: Text,
    content: Content,
    style: Style,
    zoom: AxisLimits | None,
    shows_caption: bool,
) -> None:
    """Paint into `rect` as vectors and text. Needs a `QApplication`, and its thread."""
    frame = PanelFrame(rect, title, content, style, shows_caption)
    frame.paint(painter)
    frame.paint_subtitle(painter, content)
    layout = BodyLayout(frame.body_rect, style, zoom)
    BODY_TYPES[type(content)].paint_content(painter, content, layout)
