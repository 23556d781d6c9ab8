"""Parsing answers, and counting tries."""

import pytest

from regviz.i18n import UserError, translate_text
from regviz.teaching.exercises.answers import Attempt, parse_answer
from regviz.teaching.exercises.definition import AnswerState
from regviz.teaching.exercises.registry import EXERCISES
from regviz.teaching.exercises.text import describe_question
from regviz.teaching.exercises.variants import generate_variant


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.12", 0.12),
        (" 0,12 ", 0.12),
        ("2,375", 2.375),
        ("2.375", 2.375),
        ("13/980", 13 / 980),
        ("4,8 / 40", 0.12),
        ("−1/4", -0.25),
    ],
)
def test_answer_takes_a_point_a_comma_or_a_fraction(text, expected):
    assert parse_answer(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["", "abc", "1/0", "1/", "1/2/3", "nan", "inf", "1e300", "1+1", "1 1/2"]
)
def test_other_text_is_rejected(text):
    with pytest.raises(UserError, match="Type one number"):
        parse_answer(text)


def test_attempt_finishes_after_two_different_wrong_answers():
    variant = generate_variant(EXERCISES["ridge-slope"])
    attempt = Attempt(variant).submit_answer(5).submit_answer(5)
    assert attempt.answer_state == AnswerState(5, is_finished=False)
    attempt = attempt.submit_answer(6)
    assert attempt.answer_state == AnswerState(6, is_finished=True)
    assert not attempt.submit_answer(variant.answer).is_solved


@pytest.mark.parametrize(
    ("exercise_id", "expected"),
    [("ridge-slope", True), ("one-se-choice", False), ("subset-size", False)],
)
def test_only_a_computed_answer_has_a_stated_tolerance(exercise_id, expected):
    variant = generate_variant(EXERCISES[exercise_id], "", "")
    assert ("Answer to within" in translate_text(describe_question(variant), "en")) == expected
