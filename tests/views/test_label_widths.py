"""Labels fit a 1024 × 768 window in both languages."""

import pytest
from PySide6.QtWidgets import QComboBox, QToolBar

from regviz.i18n import LANGUAGES
from regviz.views.drawing.style import get_style
from regviz.views.language import set_language
from regviz.views.theme import THEMES


@pytest.mark.parametrize("language", LANGUAGES)
def test_toolbar_fits_1024_pixels(driver, language):
    set_language(language)
    driver.wait_until_idle()
    assert driver.window.findChild(QToolBar).sizeHint().width() <= 1024


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("tab", "panel"), [("lasso", "subsets"), ("svd", None), ("cv", None)])
def test_sidebar_combo_boxes_fit_their_widest_option(driver, language, tab, panel):
    set_language(language)
    driver.select_preset("sparse")
    driver.open_tab(tab)
    if panel:
        driver.toggle_panel(panel)
    driver.wait_until_idle()
    boxes = [
        box for box in driver.find_widget("controls").findChildren(QComboBox) if box.isVisible()
    ]
    assert boxes
    for box in boxes:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        assert box.sizeHint().width() <= box.width(), box.objectName()


@pytest.mark.usefixtures("driver")
def test_indicator_names_lose_their_column_only_if_too_wide_and_unambiguous():
    style = get_style(THEMES["light"], "vi", 1.0)
    districts, flags = (
        ["Quận: Hà Đông", "Quận: Đống Đa", "Tuổi"],
        ["Thang máy: có", "Nhà để xe: có"],
    )
    width = style.measure_width("Đống Đa", "small") + 5
    assert style.elide_names(districts, "small", 500) == districts
    assert style.elide_names(districts, "small", width) == ["Hà Đông", "Đống Đa", "Tuổi"]
    assert [name[:3] for name in style.elide_names(flags, "small", width)] == ["Tha", "Nhà"]
