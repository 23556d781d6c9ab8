"""Calculations with several features and held-out rows, against scikit-learn and NumPy."""

import dataclasses
import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Ridge

from regviz.analysis.cross_validation import get_fold_rounds, get_split_settings
from regviz.analysis.unavailable import Notice
from regviz.figures.calculation import builder
from regviz.figures.calculation.numbers import get_column_style, get_shown_indices, select_indices
from regviz.figures.calculation.terms import Link, Number, format_calculation, format_term
from regviz.figures.highlights import RowHighlight
from regviz.i18n import format_number
from regviz.state import edits
from regviz.state.point_edits import delete_all_points, delete_point, toggle_held_out
from regviz.tabs.registry import TABS
from tests.support.panel_content import create_tab_scene, get_panel_content

both_scalings = pytest.mark.parametrize("standardize", [False, True])


def find_terms(term, term_type):
    if isinstance(term, term_type):
        yield term
    elif isinstance(term, tuple):
        for child in term:
            yield from find_terms(child, term_type)
    elif dataclasses.is_dataclass(term):
        yield from find_terms(tuple(getattr(term, name) for name in term.__slots__), term_type)


def get_numbers(term):
    return np.array([number.value for number in find_terms(term, Number)])


def get_lines(scene):
    return [line.equations for line in get_panel_content(scene, "calculation").lines]


def create_scene(tab, standardize, **changes):
    """Return four features of the diabetes data, with the first row held out."""
    scene = create_tab_scene("diabetes", tab, degree=4, standardize=standardize, **changes)
    return toggle_held_out(scene, 0)


def get_problem(scene, rows=slice(None)):
    """Return the centered X and y of the training `rows`, and the means and divisors of X."""
    inputs, y = scene.data.inputs[1:, :4][rows], scene.data.y[1:][rows]
    means, sds = inputs.mean(axis=0), inputs.std(axis=0) if scene.standardize else 1.0
    return (inputs - means) / sds, y - y.mean(), means, sds


@both_scalings
def test_ridge_matrices_solution_and_intercept(standardize):
    scene = create_scene("ridge", standardize, ridge_lambda=30.0)
    x, y, means, _ = get_problem(scene)
    w = Ridge(30.0).fit(x, y).coef_
    design, equations, solution, model = get_lines(scene)
    assert_allclose(get_numbers(design[0])[:16], x[:4].ravel())
    assert_allclose(get_numbers(design[1])[:4], y[:4])
    assert next(find_terms(design, Link)).target == RowHighlight((1,))
    assert_allclose(get_numbers(equations[0]), (x.T @ x + 30 * np.eye(4)).ravel())
    assert_allclose(get_numbers(equations[1]), x.T @ y)
    assert_allclose(get_numbers(solution), w)
    intercept = scene.data.y[1:].mean() - (0 if standardize else means @ w)
    assert_allclose(get_numbers(model[1]), [intercept, *np.abs(w)])


@both_scalings
def test_least_squares_residuals_and_error(standardize):
    scene = create_scene("overfitting", standardize)
    x, y, *_ = get_problem(scene)
    residuals = y - x @ np.linalg.lstsq(x, y)[0]
    *_, table, error = get_lines(scene)
    inputs, targets = scene.data.inputs[1:5, 0], scene.data.y[1:5]
    expected = np.column_stack([inputs, targets, targets - residuals[:4], residuals[:4]])
    assert_allclose(get_numbers(table), expected.ravel())
    assert_allclose(get_numbers(error), [*residuals[:2], np.mean(residuals**2)])
    assert "/441 = " in format_term(error[0], "en")


@both_scalings
def test_svd_terms_add_up_to_ridge_solution(standardize):
    scene = create_scene("svd", standardize, ridge_lambda=300.0)
    x, y, *_ = get_problem(scene)
    u, d, vt = np.linalg.svd(x, full_matrices=False)
    factors, components = d**2 / (d**2 + 300), u.T @ y / d
    _, table, factor_line, total = get_lines(scene)
    expected_table = np.column_stack([d, u.T @ y, components])
    assert_allclose(np.abs(get_numbers(table)), np.abs(expected_table).ravel())
    assert_allclose(get_numbers(factor_line), [*factors, factors.sum()])
    factor, component, *entries = get_numbers(total)
    assert_allclose(factor * component * np.array(entries[:4]), factors[0] * components[0] * vt[0])
    assert_allclose(entries[4:], Ridge(300.0).fit(x, y).coef_)


