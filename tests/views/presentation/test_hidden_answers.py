"""Unrevealed answers and private notes stay off the audience's screen and out of handouts."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from regviz.state import slide_edits
from regviz.state.edits import show_panels
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.state.presets import create_preset_scene
from regviz.teaching.lesson import load_named_slides
from regviz.views.export.formats import render_file
from regviz.views.export.page_layout import SLIDE_SIZE
from regviz.views.export.pages import compute_pages, create_page_drawing
from tests.support.lecture_helpers import VERSION_1_SAMPLE, press_keys, wait_until_worker_idle


def set_scene_text(driver, **fields):
    driver.window.document.edit_lecture(slide_edits.capture_slide)
    driver.window.document.edit_lecture(
        lambda lecture: slide_edits.set_slide_text(lecture, "en", SceneText(**fields))
    )
    driver.wait_until_idle()


def is_scene_list_visible(driver):
    scene_list = driver.window.findChild(QWidget, "scene-list")
    return scene_list is not None and scene_list.isVisible()


def test_summary_bar_shows_results_only_after_reveal(driver):
    set_scene_text(driver, question="What is the slope?", answer="0.24")
    assert "0.24" not in driver.summary_text
    geometry = driver.window.panel_grid.summary_bar.geometry()
    press_keys("PgDown")
    assert (
        "0.24u" in driver.summary_text
        and driver.window.panel_grid.summary_bar.geometry() == geometry
    )


def test_caption_is_shown_only_after_reveal(driver):
    driver.window.document.edit(lambda scene: show_panels(scene, ("errors",)))
    set_scene_text(driver, question="Can the training error rise?", answer="No")
    driver.wait_until_idle()
    height = driver.get_panel("errors").frame.body_rect.height()
    press_keys("PgDown")
    driver.wait_until_idle()
    frame = driver.get_panel("errors").frame
    assert frame._caption_lines and frame.body_rect.height() < height


@pytest.mark.parametrize("has_answers", [False, True])
def test_export_includes_captions_only_with_answers(has_answers):
    slide = load_named_slides("main")["directions"]
    slide = slide.with_steps(slide.steps[:2])
    *_, page = compute_pages(Lecture(slide.scene, (slide,)), "en", has_answers)
    svg = render_file(create_page_drawing(page, SLIDE_SIZE), "svg").decode()
    assert ("all but vanish" in svg) == has_answers


def test_summary_bar_shows_results_of_scene_without_answer(driver):
    set_scene_text(driver, question="What is the slope?")
    assert "0.24u" in driver.summary_text


def test_presentation_starts_with_answer_hidden(driver):
    set_scene_text(driver, question="What is the slope?", answer='0.24. Press "Pin this curve".')
    press_keys("PgDown", "F5")
    wait_until_worker_idle()
    presentation_window = driver.window.presentation_controller.session.presentation_window
    for widget in (presentation_window.text_view, presentation_window.panel_grid.summary_bar):
        assert "0.24" not in widget.accessibleDescription()
    press_keys("PgDown")
    for widget in (presentation_window.text_view, presentation_window.panel_grid.summary_bar):
        assert "0.24" in widget.accessibleDescription()
    press_keys("Esc")


def test_control_named_in_answer_appears_only_after_reveal(driver):
    driver.open_tab("ridge")
    set_scene_text(driver, question="What is the remedy?", answer='Turn on "Standardise".')
    press_keys("F5")
    quick_controls = (
        driver.window.presentation_controller.session.presentation_window.quick_controls
    )
    assert quick_controls.findChild(QWidget, "standardize") is None
    press_keys("PgDown")
    assert quick_controls.findChild(QWidget, "standardize").isVisible()
    press_keys("Esc")


@pytest.mark.parametrize("has_answers", [False, True])
def test_export_includes_summary_only_with_answers(has_answers):
    slide = Slide(
        create_preset_scene("apartments"), {"en": SceneText(question="Slope?", answer="Positive")}
    )
    (page,) = compute_pages(Lecture(slide.scene, (slide,)), "en", has_answers)
    svg = render_file(create_page_drawing(page, SLIDE_SIZE), "svg").decode()
    assert ("0.24u" in svg) == ("Positive" in svg) == has_answers


def test_lesson_handout_without_answers_omits_nested_cv_results():
    slide = load_named_slides("main")["optimism"]
    slide = slide.with_steps(slide.steps[1:])  # the first step does not show nested CV
    (page,) = compute_pages(replace(Lecture(slide.scene), slides=(slide,)), "en", False)
    assert not page.snapshot.summary.metrics
    assert (
        "Report nested CV" not in render_file(create_page_drawing(page, SLIDE_SIZE), "svg").decode()
    )


@pytest.mark.parametrize("key", ["F4", "F2", "Ctrl+K"])
def test_scene_list_cannot_open_while_presenting_on_one_screen(driver, key):
    driver.window.open_file(VERSION_1_SAMPLE)
    press_keys("F5")
    driver.window.activateWindow()
    press_keys(key)
    assert not is_scene_list_visible(driver)
    press_keys("Esc")
    assert driver.window.presentation_controller.session is None and not is_scene_list_visible(
        driver
    )


def test_scene_list_with_answers_stays_closed_after_presenting(driver):
    set_scene_text(driver, answer="0.24")
    press_keys("F4", "F5", "Esc")
    QApplication.processEvents()
    assert not is_scene_list_visible(driver)
