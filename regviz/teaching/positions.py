"""What the audience sees after each press of the forward key, for the window and the exports.

A slide's first position asks: title, body and question. With one step, a second position adds the
answer. With several, each later step shows its text where the answer goes, and the body is gone.
"""

from dataclasses import dataclass, replace
from typing import Literal

from regviz.i18n import Language
from regviz.state.lecture import Lecture, SceneText, Slide, select_translation
from regviz.state.scene import Scene
from regviz.state.step_edits import get_step_scene
from regviz.teaching.answer_visibility import get_visible_text
from regviz.teaching.claims import is_condition_true
from regviz.teaching.placeholders import fill_placeholders


@dataclass(frozen=True)
class TextTemplate:
    """Text with placeholders, of which one field depends on a condition."""

    text: SceneText
    condition: str = ""
    claimed_field: Literal["text", "answer"] = "text"
    replacement: str = ""

    @property
    def fallback_text(self) -> SceneText:
        """The text to show while `condition` is false."""
        changes: dict[str, str] = {self.claimed_field: self.replacement}
        return replace(self.text, **changes)

    def select_text(self, scene: Scene) -> SceneText:
        return self.text if is_condition_true(self.condition, scene) else self.fallback_text


@dataclass(frozen=True)
class Position:
    slide_index: int
    step_index: int
    scene: Scene
    text: SceneText  # filled in, with claims applied, and without notes or a hidden answer
    hides_results: bool  # the summary bar shows only its formula
    is_text_only: bool


def has_answer(slide: Slide, language: Language) -> bool:
    """Return whether `slide` has anything to show after its first position."""
    return bool(slide.later_steps or slide.get_text(language).answer.strip())


def get_text_template(slide: Slide, step_index: int, language: Language) -> TextTemplate:
    """Return the text of a step, including the notes and an answer that may still be hidden.

    The slide's answer precedes the second step's text, and stands in for a step without text.
    """
    text, step = slide.get_text(language), slide.steps[step_index]
    condition = step.claim.condition
    replacement = select_translation(step.claim.replacements, language)
    if step_index == 0:
        text = replace(text, answer="") if slide.later_steps else text
        return TextTemplate(text, condition, "text", replacement)
    step_text = select_translation(step.texts, language)
    has_slide_answer = step_index == 1 or not step_text.strip()
    answer = _join_paragraphs(text.answer if has_slide_answer else "", step_text)
    return TextTemplate(replace(text, text="", answer=answer), condition, "answer", replacement)


def compute_position(
    slide: Slide, slide_index: int, step_index: int, is_revealed: bool, language: Language
) -> Position:
    scene = get_step_scene(slide, step_index)
    template = get_text_template(slide, step_index, language).select_text(scene)
    fields = vars(get_visible_text(template, is_revealed))
    text = SceneText(
        **{name: fill_placeholders(value, scene, language) for name, value in fields.items()}
    )
    hides_results = has_answer(slide, language) and not is_revealed
    return Position(slide_index, step_index, scene, text, hides_results, slide.is_text_only)


def list_positions(
    lecture: Lecture, language: Language, *, include_answers: bool = True
) -> list[Position]:
    """Return the positions in order. Without answers, that is the first one of each slide."""
    positions = []
    for slide_index, slide in enumerate(_get_slides(lecture)):
        positions.append(compute_position(slide, slide_index, 0, False, language))
        if include_answers and has_answer(slide, language):
            positions += [
                compute_position(slide, slide_index, step_index, True, language)
                for step_index in range(1, len(slide.steps)) or [0]
            ]
    return positions


def list_handout_positions(
    lecture: Lecture, language: Language, *, include_answers: bool
) -> list[Position]:
    """Return one position for each step, so that a step's text is printed above its own picture.

    A slide with one step has its answer on the same page as its question.
    """
    positions = list_positions(lecture, language, include_answers=include_answers)
    return list({(each.slide_index, each.step_index): each for each in positions}.values())


def _get_slides(lecture: Lecture) -> tuple[Slide, ...]:
    return lecture.slides or (Slide(lecture.scene),)


def _join_paragraphs(*paragraphs: str) -> str:
    return "\n".join(filter(str.strip, paragraphs))
