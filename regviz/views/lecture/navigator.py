"""Navigation through the slides and steps of a lecture, and the revealed and blank states."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from regviz.i18n import create_message
from regviz.state.lecture import Lecture, SceneText, Step
from regviz.state.slide_edits import (
    discard_temporary_changes,
    get_current_slide,
    get_current_step,
    get_next_index,
    get_placeholder_scene,
    go_to_slide,
    is_same_scene,
    is_step_modified,
    restore_slide,
    store_screen,
)
from regviz.state.step_edits import get_steps, go_to_step
from regviz.state.unsaved_changes import has_unsaved_points
from regviz.teaching.positions import TextTemplate, get_text_template, has_answer
from regviz.views import language
from regviz.views.document import Document
from regviz.views.lecture.file_controller import FileController
from regviz.views.lecture.transition_controller import TransitionController


class SceneNavigator(QObject):
    changed = Signal()  # the slides, the current slide or step, `is_revealed` or `is_blank`
    message_posted = Signal(object)

    def __init__(self, document: Document, file_controller: FileController) -> None:
        super().__init__(file_controller)
        self.document, self._file_controller = document, file_controller
        self._is_answer_shown = self.is_blank = False
        self._transitions = TransitionController(document)
        self._last_lecture = self._placeholder_lecture = document.lecture
        self.placeholder_scene = get_placeholder_scene(document.lecture)
        document.changed.connect(self._on_document_changed)
        file_controller.written.connect(self.changed)
        file_controller.replaced.connect(partial(self.set_revealed, False))

    @property
    def template(self) -> TextTemplate:
        if (slide := get_current_slide(self.document.lecture)) is None:
            return TextTemplate(SceneText())
        return get_text_template(slide, self.step_index, language.get_language())

    @property
    def text(self) -> SceneText | None:
        """The current step's text, with the notes and an answer that may still be hidden."""
        return None if self.document.lecture.current_index is None else self.template.text

    @property
    def step_index(self) -> int:
        return self.document.lecture.step_index

    @property
    def step_count(self) -> int:
        return len(get_steps(self.document.lecture))

    @property
    def has_next_step(self) -> bool:
        return self.step_index + 1 < self.step_count

    @property
    def has_answer(self) -> bool:
        slide = get_current_slide(self.document.lecture)
        return slide is not None and has_answer(slide, language.get_language())

    @property
    def is_revealed(self) -> bool:
        return self._is_answer_shown or self.step_index > 0

    @property
    def hides_results(self) -> bool:
        return self.has_answer and not self.is_revealed

    @property
    def is_text_only(self) -> bool:
        slide = get_current_slide(self.document.lecture)
        return slide is not None and slide.is_text_only

    @property
    def position_label(self) -> str:
        lecture = self.document.lecture
        return f"{get_next_index(lecture) or '–'} / {len(lecture.slides)}"

    @property
    def can_restore(self) -> bool:
        lecture = self.document.lecture
        return not is_same_scene(self._get_restored_lecture(lecture).scene, lecture.scene)

    def is_step_modified(self, step: Step) -> bool:
        return is_step_modified(step, self._file_controller.saved_lecture)

    def go_forward(self) -> None:
        if self.is_blank:
            self.set_blank(False)
        elif self.has_next_step:
            self._animate_to_step(self.step_index + 1)
        elif self.hides_results:
            self.set_revealed(True)
        elif (next_index := get_next_index(self.document.lecture)) < len(
            self.document.lecture.slides
        ):
            self.go_to(next_index)
        else:
            self.message_posted.emit(create_message("No scene follows."))

    def go_back(self) -> None:
        if self.is_blank:
            self.set_blank(False)
        elif self.step_index:
            self._animate_to_step(self.step_index - 1)
        elif index := self.document.lecture.current_index:
            self.go_to(index - 1, len(self.document.lecture.slides[index - 1].later_steps))

    def go_to_first(self) -> None:
        self.go_to(0)
        self.set_revealed(False)

    def go_to_last(self) -> None:
        self.go_to(len(self.document.lecture.slides) - 1)

    def go_to_step(self, step_index: int) -> None:
        self.document.edit_lecture(partial(go_to_step, step_index=step_index))

    def go_to(self, index: int, step_index: int = 0) -> None:
        lecture = self.document.lecture
        self.document.leave_scene(partial(go_to_slide, index=index, step_index=step_index))
        has_navigated = self.document.lecture is not lecture and not self.document.is_presenting
        if has_navigated and has_unsaved_points(lecture, Lecture(self.document.scene)):
            self.message_posted.emit(
                create_message("Your points were in no scene. Undo brings them back.")
            )
        elif has_navigated and store_screen(lecture) is not lecture:
            self.message_posted.emit(
                create_message(
                    "The screen had changes that its scene lacks. Undo brings them back."
                )
            )

    def restore_scene(self) -> None:
        self.document.end_transition()
        self.document.edit_lecture(self._get_restored_lecture)

    def set_revealed(self, is_revealed: bool) -> None:
        """Show or hide the answer. In a slide with steps, go to the second or the first step."""
        self.document.end_transition()
        if is_revealed != self.is_revealed:
            self.go_to_step(int(is_revealed))
        self._is_answer_shown = is_revealed and self.step_count < 2
        self.changed.emit()

    def set_blank(self, is_blank: bool) -> None:
        self.is_blank = is_blank
        self.changed.emit()

    def _animate_to_step(self, step_index: int) -> None:
        self._transitions.animate_change(partial(go_to_step, step_index=step_index))

    def _get_restored_lecture(self, lecture: Lecture) -> Lecture:
        if self.document.is_presenting:
            return discard_temporary_changes(lecture)
        return restore_slide(lecture, self._file_controller.saved_lecture)

    def _on_document_changed(self) -> None:
        before, lecture = self._last_lecture, self.document.lecture
        if lecture is not self._placeholder_lecture:  # a transition's frames do not change it
            self._placeholder_lecture = lecture
            self.placeholder_scene = get_placeholder_scene(lecture)
        if _get_position_key(lecture) != _get_position_key(before):
            self._last_lecture, self._is_answer_shown = lecture, False
            self.changed.emit()
        elif lecture.slides is not before.slides and not self._is_dragging(before, lecture):
            self._last_lecture = lecture
            self.changed.emit()

    def _is_dragging(self, before: Lecture, lecture: Lecture) -> bool:
        """Return whether a gesture is editing the scene. `changed` waits until it ends."""
        is_gesture = self.document.gesture_owner is not None
        return is_gesture and _get_text_key(lecture) == _get_text_key(before)


def _get_position_key(lecture: Lecture) -> tuple[int | None, ...]:
    return lecture.current_index, len(lecture.slides), lecture.step_index, len(get_steps(lecture))


def _get_text_key(lecture: Lecture) -> tuple[object, ...]:
    slide, step = get_current_slide(lecture), get_current_step(lecture)
    return (slide.texts, step.texts, step.claim) if slide and step else ()
