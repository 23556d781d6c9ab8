"""Use with the keyboard alone, and the accessibility tree that screen readers query."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QToolBar, QToolButton, QWidget

from regviz.analysis.fits import get_current_fit
from regviz.views import language
from tests.support.lecture_helpers import answer_dialogs, press_keys

Role, Text = QAccessible.Role, QAccessible.Text
INPUT_ROLES = {
    Role.Button,
    Role.ButtonMenu,
    Role.CheckBox,
    Role.ComboBox,
    Role.EditableText,
    Role.Grouping,
    Role.Slider,
    Role.SpinBox,
}


def list_tab_stops():
    stops = []
    while (widget := QApplication.focusWidget()) not in stops:
        stops.append(widget)
        press_keys("Tab")
    assert widget is stops[0], f"the focus is trapped in {widget}"
    return stops


def walk_visible_tree(interface):
    yield interface
    if interface.role() not in (Role.Table, Role.List, Role.ComboBox, Role.MenuBar):
        for index in range(interface.childCount()):
            if not (child := interface.child(index)).state().invisible:
                yield from walk_visible_tree(child)


def get_accessible_name(interface):
    """Return the name, or the label's text: on Linux, a combo box's name is its value."""
    if interface.role() != Role.ComboBox:
        return interface.text(Text.Name)
    labels = interface.relations(QAccessible.RelationFlag.Label)
    return "".join(label.text(Text.Name) for label, _ in labels)


def focus_panel(driver, panel):
    driver.wait_until_idle()
    driver.window.activateWindow()
    driver.get_panel(panel).setFocus()


def test_tab_order_is_toolbar_tabs_sidebar_panels(driver):
    press_keys("Ctrl+2")
    stops = list_tab_stops()
    names = [widget.objectName() for widget in stops]
    assert names[:3] == ["tabs", "panels", "lambda"]
    buttons = driver.window.findChild(QToolBar).findChildren(QToolButton)
    buttons = [button for button in buttons if button.isVisible() and button.isEnabled()]
    assert stops[-len(buttons) :] == sorted(buttons, key=QWidget.x), names
    assert names.index("units") < names.index("data") < names.index("preset")
    buttons[-1].setFocus()
    press_keys("Space")
    assert language.get_language() == "vi"


@pytest.mark.parametrize("language_code", ["en", "vi"])
def test_every_input_has_a_name_and_every_slider_reports_its_value(driver, language_code):
    language.set_language(language_code)
    for tab_number in range(1, 6):
        press_keys(f"Ctrl+{tab_number}")
        for heading in driver.window.sidebar.findChildren(QToolButton):
            if heading.isVisible() and not heading.isChecked():
                heading.click()
        driver.wait_until_idle()
        stops = list_tab_stops()
        for interface in walk_visible_tree(QAccessible.queryAccessibleInterface(driver.window)):
            widget = interface.object()
            if interface.role() in INPUT_ROLES and widget and widget.isEnabled():
                assert widget in stops, widget
                assert get_accessible_name(interface), widget
            if isinstance(widget, QSlider):
                field = driver.find_widget(widget.objectName().removesuffix("-slider"))
                assert interface.text(Text.Value) == field.text()
        assert QAccessible.queryAccessibleInterface(driver.get_panel()).role() == Role.Grouping


def test_lambda_slider_reports_and_accepts_lambda(driver):
    driver.open_tab("ridge")
    driver.type_value("lambda", 50)
    slider = QAccessible.queryAccessibleInterface(driver.find_widget("lambda-slider"))
    value = slider.valueInterface()
    assert (slider.role(), value.currentValue(), value.minimumValue()) == (Role.Slider, 50, 0)
    assert value.maximumValue() > 1000
    value.setCurrentValue(500)
    assert value.currentValue() == driver.scene.ridge_lambda == pytest.approx(500, rel=0.05)


def test_arrows_select_a_fold(driver):
    press_keys("Ctrl+5")
    focus_panel(driver, "folds")
    for key, expected_fold in (("Down", 1), ("Up", 0), ("Up", 3)):
        press_keys(key)
        driver.wait_until_idle()
        assert driver.scene.cv.fold == expected_fold


def test_arrows_select_a_singular_direction(driver):
    driver.select_preset("two-features")
    driver.open_tab("svd")
    driver.wait_until_idle()
    panel = next(name for name in driver.panels if driver.get_content(name).step_selection)
    focus_panel(driver, panel)
    for expected_direction in (0, 1, None):
        press_keys("Right")
        driver.wait_until_idle()
        assert driver.scene.view.selected_direction == expected_direction


def test_arrows_move_the_least_squares_center(driver):
    driver.select_preset("two-features")
    driver.open_tab("ridge")
    focus_panel(driver, "geometry")
    before = driver.get_content("geometry").handles[0]
    press_keys("Shift+Right")
    driver.wait_until_idle()
    after = driver.get_content("geometry").handles[0]
    assert np.asarray(after.x) > np.asarray(before.x) and after.y == pytest.approx(before.y)


def test_arrows_select_a_subset(driver):
    driver.select_preset("twins")
    driver.open_tab("lasso")
    driver.toggle_panel("subsets")
    focus_panel(driver, "subsets")

    def get_size_and_error(key):
        press_keys(key)
        driver.wait_until_idle()
        fit = get_current_fit(driver.scene)
        return np.count_nonzero(fit.coefficients), fit.training_error

    get_size_and_error("Right")
    size, error = get_size_and_error("Right")
    next_size, next_error = get_size_and_error("Up")
    assert next_size == size and next_error > error
    assert get_size_and_error("Down") == (size, pytest.approx(error))
    assert get_size_and_error("Left")[0] == size - 1


def test_keys_zoom_and_pan(driver):
    focus_panel(driver, "data")

    def get_x_range(*keys):
        press_keys(*keys)
        driver.wait_until_idle()
        return np.array(driver.get_panel().body.transform.limits[:2])

    initial, zoomed = get_x_range(), get_x_range("Z")
    assert np.ptp(zoomed) == pytest.approx(0.8 * np.ptp(initial))
    assert get_x_range("Shift+Z") == pytest.approx(initial)
    assert get_x_range("Ctrl+Shift+Right") == pytest.approx(initial + 0.1 * np.ptp(initial))


def test_categorical_column_is_one_feature_choice(driver, tmp_path):
    path = tmp_path / "zones.csv"
    rows = (f"{40 + row},{('east', 'north', 'west')[row % 3]},{row**2}" for row in range(9))
    path.write_text("\n".join(["area,zone,price", *rows]))
    with answer_dialogs(lambda dialog: dialog.findChild(QWidget, "use").click()):
        driver.window.open_file(path)
    driver.wait_until_idle()
    driver.click_button("columns")
    features = driver.find_widget("features")
    assert [features.item(row).text() for row in range(features.count())] == ["area", "zone"]
    label_position = features.visualItemRect(features.item(1)).topLeft() + QPoint(60, 5)
    QTest.mouseClick(features.viewport(), Qt.MouseButton.LeftButton, pos=label_position)
    assert driver.scene.data.names == ("area",)
    driver.window.activateWindow()
    features.setFocus()
    press_keys("End", "Space")
    assert driver.scene.data.names == ("area", "zone: north", "zone: west")
