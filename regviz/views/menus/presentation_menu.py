"""The second part of the Lecture menu: navigation, and the "While presenting" submenu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from regviz.i18n import Text, create_message
from regviz.views.actions import ActionRegistry, Shortcuts
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.presentation.controller import PresentationController

if TYPE_CHECKING:
    from regviz.views.presentation.session import PresentationSession


def populate_presentation_menu(
    registry: ActionRegistry, navigator: SceneNavigator, controller: PresentationController
) -> list[QAction]:
    """Return the added actions, which the shortcuts dialog lists under "Presenting"."""
    navigation_actions = _add_navigation_actions(registry, navigator, controller)
    session_actions = _add_session_actions(registry, navigator, controller)

    def update_enabled() -> None:
        lecture, is_presenting = navigator.document.lecture, controller.session is not None
        registry.actions["restore"].setEnabled(lecture.current_index is not None)
        # Without slides, Page Up and Page Down must reach sliders and tables.
        for name in ("forward", "back"):
            registry.actions[name].setEnabled(bool(lecture.slides) or is_presenting)
        for action in session_actions:
            action.setEnabled(is_presenting)

    navigator.changed.connect(update_enabled)
    controller.session_changed.connect(update_enabled)
    update_enabled()
    return navigation_actions + session_actions


def _add_navigation_actions(
    registry: ActionRegistry, navigator: SceneNavigator, controller: PresentationController
) -> list[QAction]:
    add_action = partial(registry.add_action, "lecture", in_presentation=True, auto_repeat=False)
    return [
        add_action(
            "present", create_message("Present"), controller.toggle, ["F5", "Shift+F5"], "present"
        ),
        add_action(
            "forward",
            create_message("Show the answer, then go on"),
            navigator.go_forward,
            ["PgDown"],
        ),
        add_action("back", create_message("Previous scene"), navigator.go_back, ["PgUp"]),
        add_action("restore", create_message("Restore the scene"), navigator.restore_scene, ["R"]),
    ]


def _add_session_actions(
    registry: ActionRegistry, navigator: SceneNavigator, controller: PresentationController
) -> list[QAction]:
    menu = registry.add_submenu("lecture", create_message("While presenting"))

    def add_action(
        name: str,
        text: Text,
        shortcuts: Shortcuts,
        callback: Callable[[PresentationSession], None],
        auto_repeat: bool = False,
    ) -> QAction:
        return registry.add_action(
            menu,
            name,
            text,
            lambda: callback(controller.session) if controller.session else None,
            shortcuts,
            in_presentation=True,
            auto_repeat=auto_repeat,
        )

    return [
        add_action(
            "leave",
            create_message("Stop presenting"),
            ["Esc"],
            lambda session: session.handle_escape(),
        ),
        add_action(
            "blank",
            create_message("Blank the screen"),
            ["B", "."],
            lambda _: navigator.set_blank(not navigator.is_blank),
        ),
        add_action(
            "spotlight",
            create_message("Spotlight"),
            ["S"],
            lambda session: session.presentation_window.toggle_spotlight(),
        ),
        add_action(
            "pen",
            create_message("Pen"),
            ["P"],
            lambda session: session.presentation_window.ink_overlay.toggle_tool("pen"),
        ),
        add_action(
            "eraser",
            create_message("Eraser"),
            ["E"],
            lambda session: session.presentation_window.ink_overlay.toggle_tool("eraser"),
        ),
        add_action(
            "clear-ink",
            create_message("Erase all ink on the screen"),
            ["Shift+E"],
            lambda session: session.presentation_window.ink_overlay.clear(),
        ),
        add_action(
            "overview",
            create_message("Overview of the scenes"),
            ["G"],
            lambda session: session.show_overview(),
        ),
        add_action(
            "type-lambda",
            create_message("Type an exact λ"),
            ["L"],
            lambda session: session.prompt_for_hyperparameter(),
        ),
        add_action(
            "controls",
            create_message("Show or hide the controls"),
            ["O"],
            lambda session: session.presentation_window.toggle_controls(),
        ),
        add_action(
            "contrast",
            create_message("High contrast"),
            ["C"],
            lambda session: session.toggle_contrast(),
        ),
        add_action(
            "swap-screens",
            create_message("Swap the screens"),
            ["X"],
            lambda session: session.swap_screens(),
        ),
        add_action(
            "larger",
            create_message("Larger"),
            ["Ctrl++", "Ctrl+="],
            lambda session: session.presentation_window.adjust_scale(1),
            auto_repeat=True,
        ),
        add_action(
            "smaller",
            create_message("Smaller"),
            ["Ctrl+-"],
            lambda session: session.presentation_window.adjust_scale(-1),
            auto_repeat=True,
        ),
        add_action(
            "first-scene",
            create_message("First scene"),
            ["Home"],
            lambda _: navigator.go_to_first(),
        ),
        add_action(
            "last-scene", create_message("Last scene"), ["End"], lambda _: navigator.go_to_last()
        ),
    ]
