"""Typeset formulas in a scene's text."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from regviz.state import slide_edits
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.state.presets import create_preset_scene
from regviz.teaching.formulas import Formula
from regviz.views.drawing import latex
from regviz.views.drawing.paragraphs import wrap_paragraphs
from regviz.views.drawing.style import get_style
from regviz.views.export.formats import render_file
from regviz.views.export.page_layout import SLIDE_SIZE
from regviz.views.export.pages import compute_pages, create_page_drawing
from regviz.views.theme import THEMES
from tests.support.lecture_helpers import run_python
from tests.support.pixels import get_rgb

SLOPE_TEXT = r"The slope is \(w = \frac{z}{20} = \value{coefficient:1}\)."


@pytest.fixture
def style(qapp):
    return get_style(THEMES["light"], "en", 1.0)


def render_ink(source):
    image = QImage(500, 140, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        latex.typeset_formula(Formula(source)).paint(painter, QPointF(5, 80), 60, QColor("black"))
    return get_rgb(image)[..., 0] < 128


def test_live_digits_are_painted_where_ziamath_sets_them(qapp):
    live = render_ink(r"0\num{123456789}")
    typed = render_ink(r"0123456789")
    other = render_ink(r"0\num{987654321}")
    assert np.sum(live != typed) < 0.1 * typed.sum() < np.sum(live != other) / 5


def test_new_digits_need_no_typesetting(qapp):
    latex.typeset_formula(Formula(r"w = \num{0.245}"))
    miss_count = latex._typeset_template.cache_info().misses
    assert latex.typeset_formula(Formula(r"w = \num{0.317}"))
    assert latex._typeset_template.cache_info().misses == miss_count


@pytest.mark.parametrize(
    "source",
    [r"\frac{1}", r"\text{漢}", r"\left(\rule{1em}{20em}\right)", "+".join("abcdefghij" * 3)],
)
def test_bad_or_oversized_formula_is_shown_as_typed(style, source):
    lines = wrap_paragraphs(rf"\({source}\)", "body", 400, style)
    assert "".join(item for line in lines for item in line.items) == rf"\({source}\)"


def test_formula_wraps_with_its_punctuation_and_makes_its_line_taller(style):
    first, second, third = wrap_paragraphs(
        "word " * 4 + "(\\(\\dfrac{a}{b}\\)),\nend", "body", 160, style
    )
    assert (second.items[0], second.items[2], third.items) == ("(", "),", ("end",))
    assert second.height > first.height == style.line_heights["body"]


def test_formula_follows_drag_and_has_plain_accessible_text(driver):
    document = driver.window.document
    document.edit_lecture(slide_edits.capture_slide)
    document.edit_lecture(
        lambda each: slide_edits.set_slide_text(each, "en", SceneText(text=SLOPE_TEXT))
    )
    driver.wait_until_idle()
    view = driver.window.findChild(QWidget, "scene-text-view")
    assert view.accessibleDescription() == "The slope is w = z/20 = 0.24."
    before = view.grab().toImage()
    driver.drag((80, 2.4), (80, 3.0))
    assert view.accessibleDescription() == "The slope is w = z/20 = 0.27."
    assert view.grab().toImage() != before


def test_exported_page_has_outlines_in_place_of_latex(qapp):
    scene = create_preset_scene("apartments")
    slide = Slide(scene, {"en": SceneText(title=r"Ridge \(\lambda\)", text=SLOPE_TEXT)})
    (page,) = compute_pages(Lecture(scene, (slide,)), "en", True)
    root = fromstring(render_file(create_page_drawing(page, SLIDE_SIZE), "svg"))
    text = "".join(root.itertext())
    assert root.find("{*}title").text == "Ridge λ"
    assert "The slope is" in text and "\\" not in text and not root.findall(".//{*}image")


def test_window_modules_do_not_import_typesetting_libraries():
    exit_code, _ = run_python(
        "import sys, regviz.views.main_window;"
        "assert not {'ziamath', 'latex2mathml'} & set(sys.modules)"
    )
    assert exit_code == 0
