"""The diagram of the CV splits, and the table of held-out predictions."""

from typing import NamedTuple

import numpy as np

from regviz.analysis.cross_validation import (
    compute_cv_error,
    count_splits,
    describe_splits,
    get_current_fold_fits,
    get_fold_rounds,
    get_selected_split_index,
    get_split_settings,
    list_splits,
    sort_test_rows_by_fold,
)
from regviz.analysis.fits import get_current_fit
from regviz.analysis.unavailable import UNDETERMINED, get_error_value
from regviz.caching import cache_result
from regviz.figures.content import Axis, Figure, Table
from regviz.figures.marks import Color, Line, Mark, Rectangles, get_series_color
from regviz.figures.optimism import get_nested_fold_count, is_nested_cv_shown
from regviz.i18n import Text, create_formula, create_message, create_number_message, join_messages
from regviz.model.arrays import Indices
from regviz.model.validation.nested_cv import assign_inner_folds
from regviz.state.dataset import Dataset
from regviz.state.edits import with_cv
from regviz.state.scene import Scene

_SPLITS_PER_PAGE = 30
_MAX_COLUMN_COUNT = 120


class _SplitRow(NamedTuple):
    """One split. Its masks are `bytes` so that the row can be a cache key."""

    train: bytes
    test: bytes
    color: Color


def get_first_listed_split(scene: Scene) -> int:
    """Return the index of the first split on the page that contains the selected split."""
    return get_selected_split_index(scene) // _SPLITS_PER_PAGE * _SPLITS_PER_PAGE


def build_folds_figure(scene: Scene) -> Figure:
    if is_nested_cv_shown(scene):
        return _build_nested_cv_figure(scene)
    splits, selected_index = list_splits(scene), get_selected_split_index(scene)
    rounds = get_fold_rounds(scene.data, get_split_settings(scene))
    first_index = get_first_listed_split(scene)
    page_splits, columns = (
        splits[first_index : first_index + _SPLITS_PER_PAGE],
        _get_column_indices(scene.data),
    )
    rows = tuple(
        _SplitRow(
            rounds[round_index].get_train_mask(fold)[columns].tobytes(),
            rounds[round_index].get_test_mask(fold)[columns].tobytes(),
            get_series_color(fold),
        )
        for round_index, fold in page_splits
    )
    return _build_split_diagram(
        scene,
        _build_diagram_marks(rows, selected_index - first_index),
        tuple(str(first_index + row_index + 1) for row_index in range(len(page_splits))),
        join_messages(" · ", [describe_splits(scene), create_message("coloured: held out")]),
        first_index,
        len(page_splits),
    )


def build_held_out_table(scene: Scene) -> Table:
    data, fit = scene.data, get_current_fit(scene)
    round_index, fold = list_splits(scene)[get_selected_split_index(scene)]
    folds = get_fold_rounds(data, get_split_settings(scene))[round_index]
    error = get_error_value(compute_cv_error, scene)
    predicted = fit.zero_roundoff(
        get_current_fold_fits(scene)[round_index].predict_held_out(scene.get_hyperparameter_value())
    )
    order = sort_test_rows_by_fold(folds)
    inputs, y = data.training
    first_split = round_index * len(folds.test_folds) - folds.test_folds[0]
    # Use fixed decimals to align the column, with four significant digits for the largest |y|.
    magnitude = np.floor(np.log10(np.abs(y).max() or 1.0))
    number_format = f".{max(3 - int(magnitude), 0)}" if -4 < magnitude < 7 else ""

    def get_row(position: int) -> tuple[Text, ...]:
        i = order[position]
        return (
            str(first_split + folds.row_folds[i] + 1),
            create_number_message(inputs[i, scene.view.feature]),
            create_number_message(y[i], number_format),
            create_number_message(predicted[i], number_format),
        )

    def select_row(scene: Scene, position: int) -> Scene:
        return with_cv(scene, fold=int(first_split + folds.row_folds[order[position]]))

    return Table(
        (
            create_message("Fold"),
            data.get_input_label(scene.view.feature),
            create_message("Actual"),
            create_message("Predicted"),
        ),
        len(order),
        get_row,
        (create_message("CV error"), create_formula("{error:3}", error=error)),
        range(*np.searchsorted(folds.row_folds[order], [fold, fold + 1])),
        select_row,
        subtitle=create_message("Folds that cannot determine the model use the minimum-norm fit")
        if error is UNDETERMINED
        else None,
        caption=create_message("Each prediction comes from a fit that never saw that point."),
    )


