"""A model in the SVD basis: the shrink factor of each singular direction."""

import math

import numpy as np

from regviz.analysis import sweeps
from regviz.analysis.filters import compute_current_factors, compute_model_factors
from regviz.analysis.fits import get_current_fit, get_svd, require_svd
from regviz.analysis.resampling import get_noise_sd
from regviz.caching import cache_result
from regviz.figures.coefficients import create_category_axis, create_value_axis
from regviz.figures.content import Axis, Figure, Table
from regviz.figures.filters import build_filter_figure
from regviz.figures.marks import Label, Line, Mark, Rectangles, ReferenceLine, Scatter, Segments
from regviz.figures.sweep_axis import create_sweep, scrub_lambda
from regviz.i18n import (
    Text,
    create_formula,
    create_message,
    create_number_message,
    format_subscript,
    join_messages,
)
from regviz.model.arrays import Vector
from regviz.model.basis import Basis
from regviz.model.families.hyperparameter import AxisRange
from regviz.model.families.ridge import compute_shrink_factors
from regviz.state.dataset import Dataset
from regviz.state.edits import with_view
from regviz.state.models import ModelSpec
from regviz.state.scene import Scene

_MAX_LINEAR_RATIO = 30


def build_shrink_factors_figure(scene: Scene) -> Figure:
    if not scene.penalty.tunes_lambda:
        caption = create_message("Wide directions are kept, and narrow ones are dropped.")
        return build_filter_figure(scene, [scene.model], caption)
    singular_values, factors = _get_shrinkage(scene)
    lam = scene.ridge_lambda
    low, high = (exponent / 2 for exponent in sweeps.get_axis_range(scene))
    x, x_positions = sweeps.get_log_grid((low, high)), np.log10(singular_values)
    cursor_x = sweeps.get_lambda_position(lam**0.5, (low, high))
    marks: list[Mark] = [
        ReferenceLine(
            x=cursor_x,
            color="cursor",
            width=1.5,
            label=create_formula("√λ = {root:3}", root=lam**0.5),
        ),
        Line(x, compute_shrink_factors(10**x, lam), "ridge", 2.0),
        Segments(x_positions, 0, x_positions, factors, "ridge", 1.0, 0.45),
        Scatter(x_positions, factors, "ridge", 9 if len(singular_values) <= 30 else 5),
    ]
    selected = _get_selected_range(scene)
    for i in dict.fromkeys([*selected, 0, len(singular_values) - 1]):
        text = create_formula(
            "d{i} = {d} → {factor:3}",
            i=format_subscript(i + 1),
            d=singular_values[i],
            factor=factors[i],
        )
        marks.append(Label(x_positions[i], factors[i], text, "ink", "right", True))
    marks += [Scatter(x_positions[i], factors[i], "cursor", 16, hollow=True) for i in selected]
    return Figure(
        Axis(create_message("Singular value d"), low, high, is_log=True),
        Axis("d²/(d² + λ)", -0.05, 1.16),
        marks,
        caption=create_message(
            "Directions with d well above √λ are kept. Those well below it all but vanish."
        ),
        scrub=lambda scene, x, y: scrub_lambda(scene, 2 * x, y, (2 * low, 2 * high)),
        create_direction_mark=lambda i: Scatter(
            x_positions[i : i + 1], factors[i : i + 1], "accent", 22, hollow=True
        ),
    )


def build_components_figure(scene: Scene) -> Figure:
    singular_values, factors = _get_shrinkage(scene)
    projections = require_svd(scene).projections
    ols_components = get_current_fit(scene).zero_roundoff(projections) / singular_values
    sigma = get_noise_sd(scene)
    noise_sds, positions = sigma / singular_values, np.arange(len(singular_values))
    marks: list[Mark] = [
        Rectangles(i - 0.5, -np.inf, i + 0.5, np.inf, "shade") for i in _get_selected_range(scene)
    ]
    marks.append(ReferenceLine(y=0))
    linear_width = _choose_linear_width(np.abs(ols_components) + noise_sds)

    def map_to_axis(values: Vector) -> Vector:
        return np.arcsinh(values / linear_width) if linear_width else values

    series = (
        (-0.19, "ols", 1.0, 0.55, create_message("least squares")),
        (0.19, scene.model.color, factors, 1.0, scene.model.name),
    )
    whisker_ends = np.append(ols_components + noise_sds, ols_components - noise_sds)
    y_axis = create_value_axis(create_message("Component"), map_to_axis(whisker_ends), 0.15)
    for offset, color, shrinkage, alpha, name in series:
        x, heights = positions + offset, map_to_axis(shrinkage * ols_components)
        lower = map_to_axis(shrinkage * (ols_components - noise_sds))
        upper = map_to_axis(shrinkage * (ols_components + noise_sds))
        # Anchors: the whiskers of the largest bars, then the top of the plot.
        largest = np.argsort(-np.abs(heights))[:4]
        tips = np.where(heights < 0, lower, upper)[largest]
        anchors = np.append(x[largest], x[0]), np.append(tips, y_axis.high)
        marks += [
            Rectangles(x - 0.17, 0, x + 0.17, heights, color, alpha),
            Segments(x, lower, x, upper, "ink", 1.2),
            Label(*anchors, name, color, "left" if offset < 0 else "right"),
        ]
    notes: list[Text] = [create_message("Whiskers: the effect of noise σ = {sigma}", sigma=sigma)]
    if linear_width:
        notes.append(create_message("log scale away from 0"))
    return Figure(
        create_category_axis(
            tuple(f"v{format_subscript(i + 1)}" for i in range(len(singular_values)))
        ),
        y_axis._replace(linear_width=linear_width),
        marks,
        subtitle=join_messages(" · ", notes),
        caption=create_message(
            "Least squares divides the noise by d, and {model} shrinks most where that noise is "
            "largest.",
            model=scene.model.name,
        ),
        scrub=lambda scene, x, _y: _toggle_direction(
            scene, min(max(round(x), 0), len(singular_values) - 1)
        ),
        step_selection=lambda scene, x, y: _step_direction(scene, x - y, len(singular_values)),
        create_direction_mark=lambda i: Rectangles(
            i - 0.5, -np.inf, i + 0.5, np.inf, "accent", 0.16
        ),
    )


