"""The prompts of "Save a copy for students"."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from regviz.i18n import UserError, create_message
from regviz.state.lecture import Lecture
from regviz.teaching.student_copy import create_student_copy, has_answers
from regviz.views.dialogs import ask_question, ask_save_path
from regviz.views.language import tr
from regviz.views.saving import is_same_file


def prompt_for_student_copy(
    parent: QWidget, lecture: Lecture, stem: str, lecture_path: Path | None
) -> tuple[Path, Lecture] | None:
    """Return the output path and the copy to write there, or None if the user cancels."""
    omit_answers: bool | None = True
    if has_answers(lecture):
        question = create_message(
            "Should the students' copy of “{name}” include the answers?", name=stem
        )
        omit_answers = ask_question(
            parent,
            question,
            create_message("Without answers"),
            create_message("With answers"),
            create_message("Cancel"),
        )
    if omit_answers is None:
        return None
    student_copy = create_student_copy(lecture, include_answers=not omit_answers)
    name = tr(create_message("{name} for students", name=stem))
    path = ask_save_path(
        parent,
        create_message("Copy for students"),
        f"{name}.regviz",
        create_message("regviz lecture"),
    )
    if path is None:
        return None
    if lecture_path and is_same_file(path, lecture_path):
        raise UserError(
            create_message("That would erase your notes. Give the students' copy another name.")
        )
    return path, student_copy
