"""Determine which screen only the lecturer sees, before any private note is shown."""

import re

from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from regviz.i18n import create_message
from regviz.views.dialogs import ask_question

# The names of a laptop's panel: its connector on Linux, and its product name on macOS.
_BUILT_IN_NAME = re.compile(r"eDP|LVDS|DSI|Built-in|Color LCD")


def find_built_in_screen() -> QScreen | None:
    screens = QGuiApplication.screens()
    return next((screen for screen in screens if _BUILT_IN_NAME.match(screen.name())), None)


def list_other_screens(screen: QScreen) -> list[QScreen]:
    """Return the screens that do not mirror `screen`. A mirror's geometry overlaps it."""
    screens = QGuiApplication.screens()
    return [other for other in screens if not other.geometry().intersects(screen.geometry())]


class ScreenRoles:
    """The names of the lecturer's and the audience's screens, kept between presentations."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.lecturer_name = self.audience_name = ""

    def find_lecturer_screen(self) -> QScreen | None:
        """Return the screen that the lecturer chose, or else the built-in one."""
        screens = QGuiApplication.screens()
        chosen = next((screen for screen in screens if screen.name() == self.lecturer_name), None)
        return chosen or find_built_in_screen()

    def confirm_lecturer_screen(self) -> bool:
        """Ask which screen is the lecturer's if that is unknown. Return False on cancellation.

        Neither the primary screen nor the window's is evidence: a projector can be both.
        """
        screen = self._window.screen()
        other_screens = list_other_screens(screen)
        if not other_screens or self.find_lecturer_screen():
            return True
        is_private = ask_question(
            self._window,
            create_message("Who sees this screen? Your private notes go on the one only you see."),
            create_message("Only me"),
            create_message("The audience"),
            create_message("Cancel"),
        )
        if is_private is None:
            return False
        self.lecturer_name, self.audience_name = screen.name(), other_screens[0].name()
        if not is_private:
            self.swap()
        return True

    def swap(self) -> None:
        self.lecturer_name, self.audience_name = self.audience_name, self.lecturer_name
