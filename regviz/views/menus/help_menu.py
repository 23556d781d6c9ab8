"""The Help menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from regviz.i18n import create_message
from regviz.views.actions import ActionRegistry
from regviz.views.presentation.controller import PresentationController


def populate_help_menu(
    registry: ActionRegistry,
    window: QWidget,
    presentation_controller: PresentationController,
    presenting_actions: list[QAction],
) -> None:
    def show_shortcuts() -> None:
        from regviz.views.shortcuts_dialog import show_shortcuts_dialog

        general_actions = [
            action for action in registry.actions.values() if action not in presenting_actions
        ]
        session = presentation_controller.session
        parent = session.active_window if session else window
        show_shortcuts_dialog(parent, general_actions, presenting_actions)

    def show_about() -> None:
        from regviz.views.about import show_about_dialog

        show_about_dialog(window)

    registry.add_action(
        "help",
        "shortcuts",
        create_message("Shortcuts"),
        show_shortcuts,
        ["?", "F1"],
        in_presentation=True,
    )
    registry.add_action("help", "about", create_message("About regviz"), show_about)
