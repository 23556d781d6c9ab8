"""The principal axes of two features, and the effect of correlation on the estimates."""

from functools import partial

import numpy as np

from regviz.analysis import fits
from regviz.analysis.resampling import describe_resampling, fit_resamples
from regviz.figures.content import Axis, EditablePoints, Figure
from regviz.figures.data_points import get_drawn_rows, get_marker_size
from regviz.figures.geometry import create_plane_axes, get_coefficient_plane
from regviz.figures.marks import Label, Line, Mark, ReferenceLine, Scatter, split_xy
from regviz.i18n import create_formula, create_message, format_subscript
from regviz.model.design_matrix import DesignMatrix
from regviz.model.penalty import Penalty
from regviz.state.point_edits import set_cells
from regviz.state.scene import Scene


def build_principal_axes_figure(scene: Scene) -> Figure:
    plane, design = get_coefficient_plane(scene), fits.get_current_fit(scene).design
    rows = get_drawn_rows(scene)
    rows = rows[scene.data.in_training[rows]]
    x, y = design.transform(scene.data.inputs[rows])[:, plane.pair].T
    names = fits.get_feature_names(scene.data, scene.degree)
    # d grows with √n, so each half-axis has length 2d/√n: two standard deviations of the points.
    length_scale = 2 / np.sqrt(len(design.y))
    marks: list[Mark] = [
        ReferenceLine(x=0),
        ReferenceLine(y=0),
        Scatter(x, y, "training", get_marker_size(len(rows)) * 0.85),
    ]
    for i, (singular_value, direction) in enumerate(
        zip(plane.loss.singular_values, plane.loss.right_vectors, strict=True)
    ):
        endpoints = np.outer([-1, 1], length_scale * singular_value * direction)
        name = create_formula("v{i}: d{i} = {d:3}", i=format_subscript(i + 1), d=singular_value)
        marks += [
            Line(*split_xy(endpoints), "ridge", 2.6),
            Label(*split_xy(endpoints), name, "ridge", "right", True),
        ]
    axis_limit = 1.15 * max(np.abs([x, y]).max(), length_scale * plane.loss.singular_values[0])
    locate = partial(_get_point_position, design=design, pair=plane.pair)
    move = partial(_move_point, design=design, pair=plane.pair)
    points = EditablePoints(rows, len(scene.data.y), x, y, locate, move)
    return Figure(
        Axis(names[plane.pair[0]], -axis_limit, axis_limit),
        Axis(names[plane.pair[1]], -axis_limit, axis_limit),
        marks,
        subtitle=None
        if plane.is_full_model
        else create_message("The SVD of these two features alone"),
        caption=create_message(
            "Each axis is proportional to its singular value. As the correlation nears ±1, the "
            "short one collapses."
        ),
        equal_axes=True,
        points=None if scene.data.is_polynomial else points,
    )


def build_estimates_figure(scene: Scene) -> Figure:
    plane = get_coefficient_plane(scene)
    ols_estimates = fit_resamples(scene, Penalty("ols")).coefficients[:, plane.pair]
    model = scene.model
    shrunk_estimates = fit_resamples(scene, scene.penalty).coefficients[:, plane.pair]
    axes = create_plane_axes(scene, plane, np.vstack([ols_estimates, shrunk_estimates]))
    marks: list[Mark] = [
        ReferenceLine(x=0),
        ReferenceLine(y=0),
        Scatter(*split_xy(ols_estimates), "ols", 6.5, hollow=True),
        Scatter(*split_xy(shrunk_estimates), model.color, 6.5, alpha=0.8),
        Label(*split_xy(ols_estimates[:6]), create_message("least squares"), "ols", "right"),
        Label(*split_xy(shrunk_estimates[:6]), model.name, model.color, "left"),
    ]
    # With further features, the estimates' covariance is not determined by this pair's SVD.
    if plane.is_full_model:
        half_length = 0.6 * max(axis.high - axis.low for axis in axes)
        minor_axis_points = ols_estimates.mean(axis=0) + np.outer(
            [-1, -0.6, 0.6, 1], half_length * plane.loss.right_vectors[1]
        )
        marks.insert(2, Line(*split_xy(minor_axis_points), "muted", 1.2, "dash"))
        marks.append(Label(*split_xy(minor_axis_points[1:3]), "v₂", "muted"))
        caption = create_message(
            "Least-squares estimates scatter most along the short axis, and {model} shrinks "
            "that direction most.",
            model=model.name,
        )
    else:
        caption = create_message(
            "Each mark is the fit to one resample. Only two of its coefficients are shown."
        )
    return Figure(
        *axes, marks, subtitle=describe_resampling(scene), caption=caption, equal_axes=True
    )


def _get_point_position(
    scene: Scene, row: int, design: DesignMatrix, pair: list[int]
) -> tuple[float, float]:
    x, y = (scene.data.inputs[row, pair] - design.means[pair]) / design.sds[pair]
    return float(x), float(y)


def _move_point(
    scene: Scene, row: int, x: float, y: float, design: DesignMatrix, pair: list[int]
) -> Scene:
    values = np.array([x, y]) * design.sds[pair] + design.means[pair]
    return set_cells(scene, row, dict(zip(pair, values.tolist(), strict=True)))
