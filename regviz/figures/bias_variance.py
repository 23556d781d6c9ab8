"""The expected error on new points, split into bias², variance and noise."""

from dataclasses import replace

import numpy as np

from regviz.analysis import fits, sweeps
from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.analysis.resampling import get_noise_sd
from regviz.caching import cache_result
from regviz.figures.content import Figure
from regviz.figures.errors import compute_error_axis_max, create_error_axis, create_labeled_curve
from regviz.figures.marks import Label, Mark, ReferenceLine
from regviz.figures.sweep_axis import (
    create_sweep,
)
from regviz.i18n import create_message
from regviz.model.arrays import Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.progress import report_progress
from regviz.model.resampling import BiasVariance, compute_bias_variance
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

_MAX_DEGREE_COUNT = 31


def build_bias_variance_figure(scene: Scene) -> Figure:
    data, sigma = scene.data, get_noise_sd(scene)
    fits.get_design_matrix(data, scene.basis)
    if scene.penalty.tunes_degree:
        max_degree = sweeps.get_max_plotted_degree(scene)
        x, components = _compute_bias_variance_by_degree(
            data, replace(scene.basis, degree=max_degree), sigma
        )
        sweep = create_sweep(scene, (0, max_degree))
    else:
        svd, log_range = fits.require_svd(scene), sweeps.get_axis_range(scene)
        x = sweeps.get_log_grid(log_range)
        design = fits.get_design_matrix(data, scene.basis)
        components = compute_bias_variance(design, svd, 10**x, *_get_evaluation_inputs(data, sigma))
        sweep = create_sweep(scene, log_range)
    marks: list[Mark] = [
        sweep.cursor,
        ReferenceLine(y=sigma**2, color="muted", line_style="dot"),
        *create_labeled_curve(x, components.variance, "variance", create_message("variance")),
    ]
    if data.population:
        total = components.squared_bias + components.variance + sigma**2
        marks += create_labeled_curve(
            x, components.squared_bias, "bias", create_message("bias²"), dashed=True
        )
        marks += create_labeled_curve(x, total, "validation", create_message("total"))
        y_max = compute_error_axis_max(total[scene.model.hyperparameter.simplest_index])
        subtitle = create_message("Exact means over all resamples: same x, new noise")
    else:
        y_max = 3 * sigma**2 or 1.0
        subtitle = create_message(
            "Bias needs the true curve. y is perturbed by σ = {sigma}", sigma=sigma
        )
    marks.append(Label(x, np.full(len(x), sigma**2), create_message("noise"), "muted"))
    return Figure(
        sweep.axis,
        create_error_axis(y_max),
        marks,
        subtitle=subtitle,
        caption=create_message(
            "Bias is how far the average fit is from the truth. Variance is how much the fit "
            "changes from sample to sample."
        ),
        scrub=sweep.scrub,
    )


def _get_evaluation_inputs(data: Dataset, sigma: float) -> tuple[Vector, float, Matrix, Vector]:
    """Return the training signal, `sigma`, the test inputs and the test signal."""
    inputs, y = data.training
    if population := data.population:
        test_inputs = get_fresh_samples(population).inputs
        return (
            population.compute_signal(inputs),
            sigma,
            test_inputs,
            population.compute_signal(test_inputs),
        )
    test_inputs = (
        np.linspace(inputs.min(axis=0), inputs.max(axis=0), 100) if data.is_polynomial else inputs
    )
    return y, sigma, test_inputs, np.zeros(len(test_inputs))


@cache_result(max_entries=2)
def _compute_bias_variance_by_degree(
    data: Dataset, basis: Basis, sigma: float
) -> tuple[Vector, BiasVariance]:
    degrees = np.unique(np.linspace(0, basis.degree, _MAX_DEGREE_COUNT).round())
    evaluation_inputs, results = _get_evaluation_inputs(data, sigma), []
    for index, degree in enumerate(degrees):
        report_progress(index / len(degrees))
        design = build_design_matrix(*data.training, replace(basis, degree=int(degree)))
        results.append(
            compute_bias_variance(design, compute_svd(design), np.zeros(1), *evaluation_inputs)
        )
    return degrees, BiasVariance(*np.array(results)[:, :, 0].T)
