"""`Style.wrap_text` keeps all characters and respects the width."""

import pytest

from regviz.views.drawing.style import get_style
from regviz.views.theme import THEMES


@pytest.mark.parametrize(
    "text",
    ["Hệ số chặn không bị phạt. " * 9, "x" * 200, "𝑥😀 <b>bold</b> " * 12, "a\n\n" + "b " * 90],
)
def test_wrapped_lines_fit_and_lose_no_character(qapp, text):
    style = get_style(THEMES["light"], "vi", 1.0)
    lines = style.wrap_text(text, "body", 150)
    assert max(style.measure_width(line, "body") for line in lines) <= 151
    assert "".join("".join(lines).split()) == "".join(text.split())
