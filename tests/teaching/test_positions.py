"""Each scene asks and then shows, and nothing after its first step leaks."""

from dataclasses import astuple

import pytest

from regviz.io.lecture_file.files import serialize_lecture
from regviz.state.edits import with_data
from regviz.state.lecture import Claim, Lecture, SceneText, Slide
from regviz.teaching.positions import list_handout_positions, list_positions
from regviz.teaching.student_copy import create_student_copy
from tests.support.step_lecture import create_step_lecture


def get_rows(positions):
    return [
        (position.scene.degree, *astuple(position.text), position.hides_results)
        for position in positions
    ]


QUESTIONS = [
    (1, "Fit", "Degree 1.", "Can it be exact?", "", "", True),
    (1, "Plain", "Body", "Why?", "", "", True),
]
PLAIN_ANSWER = (1, "Plain", "Body", "Why?", "Because.", "", False)


def test_positions_ask_and_then_show():
    assert get_rows(list_positions(create_step_lecture(), "en")) == [
        QUESTIONS[0],
        (2, "Fit", "", "Can it be exact?", "Yes.\nDegree 2 bends.", "", False),
        (3, "Fit", "", "Can it be exact?", "Degree 3 is exact.", "", False),
        QUESTIONS[1],
        PLAIN_ANSWER,
    ]


def test_handout_without_answers_has_first_steps():
    positions = list_handout_positions(create_step_lecture(), "en", include_answers=False)
    assert get_rows(positions) == QUESTIONS


def test_handout_with_answers_pairs_each_text_with_its_own_scene():
    positions = list_handout_positions(create_step_lecture(), "vi", include_answers=True)
    assert get_rows(positions) == [
        QUESTIONS[0],
        (2, "Fit", "", "Can it be exact?", "Yes.\nDegree 2 bends.", "", False),
        (3, "Fit", "", "Can it be exact?", "Degree 3 is exact.", "", False),
        PLAIN_ANSWER,
    ]


def test_student_copy_has_later_steps_only_with_answers():
    lecture = create_step_lecture()
    complete = create_student_copy(lecture, include_answers=True)
    assert complete.slides[0].later_steps == lecture.slides[0].later_steps
    content = serialize_lecture(create_student_copy(lecture, include_answers=False))
    for secret in (b"bends", b"is exact", b"no longer", b"Yes", b"Private", b'"degree": 3'):
        assert secret not in content


@pytest.mark.parametrize(
    ("text", "condition", "is_data_expected"),
    [
        (SceneText(text=r"A definition: \(\frac{x}{y}\)"), "", False),
        (SceneText(answer="{points}", notes="{points}"), "", False),
        (SceneText(text="There are {points} points."), "", True),
        (SceneText(text="There are many points."), "{points} > 3", True),
    ],
)
def test_student_copy_has_data_of_text_only_scene_only_if_quoted(text, condition, is_data_expected):
    scene = with_data(create_step_lecture().scene, target="Grades", preset=None)
    slide = Slide(scene, {"en": text}, claim=Claim(condition), is_text_only=True)
    student_copy = create_student_copy(Lecture(scene, (slide,), 0), include_answers=False)
    assert (b"Grades" in serialize_lecture(student_copy)) == is_data_expected
