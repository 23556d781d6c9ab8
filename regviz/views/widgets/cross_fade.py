"""An overlay that fades out a picture of its parent, so that new content appears gradually."""

from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from regviz.views.document import Document

_DURATION_MS = 400


class CrossFadeOverlay(QWidget):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("cross-fade")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._document, self._source, self._pixmap = document, parent, QPixmap()
        self._animation = QVariantAnimation(self)
        self._animation.setDuration(_DURATION_MS)
        self._animation.setStartValue(1.0)
        self._animation.setEndValue(0.0)
        self._animation.valueChanged.connect(self._update_opacity)
        document.cross_fade_requested.connect(self._start_fade)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(self._animation.currentValue())
            painter.drawPixmap(0, 0, self._pixmap)

    def _start_fade(self) -> None:
        if self._source.isVisible():
            self._pixmap = self._source.grab()
            self.setGeometry(self._source.rect())
            self._animation.stop()
            # Connected last, so that it runs after the parent has created its new children.
            self._document.changed.connect(self._show_fade, Qt.ConnectionType.SingleShotConnection)

    def _show_fade(self) -> None:
        self._animation.start()
        self.raise_()
        self.show()

    def _update_opacity(self, opacity: float) -> None:
        if opacity > 0 and self._document.is_in_transition:
            self.update()
        else:
            self._animation.stop()
            self._pixmap = QPixmap()
            self.hide()
