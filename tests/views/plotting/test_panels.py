"""Every panel in the main window."""

import threading
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from regviz.analysis.unavailable import Notice
from regviz.figures.content import Figure
from regviz.figures.marks import Line, Rectangles, Scatter
from regviz.model.progress import report_progress
from regviz.state.edits import set_zoom
from regviz.tabs.registry import TABS, Panel
from regviz.views.language import tr
from regviz.views.tasks.async_result import AsyncResult
from tests.support.pixels import get_color_mask
from tests.support.window_driver import CONTROL, LEFT, RIGHT

ALL_PANELS = [(tab, panel) for tab in TABS for panel in TABS[tab].panels if panel != "data"]


def grab_panel(driver, panel):
    return driver.get_panel(panel).grab().toImage()


@pytest.mark.parametrize(("tab", "panel"), ALL_PANELS)
def test_panel_has_a_caption_and_updates_on_drag(driver, tab, panel):
    driver.window.resize(1024, 700)
    driver.select_preset("noise" if panel == "optimism" else "twins")
    driver.open_tab(tab)
    if panel not in driver.panels:
        driver.toggle_panel(panel)
    assert "data" in driver.panels and len(driver.panels) <= 4
    assert tr(driver.get_content(panel).caption).endswith(".")
    before = grab_panel(driver, panel)
    data = driver.scene.data
    driver.drag((data.inputs[0, 0], data.y[0]), to=(data.axis_limits[0], data.axis_limits[3]))
    depends_on_points = panel not in ("prior", "leakage")
    assert (grab_panel(driver, panel) != before) == depends_on_points


def move_points_to_one_x(driver):
    for x, y in [(40, 1.5), (60, 2.1), (100, 3.0)]:
        driver.click((x, y), button=RIGHT)
    driver.drag((20, 0), to=(80, 0))
    assert driver.scene.data.inputs.ravel().tolist() == [80, 80]


def create_point_deleter(count):
    def delete(driver):
        for x, y in [(40, 1.5), (60, 2.1), (80, 2.4), (100, 3.0)][count:]:
            driver.click((x, y), button=RIGHT)

    return delete


@pytest.mark.parametrize(
    ("prepare", "tab", "sentence"),
    [
        (create_point_deleter(0), "ridge", "no points yet"),
        (create_point_deleter(1), "cv", "at least two points"),
        (move_points_to_one_x, "lasso", "No feature varies"),
        (
            lambda driver: driver.type_value("degree", 20),
            "overfitting",
            "cannot determine 21 coefficients",
        ),
    ],
)
def test_degenerate_data_give_a_figure_and_a_message_on_every_tab(driver, prepare, tab, sentence):
    prepare(driver)
    for tab_id in TABS:
        driver.open_tab(tab_id)
        assert isinstance(driver.get_content("data"), Figure)
        texts = [
            driver.summary_text,
            *(text for panel in driver.panels for text in driver.get_labels(panel)),
        ]
        assert driver.summary_text and not any("nan" in text or "–" in text for text in texts)
        assert tab_id != tab or sentence in driver.summary_text


def test_subtitle_reports_more_folds_than_rows(driver):
    driver.open_tab("cv")
    driver.select_option("scheme", "k-fold")
    driver.type_value("k", 10)
    assert "too few points for k = 10, so k = 4" in tr(driver.get_content("folds").subtitle)


def test_fold_is_selected_in_the_folds_panel_and_the_table(driver):
    driver.open_tab("cv")
    driver.click((1, 2), "folds")
    assert driver.get_content("held-out").highlighted == range(2, 3)
    driver.press_key(Qt.Key.Key_Down, panel="held-out")
    predicted = next(scatter for scatter in driver.get_marks("data", Scatter) if scatter.hollow)
    assert (predicted.x[0], predicted.y[0]) == pytest.approx((100, 2.9))


@pytest.mark.parametrize(
    ("scheme", "rows", "tested"),
    [
        ("Hold-out", 1, 2),
        ("k-fold", 5, 10),
        ("Repeated k-fold", 15, 30),
        ("Leave-one-out", 10, 10),
        ("Time-ordered", 5, 8),
    ],
)
def test_folds_panel_shows_the_splits_of_each_scheme(driver, scheme, rows, tested):
    driver.select_preset("ten-points", degree=1)
    driver.open_tab("cv")
    driver.select_option("scheme", scheme)
    assert len(driver.get_content("folds").y.tick_labels) == rows
    assert (
        sum(
            np.size(boxes.x0)
            for boxes in driver.get_marks("folds", Rectangles)
            if boxes.color != "faint"
        )
        == tested
    )


