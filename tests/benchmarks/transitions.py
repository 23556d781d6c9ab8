"""The frames of transitions between steps, presented at 1920 × 1080."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from regviz.state.edits import open_tab, show_panels
from regviz.state.lecture import Lecture, SceneText, Slide, Step
from regviz.state.presets import create_preset_scene, regenerate_sample
from tests.benchmarks import harness
from tests.benchmarks.report import print_heading, print_row

FRAME_BUDGET_MS = 1000 / 60
TIMEOUT_MS = 5000


def build_step_pairs():
    ten_points = create_preset_scene("ten-points")
    ridge = replace(open_tab(ten_points, "ridge"), ridge_lambda=0.0)
    lasso = replace(open_tab(create_preset_scene("sparse"), "lasso"), lasso_lambda=1.0)
    return {
        "The degree climbs from 1 to 9": (replace(ten_points, degree=1), ten_points),
        "Ridge's λ leaves 0, four panels": (ridge, replace(ridge, ridge_lambda=1.0)),
        "The lasso's λ, four panels": (lasso, replace(lasso, lasso_lambda=100.0)),
        "All points move": (ten_points, regenerate_sample(ten_points, seed=99)),
        "A panel appears as λ rises": (
            show_panels(ridge, ("data",)),
            show_panels(replace(ridge, ridge_lambda=1.0), ("data", "paths")),
        ),
    }


def time_transition(window, start_transition):
    """Return the process's CPU milliseconds between consecutive frames, repaints included."""
    document, loop, frame_times = window.document, QEventLoop(), []

    def record_frame():
        frame_times.append(time.process_time())
        if not document.is_in_transition:
            loop.quit()

    start_transition()
    document.changed.connect(record_frame)
    QTimer.singleShot(TIMEOUT_MS, loop, loop.quit)
    loop.exec()
    document.changed.disconnect(record_frame)
    return 1e3 * np.diff(frame_times)


def main():
    print_heading("Transitions while presenting, CPU ms a frame", "Case", "Median", "95 %", "60 Hz")
    with harness.open_window() as driver:
        window = driver.window
        for name, (start, end) in build_step_pairs().items():
            step = Step(end, {"en": "The error is {training_error}."}, shows_previous_curve=True)
            slide = Slide(start, {"en": SceneText(name)}, (step,))
            window.document.reset(Lecture(start, (slide,), 0))
            window.presentation_controller.toggle()
            harness.wait_until_exposed(window.presentation_controller.session.presentation_window)
            moves = [window.navigator.go_forward, window.navigator.go_back] * 2
            times = np.concatenate([time_transition(window, move) for move in moves])
            median, percentile_95 = np.percentile(times, [50, 95])
            print_row(
                name, median, percentile_95, "yes" if percentile_95 < FRAME_BUDGET_MS else "no"
            )
            window.presentation_controller.toggle()