def _build_nested_cv_figure(scene: Scene) -> Figure:
    fold_keys = scene.data.fold_keys[scene.data.in_training]
    k = get_nested_fold_count(scene)
    columns, selected_index = _get_column_indices(scene.data), min(scene.cv.fold, k - 1)
    rows = []
    for fold in range(k):
        is_test = (fold_keys % k == fold)[columns]
        rows.append(_SplitRow((~is_test).tobytes(), is_test.tobytes(), get_series_color(fold)))
    rows.append(_SplitRow(b"", b"", "faint"))
    is_outer_training = fold_keys % k != selected_index
    inner_folds = np.full(len(fold_keys), -1)
    inner_folds[is_outer_training] = assign_inner_folds(fold_keys[is_outer_training], k)
    inner_count = min(k, int(is_outer_training.sum()))
    for fold in range(inner_count):
        is_test = (inner_folds == fold)[columns]
        rows.append(
            _SplitRow(
                (is_outer_training[columns] & ~is_test).tobytes(), is_test.tobytes(), "validation"
            )
        )
    row_labels: tuple[Text, ...] = (
        *(create_message("outer {i}", i=i + 1) for i in range(k)),
        "",
        *(create_message("inner {i}", i=i + 1) for i in range(inner_count)),
    )
    subtitle = create_message("Nested: the inner folds choose, the outer fold scores")
    return _build_split_diagram(
        scene, _build_diagram_marks(tuple(rows), selected_index), row_labels, subtitle, 0, k
    )


def _build_split_diagram(
    scene: Scene,
    marks: tuple[Mark, ...],
    row_labels: tuple[Text, ...],
    subtitle: Text,
    first_index: int,
    split_count: int,
) -> Figure:
    column_count = len(_get_column_indices(scene.data))
    if column_count < scene.data.training_count:
        label = create_message(
            "A sample of the points, in order of {x}", x=scene.data.get_input_label(0)
        )
    else:
        label = create_message("Points, in order of {x}", x=scene.data.get_input_label(0))
    padding_row_count = max(0, 3 - len(row_labels))
    return Figure(
        Axis(label, -0.01 * column_count, 1.01 * column_count, tick_labels=()),
        Axis("", len(row_labels) - 0.4 + padding_row_count, -0.6, tick_labels=row_labels),
        (),
        marks,
        subtitle=subtitle,
        caption=create_message(
            "Each row is one split: fit on the grey points, test on the coloured ones."
        ),
        scrub=lambda scene, _x, y: with_cv(
            scene, fold=first_index + min(max(round(y), 0), split_count - 1)
        ),
        step_selection=lambda scene, x, y: with_cv(
            scene, fold=(get_selected_split_index(scene) + x - y) % count_splits(scene)
        ),
    )


@cache_result(max_entries=2)
def _get_column_indices(data: Dataset) -> Indices:
    order = np.argsort(data.training.inputs[:, 0], kind="stable")
    return order[:: -(-len(order) // _MAX_COLUMN_COUNT)]


@cache_result(max_entries=1)
def _build_diagram_marks(rows: tuple[_SplitRow, ...], selected_index: int) -> tuple[Mark, ...]:
    rectangles = [
        rectangle
        for row_index, row in enumerate(rows)
        for rectangle in _build_row_marks(row_index, row)
    ]
    return *rectangles, _build_selection_outline(selected_index, len(rows[0].test))


def _build_row_marks(row_index: int, row: _SplitRow) -> list[Mark]:
    gap = 0.05 if len(row.test) <= 40 else 0.0
    marks: list[Mark] = []
    for mask, fill in ((row.train, "faint"), (row.test, row.color)):
        cells = np.frombuffer(mask, dtype=bool)
        left = np.flatnonzero(cells)
        right = left + 1
        if not gap:  # merge adjacent cells into one rectangle
            edges = np.flatnonzero(np.diff(cells, prepend=False, append=False))
            left, right = edges[::2], edges[1::2]
        marks.append(Rectangles(left + gap, row_index - 0.36, right - gap, row_index + 0.36, fill))
    return marks


def _build_selection_outline(row_index: int, column_count: int) -> Line:
    left, right = -0.004 * column_count, 1.004 * column_count
    top, bottom = row_index - 0.47, row_index + 0.47
    return Line([left, right, right, left, left], [top, top, bottom, bottom, top], "cursor", 1.5)
