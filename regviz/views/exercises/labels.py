"""Labels and buttons that follow the UI language."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from regviz.i18n import Text
from regviz.views.drawing.style import create_font
from regviz.views.language import connect_retranslation, tr


def create_label(
    name: str, text: Text | None = None, pixel_size: int = 14, *, bold: bool = False
) -> QLabel:
    """Return a plain-text label that wraps. With `text`, it is retranslated."""
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setObjectName(name)
    label.setFont(create_font(pixel_size, bold))
    if text:
        connect_retranslation(label, lambda: label.setText(tr(text)))
    return label


def create_button(name: str, text: Text, callback: Callable[[], object]) -> QPushButton:
    button = QPushButton(autoDefault=True)  # Enter then presses the focused button
    button.setObjectName(name)
    button.clicked.connect(lambda: callback())
    connect_retranslation(button, lambda: button.setText(tr(text)))
    return button
