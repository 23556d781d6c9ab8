"""A Moodle XML question bank, with one category for each exercise."""

import html
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from typing import cast
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from regviz.i18n import Language, Text, UserError, create_message, translate_text
from regviz.io.export_markers import CREATOR
from regviz.io.homework.records import round_answer
from regviz.teaching.exercises.answers import CORRECT_FEEDBACK, UNKNOWN_MISTAKE_FEEDBACK
from regviz.teaching.exercises.definition import Exercise, Picture, Variant
from regviz.teaching.exercises.homework import Homework, Task
from regviz.teaching.exercises.text import format_question_html, format_solution

type PictureRenderer = Callable[[Variant, Picture], bytes]  # returns a PNG

_DECIMAL_POINT_NOTE = create_message("Type your answer with a decimal point, as in 0.25.")


def encode_question_bank(homework: Homework, render_picture: PictureRenderer) -> bytes:
    """Omit goals, which Moodle cannot check."""
    exercises = [exercise for exercise in homework.exercises if exercise.kind != "goal"]
    if not exercises:
        raise UserError(
            create_message(
                "Moodle cannot check exercises that are done on the plot. Choose others."
            )
        )
    questions = {exercise.id: [_create_category(homework, exercise)] for exercise in exercises}
    for task in replace(homework, exercises=exercises).generate_tasks():
        questions[task.exercise.id].append(
            _create_question(task, homework.language, render_picture)
        )
    quiz = Element("quiz")
    quiz.append(cast("Element", Comment(CREATOR)))
    for elements in questions.values():
        quiz.extend(elements)
    indent(quiz)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(quiz, encoding="unicode").encode()


def _create_category(homework: Homework, exercise: Exercise) -> Element:
    # Moodle reads "//" as a literal slash, which is ambiguous next to a separator.
    assignment = homework.assignment.strip().replace("/", "∕")
    category = Element("question", type="category")
    _add_text(
        category,
        "category",
        "/".join(filter(None, ("$course$/top", CREATOR, assignment, exercise.id))),
    )
    return category


def _create_question(task: Task, language: Language, render_picture: PictureRenderer) -> Element:
    student, exercise, variant = task
    question = Element("question", type="multichoice" if variant.options else "numerical")
    _add_text(question, "name", " – ".join(filter(None, (exercise.id, student.code))))
    pictures = [picture for picture in variant.pictures if not picture.reveals_answer]
    markup = format_question_html(variant, language) + "".join(
        f'<p><img src="@@PLUGINFILE@@/{picture.id}.png" '
        f'alt="{html.escape(translate_text(picture.title, language))}"></p>'
        for picture in pictures
    )
    if not variant.options:
        markup += _format_paragraph(_DECIMAL_POINT_NOTE, language)
    question_text = _add_text(question, "questiontext", markup, format="html")
    for picture in pictures:
        file = SubElement(
            question_text, "file", name=f"{picture.id}.png", path="/", encoding="base64"
        )
        file.text = b64encode(render_picture(variant, picture)).decode()
    solution = "".join(
        _format_paragraph(line, language) for line in format_solution(variant, language)
    )
    _add_text(question, "generalfeedback", solution, format="html")
    (_add_options if variant.options else _add_numerical_answers)(question, variant, language)
    return question


def _add_options(question: Element, variant: Variant, language: Language) -> None:
    for tag, text in (("single", "true"), ("shuffleanswers", "false"), ("answernumbering", "ABCD")):
        SubElement(question, tag).text = text
    feedbacks = dict(variant.mistakes) | {variant.answer: CORRECT_FEEDBACK}
    for number, option in enumerate(variant.options, 1):
        fraction = "100" if number == variant.answer else "0"
        answer = _add_text(
            question,
            "answer",
            _format_paragraph(option, language),
            fraction=fraction,
            format="html",
        )
        _add_text(answer, "feedback", _format_paragraph(feedbacks[number], language), format="html")


def _add_numerical_answers(question: Element, variant: Variant, language: Language) -> None:
    """Moodle takes the first answer that matches, so the wildcard is last."""
    entries = [
        (str(round_answer(variant.answer)), "100", CORRECT_FEEDBACK),
        *((str(round_answer(value)), "0", feedback) for value, feedback in variant.mistakes),
        ("*", "0", UNKNOWN_MISTAKE_FEEDBACK),
    ]
    for text, fraction, feedback in entries:
        answer = _add_text(question, "answer", text, fraction=fraction)
        SubElement(answer, "tolerance").text = "0" if text == "*" else str(variant.tolerance)
        _add_text(answer, "feedback", _format_paragraph(feedback, language), format="html")


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _format_paragraph(text: Text, language: Language) -> str:
    return f"<p>{html.escape(translate_text(text, language))}</p>"
