"""The current tab's panels and summary bar, in the main window or the presentation window."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from regviz.figures.highlights import Highlight
from regviz.figures.preview import build_points_figure
from regviz.tabs.registry import get_visible_panels
from regviz.views import language
from regviz.views.accessibility import install_interface_factory
from regviz.views.document import Document
from regviz.views.drawing.style import Style, get_style
from regviz.views.plotting.panel_view import PanelView
from regviz.views.plotting.tab_layout import PANEL_GAP, arrange_panels
from regviz.views.theme import Theme
from regviz.views.widgets.cross_fade import CrossFadeOverlay
from regviz.views.widgets.summary_bar import SummaryBar


def compute_window_scale(size: QSize) -> float:
    """Return the scale of text and lines for a grid of `size`, from 1 to 1.6."""
    return min(max(round(min(size.width() / 1400, size.height() / 800), 1), 1.0), 1.6)


class PanelGrid(QWidget):
    def __init__(
        self,
        document: Document,
        theme: Theme,
        compute_scale: Callable[[QSize], float] = compute_window_scale,
        *,
        is_projected: bool = False,
    ) -> None:
        super().__init__()
        install_interface_factory()
        self.setObjectName("stage")
        self._document, self._theme, self._compute_scale = document, theme, compute_scale
        self.views: dict[str, PanelView] = {}
        self._visible_views: list[PanelView] = []
        self._highlight: Highlight | None = None
        self._arrangement_key: tuple[object, ...] = ()
        self._summary_height = 0
        self._hides_results, self._is_projected = False, is_projected
        self.summary_bar = SummaryBar(self.current_style, self)
        self.summary_bar.summary_changed.connect(self._arrange_widgets)
        CrossFadeOverlay(document, self)
        self.setMinimumSize(480, 360)
        document.changed.connect(self.update_from_scene)
        language.connect_retranslation(self, self.update_from_scene)

    @property
    def current_style(self) -> Style:
        return get_style(self._theme, language.get_language(), self._compute_scale(self.size()))

    @property
    def is_current(self) -> bool:
        """Whether all visible content was computed from the current scene."""
        return self.summary_bar.async_content.is_current and all(
            view.async_content.is_current for view in self._visible_views
        )

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.update_from_scene()

    def set_results_hidden(self, is_hidden: bool) -> None:
        """Hide the summary's results, and the captions, which state each panel's conclusion."""
        self.summary_bar.set_results_hidden(is_hidden)
        if is_hidden != self._hides_results:
            self._hides_results = is_hidden
            self.update_from_scene()

    def update_from_scene(self) -> None:
        """Show the document's scene. Hidden panels compute nothing."""
        if not self.isVisible():
            return
        scene, style = self._document.scene, self.current_style
        panels = get_visible_panels(scene)
        for panel in panels:
            if panel.id not in self.views:
                self.views[panel.id] = PanelView(panel, self._document, style, self)
                self.views[panel.id].is_projected = self._is_projected
                self.views[panel.id].highlight_requested.connect(self._set_highlight)
                if panel.id == "data":
                    self.views[panel.id].async_content.build_preview = build_points_figure
        previous_views, self._visible_views = (
            self._visible_views,
            [self.views[panel.id] for panel in panels],
        )
        self.summary_bar.update_from_scene(scene, style)
        self._arrange_widgets()
        for view, panel in zip(self._visible_views, panels, strict=True):
            view.hides_caption = self._hides_results
            view.update_from_scene(panel, style)
        if previous_views != self._visible_views:
            self._update_visibility(previous_views)

    def showEvent(self, _event: QShowEvent) -> None:
        self.update_from_scene()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.summary_bar.async_content.stop()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.update_from_scene()

    def _update_visibility(self, previous_views: list[PanelView]) -> None:
        for view in self._visible_views:
            view.show()
        self._update_tab_order()
        for view in previous_views:
            if view not in self._visible_views:
                view.hide()
                view.discard_content()

    def _update_tab_order(self) -> None:
        """Put the panels at this widget's index in the focus chain. Qt appends new widgets."""
        previous = self.previousInFocusChain()
        while previous and previous is not self:
            if previous.focusPolicy() & Qt.FocusPolicy.TabFocus and not self.isAncestorOf(previous):
                break
            previous = previous.previousInFocusChain()
        widgets: list[QWidget] = [previous] if previous and previous is not self else []
        for view in self._visible_views:
            widgets += [view, *view.findChildren(QPushButton)]
        for first, second in pairwise(widgets):
            self.setTabOrder(first, second)

    def _arrange_widgets(self) -> None:
        area = self.rect().adjusted(PANEL_GAP, PANEL_GAP, -PANEL_GAP, -PANEL_GAP)
        if not self._document.is_in_motion or not self._summary_height:
            self._summary_height = self.summary_bar.get_height(area.width())
            self.summary_bar.update_accessibility()
        key = (area, tuple(self._visible_views), self._summary_height, self.current_style)
        if key != self._arrangement_key and self._visible_views:
            self._arrangement_key = key
            rects, summary_rect = arrange_panels(
                area,
                [view.panel for view in self._visible_views],
                self._summary_height,
                self.current_style.scale,
            )
            self.summary_bar.setGeometry(summary_rect)
            for view, rect in zip(self._visible_views, rects, strict=True):
                view.setGeometry(rect)

    def _set_highlight(self, highlight: Highlight | None) -> None:
        if highlight != self._highlight:
            self._highlight = highlight
            for view in self.views.values():
                view.set_highlight(highlight)
