"""A student solves the exercises with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regviz.figures.marks import Label, Line, Scatter
from regviz.teaching.exercises.registry import EXERCISES
from regviz.teaching.exercises.variants import generate_variant
from regviz.views.language import tr
from tests.support.exercise_driver import ExerciseDriver
from tests.support.window_driver import CONTROL, LEFT


@pytest.fixture
def student(driver):
    driver.window.resize(1024, 768)
    return ExerciseDriver(driver.window)


def move_to_goal(student, exercise_id):
    """Reach the goal on the plot itself, or with the slider where the plot has no handle."""
    variant, figure = student.variant, next(iter(student.views.values())).content
    if exercise_id == "negative-price":
        [handle] = figure.handles
        student.drag((handle.x, handle.y), (handle.x, variant.answer))
    elif exercise_id == "touch-edge":
        [handle] = figure.handles
        center = next(mark for mark in figure.marks if isinstance(mark, Scatter))
        corner = np.argmax(np.array(handle.x) * center.x)
        student.drag((handle.x[corner], 0), (0.8 * center.x, 0.8 * center.y))
    elif figure.scrub:
        x = np.log10(variant.answer) / (2 if exercise_id == "target-df" else 1)
        student.drag((x - 0.6, 0.5), (x, 0.5))
    else:
        slider = student.find_widget(f"{variant.goal.control.name}-slider")
        for _ in range(variant.answer):
            QTest.keyClick(slider, Qt.Key.Key_Right)


@pytest.mark.parametrize("exercise_id", EXERCISES)
def test_student_answers_wrongly_and_then_correctly(student, exercise_id):
    student.click_button(f"exercise-{exercise_id}")
    variant = student.variant
    if variant.goal:
        student.click_button("check")
        expected_feedback = variant.goal.find_failure(variant.scene)
    else:
        value, expected_feedback = variant.mistakes[0]
        student.submit_answer(value)
    assert (
        student.get_text("feedback")
        == f"That is not correct.\n{tr(expected_feedback)}\nTry once more."
    )
    assert set(student.views) == {each.id for each in variant.pictures if not each.reveals_answer}
    assert not student.get_marks("truth")
    assert not any(
        view.content.caption or view.content.action or view.content.points
        for view in student.views.values()
    )
    if variant.goal:
        move_to_goal(student, exercise_id)
        student.click_button("check")
    else:
        student.submit_answer(variant.answer)
    assert student.get_text("feedback") == "That is correct."
    assert set(student.views) == {"calculation", *(picture.id for picture in variant.pictures)}
    student.click_button("all-exercises")
    assert student.get_text(f"exercise-{exercise_id}").startswith("✓")


def test_two_wrong_answers_show_both_lines_and_the_solution(student):
    student.click_button("exercise-ridge-slope")
    variant = student.variant
    assert [type(mark) for mark in student.get_marks()] == [Scatter, Scatter]
    for text in ("abc", "1/0"):
        student.type_text("answer", text + "\r")
        assert student.get_text("feedback").startswith("Type one number")
    student.submit_answer(0.7)
    student.type_text("answer", "1/2\r")
    student.wait_until_idle()
    assert f"The answer is {variant.answer:.4g}." in student.get_text("feedback")
    for color, slope in (("variance", 0.5), ("truth", variant.answer)):
        line, label = student.get_marks(color)
        assert isinstance(line, Line) and isinstance(label, Label)
        assert 10 * np.polyfit(line.x, line.y, 1)[0] == pytest.approx(slope)
    assert f"= {variant.answer:.5g}" in student.views["calculation"].accessibleDescription()
    student.click_button("another-one")
    assert student.variant.given != variant.given
    assert set(student.views) == {"data"} and student.find_widget("feedback") is None


def test_progress_belongs_to_the_code_and_survives_reopening(student, driver):
    student.type_text("assignment", "Week 9")
    student.type_text("student", " AB1")
    student.click_button("exercise-effective-df")
    assert (
        student.variant.given == generate_variant(EXERCISES["effective-df"], "Week 9", "ab1").given
    )
    student.submit_answer(student.variant.answer)
    student.click_button("next-exercise")
    student.click_button("check")
    student.window.close()
    student = ExerciseDriver(driver.window)
    assert student.get_text("exercise-progress").startswith(f"1 of {len(EXERCISES)} solved")
    assert student.get_text("exercise-target-df").startswith("●")
    student.type_text("student", "AB2")
    assert student.get_text("exercise-progress").startswith("0 of")


def test_own_work_is_untouched_and_its_commands_are_unreachable(driver):
    driver.drag((80, 2.4), (80, 4))
    lecture, triggered = driver.window.document.lecture, []
    student = ExerciseDriver(driver.window)
    student.click_button("exercise-negative-price")
    move_to_goal(student, "negative-price")
    for name, action in driver.window.action_registry.actions.items():
        action.triggered.connect(lambda _=False, name=name: triggered.append(name))
    view = student.views["data"]
    view.setFocus()
    for key in (Qt.Key.Key_Z, Qt.Key.Key_C, Qt.Key.Key_T, Qt.Key.Key_L):
        QTest.keyClick(view, key, CONTROL)
    QTest.keyClick(view, Qt.Key.Key_Space)
    assert triggered == ["language"]
    assert student.get_text("check") == "Kiểm tra"
    QTest.mouseClick(student.find_widget("leave-exercises"), LEFT)
    assert driver.window.document.lecture is lecture
    driver.undo()
    assert driver.scene.data.y[2] == 2.4
