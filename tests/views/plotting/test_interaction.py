"""Editing with the mouse and the keyboard in the main window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsView,
    QLineEdit,
    QPushButton,
    QSlider,
    QTableView,
)

from regviz.figures.marks import Label, Scatter
from regviz.i18n import translate_text
from regviz.state.edits import set_zoom, with_view
from regviz.state.point_edits import add_point
from regviz.tabs.registry import TABS
from tests.support.window_driver import CONTROL, LEFT, NO_BUTTON, NO_MODIFIER, RIGHT, SHIFT

Key = Qt.Key


def get_points(driver):
    return np.column_stack([driver.scene.data.inputs[:, 0], driver.scene.data.y]).tolist()


def send_wheel_event(driver, panel, notch_count):
    viewport = driver.get_panel(panel).viewport()
    position = QPointF(viewport.rect().center())
    event = QWheelEvent(
        position,
        position,
        QPoint(),
        QPoint(0, 120 * notch_count),
        NO_BUTTON,
        NO_MODIFIER,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(viewport, event)
    driver.wait_until_idle()


@pytest.mark.parametrize("tab", TABS)
def test_points_are_added_dragged_and_removed_on_every_tab(driver, tab):
    driver.open_tab(tab)
    assert driver.window.findChild(QGraphicsView, "data").isVisible()
    before = driver.summary_text
    driver.click((20, 4))
    assert get_points(driver)[-1] == pytest.approx([20, 4], abs=0.11)
    assert driver.summary_text != before
    driver.drag((20, 4), to=(110, 0))
    assert get_points(driver)[-1] == pytest.approx([110, 0], abs=0.11)
    driver.click((110, 0), button=RIGHT)
    assert len(get_points(driver)) == 4
    assert driver.summary_text == before


def test_gesture_is_one_undo_step_and_undo_keeps_the_tab(driver):
    start = get_points(driver)
    driver.drag((20, 4), to=(30, 1))
    added = get_points(driver)
    driver.open_tab("ridge")
    driver.undo()
    assert (get_points(driver), driver.scene.view.tab) == (start, "ridge")
    assert not driver.window.action_registry.actions["undo"].isEnabled()
    driver.redo()
    assert get_points(driver) == added


def test_click_selects_a_point_without_moving_it_or_adding_an_undo_step(driver):
    driver.click_pixel(driver.map_to_pixel((60, 2.1)) + QPointF(6, 6))
    assert get_points(driver)[1] == [60, 2.1]
    assert driver.scene.view.selected_row == 1
    assert not driver.window.action_registry.actions["undo"].isEnabled()


def test_escape_cancels_a_drag(driver):
    driver.press_mouse((60, 2.1))
    driver.move_mouse((60, 4))
    driver.press_key(Key.Key_Escape)
    driver.move_mouse((60, 3))
    driver.release_mouse()
    assert get_points(driver)[1] == [60, 2.1]


def test_axis_limits_are_fixed_during_a_drag_and_updated_afterwards(driver):
    body = driver.get_panel("errors").body
    before = body.transform
    driver.press_mouse((60, 2.1))
    driver.move_mouse((60, 4.8))
    assert body.transform == before
    driver.release_mouse()
    assert body.transform.limits[3] > 2 * before.limits[3]


def test_zoom_persists_through_edits_until_f_resets_it(driver):
    default_limits = driver.get_panel().body.transform.limits
    send_wheel_event(driver, "data", 2)
    zoomed = driver.get_panel().body.transform.limits
    assert zoomed[1] - zoomed[0] == pytest.approx(0.85**2 * (default_limits[1] - default_limits[0]))
    driver.drag((60, 2.1), to=(60, 2.6))
    assert driver.get_panel().body.transform.limits == zoomed
    driver.press_key(Key.Key_F)
    assert driver.get_panel().body.transform.limits == default_limits


def test_keys_select_move_add_hold_out_and_delete_points(driver):
    driver.press_key(Key.Key_Right)
    driver.press_key(Key.Key_Right, CONTROL)
    driver.press_key(Key.Key_Up, SHIFT)
    assert get_points(driver)[1] == [60, 2.2]
    driver.press_key(Key.Key_H)
    assert driver.scene.data.training_count == 3
    assert "held out" in driver.get_labels()
    driver.press_key(Key.Key_Delete)
    assert [x for x, _ in get_points(driver)] == [40, 80, 100]
    driver.press_key(Key.Key_A)
    assert get_points(driver)[-1][0] == 65


def type_in_cell(driver, table, row, column, text):
    table.setCurrentIndex(table.model().index(row, column))
    QTest.keyClick(table, Key.Key_F2)
    editor = next(child for child in table.findChildren(QLineEdit) if child.isVisible())
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Key.Key_Return)
    driver.wait_until_idle()


def test_point_table_accepts_exact_values_and_new_rows(driver):
    driver.press_key(Key.Key_T, CONTROL)
    table = driver.window.findChild(QTableView, "points")
    type_in_cell(driver, table, 2, 1, "2,5")
    type_in_cell(driver, table, 4, 0, "300.25")
    type_in_cell(driver, table, 0, 1, "abc")
    assert get_points(driver) == [[40, 1.5], [60, 2.1], [80, 2.5], [100, 3], [300.25, 2.275]]
    assert "“abc” is not a number" in driver.window.toast.text()
    assert driver.get_panel().body.transform.limits[1] > 300


@pytest.mark.parametrize(
    ("name", "text", "expected_message"),
    [("lambda", "-1", "negative"), ("lambda", "nan", "not a number"), ("degree", "21", "0 to 20")],
)
def test_invalid_value_is_rejected_with_a_message(driver, name, text, expected_message):
    driver.open_tab("ridge")
    before, previous_text = driver.scene, driver.find_widget(name).text()
    driver.type_value(name, text)
    assert driver.scene == before
    assert expected_message in driver.window.toast.text()
    assert driver.find_widget(name).text() == previous_text


def test_new_point_gets_the_means_of_the_other_features(driver):
    driver.select_preset("sparse")
    driver.select_option("plotted", "x₄")
    means, top = driver.scene.data.inputs.mean(axis=0), driver.scene.data.axis_limits[3]
    driver.click((0.5, 0.95 * top))
    assert driver.scene.data.inputs[-1] == pytest.approx([*means[:3], 0.5, *means[4:]], abs=0.011)


@pytest.mark.parametrize(
    ("tab", "panel"), [("ridge", "paths"), ("ridge", "errors"), ("svd", "df"), ("lasso", "paths")]
)
def test_lambda_is_set_from_any_plot_and_reaches_zero(driver, tab, panel):
    driver.open_tab(tab)
    driver.drag((0.5, 0.1), to=(0, 0.1), panel=panel)
    assert driver.scene.penalty.lam == pytest.approx(1, rel=0.01)
    driver.drag((0, 0.1), to=(-50, 0.1), panel=panel)
    assert driver.scene.penalty.lam == 0


def test_the_lambda_slider_reaches_zero(driver):
    driver.open_tab("lasso")
    QTest.keyClick(driver.window.findChild(QSlider, "lambda-slider"), Key.Key_Home)
    assert (driver.scene.lasso_lambda, driver.scene.ridge_lambda) == (0, 20)


def test_dragging_the_interval_edge_sets_lambda(driver):
    driver.open_tab("ridge")
    driver.drag((0.12, 0.3), to=(0.2, 0.3), panel="geometry")
    assert driver.scene.ridge_lambda == pytest.approx(4.8 / 0.2 - 20, rel=0.03)


def test_dragging_the_ellipse_center_moves_the_data_and_zeroes_a_coefficient(driver):
    driver.select_preset("two-features")
    driver.open_tab("lasso")
    (center,) = driver.get_marks("geometry", Scatter, "ols")
    inputs = driver.scene.data.inputs
    driver.drag((center.x, center.y), to=(2.0, 0.1), panel="geometry")
    standardized = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    assert np.linalg.lstsq(standardized, driver.scene.data.y)[0] == pytest.approx(
        [2.0, 0.1], abs=0.02
    )
    assert driver.get_marks("geometry", Scatter, "lasso")[0].y == 0


def test_dragging_the_ball_edge_sets_its_radius(driver):
    driver.select_preset("two-features")
    driver.open_tab("ridge")
    (solution,) = driver.get_marks("geometry", Scatter, "ridge")
    driver.drag((-np.hypot(solution.x, solution.y), 0), to=(-0.6, 0), panel="geometry")
    (solution,) = driver.get_marks("geometry", Scatter, "ridge")
    assert np.hypot(solution.x, solution.y) == pytest.approx(0.6, abs=0.02)
    transform = driver.get_panel("geometry").body.transform
    assert transform.x_scale == pytest.approx(-transform.y_scale)


def test_geometry_of_one_feature_offers_the_two_feature_preset(driver):
    driver.open_tab("lasso")
    QTest.mouseClick(driver.get_panel("geometry").findChild(QPushButton), LEFT)
    assert driver.scene.data.preset == "two-features"


def test_probes_are_added_on_the_axis_dragged_and_removed(driver):
    driver.click_pixel(driver.map_to_pixel((120, -1.7)) + QPointF(0, 10))
    assert "120 → 3.45" in driver.get_labels()
    driver.drag((120, 0), to=(20, 0))
    assert "20 → 1.05" in driver.get_labels()
    driver.click((20, 4), button=RIGHT)
    assert driver.scene.overlays.probes == ()


def test_pinned_curves_are_labeled_with_their_degrees(driver):
    driver.select_preset("ten-points", degree=1)
    for degree in (3, 9):
        driver.click_button("pin")
        driver.type_value("degree", degree)
    assert {"degree 1", "degree 3", "degree 9", "true curve"} <= set(driver.get_labels())


def test_button_maximizes_a_panel_and_escape_restores_the_tab(driver):
    driver.click_pixel(driver.get_panel("errors").frame.maximize_button_rect.center(), "errors")
    assert driver.panels == ["errors"]
    driver.press_key(Key.Key_Escape, panel="errors")
    assert len(driver.panels) == 3


def test_hovering_over_a_feature_fades_the_others_in_every_panel(driver):
    driver.select_preset("sparse")
    driver.open_tab("lasso")
    before = driver.get_panel("paths").grab().toImage()
    driver.hover((3, 0), "coefficients")
    assert driver.get_panel("paths").grab().toImage() != before
    driver.hover((3.5, 0), "data")
    assert driver.get_panel("paths").grab().toImage() == before


def test_new_sample_is_one_undo_step_and_edits_keep_the_population(driver):
    driver.select_preset("ten-points")
    first, population = get_points(driver), driver.scene.data.population
    driver.click_button("new-sample")
    assert get_points(driver) != first
    driver.undo()
    driver.drag(first[4], to=(0.5, 1.5))
    assert driver.scene.data.population == population
    driver.type_value("size", 40)
    assert len(get_points(driver)) == 40


def test_play_sweeps_lambda_and_space_pauses_it_as_one_step(driver, qtbot):
    driver.open_tab("ridge")
    driver.press_key(Key.Key_Space)
    qtbot.waitUntil(lambda: driver.scene.ridge_lambda > 30)
    driver.press_key(Key.Key_Space)
    paused = driver.scene.ridge_lambda
    qtbot.waitUntil(lambda: driver.window.action_registry.actions["play"].text() == "Play")
    assert driver.scene.ridge_lambda == paused
    driver.undo()
    assert driver.scene.ridge_lambda == 20


def test_undo_in_a_field_undoes_the_model_too(driver):
    driver.type_value("degree", 3)
    field = driver.find_widget("degree")
    field.setFocus()
    for _ in range(2):  # the second time there is nothing left to undo
        QTest.keyClick(driver.window.windowHandle(), Qt.Key.Key_Z, CONTROL)
        driver.wait_until_idle()
        assert (driver.scene.degree, field.text()) == (1, "1")


def test_replacing_added_points_mentions_undo(driver):
    driver.select_preset("blank")
    assert not driver.window.toast.isVisible()
    driver.click((3, 4))
    driver.select_preset("cars")
    assert driver.window.toast.isVisible() and "Undo" in driver.window.toast.text()
    driver.undo()
    assert driver.scene.data.y == pytest.approx([4], abs=0.05)


def test_prediction_outside_the_view_is_labeled_at_the_edge(driver):
    driver.type_value("probes", 500)
    assert "500 → 12.57" in driver.get_labels()


def test_equation_uses_u_when_features_are_standardized(driver):
    driver.open_tab("ridge")
    driver.click_button("standardize")
    driver.open_tab("overfitting")
    assert "ŷ = 2.25 + 0.5367u/2.236" in driver.summary_text and "0.5367" in driver.get_labels(
        "coefficients"
    )
    assert "standardised" in driver.get_panel("coefficients").accessibleDescription()


def test_outdated_figure_selects_no_row_after_a_deletion(driver, monkeypatch):
    monkeypatch.setattr(
        driver.get_panel().async_content, "request", lambda scene: None
    )  # as a slow fit would
    driver.click((40, 1.5), button=RIGHT)
    driver.drag((60, 2.1), (60, 4))
    driver.press_key(Key.Key_Left, CONTROL)
    assert get_points(driver) == [[60, 2.1], [80, 2.4], [100, 3.0]]
    assert driver.scene.view.selected_row is None


def test_undo_drops_a_zoom_that_was_made_on_another_column(driver):
    driver.select_preset("diabetes")
    driver.type_value("degree", 5)
    driver.window.document.edit(lambda scene: with_view(scene, feature=2))
    driver.window.document.edit(lambda scene: set_zoom(scene, "data", (20, 30, 0, 100)))
    driver.undo()
    assert (driver.scene.view.feature, driver.scene.view.zooms) == (0, {})


def test_shifting_y_keeps_the_noise_of_the_resamples(driver):
    sigma = driver.find_widget("sigma").text()
    for _ in range(4):
        driver.click_button("shift-y")
    assert driver.find_widget("sigma").text() == sigma


def test_new_sample_keeps_the_held_out_fraction(driver):
    driver.select_preset("sparse")
    driver.type_value("held-out-share", 25)
    driver.click_button("new-sample")
    assert driver.scene.data.training_count == 60


@pytest.mark.parametrize("tab", TABS)
def test_removing_all_points_keeps_the_axes_and_is_one_undo_step(driver, tab):
    driver.open_tab(tab)
    before = get_points(driver)
    driver.window.action_registry.actions["clear"].trigger()
    driver.wait_until_idle()
    assert get_points(driver) == []
    driver.click((20, 4))
    assert np.allclose(get_points(driver), [[20, 4]], rtol=0.05)
    driver.undo()
    driver.undo()
    assert get_points(driver) == before


def test_coincident_points_are_labeled_with_their_count(driver):
    def get_count_labels(scene):
        marks = TABS["overfitting"].panels["data"].compute_content(scene).marks
        labels = [(m.x, m.y, translate_text(m.text, "en")) for m in marks if isinstance(m, Label)]
        return [label for label in labels if label[2].startswith("×")]

    with_one_point = add_point(driver.scene, 20, 4)
    assert get_count_labels(with_one_point) == []
    assert get_count_labels(add_point(add_point(with_one_point, 20, 4), 20, 4)) == [(20, 4, "×3")]
