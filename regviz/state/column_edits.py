"""Edits that choose a scene's features and target among all columns of its table.

A column is identified by its position in the table, which these edits do not change.
"""

import math
from collections.abc import Iterable, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regviz.caching import cache_result
from regviz.i18n import Text, UserError, create_message, translate_text
from regviz.model.arrays import Mask, Matrix
from regviz.state.dataset import HELD_OUT, Dataset, create_dataset
from regviz.state.edits import (
    assign_folds,
    reset_feature_settings,
    with_cv,
    with_simulation,
    with_view,
)
from regviz.state.initial_lambda import reset_lasso_lambda
from regviz.state.point_edits import check_dataset_size
from regviz.state.presets import get_default_feature, get_default_pair
from regviz.state.scene import Scene
from regviz.state.unused_data import UnusedData


class TableColumn(NamedTuple):
    position: int
    label: Text
    is_feature: bool
    is_target: bool


def list_table_columns(data: Dataset) -> list[TableColumn]:
    """Return the used and unused columns in the order of the table."""
    unused, input_count = _get_unused_data(data), len(data.names)
    labels = [
        *map(data.get_input_label, range(input_count)),
        *map(data.get_column_label, (data.target, *unused.names)),
    ]
    return sorted(
        TableColumn(position, labels[index], index < input_count, index == input_count)
        for index, position in enumerate(unused.column_positions)
    )


class FeatureChoice(NamedTuple):
    """A column that can be a feature, or all the indicators of one categorical column."""

    positions: tuple[int, ...]
    label: Text
    is_used: bool


def list_feature_choices(data: Dataset) -> list[FeatureChoice]:
    """Return the columns other than the target, in the order of the table."""
    categories, groups = _find_categories(data), dict[str | int, list[TableColumn]]()
    for column in list_table_columns(data):
        if not column.is_target:
            groups.setdefault(categories.get(column.position, column.position), []).append(column)
    return [
        FeatureChoice(
            tuple(column.position for column in columns),
            str(key) if len(columns) > 1 else columns[0].label,
            any(column.is_feature for column in columns),
        )
        for key, columns in groups.items()
    ]


@cache_result(max_entries=2)
def _find_categories(data: Dataset) -> dict[int, str]:
    """Return the categorical column's name for the position of each `column: level` indicator."""
    unused, input_count = _get_unused_data(data), len(data.names)
    categories = {}
    for index, name in enumerate((*data.names, data.target, *unused.names)):
        if index < input_count:
            is_indicator = data.is_indicator(index)
        elif is_indicator := index > input_count and ": " in name:
            values = unused.values[:, index - input_count - 1]
            is_indicator = bool((np.isin(values, (0, 1)) | np.isnan(values)).all())
        if is_indicator:
            categories[unused.column_positions[index]] = name.rpartition(": ")[0]
    return categories


def can_choose_columns(scene: Scene) -> bool:
    """A synthetic data set's true function needs all of its columns."""
    data = scene.data
    has_choice = data.preset is None or len(data.names) > 1 or data.unused is not None
    return data.population is None and has_choice and len(data.y) > 0


def set_features_used(scene: Scene, positions: Iterable[int], is_used: bool) -> Scene:
    features, target = _get_roles(scene.data)
    features = features.union(positions) - {target} if is_used else features.difference(positions)
    if not features:
        raise UserError(create_message("A fit needs at least one feature."))
    return _set_columns(scene, features, target)


def set_target(scene: Scene, position: int) -> Scene:
    """Fit the column at `position`. If it was a feature, the previous target replaces it."""
    features, target = _get_roles(scene.data)
    if position in features:
        features = features - {position} | {target}
    return _set_columns(scene, features, position)


def _get_unused_data(data: Dataset) -> UnusedData:
    return data.unused or UnusedData.from_shape(*data.inputs.shape)


def _get_roles(data: Dataset) -> tuple[set[int], int]:
    positions, input_count = _get_unused_data(data).column_positions, len(data.names)
    return set(positions[:input_count]), positions[input_count]


