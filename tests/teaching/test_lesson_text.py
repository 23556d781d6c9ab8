"""The built-in lectures' text and claims, checked without a window."""

import re
from dataclasses import replace

import numpy as np
import pytest

from regviz.i18n import LANGUAGES
from regviz.state.edits import open_tab, set_degree, with_data, with_simulation
from regviz.state.lecture import Lecture
from regviz.state.point_edits import move_point
from regviz.teaching.claims import is_condition_true
from regviz.teaching.formulas import Formula, parse_formula
from regviz.teaching.lesson import load_lesson, load_named_slides
from regviz.teaching.lesson_ids import LESSON_IDS
from regviz.teaching.placeholders import evaluate_placeholder, fill_placeholders
from regviz.teaching.positions import list_positions
from tests.support.lesson_reference import list_reference_values

SLIDES = {name: slide for each in LESSON_IDS for name, slide in load_named_slides(each).items()}
INSTRUCTION_PATTERN = re.compile(
    r"\b(drag|press|click|tick|slider|mouse|kéo|bấm|nhấn|nhấp|chuột)\b", re.IGNORECASE
)


@pytest.mark.parametrize("name", SLIDES)
def test_claims_hold_and_their_numbers_match_an_independent_computation(name):
    for index, step in enumerate(SLIDES[name].steps):
        assert is_condition_true(step.claim.condition, step.scene), index
        text = f"{step.claim.condition} {step.texts['en']}"
        for placeholder, expected in list_reference_values(text, step.scene):
            actual = evaluate_placeholder(placeholder, step.scene)
            assert actual == pytest.approx(expected, rel=1e-5, abs=1e-9), (index, placeholder)


@pytest.mark.parametrize("name", SLIDES)
def test_both_languages_have_the_same_live_numbers(name):
    for step in SLIDES[name].steps:
        vietnamese, english = (
            sorted(re.findall(r"\{[a-z_]{3,}[^{}]*\}", step.texts[each])) for each in ("vi", "en")
        )
        assert vietnamese == english


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_public_text_is_short_and_has_valid_formulas_and_no_instructions(lesson_id, language):
    slides = load_lesson(lesson_id)
    for position in list_positions(Lecture(slides[0].scene, slides), language):
        text = position.text
        public_text = " ".join(vars(text).values())
        assert not INSTRUCTION_PATTERN.search(public_text)
        for source in re.findall(r"\\\((.*?)\\\)", public_text):
            assert parse_formula(Formula(source)) is not None, source
        if not position.is_text_only:
            assert text.question.endswith("?") and len(slides[position.slide_index].steps) > 1
            assert 0 < len(re.sub(r"\\[a-z]+|[\\{}]", "", text.text + text.answer)) <= 170


@pytest.mark.parametrize(
    ("name", "step_index", "expected"),
    [
        ("cubic", 2, "predicts 1.05 billion, but the cubic predicts 0."),
        ("noise", 1, "from 3.45 to 3.5."),
        ("noise", 3, "from 4.5 down to 3.9."),
        ("ridge-slope", 2, "halves to 0.12. The intercept is not penalized and stays at 2.25."),
        ("zeros", 2, "λ = 100 it sets 9 of the 12"),
        ("threshold", 2, r"(\num{4.8} - \num{2.4})/\num{20} = \num{0.12}"),
        ("leave-one-out", 3, "0.0133 against 0.2."),
    ],
)
def test_text_quotes_the_values_of_the_chapter(name, step_index, expected):
    step = SLIDES[name].steps[step_index]
    assert expected in fill_placeholders(step.texts["en"], step.scene, "en")


@pytest.mark.parametrize(
    ("name", "step_index", "edit"),
    [
        ("cubic", 2, lambda scene: move_point(scene, 1, 60, 1.8)),
        ("cubic", 1, lambda scene: set_degree(scene, 2)),
        ("noise", 3, lambda scene: move_point(scene, 2, 80, 2.3)),
        ("ridge-slope", 2, lambda scene: replace(scene, ridge_lambda=5.0)),
        ("ridge-slope", 3, lambda scene: open_tab(scene, "lasso")),
        ("threshold", 3, lambda scene: move_point(scene, 3, 100, 3.5)),
        ("corner", 0, lambda scene: replace(scene, lasso_lambda=1.0)),
        ("balls", 3, lambda scene: with_simulation(scene, norm_exponent=2.0)),
        ("double-descent", 1, lambda scene: with_data(scene, basis_kind="powers")),
        ("leave-one-out", 0, lambda scene: move_point(scene, 0, 40, 2.0)),
    ],
)
def test_claim_is_false_after_an_edit_that_contradicts_the_text(name, step_index, edit):
    step = SLIDES[name].steps[step_index]
    assert not is_condition_true(step.claim.condition, edit(step.scene))


def test_lasso_steps_find_exactly_the_true_zeros():
    for step in (SLIDES["zeros"].steps[2], SLIDES["one-se"].steps[3]):
        text = " ".join(f"{{coefficient:{ordinal}}}" for ordinal in range(1, 13))
        _, coefficients = zip(*list_reference_values(text, step.scene), strict=True)
        assert np.array_equal(np.sign(coefficients), np.sign(step.scene.data.population.weights))


@pytest.mark.parametrize("language", LANGUAGES)
def test_main_lecture_takes_fifty_minutes_in_chapter_order(language):
    notes = [slide.texts[language].notes for slide in load_lesson()]
    assert sum(int(each.split()[0]) for each in notes) == 50
    sections = [re.search(r"9\.\d", each)[0] for each in notes]
    assert sections == sorted(sections) and len(set(sections)) == 6


@pytest.mark.parametrize("language", LANGUAGES)
def test_second_lecture_takes_thirty_minutes(language):
    assert (
        sum(int(each.texts[language].notes.split()[0]) for each in load_lesson("questions")) == 30
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{prediction:120 degree=3 nudge=3;0.1}", "3.9"),
        ("{coefficient:1 model=lasso lambda=2,4}", "0.12"),
        ("{coefficient:2} {x:1.5} {variance} {df lambda=1} {degree degree=99}", "– – – – –"),
        ("{prediction:nan} {prediction:1e400} {points unit=0} {degree pin=1}", "– – – –"),
        ("{unknown} {points:1} {prediction} {points other=1} {0.real} {{}}", None),
    ],
)
def test_placeholder_is_filled_or_shown_as_missing_or_left_unchanged(text, expected):
    assert fill_placeholders(text, load_lesson()[0].scene, "en") == (expected or text)
