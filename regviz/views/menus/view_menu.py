"""The View menu."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QWidget

from regviz.i18n import create_message
from regviz.state.edits import reset_zoom
from regviz.views.actions import ActionRegistry
from regviz.views.docks import DockRegistry
from regviz.views.document import Document
from regviz.views.language import connect_retranslation, get_language, set_language
from regviz.views.lecture.transition_controller import is_animation_enabled, set_animation_enabled
from regviz.views.tasks.frame_priority import prioritize_frame
from regviz.views.theme import THEMES
from regviz.views.theme_controller import ThemeController
from regviz.views.widgets.playback import PlaybackController


def populate_view_menu(
    registry: ActionRegistry,
    docks: DockRegistry,
    document: Document,
    playback: PlaybackController,
    theme_controller: ThemeController,
) -> None:
    _add_play_action(registry, playback)
    registry.add_action(
        "view",
        "fit-axes",
        create_message("Fit the axes"),
        partial(document.edit, reset_zoom),
        ["F"],
        "fit",
        in_presentation=True,
    )
    _add_point_table_dock(registry, docks, document)
    _add_animation_action(registry)
    registry.menus["view"].addSeparator()
    _add_theme_actions(registry, theme_controller)
    registry.menus["view"].addSeparator()
    _add_language_action(registry)


def _add_play_action(registry: ActionRegistry, playback: PlaybackController) -> None:
    play, pause = create_message("Play"), create_message("Pause")
    action = registry.add_action("view", "play", play, playback.toggle, icon_name="play")
    playback.playing_changed.connect(
        lambda is_playing: registry.set_action_text(
            action, pause if is_playing else play, "pause" if is_playing else "play"
        )
    )


def _add_animation_action(registry: ActionRegistry) -> None:
    action: QAction = registry.add_action(
        "view",
        "animate-steps",
        create_message("Animate steps"),
        lambda: set_animation_enabled(action.isChecked()),
    )
    action.setCheckable(True)
    action.setChecked(is_animation_enabled())


def _add_point_table_dock(
    registry: ActionRegistry, docks: DockRegistry, document: Document
) -> None:
    def create_point_table() -> QWidget:
        from regviz.views.widgets.point_table import PointTable

        return PointTable(document)

    def toggle_dock() -> None:
        if dock.toggle():
            dock.content.setFocus()

    title = create_message("Table of points")
    dock = docks.add_dock(title, create_point_table, width=290)
    registry.add_action("view", "point-table", title, toggle_dock, ["Ctrl+T"], "table")


def _add_theme_actions(registry: ActionRegistry, theme_controller: ThemeController) -> None:
    def check_current_theme() -> None:
        registry.actions[f"theme-{theme_controller.theme.name}"].setChecked(True)

    group = QActionGroup(registry.menus["view"])
    for theme in THEMES.values():
        set_theme = partial(theme_controller.set_theme, theme)
        action = registry.add_action("view", f"theme-{theme.name}", theme.title, set_theme)
        action.setCheckable(True)
        group.addAction(action)
    theme_controller.changed.connect(check_current_theme)
    check_current_theme()


def _add_language_action(registry: ActionRegistry) -> None:
    action = registry.add_action(
        "view", "language", "", _toggle_language, ["Ctrl+L"], in_presentation=True
    )
    connect_retranslation(
        action,
        lambda: registry.set_action_text(
            action, "English" if get_language() == "vi" else "Tiếng Việt"
        ),
    )


@prioritize_frame()
def _toggle_language() -> None:
    set_language("en" if get_language() == "vi" else "vi")
    QSettings().setValue("language", get_language())
