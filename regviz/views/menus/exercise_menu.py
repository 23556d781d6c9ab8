"""The last part of the Lecture menu: the exercises, and setting them as homework."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from regviz.i18n import create_message
from regviz.views.actions import ActionRegistry


def populate_exercise_menu(
    registry: ActionRegistry, window: QWidget, open_exercises: Callable[[], None]
) -> None:
    def open_homework_dialog() -> None:
        from regviz.views.exercises.homework_dialog import HomeworkDialog

        HomeworkDialog(window).open()

    registry.menus["lecture"].addSeparator()
    registry.add_action(
        "lecture", "exercises", create_message("Exercises"), open_exercises, icon_name="exercises"
    )
    registry.add_action(
        "lecture", "homework", create_message("Set homework…"), open_homework_dialog
    )
