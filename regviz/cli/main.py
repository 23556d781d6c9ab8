"""The command line. Qt and NumPy are imported only by the command that needs them."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from regviz.cli import exercises, export, fit
from regviz.cli import open as open_command
from regviz.i18n import UserError, create_formula

_DEFAULT_COMMAND = "open"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(create_formula("{problem}", problem=message))


def main(argv: list[str] | None = None) -> int:
    # The matrices are small, and idle BLAS threads would spin while the window draws.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A windowed executable has None for both streams.
    streams = [
        stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)
    ]
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            return _run_command(sys.argv[1:] if argv is None else argv)
        finally:
            # Buffered output would otherwise raise on a closed pipe at exit, outside this handler.
            for stream in streams:
                stream.flush()
    except BrokenPipeError:  # the reader, such as `head`, has exited
        for stream in streams:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return 1


def _run_command(argv: list[str]) -> int:
    """Run the subcommand that `argv` names, and return the exit status."""
    try:
        arguments = _parse_arguments(argv)
        return arguments.run(arguments) or 0
    except UserError as error:
        print("regviz:", *str(error).splitlines(), file=sys.stderr)
        return 2


def _parse_arguments(argv: list[str]) -> Namespace:
    parser = _Parser("regviz")
    commands = parser.add_subparsers(required=True)
    for name, description, add_arguments, run in (
        ("fit", "Fit a table or a preset, and print it.", fit.add_arguments, fit.run_fit),
        (
            "export",
            "Save a lecture's scenes as a PDF, as slides or as pictures.",
            export.add_arguments,
            export.run_export,
        ),
        (
            "exercises",
            "Write exercises with different numbers for each student.",
            exercises.add_arguments,
            exercises.run_exercises,
        ),
    ):
        command = commands.add_parser(name, description=description)
        if argv[:1] == [name]:  # the choices of `fit` come from a registry that imports NumPy
            add_arguments(command)
        command.set_defaults(run=run)
    window_command = commands.add_parser(
        _DEFAULT_COMMAND,
        prog="regviz",
        description="Drag points and watch overfitting, ridge, lasso and cross-validation respond.",
        epilog="Other commands: " + ", ".join(f"regviz {name} --help" for name in commands.choices),
    )
    open_command.add_arguments(window_command)
    window_command.set_defaults(run=open_command.run_open)
    # argparse has no default subcommand, which `regviz` and `regviz FILE` need.
    has_command = bool(argv) and argv[0] in commands.choices
    return parser.parse_args(argv if has_command else [_DEFAULT_COMMAND, *argv])