@both_scalings
@pytest.mark.parametrize("l2", [0.0, 40.0])
def test_lasso_table_satisfies_its_soft_threshold(standardize, l2):
    scene = create_scene("lasso", standardize, lasso_lambda=2000.0, lambda2=l2)
    x, y, *_ = get_problem(scene)
    total = 2000 + 2 * l2
    expected = ElasticNet(total / len(y), l1_ratio=2000 / total, tol=1e-13).fit(x, y).coef_
    table = get_lines(scene)[2]
    z, magnitudes, lambdas, squared_norms, w = get_numbers(table).reshape(4, 5).T
    assert_allclose(w, expected)
    assert_allclose(z, x.T @ (y - x @ expected) + (x**2).sum(axis=0) * expected, rtol=1e-6)
    assert_allclose(np.sign(z) * np.maximum(magnitudes - lambdas, 0) / (squared_norms + 2 * l2), w)
    assert format_term(table, "en").count("≤") == (expected == 0).sum() > 0


@both_scalings
@pytest.mark.parametrize("scheme", ["k-fold", "hold-out", "time-ordered", "leave-one-out"])
def test_cv_fits_predictions_and_scores(standardize, scheme):
    scene = create_scene("cv", standardize, ridge_lambda=1e5)
    scene = edits.with_cv(scene, tune="ridge", k=4, scheme=scheme)
    (folds,) = get_fold_rounds(scene.data, get_split_settings(scene))
    inputs, y = scene.data.inputs[1:, :4], scene.data.y[1:]
    models, predictions, errors = [], [], []
    for fold in folds.test_folds:
        train, test = folds.get_train_mask(fold), folds.get_test_mask(fold)
        x, centered, means, sds = get_problem(scene, train)
        slopes = np.linalg.solve(x.T @ x + 1e5 * np.eye(4), x.T @ centered) / sds
        intercept = y[train].mean() - means @ slopes
        models.append([intercept, abs(slopes[0])])
        predictions += list(intercept + inputs[test] @ slopes)
        errors.append(np.mean((y[test] - intercept - inputs[test] @ slopes) ** 2))
    fit_table, prediction_table, error_table, *scores = get_lines(scene)
    count = min(len(errors), 4)
    assert_allclose(get_numbers(fit_table).reshape(count, 4)[:, 2:], models[:count])
    assert_allclose(get_numbers(prediction_table).reshape(4, 5)[:, 4], predictions[:4])
    assert_allclose(get_numbers(error_table)[count:], errors[:count])
    assert_allclose(get_numbers(scores[0][1]), [sum(errors), np.mean(errors)])
    assert len(scores) == 1 + (len(errors) > 1)
    if len(errors) > 1:
        sd = np.std(errors, ddof=1)
        assert_allclose(get_numbers(scores[1][1]), [sd, sd / math.sqrt(len(errors))])


def test_selected_row_is_shown_outside_the_corner():
    scene = edits.with_view(create_scene("overfitting", True), selected_row=200)
    targets = {link.target for link in find_terms(get_lines(scene)[4], Link)}
    assert targets == {RowHighlight((row,)) for row in (1, 2, 200)}


def test_family_without_builder_gets_generic_lines(monkeypatch):
    monkeypatch.delitem(builder.LINE_BUILDERS, "ridge")
    lines = get_lines(create_tab_scene("apartments", "ridge", ridge_lambda=20.0))
    assert format_term(lines[1], "en") == "w = 0.12"
    assert get_numbers(lines[-1])[-1] == pytest.approx(0.0045 + 20 * 0.12**2 / 4)


@pytest.mark.parametrize("tab", TABS)
def test_degenerate_scenes_give_finite_numbers_or_a_notice(tab):
    apartments = create_tab_scene("apartments", tab)
    two_points = delete_point(delete_point(apartments, 0), 0)
    scenes = [
        delete_all_points(apartments),
        delete_point(two_points, 0),
        edits.set_degree(two_points, 5),
        edits.set_degree(apartments, 0),
        edits.set_degree(apartments, 20),
        edits.with_data(apartments, inputs=np.full((4, 1), 50.0)),
        edits.with_data(apartments, y=np.zeros(4)),
        edits.with_data(apartments, y=apartments.data.y * 1e99),
        *(create_tab_scene(preset, tab) for preset in ("wide", "twins", "longley")),
        edits.with_cv(create_tab_scene("ten-points", tab), scheme="repeated", fold=12),
    ]
    for scene in scenes:
        content = get_panel_content(scene, "calculation")
        if not isinstance(content, Notice):
            assert np.isfinite(get_numbers(content.lines)).all()
            assert 1 <= len(content.lines) <= builder.MAX_LINE_COUNT
            assert len(format_calculation(content, "vi")) < 1500


@given(st.integers(0, 30), st.integers(3, 8), st.integers(0, 29))
def test_selection_marks_every_omitted_range(count, max_count, required_index):
    selection = select_indices(count, max_count, required_index)
    assert len(selection) <= max_count
    assert (required_index in get_shown_indices(selection)) == (required_index < count)
    bounded = [-1, *selection, count]
    for left, right in pairwise(bounded):
        assert None in (left, right) or right == left + 1


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=5))
def test_column_style_never_shows_nonzero_value_as_zero(values):
    style = get_column_style(values)
    for value in filter(None, values):
        assert format_number(value, "en", style).strip("0.") != ""
