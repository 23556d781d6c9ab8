"""Animate λ, the degree or the descent step, as one undo step."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from regviz.tabs.playback import compute_playback_scene
from regviz.views.document import Document


class PlaybackController(QObject):
    playing_changed = Signal(bool)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._start_scene, self._start_time = document, document.scene, 0.0
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance_frame)

    def toggle(self) -> None:
        if self._document.gesture_owner is self:
            self._document.end_gesture()
        else:
            self._document.begin_gesture(self)
            self._start_scene, self._start_time = self._document.scene, time.monotonic()
            self._timer.start()
            self.playing_changed.emit(True)

    def _advance_frame(self) -> None:
        if self._document.gesture_owner is self:
            elapsed_seconds = time.monotonic() - self._start_time
            self._document.edit(
                lambda scene: compute_playback_scene(self._start_scene, scene, elapsed_seconds),
                self,
            )
        else:  # paused, or another edit ended the gesture
            self._timer.stop()
            self.playing_changed.emit(False)
