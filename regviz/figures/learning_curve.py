"""Training and validation error against the number of points."""

from dataclasses import replace

import numpy as np

from regviz.analysis.fits import get_design_matrix
from regviz.analysis.prediction_errors import compute_validation_error, get_fresh_samples
from regviz.analysis.sweeps import describe_model_size
from regviz.analysis.unavailable import ResultUnavailableError, get_error_value
from regviz.caching import cache_result
from regviz.figures.content import Axis, Figure
from regviz.figures.errors import (
    UNDETERMINED_NOTE,
    compute_error_axis_max,
    create_error_axis,
    create_labeled_curve,
)
from regviz.figures.marks import Label, Line, Mark, ReferenceLine, Scatter
from regviz.i18n import create_message, join_messages
from regviz.model.arrays import Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.families.ridge import compute_ridge_coefficients
from regviz.model.population import Population
from regviz.model.progress import report_progress
from regviz.model.randomness import create_random_stream
from regviz.model.resampling import compute_bias_variance, compute_expected_training_error
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

_SAMPLE_SIZE_COUNT = 14
_SHUFFLE_COUNT = 10
_MIN_ROW_COUNT = 8


def build_learning_curve_figure(scene: Scene) -> Figure:
    data, row_count = scene.data, scene.data.training_count
    get_design_matrix(data, scene.basis)
    if data.population is None and row_count < _MIN_ROW_COUNT:
        raise ResultUnavailableError(
            create_message(
                "A learning curve needs a known true curve, or at least {count} points.",
                count=_MIN_ROW_COUNT,
            )
        )
    comparison_degree = 1 if scene.degree != 1 else min(9, scene.max_degree)
    marks: list[Mark] = []
    final_errors = []
    undetermined_x: list[float] = []
    for degree, color in ((comparison_degree, "series-3"), (scene.degree, "ols")):
        basis = replace(scene.basis, degree=degree)
        sizes, errors = (
            _compute_expected_errors(data.population, basis)
            if data.population
            else _compute_holdout_errors(data, basis)
        )
        x = np.log10(sizes)
        name = describe_model_size(data, degree)
        marks += [
            Line(x, errors[0], color, 1.4, "dash"),
            *create_labeled_curve(x, errors[1], color, name),
        ]
        final_errors.append(errors[1, -1])
        undetermined_x += x[np.isnan(errors[1])].tolist()
    if data.population:
        noise_variance = data.population.noise**2
        marks += [
            ReferenceLine(y=noise_variance, color="muted", line_style="dot"),
            Label(x, np.full(len(x), noise_variance), create_message("noise"), "muted", "below"),
        ]
    y_max = 1.8 * compute_error_axis_max(*final_errors)
    subtitle = (
        create_message("Solid: on fresh points · dashed: training")
        if data.population
        else create_message("Solid: on a held-out quarter · dashed: training")
    )
    if undetermined_x:
        marks.append(
            Scatter(
                undetermined_x,
                np.full(len(undetermined_x), 0.96 * y_max),
                "validation",
                9,
                "cross",
                is_symbolic=True,
            )
        )
        subtitle = join_messages(" · ", [subtitle, UNDETERMINED_NOTE])
    if isinstance(error := get_error_value(compute_validation_error, scene), float):
        sample_point = np.log10(row_count), min(error, 0.97 * y_max)
        marks += [
            Scatter(
                *sample_point,
                "validation",
                9,
                "square" if error < y_max else "triangle",
                is_symbolic=error > sample_point[1],
            ),
            Label(*sample_point, create_message("this sample"), "validation", "right"),
        ]
    return Figure(
        Axis(
            create_message("Training points"),
            min(x[0], np.log10(row_count)) - 0.06,
            max(x[-1], np.log10(row_count)) + 0.06,
            is_log=True,
        ),
        create_error_axis(y_max),
        marks,
        subtitle=subtitle,
        caption=create_message(
            "More data reduces overfitting. It cannot cure a model that is too simple."
        ),
    )


def _get_sample_sizes(low: int, high: int) -> Vector:
    sizes: Vector = np.unique(np.geomspace(low, high, _SAMPLE_SIZE_COUNT).round())
    return sizes


@cache_result(max_entries=8)
def _compute_expected_errors(population: Population, basis: Basis) -> tuple[Vector, Matrix]:
    """Return the sample sizes and the exact expected errors, of shape (2, size_count).

    Row 0 is the training error. Row 1 is the validation error, NaN if the fit is undetermined.
    """
    sizes, test_inputs, sigma = (
        _get_sample_sizes(10, 500),
        get_fresh_samples(population).inputs,
        population.noise,
    )
    errors = []
    for size in sizes:
        report_progress()
        inputs, y = population.draw_training_rows(int(size))
        design, signal = build_design_matrix(inputs, y, basis), population.compute_signal(inputs)
        svd = compute_svd(design)
        components = compute_bias_variance(
            design,
            svd,
            np.zeros(1),
            signal,
            sigma,
            test_inputs,
            population.compute_signal(test_inputs),
        )
        is_determined = len(svd.singular_values) == basis.degree
        validation = np.sum(components) + sigma**2 if is_determined else np.nan
        errors.append((compute_expected_training_error(svd, signal, sigma), validation))
    return sizes, np.array(errors).T


@cache_result(max_entries=4)
def _compute_holdout_errors(data: Dataset, basis: Basis) -> tuple[Vector, Matrix]:
    """Return the sample sizes and the errors averaged over shuffles, of shape (2, size_count).

    Row 0 is the training error. Row 1 is the error on a held-out quarter of the rows, NaN if the
    fit is undetermined.
    """
    inputs, y = data.training
    test_count = len(y) // 4
    sizes = _get_sample_sizes(min(10, max(2, test_count)), len(y) - test_count)
    shuffle_count = _SHUFFLE_COUNT if len(y) <= 2000 else 1
    errors = np.zeros((2, len(sizes)))
    for shuffle in range(shuffle_count):
        order = create_random_stream(shuffle, "learning curve").permutation(len(y))
        for column, size in enumerate(sizes):
            report_progress((shuffle + column / len(sizes)) / shuffle_count)
            training_rows = order[test_count : test_count + int(size)]
            design = build_design_matrix(inputs[training_rows], y[training_rows], basis)
            svd = compute_svd(design)
            coefficients = compute_ridge_coefficients(svd, np.zeros(1))[0]
            if len(svd.singular_values) < basis.degree:
                errors[1, column] = np.nan
            for row, subset in enumerate((training_rows, order[:test_count])):
                errors[row, column] += np.mean(
                    (design.predict(coefficients, inputs[subset]) - y[subset]) ** 2
                )
    return sizes, errors / shuffle_count
