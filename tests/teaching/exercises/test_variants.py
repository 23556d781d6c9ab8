"""Every exercise against an independent computation. REGVIZ_SEED_COUNT=2000 is the full check."""

import hashlib
import json
import os
import unicodedata
from collections import Counter
from pathlib import Path

import pytest

from regviz.figures.marks import Label
from regviz.i18n import LANGUAGES, translate_text
from regviz.teaching.exercises.answers import find_failure, parse_answer
from regviz.teaching.exercises.definition import AnswerState
from regviz.teaching.exercises.registry import EXERCISES
from regviz.teaching.exercises.stream import RandomStream
from regviz.teaching.exercises.text import describe_answer, format_question, format_solution
from regviz.teaching.exercises.variants import generate_variant
from tests.teaching.exercises.oracles import CALCULATIONS, CHOICES, GOALS

SEED_COUNT = int(os.environ.get("REGVIZ_SEED_COUNT", "25"))
PINNED_PATH = Path(__file__).with_name("pinned_variants.json")


def generate_variants(exercise_id, count=SEED_COUNT):
    return (generate_variant(EXERCISES[exercise_id], "check", str(seed)) for seed in range(count))


def compute_fingerprint(exercise_id):
    """Hash the given values and the answers of 20 students."""
    values = [(each.given, f"{each.answer:z.6f}") for each in generate_variants(exercise_id, 20)]
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def test_every_exercise_has_an_oracle_of_its_kind():
    oracles = {"calculation": CALCULATIONS, "goal": GOALS, "choice": CHOICES}
    expected_kinds = {name: kind for kind, names in oracles.items() for name in names}
    assert {name: exercise.kind for name, exercise in EXERCISES.items()} == expected_kinds


@pytest.mark.parametrize("exercise_id", CALCULATIONS)
def test_calculation_matches_oracle_and_each_mistake_gets_its_feedback(exercise_id):
    for variant in generate_variants(exercise_id):
        expected = CALCULATIONS[exercise_id](variant.given)
        assert variant.answer == pytest.approx(expected, abs=1e-8)
        assert abs(expected) < 1000  # `parse_answer` allows no thousands separator
        assert find_failure(variant, expected) is None
        displayed_answer = translate_text(describe_answer(variant), "en").split()[-1][:-1]
        assert find_failure(variant, parse_answer(displayed_answer)) is None
        assert find_failure(variant, variant.answer - variant.tolerance) is None
        assert find_failure(variant, expected + 1.01 * variant.tolerance) is not None
        assert len({feedback for _, feedback in variant.mistakes}) == len(variant.mistakes) >= 2
        for value, feedback in variant.mistakes:
            assert abs(value - expected) > variant.tolerance
            assert find_failure(variant, value) == feedback


@pytest.mark.parametrize("exercise_id", GOALS)
def test_goal_is_reachable_and_not_already_met(exercise_id):
    is_met = GOALS[exercise_id]
    for variant in generate_variants(exercise_id):
        control = variant.goal.control
        initial_value = control.get(variant.scene)
        assert not is_met(variant, initial_value)
        assert find_failure(variant, initial_value) is not None
        low, high = control.get_range(variant.scene)
        assert low < variant.answer < high if control.step else 10**low < variant.answer < 10**high
        for value in {variant.answer + sign * variant.tolerance for sign in (-1, 0, 1)}:
            assert is_met(variant, value)
            assert find_failure(variant, value) is None
        margin = 1 if exercise_id == "best-degree" else 0.02
        start, end = variant.goal.interval
        assert is_met(variant, start + margin) and is_met(variant, end - margin)
        for value in (start - margin, end + margin):
            if value > 0 and not (control.step and value > high):
                assert not is_met(variant, value)
                assert find_failure(variant, value) is not None


@pytest.mark.parametrize("exercise_id", CHOICES)
def test_choice_matches_oracle_and_each_wrong_option_has_feedback(exercise_id):
    answers = set()
    for variant in generate_variants(exercise_id):
        phrase = CHOICES[exercise_id](variant)
        options = [translate_text(option, "en") for option in variant.options]
        assert len(set(options)) == len(options)
        assert [n for n, option in enumerate(options, 1) if phrase in option] == [variant.answer]
        numbers = sorted([variant.answer, *(value for value, _ in variant.mistakes)])
        assert numbers == list(range(1, len(options) + 1))
        answers.add(variant.answer)
    assert answers == set(numbers)


@pytest.mark.parametrize("exercise_id", EXERCISES)
def test_students_get_different_variants(exercise_id):
    count = 200 if exercise_id in CALCULATIONS or SEED_COUNT >= 200 else 12
    givens = Counter(json.dumps(each.given) for each in generate_variants(exercise_id, count))
    assert len(givens) >= 0.75 * count


@pytest.mark.parametrize("exercise_id", EXERCISES)
def test_variants_are_the_same_in_every_release(exercise_id):
    """Never update an entry: homework that is already set depends on it."""
    assert compute_fingerprint(exercise_id) == json.loads(PINNED_PATH.read_text())[exercise_id]


def test_stream_is_sha256_of_its_key_and_a_counter():
    stream = RandomStream("bài 1", 7)
    for counter in range(3):
        digest = hashlib.sha256(b'["b\\u00e0i 1", 7]:%d' % counter).hexdigest()
        assert stream.draw_integer(5, 1004) == 5 + int(digest, 16) % 1000


def test_variant_ignores_case_outer_spaces_and_unicode_form_only():
    def get_given(*key):
        return generate_variant(EXERCISES["ridge-slope"], *key).given

    expected = get_given("Tuần 9", "đức01")
    assert get_given(" TUẦN 9", unicodedata.normalize("NFD", "\tĐỨC01 ")) == expected
    for key in (
        ("Tuần 8", "đức01"),
        ("Tuần 9", "duc01"),
        ("Tuần 9đ", "ức01"),
        ("Tuần 9", "đức01", 1),
    ):
        assert get_given(*key) != expected


@pytest.mark.parametrize("exercise_id", EXERCISES)
def test_question_and_solution_are_in_both_languages(exercise_id):
    variant = generate_variant(EXERCISES[exercise_id])
    questions = {format_question(variant, language) for language in LANGUAGES}
    solutions = {"\n".join(format_solution(variant, language)) for language in LANGUAGES}
    assert len(questions) == len(solutions) == 2
    assert not any("{" in text or "nan" in text.split() for text in questions | solutions)


@pytest.mark.parametrize(
    ("exercise_id", "phrase"),
    [("double-descent", "smallest-norm"), ("leakage", "inside each fold")],
)
def test_label_that_states_the_answer_appears_only_at_the_finish(exercise_id, phrase):
    variant = generate_variant(EXERCISES[exercise_id])
    for is_finished in (False, True):
        figure = variant.pictures[0].build(variant.scene, AnswerState(None, is_finished))
        texts = [
            translate_text(mark.text, "en") for mark in figure.marks if isinstance(mark, Label)
        ]
        assert any(phrase in text for text in texts) == is_finished
