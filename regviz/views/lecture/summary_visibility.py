"""Keep a panel grid informed of whether the current scene's answer is revealed."""

from PySide6.QtCore import QObject

from regviz.views.language import connect_retranslation
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.widgets.panel_grid import PanelGrid


class SummaryVisibilityBinding(QObject):
    """A child of `panel_grid`, so that its connections end when the grid is destroyed."""

    def __init__(self, panel_grid: PanelGrid, navigator: SceneNavigator) -> None:
        super().__init__(panel_grid)
        self._panel_grid, self._navigator = panel_grid, navigator
        navigator.changed.connect(self._update_panel_grid)
        connect_retranslation(self, self._update_panel_grid)

    def _update_panel_grid(self) -> None:
        self._panel_grid.set_results_hidden(self._navigator.hides_results)
