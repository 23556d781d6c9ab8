"""Edits of a scene's points and columns. Each returns a new scene."""

from dataclasses import replace

import numpy as np

from regviz.i18n import UserError, create_message
from regviz.model.arrays import Indices, Vector
from regviz.model.randomness import create_random_stream
from regviz.state.dataset import HELD_OUT, MAX_CELLS, MAX_FEATURES, MAX_ROWS
from regviz.state.edits import (
    assign_folds,
    reset_feature_settings,
    reset_zoom,
    validate_magnitude,
    with_data,
    with_overlays,
    with_view,
)
from regviz.state.scene import Scene


def add_point(scene: Scene, x: float, y: float) -> Scene:
    """Add and select a point. Other inputs take their means, and indicators are 0."""
    data = scene.data
    check_dataset_size(len(data.y) + 1, len(data.names))
    row = data.inputs.mean(axis=0) if len(data.y) else np.zeros(len(data.names))
    row[[column for column in range(len(row)) if data.is_indicator(column)]] = 0
    feature = scene.view.feature
    if data.is_indicator(feature):
        one = data.unit_factors[feature] if data.unit_factors else 1.0
        x = one if x > one / 2 else 0.0
    row[feature] = validate_magnitude(x)
    scene = with_data(
        scene,
        inputs=np.vstack([data.inputs, row]),
        y=np.append(data.y, validate_magnitude(y)),
        fold_keys=np.append(data.fold_keys, data.training_count),
        unused=data.unused and data.unused.append_row(),
    )
    return with_view(scene, selected_row=len(data.y))


def move_point(scene: Scene, row: int, x: float, y: float) -> Scene:
    """Move a point on the data plot. Against an indicator, only its y changes."""
    feature, values = scene.view.feature, {len(scene.data.names): y}
    return set_cells(
        scene, row, values if scene.data.is_indicator(feature) else values | {feature: x}
    )


def set_cells(scene: Scene, row: int, values: dict[int, float]) -> Scene:
    """Set values of one row by column; the column after the last input is y."""
    inputs, y = scene.data.inputs, scene.data.y
    for column, value in values.items():
        if column == inputs.shape[1]:
            if y[row] != value:
                y = y.copy()
                y[row] = validate_magnitude(value)
        elif inputs[row, column] != value:
            inputs = inputs.copy()
            inputs[row, column] = validate_magnitude(value)
    if inputs is scene.data.inputs and y is scene.data.y:
        return scene
    return with_data(scene, inputs=inputs, y=y)


def delete_point(scene: Scene, row: int) -> Scene:
    data = scene.data
    scene = with_data(
        scene,
        inputs=np.delete(data.inputs, row, axis=0),
        y=np.delete(data.y, row),
        fold_keys=np.delete(_remove_from_folds(data.fold_keys, row), row),
        unused=data.unused and data.unused.delete_row(row),
    )
    remaining_count = len(data.y) - 1
    was_selected = scene.view.selected_row == row and remaining_count
    return with_view(scene, selected_row=min(row, remaining_count - 1) if was_selected else None)


def delete_all_points(scene: Scene) -> Scene:
    """Delete every row, and keep the axis limits, the population and the model."""
    data = scene.data
    if not len(data.y):
        return scene
    scene = with_data(
        scene, inputs=data.inputs[:0], y=data.y[:0], fold_keys=data.fold_keys[:0], unused=None
    )
    return with_view(scene, selected_row=None)


def toggle_held_out(scene: Scene, row: int) -> Scene:
    fold_keys = _remove_from_folds(scene.data.fold_keys, row)
    if not scene.data.in_training[row]:
        fold_keys[row] = scene.data.training_count
    return with_data(scene, fold_keys=fold_keys)


def hold_out_fraction(scene: Scene, fraction: float) -> Scene:
    """Hold out a random `fraction` of the rows, replacing the previous selection."""
    row_count = len(scene.data.y)
    fold_keys = np.zeros(row_count, dtype=np.intp)
    fold_keys[
        create_random_stream(scene.cv.seed, "held out").permutation(row_count)[
            : round(fraction * row_count)
        ]
    ] = HELD_OUT
    return assign_folds(with_data(scene, fold_keys=fold_keys))


