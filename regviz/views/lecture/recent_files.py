"""The list of recently opened or saved lecture files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from regviz.i18n import create_message
from regviz.views.language import tr

_MAX_RECENT_FILES = 8


def add_recent_file(path: Path) -> None:
    paths = list(dict.fromkeys([str(path), *_read_recent_paths()]))
    QSettings().setValue("recent", paths[:_MAX_RECENT_FILES])


def populate_recent_menu(menu: QMenu, open_lecture: Callable[[Path], None]) -> None:
    menu.clear()
    for path in map(Path, _read_recent_paths()):
        label = f"{path.name}  ({path.parent})".replace("&", "&&")
        menu.addAction(label, partial(open_lecture, path))
    if menu.isEmpty():
        menu.addAction(tr(create_message("No lectures yet"))).setEnabled(False)


def _read_recent_paths() -> list[str]:
    stored = QSettings().value("recent", [], list)
    return [str(path) for path in stored] if isinstance(stored, list) else []
