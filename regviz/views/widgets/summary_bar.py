"""The summary bar under the panels."""

from functools import lru_cache

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from regviz.figures.content import Content, Summary
from regviz.i18n import create_message
from regviz.state.scene import Scene
from regviz.tabs.summary import build_summary, get_formula_name
from regviz.teaching.answer_visibility import hide_results
from regviz.views.drawing.pixmaps import create_pixmap
from regviz.views.drawing.style import Style
from regviz.views.drawing.summary_layout import SummaryLayout
from regviz.views.tasks.async_result import AsyncResult
from regviz.views.tasks.frame_priority import prioritize_frame

# The number of `progress_changed` signals after which progress replaces outdated results.
_PROGRESS_DELAY_TICKS = 10


class SummaryBar(QWidget):
    summary_changed = Signal()

    def __init__(self, style: Style, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("strip")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._style = style
        self.summary = Summary("overfitting", (), "")
        self._hides_results = False
        self._overdue_tick_count = 0
        self._requested_formula = self.summary.formula
        self._get_layout = lru_cache(maxsize=2)(SummaryLayout)
        self._background_cache: tuple[object, QPixmap] | None = None
        self.async_content = AsyncResult(build_summary, self)
        self.async_content.result_ready.connect(self._show_content)
        self.async_content.progress_changed.connect(self._show_progress)

    @property
    def visible_summary(self) -> Summary:
        if not self._is_showing_progress:
            return hide_results(self.summary) if self._hides_results else self.summary
        percent = 100 * (self.async_content.progress or 0)
        message = (
            create_message("Computing… {percent:3}% done.", percent=percent)
            if percent
            else create_message("Computing…")
        )
        return Summary(self._requested_formula, (), message)

    @property
    def _is_showing_progress(self) -> bool:
        return self.async_content.is_overdue and self._overdue_tick_count >= _PROGRESS_DELAY_TICKS

    def set_results_hidden(self, is_hidden: bool) -> None:
        self._hides_results = is_hidden
        self.update()
        self.summary_changed.emit()

    def update_from_scene(self, scene: Scene, style: Style) -> None:
        if style is not self._style:
            self._style = style
            self.update()
        self._requested_formula = get_formula_name(scene)
        self.async_content.request(scene)

    def get_layout(self, width: int) -> SummaryLayout:
        return self._get_layout(self.visible_summary, width, self._style)

    def get_height(self, width: int) -> int:
        """Return a height that also fits hidden results, so that a reveal moves no panel."""
        full_layout = self._get_layout(self.summary, width, self._style)
        return max(full_layout.height, self.get_layout(width).height)

    def update_accessibility(self) -> None:
        summary = self.visible_summary
        self.setAccessibleName(self._style.tr(create_message("Objective and results")))
        self.setAccessibleDescription(
            "; ".join(map(self._style.tr, (*summary.metrics, summary.sentence)))
        )

    @prioritize_frame()
    def paintEvent(self, _event: QPaintEvent) -> None:
        layout, ratio = self.get_layout(self.width()), self.devicePixelRatioF()
        key = (self.size(), ratio, self._style, self.visible_summary.formula, layout.height)
        if self._background_cache is None or self._background_cache[0] != key:
            pixmap = create_pixmap(self.size(), ratio)
            pixmap.fill(self._style.get_color("window"))
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                layout.paint_frame(painter, self.height())
            self._background_cache = key, pixmap
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._background_cache[1])
            painter.setOpacity(
                0.4 if self.async_content.is_overdue and not self._is_showing_progress else 1.0
            )
            layout.paint_text(painter)

    def _show_progress(self) -> None:
        self._overdue_tick_count += 1
        self.update_accessibility()
        self.update()

    def _show_content(self, content: Content) -> None:
        if not isinstance(content, Summary):
            content = Summary(self.summary.formula, (), getattr(content, "message", ""))
        self.summary, self._overdue_tick_count = content, 0
        self.update()
        self.summary_changed.emit()
