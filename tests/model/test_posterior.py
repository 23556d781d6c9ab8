"""Ridge's posterior, against the closed form and against simulation from the model."""

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.posterior import RidgePosterior


@pytest.mark.parametrize(("row_count", "lam"), [(30, 0.0), (30, 4.0), (4, 0.5)])
def test_sds_and_sample_covariance_match_the_matrix_inverse(row_count, lam):
    rng = np.random.default_rng(0)
    inputs, new_inputs = rng.normal(size=(row_count, 6)), rng.normal(size=(3, 6))
    design = build_design_matrix(inputs, rng.normal(size=row_count), Basis(6, 0.0, 1.0, False))
    x, new_x = inputs - inputs.mean(axis=0), new_inputs - inputs.mean(axis=0)
    covariance = 0.7**2 * np.linalg.inv(x.T @ x + lam * np.eye(6))
    curve_covariance = 0.7**2 / row_count + new_x @ covariance @ new_x.T
    posterior = RidgePosterior(design, lam, 0.7)
    assert posterior.compute_coefficient_sds() ** 2 == pytest.approx(np.diag(covariance))
    assert posterior.compute_curve_sds(new_inputs) ** 2 == pytest.approx(np.diag(curve_covariance))
    samples = posterior.sample_curve_deviations(new_inputs, 50_000, seed=0)
    assert np.cov(samples.T) == pytest.approx(curve_covariance, abs=0.03 * curve_covariance.max())


@pytest.mark.parametrize("degree", [3, 9])
def test_band_covers_95_percent_of_curves_drawn_from_the_prior(degree):
    rng, lam, noise_sd, repeat_count = np.random.default_rng(1), 0.5, 0.3, 20_000
    inputs, new_inputs = np.linspace(-1, 1, 7)[:, None], np.array([[-1.4], [0.1], [0.9]])
    powers = np.arange(1, degree + 1)
    means = (inputs**powers).mean(axis=0)
    x, new_x = inputs**powers - means, new_inputs**powers - means
    true_w = rng.normal(0, noise_sd / np.sqrt(lam), (repeat_count, degree))
    y = 5 + true_w @ x.T + rng.normal(0, noise_sd, (repeat_count, 7))
    fitted_w = np.linalg.solve(x.T @ x + lam * np.eye(degree), x.T @ y.T).T
    errors = y.mean(axis=1, keepdims=True) - 5 + (fitted_w - true_w) @ new_x.T
    design = build_design_matrix(inputs, y[0], Basis(degree, 0.0, 1.0, False))
    sds = RidgePosterior(design, lam, noise_sd).compute_curve_sds(new_inputs)
    assert (np.abs(errors) < 1.96 * sds).mean(axis=0) == pytest.approx([0.95] * 3, abs=0.006)
