"""An assignment as JSON, and its answer key as CSV."""

import json
from collections.abc import Sequence

from regviz.i18n import Language, Text, translate_text
from regviz.io.tables.writer import CsvDialect, encode_csv
from regviz.teaching.exercises.homework import Homework, Task
from regviz.teaching.exercises.text import (
    format_options,
    format_question,
    format_solution,
    get_option_letter,
)


def encode_json(homework: Homework, include_answers: bool) -> bytes:
    records = [
        _create_record(task, homework.language, include_answers)
        for task in homework.generate_tasks()
    ]
    lines = (json.dumps(record, ensure_ascii=False) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()


def encode_answer_key(homework: Homework, dialect: CsvDialect) -> bytes:
    rows: list[Sequence[Text | float]] = [
        ("student", "name", "id", "answer", "tolerance", "minimum", "maximum")
    ]
    for student, exercise, variant in homework.generate_tasks():
        answer, tolerance = variant.answer, variant.tolerance
        cells: Sequence[Text | float]
        if variant.options:
            cells = get_option_letter(answer), "", "", ""
        elif variant.goal:
            cells = answer, "", *(round(bound, 3) for bound in variant.goal.interval)
        else:
            cells = [
                *map(round_answer, (answer, tolerance, answer - tolerance, answer + tolerance))
            ]
        rows.append((*student, exercise.id, *cells))
    return encode_csv(rows, homework.language, dialect)


def round_answer(value: float) -> float:
    """Remove roundoff error, which differs between platforms."""
    return value if isinstance(value, int) else round(float(value), 12) + 0.0


def _create_record(task: Task, language: Language, include_answers: bool) -> dict[str, object]:
    student, exercise, variant = task
    record: dict[str, object] = {
        "id": exercise.id,
        "student": student.code,
        "name": student.name,
        "kind": exercise.kind,
        "question": format_question(variant, language),
        "given": variant.given,
    }
    if variant.options:
        record["options"] = format_options(variant, language)
    if include_answers:
        record |= {
            "answer": round_answer(variant.answer),
            "tolerance": variant.tolerance,
            "mistakes": [
                {"value": round_answer(value), "feedback": translate_text(feedback, language)}
                for value, feedback in variant.mistakes
            ],
            "solution": "\n".join(format_solution(variant, language)),
        }
        if variant.goal:
            record["interval"] = [round(bound, 6) for bound in variant.goal.interval]
    return record
