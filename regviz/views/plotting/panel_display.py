"""Shows a panel's content in its frame, and keeps it up to date with the document."""

from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QPushButton, QWidget

from regviz.analysis.unavailable import PanelAction
from regviz.figures.content import Content, Figure
from regviz.figures.highlights import Highlight
from regviz.i18n import Text
from regviz.state.edits import get_zoom
from regviz.state.scene import Scene
from regviz.tabs.registry import TABS, is_caption_visible
from regviz.tabs.tab import Panel
from regviz.views.document import Document
from regviz.views.drawing.pixmaps import create_pixmap
from regviz.views.drawing.style import Style
from regviz.views.plotting.bodies.base import BodyHost, BodyLayout, LayoutKeys, PanelBody
from regviz.views.plotting.bodies.registry import BODY_TYPES
from regviz.views.plotting.paint_errors import report_paint_errors
from regviz.views.plotting.panel_frame import PanelFrame, get_content_text
from regviz.views.plotting.progress_overlay import ProgressOverlay
from regviz.views.tasks.async_result import AsyncResult
from regviz.views.tasks.frame_priority import prioritize_frame


def _compute_content(panel_id: str, scene: Scene) -> Content:
    """Look the panel up in the scene's tab, since two tabs may give one id different functions."""
    return TABS[scene.view.tab].panels[panel_id].compute_content(scene)


