"""Fits to resampled targets."""

import numpy as np
import pytest

from regviz.analysis.resampling import fit_resamples, generate_resampled_targets
from regviz.model.design_matrix import build_design_matrix
from regviz.model.penalty import Penalty, fit_coefficients
from tests.support.panel_content import create_tab_scene


@pytest.mark.parametrize("preset", ["twins", "wide", "ten-points", "diabetes"])
@pytest.mark.parametrize("l2", [0.0, 0.5])
def test_batched_resample_fits_equal_individual_fits(preset, l2):
    scene = create_tab_scene(preset, "lasso")
    penalty, inputs = Penalty("lasso", scene.lasso_lambda, l2), scene.data.inputs
    expected = [
        fit_coefficients(build_design_matrix(inputs, y, scene.basis), penalty)
        for y in generate_resampled_targets(scene)
    ]
    actual = fit_resamples(scene, penalty).coefficients
    assert actual == pytest.approx(np.array(expected), abs=1e-8)
    assert np.array_equal(actual == 0, np.array(expected) == 0)
