"""An exercise's pictures and, once it is finished, its worked solution."""

from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from regviz.figures.calculation.terms import Calculation
from regviz.figures.content import Figure
from regviz.i18n import create_message
from regviz.state import edits
from regviz.state.scene import Scene
from regviz.tabs.tab import Panel
from regviz.teaching.exercises.answers import Attempt
from regviz.teaching.exercises.definition import AnswerState, Picture
from regviz.views.document import Document
from regviz.views.drawing.style import get_style
from regviz.views.language import connect_retranslation, get_language
from regviz.views.plotting.panel_view import PanelView
from regviz.views.plotting.tab_layout import PANEL_GAP
from regviz.views.theme import Theme
from regviz.views.widgets.panel_grid import compute_window_scale

_SOLUTION_ID = "calculation"


class PictureArea(QWidget):
    """Shows one variant. Content that reveals the answer is not computed until the finish."""

    def __init__(self, attempt: Attempt, document: Document, theme: Theme) -> None:
        super().__init__()
        self._document, self._theme = document, theme
        self.views: dict[str, PanelView] = {}
        self._panels: list[Panel] = []
        document.changed.connect(self._update_views)
        self.set_attempt(attempt)
        connect_retranslation(self, self._update_views)

    def set_attempt(self, attempt: Attempt) -> None:
        variant, state = attempt.variant, attempt.answer_state
        self._panels = [
            Panel(picture.id, picture.title, partial(_build_picture, picture, state))
            for picture in variant.pictures
            if state.is_finished or not picture.reveals_answer
        ]
        if state.is_finished:
            solution = Calculation(tuple(variant.solution))
            self._panels.append(
                Panel(_SOLUTION_ID, create_message("Worked solution"), lambda _: solution)
            )
        self._document.edit(partial(edits.with_view, maximized_panel=None))
        self._update_views()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._update_views()

    def showEvent(self, _event: QShowEvent) -> None:
        self._update_views()

    def _update_views(self) -> None:
        if not self.isVisible():
            return
        maximized_id = self._document.scene.view.maximized_panel
        shown = [panel for panel in self._panels if maximized_id in (None, panel.id)]
        style = get_style(self._theme, get_language(), compute_window_scale(self.size()))
        for panel, rect in zip(shown, self._arrange_panels(shown), strict=True):
            if panel.id not in self.views:
                self.views[panel.id] = PanelView(panel, self._document, style, self)
            view = self.views[panel.id]
            if view.async_content.compute != panel.compute_content:
                view.async_content.compute = panel.compute_content  # instead of the tab's panel
                view.async_content.stop()
            view.setGeometry(rect)
            view.update_from_scene(panel, style)
        for name, view in self.views.items():
            view.setVisible(any(panel.id == name for panel in shown))

    def _arrange_panels(self, shown: list[Panel]) -> list[QRect]:
        """Return the pictures' rectangles side by side, and then the solution's below them."""
        width, height = self.width() + PANEL_GAP, self.height()
        has_solution = len(shown) > 1 and shown[-1].id == _SOLUTION_ID
        count, split_y = len(shown) - has_solution, round(0.52 * height) if has_solution else height
        rects = [
            QRect(index * width // count, 0, width // count - PANEL_GAP, split_y)
            for index in range(count)
        ]
        solution_rect = QRect(0, split_y + PANEL_GAP, self.width(), height - split_y - PANEL_GAP)
        return [*rects, solution_rect] if has_solution else rects


def _build_picture(picture: Picture, state: AnswerState, scene: Scene) -> Figure:
    return picture.build(scene, state)
