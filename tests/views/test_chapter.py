"""Each number in the chapter is reproduced with mouse and key events and read from the screen."""

import pytest
from PySide6.QtCore import Qt

from regviz.figures.marks import Scatter
from tests.support.window_driver import CONTROL, SHIFT


def test_degrees_1_and_2_give_the_same_line_and_training_error(driver):
    assert "ŷ = 2.25 + 0.24u;" in driver.summary_text
    assert "training error 0.0045" in driver.summary_text
    driver.type_value("degree", 2)
    assert "training error 0.0045" in driver.summary_text
    assert driver.get_labels("coefficients") == ["0.24", "0"]


def test_cubic_interpolates_and_predicts_the_chapter_values(driver):
    driver.type_value("probes", "120")
    assert "120 → 3.45" in driver.get_labels()
    driver.click((3, 0.3), "errors")
    assert "ŷ = 2.25 + 0.1375u + 0.0125u³; training error 0;" in driver.summary_text
    driver.type_value("probes", "10; 20; 120")
    assert {"10 → −1.275", "20 → 0", "120 → 4.5"} <= set(driver.get_labels())


def test_raising_one_price_changes_the_cubic_more_than_the_line(driver):
    driver.click_button("pin")
    driver.type_value("degree", 3)
    driver.type_value("probes", "120")
    driver.drag((80, 2.4), to=(83, 2.5), modifiers=SHIFT)
    assert driver.scene.data.y.tolist() == [1.5, 2.1, 2.5, 3.0]
    assert {"120 → 3.9", "120 → 3.5"} <= set(driver.get_labels())
    assert driver.get_curve_value(120) == pytest.approx(3.9, abs=0.01)


@pytest.mark.parametrize(("lam", "slope"), [(0, "0.24"), (20, "0.12"), (28, "0.1")])
def test_ridge_slope_shrinks_with_lambda(driver, lam, slope):
    driver.open_tab("ridge")
    driver.type_value("lambda", lam)
    assert f"ŷ = 2.25 + {slope}u;" in driver.summary_text


def test_svd_tab_shows_singular_value_and_shrink_factor(driver):
    driver.open_tab("svd")
    driver.type_value("lambda", 60)
    assert "d = √20" in driver.summary_text
    assert "d₁ = 4.472 → 0.25" in driver.get_labels("shrink-factors")


def test_the_lasso_slope_is_exactly_zero_at_the_threshold(driver):
    driver.open_tab("lasso")
    driver.type_value("lambda", "2,4")
    assert "ŷ = 2.25 + 0.12u;" in driver.summary_text
    driver.type_value("lambda", 4.8)
    assert "From λ = 4.8 on, every coefficient is exactly 0" in driver.summary_text
    assert [scatter.shape for scatter in driver.get_marks("coefficients", Scatter)] == ["zero"]


@pytest.mark.parametrize(
    ("degree", "predictions", "error"),
    [
        (1, ["1.600", "1.971", "2.529", "2.900"], "0.0133"),
        (2, ["2.100", "1.900", "2.600", "2.400"], "0.2"),
    ],
)
def test_leave_one_out_predictions_and_error_match_the_chapter(driver, degree, predictions, error):
    driver.open_tab("cv")
    driver.type_value("degree", degree)
    *rows, footer = driver.get_table_rows("held-out")
    assert [row[-1] for row in rows] == predictions
    assert footer[-1] == error


def test_cv_never_selects_an_underdetermined_degree(driver):
    driver.open_tab("cv")
    driver.type_value("degree", 3)
    assert "never chosen" in driver.summary_text
    driver.click_button("adopt-minimum")
    assert driver.scene.degree == 1


def test_on_sparse_the_lasso_zeroes_the_nine_true_zeros_and_ridge_none(driver):
    driver.select_preset("sparse")
    driver.open_tab("lasso")
    driver.type_value("lambda", 100)
    (zeros,) = driver.get_marks("coefficients", Scatter, "lasso")
    assert list(zeros.x) == [1, 2, 4, 5, 6, 8, 9, 10, 11]
    driver.open_tab("ridge")
    driver.type_value("lambda", 100)
    driver.toggle_panel("coefficients")
    assert not driver.get_marks("coefficients", Scatter, "lasso")
    assert "0" not in driver.get_labels("coefficients")


def test_svd_and_closed_form_differ_only_by_roundoff(driver):
    driver.select_preset("sparse")
    driver.open_tab("svd")
    difference = driver.summary_text.split("closed form ")[1].split(";")[0]
    assert difference.endswith(("×10⁻¹⁵", "×10⁻¹⁶", "×10⁻¹⁴"))


def test_switching_to_vietnamese_updates_text_and_decimal_mark(driver):
    driver.press_key(Qt.Key.Key_L, CONTROL)
    assert "sai số huấn luyện 0,0045" in driver.summary_text
    assert driver.get_labels("coefficients") == ["0,24"]
    assert driver.get_panel().accessibleName() == "Dữ liệu và mô hình"
