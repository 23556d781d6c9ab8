"""An imported table in the main window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from regviz.figures.diagnostics import build_data_panel_figure
from regviz.figures.marks import Scatter
from regviz.io.tables.full_dataset import build_full_dataset
from regviz.state.presets import create_table_scene
from tests.io.tables.helpers import read_selection
from tests.support.lecture_helpers import answer_dialogs
from tests.support.panel_content import standardize_inputs

TEXT = "area,zone,price\n45,east,15\n62,west,25\n78,east,26\n54,west,23\n91,east,33\n38,east,12\n"


@pytest.fixture
def table_driver(driver):
    data = build_full_dataset(read_selection(TEXT), "flats.csv")
    driver.window.document.switch_data(create_table_scene(data))
    driver.wait_until_idle()
    QTest.mouseClick(driver.find_widget("columns"), Qt.MouseButton.LeftButton)
    driver.wait_until_idle()
    return driver


def click_feature(driver, row):
    features = driver.find_widget("features")
    rect = features.visualItemRect(features.item(row))
    position = QPoint(rect.left() + 10, rect.center().y())
    QTest.mouseClick(features.viewport(), Qt.MouseButton.LeftButton, pos=position)
    driver.wait_until_idle()
    return features.item(row).checkState() == Qt.CheckState.Checked


def test_unchecking_feature_leaves_polynomial_and_can_be_undone(table_driver):
    assert not click_feature(table_driver, 1)
    table_driver.type_value("degree", 5)
    assert table_driver.get_curve_value(x=62) == pytest.approx(25, abs=0.1)
    assert click_feature(table_driver, 0)  # the last feature stays checked
    table_driver.window.document.undo()
    table_driver.window.document.undo()
    assert table_driver.scene.data.names == ("area", "zone: west")


def test_target_can_be_changed(table_driver):
    table_driver.select_option("target", "area")
    data = table_driver.scene.data
    assert (data.target, data.names, data.y[0]) == ("area", ("zone: west", "price"), 45)


def test_indicator_point_moves_only_vertically(table_driver):
    table_driver.select_option("plotted", "zone: west")
    table_driver.drag((1, 25), (0.5, 30))
    data = table_driver.scene.data
    assert (data.inputs[1].tolist(), data.y[1]) == ([62, 1], pytest.approx(30, abs=0.3))


def test_table_stays_in_dataset_list_with_its_edits(table_driver):
    click_feature(table_driver, 1)
    data = table_driver.scene.data
    assert table_driver.find_widget("preset").currentText() == "flats.csv"
    table_driver.select_preset("cars")
    table_driver.select_option("preset", "flats.csv")
    assert table_driver.scene.data is data


def test_prediction_and_residual_views_match_least_squares(table_driver):
    data = table_driver.scene.data
    design = np.column_stack([np.ones(len(data.y)), data.inputs])
    fitted = design @ np.linalg.lstsq(design, data.y)[0]
    for option, x, y in (("Predictions", data.y, fitted), ("Residuals", fitted, data.y - fitted)):
        table_driver.select_option("data-view", option)
        marks = build_data_panel_figure(table_driver.scene).marks
        (scatter,) = (mark for mark in marks if isinstance(mark, Scatter))
        assert np.array([scatter.x, scatter.y]) == pytest.approx(np.array([x, y]))
    QTest.mouseClick(table_driver.get_panel().viewport(), Qt.MouseButton.LeftButton)
    assert table_driver.scene.data is data


def test_lasso_lambda_follows_the_scale_of_the_target(driver, tmp_path):
    def compute_expected_lambda():
        lambda_max = np.abs(standardize_inputs(driver.scene).T @ driver.scene.data.y).max()
        return pytest.approx(lambda_max / 20, rel=0.05)

    path = tmp_path / "flats.csv"
    path.write_text(TEXT.replace("\n", "000\n"))
    with answer_dialogs(lambda dialog: dialog.findChild(QWidget, "use").click()):
        driver.window.open_file(path)
    driver.wait_until_idle()
    assert 1000 < driver.scene.lasso_lambda == compute_expected_lambda()
    driver.click_button("columns")
    driver.select_option("target", "area")
    assert 10 > driver.scene.lasso_lambda == compute_expected_lambda()
