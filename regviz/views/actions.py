"""The registry of the window's actions, with their menus, shortcuts and icons."""

from collections.abc import Callable, Sequence
from typing import Literal

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from regviz.i18n import Text, create_message
from regviz.views.language import connect_retranslation, tr
from regviz.views.style_sheet import load_icon
from regviz.views.theme import Theme

MenuName = Literal["file", "edit", "view", "lecture", "help"]
Shortcuts = Sequence[str | QKeySequence.StandardKey]

_MENU_TITLES: dict[MenuName, Text] = {
    "file": create_message("&File"),
    "edit": create_message("&Edit"),
    "view": create_message("&View"),
    "lecture": create_message("&Lecture"),
    "help": create_message("&Help"),
}


class ActionRegistry:
    def __init__(self, window: QMainWindow, theme: Theme) -> None:
        self._window, self._theme = window, theme
        self.actions: dict[str, QAction] = {}
        self.presentation_actions: list[QAction] = []
        self._texts: dict[QAction, Text] = {}
        self._icon_names: dict[QAction, str] = {}
        self.menus = {name: window.menuBar().addMenu("") for name in _MENU_TITLES}
        self._texts.update(
            {self.menus[name].menuAction(): title for name, title in _MENU_TITLES.items()}
        )
        connect_retranslation(window, self._retranslate)

    def add_action(
        self,
        menu: MenuName | QMenu,
        name: str,
        text: Text,
        callback: Callable[[], object],
        shortcuts: Shortcuts = (),
        icon_name: str | None = None,
        *,
        in_presentation: bool = False,
        auto_repeat: bool = True,
    ) -> QAction:
        """Append an action to `menu`, and register it as `actions[name]`.

        With `in_presentation`, its shortcuts also work in the presentation window. Do not set it
        for an action that shows private content.
        """
        action = self.actions[name] = QAction(self._window, autoRepeat=auto_repeat)
        if in_presentation:
            self.presentation_actions.append(action)
        action.setObjectName(name)
        action.triggered.connect(lambda: callback())
        sequences = [
            sequence
            for shortcut in shortcuts
            for sequence in (
                [QKeySequence(shortcut)]
                if isinstance(shortcut, str)
                else QKeySequence.keyBindings(shortcut)
            )
        ]
        # A sequence that is listed twice is ambiguous, and Qt then ignores it.
        action.setShortcuts(
            list({sequence.toString(): sequence for sequence in sequences}.values())
        )
        (menu if isinstance(menu, QMenu) else self.menus[menu]).addAction(action)
        self.set_action_text(action, text, icon_name)
        return action

    def add_submenu(self, menu: MenuName, title: Text) -> QMenu:
        submenu = self.menus[menu].addMenu("")
        self.set_action_text(submenu.menuAction(), title)
        return submenu

    def set_action_text(self, action: QAction, text: Text, icon_name: str | None = None) -> None:
        self._texts[action] = text
        action.setText(tr(text))
        if icon_name:
            self._icon_names[action] = icon_name
            action.setIcon(load_icon(icon_name, self._theme))
            action.setIconVisibleInMenu(False)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        for action, name in self._icon_names.items():
            action.setIcon(load_icon(name, theme))

    def _retranslate(self) -> None:
        for action, text in self._texts.items():
            action.setText(tr(text))
