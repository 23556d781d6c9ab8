"""Cross-validation of two candidates, side by side."""

from typing import NamedTuple

import numpy as np

from regviz.analysis.cross_validation import (
    compute_fold_errors,
    describe_splits,
    get_current_fold_fits,
    get_current_tuning,
    get_fold_rounds,
    get_selected_split_index,
    get_split_settings,
    is_current_model_determined,
    list_splits,
    sort_test_rows_by_fold,
)
from regviz.analysis.fits import get_current_fit
from regviz.analysis.sweeps import describe_model_size, describe_value
from regviz.analysis.unavailable import UNDETERMINED
from regviz.figures.calculation.numbers import (
    MAX_ROW_COUNT,
    Selection,
    create_column,
    create_rows,
    get_column_style,
    get_shown_indices,
    join_equation,
    select_indices,
)
from regviz.figures.calculation.shared_lines import (
    create_feature_symbols,
    create_input_header,
    create_model_terms,
    zero_below_roundoff,
)
from regviz.figures.calculation.terms import (
    CalculationLine,
    Fraction,
    Link,
    Number,
    Prose,
    SquareRoot,
    TableTerm,
    Term,
    create_line,
)
from regviz.figures.highlights import RowHighlight
from regviz.i18n import create_message, format_subscript
from regviz.model.arrays import Matrix
from regviz.model.linalg.precision import require_finite
from regviz.model.validation.model_selection import summarize_fold_errors
from regviz.state.edits import set_hyperparameter
from regviz.state.scene import Scene

_MAX_HIGHLIGHTED_ROW_COUNT = 200


class _Candidate(NamedTuple):
    value: float
    scene: Scene  # with `value` as its hyperparameter
    name: Term


def build_cross_validation_lines(scene: Scene) -> list[CalculationLine]:
    candidates = [_create_candidate(scene, value) for value in _select_values(scene)]
    values = np.array([candidate.value for candidate in candidates])
    errors = require_finite(compute_fold_errors(scene.data, get_current_fold_fits(scene), values))
    splits = select_indices(len(errors), MAX_ROW_COUNT, get_selected_split_index(scene))
    targets = _get_split_targets(scene, splits)
    return [
        _build_fits_line(scene, candidates, splits, targets),
        _build_predictions_line(scene, candidates),
        _build_errors_line(candidates, errors, splits, targets),
        *_build_score_lines(candidates, errors),
    ]


def _select_values(scene: Scene) -> list[float]:
    """Return the current value and the one to compare it with, in ascending order.

    That is the first different value among the pinned models', the minimum, the
    one-standard-error choice, and the minimum's neighbors on the grid.
    """
    current, tuning = scene.get_hyperparameter_value(), get_current_tuning(scene)
    penalty, grid = scene.penalty, tuning.candidates.tolist()
    pinned = [
        pin.degree if penalty.tunes_degree else pin.penalty.lam
        for pin in reversed(scene.overlays.pins)
        if pin.penalty.family == penalty.family
        and (pin.degree <= grid[-1] if penalty.tunes_degree else pin.degree == scene.degree)
    ]
    indices = [tuning.best, tuning.one_se, tuning.best + 1, tuning.best - 1]
    others = [*pinned, *(grid[index] for index in indices if 0 <= index < len(grid))]
    return sorted([current, *[float(value) for value in others if value != current][:1]])


def _create_candidate(scene: Scene, value: float) -> _Candidate:
    name = (
        describe_model_size(scene.data, round(value))
        if scene.penalty.tunes_degree
        else describe_value(scene.penalty, value)
    )
    return _Candidate(value, set_hyperparameter(scene, value), Prose(name))


def _get_split_targets(scene: Scene, splits: Selection) -> list[RowHighlight]:
    """Return the held-out rows of each shown split."""
    rounds, all_splits = get_fold_rounds(scene.data, get_split_settings(scene)), list_splits(scene)
    dataset_rows, targets = np.flatnonzero(scene.data.in_training), []
    for round_index, fold in (all_splits[index] for index in get_shown_indices(splits)):
        rows = dataset_rows[rounds[round_index].get_test_mask(fold)]
        targets.append(RowHighlight(tuple(rows[:_MAX_HIGHLIGHTED_ROW_COUNT].tolist())))
    return targets


