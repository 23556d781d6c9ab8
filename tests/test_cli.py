import os
import subprocess
import sys

import pytest

from regviz.cli.main import main
from tests.support.lecture_helpers import VERSION_1_SAMPLE, run_python, start_python


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--preset", "flats"], "no preset “flats”"),
        (["--tab", "knn"], "--tab"),
        (["--tab", "svd", "--panels", "data,paths"], "no panel “paths”"),
        (["--tab", "ridge", "--panels", "data,paths,geometry,errors,coefficients"], "1 to 4"),
        (["nowhere.csv"], "no file “nowhere.csv”"),
        (["--lesson", "--preset", "blank"], "only one"),
        (["export", "--lesson"], "--out"),
        (["--lesson", "second"], "questions"),
    ],
)
def test_invalid_arguments_print_one_line_naming_cause(arguments, cause, capsys):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize("source", ["--lesson", str(VERSION_1_SAMPLE), "--preset=twins"])
def test_tab_and_panels_options_apply_without_modifying_lecture(source):
    code = """
import sys
from regviz.cli.main import main
from regviz.views.main_window import MainWindow
def start(window, present):
    print(window.document.scene.view.tab, *window.document.scene.view.panels["svd"])
    print(window.isWindowModified(), flush=True)
    window.action_registry.actions["quit"].trigger()
MainWindow.start = start
main(sys.argv[1:])
"""
    with start_python(code, source, "--tab", "svd", "--panels", "df,data") as process:
        try:
            output, _ = process.communicate(timeout=30)
        finally:
            process.kill()  # leaving the `with` block would wait for an open dialog
    assert output.split() == ["svd", "df", "data", "False"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("--lesson --present", "24 True"), ("--lesson questions", "10 False")],
)
def test_lesson_option_opens_the_named_lecture_or_the_main_one(arguments, expected):
    code = """
import sys
from regviz.cli.main import main
from regviz.views.main_window import MainWindow
def start(window, present):
    print(len(window.document.lecture.slides), present, flush=True)
    window.action_registry.actions["quit"].trigger()
MainWindow.start = start
main(sys.argv[1:])
"""
    assert run_python(code, *arguments.split())[1].strip() == expected


def test_export_writes_each_scene_of_the_named_lesson(qapp, tmp_path):
    assert main(["export", "--lesson", "questions", "--format", "svg", "--out", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("scene-*.svg"))) == 10


@pytest.mark.skipif(os.name != "posix", reason="requires EPIPE")
@pytest.mark.parametrize("arguments", ["fit --preset apartments", "--help"])
def test_closed_output_pipe_prints_no_error(arguments):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with os.fdopen(write_descriptor) as output:
        process = subprocess.run(
            [sys.executable, "-m", "regviz", *arguments.split()],
            env=os.environ | {"PYTHONUNBUFFERED": ""},
            stdout=output,
            stderr=subprocess.PIPE,
            timeout=60,
        )
    assert (process.returncode, process.stderr) == (1, b"")


def test_help_lists_window_options_and_other_commands(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    help_text = " ".join(capsys.readouterr().out.split())
    assert "--present" in help_text
    assert "regviz fit --help, regviz export --help" in help_text
