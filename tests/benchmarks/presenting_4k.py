"""Frame times of a drag while presenting at 3840 × 2160 with a device pixel ratio of 2."""

import os
import subprocess
import sys

import numpy as np

from tests.benchmarks import frames, harness
from tests.benchmarks.report import print_heading, print_row


def measure_presentation():
    with harness.open_window() as driver:
        controller = driver.window.presentation_controller
        controller.toggle()
        window = controller.session.presentation_window
        harness.wait_until_exposed(window)
        assert (window.size().toTuple(), window.devicePixelRatioF()) == ((1920, 1080), 2)
        print_heading("Presenting at 3840 × 2160, scale 2, ms", "Preset, tab", "Drag", "Drag, 95 %")
        for name, scene in frames.build_tab_scenes().items():
            harness.load_scene(driver, scene)
            frame_times_ms = frames.time_drag_frames(window.panel_grid)
            print_row(name, *np.percentile(frame_times_ms, [50, 95]).tolist())
        controller.toggle()


def main():
    """Run in a new process, since Qt reads the display and the scale factor only at startup."""
    xvfb = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 3840x2160x24 -noreset"]
    environment = os.environ | {"QT_SCALE_FACTOR": "2"}
    subprocess.run([*xvfb, sys.executable, "-m", __name__], env=environment, check=True)


if __name__ == "__main__":
    measure_presentation()
