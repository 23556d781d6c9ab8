"""Edits of a lecture's slides. Each takes a `Lecture` and returns a `Lecture`."""

from dataclasses import astuple, replace

from regviz.i18n import Language, UserError, create_message
from regviz.state.edits import Edit, with_view
from regviz.state.lecture import Lecture, SceneText, Slide, Step, select_language
from regviz.state.scene import Scene

MAX_SLIDES = 500
MAX_TEXT_LENGTH = 5000


def get_current_slide(lecture: Lecture) -> Slide | None:
    return None if lecture.current_index is None else lecture.slides[lecture.current_index]


def get_current_step(lecture: Lecture) -> Step | None:
    slide = get_current_slide(lecture)
    return slide.steps[lecture.step_index] if slide else None


def get_next_index(lecture: Lecture) -> int:
    return 0 if lecture.current_index is None else lecture.current_index + 1


def is_same_scene(first: Scene, second: Scene) -> bool:
    """Return whether two scenes are equal, ignoring the selected point."""
    return first is second or first == with_view(second, selected_row=first.view.selected_row)


def get_saved_scene(step: Step, saved: Lecture) -> Scene:
    """Return the scene of `step` in `saved`, or its initial scene if it was never saved."""
    for slide in saved.slides:
        if slide.first_step_id == step.id:
            return slide.scene
        for saved_step in slide.later_steps:
            if saved_step.id == step.id:
                return saved_step.scene
    return step.initial_scene or step.scene


def is_step_modified(step: Step, saved: Lecture) -> bool:
    return not is_same_scene(step.scene, get_saved_scene(step, saved))


def get_placeholder_scene(lecture: Lecture) -> Scene:
    """Return the active scene on the current step's tab, from which placeholders are filled."""
    step, scene = get_current_step(lecture), lecture.scene
    if step is None or step.scene.view.tab == scene.view.tab:
        return scene
    return with_view(scene, tab=step.scene.view.tab, maximized_panel=None)


def go_to_slide(lecture: Lecture, index: int, step_index: int = 0) -> Lecture:
    """Go to a step of slide `index`. Return `lecture` if either index is out of range."""
    steps = lecture.slides[index].steps if 0 <= index < len(lecture.slides) else ()
    if not 0 <= step_index < len(steps):
        return lecture
    return Lecture(steps[step_index].scene, lecture.slides, index, step_index)


def edit_scene(lecture: Lecture, edit: Edit) -> Lecture:
    """Apply `edit` to the active scene and to the current step."""
    edited = replace(lecture, scene=edit(lecture.scene))
    return edited if is_same_scene(lecture.scene, edited.scene) else store_screen(edited)


def store_screen(lecture: Lecture) -> Lecture:
    """Copy the active scene into the current step. A built-in slide's step keeps its tab."""
    slide, step = get_current_slide(lecture), get_current_step(lecture)
    if slide is None or step is None:
        return lecture
    scene = get_placeholder_scene(lecture) if slide.is_builtin else lecture.scene
    if is_same_scene(step.scene, scene):
        return lecture
    return _set_scene(lecture, slide, with_view(scene, selected_row=None))


def has_temporary_changes(lecture: Lecture) -> bool:
    """Return whether the active scene differs from the current step's in more than its view."""
    step = get_current_step(lecture)
    return step is not None and replace(lecture.scene, view=step.scene.view) != step.scene


def discard_temporary_changes(lecture: Lecture) -> Lecture:
    """Reset the active scene to the current step's scene."""
    step = get_current_step(lecture)
    if step is None or is_same_scene(step.scene, lecture.scene):
        return lecture
    return replace(lecture, scene=step.scene)


def restore_slide(lecture: Lecture, saved: Lecture) -> Lecture:
    """Reset the active scene and the current step to the step's saved scene."""
    if (slide := get_current_slide(lecture)) is None:
        return lecture
    scene = get_saved_scene(slide.steps[lecture.step_index], saved)
    return _set_scene(replace(lecture, scene=scene), slide, scene)