def add_to_y(scene: Scene, amounts: Vector) -> Scene:
    """Add `amounts`, of shape (row_count,), to y. The population is unchanged."""
    y = scene.data.y + amounts
    validate_magnitude(np.abs(y).max(initial=0))
    return with_data(scene, y=y)


def shift_y(scene: Scene, amount: float) -> Scene:
    """Add `amount` to y and to the population's intercept, and extend the axis limits."""
    limits, population = scene.data.axis_limits, scene.data.population
    unused, target = scene.data.unused, len(scene.data.names)
    return with_data(
        add_to_y(scene, np.full(len(scene.data.y), amount)),
        axis_limits=(*limits[:2], limits[2] + min(amount, 0), limits[3] + max(amount, 0)),
        population=population and replace(population, intercept=population.intercept + amount),
        unused=unused and unused.transform_column(target, lambda y: _validate_values(y + amount)),
    )


def change_unit(scene: Scene, factor: float) -> Scene:
    """Multiply the plotted input by `factor`, such as 1000 for meters to millimeters."""
    data, column = scene.data, scene.view.feature
    factors = np.ones(len(data.names))
    factors[column] = factor
    inputs = data.inputs * factors
    validate_magnitude(np.abs(inputs).max(initial=0))
    first_factor = float(factors[0])
    population = data.population
    units = population and tuple((factors * population.units).tolist())
    # An explicit `scale` is kept: rescaling it too would leave u unchanged.
    scene = with_data(
        scene,
        inputs=inputs,
        loaded_range=(data.loaded_range[0] * first_factor, data.loaded_range[1] * first_factor),
        center=data.center and data.center * first_factor,
        axis_limits=(
            data.axis_limits[0] * first_factor,
            data.axis_limits[1] * first_factor,
            *data.axis_limits[2:],
        ),
        population=population and replace(population, units=units or ()),
        unit_factors=tuple((factors * (data.unit_factors or 1.0)).tolist()),
        unused=data.unused
        and data.unused.transform_column(column, lambda x: _validate_values(x * factor)),
    )
    return reset_zoom(with_overlays(scene, probes=tuple(x * factor for x in scene.overlays.probes)))


def duplicate_column(scene: Scene) -> Scene:
    """Append a copy of the plotted input, and use every column."""
    data, column = scene.data, scene.view.feature
    check_dataset_size(len(data.y), len(data.names) + 1)
    column_indices = [*range(len(data.names)), column]
    population = data.population and replace(
        data.population,
        columns=tuple(data.population.columns[index] for index in column_indices),
        units=tuple(data.population.units[index] for index in column_indices),
    )
    scene = with_data(
        scene,
        inputs=data.inputs[:, column_indices],
        names=tuple(data.names[index] for index in column_indices),
        unit_factors=data.unit_factors
        and tuple(data.unit_factors[index] for index in column_indices),
        population=population,
        unused=data.unused and data.unused.duplicate_input(column),
    )
    return reset_feature_settings(scene)


def _validate_values(values: Vector) -> Vector:
    validate_magnitude(np.nanmax(np.abs(values), initial=0))
    return values


def _remove_from_folds(fold_keys: Indices, row: int) -> Indices:
    """Mark `row` as held out. The row with the largest key takes its key, to balance the folds."""
    fold_keys = fold_keys.copy()
    if fold_keys[row] != HELD_OUT:
        fold_keys[fold_keys.argmax()] = fold_keys[row]
        fold_keys[row] = HELD_OUT
    return fold_keys


def check_dataset_size(row_count: int, feature_count: int) -> None:
    cell_count = row_count * feature_count
    if row_count > MAX_ROWS or feature_count > MAX_FEATURES or cell_count > MAX_CELLS:
        raise UserError(
            create_message(
                "The data set would have {row_count} × {feature_count} input values. The limits "
                "are {max_rows} rows, {max_features} features and {max_cells} values.",
                row_count=row_count,
                feature_count=feature_count,
                max_rows=MAX_ROWS,
                max_features=MAX_FEATURES,
                max_cells=MAX_CELLS,
            )
        )
