"""`regviz export`: write a lecture's scenes as a PDF, slides or images, without a display."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from regviz.cli.lesson_argument import add_lesson_argument
from regviz.i18n import LANGUAGES


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("lecture", nargs="?", type=Path, metavar="LECTURE", help="a .regviz file")
    add_lesson_argument(source)
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        required=True,
        metavar="PATH",
        help="a file for PDF and PPTX, else a directory",
    )
    add(
        "--format",
        choices=["pdf", "pptx", "png", "svg", "gif"],
        help="default: pptx if PATH ends in .pptx, else pdf",
    )
    add("--lang", choices=LANGUAGES)
    add("--no-answers", action="store_true", help="leave out the answers to the questions")
    add("--notes", action="store_true", help="put the private notes into a PPTX")
    add("--force", action="store_true", help="replace existing files that regviz did not write")


def run_export(arguments: Namespace) -> None:
    from regviz.views.export.lecture_export import export_lecture

    export_lecture(
        arguments.lecture or arguments.lesson,
        arguments.out,
        arguments.format or ("pptx" if arguments.out.suffix.lower() == ".pptx" else "pdf"),
        arguments.lang,
        include_answers=not arguments.no_answers,
        force=arguments.force,
        include_notes=arguments.notes,
    )
