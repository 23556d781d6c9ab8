"""The panels, the summary bar and the placeholders show the same value of a quantity."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LinearRegression

from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.figures.marks import Label, Line, Scatter
from regviz.figures.optimism import get_average_scores
from regviz.i18n import translate_text
from regviz.model.validation import nested_cv
from regviz.state import edits, point_edits
from regviz.tabs.summary import build_summary
from regviz.teaching.placeholders import fill_placeholders
from tests.support.panel_content import (
    create_tab_scene,
    get_marks,
    get_panel_content,
    standardize_inputs,
)


def get_metric_texts(scene):
    return [translate_text(metric, "en") for metric in build_summary(scene).metrics]


def get_label_texts(scene, panel):
    return [translate_text(label.text, "en") for label in get_marks(scene, panel, Label)]


@pytest.mark.parametrize("tune", ["degree", "ridge", "lasso"])
def test_cv_error_of_the_apartments_cubic_is_undetermined(tune):
    scene = create_tab_scene("apartments", "cv", degree=3, ridge_lambda=0.0, lasso_lambda=0.0)
    scene = edits.with_cv(scene, tune=tune)
    assert "CV error undetermined" in get_metric_texts(scene)
    assert translate_text(get_panel_content(scene, "held-out").footer[1], "en") == "undetermined"
    assert (
        fill_placeholders("{cv_error} {validation_error}", scene, "en")
        == "undetermined undetermined"
    )
    assert fill_placeholders("{cv_error} {cv_error degree=2}", scene, "vi") == "không xác định 0,2"


@pytest.mark.parametrize("tab", ["overfitting", "ridge"])
@pytest.mark.parametrize(("preset", "degree"), [("apartments", 3), ("wide", 20)])
def test_validation_error_is_undetermined_until_a_penalty_applies(preset, degree, tab):
    scene = create_tab_scene(preset, tab, degree=degree, ridge_lambda=0.0)
    assert "validation error undetermined" in get_metric_texts(scene)
    assert float(fill_placeholders("{validation_error model=ridge lambda=1}", scene, "en")) > 0


@pytest.mark.parametrize(("tab", "panel"), [("overfitting", "errors"), ("cv", "cv-curve")])
def test_undetermined_error_is_not_plotted_at_its_value(tab, panel):
    scene = create_tab_scene("apartments", tab)
    (cross,) = [scatter for scatter in get_marks(scene, panel, Scatter) if scatter.shape == "cross"]
    axis = get_panel_content(scene, panel).y
    assert cross.x == [3] and cross.y == pytest.approx([0.96 * axis.high + 0.04 * axis.low])
    scene = create_tab_scene("ten-points", tab, degree=12)
    (curve,) = get_marks(scene, panel, Line, "validation")
    last_determined_degree = np.flatnonzero(np.isfinite(curve.y))[-1]
    assert last_determined_degree < 12
    labels = get_marks(scene, panel, Label)
    (overflow_label,) = [label for label in labels if "↑" in translate_text(label.text, "en")]
    assert overflow_label.x <= last_determined_degree


def test_learning_curve_omits_undetermined_errors():
    scene = create_tab_scene("wide", "overfitting")
    validation = get_marks(scene, "learning-curve", Line, "ols")[1]
    assert np.array_equal(np.isnan(validation.y), np.round(10**validation.x) <= 30)
    assert "this sample" not in get_label_texts(scene, "learning-curve")


def test_soft_threshold_shows_the_apartments_slope_and_follows_the_points():
    scene = create_tab_scene("apartments", "lasso")
    assert {"lasso 0.12", "ridge 0.214"} <= set(get_label_texts(scene, "soft-threshold"))
    assert "lowest at w = 0.12" in get_label_texts(scene, "kink")
    assert "lasso 0.27" in get_label_texts(
        point_edits.move_point(scene, 3, 100, 4), "soft-threshold"
    )


@pytest.mark.parametrize("lambda2", [0.0, 7.0])
@pytest.mark.parametrize("feature", [0, 1, 3])
def test_soft_threshold_gives_the_fitted_coefficient_of_the_plotted_feature(feature, lambda2):
    scene = edits.with_view(create_tab_scene("sparse", "lasso", lambda2=lambda2), feature=feature)
    total_penalty = 100 + 2 * lambda2
    model = ElasticNet(total_penalty / 80, l1_ratio=100 / total_penalty, tol=1e-12)
    expected = pytest.approx(
        model.fit(standardize_inputs(scene), scene.data.y).coef_[feature], abs=1e-9
    )
    (solution,) = get_marks(scene, "soft-threshold", Scatter, "lasso")
    (threshold_curve,) = get_marks(scene, "soft-threshold", Line, "lasso")
    assert (
        solution.y == expected
        and np.interp(solution.x, threshold_curve.x, threshold_curve.y) == expected
    )
    (minimum,) = get_marks(scene, "kink", Scatter)
    assert (
        minimum.x == expected
        and minimum.y <= get_marks(scene, "kink", Line, "lasso")[0].y.min() + 1e-9
    )


@pytest.mark.parametrize("standardize", [True, False])
def test_equation_has_the_bars_coefficients_and_gives_the_predictions(standardize):
    scene = create_tab_scene("ten-points", "overfitting", degree=3, standardize=standardize)
    equation = get_metric_texts(scene)[0]
    intercept = translate_text(get_panel_content(scene, "coefficients").subtitle, "en").split()[1]
    terms = [text.removeprefix("−") for text in get_label_texts(scene, "coefficients")]
    assert all(f" {term}(" in equation or f" {term}u" in equation for term in terms)
    expression = (
        equation.removeprefix("ŷ = ")
        .translate(str.maketrans({"−": "-", "²": "**2", "³": "**3", "(": "*(", "u": "*u"}))
        .replace("(*", "(")
    )
    assert float(expression.split()[0]) == pytest.approx(
        float(intercept.replace("−", "-")), rel=1e-3
    )
    u = (0.3 - scene.basis.center) / scene.basis.scale
    expected = np.polyval(np.polyfit(scene.data.inputs[:, 0], scene.data.y, 3), 0.3)
    assert eval(expression, {"u": u}) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("k", [3, 4])
def test_nested_cv_uses_the_y_and_k_on_screen(k):
    scene = edits.show_panels(create_tab_scene("noise", "cv"), ("optimism", "folds"))
    scene = point_edits.move_point(edits.set_fold_count(scene, k), 0, 0.0, 6.0)
    scene = edits.with_simulation(scene, resample_count=30)
    x, y = np.column_stack([scene.data.inputs, np.ones(40)]), scene.data.y
    subsets = [[*subset, -1] for subset in nested_cv.draw_random_subsets(20, 1, 100, 0)[0]]

    def compute_error(subset, train, test):
        coefficients = np.linalg.lstsq(x[train][:, subset], y[train])[0]
        return np.mean((x[test][:, subset] @ coefficients - y[test]) ** 2)

    def split_rows(rows):
        return [(np.delete(rows, slice(j, None, k)), rows[j::k]) for j in range(k)]

    def select_subset(rows):
        return min(
            (np.mean([compute_error(subset, *split) for split in split_rows(rows)]), subset)
            for subset in subsets
        )

    rows = np.argsort(scene.data.fold_keys)
    best_score, best_subset = select_subset(rows)
    outer_error = np.mean(
        [compute_error(select_subset(train)[1], train, test) for train, test in split_rows(rows)]
    )
    test_samples = get_fresh_samples(scene.data.population, "test")
    predicted = (
        LinearRegression()
        .fit(x[:, best_subset[:3]], y)
        .predict(test_samples.inputs[:, best_subset[:3]])
    )
    expected = [
        f"{value:.3g}"
        for value in (best_score, outer_error, np.mean((predicted - test_samples.y) ** 2))
    ]
    assert [metric.split()[-1] for metric in get_metric_texts(scene)] == expected
    assert (
        fill_placeholders(
            "{sample_score:100} {sample_nested:100} {sample_test:100}", scene, "en"
        ).split()
        == expected
    )
    assert f"with {k} folds" in translate_text(build_summary(scene).sentence, "en")
    assert len(get_panel_content(scene, "folds").y.tick_labels) == 2 * k + 1
    assert {"nested CV, average", "this sample"} <= set(get_label_texts(scene, "optimism"))
    other_k = replace(scene, cv=replace(scene.cv, k=5))
    assert get_average_scores(scene).nested[-1] != get_average_scores(other_k).nested[-1]
