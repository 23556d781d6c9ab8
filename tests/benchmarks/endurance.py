"""Idle CPU time and memory growth during a long lecture."""

import gc
import time

import psutil

from regviz.state.edits import open_tab
from regviz.state.presets import create_preset_scene
from tests.benchmarks import harness
from tests.benchmarks.frames import time_drag_frames
from tests.benchmarks.report import print_heading, print_row


def get_resident_mb():
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def repeat_drag(driver, drag_count):
    for _ in range(drag_count):
        time_drag_frames(driver.window.panel_grid, 485)


def cycle_scenes(driver, step_count):
    slide_count = len(driver.window.document.lecture.slides)
    for step in range(1, step_count + 1):
        driver.window.navigator.go_to(step % slide_count)
        driver.wait_until_idle()


def main():
    print_heading("A long lecture", "Measure", "regviz")
    with harness.open_window() as driver:
        harness.load_scene(driver, open_tab(create_preset_scene("ten-points"), "lasso"))
        repeat_drag(driver, 2)  # fills the bounded caches
        initial_mb = get_resident_mb()
        repeat_drag(driver, 40)
        print_row("Growth over 20,000 drag frames, MB", get_resident_mb() - initial_mb)
        harness.run_event_loop(6000)  # waits for the autosave to write the recovery file
        initial_cpu_seconds = time.process_time()
        harness.run_event_loop(10_000)
        print_row(
            "Processor time in 10 idle seconds, ms",
            1e3 * (time.process_time() - initial_cpu_seconds),
        )
    with harness.open_window() as driver:
        driver.window.action_registry.actions["lesson"].trigger()
        cycle_scenes(driver, 40)
        initial_mb = get_resident_mb()
        cycle_scenes(driver, 500)
        print_row("Growth over 500 scene changes, MB", get_resident_mb() - initial_mb)