def _build_fits_line(
    scene: Scene, candidates: list[_Candidate], splits: Selection, targets: list[RowHighlight]
) -> CalculationLine:
    """Return each fold's model in the units of the features, since folds standardize apart."""
    all_splits, shown = list_splits(scene), get_shown_indices(splits)
    shown_splits = [all_splits[index] for index in shown]
    values = np.array([candidate.value for candidate in candidates])
    blocks = [
        fits.compute_raw_coefficients(np.array(folds), values)
        for round_index, fits in enumerate(get_current_fold_fits(scene))
        if (folds := [split.fold for split in shown_splits if split.round == round_index])
    ]
    models = np.concatenate(blocks)  # (splits, candidates, 1 + features)
    inputs, y = scene.data.training
    feature_count = max(candidate.scene.degree for candidate in candidates)
    basis = max(candidates, key=lambda candidate: candidate.scene.degree).scene.basis
    feature_sizes = np.append(1.0, np.abs(basis.expand_inputs(inputs)).max(axis=0))
    scales = np.abs(y).max() / np.where(feature_sizes > 0, feature_sizes, np.inf)
    models = zero_below_roundoff(models[..., : 1 + feature_count], scales)
    symbols = create_feature_symbols(scene.data, feature_count)
    columns: list[list[Term]] = [
        [Link(str(index + 1), target) for index, target in zip(shown, targets, strict=True)]
    ]
    for candidate_models in models.swapaxes(0, 1):
        columns.append(
            [
                tuple(create_model_terms(float(model[0]), model[1:], symbols, 2))
                for model in candidate_models
            ]
        )
    headers = (Prose(create_message("Fold")), *(candidate.name for candidate in candidates))
    return create_line(
        create_message("Fit without each fold ({splits})", splits=describe_splits(scene)),
        [TableTerm(headers, create_rows(splits, columns))],
    )


def _build_predictions_line(scene: Scene, candidates: list[_Candidate]) -> CalculationLine:
    """Return the held-out predictions of the selected split's round, in the order of the folds."""
    round_index, fold = list_splits(scene)[get_selected_split_index(scene)]
    folds = get_fold_rounds(scene.data, get_split_settings(scene))[round_index]
    order = sort_test_rows_by_fold(folds)
    first_in_fold = int(np.searchsorted(folds.row_folds[order], fold))
    selection = select_indices(len(order), MAX_ROW_COUNT, first_in_fold)
    rows = order[get_shown_indices(selection)]
    targets = [
        RowHighlight((row,)) for row in np.flatnonzero(scene.data.in_training)[rows].tolist()
    ]
    fit, fold_fits = get_current_fit(scene), get_current_fold_fits(scene)[round_index]
    predictions = [
        fit.zero_roundoff(fold_fits.predict_held_out(candidate.value)[rows])
        for candidate in candidates
    ]
    inputs, y = scene.data.training
    first_split = round_index * len(folds.test_folds) - folds.test_folds[0]
    style = get_column_style(np.concatenate(predictions).tolist())
    columns = [
        create_column(first_split + folds.row_folds[rows] + 1, targets),
        create_column(inputs[rows, scene.view.feature], targets),
        create_column(y[rows], targets),
        *(create_column(column, targets, style) for column in predictions),
    ]
    headers = (
        Prose(create_message("Fold")),
        create_input_header(scene),
        "y",
        *(candidate.name for candidate in candidates),
    )
    return create_line(
        create_message("Predict the held-out points"),
        [TableTerm(headers, create_rows(selection, columns))],
    )


def _build_errors_line(
    candidates: list[_Candidate], errors: Matrix, splits: Selection, targets: list[RowHighlight]
) -> CalculationLine:
    rows = []
    for candidate, column in zip(candidates, errors[get_shown_indices(splits)].T, strict=True):
        cells = iter(create_column(column, targets, "3"))
        rows.append((candidate.name, *("⋯" if index is None else next(cells) for index in splits)))
    headers = ("" if index is None else f"E{format_subscript(index + 1)}" for index in splits)
    return create_line(
        create_message("The mean squared error of each fold"),
        [TableTerm(("", *headers), tuple(rows))],
    )


def _build_score_lines(candidates: list[_Candidate], errors: Matrix) -> list[CalculationLine]:
    """Return the mean and, if there are several folds, its standard error."""
    k, scores = len(errors), summarize_fold_errors(errors, None, "first")
    means, standard_errors = [], []
    for index, candidate in enumerate(candidates):
        name: Term = (candidate.name, ":  ")
        if not is_current_model_determined(candidate.scene):
            means.append([name, Prose(UNDETERMINED)])
            standard_errors.append(means[-1])
            continue
        mean = float(scores.mean[index])
        error = float(zero_below_roundoff(scores.standard_error[index], mean))
        sum_fraction = Fraction(Number(k * mean), str(k))
        sd_fraction = Fraction(Number(error * k**0.5, "3"), SquareRoot(str(k)))
        means.append(join_equation((name, sum_fraction), Number(mean, "3")))
        standard_errors.append(join_equation((name, sd_fraction), Number(error, "2")))
    lines = [create_line(create_message("CV error: the mean of the fold errors"), *means)]
    if k > 1:
        label = create_message("Standard error: their standard deviation over √k")
        lines.append(create_line(label, *standard_errors))
    return lines