def test_reshuffling_keeps_the_previous_curve(driver):
    driver.select_preset("sparse")
    driver.open_tab("cv")
    driver.select_option("scheme", "Hold-out")
    (before,) = driver.get_marks("cv-curve", Line, "validation")
    driver.click_button("reshuffle")
    (previous_curve,) = driver.get_marks("cv-curve", Line, "muted")
    assert previous_curve.y == pytest.approx(before.y)
    assert driver.get_marks("cv-curve", Line, "validation")[0].y != pytest.approx(before.y)


def test_cv_selection_is_applied_to_the_lasso_tab(driver):
    driver.select_preset("sparse")
    driver.open_tab("cv")
    driver.click_button("adopt-minimum")
    minimum_lambda = driver.scene.lasso_lambda
    driver.click_button("adopt-one-se")
    assert (
        f"λ = {minimum_lambda:g}; the one-SE rule takes λ = {driver.scene.lasso_lambda:g}."
        in driver.summary_text
    )
    assert driver.scene.lasso_lambda > minimum_lambda
    driver.open_tab("lasso")
    assert float(driver.find_widget("lambda").text()) == driver.scene.lasso_lambda


def test_the_elastic_net_is_tuned_in_both_penalties(driver):
    driver.select_preset("dense")
    driver.open_tab("cv")
    driver.select_option("tune", "Elastic net")
    before = float(driver.summary_text.split("minimum ")[1].split()[0])
    QTest.mouseClick(driver.get_panel("cv-curve").findChild(QAbstractButton), LEFT)
    driver.wait_until_idle()
    assert driver.scene.lambda2 > 1
    assert float(driver.summary_text.split("CV error ")[1].split(";")[0]) < before


def test_folds_panel_shows_nested_folds_when_optimism_is_open(driver):
    driver.select_preset("noise")
    driver.open_tab("cv")
    driver.toggle_panel("optimism")
    names = [tr(name) for name in driver.get_content("folds").y.tick_labels]
    assert {"outer 5", "inner 5"} <= set(names)


def test_z_is_dragged_through_the_threshold(driver):
    driver.open_tab("lasso")
    driver.toggle_panel("soft-threshold")
    assert "lasso 0.12" in driver.get_labels("soft-threshold")
    driver.drag((4.8, 0), to=(6, 0), panel="soft-threshold")
    assert {"lasso 0.18", "ridge 0.268"} <= set(driver.get_labels("soft-threshold"))
    driver.click((0.05, 1), "kink")
    assert "lowest at w = 0" in driver.get_labels("kink")


def test_descent_shows_the_requested_step_count(driver):
    driver.select_preset("two-features")
    driver.open_tab("lasso")
    driver.toggle_panel("coordinate-descent")
    driver.type_value("step", 3)
    assert len(driver.get_marks("coordinate-descent", Line, "lasso")[-1].x) == 4


def test_selecting_a_direction_draws_its_curve(driver):
    driver.select_preset("ten-points")
    driver.open_tab("svd")
    driver.click((2, 0), "components")
    assert "v₃ alone" in driver.get_labels()


def test_units_affect_the_fit_only_without_standardization(driver):
    driver.open_tab("ridge")
    driver.click_button("to-millimetres")
    assert driver.get_curve_value(100_000) == pytest.approx(2.97, abs=1e-4)
    driver.click_button("standardize")
    standardized = driver.get_curve_value(100_000)
    driver.click_button("to-metres")
    assert driver.get_curve_value(100) == pytest.approx(standardized)


def test_shifting_y_changes_only_the_intercept(driver):
    driver.open_tab("ridge")
    driver.click_button("shift-y")
    assert "ŷ = 3.25 + 0.12u; training error 0.0765" in driver.summary_text


def test_ridge_splits_the_coefficient_of_a_duplicate_column(driver):
    driver.open_tab("ridge")
    driver.click_button("duplicate-column")
    driver.type_value("lambda", 0)
    driver.toggle_panel("coefficients")
    assert "many solutions" in driver.summary_text
    assert driver.get_labels("coefficients") == ["0.012", "0.012"]


