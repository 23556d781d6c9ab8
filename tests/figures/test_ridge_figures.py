"""The ridge and SVD figures, against NumPy and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.figures.marks import Line, Rectangles, Scatter, Segments
from regviz.i18n import translate_text
from regviz.state import edits
from regviz.state.presets import regenerate_sample
from tests.support.panel_content import (
    create_tab_scene,
    get_marks,
    get_panel_content,
    standardize_inputs,
)


def test_error_curves_match_scikit_learn_ridge():
    scene = create_tab_scene("sparse", "ridge")
    training, validation = (
        get_marks(scene, "errors", Line, color)[0] for color in ("training", "validation")
    )
    model, test_samples = (
        Ridge(10 ** training.x[35]).fit(standardize_inputs(scene), scene.data.y),
        get_fresh_samples(scene.data.population),
    )
    assert training.y[35] == pytest.approx(
        np.mean((model.predict(standardize_inputs(scene)) - scene.data.y) ** 2)
    )
    assert validation.y[35] == pytest.approx(
        np.mean(
            (model.predict(standardize_inputs(scene, test_samples.inputs)) - test_samples.y) ** 2
        )
    )


def test_gradient_descent_iterates_and_step_count_match_a_reference_loop():
    scene = regenerate_sample(create_tab_scene("two-features", "ridge"), correlation=0.9)
    x, y = standardize_inputs(scene), scene.data.y - scene.data.y.mean()
    subtitle, step_counts = (
        translate_text(get_panel_content(scene, "gradient-descent").subtitle, "en"),
        [],
    )
    for color, lam in (("ols", 0), ("ridge", 20)):
        trajectory = get_marks(scene, "gradient-descent", Line, color)[-1]
        hessian = x.T @ x + lam * np.eye(2)
        solution, path = (
            np.linalg.solve(hessian, x.T @ y),
            [np.array([trajectory.x[0], trajectory.y[0]])],
        )
        while np.linalg.norm(path[-1] - solution) > 1e-3 * np.linalg.norm(path[0] - solution):
            path.append(path[-1] - 2 / np.trace(hessian) * (hessian @ path[-1] - x.T @ y))
        assert np.column_stack([trajectory.x, trajectory.y]) == pytest.approx(np.array(path[:61]))
        assert f"κ = {np.linalg.cond(hessian):.3g}, steps: {len(path) - 1}" in subtitle
        step_counts.append(len(path))
    assert step_counts[1] < step_counts[0] / 5


def test_shrink_factors_components_and_df_match_numpy_svd():
    scene = create_tab_scene("sparse", "svd")
    x = standardize_inputs(scene)
    _, d, vt = np.linalg.svd(x, full_matrices=False)
    assert get_marks(scene, "shrink-factors", Scatter)[0].y == pytest.approx(d**2 / (d**2 + 10))
    for color, model in (("ols", LinearRegression()), ("ridge", Ridge(10))):
        components = vt @ model.fit(x, scene.data.y).coef_
        assert np.abs(get_marks(scene, "components", Rectangles, color)[0].y1) == pytest.approx(
            np.abs(components)
        )
    whiskers = get_marks(scene, "components", Segments)[0]
    assert whiskers.y1 - whiskers.y0 == pytest.approx(2 / d)
    trace = np.trace(x @ np.linalg.solve(x.T @ x + 10 * np.eye(12), x.T))
    assert get_marks(scene, "df", Scatter)[0].y == pytest.approx(trace)
    assert (
        translate_text(get_panel_content(scene, "singular-values").footer[1], "en")
        == f"{trace:.4g}"
    )


def test_direction_curves_sum_to_the_fit():
    scene = create_tab_scene("ten-points", "svd", degree=4)
    direction_curves = [
        get_marks(edits.with_view(scene, selected_direction=i), "data", Line, "cursor")[0].y
        for i in range(4)
    ]
    assert np.sum(direction_curves, axis=0) - 3 * scene.data.y.mean() == pytest.approx(
        get_marks(scene, "data", Line, "ridge")[0].y
    )


def test_correlation_shortens_the_minor_axis_and_ridge_shrinks_estimates_along_it():
    scene = regenerate_sample(
        create_tab_scene("two-features", "svd", ridge_lambda=3.0), correlation=0.99
    )
    _, d, vt = np.linalg.svd(standardize_inputs(scene))
    lengths = [
        np.hypot(np.ptp(line.x), np.ptp(line.y))
        for line in get_marks(scene, "principal-axes", Line, "ridge")
    ]
    assert lengths[1] / lengths[0] == pytest.approx(d[1] / d[0]) and d[1] < 0.1 * d[0]
    ols_sds, ridge_sds = (
        (vt @ [scatter.x, scatter.y]).std(axis=1)
        for scatter in get_marks(scene, "estimates", Scatter)
    )
    assert ols_sds[1] > 8 * ols_sds[0]
    assert ridge_sds / ols_sds == pytest.approx(d**2 / (d**2 + 3))


def test_tiny_ridge_coefficient_is_not_rounded_to_zero():
    scene = create_tab_scene("apartments", "ridge", ridge_lambda=1e20)
    (bars,) = get_marks(scene, "coefficients", Rectangles)
    assert bars.y1[0] == pytest.approx(4.8e-20, rel=1e-9, abs=0)


def test_estimates_claim_a_minor_axis_only_for_two_features():
    scene = create_tab_scene("diabetes", "svd")
    for degree, has_minor_axis in ((2, True), (10, False)):
        sized_scene = replace(scene, degree=degree)
        caption = translate_text(get_panel_content(sized_scene, "estimates").caption, "en")
        assert bool(get_marks(sized_scene, "estimates", Line)) == has_minor_axis
        assert ("short axis" in caption) == has_minor_axis


@pytest.mark.parametrize(("preset", "expected"), [("ten-points", True), ("diabetes", False)])
def test_singular_values_offer_a_curve_only_for_a_polynomial(preset, expected):
    table = get_panel_content(create_tab_scene(preset, "svd"), "singular-values")
    assert ("curve" in translate_text(table.caption, "en")) == bool(table.hint) == expected


def test_compared_early_stopping_filter_has_at_least_one_iteration():
    scene = create_tab_scene("diabetes", "svd", ridge_lambda=1e5)
    *_, early_stopping = get_marks(scene, "filters", Scatter)
    singular_values = np.linalg.svdvals(standardize_inputs(scene))
    assert early_stopping.y == pytest.approx((singular_values / singular_values[0]) ** 2)
