"""The Edit menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from regviz.i18n import create_message
from regviz.state.point_edits import delete_all_points
from regviz.tabs.registry import get_visible_panels
from regviz.views.actions import ActionRegistry
from regviz.views.document import Document
from regviz.views.language import tr

if TYPE_CHECKING:
    from regviz.views.export.figure_exporter import FigureExporter
    from regviz.views.table_import.actions import TableActions

_Key = QKeySequence.StandardKey


def populate_edit_menu(
    registry: ActionRegistry,
    document: Document,
    create_exporter: Callable[[], FigureExporter],
    get_table_actions: Callable[[], TableActions],
) -> None:
    _add_history_actions(registry, document)
    registry.menus["edit"].addSeparator()
    add_action = partial(registry.add_action, "edit")
    add_action(
        "clear", create_message("Remove all points"), partial(document.edit, delete_all_points)
    )
    add_action(
        "paste", create_message("Paste a table"), lambda: get_table_actions().paste(), [_Key.Paste]
    )
    add_action(
        "copy-python",
        create_message("Copy as Python"),
        lambda: get_table_actions().copy_as_python(),
    )
    add_action(
        "copy-tab",
        create_message("Copy the tab as a picture"),
        lambda: create_exporter().copy_figure(None),
        ["Ctrl+Shift+C"],
    )
    panel_menu = registry.add_submenu("edit", create_message("Copy a panel as a picture"))
    panel_menu.setObjectName("copy-panel")
    populate = partial(_populate_panel_menu, panel_menu, document, create_exporter)
    panel_menu.aboutToShow.connect(populate)
    populate()  # macOS does not open an empty submenu


def _add_history_actions(registry: ActionRegistry, document: Document) -> None:
    add_action = partial(registry.add_action, "edit", in_presentation=True)
    undo = add_action("undo", create_message("Undo"), document.undo, [_Key.Undo], "undo")
    redo = add_action(
        "redo", create_message("Redo"), document.redo, [_Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"], "redo"
    )
    history = document.history
    for action, signal in ((undo, history.canUndoChanged), (redo, history.canRedoChanged)):
        action.setEnabled(False)
        signal.connect(action.setEnabled)


def _populate_panel_menu(
    menu: QMenu, document: Document, create_exporter: Callable[[], FigureExporter]
) -> None:
    menu.clear()
    for panel in get_visible_panels(document.scene):
        action = menu.addAction(tr(panel.title))
        action.setObjectName(f"copy-{panel.id}")
        action.triggered.connect(lambda _=False, panel=panel: create_exporter().copy_figure(panel))