@pytest.mark.parametrize("tab", TABS)
def test_every_control_and_plot_has_an_accessible_name(driver, tab):
    driver.select_preset("sparse")
    driver.open_tab(tab)
    driver.find_widget("duplicate-column")
    driver.press_key(Qt.Key.Key_L, CONTROL)
    inputs = [
        widget
        for widget in driver.window.findChildren(QWidget)
        if widget.isVisible()
        and isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox | QLineEdit)
        and not isinstance(widget, QScrollBar)
    ]
    assert len(inputs) > 15
    for widget in [*inputs, *map(driver.get_panel, driver.panels)]:
        assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())


def test_slow_computation_runs_on_the_worker_and_delivers_the_newest_request(driver, qtbot):
    released, results = threading.Event(), []

    def compute_slowly(scene):
        while not released.is_set():
            report_progress(0.5)
        return Notice(scene.degree)

    async_result = AsyncResult(Panel("slow", "", compute_slowly).compute_content, driver.window)
    async_result.result_ready.connect(results.append)
    for degree in (2, 3, 4):
        driver.type_value("degree", degree)
        async_result.request(driver.scene)
    qtbot.waitUntil(lambda: async_result.is_overdue and async_result.progress == 0.5)
    assert not results
    released.set()
    qtbot.waitUntil(lambda: async_result.is_current)
    assert results[-1] == Notice(4) and not async_result.is_overdue


def test_exception_in_a_panel_gives_a_notice(driver, qtbot):
    async_result, results = AsyncResult(lambda scene: 1 / 0, driver.window), []
    async_result.result_ready.connect(results.append)
    with qtbot.capture_exceptions() as reported:
        async_result.request(driver.scene)
    assert reported[0][0] is ZeroDivisionError
    assert "could not be computed" in tr(results[0].message)


@pytest.mark.parametrize("preset", ["sparse", "diabetes", "longley", "ten-points"])
def test_bar_value_is_beyond_the_tip_of_its_bar(driver, preset):
    driver.window.resize(1024, 600)
    driver.select_preset(preset)
    body = driver.get_panel("coefficients").body
    (bars,) = driver.get_marks("coefficients", Rectangles)
    left, right, tips = map(np.array, (bars.x0, bars.x1, bars.y1))
    assert len(body.plot.labels) >= min(np.count_nonzero(tips), 12) * 0.75
    for label in body.plot.labels:
        x0, top = body.transform.map_to_data(QPointF(*label.box[:2]))
        x1, bottom = body.transform.map_to_data(QPointF(*label.box[2:]))
        value = tips[round((x0 + x1) / 2)]
        assert float(label.text.replace("−", "-")) == pytest.approx(value, rel=0.05)
        assert bottom > value if value > 0 else top < value
        beside = (left < x1) & (x0 < right)
        assert not (beside & (np.minimum(tips, 0) < top) & (bottom < np.maximum(tips, 0))).any()


@pytest.mark.parametrize(("tab", "panel"), ALL_PANELS)
def test_plot_zoomed_beyond_the_float64_range_is_painted_and_clickable(driver, tab, panel):
    driver.select_preset("two-features")
    driver.open_tab(tab)
    if panel not in driver.panels:
        driver.toggle_panel(panel)
    viewport = driver.get_panel(panel).viewport()
    for span in [(400, 400.5), (400, 401), (-401, -400.5), (-401, -400), (1e3, 1e9)]:
        driver.window.document.edit(partial(set_zoom, panel=panel, limits=span * 2))
        driver.wait_until_idle()
        view = driver.get_panel(panel)
        if isinstance(view.content, Figure):
            left, right, bottom, top = view.body.transform.limits
            center = pytest.approx(sum(span) / 2)
            assert ((left + right) / 2, (bottom + top) / 2) == (center, center)
            assert get_color_mask(grab_panel(driver, panel), "ink", 60).any()
        QTest.mouseClick(viewport, LEFT, pos=viewport.rect().center())
        driver.wait_until_idle()
        assert max(driver.scene.ridge_lambda, driver.scene.lasso_lambda) < 1e12
