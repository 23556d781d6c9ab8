"""Load a built-in lecture: its steps from `teaching.lessons`, its text from resources/lesson."""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from regviz.i18n import LANGUAGES, Language
from regviz.state.lecture import Claim, SceneText, Slide, Step
from regviz.teaching.lesson_ids import DEFAULT_LESSON_ID, LessonId
from regviz.teaching.lessons import (
    cross_validation,
    further_methods,
    lasso,
    overfitting,
    priors,
    ridge,
)
from regviz.teaching.lessons.definition import SlideDefinition, StepDefinition

type _Table = dict[str, Any]

_SECTIONS: dict[LessonId, tuple[Callable[[], dict[str, SlideDefinition]], ...]] = {
    "main": (
        overfitting.define_slides,
        ridge.define_slides,
        lasso.define_slides,
        cross_validation.define_slides,
    ),
    "questions": (priors.define_slides, further_methods.define_slides),
}


def load_lesson(lesson_id: LessonId = DEFAULT_LESSON_ID) -> tuple[Slide, ...]:
    return tuple(load_named_slides(lesson_id).values())


@cache
def load_named_slides(lesson_id: LessonId) -> dict[str, Slide]:
    """Return the slides in order, keyed by their table names in the text files."""
    documents = {language: _load_text_file(lesson_id, language) for language in LANGUAGES}
    replacements = {language: documents[language]["otherwise"] for language in LANGUAGES}
    return {
        name: _build_slide(
            definition,
            {language: documents[language][name] for language in LANGUAGES},
            replacements,
        )
        for define_slides in _SECTIONS[lesson_id]
        for name, definition in define_slides().items()
    }


def _load_text_file(lesson_id: LessonId, language: Language) -> _Table:
    file = files("regviz.resources") / "lesson" / f"{lesson_id}.{language}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _build_slide(
    definition: SlideDefinition, tables: dict[Language, _Table], replacements: dict[Language, str]
) -> Slide:
    translations = zip(*(table["steps"] for table in tables.values()), strict=True)
    steps = [
        Step(
            step.scene,
            dict(zip(tables, step_texts, strict=True)),
            Claim() if definition.is_text_only else Claim(_build_condition(step), replacements),
            step.shows_previous_curve,
        )
        for step, step_texts in zip(definition.steps, translations, strict=True)
    ]
    texts = {
        language: SceneText(
            table["title"], question=table.get("question", ""), notes=table["notes"]
        )
        for language, table in tables.items()
    }
    return Slide(steps[0].scene, texts, is_text_only=definition.is_text_only).with_steps(steps)


def _build_condition(step: StepDefinition) -> str:
    """Also require the step's degree and model, which its text names in words."""
    conditions = (
        f"{{degree}} == {step.scene.degree}",
        f"{{training_error}} == {{training_error model={step.scene.model.id}}}",
        step.condition,
    )
    return " and ".join(filter(None, conditions))
