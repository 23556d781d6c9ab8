"""The filters and subsets panels, and the choice of basis, with real mouse and key events."""

import numpy as np
import pytest

from regviz.analysis.fits import get_current_fit
from regviz.figures.marks import Line, ReferenceLine, Scatter


def test_filters_share_df_and_follow_a_drag(driver):
    driver.select_preset("ten-points")
    driver.open_tab("svd")
    driver.toggle_panel("filters")
    driver.select_option("model", "PCR")
    driver.type_value("components", 4)
    factors = {
        color: driver.get_marks("filters", Scatter, color)[0].y
        for color in ("ridge", "pcr", "descent")
    }
    assert [sum(values) for values in factors.values()] == pytest.approx([4] * 3, abs=0.02)
    assert factors["ridge"][3] < factors["descent"][3] < factors["pcr"][3] == 1
    driver.drag((-0.5, 0.5), (0.4, 0.5), "filters")
    assert "PCR keeps 2 of 9 directions" in driver.summary_text


def test_early_stopping_goes_from_flat_through_good_to_overfitted(driver):
    driver.select_preset("ten-points")
    driver.open_tab("svd")
    driver.select_option("model", "early stopping")
    assert np.ptp(driver.get_marks("data", Line, "descent")[-1].y) == 0
    errors = driver.get_marks("errors", Line, "validation")[0].y
    assert min(errors[0], errors[-1]) > 3 * errors.min()
    driver.click((2, 0.3), "errors")
    assert driver.scene.penalty.lam == pytest.approx(100, rel=0.1)


def test_clicking_a_subset_fits_it(driver):
    driver.select_preset("sparse")
    driver.open_tab("lasso")
    driver.toggle_panel("subsets")
    best_errors = driver.get_marks("subsets", Line, "subset")[0].y
    driver.click((3, best_errors[3]), "subsets")
    assert "Least squares on x₁, x₄, x₈. No subset of this size" in driver.summary_text
    driver.click((3, np.log10(10)), "subsets")
    fit = get_current_fit(driver.scene)
    assert np.count_nonzero(fit.coefficients) == 3
    cloud = driver.get_marks("subsets", Scatter, "axis")[0]
    assert np.isclose(10 ** cloud.y[cloud.x == 3], fit.training_error).any()
    assert "The best subset of this size has" in driver.summary_text
    driver.undo()
    assert driver.scene.model.id == "best-subset"


def test_subsets_follow_a_dragged_point(driver):
    driver.select_preset("sparse")
    driver.open_tab("lasso")
    driver.toggle_panel("subsets")
    x, y = driver.scene.data.inputs[0, 0], driver.scene.data.y[0]
    before = driver.get_marks("subsets", Line, "subset")[0].y
    driver.drag((x, y), (x, y + 6))
    after = driver.get_marks("subsets", Line, "subset")[0].y
    assert 10 ** after[0] == pytest.approx(driver.scene.data.y.var()) and after[3] > before[3]


def test_subsets_offer_only_forward_selection_above_20_features(driver):
    driver.select_preset("dense")
    driver.open_tab("lasso")
    driver.toggle_panel("subsets")
    assert not driver.get_marks("subsets", Line, "subset")
    assert driver.find_widget("model").findText("best subset") == -1
    driver.click((10, 0), "subsets")
    assert (driver.scene.model.id, driver.scene.penalty.lam) == ("forward", 10)


def test_legendre_basis_shows_threshold_and_second_descent(driver):
    driver.select_preset("ten-points")
    assert "interpolation threshold" not in driver.get_labels("errors")
    driver.select_option("basis", "Legendre")
    assert "interpolation threshold" in driver.get_labels("errors")
    assert driver.get_marks("errors", ReferenceLine, "muted")[0].x == 9
    curve = driver.get_marks("errors", Line, "validation")[-1]
    errors = dict(zip(curve.x, curve.y, strict=True))
    assert errors[9] == pytest.approx(curve.y.max(), rel=0.01)
    assert errors[9] > 5 * errors[20]
    assert driver.get_content("coefficients").x.tick_labels[0] == "P₁"
