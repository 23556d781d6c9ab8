"""The built-in lectures can be presented with the forward key alone."""

import re
from decimal import Decimal

import numpy as np
import pytest

from regviz.analysis.unavailable import Notice
from regviz.figures.calculation.terms import Calculation, format_calculation
from regviz.figures.content import Table
from regviz.i18n import LANGUAGES
from regviz.teaching.formulas import convert_to_plain_text
from regviz.teaching.lesson import load_named_slides
from regviz.teaching.lesson_ids import LESSON_IDS
from regviz.teaching.placeholders import MISSING_VALUE_TEXT, fill_placeholders
from regviz.views import language
from regviz.views.language import tr
from regviz.views.lecture.transition_controller import set_animation_enabled
from tests.support.lecture_helpers import press_keys, trigger_action, wait_until_worker_idle

ACTION_NAMES = {"main": "lesson", "questions": "lesson-questions"}
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹,", "-0123456789.")
NUMBER_PATTERN = re.compile(r"(?<![\^ℓ])[0-9]+(?:[.,][0-9]+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?")


def parse_numbers(text):
    """Return the absolute values of the numbers in `text`, with their displayed precision."""
    return [
        Decimal(number.replace("×10", "e").translate(SUPERSCRIPTS))
        for number in NUMBER_PATTERN.findall(text)
    ]


def get_panel_text(view, language_code):
    content = view.content
    assert not isinstance(content, Notice), tr(content.message)
    if isinstance(content, Calculation):
        return format_calculation(content, language_code)
    if isinstance(content, Table):
        rows = [*map(content.get_row, range(content.row_count)), content.footer]
        return " ".join(tr(cell) for row in rows for cell in row)
    painted_labels = [label.text for label in view.body.plot.labels]
    return " ".join([*painted_labels, tr(content.subtitle or "")])


def list_displayed_numbers(panel_grid, scene, language_code):
    """Return the numbers of the panels, the summary bar, the sliders and the four apartments."""
    texts = [
        *(
            get_panel_text(view, language_code)
            for view in panel_grid.views.values()
            if view.isVisible()
        ),
        panel_grid.summary_bar.accessibleDescription(),
        f"0 {scene.degree} {scene.get_hyperparameter_value():g}",
    ]
    if scene.data.preset == "apartments":
        texts += [f"{value:g}" for value in (*scene.data.inputs[:, 0], *scene.data.y)]
    return parse_numbers(" ".join(texts))


def is_rounding_of(number, displayed_number):
    """Return whether `number` is `displayed_number`, possibly with fewer decimals."""
    exponent = number.as_tuple().exponent
    tolerance = Decimal(5).scaleb(exponent - 1) if exponent < 0 else 0
    return abs(number - displayed_number) <= tolerance


@pytest.mark.parametrize("language_code", LANGUAGES)
@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_forward_key_shows_each_claim_beside_a_new_picture(driver, qtbot, lesson_id, language_code):
    language.set_language(language_code)
    set_animation_enabled(False)
    trigger_action(driver, ACTION_NAMES[lesson_id])
    press_keys("F5")
    window = driver.window.presentation_controller.session.presentation_window
    window.showNormal()
    window.setGeometry(0, 0, 1024, 768)
    panel_grid, previous_images, missing_numbers = window.panel_grid, None, []
    slides = load_named_slides(lesson_id)
    for name, slide in slides.items():
        for step_index, step in enumerate(slide.steps):
            wait_until_worker_idle()
            displayed_text = convert_to_plain_text(window.text_view.accessibleDescription())
            step_text = convert_to_plain_text(
                fill_placeholders(step.texts[language_code], step.scene, language_code)
            )
            assert step_text in displayed_text, (name, step_index)
            assert not re.search(rf"[{{}}\\{MISSING_VALUE_TEXT}]", displayed_text)
            images = []
            if not slide.is_text_only:
                qtbot.waitUntil(lambda: panel_grid.is_current, timeout=30_000)
                views = [view for view in panel_grid.views.values() if view.isVisible()]
                images = [view.grab().toImage() for view in views]
                displayed_numbers = list_displayed_numbers(panel_grid, step.scene, language_code)
                missing_numbers += [
                    (name, step_index, number)
                    for number in parse_numbers(step_text)
                    if not any(is_rounding_of(number, each) for each in displayed_numbers)
                ]
            assert images != previous_images, (name, step_index)
            previous_images = images
            press_keys("PgDown")
    press_keys("Esc")
    assert not missing_numbers
    assert driver.window.document.lecture.current_index == len(slides) - 1
    assert not driver.window.isWindowModified()


def test_step_text_follows_a_drag_and_is_replaced_once_it_is_false(driver):
    set_animation_enabled(False)
    trigger_action(driver, "lesson")
    press_keys("PgDown", "PgDown")
    driver.wait_until_idle()
    text_view = driver.find_widget("scene-text-view")
    driver.press_mouse((80, 2.4))
    driver.move_mouse((80, 2.1))
    wait_until_worker_idle()
    data = driver.scene.data
    expected = np.polyval(np.polyfit(data.inputs[:, 0], data.y, 3), 20)
    assert f"cubic predicts {expected:.4g}".replace("-", "−") in text_view.accessibleDescription()
    driver.move_mouse((80, 3.0))
    driver.release_mouse()
    wait_until_worker_idle()
    assert text_view.accessibleDescription().endswith("statement no longer applies.")
