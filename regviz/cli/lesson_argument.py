"""The --lesson option, which `regviz` and `regviz export` share."""

from argparse import _ActionsContainer

from regviz.teaching.lesson_ids import DEFAULT_LESSON_ID, LESSON_IDS


def add_lesson_argument(container: _ActionsContainer) -> None:
    """Add --lesson to a parser or a group. Its value is a LessonId, or None if it is absent."""
    container.add_argument(
        "--lesson",
        nargs="?",
        const=DEFAULT_LESSON_ID,
        choices=LESSON_IDS,
        help="a built-in lecture (without a name: %(const)s)",
    )
