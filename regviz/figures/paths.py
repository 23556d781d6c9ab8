"""Each coefficient as a function of λ, or of the size of a subset."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from regviz.analysis import fits, sweeps
from regviz.caching import cache_result
from regviz.figures.coefficients import create_value_axis
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import CurveLabels, Line, Mark, ReferenceLine, Scatter
from regviz.figures.sweep_axis import (
    create_lambda_axis,
    create_lambda_cursor,
    create_sweep,
    scrub_lambda,
)
from regviz.i18n import Text, create_message, join_messages
from regviz.model.arrays import Indices, Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import AxisRange
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.protocol import ModelFamily
from regviz.model.families.ridge import compute_degrees_of_freedom
from regviz.model.linalg.precision import replace_zeros_with_ones
from regviz.model.penalty import Penalty
from regviz.state.dataset import Dataset
from regviz.state.edits import set_lambda
from regviz.state.scene import Scene

_MAX_LABEL_COUNT = 12
_MAX_COLORED_COUNT = 30
_UNIVARIATE_LIMIT_FACTOR = 12


class _PathPlot(NamedTuple):
    marks: tuple[Mark, ...]
    x: Axis
    y: Axis
    colored_indices: Indices
    subtitle: Text | None


def build_paths_figure(scene: Scene, is_df_axis: bool = False) -> Figure:
    if not scene.penalty.tunes_lambda:
        return _build_integer_figure(scene)
    if isinstance(scene.penalty.family, LassoFamily):
        caption = create_message(
            "At a knot, a coefficient reaches or leaves zero. Between knots the paths are linear "
            "in λ, which the log axis bends."
        )
    else:
        caption = create_message(
            "The norm shrinks steadily, though a single coefficient can grow for a while."
        )
    return _build_figure(scene, scene.penalty, caption, is_df_axis)


def build_ridge_paths_figure(scene: Scene) -> Figure:
    caption = create_message(
        "Ridge at the lasso's λ: a path can cross zero, but is never held there."
    )
    return _build_figure(scene, Penalty("ridge", scene.lasso_lambda), caption)


def _build_figure(
    scene: Scene, penalty: Penalty, caption: Text, is_df_axis: bool = False
) -> Figure:
    fits.require_variation(scene)
    log_range, lam = sweeps.get_axis_range(scene), penalty.lam
    fit = fits.get_fit(scene.data, scene.basis, penalty)
    family = penalty.family
    plot = _build_path_plot(
        scene.data, scene.basis, family, log_range, is_df_axis, _compute_coefficient_limit(fit)
    )
    if is_df_axis:
        singular_values = fits.require_svd(scene).singular_values
        position = float(compute_degrees_of_freedom(singular_values, lam))
        scrub = partial(_scrub_df, singular_values=singular_values, log_range=log_range)
    else:
        position = sweeps.get_lambda_position(lam, log_range)
        scrub = partial(scrub_lambda, log_range=log_range)
    coefficients = fit.coefficients[plot.colored_indices]
    cursor_points = Scatter(
        np.full(len(coefficients), position),
        coefficients,
        tuple(plot.colored_indices.tolist()),
        6.5,
        is_symbolic=not is_df_axis and position in log_range,  # λ may be beyond the axis
    )
    marks: list[Mark] = [create_lambda_cursor(lam, position), cursor_points]
    y_axis = plot.y
    if lam == 0:  # the coefficients at λ = 0 can lie outside the range of the plotted paths
        y_axis = create_value_axis(y_axis.label, np.append(coefficients, y_axis[1:3]), 0.03)
    return Figure(plot.x, y_axis, marks, plot.marks, plot.subtitle, caption, scrub=scrub)


def _build_integer_figure(scene: Scene) -> Figure:
    fits.require_variation(scene)
    family, axis_range = scene.penalty.family, sweeps.get_axis_range(scene)
    axis, cursor, scrub = create_sweep(scene, axis_range)
    x = sweeps.get_grid_positions(family.hyperparameter, axis_range)
    values = family.hyperparameter.build_grid(axis_range)
    paths = fits.get_path(scene.data, scene.basis, family).compute_coefficients(values).T
    order = np.argsort(-np.nanmax(np.abs(paths), axis=1), kind="stable")
    labeled_indices = tuple(order[:_MAX_LABEL_COUNT].tolist())
    names = fits.get_feature_names(scene.data, scene.degree)
    last = np.flatnonzero(np.isfinite(paths[0]))[-1]
    texts = tuple(names[j] for j in labeled_indices)
    return Figure(
        axis._replace(high=axis.high + 0.11 * (axis.high - axis.low)),
        create_value_axis(create_message("Coefficient"), paths.ravel(), 0.1),
        [
            ReferenceLine(y=0),
            cursor,
            *_build_path_lines(x, paths, order),
            CurveLabels(x[last], paths[labeled_indices, last], texts, labeled_indices, "right"),
        ],
        caption=create_message("A coefficient jumps from 0 when its feature enters the subset."),
        scrub=scrub,
    )


def _compute_coefficient_limit(fit: fits.Fit) -> float:
    """Return the largest coefficient magnitude that the y axis must include.

    Coefficients near λ = 0 can be hundreds of times larger than the current ones, so scaling the
    axis to them would make the current ones indistinguishable from 0.
    """
    coefficient_limit = max(
        _UNIVARIATE_LIMIT_FACTOR * _compute_max_univariate_coefficient(fit.design), 1e-300
    )
    max_magnitude = float(np.abs(fit.coefficients).max())
    return (
        coefficient_limit * 3.0 ** math.ceil(math.log(max_magnitude / coefficient_limit, 3))
        if max_magnitude > coefficient_limit
        else coefficient_limit
    )


@cache_result(max_entries=2)
def _compute_max_univariate_coefficient(design: DesignMatrix) -> float:
    """Return the largest coefficient magnitude among the single-feature least-squares fits."""
    return float(
        np.max(np.abs(design.y @ design.x) / replace_zeros_with_ones(design.column_norms) ** 2)
    )


@cache_result(max_entries=4)
def _build_path_plot(
    data: Dataset,
    basis: Basis,
    family: ModelFamily,
    log_range: AxisRange,
    is_df_axis: bool,
    coefficient_limit: float,
) -> _PathPlot:
    x = sweeps.get_log_grid(log_range)
    lambdas, notes, knot_marks = 10**x, list[Text](), list[Mark]()
    if isinstance(family, LassoFamily):
        path = fits.get_lasso_path(data, basis, family.l2)
        visible_knots = path.knots[(path.knots > lambdas[0]) & (path.knots < lambdas[-1])]
        lambdas = np.union1d(lambdas[lambdas >= path.min_value], visible_knots)
        x = np.log10(lambdas)
        if len(visible_knots) <= 60:
            knot_marks.append(
                Scatter(
                    np.log10(visible_knots), np.zeros(len(visible_knots)), "ink", 4.5, hollow=True
                )
            )
            notes.append(create_message("Rings mark the knots"))
    if is_df_axis:
        lambdas = np.append(0.0, lambdas)
        x = compute_degrees_of_freedom(fits.get_svd(data, basis).singular_values, lambdas)
    paths = fits.get_path(data, basis, family).compute_coefficients(lambdas).T
    order = np.argsort(-np.abs(paths).max(axis=1), kind="stable")
    labeled_indices = order[:_MAX_LABEL_COUNT]
    names = fits.get_feature_names(data, basis.degree)
    max_magnitudes = np.abs(paths).max(axis=0)
    start_index = (
        int(np.argmax(max_magnitudes <= coefficient_limit))
        if max_magnitudes.max() > 2 * coefficient_limit >= 2 * max_magnitudes.min()
        else 0
    )
    marks = [
        ReferenceLine(y=0),
        *_build_path_lines(x[start_index:], paths[:, start_index:], order),
        *knot_marks,
    ]
    if start_index:  # fade the off-scale part of the paths; the labels are drawn over it
        marks.insert(
            0, Line(x[: start_index + 1], paths[:, : start_index + 1], "muted", 1.0, alpha=0.3)
        )
    plotted_values = (
        np.array([-coefficient_limit, coefficient_limit]) if start_index else paths.ravel()
    )
    if (
        true_values := fits.get_true_coefficients(data, fits.get_design_matrix(data, basis))
    ) is not None and true_values.any():
        nonzero_indices = np.flatnonzero(true_values)
        marks.append(
            Scatter(
                np.full(len(nonzero_indices), x[0]),
                true_values[nonzero_indices],
                tuple(nonzero_indices.tolist()),
                9,
                "diamond",
                is_symbolic=True,
            )
        )
        notes.append(create_message("◆ true value"))
        plotted_values = np.append(plotted_values, true_values)
    texts, colors = tuple(names[j] for j in labeled_indices), tuple(labeled_indices.tolist())
    marks.append(
        CurveLabels(
            x[start_index],
            paths[labeled_indices, start_index],
            texts,
            colors,
            "right" if is_df_axis else "left",
        )
    )
    if is_df_axis:
        axis = Axis("df(λ)", 0, 1.12 * x[0])
    else:
        axis = create_lambda_axis(
            (log_range[0] - 0.11 * (log_range[1] - log_range[0]), log_range[1])
        )
    y_axis = create_value_axis(create_message("Coefficient"), plotted_values, 0.1)
    return _PathPlot(
        tuple(marks), axis, y_axis, order[:_MAX_COLORED_COUNT], join_messages(" · ", notes)
    )


def _build_path_lines(x: Vector, paths: Matrix, order: Indices) -> list[Mark]:
    colored_indices, muted_indices = np.sort(order[:_MAX_COLORED_COUNT]), order[_MAX_COLORED_COUNT:]
    lines: list[Mark] = (
        [Line(x, paths[muted_indices], "muted", 1.0, alpha=0.4)] if len(muted_indices) else []
    )
    return [*lines, Line(x, paths[colored_indices], tuple(colored_indices.tolist()), 1.8)]


def _scrub_df(
    scene: Scene, df: float, _y: float, singular_values: Vector, log_range: AxisRange
) -> Scene:
    grid = np.linspace(log_range[1], log_range[0], 400)
    if df >= len(singular_values):
        return set_lambda(scene, 0.0)
    position = np.interp(df, compute_degrees_of_freedom(singular_values, 10**grid), grid)
    return set_lambda(scene, sweeps.round_lambda(10**position))
