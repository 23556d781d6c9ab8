"""The File menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from regviz.i18n import Text, create_message
from regviz.views.actions import ActionRegistry
from regviz.views.dialogs import ask_open_path
from regviz.views.lecture.file_controller import FileController
from regviz.views.lecture.recent_files import populate_recent_menu

if TYPE_CHECKING:
    from regviz.views.export.figure_exporter import FigureExporter
    from regviz.views.table_import.actions import TableActions

_Key = QKeySequence.StandardKey


def populate_file_menu(
    registry: ActionRegistry,
    window: QWidget,
    file_controller: FileController,
    open_file: Callable[[Path], None],
    create_exporter: Callable[[], FigureExporter],
    get_table_actions: Callable[[], TableActions],
) -> None:
    add_action = partial(registry.add_action, "file")
    add_action("new", create_message("New"), file_controller.create_lecture, [_Key.New])
    add_action(
        "open",
        create_message("Open…"),
        partial(_prompt_and_open, window, open_file),
        [_Key.Open],
        "open",
    )
    recent_menu = registry.add_submenu("file", create_message("Open recent"))
    recent_menu.setObjectName("recent")
    recent_menu.aboutToShow.connect(
        partial(populate_recent_menu, recent_menu, file_controller.open)
    )
    add_action("save", create_message("Save"), file_controller.save, [_Key.Save], "save")
    add_action("save-as", create_message("Save as…"), file_controller.save_as, ["Ctrl+Shift+S"])
    add_action(
        "save-for-students",
        create_message("Save a copy for students…"),
        file_controller.save_for_students,
    )
    registry.menus["file"].addSeparator()
    _add_export_actions(registry, create_exporter)
    _add_csv_actions(registry, get_table_actions)
    registry.menus["file"].addSeparator()
    add_action("quit", create_message("Quit"), window.close, ["Ctrl+Q"], in_presentation=True)


def _add_export_actions(
    registry: ActionRegistry, create_exporter: Callable[[], FigureExporter]
) -> None:
    registry.add_action(
        "file",
        "save-figure",
        create_message("Save a figure…"),
        lambda: create_exporter().save_figure(),
        ["Ctrl+Shift+E"],
    )
    menu = registry.add_submenu("file", create_message("Export a PDF handout"))
    add_action = partial(registry.add_action, menu)
    add_action(
        "handout",
        create_message("With answers…"),
        lambda: create_exporter().save_handout(include_answers=True),
    )
    add_action(
        "handout-no-answers",
        create_message("Without answers…"),
        lambda: create_exporter().save_handout(include_answers=False),
    )
    menu = registry.add_submenu("file", create_message("Export to PowerPoint"))
    add_action = partial(registry.add_action, menu)
    add_action(
        "deck",
        create_message("With answers…"),
        lambda: create_exporter().save_deck(include_answers=True, include_notes=False),
    )
    add_action(
        "deck-no-answers",
        create_message("Without answers…"),
        lambda: create_exporter().save_deck(include_answers=False, include_notes=False),
    )
    add_action(
        "deck-notes",
        create_message("With answers and private notes…"),
        lambda: create_exporter().save_deck(include_answers=True, include_notes=True),
    )
    menu = registry.add_submenu("file", create_message("Export an animated GIF"))
    add_action = partial(registry.add_action, menu)
    add_action(
        "gif-steps",
        create_message("The steps of this scene…"),
        lambda: create_exporter().save_steps_gif(),
    )
    add_action(
        "gif-play",
        create_message("One cycle of Play…"),
        lambda: create_exporter().save_playback_gif(),
    )


def _add_csv_actions(
    registry: ActionRegistry, get_table_actions: Callable[[], TableActions]
) -> None:
    menu = registry.add_submenu("file", create_message("Save as CSV"))
    add_action = partial(registry.add_action, menu)
    add_action("save-points", create_message("Points…"), lambda: get_table_actions().save_points())
    add_action(
        "save-coefficients",
        create_message("Coefficients…"),
        lambda: get_table_actions().save_coefficients(),
    )
    add_action(
        "save-path", create_message("Coefficient paths…"), lambda: get_table_actions().save_path()
    )
    add_action(
        "save-cv",
        create_message("Cross-validation table…"),
        lambda: get_table_actions().save_cv_table(),
    )


def _prompt_and_open(parent: QWidget, open_file: Callable[[Path], None]) -> None:
    from regviz.views.table_import.actions import TABLE_SUFFIXES

    table_patterns = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
    filters: list[tuple[Text, str]] = [
        (create_message("Lectures and tables"), f"*.regviz {table_patterns}"),
        (create_message("All files"), "*"),
    ]
    if path := ask_open_path(parent, create_message("Open"), filters):
        open_file(path)
