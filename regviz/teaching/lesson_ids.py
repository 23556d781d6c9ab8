"""The ids and titles of the built-in lectures, which can be imported without NumPy."""

from typing import Literal

from regviz.i18n import Message, create_message

LessonId = Literal["main", "questions"]

DEFAULT_LESSON_ID: LessonId = "main"
LESSON_TITLES: dict[LessonId, Message] = {
    "main": create_message("Lesson"),
    "questions": create_message("Lesson: further questions"),
}
LESSON_IDS = tuple(LESSON_TITLES)
