"""`regviz exercises`: write each student's exercises, an answer key or a Moodle question bank."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from regviz.i18n import LANGUAGES, UserError, create_message

if TYPE_CHECKING:
    from regviz.teaching.exercises.homework import Homework


def add_arguments(parser: ArgumentParser) -> None:
    students = parser.add_mutually_exclusive_group()
    students.add_argument("--student", default="", metavar="CODE", help="one student's code")
    students.add_argument("--students", type=Path, metavar="TABLE", help="a class list")
    students.add_argument("--variants", type=int, metavar="N", help="the student codes 1 to N")
    add = parser.add_argument
    add("--assignment", default="", metavar="NAME", help="each name gives different numbers")
    add("--only", metavar="ID,ID,...", help="these exercises, in this order (default: all)")
    add("--lang", choices=LANGUAGES)
    add("--answers", action="store_true", help="add answers and solutions to json and pdf")
    add("--format", choices=["json", "pdf", "moodle", "csv"], required=True)
    add("--out", type=Path, metavar="PATH", help="a file (default for json: standard output)")
    add("--force", action="store_true", help="replace an existing file that regviz did not write")


def run_exercises(arguments: Namespace) -> None:
    from regviz.model.progress import use_progress_callback
    from regviz.views.export.homework_export import render_homework
    from regviz.views.export.lecture_export import start_offscreen_application
    from regviz.views.saving import write_atomically
    from regviz.views.table_import.csv_dialect import get_system_csv_dialect

    homework = _create_homework(arguments)
    _prepare_output_path(arguments)
    if arguments.format in ("pdf", "moodle"):
        start_offscreen_application()
    try:
        with use_progress_callback(_print_progress):
            content = render_homework(
                homework, arguments.format, arguments.answers, get_system_csv_dialect()
            )
    finally:
        _print_status("")
    if arguments.out:
        write_atomically(arguments.out, content)
    else:
        print(content.decode(), end="")


def _create_homework(arguments: Namespace) -> Homework:
    from regviz.io.homework.class_list import read_class_list
    from regviz.teaching.exercises.homework import (
        Homework,
        Student,
        create_numbered_students,
        validate_identifier,
    )
    from regviz.teaching.exercises.registry import EXERCISES, select_exercises
    from regviz.views.language import get_system_language

    exercise_ids = list(EXERCISES) if arguments.only is None else arguments.only.split(",")
    exercises = select_exercises([name.strip() for name in exercise_ids])
    if arguments.students:
        students = read_class_list(arguments.students)
    elif arguments.variants is not None:
        students = create_numbered_students(arguments.variants)
    else:
        students = [Student(validate_identifier(arguments.student))]
    return Homework(
        validate_identifier(arguments.assignment),
        students,
        exercises,
        arguments.lang or get_system_language(),
    )


def _prepare_output_path(arguments: Namespace) -> None:
    """Validate --out before anything is computed, and create its directory."""
    from regviz.views.export.homework_export import check_not_class_list
    from regviz.views.export.lecture_export import check_replaceable
    from regviz.views.saving import FileWriteError

    path, file_format = arguments.out, arguments.format
    if path is None:
        if file_format != "json":
            raise UserError(create_message("--format {format} needs --out.", format=file_format))
        return
    check_not_class_list(path, arguments.students)
    try:
        if path.is_dir():
            raise UserError(
                create_message("“{name}” is a folder. Give the name of a file.", name=str(path))
            )
        if not arguments.force:
            check_replaceable([path], file_format)
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileWriteError(path, error.strerror or type(error).__name__) from error


def _print_progress(fraction: float | None) -> None:
    if fraction is not None:
        _print_status(f"{fraction:.0%}")


def _print_status(text: str) -> None:
    """Overwrite the current line of standard error, if that is a terminal."""
    if sys.stderr and sys.stderr.isatty():
        print(f"{text:4}", end="\r", file=sys.stderr, flush=True)
