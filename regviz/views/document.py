"""The document: a window's lecture, its edits, gestures and undo history."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QObject, Signal

from regviz.i18n import UserError, create_message
from regviz.state.edits import Edit, with_view
from regviz.state.lecture import Lecture
from regviz.state.presentation_edits import (
    TemporaryEdits,
    can_store_edits,
    record_temporary_edit,
    store_edits,
)
from regviz.state.presets import switch_dataset
from regviz.state.scene import Scene
from regviz.state.slide_edits import (
    discard_temporary_changes,
    edit_scene,
    get_current_step,
    has_temporary_changes,
    store_screen,
)
from regviz.state.step_edits import get_displayed_scene, go_to_step
from regviz.state.unsaved_changes import has_replaced_points
from regviz.tabs.zooms import drop_stale_zooms
from regviz.views.history import History, UndoStep
from regviz.views.tasks.frame_priority import prioritize_frame

MAX_REMEMBERED_TABLES = 5


class Document(QObject):
    changed = Signal()
    cross_fade_requested = Signal()  # emitted before a transition that replaces the picture
    message_posted = Signal(object)  # a Message for the user, such as why an edit was rejected

    def __init__(self, lecture: Lecture, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.lecture, self._displayed_scene = lecture, get_displayed_scene(lecture)
        self._transition_frame: Scene | None = None
        self.history = History(self)
        self._presentation_ids = count()
        self.temporary_edits: TemporaryEdits = {}
        self._edits_before_presentation = self.temporary_edits
        self.gesture_owner: object | None = None
        self._before_gesture = lecture
        # The latest scene of each table that has been on screen, by title, oldest first.
        self.table_scenes: dict[str, Scene] = {}
        self.changed.connect(self._cache_table_scene)
        self._cache_table_scene()

    @property
    def scene(self) -> Scene:
        """The scene on screen: a transition's frame, or else the lecture's.

        Never store or export a frame: use `lecture.scene`, or call `end_gesture` first.
        """
        return self._transition_frame or self._displayed_scene

    @property
    def is_in_transition(self) -> bool:
        return self._transition_frame is not None

    @property
    def is_in_motion(self) -> bool:
        """Whether a gesture or a transition is running, during which layouts stay fixed."""
        return self.gesture_owner is not None or self.is_in_transition

    @property
    def is_presenting(self) -> bool:
        return self.history.presentation_id is not None

    @property
    def persistent_lecture(self) -> Lecture:
        """The lecture without the temporary changes of a running presentation."""
        return discard_temporary_changes(self.lecture) if self.is_presenting else self.lecture

    def begin_presentation(self) -> None:
        """Go to the first step, and apply subsequent edits to the screen only."""
        self.end_gesture()
        # Before `set_presentation`, so that Undo cannot return to a hidden step.
        self.edit_lecture(partial(go_to_step, step_index=0))
        self.history.set_presentation(next(self._presentation_ids))
        self._edits_before_presentation = self.temporary_edits
        if has_temporary_changes(self.lecture):
            self.temporary_edits = record_temporary_edit(self.temporary_edits, self.lecture)

    def end_presentation(self) -> None:
        """Discard the temporary changes, as an undo step. `temporary_edits` retains them."""
        self.leave_scene(discard_temporary_changes)
        self.history.set_presentation(None)
        edits = self.temporary_edits
        if edits != self._edits_before_presentation and can_store_edits(self.lecture, edits):
            self.message_posted.emit(
                create_message(
                    "Your scenes are as they were before the presentation. "
                    "Lecture ▸ Keep the presentation's changes brings the changes back."
                )
            )

    def leave_scene(self, change: Callable[[Lecture], Lecture]) -> None:
        """Apply `change`, which replaces the screen's scene, and retain `temporary_edits`."""
        self.end_gesture()
        edits = self.temporary_edits
        self.edit_lecture(change)
        self.temporary_edits = edits

    def store_temporary_edits(self) -> None:
        self.edit_lecture(partial(store_edits, edits=self.temporary_edits))

    def edit(self, edit: Edit, owner: object | None = None) -> None:
        """Apply `edit` to the screen and, unless presenting, to the current slide."""
        before = self.lecture
        if self.is_presenting:
            self.edit_screen(edit, owner)
        else:
            self.edit_lecture(partial(edit_scene, edit=partial(_apply_edit, edit)), owner)
        if has_replaced_points(before, self.lecture):
            self.message_posted.emit(
                create_message("Your points were replaced. Undo (Ctrl+Z) brings them back.")
            )

    def edit_screen(self, edit: Edit, owner: object | None = None) -> None:
        """Apply `edit` to the screen only, leaving the current slide unmodified."""
        self.edit_lecture(
            lambda lecture: replace(lecture, scene=_apply_edit(edit, lecture.scene)), owner
        )

    def switch_data(self, other: Scene) -> None:
        self.edit(lambda scene: switch_dataset(scene, other))

    def edit_lecture(
        self,
        change: Callable[[Lecture], Lecture],
        owner: object | None = None,
        *,
        first_frame: Scene | None = None,
    ) -> None:
        """Apply `change` as one undo step, or as part of the gesture of `owner`.

        `first_frame` starts a transition: it is on screen until `show_frame` or `end_transition`.
        """
        if first_frame:
            self._transition_frame = None  # the end of an interrupted transition is never shown
        if owner is not self.gesture_owner:
            self.end_gesture()
        before = self.lecture
        try:
            after = change(before)
        except UserError as error:
            self.message_posted.emit(error.message)
            return
        if after != before:
            self._set_lecture(after, first_frame)
            if self.gesture_owner is None:
                self._push_undo_step(before)
            with prioritize_frame():
                self.changed.emit()

    def show_frame(self, frame: Scene) -> None:
        """Show a frame of a transition, leaving the lecture and its history unchanged."""
        if frame != self._transition_frame:
            self._transition_frame = frame
            with prioritize_frame():
                self.changed.emit()

    def end_transition(self) -> None:
        if self.is_in_transition:
            self.replace_lecture(self.lecture)

    def reset(self, lecture: Lecture) -> None:
        """Replace the lecture and clear the undo history."""
        self.gesture_owner, self.temporary_edits = None, {}
        self.history.clear()
        self.replace_lecture(lecture)

    def replace_lecture(self, lecture: Lecture) -> None:
        """Replace the lecture without recording an undo step."""
        self._set_lecture(lecture)
        self.changed.emit()

    def begin_gesture(self, owner: object) -> None:
        """Merge the edits of `owner` into one undo step. Any other edit ends the gesture."""
        self.end_gesture()
        self.gesture_owner, self._before_gesture = owner, self.lecture

    def end_gesture(self) -> None:
        """End the current gesture or transition, so that `scene` is the one that edits change."""
        self.end_transition()
        if self.gesture_owner is not None:
            self.gesture_owner = None
            self._push_undo_step(self._before_gesture)
            self.changed.emit()

    def cancel_gesture(self) -> None:
        if self.gesture_owner is not None:
            self.gesture_owner = None
            self.replace_lecture(self._before_gesture)

    def undo(self) -> None:
        self.end_gesture()
        if step := self.history.undo():
            self._restore_state(step, step.before)

    def redo(self) -> None:
        self.end_gesture()
        if step := self.history.redo():
            self._restore_state(step, step.after)

    def _set_lecture(self, lecture: Lecture, transition_frame: Scene | None = None) -> None:
        # A revisited step has no temporary changes, and keeps the edit of its previous visit.
        if (
            self.is_presenting
            and _get_step_id(lecture) == _get_step_id(self.lecture)
            and any(map(has_temporary_changes, (self.lecture, lecture)))
        ):
            self.temporary_edits = record_temporary_edit(self.temporary_edits, lecture)
        self.lecture, self._transition_frame = lecture, transition_frame
        self._displayed_scene = get_displayed_scene(lecture)

    def _cache_table_scene(self) -> None:
        if self.gesture_owner is None and self.scene.data.preset is None:
            self.table_scenes[self.scene.data.title] = self.lecture.scene
            if len(self.table_scenes) > MAX_REMEMBERED_TABLES:
                del self.table_scenes[next(iter(self.table_scenes))]

    def _push_undo_step(self, before: Lecture) -> None:
        """Push an undo step, unless only the view changed and no slide stores that change."""
        after = self.lecture
        with_new_view = replace(before, scene=replace(before.scene, view=after.scene.view))
        if with_new_view != after:
            is_view_change = not self.is_presenting and store_screen(with_new_view) == after
            self.history.push(before, after, is_view_change)

    def _restore_state(self, step: UndoStep, lecture: Lecture) -> None:
        """Show `lecture`, keeping the tab, panels and zoom unless its slide stores others."""
        current = self.lecture
        if _get_position(lecture) == _get_position(current):
            view = current.scene.view
            scene = with_view(
                lecture.scene,
                tab=view.tab,
                panels=view.panels,
                maximized_panel=view.maximized_panel,
                zooms=view.zooms,
            )
            lecture = replace(lecture, scene=drop_stale_zooms(current.scene, scene))
        if step.presentation_id is not None and not self.is_presenting:
            lecture = store_screen(lecture)
        self.replace_lecture(lecture)


def _apply_edit(edit: Edit, scene: Scene) -> Scene:
    edited = edit(scene)
    if edited.previous_scene:  # a drag computes its result from the displayed scene
        edited = replace(edited, previous_scene=None)
    return drop_stale_zooms(scene, edited)


def _get_step_id(lecture: Lecture) -> int | None:
    step = get_current_step(lecture)
    return step.id if step else None


def _get_position(lecture: Lecture) -> tuple[object, ...]:
    step = get_current_step(lecture)
    return (
        lecture.current_index,
        len(lecture.slides),
        lecture.step_index,
        step and replace(step.scene.view, selected_row=None),
    )
