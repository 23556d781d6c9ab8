"""The presentation's on-screen buttons, for a touch board or a mouse."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QMouseEvent, QTabletEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from regviz.views.drawing.style import Style
from regviz.views.language import connect_retranslation
from regviz.views.presentation.ink_overlay import InkTool
from regviz.views.style_sheet import load_icon

# Action names, which are also the names of their icons. "leave" is far from "forward".
_ACTION_NAMES = ("leave", "overview", "pen", "eraser", "back", "forward")
_TOOL_NAMES = ("pen", "eraser")
_HIDE_DELAY_MS = 4000
_BUTTON_SIZE, _MIN_BUTTON_SIZE = 30, 44  # pixels at scale 1; pixels at any scale
_STYLE_SHEET = """
#button-bar {{ background: {paper}; border: 1px solid {faint}; border-radius: 8px; }}
QToolButton:checked {{ background: {faint}; }}
"""


class ButtonBar(QWidget):
    """Shown briefly at the start and when the pointer is at the bottom edge.

    The first touch or stylus contact pins it. Install it as an event filter of the `QWindow`.
    """

    pinned = Signal()

    def __init__(self, actions: Sequence[QAction], parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("button-bar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.is_pinned = False
        self._actions = {action.objectName(): action for action in actions}
        self._buttons: dict[str, QToolButton] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(2, 2, 2, 2)
        for name in _ACTION_NAMES:
            button = self._buttons[name] = QToolButton()
            button.setCheckable(name in _TOOL_NAMES)
            button.setObjectName(f"{name}-button")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(partial(self._trigger_action, name))
            row.addWidget(button)
        self._hide_timer = QTimer(self, singleShot=True, interval=_HIDE_DELAY_MS)
        self._hide_timer.timeout.connect(self._hide_if_unused)
        self._hide_timer.start()
        connect_retranslation(self, self._retranslate)

    def apply_style(self, style: Style) -> None:
        size = max(round(_BUTTON_SIZE * style.scale), _MIN_BUTTON_SIZE)
        self.setStyleSheet(_STYLE_SHEET.format_map(style.theme.roles))
        for name, button in self._buttons.items():
            button.setIcon(load_icon(name, style.theme))
            button.setIconSize(QSize(size, size) * 0.6)
            button.setFixedSize(size * 5 // 4, size)
        self.adjustSize()

    def set_checked_tool(self, tool: InkTool | None) -> None:
        for name in _TOOL_NAMES:
            self._buttons[name].setChecked(name == tool)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # Pin after the contact has ended: pinning resizes the plots.
        if event.type() in (QEvent.Type.TouchEnd, QEvent.Type.TabletRelease):
            if not self.is_pinned:
                self.is_pinned = True
                QTimer.singleShot(0, self, self._pin)
        elif (
            isinstance(event, QMouseEvent | QTabletEvent)
            and not event.buttons()
            and event.position().y() >= self.y()
        ):
            self.show()
            self._hide_timer.start()
        return False

    def _trigger_action(self, name: str) -> None:
        if name == "leave":  # its action, like Esc, would first deselect the pen
            self.window().close()
        else:
            self._actions[name].trigger()

    def _pin(self) -> None:
        self.show()
        self.pinned.emit()

    def _hide_if_unused(self) -> None:
        if self.underMouse():
            self._hide_timer.start()
        elif not self.is_pinned:
            self.hide()

    def _retranslate(self) -> None:
        for name, button in self._buttons.items():
            button.setAccessibleName(self._actions[name].text())
            button.setToolTip(self._actions[name].text())
