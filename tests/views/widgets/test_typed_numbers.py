"""Ambiguous numbers in the window's fields and in saved placeholders."""

import pytest
from PySide6.QtCore import Qt

from regviz.state.presets import create_preset_scene
from regviz.teaching.placeholders import fill_placeholders
from regviz.views import language
from regviz.views.widgets.point_table import PointTable


@pytest.mark.parametrize(("language_code", "text"), [("en", "1,000"), ("vi", "1.000")])
def test_fields_reject_ambiguous_number(driver, language_code, text):
    driver.open_tab("ridge")
    language.set_language(language_code)
    for field_name, typed_text in (("lambda", text), ("probes", f"20; {text}"), ("center", text)):
        driver.find_widget(field_name)
        scene = driver.scene
        driver.window.toast.clear()
        driver.type_value(field_name, typed_text)
        assert driver.scene is scene
        assert "1000" in driver.window.toast.text()


def test_field_reads_language_decimal_mark_before_three_digits(driver):
    driver.open_tab("ridge")
    language.set_language("vi")
    driver.type_value("lambda", "1,275")
    assert driver.scene.penalty.lam == 1.275


def test_point_table_rejects_ambiguous_number(driver):
    driver.press_key(Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    model = driver.window.findChild(PointTable).model()
    model.setData(model.index(0, 1), "1,200", Qt.ItemDataRole.EditRole)
    assert driver.scene.data.y[0] == 1.5
    assert "Type 1200 or 1.200" in driver.window.toast.text()


@pytest.mark.parametrize(("language_code", "expected"), [("en", "3.456"), ("vi", "3,456")])
@pytest.mark.parametrize("argument", ["120,250", "120.250"])
def test_placeholder_argument_is_decimal_in_both_languages(argument, language_code, expected):
    scene = create_preset_scene("apartments")
    assert fill_placeholders(f"{{prediction:{argument}}}", scene, language_code) == expected
