"""Formulas in a scene's text: delimiters, live numbers and plain text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.teaching.formulas import (
    Formula,
    convert_to_plain_text,
    escape_formula_delimiters,
    has_open_formula,
    split_formulas,
)
from regviz.teaching.placeholders import fill_placeholders, mask_placeholders
from tests.support.panel_content import create_tab_scene

RIDGE_SCENE = create_tab_scene("apartments", "ridge", ridge_lambda=20.0)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\frac{4{,}8}{20 + \lambda}", "4,8/(20 + λ)"),
        (r"\hat w = (X^\top X + \lambda I)^{-1}X^\top y", "ŵ = (XᵀX + λI)⁻¹Xᵀy"),
        (r"\tfrac12\|y - Xw\|_2^2 + \lambda\|w\|_1", "1/2 ‖y − Xw‖₂² + λ‖w‖₁"),
        (r"\sum_i \frac{d_i^2}{d_i^2 + \lambda}", "∑ᵢ dᵢ²/(dᵢ² + λ)"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\max(|z_j| - \lambda, 0)", "max(|zⱼ| − λ, 0)"),
        (r"d_1 = \sqrt{20}, \sqrt{a + b}", "d₁ = √20, √(a + b)"),
        (r"e^{-\lambda t}", "e^(−λt)"),
        (r"\begin{bmatrix} 20 & 0 \\ 0 & 64 \end{bmatrix}", "[20 0; 0 64]"),
        (r"\num{−3}^2 + \num{2×10⁻⁷}^2", "(−3)² + (2 × 10⁻⁷)²"),
    ],
)
def test_plain_text(source, expected):
    assert convert_to_plain_text(rf"So \({source}\).") == f"So {expected}."


@pytest.mark.parametrize(
    "source",
    [
        *("", r"\frac{1}", "x^", "{x", "x}", r"\unknown x", r"\value{unknown}"),
        r"\newcommand{\a}{\a\a}\a",
        r"\hspace{99999em}x",
        "x+" * 250 + "x",
        r"\left(" * 14 + "x" + r"\right)" * 14,
    ],
)
def test_bad_or_oversized_formula_reads_as_typed(source):
    text = rf"\({source}\)"
    assert convert_to_plain_text(fill_placeholders(text, RIDGE_SCENE, "en")) == text


def test_value_is_filled_inside_formula_and_braces_outside():
    text = r"{lambda}: \(w_{lambda} = \value{coefficient:1}, \value{coefficient:1 lambda=0}\)"
    filled = fill_placeholders(text, RIDGE_SCENE, "vi")
    assert filled == r"20: \(w_{lambda} = \num{0,12}, \num{0,24}\)"
    assert convert_to_plain_text(filled) == "20: w_lambda = 0,12, 0,24"
    assert convert_to_plain_text(mask_placeholders(text)) == "…: w_lambda = …, …"


def test_bad_formula_still_shows_its_live_numbers():
    filled = fill_placeholders(r"\(\frac{\value{lambda}}\)", RIDGE_SCENE, "en")
    assert convert_to_plain_text(filled) == r"\(\frac{20}\)"


def test_unclosed_delimiter_is_prose():
    assert split_formulas(r"a \( b \(c\) d") == [r"a \( b ", Formula("c"), " d"]


def test_open_formula_is_detected():
    assert has_open_formula(r"\(a\) and \(b = ")
    assert not any(map(has_open_formula, ["a", r"\(a\) ", r"\\(a"]))


@given(st.lists(st.sampled_from(["\\", "(", ")", r"\(", r"\)", "x", "{lambda}"]), max_size=12))
def test_escaped_text_reads_as_it_did_without_formulas(parts):
    text = "".join(parts)
    filled = fill_placeholders(escape_formula_delimiters(text), RIDGE_SCENE, "en")
    assert convert_to_plain_text(filled) == text.replace("{lambda}", "20")
