"""An assignment for a class: its students, its exercises and their variants."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regviz.i18n import Language, UserError, create_message
from regviz.model.progress import report_progress
from regviz.teaching.exercises.definition import Exercise, Variant
from regviz.teaching.exercises.variants import generate_variant

MAX_STUDENT_COUNT = 2000
MAX_IDENTIFIER_LENGTH = 120


class Student(NamedTuple):
    code: str
    name: str = ""


class Task(NamedTuple):
    student: Student
    exercise: Exercise
    variant: Variant


@dataclass(frozen=True)
class Homework:
    assignment: str
    students: Sequence[Student]
    exercises: Sequence[Exercise]
    language: Language

    def generate_tasks(self, max_progress: float = 1.0) -> Iterator[Task]:
        """Yield each student's variants in turn, and report progress up to `max_progress`."""
        for index, student in enumerate(self.students):
            for exercise in self.exercises:
                report_progress(max_progress * index / len(self.students))
                yield Task(
                    student, exercise, generate_variant(exercise, self.assignment, student.code)
                )


def validate_identifier(text: str) -> str:
    """Strip a code or an assignment's name, and check that every format can hold it."""
    text = text.strip()
    if len(text) > MAX_IDENTIFIER_LENGTH or not text.isprintable():
        raise UserError(
            create_message(
                "A code or an assignment's name must be one line of at most {limit} "
                "printable characters.",
                limit=MAX_IDENTIFIER_LENGTH,
            )
        )
    return text


def create_numbered_students(count: int) -> list[Student]:
    if not 1 <= count <= MAX_STUDENT_COUNT:
        raise UserError(
            create_message(
                "The number of variants is {count}; it must be from 1 to {limit}.",
                count=count,
                limit=MAX_STUDENT_COUNT,
            )
        )
    return [Student(str(number)) for number in range(1, count + 1)]
