"""An overlay that dims the presentation window except around the pointer."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget


class Spotlight(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, visible=False)
        self.setObjectName("spotlight")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._circle_rect = QRect()

    def set_center(self, center: QPoint) -> None:
        previous_rect, self._circle_rect = (
            self._circle_rect,
            QRect(0, 0, self.height() // 4, self.height() // 4),
        )
        self._circle_rect.moveCenter(center)
        self.update(previous_rect.united(self._circle_rect).adjusted(-2, -2, 2, 2))

    def paintEvent(self, _event: QPaintEvent) -> None:
        dimmed_path = QPainterPath()
        dimmed_path.addRect(QRectF(self.rect()))
        dimmed_path.addEllipse(QRectF(self._circle_rect))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(dimmed_path, QColor(0, 0, 0, 120))
