"""`regviz [FILE]`: open the main window."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from regviz import __version__
from regviz.cli.lesson_argument import add_lesson_argument
from regviz.i18n import LANGUAGES, UserError, create_message
from regviz.state.tab_ids import TAB_IDS

if TYPE_CHECKING:
    from regviz.state.scene import Scene


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a .regviz lecture or a table")
    add("--preset", metavar="NAME", help="a built-in data set (default: apartments)")
    add("--tab", choices=TAB_IDS)
    add("--panels", metavar="ID,ID,...", help="show just these panels on the tab")
    add("--lang", choices=LANGUAGES)
    add_lesson_argument(parser)
    add("--present", action="store_true", help="start in full screen")
    add("--exercises", action="store_true", help="open the list of exercises")
    add("--student", metavar="CODE", help="with --exercises: your student code")
    add("--assignment", metavar="NAME", help="with --exercises: the assignment's name")
    add("--version", action="version", version=f"regviz {__version__}")


def run_open(arguments: Namespace) -> int:
    from regviz.state.presets import create_preset_scene

    if sum(map(bool, (arguments.file, arguments.preset, arguments.lesson))) > 1:
        raise UserError(create_message("Give only one of FILE, --preset and --lesson."))
    if arguments.file and not arguments.file.is_file():
        raise UserError(create_message("There is no file “{name}”.", name=str(arguments.file)))
    identifiers = _get_exercise_identifiers(arguments)
    scene = _apply_view_options(arguments, create_preset_scene(arguments.preset or "apartments"))
    from regviz.views.application import open_initial_content, run_application

    on_started = partial(
        open_initial_content,
        path=arguments.file,
        lesson_id=arguments.lesson,
        view_edit=partial(_apply_view_options, arguments),
        present=arguments.present,
        use_exercises=arguments.exercises,
        exercise_identifiers=identifiers,
    )
    return run_application(scene, arguments.lang, on_started)


def _get_exercise_identifiers(arguments: Namespace) -> tuple[str, str] | None:
    """Return the assignment and the student's code, or None if neither option is given."""
    if arguments.exercises and arguments.present:
        raise UserError(create_message("Give only one of --exercises and --present."))
    if arguments.assignment is None and arguments.student is None:
        return None
    if not arguments.exercises:
        raise UserError(create_message("--student and --assignment need --exercises."))
    from regviz.teaching.exercises.homework import validate_identifier

    return validate_identifier(arguments.assignment or ""), validate_identifier(
        arguments.student or ""
    )


def _apply_view_options(arguments: Namespace, scene: Scene) -> Scene:
    """Return `scene` with --tab and --panels applied."""
    from regviz.state.edits import open_tab
    from regviz.tabs.registry import select_panels

    if arguments.tab or arguments.panels is not None:
        scene = open_tab(scene, arguments.tab or TAB_IDS[0])
    if arguments.panels is not None:
        scene = select_panels(scene, tuple(name.strip() for name in arguments.panels.split(",")))
    return scene
