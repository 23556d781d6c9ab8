"""Long text leaves room for the plots, and a text-only scene fills the screen."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from regviz.state.lecture import SceneText
from regviz.views import language
from tests.support.lecture_helpers import press_keys
from tests.support.presentation_input import create_steps_lecture

SIX_LINES = Path(__file__).with_name("six-lines.regviz")


def start_presentation(driver, width, height):
    press_keys("F5")
    screen = driver.window.presentation_controller.session.presentation_window
    screen.showNormal()
    screen.resize(width, height)
    screen.activateWindow()
    for _ in range(3):
        QApplication.processEvents()
    assert screen.size() == QSize(width, height)
    return screen


@pytest.fixture(autouse=True)
def _stop_presentation(driver):
    yield
    driver.window.presentation_controller.stop()


def get_plot_fraction(screen):
    views = [view for view in screen.panel_grid.views.values() if view.isVisible()]
    return sum(view.width() * view.height() for view in views) / screen.width() / screen.height()


@pytest.mark.parametrize(("size", "code"), [((1024, 768), "vi"), ((1920, 1080), "en")])
def test_six_lines_are_complete_beside_large_plots(driver, size, code):
    language.set_language(code)
    driver.window.open_file(SIX_LINES)
    screen = start_presentation(driver, *size)
    press_keys("PgDown")
    fitted = screen.text_view.fitted_text
    assert get_plot_fraction(screen) >= 0.6
    assert not fitted.is_truncated and fitted.height <= screen.text_view.height()
    assert fitted.body_style.fonts["body"].pixelSize() >= size[1] / 60


@pytest.mark.parametrize("field", ["word " * 1000, "a\n" * 2500])
def test_oversized_text_is_truncated_and_the_window_keeps_its_size(driver, field):
    lecture = create_steps_lecture()
    slide = replace(lecture.slides[2], texts={"en": SceneText(field, field, field, field)})
    driver.window.document.reset(replace(lecture, slides=(slide,)))
    driver.window.resize(1024, 700)
    driver.wait_until_idle()
    assert driver.window.size() == QSize(1024, 700)
    assert driver.window.scene_header.height() < 0.3 * 700
    screen = start_presentation(driver, 1024, 768)
    assert get_plot_fraction(screen) >= 0.6 and screen.text_view.fitted_text.is_truncated


def test_plots_do_not_move_between_steps(driver):
    driver.window.document.reset(create_steps_lecture())
    screen = start_presentation(driver, 1024, 768)
    geometry = screen.panel_grid.geometry()
    for _ in range(2):
        press_keys("PgDown")
        assert screen.panel_grid.geometry() == geometry


def test_text_only_scene_replaces_the_plots(driver):
    window = driver.window
    window.document.reset(create_steps_lecture())
    window.navigator.go_to(1)
    QApplication.processEvents()
    assert window.panel_grid.isHidden() and window.scene_header.text_view.height() > 500
    screen = start_presentation(driver, 1024, 768)
    assert screen.panel_grid.isHidden() and screen.text_view.height() > 700
    assert screen.text_view.fitted_text.body_style.fonts["body"].pixelSize() >= 26
    press_keys("PgDown")
    assert get_plot_fraction(screen) >= 0.6
    press_keys("Esc")
    assert window.panel_grid.isVisible() and window.scene_header.height() < 200


def test_mouse_hints_are_not_projected(driver, monkeypatch):
    from regviz.views.drawing.style import Style

    painted_texts = []
    monkeypatch.setattr(Style, "draw_text", lambda *arguments: painted_texts.append(arguments[4]))
    driver.window.resize(1900, 1000)
    driver.wait_until_idle()
    driver.window.grab()
    assert any("Drag points" in text for text in painted_texts)
    painted_texts.clear()
    start_presentation(driver, 1920, 600).grab()
    assert painted_texts and not any("Drag" in text for text in painted_texts)
