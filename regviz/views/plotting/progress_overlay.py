"""Dims a panel's outdated content, and shows the progress of its computation."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from regviz.views.drawing.style import Style

_BAR_HEIGHT = 3


class ProgressOverlay(QWidget):
    """A widget, so that it also covers a body's child widgets."""

    _style: Style
    _progress: float

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, visible=False)
        self.setObjectName("progress-overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_progress(self, rect: QRectF, progress: float, style: Style) -> None:
        """Cover `rect`. `progress` is the completed fraction, from 0 to 1."""
        self._style, self._progress = style, progress
        self.setGeometry(rect.toRect())
        self.raise_()
        self.show()
        self.update(0, 0, self.width(), _BAR_HEIGHT)

    def paintEvent(self, _event: QPaintEvent) -> None:
        style, width = self._style, self.width()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), style.get_color("paper", 0.55))
            painter.fillRect(0, 0, width, _BAR_HEIGHT, style.get_color("accent", 0.25))
            bar_rect = QRectF(0, 0, width * self._progress, _BAR_HEIGHT)
            painter.fillRect(bar_rect, style.get_color("accent"))