def map_scenes(slide: Slide, edit: Edit) -> Slide:
    """Apply `edit` to the scene of each step of `slide`."""
    return slide.with_steps([replace(step, scene=edit(step.scene)) for step in slide.steps])


def set_builtin(lecture: Lecture, is_builtin: bool) -> Lecture:
    if all(slide.is_builtin == is_builtin for slide in lecture.slides):
        return lecture
    slides = tuple(replace(slide, is_builtin=is_builtin) for slide in lecture.slides)
    return replace(lecture, slides=slides)


def capture_slide(lecture: Lecture) -> Lecture:
    """Insert the active scene as a slide after the current one."""
    return _insert_slide(lecture, Slide(with_view(lecture.scene, selected_row=None)))


def duplicate_slide(lecture: Lecture) -> Lecture:
    if (slide := get_current_slide(lecture)) is None:
        return lecture
    steps = [  # with new ids
        Step(step.scene, step.texts, step.claim, step.shows_previous_curve) for step in slide.steps
    ]
    duplicate = replace(slide.with_steps(steps), is_builtin=False)
    return replace(_insert_slide(lecture, duplicate), step_index=lecture.step_index)


def set_slide_text(lecture: Lecture, language: Language, text: SceneText) -> Lecture:
    """Replace the text that `get_text(language)` returns for the current slide."""
    slide = get_current_slide(lecture)
    if slide is None:
        return lecture
    validate_text_lengths(*astuple(text))
    texts = {**slide.texts, select_language(slide.texts, language): text}
    return replace_current_slide(lecture, replace(slide, texts=texts, is_builtin=False))


def set_text_only(lecture: Lecture, is_text_only: bool) -> Lecture:
    if (slide := get_current_slide(lecture)) is None:
        return lecture
    return replace_current_slide(
        lecture, replace(slide, is_text_only=is_text_only, is_builtin=False)
    )


def get_text_length(text: str) -> int:
    r"""Return the length that `MAX_TEXT_LENGTH` limits, in which an escaped \( counts as 2."""
    return len(text) - text.count(r"\\(")


def validate_text_lengths(*texts: str) -> None:
    if max(map(get_text_length, texts)) > MAX_TEXT_LENGTH:
        raise UserError(
            create_message("A text can have at most {limit} characters.", limit=MAX_TEXT_LENGTH)
        )


def move_slide(lecture: Lecture, target_index: int) -> Lecture:
    if lecture.current_index is None or not 0 <= target_index < len(lecture.slides):
        return lecture
    slides = list(lecture.slides)
    slides.insert(target_index, slides.pop(lecture.current_index))
    return replace(lecture, slides=tuple(slides), current_index=target_index)


def delete_slide(lecture: Lecture) -> Lecture:
    """Delete the current slide and go to its neighbor. If none is left, keep the scene."""
    if lecture.current_index is None:
        return lecture
    slides = lecture.slides[: lecture.current_index] + lecture.slides[lecture.current_index + 1 :]
    return go_to_slide(Lecture(lecture.scene, slides), min(lecture.current_index, len(slides) - 1))


def _insert_slide(lecture: Lecture, slide: Slide) -> Lecture:
    if len(lecture.slides) >= MAX_SLIDES:
        raise UserError(
            create_message("A lecture can have at most {limit} scenes.", limit=MAX_SLIDES)
        )
    index = len(lecture.slides) if lecture.current_index is None else lecture.current_index + 1
    return Lecture(lecture.scene, (*lecture.slides[:index], slide, *lecture.slides[index:]), index)


def _set_scene(lecture: Lecture, slide: Slide, scene: Scene) -> Lecture:
    steps = list(slide.steps)
    step = steps[lecture.step_index]
    steps[lecture.step_index] = replace(
        step, scene=scene, initial_scene=step.initial_scene or step.scene
    )
    return replace_current_slide(lecture, slide.with_steps(steps))


def replace_current_slide(lecture: Lecture, slide: Slide) -> Lecture:
    slides = (
        slide if index == lecture.current_index else old_slide
        for index, old_slide in enumerate(lecture.slides)
    )
    return replace(lecture, slides=tuple(slides))
