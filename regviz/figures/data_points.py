"""The rows that a plot of the data draws, their axis limits and their marks."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from regviz.caching import cache_result
from regviz.figures.marks import SERIES_COUNT, Label, Mark, MarkerShape, Scatter, get_series_color
from regviz.i18n import Text, create_formula, create_message
from regviz.model.arrays import Indices, Vector
from regviz.model.randomness import create_random_stream
from regviz.state.dataset import AxisLimits, Dataset, compute_padded_range
from regviz.state.scene import Scene

MAX_DRAWN_ROWS = 1000
MAX_SPARSE_POINT_COUNT = 120


def get_default_axis_limits(data: Dataset, feature: int) -> AxisLimits:
    """Return the data set's initial axis limits, expanded to include every point."""
    x = data.inputs[:, feature]
    x_range = data.axis_limits[:2] if feature == 0 else compute_padded_range(x, 0.1)
    return (*_expand_interval(x_range, x), *_expand_interval(data.axis_limits[2:], data.y))


def get_drawn_rows(scene: Scene) -> Indices:
    row_count, selected_row = len(scene.data.y), scene.view.selected_row
    rows = _sample_rows(row_count)
    return (
        rows
        if selected_row is None or row_count <= MAX_DRAWN_ROWS
        else np.union1d(rows, [selected_row])
    )


def describe_row_sample(data: Dataset, rows: Indices) -> list[Text]:
    """Return a note if `rows` omits some of the data set's rows."""
    if len(rows) == len(data.y):
        return []
    return [
        create_message(
            "{shown} of {rows} rows drawn; all are fitted", shown=len(rows), rows=len(data.y)
        )
    ]


def get_marker_size(row_count: int) -> float:
    return 11.0 if row_count <= 30 else 8.0 if row_count <= MAX_SPARSE_POINT_COUNT else 5.5


@cache_result(max_entries=2)
def _sample_rows(row_count: int) -> Indices:
    if row_count <= MAX_DRAWN_ROWS:
        return np.arange(row_count)
    return np.sort(create_random_stream(0, "drawn rows").permutation(row_count)[:MAX_DRAWN_ROWS])


def _expand_interval(interval: tuple[float, float], values: Vector) -> tuple[float, float]:
    low, high = interval
    if not values.size:
        return interval
    min_value, max_value = float(values.min()), float(values.max())
    margin = 0.05 * (max(high, max_value) - min(low, min_value))
    return (min_value - margin if min_value < low else low), (
        max_value + margin if max_value > high else high
    )


def build_point_marks(data: Dataset, rows: Indices, feature: int) -> list[Mark]:
    training_rows = rows[data.in_training[rows]]
    scatter = Scatter(
        data.inputs[training_rows, feature],
        data.y[training_rows],
        "training",
        get_marker_size(len(rows)),
    )
    return [scatter, *build_held_out_marks(data, rows, feature)]


def build_duplicate_count_labels(x: Vector, y: Vector) -> list[Mark]:
    """Return a count label for each position at which several points coincide."""
    counts = Counter(zip(x.tolist(), y.tolist(), strict=True))
    return [
        Label(*point, create_formula("×{count}", count=row_count), "muted", "right")
        for point, row_count in counts.items()
        if row_count > 1
    ]


def build_held_out_marks(data: Dataset, rows: Indices, feature: int) -> list[Mark]:
    held_out_rows = rows[~data.in_training[rows]]
    if not len(held_out_rows):
        return []
    x, y = data.inputs[held_out_rows, feature], data.y[held_out_rows]
    return [
        Scatter(x, y, "validation", get_marker_size(len(rows)), "square"),
        Label(x[:4], y[:4], create_message("held out"), "validation"),
    ]


def build_fold_point_marks(x: Vector, y: Vector, folds: Indices, size: float) -> Iterator[Mark]:
    """Yield the points by fold. Shapes separate colors that red-green deficiency confuses."""
    shapes: tuple[MarkerShape, ...] = ("circle", "triangle", "square", "triangle", "square")
    style_indices = folds % SERIES_COUNT
    for style_index in sorted(set(style_indices.tolist())):
        has_style = style_indices == style_index
        yield Scatter(
            x[has_style],
            y[has_style],
            get_series_color(style_index),
            0.9 * size,
            shapes[style_index % len(shapes)],
        )
