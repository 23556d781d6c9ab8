"""The latency of menu actions and CLI commands, on small and large data sets."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from regviz.io.tables.writer import encode_csv, iterate_point_rows
from regviz.state.point_edits import move_point
from regviz.state.presets import create_preset_scene
from regviz.views.table_import.preview import PreviewDialog
from tests.benchmarks import harness
from tests.benchmarks.report import print_heading, print_row
from tests.support.lecture_helpers import answer_dialogs


def generate_actions(driver, directory):
    """Yield each action's name and callable. The setup between the yields is not timed."""
    window, document = driver.window, driver.window.document
    table_path, lecture_path = directory / "table.csv", directory / "lecture.regviz"

    def create_trigger(name, *answers):
        def trigger_action():
            with answer_dialogs(*answers):
                window.action_registry.actions[name].trigger()

        return trigger_action

    def import_table():
        def accept_preview():
            if isinstance(dialog := QApplication.activeModalWidget(), PreviewDialog):
                dialog.accept()

        preview_timer = QTimer(interval=5, timeout=accept_preview)
        preview_timer.start()
        window.open_file(table_path)

    def create_cli_runner(*arguments):
        command_line = [sys.executable, "-m", "regviz", *map(str, arguments)]
        return lambda: subprocess.run(command_line, check=True, stdout=subprocess.DEVNULL)

    table_path.write_bytes(encode_csv(iterate_point_rows(driver.scene.data), "vi"))
    yield "Import a CSV file", import_table
    window.action_registry.actions["capture"].trigger()
    for tab in ("ridge", "svd", "cv", "lasso"):
        yield f"Open the {tab} tab", lambda tab=tab: driver.open_tab(tab)
    document.edit(lambda scene: move_point(scene, 0, 0.5, 0.5))
    driver.wait_until_idle()
    yield "Undo", create_trigger("undo")
    window.action_registry.actions["capture"].trigger()
    driver.wait_until_idle()
    yield "Switch scene", create_trigger("back")
    yield "Switch theme", create_trigger("theme-dark")
    yield "Switch language", create_trigger("language")
    window.action_registry.actions["language"].trigger()
    yield "Copy the tab as a picture", create_trigger("copy-tab")
    yield "Save the points as CSV", create_trigger("save-points", directory / "points.csv")
    yield "Save the lecture", create_trigger("save", lecture_path)
    yield "Open the lecture", lambda: window.open_file(lecture_path)
    yield (
        "`regviz export`, two scenes",
        create_cli_runner("export", lecture_path, "--out", directory / "a.pdf"),
    )
    yield (
        "`regviz fit`, lasso, 10-fold CV",
        create_cli_runner(
            "fit", table_path, "--model", "lasso", "--lambda", 1, "--cv", 10, "--json"
        ),
    )


def time_actions(scene):
    times = {}
    with harness.open_window() as driver, tempfile.TemporaryDirectory() as directory:
        harness.load_scene(driver, scene)
        for name, run_action in generate_actions(driver, Path(directory)):
            with harness.Stopwatch() as stopwatch:
                run_action()
                driver.wait_until_idle()
            stall = "" if name.startswith("`") else f" ({stopwatch.stall_ms:,.0f})"
            times[name] = f"{stopwatch.ms:,.0f}{stall}"
    return times


def main():
    scenes = {
        "cars": create_preset_scene("cars"),
        "10,000 × 10": harness.create_random_scene(10_000, 10),
        "100,000 × 10": harness.create_random_scene(100_000, 10),
        "10,000 × 100": harness.create_random_scene(10_000, 100),
    }
    times = [time_actions(scene) for scene in scenes.values()]
    print_heading("Actions, ms until all is shown (and the longest stall)", "Action", *scenes)
    for name in times[0]:
        print_row(name, *(scene_times[name] for scene_times in times))
