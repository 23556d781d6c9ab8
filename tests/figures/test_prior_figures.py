"""The claims of the prior, posterior and balls panels, and their settings and placeholders."""

from dataclasses import replace

import numpy as np
import pytest

from regviz.analysis.fits import get_current_fit
from regviz.analysis.priors import get_assumed_noise_sd
from regviz.analysis.unavailable import Notice
from regviz.figures.balls import compute_ball_solution
from regviz.figures.content import Figure
from regviz.figures.marks import Band, Line
from regviz.state import edits
from regviz.state.presets import PRESETS
from regviz.teaching.placeholders import fill_placeholders
from tests.support.panel_content import create_tab_scene, get_marks, get_panel_content


@pytest.mark.parametrize(("tab", "lambda2"), [("ridge", 0.0), ("lasso", 0.0), ("lasso", 3.0)])
def test_drawn_prior_times_likelihood_peaks_at_the_fit(tab, lambda2):
    scene = create_tab_scene("apartments", tab, lambda2=lambda2)
    scene = edits.with_simulation(scene, assumed_noise_sd=0.5)
    density, penalty = get_marks(scene, "prior", Line)[-2:]
    assert penalty.y == pytest.approx(-np.log(density.y))
    residuals = np.array([-0.75, -0.15, 0.15, 0.75]) - np.outer(density.x, [-3, -1, 1, 3])
    posterior = density.y * np.exp(-(residuals**2).sum(axis=1) / (2 * 0.5**2))
    assert density.x[posterior.argmax()] == pytest.approx(
        get_current_fit(scene).coefficients[0], abs=density.x[1] - density.x[0]
    )


def test_posterior_outline_is_the_95_percent_contour():
    scene = create_tab_scene("two-features", "ridge")
    fit, (outline,) = get_current_fit(scene), get_marks(scene, "posterior", Line, "ridge")
    offsets = np.column_stack([outline.x, outline.y]) - fit.coefficients
    precision = fit.design.x.T @ fit.design.x + 20 * np.eye(2)
    assert (offsets @ precision * offsets).sum(axis=1) == pytest.approx(5.9915, abs=1e-4)


def test_improper_posterior_has_no_band_and_keeps_the_fit():
    scene = create_tab_scene("apartments", "ridge", degree=5, ridge_lambda=0.0)
    scene = edits.with_overlays(scene, posterior=True)
    assert isinstance(get_panel_content(scene, "posterior"), Notice)
    assert not get_marks(scene, "data", Band)
    assert get_marks(scene, "data", Line, "ridge")


def test_default_noise_of_real_data_is_the_residual_standard_error():
    assert get_assumed_noise_sd(create_tab_scene("diabetes", "ridge")) == 54


def test_circle_touches_at_a_ridge_solution_with_the_lasso_training_error():
    scene = edits.with_simulation(create_tab_scene("two-features", "lasso"), norm_exponent=2.0)
    fit, w = get_current_fit(scene), compute_ball_solution(scene)
    residuals = fit.design.y - fit.design.x @ w
    assert np.mean(residuals**2) == pytest.approx(fit.training_error)
    lambdas = fit.design.x.T @ residuals / w
    assert lambdas[0] == pytest.approx(lambdas[1], rel=1e-5)


@pytest.mark.parametrize("preset", sorted(set(PRESETS) - {"blank"}))
def test_panels_draw_on_every_preset(preset):
    for tab, panel_ids in (("ridge", "prior posterior"), ("lasso", "prior balls errors")):
        scene = edits.with_simulation(create_tab_scene(preset, tab), norm_exponent=0.5)
        for lam in (1e-3, 1.0, 1e9):
            scene = edits.set_lambda(replace(scene, degree=max(scene.degree, 2)), lam)
            for panel_id in panel_ids.split():
                assert isinstance(get_panel_content(scene, panel_id), Figure), (panel_id, lam)


@pytest.mark.parametrize(
    ("preset", "tab", "text", "expected"),
    [
        ("apartments", "ridge", "{sigma} {prior_width} {prior_width lambda=0}", "0.2 0.0447 –"),
        ("apartments", "ridge", "{coefficient_sd:1 sigma=0.1}", "0.0158"),
        ("apartments", "ridge", "{prediction_sd:120 sigma=0.1}", "0.0935"),
        ("apartments", "lasso", "{prior_width sigma=1.2} {prediction_sd:120}", "0.6 –"),
        ("apartments", "overfitting", "{prior_width} {sigma sigma=-1}", "– –"),
        ("two-features", "lasso", "{q} {ball_coefficient:2 q=0.5} {q q=9}", "1 0 –"),
        ("blank", "cv", "{leakage_outside:500} {leakage_inside:7}", "0.61 –"),
    ],
)
def test_placeholders(preset, tab, text, expected):
    assert fill_placeholders(text, create_tab_scene(preset, tab), "en") == expected
