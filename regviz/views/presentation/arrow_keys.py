"""Scene navigation with the arrow keys, which many presentation remotes send."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from regviz.views.lecture.navigator import SceneNavigator


class ArrowKeyFilter(QObject):
    """An event filter for a `QWindow`, which receives a key before its focus widget does.

    A shortcut would not suffice: a focused text field overrides shortcuts on the arrow keys.
    """

    def __init__(self, navigator: SceneNavigator, parent: QObject) -> None:
        super().__init__(parent)
        self._handlers: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Right: navigator.go_forward,
            Qt.Key.Key_Down: navigator.go_forward,
            Qt.Key.Key_Left: navigator.go_back,
            Qt.Key.Key_Up: navigator.go_back,
        }

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        handler = self._handlers.get(event.key())
        # Ctrl+arrow selects a point or moves the text cursor; an open menu needs its arrows.
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if handler is None or has_control or QApplication.activePopupWidget():
            return False
        if not event.isAutoRepeat():
            handler()
        return True
