"""The interface between a panel widget and the body that shows its content."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QGraphicsView

from regviz.figures.highlights import Highlight
from regviz.state.dataset import AxisLimits
from regviz.state.edits import Edit
from regviz.state.scene import Scene
from regviz.views.drawing.style import Style
from regviz.views.plotting.gestures import Drag


class SceneEditor(Protocol):
    """The part of `Document` that bodies use. Headless export must not import that class."""

    @property
    def scene(self) -> Scene: ...

    @property
    def is_in_motion(self) -> bool: ...

    def edit(self, edit: Edit, /) -> None: ...


class BodyHost(NamedTuple):
    view: QGraphicsView  # its scene is in the panel's logical pixels
    document: SceneEditor
    panel_id: str
    is_content_current: Callable[[], bool]  # false while newer content is being computed


class BodyLayout(NamedTuple):
    rect: QRectF
    style: Style
    zoom: AxisLimits | None


class LayoutKeys(NamedTuple):
    """The properties of the content that the layout depends on."""

    required: tuple[object, ...] = ()
    deferrable: tuple[object, ...] = ()  # a change waits for the end of the current gesture


class HoverResult(NamedTuple):
    cursor: Qt.CursorShape = Qt.CursorShape.ArrowCursor
    highlight: Highlight | None = None


class PanelBody[T]:
    """Shows nothing and ignores input. Subclasses override what they need.

    A body that only paints needs `paint_content`, which then serves the screen and exports.
    """

    content: T
    layout: BodyLayout

    def __init__(self, host: BodyHost) -> None:
        self.host = host

    @classmethod
    def paint_content(cls, painter: QPainter, content: T, layout: BodyLayout) -> None:
        """Paint all of `content` without a widget, as vectors and text."""

    def describe_content(self, content: T, style: Style) -> str:
        """Return the text that a screen reader gets after the panel's subtitle and caption."""
        return ""

    def get_layout_keys(self, content: T) -> LayoutKeys:
        return LayoutKeys()

    def set_layout(self, content: T, layout: BodyLayout) -> None:
        """Lay the body out. A call of `set_content` and a full repaint follow."""
        self.content, self.layout = content, layout

    def set_content(self, content: T, highlight: Highlight | None) -> QRectF:
        """Show `content`, and return the rectangle that needs repainting."""
        previous, self.content = self.content, content
        return QRectF() if previous is content else self.layout.rect

    def set_visible(self, is_visible: bool) -> None:
        """Show or hide the body's child widgets and graphics items."""

    def get_background_key(self) -> object:
        """Return an object that is replaced when `paint_background` would paint differently."""
        return None

    def paint_background(self, painter: QPainter) -> None:
        """Paint into the panel's cached pixmap, beneath the scene's items."""

    def paint_foreground(self, painter: QPainter) -> None:
        """Paint above the scene's items, in every frame."""
        self.paint_content(painter, self.content, self.layout)

    def position_action_button(self, button_rect: QRect) -> None:
        """Move `button_rect` to where the content's action button belongs."""
        button_rect.moveTopRight(self.layout.rect.topRight().toPoint())

    def handle_press(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        """Handle a mouse press, and return the drag that it starts. The middle button pans."""
        return None

    def set_active_drag(self, drag: Drag | None) -> None:
        """Take note of the drag in progress, once the pointer has started to move."""

    def handle_hover(self, position: QPointF | None) -> HoverResult:
        """Handle the pointer's movement. `position` is None when it has left the panel."""
        return HoverResult()

    def handle_zoom(self, factor: float, center: QPointF) -> None:
        """Scale the visible range by `factor`, about the pixel `center`."""

    def find_key_edit(self, event: QKeyEvent) -> Edit | None:
        return None
