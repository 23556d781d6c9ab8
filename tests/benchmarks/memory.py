"""Peak memory of 250 presses of the right arrow key on a 100,000 × 19 table, and then Save."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regviz.state.edits import open_tab, with_view
from tests.benchmarks import harness
from tests.benchmarks.report import print_heading, print_row
from tests.support.lecture_helpers import answer_dialogs

PRESS_COUNT = 250
# The panels finish after this many presses. In between, each press supersedes their jobs.
PRESSES_PER_BURST = 10
KEY_INTERVAL_MS = 30


def measure_peak_mb(tab):
    scene = with_view(open_tab(harness.create_random_scene(100_000, 19), tab), selected_row=0)
    with harness.open_window() as driver, tempfile.TemporaryDirectory() as directory:
        harness.load_scene(driver, scene)
        for index in range(1, PRESS_COUNT + 1):
            previous_data = driver.scene.data
            QTest.keyClick(driver.window.panel_grid.views["data"], Qt.Key.Key_Right)
            assert driver.scene.data is not previous_data
            harness.run_event_loop(KEY_INTERVAL_MS)
            if index % PRESSES_PER_BURST == 0:
                driver.wait_until_idle(600)
        path = Path(directory) / "lecture.regviz"
        with answer_dialogs(path):
            driver.window.action_registry.actions["save"].trigger()
        assert path.is_file()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def main():
    """Run each tab in a new process, since a process has one peak."""
    print_heading("250 edits of 100,000 × 19, then Save", "Tab", "Peak resident memory, MB")
    for tab in ("overfitting", "lasso", "cv"):
        subprocess.run([sys.executable, "-m", __name__, tab], check=True)


if __name__ == "__main__":
    print_row(sys.argv[1], measure_peak_mb(sys.argv[1]))
