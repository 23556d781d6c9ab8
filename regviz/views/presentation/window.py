"""The full-screen window that the audience sees."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.lecture.scene_text_view import SceneTextView
from regviz.views.lecture.summary_visibility import SummaryVisibilityBinding
from regviz.views.plotting.tab_layout import PANEL_GAP
from regviz.views.presentation.button_bar import ButtonBar
from regviz.views.presentation.ink import InkPages
from regviz.views.presentation.ink_overlay import InkOverlay
from regviz.views.presentation.quick_controls import QuickControls
from regviz.views.presentation.sidebar import PresentationSidebar
from regviz.views.presentation.spotlight import Spotlight
from regviz.views.theme import Theme
from regviz.views.widgets.panel_grid import PanelGrid
from regviz.views.widgets.toast import Toast

_SCALE_AT_1080P = 2.0  # the smallest text is then 24 px
_MIN_PLOT_FRACTION = 0.62  # of the height; with the side margins, 60 % of the area
_ZOOM_FACTOR = 1.1
_ZOOM_LEVELS = range(-6, 5)


class PresentationWindow(QWidget):
    closed = Signal()
    space_pressed = Signal()

    def __init__(
        self,
        navigator: SceneNavigator,
        theme: Theme,
        actions: Sequence[QAction],
        ink_pages: InkPages,
    ) -> None:
        super().__init__()
        self.addActions(actions)
        self.setObjectName("presentation-window")
        self.setWindowTitle("regviz")
        self._navigator, self._zoom_level = navigator, 0
        self.panel_grid = PanelGrid(
            navigator.document, theme, lambda _: self.scale, is_projected=True
        )
        self.panel_grid.setMinimumSize(1, 1)  # long text must not grow the window beyond the screen
        SummaryVisibilityBinding(self.panel_grid, navigator)
        self.text_view = SceneTextView(
            navigator, lambda: self.panel_grid.current_style, self._compute_max_text_height
        )
        self.panel_grid.summary_bar.summary_changed.connect(self._update_text_view)
        self.quick_controls = QuickControls(navigator, self.panel_grid.current_style)
        self.quick_controls.resized.connect(self.text_view.update_from_scene)
        self.text_view.set_corner(self.quick_controls)
        self._text_layout = QHBoxLayout()
        self._text_layout.addWidget(self.text_view)
        column = self._column = QVBoxLayout(self)
        column.setSpacing(0)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self._text_layout)
        self._body_layout = QHBoxLayout()
        self._body_layout.addWidget(self.panel_grid, 1)
        column.addLayout(self._body_layout, 1)
        self._sidebar: PresentationSidebar | None = None
        self.spotlight = Spotlight(self)
        self._blank_overlay = QWidget(self, visible=False)
        self._blank_overlay.setObjectName("blank-overlay")
        self._blank_overlay.setCursor(Qt.CursorShape.BlankCursor)
        self._blank_overlay.setStyleSheet("background: black")
        self.ink_overlay = InkOverlay(navigator, ink_pages, theme, self)
        self.button_bar = ButtonBar(actions, self)
        self.button_bar.pinned.connect(self._update_layout)
        self.ink_overlay.tool_changed.connect(
            lambda: self.button_bar.set_checked_tool(self.ink_overlay.tool)
        )
        self.toast = Toast(self)
        # Only the native window receives every mouse move, whichever widget is under the pointer.
        self.winId()
        for event_filter in (self.ink_overlay, self.button_bar, self):  # the last runs first
            self.windowHandle().installEventFilter(event_filter)
        navigator.changed.connect(self._update_blank_overlay)
        navigator.changed.connect(self._update_panel_visibility)
        self._update_panel_visibility()

    @property
    def scale(self) -> float:
        size_ratio = math.sqrt(self.width() * self.height() / (1920 * 1080))
        return max(round(_SCALE_AT_1080P * size_ratio * _ZOOM_FACTOR**self._zoom_level, 2), 0.5)

    def adjust_scale(self, step_count: int) -> None:
        if self._zoom_level + step_count in _ZOOM_LEVELS:
            self._zoom_level += step_count
            self._update_layout()

    def apply_theme(self, theme: Theme, style_sheet: str) -> None:
        self.setStyleSheet(style_sheet)
        self.panel_grid.set_theme(theme)
        self.ink_overlay.set_theme(theme)
        self._update_layout()

    def toggle_controls(self) -> None:
        """Show or hide the sidebar, which is otherwise unreachable with a single screen."""
        self._navigator.document.end_gesture()
        if self._sidebar:
            self._sidebar.hide()
            self._sidebar.deleteLater()
            self._sidebar = None
        elif not self._navigator.is_text_only:
            self._sidebar = PresentationSidebar(self._navigator.document)
            self._sidebar.apply_style(self.panel_grid.current_style)
            self._body_layout.insertWidget(0, self._sidebar)
            self._sidebar.lower()

    def toggle_spotlight(self) -> None:
        position = self.mapFromGlobal(self.cursor().pos())
        if not self.rect().contains(position) and self.spotlight.isHidden():
            position = self.rect().center()
            self.cursor().setPos(self.screen(), self.mapToGlobal(position))
        self.spotlight.set_center(position)
        self.spotlight.setVisible(self.spotlight.isHidden())

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self.spotlight.isVisible():
            self.spotlight.set_center(event.position().toPoint())
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.space_pressed.emit()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._update_layout()

    def closeEvent(self, _event: QCloseEvent) -> None:
        self.closed.emit()

    def _update_layout(self) -> None:
        style = self.panel_grid.current_style
        side_margin = PANEL_GAP + round(4 * style.scale)
        self._text_layout.setContentsMargins(side_margin, PANEL_GAP, side_margin, 0)
        self.toast.setFont(style.fonts["body"])
        for overlay in (self.spotlight, self._blank_overlay, self.ink_overlay):
            overlay.setGeometry(self.rect())
        bar = self.button_bar
        bar.apply_style(style)
        bar.move(self.width() - bar.width() - PANEL_GAP, self.height() - bar.height() - 2)
        self.setContentsMargins(0, 0, 0, bar.height() + 2 if bar.is_pinned else 0)
        self.quick_controls.apply_style(style)
        if self._sidebar:
            self._sidebar.apply_style(style)
        self.text_view.update_from_scene()
        self.panel_grid.update_from_scene()

    def _compute_max_text_height(self) -> float:
        line_heights = self.panel_grid.current_style.line_heights
        summary_height = self.panel_grid.summary_bar.get_height(self.width() - 2 * PANEL_GAP)
        available_height = self.contentsRect().height() - summary_height - 5 * PANEL_GAP
        min_height = line_heights["heading"] + 2 * line_heights["body"]
        return max(available_height - _MIN_PLOT_FRACTION * self.height(), min_height)

    def _update_text_view(self) -> None:
        if not self._navigator.document.is_in_motion:
            self.text_view.update_from_scene()

    def _update_panel_visibility(self) -> None:
        is_text_only = self._navigator.is_text_only
        if is_text_only and self._sidebar:
            self.toggle_controls()
        self._column.setStretch(0, is_text_only)
        self._column.setStretch(1, not is_text_only)
        self.panel_grid.setHidden(is_text_only)

    def _update_blank_overlay(self) -> None:
        self._blank_overlay.setVisible(self._navigator.is_blank)
        if self._navigator.is_blank:
            self.toast.hide()
