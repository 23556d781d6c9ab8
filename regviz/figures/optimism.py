"""Selection bias: the optimism of the best CV score against the number of models tried."""

from typing import NamedTuple

import numpy as np

from regviz.analysis.fits import create_preset_action, get_design_matrix
from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.caching import cache_result
from regviz.figures.content import Axis, Figure
from regviz.figures.errors import create_labeled_curve
from regviz.figures.marks import Color, Label, Line, Mark, ReferenceLine, Scatter
from regviz.i18n import Message, create_message
from regviz.model.arrays import Indices, Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.resampling import resample_targets
from regviz.model.validation.nested_cv import (
    SUBSET_SIZE,
    compute_cv_errors,
    compute_nested_cv_errors,
    compute_selected_errors,
    compute_subset_errors,
    draw_random_subsets,
)
from regviz.state.dataset import Dataset, compute_padded_range
from regviz.state.scene import Scene

MAX_NESTED_FOLDS = 20  # the cost grows with the square of the fold count
TRIAL_COUNTS = np.array([1, 2, 5, 10, 20, 50, 100])
_PURE_NOISE_ACTION = create_preset_action(create_message("Try the data “Pure noise”"), "noise")


class OptimismResult(NamedTuple):
    """Errors for each number of configurations tried."""

    best_score: Vector
    nested: Vector
    test: Vector | None  # needs a population


def get_nested_fold_count(scene: Scene) -> int:
    """Return k for both the outer and the inner folds."""
    row_count = scene.data.training_count
    k = row_count if scene.cv.scheme == "leave-one-out" else scene.cv.k
    return min(k, row_count, MAX_NESTED_FOLDS)


def _find_data_error(scene: Scene) -> ResultUnavailableError | None:
    row_count, k = scene.data.training_count, get_nested_fold_count(scene)
    if scene.degree <= SUBSET_SIZE or row_count < 10:
        return ResultUnavailableError(
            create_message(
                "Trying subsets of three features needs at least four features and ten points."
            ),
            _PURE_NOISE_ACTION,
        )
    inner_training_count = row_count * (k - 1) // k * (k - 1) // k
    if inner_training_count <= SUBSET_SIZE:
        return ResultUnavailableError(
            create_message("The inner folds have too few points for three features. Raise k.")
        )
    return None


def is_nested_cv_shown(scene: Scene) -> bool:
    return "optimism" in scene.view.panels.get("cv", ()) and _find_data_error(scene) is None


def get_sample_scores(scene: Scene) -> OptimismResult:
    """Return the scores of one run of the experiment, on the scene's own targets."""
    if error := _find_data_error(scene):
        raise error
    k = get_nested_fold_count(scene)
    return _compute_sample_scores(scene.data, scene.basis, k, scene.simulation.seed)


def get_average_scores(scene: Scene) -> OptimismResult:
    """Return the scores averaged over the scene's number of resamples."""
    if error := _find_data_error(scene):
        raise error
    simulation, k = scene.simulation, get_nested_fold_count(scene)
    return get_optimism(scene.data, scene.basis, k, simulation.resample_count, simulation.seed)


def build_optimism_figure(scene: Scene) -> Figure:
    sample, average = get_sample_scores(scene), get_average_scores(scene)
    x = np.log10(TRIAL_COUNTS)
    marks: list[Mark] = [
        *create_labeled_curve(
            x, average.best_score, "validation", create_message("best CV score, average")
        ),
        *create_labeled_curve(x, average.nested, "ink", create_message("nested CV, average")),
    ]
    if average.test is not None:
        name = create_message("fresh test error, average")
        marks += create_labeled_curve(x, average.test, "truth", name, dashed=True)
    if population := scene.data.population:
        name = create_message("noise")
        marks.append(
            ReferenceLine(y=population.noise**2, color="muted", line_style="dot", label=name)
        )
    marks += _build_sample_marks(x, sample.best_score, "validation", create_message("this sample"))
    marks += _build_sample_marks(x, sample.nested, "ink", create_message("this sample"))
    plotted_errors = np.concatenate(
        [errors for errors in (*average, *sample[:2]) if errors is not None]
    )
    resample_count, k = scene.simulation.resample_count, get_nested_fold_count(scene)
    return Figure(
        Axis(create_message("Tries"), -0.08, 2.08, is_log=True),
        Axis(create_message("Mean squared error"), *compute_padded_range(plotted_errors, 0.15)),
        marks,
        subtitle=create_message(
            "{k}-fold · averages over {count} repeats with new noise", k=k, count=resample_count
        )
        if scene.data.population
        else create_message(
            "{k}-fold · averages over {count} repeats with new tries", k=k, count=resample_count
        ),
        action=None if scene.data.preset == "noise" else _PURE_NOISE_ACTION,
        caption=create_message(
            "A try is a fit to three random features. The winner of many won partly by luck; "
            "only data that took no part in the choice can tell."
        ),
    )


def _build_sample_marks(x: Vector, errors: Vector, color: Color, name: Message) -> list[Mark]:
    return [
        Line(x, errors, color, 1.0, "dot"),
        Scatter(x, errors, color, 6, hollow=True),
        Label(x[:0:-1], errors[:0:-1], name, color),
    ]


@cache_result(max_entries=2)
def _compute_sample_scores(data: Dataset, basis: Basis, k: int, seed: int) -> OptimismResult:
    subsets = draw_random_subsets(basis.degree, 1, int(TRIAL_COUNTS[-1]), seed)
    test_targets = get_fresh_samples(data.population, "test").y[None] if data.population else None
    return _score_subsets(data, basis, k, subsets, data.training.y[None], test_targets)


@cache_result(max_entries=2)
def get_optimism(
    data: Dataset, basis: Basis, k: int, repeat_count: int, seed: int
) -> OptimismResult:
    """Return scores averaged over repeats with new subsets and, given a population, new noise."""
    inputs, y = data.training
    subsets = draw_random_subsets(basis.degree, repeat_count, int(TRIAL_COUNTS[-1]), seed)
    targets, test_targets = np.broadcast_to(y, (repeat_count, len(y))), None
    if population := data.population:
        targets = resample_targets(
            population.compute_signal(inputs), population.noise, repeat_count, seed
        )
        test_signal = population.compute_signal(get_fresh_samples(population, "test").inputs)
        test_targets = resample_targets(test_signal, population.noise, repeat_count, seed + 1)
    return _score_subsets(data, basis, k, subsets, targets, test_targets)


def _score_subsets(
    data: Dataset,
    basis: Basis,
    k: int,
    subsets: Indices,
    targets: Matrix,
    test_targets: Matrix | None,
) -> OptimismResult:
    """Return the scores averaged over the rows of `targets`, one row for each repeat."""
    design, fold_keys = get_design_matrix(data, basis), data.fold_keys[data.in_training]
    scores = compute_cv_errors(design.x, targets, subsets, fold_keys % k)
    test_errors = None
    if data.population and test_targets is not None:
        test_x = design.transform(get_fresh_samples(data.population, "test").inputs)
        errors = compute_subset_errors(design.x, targets, subsets, test_x, test_targets)
        test_errors = compute_selected_errors(scores, errors, TRIAL_COUNTS)
    nested_errors = compute_nested_cv_errors(design.x, targets, subsets, fold_keys, k, TRIAL_COUNTS)
    return OptimismResult(
        compute_selected_errors(scores, scores, TRIAL_COUNTS), nested_errors, test_errors
    )
