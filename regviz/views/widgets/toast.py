"""A non-modal message that overlays a window for a few seconds."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from regviz.i18n import Text
from regviz.views.accessibility import announce_text
from regviz.views.language import tr

_DISPLAY_DURATION_MS = 5000


class Toast(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("toast")
        self.setVisible(False)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_DISPLAY_DURATION_MS)
        self._timer.timeout.connect(self.hide)
        for watched in (window, self):
            watched.installEventFilter(self)

    def show_message(self, message: Text) -> None:
        self.setText(tr(message))
        self._update_geometry()
        self.raise_()
        self.show()
        self._timer.start()
        announce_text(self, self.text())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Follow the window's size and the font, which change after a presentation starts."""
        event_type = QEvent.Type.FontChange if watched is self else QEvent.Type.Resize
        if event.type() == event_type and self._timer.isActive():
            QTimer.singleShot(0, self, self._update_geometry)  # after `QLabel` has handled it
        return False

    def _update_geometry(self) -> None:
        self.ensurePolished()
        window_rect = self.window().rect()
        width = min(
            self.fontMetrics().horizontalAdvance(self.text()) + 48, window_rect.width() * 2 // 3
        )
        height = self.heightForWidth(width)
        self.setGeometry(
            window_rect.center().x() - width // 2,
            window_rect.bottom() - height - 110,
            width,
            height,
        )