def _choose_linear_width(magnitudes: Vector) -> float:
    """Return `Axis.linear_width`: a power of 10 if a linear axis would hide most bars, else 0."""
    small = float(np.sort(magnitudes)[len(magnitudes) // 4])
    is_skewed = magnitudes.max() > _MAX_LINEAR_RATIO * small > 1e-12 * magnitudes.max()
    return 10.0 ** round(math.log10(small / 2)) if is_skewed else 0.0


def build_df_figure(scene: Scene) -> Figure:
    singular_values, factors = _get_shrinkage(scene)
    axis_range, df, color = sweeps.get_axis_range(scene), float(factors.sum()), scene.model.color
    position, sweep = (
        sweeps.get_current_position(scene, axis_range),
        create_sweep(scene, axis_range),
    )
    return Figure(
        sweep.axis,
        Axis(format_df_symbol(scene), -0.05 * len(singular_values), 1.16 * len(singular_values)),
        [
            sweep.cursor,
            Scatter(position, df, color, 9, is_symbolic=position in axis_range),
            Label(position, df, create_formula("df = {df:3}", df=df), color, "right", True),
        ],
        _build_df_curve_marks(scene.data, scene.basis, scene.model, axis_range),
        caption=create_message(
            "The factors add up to {df}: the effective number of coefficients.",
            df=format_df_symbol(scene),
        ),
        scrub=sweep.scrub,
    )


def build_singular_values_table(scene: Scene) -> Table:
    singular_values, factors = _get_shrinkage(scene)

    def get_row(i: int) -> tuple[Text, ...]:
        return (
            f"v{format_subscript(i + 1)}",
            create_number_message(singular_values[i]),
            create_number_message(factors[i]),
        )

    return Table(
        (
            create_message("Direction"),
            "dᵢ",
            "dᵢ²/(dᵢ² + λ)" if scene.penalty.tunes_lambda else create_message("Fraction kept"),
        ),
        len(singular_values),
        get_row,
        (
            create_message("Sum, {df}", df=format_df_symbol(scene)),
            create_number_message(float(factors.sum())),
        ),
        _get_selected_range(scene),
        _toggle_direction,
        caption=create_message(
            "For a polynomial, the data plot draws the curve that the selected direction adds."
        )
        if scene.data.is_polynomial
        else create_message("The fractions kept add up to the effective degrees of freedom."),
        hint=create_message("Click a direction") if scene.data.is_polynomial else None,
    )


@cache_result(max_entries=1)
def _build_df_curve_marks(
    data: Dataset, basis: Basis, model: ModelSpec, axis_range: AxisRange
) -> tuple[Mark, ...]:
    singular_values = get_svd(data, basis).singular_values
    values = model.hyperparameter.build_grid(axis_range)
    dfs = np.sum([compute_model_factors(singular_values, model, value) for value in values], axis=1)
    x = sweeps.get_grid_positions(model.hyperparameter, axis_range)
    return (Line(x, dfs, model.color, 2.0),)


def format_df_symbol(scene: Scene) -> str:
    parameter = scene.model.parameter
    return f"df({parameter.symbol})" if parameter else "df"


def _get_shrinkage(scene: Scene) -> tuple[Vector, Vector]:
    """Return the singular values and the current model's shrink factors."""
    return require_svd(scene).singular_values, compute_current_factors(scene)


def _get_selected_range(scene: Scene) -> range:
    index, count = scene.view.selected_direction, len(require_svd(scene).singular_values)
    return range(0) if index is None else range(index, min(index + 1, count))


def _step_direction(scene: Scene, offset: int, direction_count: int) -> Scene:
    """Cycle through the directions, with no selection between the last and the first."""
    selected = scene.view.selected_direction
    index = direction_count if selected is None else min(selected, direction_count)
    index = (index + offset) % (direction_count + 1)
    return with_view(scene, selected_direction=index if index < direction_count else None)


def _toggle_direction(scene: Scene, index: int) -> Scene:
    return with_view(
        scene, selected_direction=None if scene.view.selected_direction == index else index
    )
