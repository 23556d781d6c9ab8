"""The bias-variance, resampling and learning-curve figures, against simulation."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.analysis.resampling import generate_resampled_targets
from regviz.figures.marks import Line
from regviz.model.randomness import create_random_stream
from regviz.state import edits
from tests.support.panel_content import create_tab_scene, get_marks, standardize_inputs


def simulate_errors(population, x, degree, draw_count=4000):
    """Return the mean training and test MSE of polynomial fits over `draw_count` noise draws."""
    random, test_x = np.random.default_rng(0), get_fresh_samples(population).inputs[:, 0]
    y = np.sin(2 * np.pi * x)[:, None] + population.noise * random.normal(size=(len(x), draw_count))
    test_y = np.sin(2 * np.pi * test_x)[:, None] + population.noise * random.normal(
        size=(200, draw_count)
    )
    coefficients = np.polyfit(x - 0.5, y, degree)
    return [
        np.mean((np.vander(inputs - 0.5, degree + 1) @ coefficients - targets) ** 2)
        for inputs, targets in ((x, y), (test_x, test_y))
    ]


@pytest.mark.parametrize("degree", [0, 1, 3, 9])
def test_bias_variance_and_noise_sum_to_the_simulated_test_error(degree):
    scene = create_tab_scene("ten-points", "overfitting")
    bias, variance, total = (
        get_marks(scene, "bias-variance", Line, color)[0].y
        for color in ("bias", "variance", "validation")
    )
    simulated = simulate_errors(scene.data.population, scene.data.inputs[:, 0], degree)[1]
    assert total[degree] == pytest.approx(bias[degree] + variance[degree] + 0.25**2)
    assert total[degree] == pytest.approx(simulated, rel=0.05)


def test_ridge_bias_and_variance_match_simulation():
    scene = create_tab_scene("sparse", "ridge")
    bias, variance = (
        get_marks(scene, "bias-variance", Line, color)[0] for color in ("bias", "variance")
    )
    population, test_inputs = scene.data.population, get_fresh_samples(scene.data.population).inputs
    y = population.compute_signal(scene.data.inputs)[:, None] + np.random.default_rng(0).normal(
        size=(80, 3000)
    )
    predictions = (
        Ridge(10 ** bias.x[30])
        .fit(standardize_inputs(scene), y)
        .predict(standardize_inputs(scene, test_inputs))
    )
    assert variance.y[30] == pytest.approx(predictions.var(axis=1).mean(), rel=0.04)
    assert bias.y[30] == pytest.approx(
        np.mean((predictions.mean(axis=1) - population.compute_signal(test_inputs)) ** 2), rel=0.04
    )


def test_bias_curve_is_omitted_without_a_population():
    scene = create_tab_scene("apartments", "overfitting")
    assert get_marks(scene, "bias-variance", Line, "variance") and not get_marks(
        scene, "bias-variance", Line, "bias"
    )


def test_resample_curves_and_their_mean_match_polyfit():
    scene = edits.with_overlays(
        create_tab_scene("ten-points", "overfitting", degree=3), resample_fits=True
    )
    curves = get_marks(scene, "data", Line, "ols")[0]
    expected = np.vander(curves.x, 4) @ np.polyfit(
        scene.data.inputs[:, 0], generate_resampled_targets(scene).T, 3
    )
    assert curves.y.shape[0] == 30 and curves.y == pytest.approx(expected.T)
    assert get_marks(scene, "data", Line, "ink")[0].y == pytest.approx(expected.mean(axis=1))


def test_learning_curve_reaches_the_noise_variance_at_degree_9_but_not_degree_1():
    scene = create_tab_scene("ten-points", "overfitting")
    training, degree_9 = get_marks(scene, "learning-curve", Line, "ols")
    degree_1 = get_marks(scene, "learning-curve", Line, "series-3")[1]
    assert (
        degree_9.y[0] > degree_1.y[0]
        and degree_9.y[-1] < 1.05 * 0.25**2
        and degree_1.y[-1] > 3.5 * 0.25**2
    )
    simulated = simulate_errors(
        scene.data.population, np.linspace(0, 1, round(10 ** degree_9.x[4])), 9
    )
    assert [training.y[4], degree_9.y[4]] == pytest.approx(simulated, rel=0.03)


def test_learning_curve_of_a_table_uses_held_out_rows():
    scene = create_tab_scene("cars", "overfitting")
    x, y = scene.data.inputs[:, 0], scene.data.y
    errors = []
    for shuffle in range(10):
        test, train = np.split(
            create_random_stream(shuffle, "learning curve").permutation(392), [98]
        )
        squares = (np.polyval(np.polyfit(x[train], y[train], 2), x) - y) ** 2
        errors.append([squares[train].mean(), squares[test].mean()])
    assert [
        line.y[-1] for line in get_marks(scene, "learning-curve", Line, "ols")
    ] == pytest.approx(np.mean(errors, axis=0))