class PanelDisplay(pg.GraphicsView):  # type: ignore[misc]
    """Paints a cached background, then the scene's items, then the subtitle and foreground.

    The scene's coordinates are the widget's logical pixels. Items do not schedule repaints:
    whoever changes one calls `viewport().update`.
    """

    frame: PanelFrame | None = None
    content: Content | None = None
    help_text = ""
    hides_caption = False  # takes effect at the next `update_from_scene`

    def __init__(self, panel: Panel, document: Document, style: Style, parent: QWidget) -> None:
        super().__init__(parent, background=None)
        self.panel, self._document, self._style = panel, document, style
        self.setObjectName(panel.id)
        self.setAcceptDrops(False)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontAdjustForAntialiasing)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.is_projected = False  # if true, a figure has no action button and no focus outline
        self._highlight: Highlight | None = None
        self._requested_scene: Scene | None = None
        self._subject_key: tuple[object, ...] = ()
        self._layout_keys: LayoutKeys | None = None
        self._background_cache: tuple[object, QPixmap] | None = None
        self._progress_overlay = ProgressOverlay(self)
        self._action_button = QPushButton(self)
        self._action_button.hide()
        self._action_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._action_button.clicked.connect(self._run_action)
        self.async_content = AsyncResult(partial(_compute_content, panel.id), self)
        self.async_content.result_ready.connect(self._show_content)
        self.async_content.progress_changed.connect(self._update_progress)
        self._host = BodyHost(self, document, panel.id, lambda: self.async_content.is_current)
        self._bodies: dict[type, PanelBody[Any]] = {}
        self.body = self._get_body(None)

    def update_from_scene(self, panel: Panel, style: Style) -> None:
        self.panel, self._style = panel, style
        scene, previous = self._document.scene, self.content
        self._requested_scene = scene
        # Outdated content may stay on screen, dimmed, only while this key is unchanged.
        subject_key = (scene.data.names, scene.view.feature, scene.view.tab)
        is_same_subject, self._subject_key = subject_key == self._subject_key, subject_key
        if not is_same_subject:
            self.async_content.stop()
        if panel.is_slow and (previous is None or not is_same_subject):
            self.async_content.expect_slow_result()
        self.async_content.request(scene)
        if self.content is previous:  # the style may have changed, or a gesture ended
            is_valid = is_same_subject or self.async_content.is_current
            self._show_content(previous if is_valid else None)

    def discard_content(self) -> None:
        """Forget the content of a hidden panel, which would be outdated when it is shown again."""
        self._show_content(None)

    def set_highlight(self, highlight: Highlight | None) -> None:
        self._highlight = highlight
        if self.frame and self.isVisible():
            self._show_content(self.content)

    def _get_body(self, content: Content | None) -> PanelBody[Any]:
        content_type = type(content)
        if content_type not in self._bodies:
            self._bodies[content_type] = BODY_TYPES[content_type](self._host)
        return self._bodies[content_type]

    def _show_content(self, content: Content | None) -> None:
        previous, self.content = self.content, content
        is_in_gesture = self._document.is_in_motion
        if not is_in_gesture:
            self._update_accessibility()
        is_layout_changed = self._update_layout(is_in_gesture)
        assert self.frame
        dirty_rect = self.body.set_content(content, self._highlight)
        viewport = self.viewport()
        viewport.update(viewport.rect() if is_layout_changed else dirty_rect.toAlignedRect())
        if get_content_text(content, "subtitle") != get_content_text(previous, "subtitle"):
            viewport.update(self.frame.subtitle_rect.toAlignedRect())
        self._update_action_button()
        self._update_progress()

    def _update_layout(self, is_in_gesture: bool) -> bool:
        """Lay the panel out if its content requires that, and return whether it did."""
        scene, content, style = self._document.scene, self.content, self._style
        body, zoom = self._get_body(content), get_zoom(scene, self.panel.id)
        shows_caption, body_keys = (
            is_caption_visible(scene, self.panel) and not self.hides_caption,
            body.get_layout_keys(content),
        )
        geometry_key = (self.size(), self.devicePixelRatioF(), style, zoom)
        text_key = (self.panel.title, self._get_mouse_hint(), shows_caption)
        required = (geometry_key, text_key, body, body_keys.required)
        if self.frame and self._layout_keys and self._layout_keys.required == required:
            if is_in_gesture:
                return False
            if self._layout_keys.deferrable == self._get_deferrable_key(self.frame, body_keys):
                return False
        frame = PanelFrame(QRectF(self.rect()), self.panel.title, content, style, shows_caption)
        self.frame, self._background_cache = frame, None
        self._layout_keys = LayoutKeys(required, self._get_deferrable_key(frame, body_keys))
        body.set_layout(content, BodyLayout(frame.body_rect, style, zoom))
        if body is not self.body:
            self.body.set_visible(False)
            self.body = body
            body.set_visible(True)
        return True

    def _get_mouse_hint(self) -> Text | None:
        return None if self._document.is_presenting else get_content_text(self.content, "hint")

    def _get_deferrable_key(self, frame: PanelFrame, body_keys: LayoutKeys) -> tuple[object, ...]:
        caption = get_content_text(self.content, "caption")
        return frame.count_subtitle_lines(self.content), caption, body_keys.deferrable

    def _update_accessibility(self) -> None:
        names = ["message", "caption", "subtitle", "hint"]
        if self.hides_caption:
            names.remove("caption")
        texts = (self._style.tr(get_content_text(self.content, name)) for name in names)
        self.setAccessibleName(self._style.tr(self.panel.title))
        self.help_text = " · ".join(filter(None, texts))
        body_text = self._get_body(self.content).describe_content(self.content, self._style)
        self.setAccessibleDescription("\n".join(filter(None, (self.help_text, body_text))))

    def _update_progress(self) -> None:
        if self.frame and self.async_content.is_overdue:
            progress = self.async_content.progress or 0
            self._progress_overlay.show_progress(self.frame.body_rect, progress, self._style)
        else:
            self._progress_overlay.hide()

    def _get_action(self) -> PanelAction | None:
        action: PanelAction | None = getattr(self.content, "action", None)
        if isinstance(self.content, Figure) and self.is_projected:
            return None
        # A lecture's scene keeps its author's data, unless the panel cannot show that data.
        is_lecture_figure = (
            isinstance(self.content, Figure) and self._document.lecture.current_index is not None
        )
        return None if action and action.replaces_data and is_lecture_figure else action

    def _update_action_button(self) -> None:
        button, action = self._action_button, self._get_action()
        button.setVisible(action is not None)
        if action:
            button.setFont(self._style.fonts["small"])
            button.setText(self._style.tr(action.label))
            button.adjustSize()
            rect = button.rect()
            self.body.position_action_button(rect)
            button.setGeometry(rect)

    def _run_action(self) -> None:
        action = self._get_action()
        if action and action.replaces_data:
            self._document.switch_data(action.edit(self._document.lecture.scene))
        elif action:
            self._document.edit(action.edit)

    def _render_background(self, frame: PanelFrame) -> QPixmap:
        pixmap = create_pixmap(self.size(), self.devicePixelRatioF())
        pixmap.fill(frame.style.get_color("window"))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            frame.paint(painter)
            frame.paint_controls(painter, self._get_mouse_hint())
            self.body.paint_background(painter)
        return pixmap

    def paintEvent(self, event: QPaintEvent) -> None:
        with prioritize_frame():
            # pyqtgraph's override only updates view boxes, which `Plot.set_layout` has done.
            QGraphicsView.paintEvent(self, event)

    @report_paint_errors
    def drawBackground(self, painter: QPainter, _exposed_rect: QRectF) -> None:
        if self.frame is None:
            painter.fillRect(self.rect(), self._style.get_color("window"))
            return
        key = self.body.get_background_key()
        if self._background_cache is None or self._background_cache[0] is not key:
            self._background_cache = (key, self._render_background(self.frame))
        painter.drawPixmap(0, 0, self._background_cache[1])

    @report_paint_errors
    def drawForeground(self, painter: QPainter, exposed_rect: QRectF) -> None:
        if self.frame is None:
            return
        if exposed_rect.top() < self.frame.subtitle_rect.bottom():
            self.frame.paint_subtitle(painter, self.content)
        self.body.paint_foreground(painter)
        # Qt also sets this attribute when a scene change hides the focused widget.
        uses_keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        if self.hasFocus() and uses_keyboard and not self.is_projected:
            self.frame.paint_focus_outline(painter)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange and self.frame:
            self._show_content(self.content)
        return bool(super().event(event))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # For a new scene, the grid resizes its panels and then calls `update_from_scene`.
        if self.frame and self.isVisible() and self._requested_scene is self._document.scene:
            self._show_content(self.content)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.async_content.stop()
