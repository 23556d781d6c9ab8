"""The style sheet, palette and icons of Qt's widgets, from the theme's color roles."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from regviz.views.drawing.style import create_font
from regviz.views.theme import Theme

_STYLE_SHEET = """
QToolBar {{ background: {paper}; border: none; spacing: 2px; padding: 3px 8px; }}
QToolBar::separator {{ background: {border}; width: 1px; margin: 6px; }}
QMenuBar {{ background: {paper}; border: none; }}
QMenuBar::item:selected {{ background: {grid}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 4px 5px; }}
QToolButton:hover, QToolBar QToolButton:checked {{ background: {grid}; }}
QToolButton:focus {{ border-color: {accent}; }}
QTabBar#tabs {{ background: {paper}; }}
QTabBar#tabs::tab {{ padding: 7px 16px; color: {muted}; border-bottom: 3px solid transparent; }}
QTabBar#tabs::tab:hover {{ color: {ink}; }}
QTabBar#tabs::tab:selected {{ color: {accent}; border-bottom-color: {accent}; }}
QTabBar#tabs::tab:selected:focus {{ background: {grid}; }}
#tab-row {{ background: {paper}; border-bottom: 1px solid {border}; }}
QPushButton, QLineEdit {{ background: {paper}; border: 1px solid {faint}; border-radius: 5px; }}
QPushButton {{ padding: 5px 10px; }}
QLineEdit {{ padding: 2px 4px; }}
QPushButton:hover {{ background: {grid}; }}
QPushButton:focus, QPushButton:default, QLineEdit:focus {{ border-color: {accent}; }}
QPlainTextEdit, #shortcuts QScrollArea {{ border: 1px solid {faint}; }}
QPlainTextEdit:focus, #shortcuts QScrollArea:focus {{ border-color: {accent}; }}
QPushButton::menu-indicator {{ subcontrol-position: right center; right: 8px; }}
QSlider {{ min-height: 20px; }}
QSlider::groove:horizontal {{ height: 4px; background: {faint}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{ width: 12px; margin: -6px 0; border-radius: 8px;
    background: {paper}; border: 2px solid {accent}; }}
QSlider::handle:horizontal:focus {{ background: {accent}; }}
QCheckBox::indicator, QListView::indicator, QTableView::indicator {{
    width: 13px; height: 13px; border: 1px solid {axis}; border-radius: 3px; background: {paper}; }}
QCheckBox::indicator:checked, QListView::indicator:checked, QTableView::indicator:checked {{
    border-color: {accent}; background: qradialgradient(
    cx: 0.5, cy: 0.5, fx: 0.5, fy: 0.5, radius: 0.5, stop: 0.3 {paper}, stop: 0.45 {accent}); }}
#controls QScrollBar {{ width: 7px; background: {window}; }}
#controls QScrollBar::handle {{ background: {axis}; border-radius: 3px; min-height: 24px; }}
#controls QScrollBar::add-line, #controls QScrollBar::sub-line {{ height: 0; }}
#controls QScrollBar::add-page, #controls QScrollBar::sub-page {{ background: none; }}
#toast {{ background: {ink}; color: {paper}; border-radius: 6px; padding: 8px 14px; }}
"""

_PALETTE_ROLES = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.Base: "paper",
    QPalette.ColorRole.AlternateBase: "shade",
    QPalette.ColorRole.Button: "paper",
    QPalette.ColorRole.WindowText: "ink",
    QPalette.ColorRole.Text: "ink",
    QPalette.ColorRole.ButtonText: "ink",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Highlight: "accent",
    QPalette.ColorRole.Accent: "accent",
    QPalette.ColorRole.Link: "accent",
    QPalette.ColorRole.HighlightedText: "paper",
    QPalette.ColorRole.ToolTipBase: "paper",
    QPalette.ColorRole.ToolTipText: "ink",
}


def apply_theme(window: QWidget, theme: Theme) -> None:
    """Apply `theme` to `window` and its child dialogs and menus."""
    palette = QPalette(QColor(theme.roles["paper"]), QColor(theme.roles["window"]))
    for role, name in _PALETTE_ROLES.items():
        palette.setColor(role, QColor(theme.roles[name]))
        if name == "ink":
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.roles["axis"]))
    QApplication.setPalette(palette)
    if QApplication.font() != (font := create_font(13)):  # setting it relayouts every widget
        QApplication.setFont(font)
    window.setStyleSheet(_STYLE_SHEET.format_map(theme.roles))


@cache
def load_icon(name: str, theme: Theme) -> QIcon:
    source = (files("regviz.resources") / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    icon = QIcon()
    for mode, role in ((QIcon.Mode.Normal, "ink"), (QIcon.Mode.Disabled, "axis")):
        renderer = QSvgRenderer(
            QByteArray(source.replace("currentColor", theme.roles[role]).encode())
        )
        for size in (18, 54):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            icon.addPixmap(pixmap, mode)
    return icon
