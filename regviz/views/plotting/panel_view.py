"""A panel's widget: `PanelDisplay` with mouse, trackpad and keyboard input."""

import html
import math
import sys
import time
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from regviz.i18n import UserError
from regviz.state.edits import toggle_maximized
from regviz.tabs.tab import Panel
from regviz.views.document import Document
from regviz.views.drawing.style import Style
from regviz.views.plotting.gestures import Drag
from regviz.views.plotting.panel_display import PanelDisplay

_LEFT, _MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
_BUTTON_HIT_MARGIN = 6
_ZOOM_FACTOR_PER_NOTCH = 0.85
_WHEEL_DELTA_PER_NOTCH = 120
# Telex input methods rewrite a word by injecting Backspace and then letters within this interval.
_INJECTION_SECONDS = 0.1


def _get_effective_button(event: QMouseEvent) -> Qt.MouseButton:
    """Return the button that a press stands for. On macOS, Qt's Meta is the Control key."""
    modifiers = event.modifiers()
    if modifiers & Qt.KeyboardModifier.MetaModifier and sys.platform.startswith("darwin"):
        return Qt.MouseButton.RightButton
    return _MIDDLE if modifiers & Qt.KeyboardModifier.ControlModifier else event.button()


class PanelView(PanelDisplay):
    """Events never reach pyqtgraph's scene, which drops mouse moves, a drag's last one too."""

    highlight_requested = Signal(object)

    _drag: Drag | None = None
    _press_position: QPointF | None = None  # None once the pointer has moved `startDragDistance`
    _pending_move: tuple[QPointF, bool] | None = None  # the position, and whether Shift is down
    _backspace_time = -math.inf

    def __init__(self, panel: Panel, document: Document, style: Style, parent: QWidget) -> None:
        super().__init__(panel, document, style, parent)
        # It fires once the queued input events are handled, so only the newest move is drawn.
        self._move_timer = QTimer(self, singleShot=True, interval=0)
        self._move_timer.timeout.connect(self._apply_pending_move)

    @property
    def _owns_gesture(self) -> bool:
        return self._document.gesture_owner is self

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frame is None or self._owns_gesture:
            return
        self._pending_move = None
        position, button = event.position(), _get_effective_button(event)
        if button == _LEFT and self._is_on_maximize_button(position):
            self._toggle_maximized()
            return
        if button in (_LEFT, _MIDDLE):  # a drag starts from the scene on screen, and stores it
            self._document.end_gesture()
        try:
            self._drag = drag = self.body.handle_press(position, button)
        except UserError as error:
            self._document.message_posted.emit(error.message)
            return
        if drag:
            self._press_position = position
            self.highlight_requested.emit(None)
            self._document.begin_gesture(self)
            self._document.edit(lambda _: drag.compute_scene(position, False), self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        is_on_header = self.frame is not None and position.y() < self.frame.header_rect.bottom()
        if is_on_header and not self._is_on_maximize_button(position):
            self._toggle_maximized()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._drag and self._press_position is not None:
            distance = (position - self._press_position).manhattanLength()
            if distance < QApplication.startDragDistance():
                return
            self._press_position = None
            self.body.set_active_drag(self._drag)
        self._pending_move = (position, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        self._move_timer.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and not event.buttons() & (_LEFT | _MIDDLE):
            self._end_gesture()

    def leaveEvent(self, _event: QEvent) -> None:
        if self._drag is None and self.frame:
            self._pending_move = None
            self.body.handle_hover(None)
            self.highlight_requested.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        notch_count = event.angleDelta().y() / _WHEEL_DELTA_PER_NOTCH
        self._zoom(_ZOOM_FACTOR_PER_NOTCH**notch_count, event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self._zoom(1 / max(1 + event.value(), 0.1), event.position())
            return True
        return bool(super().viewportEvent(event))

    def event(self, event: QEvent) -> bool:
        # Accepting `ShortcutOverride` keeps an injected letter from triggering a shortcut.
        if isinstance(event, QKeyEvent) and self._is_injected_letter(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document, key = self._document, event.key()
        if key == Qt.Key.Key_Backspace and not event.modifiers():
            self._backspace_time = time.monotonic()
        elif self._drag:
            if key == Qt.Key.Key_Escape:
                self.body.set_active_drag(None)
                document.cancel_gesture()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle_maximized()
        elif self.frame and (edit := self.body.find_key_edit(event)):
            if not event.isAutoRepeat():  # a key held down is one gesture
                document.begin_gesture(self)
            document.edit(edit, self)
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and self._drag is None:
            self._end_gesture()

    def focusInEvent(self, _event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, _event: QFocusEvent) -> None:
        self._end_gesture()
        self.viewport().update()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._pending_move = None
            self._end_gesture()
        super().hideEvent(event)

    def _apply_pending_move(self) -> None:
        move, self._pending_move = self._pending_move, None
        if move and self._owns_gesture and (drag := self._drag):
            self._document.edit(lambda _: drag.compute_scene(*move), self)
        elif move:
            self._handle_hover(move[0])

    def _end_gesture(self) -> None:
        if self._drag:
            self._apply_pending_move()
            self._drag = None
            self.body.set_active_drag(None)
        if self._owns_gesture:
            self._document.end_gesture()

    def _handle_hover(self, position: QPointF) -> None:
        if self.frame is None:
            return
        is_on_header = position.y() < self.frame.body_rect.top()
        description = html.escape(self.help_text)
        self.setToolTip(f"<p>{description}</p>" if is_on_header else "")
        cursor, highlight = self.body.handle_hover(position)
        if self._is_on_maximize_button(position):
            cursor = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(cursor)
        self.highlight_requested.emit(highlight)

    def _is_on_maximize_button(self, position: QPointF) -> bool:
        assert self.frame
        margin = _BUTTON_HIT_MARGIN
        rect = self.frame.maximize_button_rect.adjusted(-margin, -margin, margin, margin)
        return rect.contains(position)

    def _is_injected_letter(self, event: QKeyEvent) -> bool:
        is_recent = time.monotonic() - self._backspace_time < _INJECTION_SECONDS
        return is_recent and event.text().isalpha()

    def _toggle_maximized(self) -> None:
        self._document.edit(partial(toggle_maximized, panel=self.panel.id))

    def _zoom(self, factor: float, center: QPointF) -> None:
        if factor != 1 and self.frame and self._drag is None:
            self.body.handle_zoom(factor, center)
