"""Build the copy of a lecture that is distributed to students."""

from dataclasses import astuple, replace

from regviz.i18n import UserError, create_message
from regviz.state.lecture import Lecture, Slide
from regviz.state.presets import create_preset_scene
from regviz.state.slide_edits import map_scenes
from regviz.teaching.answer_visibility import get_visible_text
from regviz.teaching.placeholders import mask_placeholders


def has_answers(lecture: Lecture) -> bool:
    """Return whether a slide has an answer or later steps, which count as its answer."""
    return any(
        slide.later_steps or any(text.answer for text in slide.texts.values())
        for slide in lecture.slides
    )


def create_student_copy(lecture: Lecture, *, include_answers: bool) -> Lecture:
    """Return the scenes without notes or unused columns, open at the first one.

    The data set on screen is excluded unless a scene uses it, so a lecture needs a scene.
    A text-only scene keeps its data set only if its text quotes a number from it.
    """
    if not lecture.slides:
        raise UserError(
            create_message("A copy for students holds only scenes. Capture a scene first.")
        )

    datasets = {
        data: replace(data, unused=None) if data.unused else data for data in lecture.datasets
    }
    blank_scene = create_preset_scene("blank")

    def redact_slide(slide: Slide) -> Slide:
        slide = replace(
            slide,
            texts={
                language: get_visible_text(text, include_answers)
                for language, text in slide.texts.items()
            },
            later_steps=slide.later_steps if include_answers else (),
        )
        if not _uses_scene(slide):
            return map_scenes(slide, lambda _: blank_scene)
        return map_scenes(slide, lambda scene: replace(scene, data=datasets[scene.data]))

    slides = tuple(map(redact_slide, lecture.slides))
    return Lecture(slides[0].scene, slides, 0)


def _uses_scene(slide: Slide) -> bool:
    """Return whether `slide` shows plots, or has a placeholder in a text or a condition."""
    texts = [field for text in slide.texts.values() for field in astuple(text)]
    for step in slide.steps:
        texts += [*step.texts.values(), step.claim.condition, *step.claim.replacements.values()]
    return not slide.is_text_only or any(mask_placeholders(text) != text for text in texts)
