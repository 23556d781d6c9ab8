"""Frame times compared with Orange's, from a mouse event to the last repaint that it causes."""

import time
from dataclasses import replace
from statistics import geometric_mean

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QSlider

from regviz.state.edits import open_tab, set_tuned_model, show_panels, with_overlays
from regviz.state.presets import create_preset_scene, regenerate_sample
from regviz.tabs.registry import TABS
from tests.benchmarks import harness, orange
from tests.benchmarks.report import format_ratio, print_heading, print_row

WARM_UP_COUNT, FRAME_COUNT, ROUND_COUNT = 15, 120, 3
DATA_PANEL_CASES = {
    "ols": ("10 points, degree 9, least squares", 4),
    "ridge": ("10 points, degree 9, ridge", 4),
    "lasso": ("10 points, degree 9, lasso", 4),
    "ols_200_points_with_residuals": ("200 points with residuals", 8),
}


def time_frames(panel_grid, widget, start, path):
    def finish_frame(_start_time):
        while not panel_grid.is_current:  # a frame that went to the worker is not finished
            time.sleep(0.0002)
            QApplication.processEvents()
        QApplication.processEvents()
        return time.perf_counter()

    return harness.time_mouse_moves(widget, start, path, finish_frame)[WARM_UP_COUNT:]


def time_drag_frames(panel_grid, frame_count=FRAME_COUNT):
    return time_frames(
        panel_grid, *harness.create_drag_path(panel_grid, WARM_UP_COUNT + frame_count)
    )


def time_lambda_frames(driver, frame_count=FRAME_COUNT):
    """Drag the λ slider back and forth, to a value that is not cached in any frame."""
    slider = driver.window.findChild(QSlider, "lambda-slider")
    y, length = slider.height() / 2, slider.width() - 16
    start = QPointF(8 + length * slider.value() / slider.maximum(), y)
    fractions = 0.2 + np.abs(np.arange(WARM_UP_COUNT + frame_count) % 160 - 80) / 120
    path = [QPointF(8 + length * fraction, y) for fraction in fractions]
    return time_frames(driver.window.panel_grid, slider, start, path)


def build_data_panel_scenes():
    ten_points = replace(create_preset_scene("ten-points"), ridge_lambda=1e-3, lasso_lambda=1e-2)
    without_residuals = with_overlays(ten_points, residuals=False)
    cases = {
        "ols": open_tab(without_residuals, "overfitting"),
        "ridge": open_tab(without_residuals, "ridge"),
        "lasso": open_tab(without_residuals, "lasso"),
        "ols_200_points_with_residuals": regenerate_sample(ten_points, size=200),
    }
    return {name: show_panels(scene, ("data",)) for name, scene in cases.items()}


def build_tab_scenes():
    return {
        f"{preset}, {tab}": open_tab(create_preset_scene(preset), tab)
        for preset in ("ten-points", "sparse")
        for tab in TABS
    }


def build_lambda_scenes():
    scenes = {name: s for name, s in build_tab_scenes().items() if s.view.tab != "overfitting"}
    return {name: set_tuned_model(scene, "lasso") for name, scene in scenes.items()}


def measure_round():
    """Return the frames of every case, by its kind and its name."""
    times = {}

    def measure_scenes(kind, scenes, time_scene):
        for name, scene in scenes.items():
            driver.window.document.edit(lambda _, scene=scene: scene)
            driver.wait_until_idle()
            times[kind, name] = time_scene()

    with harness.open_window() as driver:
        measure_scenes(
            "data", build_data_panel_scenes(), lambda: time_drag_frames(driver.window.panel_grid)
        )
        measure_scenes(
            "tab", build_tab_scenes(), lambda: time_drag_frames(driver.window.panel_grid)
        )
        measure_scenes("lambda", build_lambda_scenes(), lambda: time_lambda_frames(driver))
        driver.window.presentation_controller.toggle()
        presentation_window = driver.window.presentation_controller.session.presentation_window
        harness.wait_until_exposed(presentation_window)
        measure_scenes(
            "presenting",
            build_tab_scenes(),
            lambda: time_drag_frames(presentation_window.panel_grid),
        )
        driver.window.presentation_controller.toggle()
    return times


def main():
    # The programs alternate, and the best round of each counts, which limits the effect of load.
    regviz_rounds, orange_rounds = [], []
    for index in range(ROUND_COUNT):
        orange_rounds.append(orange.measure_orange() if index else orange.get_first_measurement())
        regviz_rounds.append(measure_round())
    median = {
        case: min(float(np.median(results[case])) for results in regviz_rounds)
        for case in regviz_rounds[0]
    }
    percentile_95 = {
        case: min(float(np.percentile(results[case], 95)) for results in regviz_rounds)
        for case in regviz_rounds[0]
    }
    orange_ms = {
        n: orange_rounds[0] and min(results["frame_ms"][n] for results in orange_rounds)
        for n in DATA_PANEL_CASES
    }

    def format_speedup(ms, target, name="ols"):
        return format_ratio(orange_ms[name] and orange_ms[name] / ms, target)

    print_heading(
        "Dragging on the data panel alone, median ms", "Case", "regviz", "Orange", "Faster"
    )
    for name, (title, target) in DATA_PANEL_CASES.items():
        print_row(
            title,
            median["data", name],
            orange_ms[name],
            format_speedup(median["data", name], target, name),
        )
    columns = "Drag", "Drag, 95 %", "Presenting", "Presenting, 95 %", "Moving λ"
    print_heading("A tab's default panels, ms", "Preset, tab", *columns)
    for name in build_tab_scenes():
        drags = [
            results[kind, name]
            for kind in ("tab", "presenting")
            for results in (median, percentile_95)
        ]
        print_row(name, *drags, median.get(("lambda", name)))
    print_heading("Whole tabs against Orange's one plot, ms", "Case", "regviz", "Orange", "Faster")
    drags = geometric_mean(median["tab", name] for name in build_tab_scenes())
    worst = max(ms for (kind, _), ms in percentile_95.items() if kind in ("tab", "presenting"))
    slowest = max(median["lambda", name] for name in build_lambda_scenes())
    print_row("Drag, geometric mean", drags, orange_ms["ols"], format_speedup(drags, 3))
    print_row(
        "Drag, the worst 95th percentile", worst, orange_ms["ols"], format_speedup(worst, 1.5)
    )
    print_row("Moving λ, the slowest tab", slowest, orange_ms["ols"], format_speedup(slowest, 3))
