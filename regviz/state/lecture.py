"""The state of a window: the active scene and the lecture's slides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from regviz.i18n import Language
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

_generate_step_id = count().__next__


@dataclass(frozen=True)
class SceneText:
    """Plain text with placeholders, such as {training_error}, that are filled from the scene."""

    title: str = ""
    text: str = ""
    question: str = ""
    answer: str = ""  # hidden until it is revealed
    notes: str = ""  # never shown to the audience or exported


@dataclass(frozen=True)
class Claim:
    """The condition under which a step's text is true. `teaching.claims` evaluates it."""

    condition: str = ""  # empty: the text is always shown
    replacements: dict[Language, str] = field(default_factory=dict)  # shown while it is false


@dataclass(frozen=True)
class Step:
    """One stored scene of a slide, and its own text."""

    scene: Scene
    texts: dict[Language, str] = field(default_factory=dict)
    claim: Claim = field(default_factory=Claim)
    shows_previous_curve: bool = False
    # The remaining fields are not serialized. `id` survives edits and reordering.
    id: int = field(default_factory=_generate_step_id, compare=False)
    initial_scene: Scene | None = field(default=None, compare=False)  # set by the first edit


@dataclass(frozen=True)
class Slide:
    """A sequence of steps and their shared text. The user interface calls it a scene.

    `scene`, `claim` and the body in `texts` are the first step; `steps` lists all steps alike.
    """

    scene: Scene
    texts: dict[Language, SceneText] = field(default_factory=dict)
    later_steps: tuple[Step, ...] = ()
    claim: Claim = field(default_factory=Claim)
    is_text_only: bool = False
    # The remaining fields are not serialized.
    first_step_id: int = field(default_factory=_generate_step_id, compare=False)
    initial_scene: Scene | None = field(default=None, compare=False)
    is_builtin: bool = field(default=False, compare=False)  # a lesson slide with unedited text

    @property
    def steps(self) -> tuple[Step, ...]:
        first_step = Step(
            self.scene,
            {language: text.text for language, text in self.texts.items()},
            self.claim,
            id=self.first_step_id,
            initial_scene=self.initial_scene,
        )
        return first_step, *self.later_steps

    def with_steps(self, steps: Sequence[Step]) -> Slide:
        """Return this slide with `steps`, which must not be empty, in place of all its steps."""
        first_step, *later_steps = steps
        is_translated = len(first_step.texts) > 1
        languages = first_step.texts if is_translated else self.texts or first_step.texts
        texts = {
            language: replace(
                self.get_text(language), text=select_translation(first_step.texts, language)
            )
            for language in languages
        }
        return replace(
            self,
            scene=first_step.scene,
            texts=self.texts if texts == self.texts else texts,
            later_steps=tuple(later_steps),
            claim=first_step.claim,
            first_step_id=first_step.id,
            initial_scene=first_step.initial_scene,
        )

    def get_text(self, language: Language) -> SceneText:
        """Return the text in `language`, or else in the first available language."""
        return self.texts.get(select_language(self.texts, language), SceneText())


@dataclass(frozen=True)
class Lecture:
    scene: Scene  # on screen; `slide_edits.edit_scene` copies it into the current step
    slides: tuple[Slide, ...] = ()
    current_index: int | None = None
    step_index: int = 0  # into the current slide's `steps`; a file opens at the first step

    @property
    def stored_scenes(self) -> list[Scene]:
        """The scenes of all steps of all slides."""
        return [
            scene
            for slide in self.slides
            for scene in (slide.scene, *(step.scene for step in slide.later_steps))
        ]

    @property
    def datasets(self) -> set[Dataset]:
        return {self.scene.data, *(scene.data for scene in self.stored_scenes)}

    @property
    def source_ids(self) -> set[int]:
        return {data.source_id for data in self.datasets}


def select_language(texts: Mapping[Language, object], language: Language) -> Language:
    """Return `language`, or the first language of `texts` if `texts` has only others."""
    return language if language in texts else next(iter(texts), language)


def select_translation(texts: Mapping[Language, str], language: Language) -> str:
    return texts.get(select_language(texts, language), "")
