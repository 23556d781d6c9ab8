"""Regenerate the manual's screenshots and animation: python -m tests.screenshots"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "docs" / "images"
# File name, preset, tab, language and theme.
SCREENSHOTS = [
    ("lasso", "two-features", "lasso", "en", "light"),
    ("overfitting", "ten-points", "overfitting", "vi", "dark"),
]


def save_animation():
    """Export a scene's steps, as File > Export an animated GIF does."""
    from regviz.state.edits import open_tab, show_panels
    from regviz.state.lecture import SceneText, Slide, Step
    from regviz.state.point_edits import move_point
    from regviz.state.presets import create_preset_scene
    from regviz.views.export.animation import render_steps_gif

    scene = show_panels(open_tab(create_preset_scene("ten-points"), "ridge"), ("data", "errors"))
    scene = replace(scene, ridge_lambda=0.0)
    initial_scene = move_point(scene, 4, float(scene.data.inputs[4, 0]), 0.1)
    text = SceneText("Ridge", "Degree 9 passes through every point.")
    steps = (
        Step(scene, {"en": "Move one point, and the curve swings."}, shows_previous_curve=True),
        Step(replace(scene, ridge_lambda=0.01), {"en": "A small penalty smooths it."}),
        Step(replace(scene, ridge_lambda=100.0), {"en": "A large penalty underfits."}),
    )
    gif = render_steps_gif(Slide(initial_scene, {"en": text}, steps), "en")
    (OUTPUT_DIRECTORY / "ridge.gif").write_bytes(gif)


def save_screenshots():
    from regviz.state.edits import open_tab
    from regviz.state.presets import create_preset_scene
    from regviz.views import language
    from regviz.views.main_window import MainWindow
    from regviz.views.theme import THEMES
    from tests.support.window_driver import WindowDriver

    for name, preset, tab, language_code, theme in SCREENSHOTS:
        language.set_language(language_code)
        window = MainWindow(open_tab(create_preset_scene(preset), tab), THEMES[theme])
        window.resize(1366, 768)
        window.show()
        window.panel_grid.views["data"].setFocus()
        WindowDriver(window).wait_until_idle()
        assert window.grab().save(str(OUTPUT_DIRECTORY / f"{name}.png"))
        window.hide()


def main():
    from PySide6.QtWidgets import QApplication

    QApplication(["regviz", "-platform", "offscreen", "-style", "Fusion"])
    save_screenshots()
    save_animation()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home_directory:
        os.environ.update(XDG_CONFIG_HOME=home_directory, XDG_DATA_HOME=home_directory)
        main()
