"""The prior, posterior, balls and leakage panels and the posterior band, in the window."""

import math

import numpy as np
import pytest

from regviz.figures.marks import Band, Line, Polygon, Scatter


@pytest.mark.parametrize(
    ("tab", "width", "height", "expected_lambda"),
    [("ridge", 0.2 / math.sqrt(20), math.exp(-0.5), 5), ("lasso", 0.04 / 2.4, math.exp(-1), 1.2)],
)
def test_doubling_the_prior_width_lowers_lambda(driver, tab, width, height, expected_lambda):
    driver.open_tab(tab)
    driver.toggle_panel("prior")
    original_lambda = driver.scene.penalty.lam
    driver.drag((width, height), (2 * width, height), "prior")
    assert driver.scene.penalty.lam == pytest.approx(expected_lambda, rel=0.03)
    driver.undo()
    assert driver.scene.penalty.lam == original_lambda


def test_posterior_has_the_ridge_slope_as_mode_and_follows_sigma(driver):
    driver.open_tab("ridge")
    driver.toggle_panel("posterior")
    driver.type_value("assumed-noise", "0.1")
    density = driver.get_marks("posterior", Line, "ridge")[0]
    assert density.x[density.y.argmax()] == pytest.approx(0.12)
    assert 1 / (density.y.max() * math.sqrt(2 * math.pi)) == pytest.approx(0.015811, abs=1e-6)
    driver.type_value("assumed-noise", "0")
    assert "above 0" in driver.get_notice("posterior")
    driver.click_button("reset-assumed-noise")
    assert driver.get_notice("posterior") is None


def test_band_widens_beyond_the_data_and_narrows_at_a_new_point(driver):
    def get_band_sd(x):
        (band,) = driver.get_marks("data", Band)
        return np.interp(x, band.x, band.upper - band.lower) / (2 * 1.959964)

    driver.open_tab("ridge")
    driver.click_button("posterior-band")
    driver.type_value("assumed-noise", "0.1")
    assert [get_band_sd(70), get_band_sd(120)] == pytest.approx([0.05, 0.093541], abs=1e-5)
    driver.click((120, 3.4))
    assert get_band_sd(120) < 0.07
    driver.open_tab("lasso")
    assert not driver.get_marks("data", Band)


def test_q_changes_the_ball_and_moves_the_solution_to_a_corner(driver):
    driver.select_preset("two-features")
    driver.open_tab("lasso")
    driver.toggle_panel("balls")
    for q in (4, 0.5):
        driver.type_value("q", q)
        (ball,), (point,) = (driver.get_marks("balls", kind, "ink") for kind in (Polygon, Scatter))
        assert abs(ball.x) ** q + abs(ball.y) ** q == pytest.approx(point.x**q + point.y**q)
        assert (point.y == 0) == (q < 1)


def test_lasso_errors_panel_sets_the_lasso_lambda(driver):
    driver.select_preset("sparse")
    driver.open_tab("lasso")
    driver.toggle_panel("errors")
    driver.click((1.0, 5.0), "errors")
    assert driver.scene.lasso_lambda == pytest.approx(10, rel=0.05)


def test_leakage_scores_below_the_noise_only_outside_the_folds(driver):
    def get_last_error(color):
        return driver.get_marks("leakage", Line, color)[0].y[-1]

    driver.open_tab("cv")
    driver.toggle_panel("leakage")
    assert get_last_error("validation") < 0.65 < 1 < get_last_error("ink")
    driver.type_value("leakage-features", 1)
    assert 0.75 < get_last_error("validation") < 1 < get_last_error("ink")
    driver.toggle_panel("cv-curve")
    assert "pure noise" in driver.summary_text
