"""The dialog that lists the keyboard shortcuts."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import Text, create_message
from regviz.views.drawing.style import create_font
from regviz.views.language import tr

_ShortcutRows = list[tuple[Text, Text]]

_PLOT_ROWS: _ShortcutRows = [
    (create_message("Click"), create_message("Add a point")),
    (create_message("Right click, Del"), create_message("Remove a point")),
    (create_message("Shift+drag"), create_message("Move a point vertically")),
    ("A, Ins", create_message("Add a point in the middle")),
    ("Ctrl+← →", create_message("Select another point")),
    ("← → ↑ ↓", create_message("Nudge the point; further with Shift")),
    ("← → ↑ ↓", create_message("Choose a fold, a direction or a subset")),
    ("H", create_message("Hold the point out, or put it back")),
    ("Enter", create_message("Fill the tab with the panel, or go back")),
    ("Esc", create_message("Cancel a drag, or deselect")),
    (create_message("Wheel, Z, Shift+Z"), create_message("Zoom")),
    (create_message("Ctrl+drag, Ctrl+Shift+arrow"), create_message("Pan")),
]
_GLOBAL_ROWS: _ShortcutRows = [
    ("Ctrl+1…5", create_message("Choose a tab")),
    ("Ctrl+Tab", create_message("Go to the next tab")),
    (create_message("Space"), create_message("Play or pause")),
]
_PRESENTATION_ROWS: _ShortcutRows = [
    (create_message("Number, Enter"), create_message("Go to scene")),
    ("→ ↓", create_message("Show the answer, then go on")),
    ("← ↑", create_message("Previous scene")),
]


def show_shortcuts_dialog(
    parent: QWidget, general_actions: list[QAction], presentation_actions: list[QAction]
) -> None:
    dialog = QDialog(parent)
    dialog.setObjectName("shortcuts")
    dialog.setWindowTitle(tr(create_message("Shortcuts")))
    content = QWidget()
    columns = QHBoxLayout(content)
    columns.setSpacing(28)
    columns.addLayout(
        _create_column(
            [(create_message("Anywhere"), _GLOBAL_ROWS + _get_action_rows(general_actions))]
        )
    )
    columns.addLayout(
        _create_column(
            [
                (
                    create_message("Presenting"),
                    _PRESENTATION_ROWS + _get_action_rows(presentation_actions),
                ),
                (create_message("On a plot"), _PLOT_ROWS),
            ]
        )
    )
    scroll = QScrollArea(widgetResizable=True)
    scroll.setAccessibleName(dialog.windowTitle())
    scroll.setWidget(content)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(scroll)
    layout.addWidget(buttons)
    preferred_size = content.sizeHint()
    available_size = parent.screen().availableSize()
    dialog.resize(
        min(preferred_size.width() + 48, available_size.width() - 16),
        min(preferred_size.height() + 72, available_size.height() - 48),
    )
    dialog.exec()
    dialog.deleteLater()


def _get_action_rows(actions: list[QAction]) -> _ShortcutRows:
    native = QKeySequence.SequenceFormat.NativeText
    rows: _ShortcutRows = []
    for action in actions:
        # Qt also binds keys such as "Undo" and F14, which few keyboards have.
        keys = [key for key in action.shortcuts() if key[0].key() <= Qt.Key.Key_F12]  # type: ignore[index]
        if keys:
            names = ", ".join(key.toString(native) for key in keys[:2])
            rows.append((names, action.text().removesuffix("…")))
    return rows


def _create_column(sections: list[tuple[Text, _ShortcutRows]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    grid.setHorizontalSpacing(14)
    for title, rows in sections:
        heading = QLabel(tr(title))
        heading.setFont(create_font(16, bold=True))
        heading.setContentsMargins(0, 6, 0, 2)
        grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
        for keys, description in rows:
            row = grid.rowCount()
            label = QLabel(tr(keys))
            label.setFont(create_font(13, bold=True))
            grid.addWidget(label, row, 0)
            grid.addWidget(QLabel(tr(description)), row, 1)
    grid.setRowStretch(grid.rowCount(), 1)
    return grid