def _set_columns(scene: Scene, features: Set[int], target: int) -> Scene:
    old = scene.data
    if (features, target) == _get_roles(old):
        return scene
    data, has_same_rows = _select_columns(old, features, target)
    old_positions = _get_unused_data(old).column_positions
    plotted = old_positions[scene.view.feature]
    scene = reset_feature_settings(replace(scene, data=data))
    scene = with_simulation(scene, z=None, step=None)
    if target != old_positions[len(old.names)]:
        scene = reset_lasso_lambda(with_simulation(scene, sigma=None, assumed_noise_sd=None))
    scene = with_view(
        scene,
        feature=sorted(features).index(plotted)
        if plotted in features
        else get_default_feature(data),
        pair=get_default_pair(data),
        selected_direction=None,
    )
    if has_same_rows:
        return scene
    return assign_folds(with_cv(with_view(scene, selected_row=None), fold=0, previous_seeds=()))


def _select_columns(old: Dataset, features: Set[int], target: int) -> tuple[Dataset, bool]:
    """Return the data set of the given columns, and whether it has the rows of `old`."""
    unused, input_count = _get_unused_data(old), len(old.names)
    offsets = unused.incomplete_offsets
    values = np.column_stack([old.inputs, old.y, unused.values])
    values = np.insert(values, offsets, unused.incomplete_rows, axis=0)
    is_held_out = np.insert(~old.in_training, offsets, unused.incomplete_held_out)
    was_used = np.insert(np.ones(len(old.y), dtype=bool), offsets, False)

    others = sorted(set(unused.column_positions) - features - {target})
    positions = (*sorted(features), target, *others)
    indices = [unused.column_positions.index(position) for position in positions]
    names, factors = [], []
    for new_index, index in enumerate(indices):
        name = (*old.names, old.target, *unused.names)[index]
        factor = old.unit_factors[index] if old.unit_factors and index < input_count else 1.0
        if new_index < len(features):
            factors.append(factor)
        elif not math.isclose(factor, 1):  # only an input has a unit factor
            name = translate_text(old.get_input_label(index), "en")
        names.append(name)
    data = split_table(values[:, indices], names, positions, len(features), is_held_out)
    has_same_rows = np.array_equal(_find_complete_rows(values[:, indices], len(features)), was_used)
    data = replace(
        data,
        fold_keys=old.fold_keys if has_same_rows else data.fold_keys,
        preset=old.preset,
        title=old.title,
        unit_factors=tuple(factors) if old.unit_factors else (),
        basis_kind=old.basis_kind,
        source_id=old.source_id,
    )
    return data, has_same_rows


def split_table(
    values: Matrix,
    names: list[str],
    positions: tuple[int, ...],
    input_count: int,
    is_held_out: Mask,
) -> Dataset:
    """Return the data set of the complete rows. The columns are inputs, target, then unused."""
    is_complete = _find_complete_rows(values, input_count)
    if not is_complete.any():
        raise UserError(create_message("No row has a value in all of those columns."))
    check_dataset_size(int(is_complete.sum()), input_count)
    rows, is_training = values[is_complete], ~is_held_out[is_complete]
    data = create_dataset(
        rows[:, :input_count].copy(),
        rows[:, input_count].copy(),
        tuple(names[:input_count]),
        names[input_count],
    )
    unused = UnusedData(
        tuple(names[input_count + 1 :]),
        rows[:, input_count + 1 :].copy(),
        positions,
        values[~is_complete],
        np.cumsum(is_complete)[~is_complete],
        is_held_out[~is_complete],
    )
    fold_keys = np.where(is_training, np.cumsum(is_training) - 1, HELD_OUT)
    return replace(data, fold_keys=fold_keys, unused=unused)


def _find_complete_rows(values: Matrix, input_count: int) -> Mask:
    is_complete: Mask = ~np.isnan(values[:, : input_count + 1]).any(axis=1)
    return is_complete
