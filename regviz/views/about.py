"""The About dialog: the version and third-party licenses."""

import platform
from importlib.resources import files

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLabel,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from regviz import __version__
from regviz.i18n import create_message
from regviz.views.language import tr


def show_about_dialog(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setObjectName("about")
    dialog.setWindowTitle(tr(create_message("About regviz")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    heading = QLabel(f"<h2>regviz {__version__}</h2>")
    icon = QLabel(pixmap=parent.windowIcon().pixmap(64))
    lines = (
        tr(
            create_message(
                "Drag points and watch overfitting, ridge, lasso and cross-validation respond."
            )
        ),
        tr(
            create_message(
                "regviz uses Qt under the GNU LGPL version 3, and the other works listed here."
            )
        ),
        describe_platform(),
    )
    summary = QLabel("\n".join(lines), textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    name_list, license_view = _create_license_browser()

    grid = QGridLayout(dialog)
    grid.addWidget(icon, 0, 0, 2, 1, Qt.AlignmentFlag.AlignCenter)
    grid.addWidget(heading, 0, 1)
    grid.addWidget(summary, 1, 1)
    grid.addWidget(name_list, 2, 0)
    grid.addWidget(license_view, 2, 1)
    grid.addWidget(buttons, 3, 1)
    grid.setRowStretch(2, 1)
    dialog.resize(900, 580)
    dialog.open()


def describe_platform() -> str:
    return f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform(terse=True)}"


def _create_license_browser() -> tuple[QListWidget, QPlainTextEdit]:
    # An installer adds a file here for each library that it bundles.
    license_texts = {
        file.name.removesuffix(".txt").replace("_", " "): file.read_text(encoding="utf-8")
        for file in (files("regviz.resources") / "licences").iterdir()
    }
    license_view = QPlainTextEdit(readOnly=True)
    license_view.setAccessibleName(tr(create_message("Licence and credit")))
    license_view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    name_list = QListWidget()
    name_list.setAccessibleName(tr(create_message("Works that regviz uses")))
    name_list.setFixedWidth(170)
    name_list.addItems(sorted(license_texts, key=str.casefold))
    name_list.currentTextChanged.connect(
        lambda name: license_view.setPlainText(license_texts[name])
    )
    name_list.setCurrentRow(0)
    return name_list, license_view
