"""The lecturer's private dock during a presentation: clock, notes and next step."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRect, Qt, QTime, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QPlainTextEdit, QVBoxLayout, QWidget
from shiboken6 import isValid

from regviz.i18n import Message, create_message
from regviz.state.lecture import Lecture, SceneText
from regviz.state.scene import Scene
from regviz.state.slide_edits import get_current_slide, get_next_index
from regviz.state.step_edits import get_step_scene
from regviz.teaching.formulas import convert_to_plain_text
from regviz.teaching.positions import TextTemplate, get_text_template
from regviz.views import language
from regviz.views.drawing.style import Style, create_font
from regviz.views.language import tr
from regviz.views.lecture.async_scene_text import AsyncSceneText
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.lecture.scene_list import get_slide_title, get_step_title
from regviz.views.plotting.tab_layout import PANEL_GAP, TabSnapshot
from regviz.views.tasks.worker import Job, get_worker

_THUMBNAIL_LAYOUT_RECT = QRect(0, 0, 960, 600)
CONSOLE_WIDTH = 300


class SceneThumbnail(QWidget):
    def __init__(self, get_style: Callable[[], Style]) -> None:
        super().__init__()
        self.setObjectName("thumbnail")
        self._get_style = get_style
        self._scene: Scene | None = None
        self._job: Job | None = None
        self.snapshot: TabSnapshot | None = None
        self.setFixedSize(
            CONSOLE_WIDTH - 2 * PANEL_GAP,
            (CONSOLE_WIDTH - 2 * PANEL_GAP)
            * _THUMBNAIL_LAYOUT_RECT.height()
            // _THUMBNAIL_LAYOUT_RECT.width(),
        )

    def show_scene(self, scene: Scene | None) -> None:
        if scene == self._scene:
            return
        if self._job:
            self._job.cancelled = True
        self._scene, self.snapshot, self._job = scene, None, None
        if scene:
            self._job = Job(lambda: TabSnapshot.from_scene(scene), self._on_job_finished)
            get_worker().start(self._job)
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.snapshot:
            with QPainter(self) as painter:
                painter.scale(
                    self.width() / _THUMBNAIL_LAYOUT_RECT.width(),
                    self.width() / _THUMBNAIL_LAYOUT_RECT.width(),
                )
                self.snapshot.paint(painter, _THUMBNAIL_LAYOUT_RECT, self._get_style())

    def _on_job_finished(self, job: Job) -> None:
        if job is self._job and isValid(self):
            self.snapshot = job.result
            self.update()


def _get_next_preview(lecture: Lecture) -> tuple[Message, Scene | None]:
    """Return the title and the scene of the next step, or else of the next slide."""
    slide, step_index = get_current_slide(lecture), lecture.step_index + 1
    if slide and step_index < len(slide.steps):
        title = get_step_title(slide, step_index)
    elif (slide_index := get_next_index(lecture)) < len(lecture.slides):
        slide, step_index = lecture.slides[slide_index], 0
        title = get_slide_title(slide)
    else:
        return create_message("No scene follows."), None
    scene = None if slide.is_text_only else get_step_scene(slide, step_index)
    return create_message("Next: {title}", title=title), scene


class PresenterConsole(QDockWidget):
    def __init__(
        self, navigator: SceneNavigator, get_style: Callable[[], Style], parent: QWidget
    ) -> None:
        super().__init__(parent, features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._navigator, self._start_time = navigator, time.monotonic()
        plain_text = Qt.TextFormat.PlainText
        self._clock_label = QLabel()
        self._clock_label.setObjectName("clock")
        self._clock_label.setFont(create_font(22, bold=True))
        self._notes_view = QPlainTextEdit(readOnly=True)
        self._notes_view.setObjectName("notes")
        self._notes_view.setFont(create_font(16))
        self._notes_view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._next_title_label = QLabel(textFormat=plain_text, wordWrap=True)
        self._next_title_label.setObjectName("next-title")
        self._next_title_label.setMaximumHeight(56)
        self.thumbnail = SceneThumbnail(get_style)
        content = QWidget()
        content.setFixedWidth(CONSOLE_WIDTH)
        column = QVBoxLayout(content)
        column.setContentsMargins(PANEL_GAP, PANEL_GAP, PANEL_GAP, PANEL_GAP)
        for widget in (self._clock_label, self._notes_view, self._next_title_label, self.thumbnail):
            column.addWidget(widget, widget is self._notes_view)
        self.setWidget(content)
        self._clock_timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._clock_timer.timeout.connect(self._update_clock)
        self._async_text = AsyncSceneText(self)
        self._async_answer = AsyncSceneText(self)  # the next step's text, from that step's scene
        for async_text in (self._async_text, self._async_answer):
            async_text.result_ready.connect(self._update_notes_view)
        navigator.changed.connect(self._update_widgets)
        navigator.document.changed.connect(self._request_notes)
        language.connect_retranslation(self, self._update_if_visible)

    def showEvent(self, _event: QShowEvent) -> None:
        self._update_if_visible()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._clock_timer.stop()
        self._async_text.stop()
        self._async_answer.stop()
        self.thumbnail.show_scene(None)

    def _update_if_visible(self) -> None:
        if self.isVisible():
            self._update_widgets()
            self._update_clock()

    def _update_clock(self) -> None:
        """Update the clock, and schedule the next update for the start of the next minute."""
        now, minutes = QTime.currentTime(), round((time.monotonic() - self._start_time) / 60)
        self._clock_label.setText(
            tr(
                create_message(
                    "{time} · {minutes} min in", time=now.toString("HH:mm"), minutes=minutes
                )
            )
        )
        self._clock_timer.start(60_050 - now.msecsSinceStartOfDay() % 60_000)

    def _update_widgets(self) -> None:
        if not self.isVisible():
            return
        navigator, lecture = self._navigator, self._navigator.document.lecture
        self.setWindowTitle(
            tr(
                create_message("The screen is blank")
                if navigator.is_blank
                else create_message("Presenting")
            )
        )
        self._request_notes()
        self._update_notes_view()
        title, scene = _get_next_preview(lecture)
        self._next_title_label.setText(tr(title))
        self.thumbnail.show_scene(scene)

    def _request_notes(self) -> None:
        """Request the notes and the answer, except during a gesture, whose frames have priority."""
        document, scene_text = self._navigator.document, self._navigator.text or SceneText()
        if not self.isVisible() or document.gesture_owner is not None:
            return
        slide, step_index = get_current_slide(document.lecture), self._navigator.step_index
        self._async_text.request_text(
            TextTemplate(SceneText(notes=scene_text.notes)), self._navigator.placeholder_scene
        )
        if slide and step_index + 1 < len(slide.steps):
            template = get_text_template(slide, step_index + 1, language.get_language())
            self._async_answer.request_text(template, slide.later_steps[step_index].scene)
        else:
            self._async_answer.request_text(
                self._navigator.template, self._navigator.placeholder_scene
            )

    def _update_notes_view(self) -> None:
        scene_text = replace(self._async_text.text, answer=self._async_answer.text.answer)
        answer = scene_text.answer and tr(
            create_message("Answer: {answer}", answer=convert_to_plain_text(scene_text.answer))
        )
        self._notes_view.setAccessibleName(tr(create_message("Private notes")))
        if (
            text := "\n\n".join(filter(None, (convert_to_plain_text(scene_text.notes), answer)))
        ) != self._notes_view.toPlainText():
            self._notes_view.setPlainText(text)
