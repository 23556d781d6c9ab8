"""The widget that paints a scene's text with its placeholders filled in."""

from collections.abc import Callable
from dataclasses import astuple, replace
from functools import lru_cache

from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from regviz.i18n import create_message
from regviz.state.lecture import SceneText
from regviz.state.slide_edits import get_current_slide
from regviz.teaching.answer_visibility import get_visible_text
from regviz.teaching.formulas import convert_to_plain_text
from regviz.teaching.placeholders import mask_placeholders
from regviz.teaching.positions import get_text_template
from regviz.views import language
from regviz.views.drawing.style import Style
from regviz.views.drawing.text_fitting import (
    MIN_SCREEN_SCALE,
    FittedText,
    TextFitter,
    fit_text_slide,
)
from regviz.views.lecture.async_scene_text import AsyncSceneText
from regviz.views.lecture.navigator import SceneNavigator


class SceneTextView(QWidget):
    """Its size hint is at most `get_max_height()`. A text-only scene fills the size it is given."""

    def __init__(
        self,
        navigator: SceneNavigator,
        get_style: Callable[[], Style],
        get_max_height: Callable[[], float],
    ) -> None:
        super().__init__()
        self.setObjectName("scene-text-view")
        self._navigator, self._get_style = navigator, get_style
        self._get_max_height = get_max_height
        self.fitted_text: FittedText | None = None
        self._preferred_height = 0
        self._get_steps_height = lru_cache(maxsize=1)(_compute_max_height)
        self._layout_key: tuple[object, ...] = ()
        self._measured_text: SceneText | None = None
        self._corner_widget: QWidget | None = None
        self.async_text = AsyncSceneText(self)
        self.async_text.result_ready.connect(self._update_layout)
        self.async_text.progress_changed.connect(self._update_layout)
        navigator.changed.connect(self.update_from_scene)
        navigator.document.changed.connect(self.update_from_scene)
        language.connect_retranslation(self, self.update_from_scene)

    def set_corner(self, widget: QWidget) -> None:
        """Put a widget at the right end of the title's line."""
        self._corner_widget = widget
        widget.setParent(self)

    def update_from_scene(self) -> None:
        if self.isVisible():
            navigator, document = self._navigator, self._navigator.document
            # A hidden answer's placeholders are often the slowest, so skip them during a gesture.
            skip_answer = document.gesture_owner is not None and not navigator.is_revealed
            template = navigator.template
            template = replace(template, text=replace(template.text, notes=""))
            self.async_text.request_text(template, navigator.placeholder_scene, skip_answer)
            self._update_layout()

    def showEvent(self, _event: QShowEvent) -> None:
        self.update_from_scene()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.async_text.stop()

    def sizeHint(self) -> QSize:
        return QSize(0, self._preferred_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Otherwise the height is a result of the layout, and reacting to it could loop.
        if event.size().width() != event.oldSize().width() or self._navigator.is_text_only:
            self.update_from_scene()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.fitted_text:
            with QPainter(self) as painter:
                painter.setOpacity(0.4 if self.async_text.is_overdue else 1.0)
                self.fitted_text.paint(painter)

    def _update_layout(self) -> None:
        navigator, text, style = self._navigator, self.async_text.text, self._get_style()
        corner_width = self._corner_widget.width() if self._corner_widget else 0
        # Keep the height during a drag, so that a new line break does not move the plot.
        can_resize = (
            navigator.document.gesture_owner is None or navigator.text != self._measured_text
        )
        fitter = TextFitter(
            self.width(), self._get_max_height(), style, navigator.is_revealed, corner_width
        )
        slide_size = self.size() if navigator.is_text_only else None
        key = (text, fitter, slide_size, self.async_text.is_overdue)
        if key != self._layout_key or self.fitted_text is None:
            self._layout_key = key
            self.fitted_text = (
                fitter.fit_text(text)
                if slide_size is None
                else fit_text_slide(
                    text, slide_size, style, navigator.is_revealed, MIN_SCREEN_SCALE
                )
            )
            self.update()
            if self._corner_widget:
                self._corner_widget.move(self.width() - corner_width, 0)
            visible_fields = astuple(get_visible_text(text, navigator.is_revealed))
            self.setAccessibleName(style.tr(create_message("Scene text")))
            self.setAccessibleDescription(
                "\n".join(map(convert_to_plain_text, filter(None, visible_fields)))
            )
        if can_resize:
            self._measured_text = navigator.text
            height = max(
                self.fitted_text.height, self._get_steps_height(fitter, self._list_step_texts())
            )
            if height != self._preferred_height:
                self._preferred_height = height
                self.updateGeometry()

    def _list_step_texts(self) -> tuple[SceneText, ...]:
        """Return the texts whose space is reserved, so that the plots do not move between steps."""
        slide = get_current_slide(self._navigator.document.lecture)
        if slide is None or not slide.later_steps:
            return ()
        return tuple(
            replace(get_text_template(slide, index, language.get_language()).text, notes="")
            for index in range(len(slide.steps))
        )


def _compute_max_height(fitter: TextFitter, templates: tuple[SceneText, ...]) -> int:
    texts = (SceneText(*map(mask_placeholders, astuple(template))) for template in templates)
    return max((fitter.fit_text(text).height for text in texts), default=0)
