"""The scene's cross-validation: its splits, candidate values, scores and selections."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from regviz.analysis.fits import (
    get_design_matrix,
    zero_roundoff_errors,
)
from regviz.analysis.sweeps import (
    get_default_range,
    get_max_plotted_degree,
    round_lambda,
)
from regviz.analysis.unavailable import PRECISION_MESSAGE, ResultUnavailableError, UndeterminedError
from regviz.caching import cache_result
from regviz.i18n import Message, create_message, create_plural_message
from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.families.hyperparameter import AxisRange, Hyperparameter
from regviz.model.families.least_squares import LeastSquaresFamily
from regviz.model.families.protocol import ModelFamily
from regviz.model.validation import folds
from regviz.model.validation.cross_validation import FoldFits, fit_folds
from regviz.model.validation.model_selection import CVScores, summarize_fold_errors
from regviz.state.dataset import Dataset
from regviz.state.edits import set_hyperparameter
from regviz.state.scene import Scene, SplitScheme

REPEAT_COUNT = 3
MAX_FOLDS = 500
CHAPTER_GRID = 10.0 ** np.arange(-3, 4)


class SplitSettings(NamedTuple):
    """The settings that assign rows to folds."""

    scheme: SplitScheme
    k: int
    seed: int = 0  # of the later rounds of a repeated scheme
    previous_seed: int | None = None  # an earlier shuffle's seed, which overrides the fold keys


class Split(NamedTuple):
    round: int
    fold: int


@dataclass(frozen=True, eq=False)
class TuningResult:
    """Every candidate's cross-validation score, and the minimum and one-SE selections."""

    candidates: Vector
    scores: CVScores
    determined: Mask

    @property
    def best(self) -> int:
        if self.scores.best_index is None:
            raise ResultUnavailableError(PRECISION_MESSAGE)
        return self.scores.best_index

    @property
    def one_se(self) -> int:
        return self.best if self.scores.one_se_index is None else self.scores.one_se_index


def get_split_settings(scene: Scene) -> SplitSettings:
    cv, row_count = scene.cv, scene.data.training_count
    get_design_matrix(scene.data, scene.basis)
    if row_count < 2:
        raise ResultUnavailableError(
            create_message("Cross-validation needs at least two points. Add another.")
        )
    if (k := _get_effective_k(scene)) > MAX_FOLDS:
        raise ResultUnavailableError(
            create_message(
                "That would be {k} folds, and the limit is {limit}. Use k-fold with fewer.",
                k=k,
                limit=MAX_FOLDS,
            )
        )
    return SplitSettings(cv.scheme, k, cv.seed if cv.scheme == "repeated" else 0)


def describe_splits(scene: Scene) -> Message:
    """Describe the splits, and mention it if k is lower than requested."""
    scheme, k, *_ = get_split_settings(scene)
    if scheme == "leave-one-out":
        return create_message("leave-one-out")
    if k < scene.cv.k:
        return create_message("too few points for k = {asked}, so k = {k}", asked=scene.cv.k, k=k)
    if scheme == "hold-out":
        return create_message("one part in {k} held out", k=k)
    if scheme == "time-ordered":
        return create_plural_message(
            "{count} split in order of x", "{count} splits in order of x", k
        )
    if scheme == "repeated":
        return create_message("{k}-fold, {repeats} times", k=k, repeats=REPEAT_COUNT)
    return create_message("{k}-fold", k=k)


@cache_result(max_entries=16)
def get_fold_rounds(data: Dataset, settings: SplitSettings) -> tuple[folds.Folds, ...]:
    """Return the partitions of the training rows: one, unless the scheme is repeated."""
    scheme, k, seed, previous_seed = settings
    row_count = data.training_count
    if scheme == "leave-one-out" or (scheme == "k-fold" and k == row_count):
        return (folds.split_leave_one_out(row_count),)
    if scheme == "time-ordered":
        return (folds.split_time_ordered(data.training.inputs[:, 0], k),)
    fold_keys = (
        data.fold_keys[data.in_training]
        if previous_seed is None
        else folds.generate_fold_keys(row_count, k, previous_seed)
    )
    if scheme == "hold-out":
        return (folds.split_hold_out(fold_keys, k),)
    later_rounds = range(1, REPEAT_COUNT if scheme == "repeated" else 1)
    keys_by_round = [
        fold_keys,
        *(
            folds.generate_fold_keys(row_count, k, seed + 1_000_003 * index)
            for index in later_rounds
        ),
    ]
    return tuple(folds.split_k_fold(keys, k) for keys in keys_by_round)


def list_splits(scene: Scene) -> list[Split]:
    rounds = get_fold_rounds(scene.data, get_split_settings(scene))
    return [
        Split(index, fold)
        for index, partition in enumerate(rounds)
        for fold in partition.test_folds
    ]


@cache_result(max_entries=1)
def sort_test_rows_by_fold(partition: folds.Folds) -> Indices:
    """Return the indices of the rows that are in any test fold, sorted by fold."""
    order = np.argsort(partition.row_folds, kind="stable")
    return order[np.isin(partition.row_folds[order], partition.test_folds, kind="table")]


