"""Startup time and memory, compared with Orange's.

REGVIZ_PROGRAM is the path of an installed regviz to measure instead of this checkout.
"""

import os
import subprocess
import sys
import time

import psutil

from tests.benchmarks import harness, orange
from tests.benchmarks.report import format_ratio, print_heading, print_row


def is_plot_visible(screen):
    """Return whether a 2-pixel column of the screen contains an antialiased plot line."""
    image = screen.grabWindow(0, 700, 200, 2, 700).toImage()
    return len({image.pixel(0, y) for y in range(image.height())}) > 3


def measure_startup(command):
    """Return the seconds until a plot is on the screen, and the resident MiB a second later."""
    screen = harness.get_application().primaryScreen()
    while is_plot_visible(screen):
        time.sleep(0.01)
    start_time = time.perf_counter()
    with subprocess.Popen([*command, "--lang", "vi"]) as process:
        try:
            while not is_plot_visible(screen):
                assert process.poll() is None, "regviz did not open its window"
                time.sleep(0.005)
            seconds = time.perf_counter() - start_time
            time.sleep(1)
            return seconds, psutil.Process(process.pid).memory_info().rss / 2**20
        finally:
            process.kill()


def main():
    program = os.environ.get("REGVIZ_PROGRAM")
    command = [program] if program else [sys.executable, "-m", "regviz"]
    orange_results = orange.get_first_measurement() or {}
    measure_startup(command)  # warms the bytecode and font caches
    seconds, resident_mib = min(measure_startup(command) for _ in range(3))
    orange_seconds, orange_mib = orange_results.get("start_s"), orange_results.get("resident_mib")
    print_heading("Start-up, the best of three", "Measure", "regviz", "Orange", "Better")
    speedup = format_ratio(orange_seconds and orange_seconds / seconds, 4)
    print_row(
        "To the first painted plot, ms",
        1e3 * seconds,
        orange_seconds and 1e3 * orange_seconds,
        speedup,
    )
    print_row(
        "Resident memory, MiB",
        resident_mib,
        orange_mib,
        format_ratio(orange_mib and orange_mib / resident_mib, 2),
    )
