"""The lasso figures, against scikit-learn and brute-force minimization."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from regviz.analysis.fits import get_current_fit
from regviz.analysis.resampling import generate_resampled_targets
from regviz.figures.marks import Line, Rectangles, Scatter
from regviz.state import edits
from regviz.tabs.registry import TABS
from tests.support.panel_content import (
    create_tab_scene,
    get_marks,
    get_panel_content,
    standardize_inputs,
)


def fit_reference_lasso(scene, y=None, lam=None):
    alpha = (scene.lasso_lambda if lam is None else lam) / len(scene.data.y)
    model = Lasso(alpha, tol=1e-12, max_iter=200_000)
    return model.fit(standardize_inputs(scene), scene.data.y if y is None else y).coef_


def test_lasso_and_ridge_path_panels_use_the_same_lambda():
    scene = create_tab_scene("sparse", "lasso")
    for panel, expected in (
        ("paths", fit_reference_lasso(scene)),
        ("ridge-paths", Ridge(100).fit(standardize_inputs(scene), scene.data.y).coef_),
    ):
        (cursor_points,) = [
            scatter
            for scatter in get_panel_content(scene, panel).marks
            if isinstance(scatter, Scatter)
        ]
        assert cursor_points.y == pytest.approx(expected[list(cursor_points.color)], abs=1e-8)
    assert get_panel_content(scene, "paths").x == get_panel_content(scene, "ridge-paths").x


def test_diabetes_path_has_12_knots_and_s3_reenters():
    scene = create_tab_scene("diabetes", "lasso")
    assert len(get_marks(scene, "paths", Scatter, "ink")[0].x) == 12
    s3 = get_marks(scene, "paths", Line)[0].y[6]
    assert s3[0] > 0 and s3.min() < 0 and np.count_nonzero(np.diff(s3 == 0)) == 3


def test_path_axis_is_scaled_to_the_current_coefficients():
    for tab in ("ridge", "lasso"):
        for lam in (0.0, 1e-4, 0.02):
            scene = edits.set_lambda(create_tab_scene("ten-points", tab), lam)
            axis, coefficients = (
                TABS[tab].panels["paths"].compute_content(scene).y,
                get_current_fit(scene).coefficients,
            )
            assert axis.low < coefficients.min() and coefficients.max() < axis.high
            assert np.ptp(coefficients) > 0.15 * (axis.high - axis.low)


@pytest.mark.parametrize("z", [-5.0, 1.0, 2.4, 3.0])
def test_soft_threshold_minimizes_the_objective(z):
    scene, w = (
        edits.with_simulation(create_tab_scene("apartments", "lasso"), z=z),
        np.linspace(-0.3, 0.3, 12001),
    )
    expected = w[np.argmin(20 * w**2 / 2 - z * w + 2.4 * np.abs(w))]
    assert get_marks(scene, "soft-threshold", Scatter, "lasso")[0].y == pytest.approx(
        expected, abs=1e-9
    )
    assert get_marks(scene, "kink", Scatter)[0].x == pytest.approx(expected, abs=1e-9)
    assert get_marks(scene, "soft-threshold", Scatter, "ridge")[0].y == pytest.approx(z / 22.4)


def test_gradient_magnitude_equals_lambda_only_for_nonzero_coefficients():
    scene = create_tab_scene("sparse", "lasso", lasso_lambda=8.0)
    gradients, coefficients = (
        get_marks(scene, "gradients", Rectangles)[1].y1,
        fit_reference_lasso(scene),
    )
    assert gradients == pytest.approx(
        standardize_inputs(scene).T @ (scene.data.y - standardize_inputs(scene) @ coefficients)
    )
    assert (
        np.array_equal(np.isclose(np.abs(gradients), 8), coefficients != 0)
        and np.abs(gradients).max() < 8 + 1e-9
    )


def test_coordinate_descent_updates_one_coefficient_per_step_and_converges():
    scene = create_tab_scene("two-features", "lasso")
    trajectory = get_marks(scene, "coordinate-descent", Line, "lasso")[-1]
    assert len(trajectory.x) > 6 and not (np.diff(trajectory.x) * np.diff(trajectory.y)).any()
    assert (trajectory.x[-1], trajectory.y[-1]) == pytest.approx(
        fit_reference_lasso(scene), abs=2e-3
    )


def test_lasso_selects_correlated_features_unstably_and_elastic_net_selects_all():
    scene = create_tab_scene("twins", "lasso")
    lasso_percentages, elastic_net_percentages = (
        get_marks(scene, "selection", Rectangles)[0].y1,
        get_marks(scene, "selection", Scatter, "ink")[0].y,
    )
    assert lasso_percentages == pytest.approx(
        100
        * np.mean(
            [fit_reference_lasso(scene, y) != 0 for y in generate_resampled_targets(scene)], axis=0
        )
    )
    assert (
        (lasso_percentages[:3] > 15).all()
        and (lasso_percentages[:3] < 75).all()
        and (elastic_net_percentages[:3] == 100).all()
    )


def test_zero_marker_is_shown_only_for_coefficients_zeroed_by_the_penalty():
    scene = create_tab_scene("apartments", "lasso", degree=2)
    assert get_marks(scene, "coefficients", Rectangles)[0].y1[1] == 0
    assert not get_marks(scene, "coefficients", Scatter)
    (marker,) = get_marks(edits.set_lambda(scene, 100.0), "coefficients", Scatter)
    assert marker.shape == "zero" and list(marker.x) == [0]
