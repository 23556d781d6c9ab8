"""The current theme of one window."""

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from regviz.views.style_sheet import apply_theme
from regviz.views.tasks.frame_priority import prioritize_frame
from regviz.views.tasks.progress_dialog import process_events_except_input
from regviz.views.theme import Theme


class ThemeController(QObject):
    changed = Signal(object)  # the new Theme

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self._window, self.theme = window, theme
        # Use the style's built-in icons. Searching a Linux icon theme that has no cache blocks
        # the first file dialog for 0.3 s. An empty list would restore the default paths.
        QIcon.setThemeSearchPaths([":/icons"])
        apply_theme(window, theme)

    @prioritize_frame()
    def set_theme(self, theme: Theme) -> None:
        """Apply `theme`, and store it as the default for the next start."""
        self.theme = theme
        QSettings().setValue("theme", theme.name)
        apply_theme(self._window, theme)
        process_events_except_input()  # both steps together would stall for over 50 ms
        self.changed.emit(theme)
