"""An overlay that paints ink, and takes all pointer input while the pen or eraser is selected."""

from typing import Literal

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QCursor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPaintEvent,
    QPen,
    QPointingDevice,
    QSinglePointEvent,
    QTabletEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from regviz.state.slide_edits import get_current_slide
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.presentation.ink import InkPage, InkPages, Strokes
from regviz.views.style_sheet import load_icon
from regviz.views.theme import THEMES, Theme

type InkTool = Literal["pen", "eraser"]

_PEN_WIDTH_FRACTION = 1 / 200  # of the window's height
_ERASER_WIDTH_FRACTION = 1 / 30
_COLOR_ON_LIGHT, _COLOR_ON_DARK = "#e0103a", "#ffe14d"
_CURSOR_SIZE, _CURSOR_HOT_SPOT = 32, (5, 27)
_PRESS_TYPES = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.TabletPress,
)


class InkOverlay(QWidget):
    """Each tab of each slide has its own ink, for all its steps. So has the blank screen.

    Install it as an event filter of the parent's `QWindow`. Qt converts a touch to mouse events.
    """

    tool_changed = Signal()

    def __init__(
        self, navigator: SceneNavigator, pages: InkPages, theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(parent, visible=False)
        self.setObjectName("ink-overlay")
        self._navigator, self._pages, self._theme = navigator, pages, theme
        self.tool: InkTool | None = None
        self._page = InkPage()
        self.strokes: Strokes = ()  # those of `_page`, with the gesture in progress
        self._gesture_tool: InkTool | None = None
        self._last_position = QPointF()
        navigator.changed.connect(self._select_page)
        navigator.document.changed.connect(self._select_page)
        self._select_page()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._update_state()

    def toggle_tool(self, tool: InkTool) -> None:
        self.set_tool(None if tool == self.tool else tool)

    def set_tool(self, tool: InkTool | None) -> None:
        self._end_gesture()
        self.tool = tool
        self._update_state()
        self.tool_changed.emit()

    def clear(self) -> None:
        self._end_gesture()
        self._page.commit(())
        self._show_page()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            is_handled = self._handle_undo_key(event)
        elif isinstance(event, QTabletEvent | QMouseEvent):
            is_handled = self._handle_pointer_event(event)
        else:
            return False
        if is_handled:
            event.accept()  # Qt repeats an ignored tablet event as a mouse event
        return is_handled

    def paintEvent(self, event: QPaintEvent) -> None:
        color = _COLOR_ON_DARK if self._is_background_dark else _COLOR_ON_LIGHT
        pen, transform = self._create_pen(_PEN_WIDTH_FRACTION), self._get_transform()
        pen.setColor(QColor(color))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for path in map(transform.map, self.strokes):
                if _pad_rect(path.controlPointRect(), pen.widthF()).intersects(event.rect()):
                    painter.strokePath(path, pen)

    @property
    def _is_background_dark(self) -> bool:
        return self._navigator.is_blank or self._theme.name == "dark"

    def _handle_undo_key(self, event: QKeyEvent) -> bool:
        """While a tool is selected, Undo applies to the ink and not to the data."""
        if self.tool is None or not event.matches(QKeySequence.StandardKey.Undo):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._end_gesture()
            self._page.undo()
            self._show_page()
        return True

    def _handle_pointer_event(self, event: QSinglePointEvent) -> bool:
        """Draw or erase, and return whether `event` must not reach a widget."""
        position = event.position()
        if self._gesture_tool:
            if event.buttons() & Qt.MouseButton.LeftButton:
                self._extend_gesture(position)
            else:
                self._end_gesture()
            return True
        is_eraser_end = event.pointerType() == QPointingDevice.PointerType.Eraser
        if not is_eraser_end and self.window().childAt(position) is not self:
            return False
        if event.type() in _PRESS_TYPES and event.button() == Qt.MouseButton.LeftButton:
            self._begin_gesture("eraser" if is_eraser_end else self.tool, position)
            return True
        return is_eraser_end

    def _begin_gesture(self, tool: InkTool | None, position: QPointF) -> None:
        self._gesture_tool, self._last_position = tool, position
        if tool == "pen":
            self.strokes = (*self.strokes, QPainterPath(self._normalize_position(position)))
        # A path of length 0 paints nothing, but a tap must paint or erase a dot.
        self._extend_gesture(position + QPointF(0.1, 0))

    def _extend_gesture(self, position: QPointF) -> None:
        start, self._last_position = self._last_position, position
        if self._gesture_tool == "pen":
            self.strokes[-1].lineTo(self._normalize_position(position))
            margin = _PEN_WIDTH_FRACTION * self.height() + 1
            self.update(_pad_rect(QRectF(start, position).normalized(), margin).toAlignedRect())
        elif position != start:
            self._erase_segment(start, position)

    def _erase_segment(self, start: QPointF, end: QPointF) -> None:
        segment = QPainterPath(start)
        segment.lineTo(end)
        area = QPainterPathStroker(self._create_pen(_ERASER_WIDTH_FRACTION)).createStroke(segment)
        # Compare outlines: `intersects` would treat the inside of a drawn circle as ink.
        stroker, transform = QPainterPathStroker(), self._get_transform()
        remaining = tuple(
            stroke
            for stroke in self.strokes
            if not stroker.createStroke(transform.map(stroke)).intersects(area)
        )
        if len(remaining) < len(self.strokes):
            self.strokes = remaining
            self.update()

    def _end_gesture(self) -> None:
        if self._gesture_tool:
            self._gesture_tool = None
            self._page.commit(self.strokes)
            self._update_state()

    def _select_page(self) -> None:
        lecture = self._navigator.document.lecture
        slide = get_current_slide(lecture)
        key = (
            "blank"
            if self._navigator.is_blank
            else (slide and slide.first_step_id, lecture.scene.view.tab)
        )
        page = self._pages.setdefault(key, InkPage())
        if page is not self._page:
            self._end_gesture()
            self._page = page
            self._show_page()

    def _show_page(self) -> None:
        self.strokes = self._page.strokes
        self._update_state()

    def _update_state(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self.tool is None)
        self.setVisible(bool(self.tool or self.strokes))  # a visible overlay slows every frame
        if self.tool:
            icon = load_icon(self.tool, THEMES["dark" if self._is_background_dark else "light"])
            self.setCursor(QCursor(icon.pixmap(_CURSOR_SIZE), *_CURSOR_HOT_SPOT))
        self.update()

    def _create_pen(self, width_fraction: float) -> QPen:
        pen = QPen()
        pen.setWidthF(width_fraction * self.height())
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def _get_transform(self) -> QTransform:
        return QTransform.fromScale(self.width(), self.height())

    def _normalize_position(self, position: QPointF) -> QPointF:
        return QPointF(position.x() / self.width(), position.y() / self.height())


def _pad_rect(rect: QRectF, margin: float) -> QRectF:
    return rect.adjusted(-margin, -margin, margin, margin)
