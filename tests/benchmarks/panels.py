"""Every panel and overlay, on small and large data: opening it, and dragging a point beside it."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QApplication

from regviz.state.edits import open_tab, set_degree, show_panels, with_overlays
from regviz.state.presets import PRESETS, create_preset_scene
from regviz.tabs.registry import TABS
from tests.benchmarks import harness
from tests.benchmarks.report import print_heading, print_row

FRAME_COUNT = 20


def iter_input_scenes():
    yield from ((name, create_preset_scene(name)) for name in PRESETS if name != "blank")
    for rows, features in ((1000, 100), (10_000, 100), (10_000, 10), (100_000, 10), (4000, 500)):
        yield f"{rows:,} × {features}", harness.create_random_scene(rows, features)
    yield "100,000 points, degree 9", set_degree(harness.create_random_scene(100_000, 1), 9)


def iter_panel_scenes(scene):
    """Yield the scene with each panel beside the data, and once with every overlay."""
    for tab, tab_definition in TABS.items():
        tab_scene = open_tab(scene, tab)
        for panel in list(tab_definition.panels)[1:]:
            yield f"{tab}/{panel}", show_panels(tab_scene, ("data", panel))
        with_all_overlays = with_overlays(
            tab_scene, residuals=True, validation=True, resample_fits=True, posterior=True
        )
        yield f"{tab}/overlays", show_panels(with_all_overlays, ("data",))


def wait_for_next_60_hz_frame(start_time):
    QApplication.processEvents()  # paints the move that the previous call applied
    end_time = time.perf_counter()
    while time.perf_counter() < start_time + 1 / 60:
        time.sleep(0.001)
        QApplication.processEvents()
    return end_time


def measure_scene(driver, scene):
    """Return the ms to open from cold caches, of each frame, and of the worst stall."""
    with harness.Stopwatch() as opening:
        harness.load_scene(driver, replace(scene, data=replace(scene.data)))
    with harness.Stopwatch() as dragging:
        frames = harness.time_mouse_moves(
            *harness.create_drag_path(driver.window.panel_grid, FRAME_COUNT),
            wait_for_next_60_hz_frame,
        )
    return opening.ms, frames, max(opening.stall_ms, dragging.stall_ms)


def format_maximum(times, views):
    ms, view = max(zip(times, views, strict=True))
    return f"{ms:,.0f} ({view})"


def main():
    columns = "Opening, median", "Opening, worst", "Frame, median", "Frame, 95 %", "Worst stall"
    print_heading("Every panel and overlay, ms", "Data", *columns)
    with harness.open_window() as driver:
        for name, scene in iter_input_scenes():
            results = {
                view: measure_scene(driver, panel_scene)
                for view, panel_scene in iter_panel_scenes(scene)
            }
            openings, frames, stalls = zip(*results.values(), strict=True)
            median_opening_ms = float(np.median(openings))
            drag = np.percentile(np.concatenate(frames), [50, 95]).tolist()
            print_row(
                name,
                median_opening_ms,
                format_maximum(openings, results),
                *drag,
                format_maximum(stalls, results),
            )
