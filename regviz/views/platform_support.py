"""Operating system integration that Qt does not provide by default."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_FILE_OPEN_RETRY_MS = 100


class Application(QApplication):
    """Emit `file_open_requested` for each `QFileOpenEvent`, which macOS sends for Finder."""

    file_open_requested = Signal(Path)

    def __init__(self) -> None:
        self._pending_paths: list[Path] = []
        # At launch, Cocoa repeats the command-line arguments as events.
        self._launch_arguments = {Path(argument).absolute() for argument in sys.orig_argv}
        super().__init__(["regviz"])
        self._file_open_timer = QTimer(self, interval=_FILE_OPEN_RETRY_MS)
        self._file_open_timer.timeout.connect(self._open_next_file)

    def finish_launch(self) -> None:
        self._launch_arguments.clear()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if event.file() and (path := Path(event.file()).absolute()) not in self._launch_arguments:
            self._pending_paths.append(path)
            self._file_open_timer.start()
        return True

    def _open_next_file(self) -> None:
        """Wait for modal dialogs to close, because they act on the current document."""
        if not self._pending_paths:
            self._file_open_timer.stop()
        elif self.activeModalWidget() is None:
            self.file_open_requested.emit(self._pending_paths.pop(0))


def get_input_method_overrides(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the environment variables that make Qt reach fcitx through its IBus interface.

    PySide6 has no fcitx plugin. Its IBus plugin needs `ibus-daemon` unless it uses the portal.
    """
    module = environment.get("QT_IM_MODULE", "")
    # With no module set, Qt on Wayland uses the compositor's text-input protocol.
    if not module and "WAYLAND_DISPLAY" not in environment:
        module = environment.get("XMODIFIERS", "").removeprefix("@im=")
    return {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1"} if module.startswith("fcitx") else {}


def inhibit_screen_saver() -> ExitStack:
    """Keep the display on, where the desktop supports it, until the result is closed."""
    from wakepy import keep

    stack = ExitStack()
    stack.enter_context(keep.presenting(on_fail="pass"))
    return stack
