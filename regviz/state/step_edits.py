"""Edits of the current slide's steps. Each takes a `Lecture` and returns a `Lecture`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regviz.i18n import Language, UserError, create_message
from regviz.state.edits import with_view
from regviz.state.lecture import Lecture, Slide, Step, select_language
from regviz.state.scene import Scene
from regviz.state.slide_edits import (
    get_current_slide,
    get_current_step,
    go_to_slide,
    replace_current_slide,
    validate_text_lengths,
)

MAX_STEPS = 30  # per slide, including the first


def get_steps(lecture: Lecture) -> tuple[Step, ...]:
    """Return the steps of the current slide, or none if there is no current slide."""
    slide = get_current_slide(lecture)
    return slide.steps if slide else ()


def get_step_scene(slide: Slide, step_index: int, scene: Scene | None = None) -> Scene:
    """Return `scene`, by default the step's own, with the previous curve if the step shows it."""
    steps = slide.steps
    scene = scene or steps[step_index].scene
    if not steps[step_index].shows_previous_curve:
        return scene
    return replace(scene, previous_scene=steps[step_index - 1].scene)


def get_displayed_scene(lecture: Lecture) -> Scene:
    slide = get_current_slide(lecture)
    return get_step_scene(slide, lecture.step_index, lecture.scene) if slide else lecture.scene


def go_to_step(lecture: Lecture, step_index: int) -> Lecture:
    """Return `lecture` unchanged if `step_index` is current or out of range."""
    if lecture.current_index is None or step_index == lecture.step_index:
        return lecture
    return go_to_slide(lecture, lecture.current_index, step_index)


def capture_step(lecture: Lecture) -> Lecture:
    """Insert the active scene as a step after the current one, and make it current."""
    steps, index = list(get_steps(lecture)), lecture.step_index + 1
    if len(steps) >= MAX_STEPS:
        raise UserError(create_message("A scene can have at most {limit} steps.", limit=MAX_STEPS))
    steps.insert(index, Step(with_view(lecture.scene, selected_row=None)))
    return _set_steps(lecture, steps, index)


def move_step(lecture: Lecture, target_index: int) -> Lecture:
    steps = list(get_steps(lecture))
    if target_index == lecture.step_index or not 0 <= target_index < len(steps):
        return lecture
    steps.insert(target_index, steps.pop(lecture.step_index))
    return _set_steps(lecture, steps, target_index)


def delete_step(lecture: Lecture) -> Lecture:
    """Delete the current step, unless it is the only one, and go to the step before it."""
    steps = list(get_steps(lecture))
    if len(steps) < 2:
        return lecture
    del steps[lecture.step_index]
    index = max(lecture.step_index - 1, 0)
    return _set_steps(replace(lecture, scene=steps[index].scene), steps, index)


def set_step_text(lecture: Lecture, language: Language, text: str) -> Lecture:
    if (step := get_current_step(lecture)) is None:
        return lecture
    return _update_step(lecture, texts=_set_translation(step.texts, language, text))


def set_claim_condition(lecture: Lecture, condition: str) -> Lecture:
    if (step := get_current_step(lecture)) is None:
        return lecture
    validate_text_lengths(condition)
    return _update_step(lecture, claim=replace(step.claim, condition=condition))


def set_claim_replacement(lecture: Lecture, language: Language, text: str) -> Lecture:
    if (step := get_current_step(lecture)) is None:
        return lecture
    replacements = _set_translation(step.claim.replacements, language, text)
    return _update_step(lecture, claim=replace(step.claim, replacements=replacements))


def set_previous_curve(lecture: Lecture, is_shown: bool) -> Lecture:
    """Set `shows_previous_curve` of the current step. The first step has no previous curve."""
    return _update_step(lecture, shows_previous_curve=is_shown) if lecture.step_index else lecture


def _set_translation(
    texts: dict[Language, str], language: Language, text: str
) -> dict[Language, str]:
    validate_text_lengths(text)
    return {**texts, select_language(texts, language): text}


def _update_step(lecture: Lecture, **changes: Any) -> Lecture:
    steps, index = list(get_steps(lecture)), lecture.step_index
    steps[index] = replace(steps[index], **changes)
    return _set_steps(lecture, steps, index)


def _set_steps(lecture: Lecture, steps: Sequence[Step], step_index: int) -> Lecture:
    if (slide := get_current_slide(lecture)) is None:
        return lecture
    slide = replace(slide.with_steps(steps), is_builtin=False)
    return replace(replace_current_slide(lecture, slide), step_index=step_index)
