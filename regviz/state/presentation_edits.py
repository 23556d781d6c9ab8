"""The temporary changes made while presenting, which the lecturer can still store afterwards."""

from dataclasses import replace
from typing import NamedTuple

from regviz.state.edits import with_view
from regviz.state.lecture import Lecture, Step
from regviz.state.scene import Scene
from regviz.state.slide_edits import get_current_step, has_temporary_changes


class TemporaryEdit(NamedTuple):
    original_scene: Scene
    edited_scene: Scene


type TemporaryEdits = dict[int, TemporaryEdit]  # by step id


def record_temporary_edit(edits: TemporaryEdits, lecture: Lecture) -> TemporaryEdits:
    """Return `edits` with the current step's entry set from the screen, or removed if equal."""
    if (step := get_current_step(lecture)) is None:
        return edits
    if has_temporary_changes(lecture):
        return edits | {step.id: TemporaryEdit(step.scene, lecture.scene)}
    return {step_id: edit for step_id, edit in edits.items() if step_id != step.id}


def can_store_edits(lecture: Lecture, edits: TemporaryEdits) -> bool:
    return bool(edits) and any(
        _store_edit(step, edits) is not step for slide in lecture.slides for step in slide.steps
    )


def store_edits(lecture: Lecture, edits: TemporaryEdits) -> Lecture:
    """Copy each edit into its step, unless that step has changed since the edit."""
    slides = tuple(
        slide.with_steps([_store_edit(step, edits) for step in slide.steps])
        for slide in lecture.slides
    )
    stored = replace(lecture, slides=slides)
    step = get_current_step(stored)
    return (
        replace(stored, scene=step.scene) if step != get_current_step(lecture) and step else stored
    )


def _store_edit(step: Step, edits: TemporaryEdits) -> Step:
    edit = edits.get(step.id)
    if edit is None or edit.original_scene is not step.scene:
        return step
    scene = with_view(edit.edited_scene, selected_row=None)
    return replace(step, scene=scene, initial_scene=step.initial_scene or step.scene)