def count_splits(scene: Scene) -> int:
    """Return how many splits there are, without computing them."""
    if scene.cv.scheme == "hold-out":
        return 1
    return max(_get_effective_k(scene), 1) * (REPEAT_COUNT if scene.cv.scheme == "repeated" else 1)


def _get_effective_k(scene: Scene) -> int:
    cv, row_count = scene.cv, scene.data.training_count
    return (
        row_count
        if cv.scheme == "leave-one-out"
        else min(cv.k, row_count - (cv.scheme == "time-ordered"))
    )


def get_selected_split_index(scene: Scene) -> int:
    return min(scene.cv.fold, count_splits(scene) - 1)


@cache_result(max_entries=16)
def get_fold_fits(
    data: Dataset,
    basis: Basis,
    settings: SplitSettings,
    family: ModelFamily,
    min_value: float = 0.0,
) -> tuple[FoldFits, ...]:
    """Return each round's fitted folds. The solver may skip values below `min_value`."""
    rounds = get_fold_rounds(data, settings)
    design = get_design_matrix(data, basis) if rounds[0].is_leave_one_out else None
    return tuple(
        fit_folds(family, *data.training, basis, partition, min_value, design)
        for partition in rounds
    )


def compute_fold_errors(data: Dataset, fits: tuple[FoldFits, ...], candidates: Vector) -> Matrix:
    return zero_roundoff_errors(
        np.vstack([round_fits.compute_errors(candidates) for round_fits in fits]), data.training.y
    )


def get_tuned_basis(scene: Scene) -> Basis:
    """Return the basis that contains every candidate of the current hyperparameter."""
    if scene.penalty.tunes_degree:
        return replace(scene.basis, degree=get_max_plotted_degree(scene))
    return scene.basis


def get_current_fold_fits(scene: Scene) -> tuple[FoldFits, ...]:
    return get_fold_fits(
        scene.data, get_tuned_basis(scene), get_split_settings(scene), scene.penalty.family
    )


def is_current_model_determined(scene: Scene) -> bool:
    """Return False if the training rows of some fold admit many fits of the current model."""
    penalty = scene.penalty
    family, value = penalty.family, scene.get_hyperparameter_value()
    if penalty.is_least_squares:
        family, value = LeastSquaresFamily(), float(scene.degree)
    fits = get_fold_fits(scene.data, get_tuned_basis(scene), get_split_settings(scene), family)
    return all(round_fits.is_determined(np.array([value]))[0] for round_fits in fits)


def compute_cv_error(scene: Scene) -> float:
    """Return the current model's cross-validation error, or raise `UndeterminedError`."""
    if not is_current_model_determined(scene):
        raise UndeterminedError
    candidate = np.array([scene.get_hyperparameter_value()])
    error = float(compute_fold_errors(scene.data, get_current_fold_fits(scene), candidate).mean())
    if not np.isfinite(error):
        raise ResultUnavailableError(PRECISION_MESSAGE)
    return error


@cache_result(max_entries=24)
def get_tuning(
    data: Dataset,
    basis: Basis,
    settings: SplitSettings,
    family: ModelFamily,
    chapter_grid: bool = False,
) -> TuningResult:
    hyperparameter = family.hyperparameter
    if chapter_grid and not hyperparameter.is_integer:
        candidates = CHAPTER_GRID
    else:
        candidates = _build_candidates(hyperparameter, get_default_range(data, basis, family))
    fits = get_fold_fits(data, basis, settings, family)
    determined = np.logical_and.reduce(
        [round_fits.is_determined(candidates) for round_fits in fits]
    )
    errors = compute_fold_errors(data, fits, candidates)
    scores = summarize_fold_errors(errors, determined, hyperparameter.simplest_end)
    return TuningResult(candidates, scores, determined)


def get_current_tuning(
    scene: Scene, family: ModelFamily | None = None, previous_seed: int | None = None
) -> TuningResult:
    """Return the scene's tuning, or that of another family or an earlier shuffle."""
    settings = get_split_settings(scene)._replace(previous_seed=previous_seed)
    basis = get_tuned_basis(scene) if family is None else scene.basis
    family = family or scene.penalty.family
    return get_tuning(scene.data, basis, settings, family, scene.cv.grid == "chapter")


def apply_cv_selection(scene: Scene, one_se: bool) -> Scene:
    """Set the hyperparameter to the minimum's value, or to the one-standard-error rule's."""
    tuning = get_current_tuning(scene)
    value = float(tuning.candidates[tuning.one_se if one_se else tuning.best])
    return set_hyperparameter(scene, value)


@cache_result(max_entries=8)
def _build_candidates(hyperparameter: Hyperparameter, axis_range: AxisRange) -> Vector:
    grid = hyperparameter.build_grid(axis_range)
    return grid if hyperparameter.is_integer else np.array([round_lambda(lam) for lam in grid])
