"""The editable plot of the points and the fit."""

from functools import partial

import numpy as np

from regviz.analysis.cross_validation import (
    get_current_fold_fits,
    get_fold_rounds,
    get_selected_split_index,
    get_split_settings,
    list_splits,
)
from regviz.analysis.filters import compute_current_factors
from regviz.analysis.fits import (
    Fit,
    format_u_definition,
    get_current_fit,
    get_model_name,
    get_pinned_fit,
    get_svd,
)
from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.analysis.resampling import describe_resampling, predict_resamples
from regviz.analysis.sweeps import describe_value
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS, create_notice
from regviz.caching import cache_result
from regviz.figures.content import Axis, DragHandle, EditablePoints, Figure
from regviz.figures.data_points import (
    MAX_SPARSE_POINT_COUNT,
    build_duplicate_count_labels,
    build_fold_point_marks,
    build_held_out_marks,
    build_point_marks,
    describe_row_sample,
    get_default_axis_limits,
    get_drawn_rows,
    get_marker_size,
)
from regviz.figures.marks import (
    Color,
    Label,
    Line,
    Mark,
    Rectangles,
    ReferenceLine,
    Scatter,
    Segments,
    get_series_color,
)
from regviz.figures.posterior_band import build_posterior_marks
from regviz.figures.previous_curve import build_previous_curve_marks
from regviz.i18n import (
    Message,
    Text,
    create_formula,
    create_message,
    format_subscript,
    join_messages,
)
from regviz.model.arrays import Indices, Vector
from regviz.model.population import Population
from regviz.state.dataset import Dataset
from regviz.state.edits import get_zoom, move_probe, set_probes
from regviz.state.models import get_model_spec
from regviz.state.point_edits import add_point, move_point
from regviz.state.scene import Overlays, PinnedModel, Scene

Interval = tuple[float, float]
_CURVE_POINT_COUNT = 240
_LABEL_ANCHOR_INDICES = (
    np.array([0.9, 0.78, 0.66, 0.54, 0.42, 0.3, 0.18]) * _CURVE_POINT_COUNT
).astype(int)


def build_data_figure(scene: Scene) -> Figure:
    data, feature = scene.data, scene.view.feature
    limits = get_default_axis_limits(data, feature)
    x_range = (get_zoom(scene, "data") or limits)[:2]
    x_grid = _get_x_grid(x_range)
    rows = get_drawn_rows(scene)
    x, y = data.inputs[rows, feature], data.y[rows]
    notes: list[Text] = []
    try:
        model_marks, point_marks = _build_model_marks(scene, rows, x_grid, notes)
    except UNAVAILABLE_ERRORS as error:
        notes = [create_notice(error).message]
        model_marks, point_marks = [], build_point_marks(data, rows, feature)
    notes += describe_row_sample(data, rows)
    if len(rows) > MAX_SPARSE_POINT_COUNT:  # dense points would occlude the curve
        marks = point_marks + model_marks
    else:
        marks = model_marks + point_marks + build_duplicate_count_labels(x, y)
    return Figure(
        Axis(
            data.get_input_label(feature),
            *limits[:2],
            integer_ticks=data.is_indicator(feature) and not data.unit_factors,
        ),
        Axis(data.target_label, *limits[2:]),
        marks,
        _build_static_marks(
            _get_interpolation_range(data), data.population, scene.overlays, feature, x_range
        ),
        subtitle=join_messages(" · ", notes),
        caption=create_message(
            "In the grey bands there are no points, so the curve is extrapolating."
        )
        if _get_interpolation_range(data)
        else None,
        hint=create_message("Drag points · click adds · right-click removes"),
        points=EditablePoints(rows, len(data.y), x, y, _get_point_position, move_point, add_point),
        handles=_build_probe_handles(scene),
        axis_click=_add_probe if data.is_polynomial else None,
    )


def _get_point_position(scene: Scene, row: int) -> tuple[float, float]:
    return float(scene.data.inputs[row, scene.view.feature]), float(scene.data.y[row])


def _build_model_marks(
    scene: Scene, rows: Indices, x_grid: Vector, notes: list[Text]
) -> tuple[list[Mark], list[Mark]]:
    """Return the marks of the fit and the marks of the points, and add to `notes`."""
    data, feature = scene.data, scene.view.feature
    fit = get_current_fit(scene)
    color = get_model_spec(fit.penalty).color
    marks = build_previous_curve_marks(scene, rows, x_grid)
    marks += build_posterior_marks(scene, rows, x_grid, notes)
    if scene.overlays.resample_fits:
        marks += _build_resample_marks(scene, rows, x_grid)
        notes.append(describe_resampling(scene))
    if data.is_polynomial:
        notes.insert(0, format_u_definition(scene.basis))
        for index, pin in enumerate(scene.overlays.pins):
            # A pin equal to the current model would duplicate its curve and its label.
            if pin != PinnedModel(scene.degree, fit.penalty):
                curve = get_pinned_fit(scene, pin).predict(x_grid[:, None])
                marks += _build_curve_marks(
                    x_grid, curve, get_series_color(index + 3), _get_model_label(pin), 1.6
                )
    else:
        notes.insert(0, create_message("Hollow marks are fitted values"))
    if scene.view.tab == "cv" and data.training_count > 1:
        fold_marks, points = _build_selected_fold_marks(scene, rows, x_grid, fit)
        return [*marks, *fold_marks, *_build_probe_marks(scene, fit)], points
    x, y, fitted = data.inputs[rows, feature], data.y[rows], fit.predict(data.inputs[rows])
    if scene.overlays.residuals:
        marks.append(Segments(x, y, x, fitted, color, 1.0, 0.55))
    if data.is_polynomial:
        name = (
            _get_model_label(PinnedModel(scene.degree, fit.penalty))
            if fit.penalty.tunes_degree
            else get_model_name(fit.penalty)
        )
        marks += _build_direction_marks(scene, fit, x_grid)
        marks += _build_curve_marks(x_grid, fit.predict(x_grid[:, None]), color, name, 2.6)
        marks += _build_probe_marks(scene, fit)
    else:
        marks.append(Scatter(x, fitted, color, get_marker_size(len(rows)), hollow=True))
    return marks, build_point_marks(data, rows, feature)


def _build_selected_fold_marks(
    scene: Scene, rows: Indices, x_grid: Vector, fit: Fit
) -> tuple[list[Mark], list[Mark]]:
    """Return the marks of the selected split's fit, and of the points colored by fold."""
    data, feature = scene.data, scene.view.feature
    split = list_splits(scene)[get_selected_split_index(scene)]
    folds = get_fold_rounds(data, get_split_settings(scene))[split.round]
    predict = partial(
        get_current_fold_fits(scene)[split.round].predict,
        split.fold,
        scene.get_hyperparameter_value(),
    )
    training_rows = rows[data.in_training[rows]]
    row_folds = folds.row_folds[np.cumsum(data.in_training)[training_rows] - 1]
    test_rows, other_rows = (
        training_rows[row_folds == split.fold],
        training_rows[row_folds != split.fold],
    )
    x, y, color = data.inputs[test_rows, feature], data.y[test_rows], get_series_color(split.fold)
    predicted, size = predict(data.inputs[test_rows]), get_marker_size(len(rows))
    marks: list[Mark] = [Segments(x, y, x, predicted, color, 1.5)]
    if data.is_polynomial:
        full_fit_y = fit.predict(x_grid[:, None])
        # A neutral color, since a fold's color can resemble the model's.
        marks += _build_curve_marks(x_grid, full_fit_y, "ink", create_message("all the data"), 1.0)
        marks += _build_curve_marks(
            x_grid, predict(x_grid[:, None]), color, create_message("this fold's fit"), 2.6
        )
    marks.append(Scatter(x, predicted, color, size, hollow=True))
    return marks, [
        *build_fold_point_marks(
            data.inputs[other_rows, feature],
            data.y[other_rows],
            row_folds[row_folds != split.fold],
            size,
        ),
        Scatter(x, y, color, size * 1.45, "diamond"),
        *build_held_out_marks(data, rows, feature),
    ]


def _build_curve_marks(
    x_grid: Vector, values: Vector, color: Color, name: Text, width: float
) -> list[Mark]:
    return [
        Line(x_grid, values, color, width),
        Label(x_grid[_LABEL_ANCHOR_INDICES], values[_LABEL_ANCHOR_INDICES], name, color),
    ]


def _get_model_label(pin: PinnedModel) -> Message:
    degree = create_message("degree {degree}", degree=pin.degree)
    if pin.penalty.tunes_degree:
        return degree
    return create_formula(
        "{name}, {degree}, {value}",
        name=get_model_name(pin.penalty),
        degree=degree,
        value=describe_value(pin.penalty),
    )


@cache_result(max_entries=2)
def _get_x_grid(x_range: Interval) -> Vector:
    return np.linspace(*x_range, _CURVE_POINT_COUNT)


def _get_interpolation_range(data: Dataset) -> Interval | None:
    """Return the range of the training x, or None unless a polynomial is fitted to it."""
    if not data.training_count or not data.is_polynomial:
        return None
    x = data.training.inputs
    return float(x.min()), float(x.max())


@cache_result(max_entries=2)
def _build_static_marks(
    interpolation_range: Interval | None,
    population: Population | None,
    overlays: Overlays,
    feature: int,
    x_range: Interval,
) -> tuple[Mark, ...]:
    """Return the extrapolation bands, the validation sample and the true curve."""
    marks, x_grid = list[Mark](), _get_x_grid(x_range)
    if interpolation_range:
        marks.append(
            Rectangles(
                [-np.inf, interpolation_range[1]],
                -np.inf,
                [interpolation_range[0], np.inf],
                np.inf,
                "shade",
            )
        )
    if population and overlays.validation:
        inputs, y = get_fresh_samples(population)
        x = inputs[:, feature]
        marks += [
            Scatter(x, y, "validation", 4.5, "square", alpha=0.7),
            Label(x[:8], y[:8], create_message("validation"), "validation"),
        ]
    if population and overlays.true_curve and len(population.columns) == 1:
        true_y, anchor_indices = (
            population.compute_signal(x_grid[:, None]),
            _LABEL_ANCHOR_INDICES[::-1],
        )
        marks += [
            Line(x_grid, true_y, "truth", 1.6, "dash"),
            Label(
                x_grid[anchor_indices],
                true_y[anchor_indices],
                create_message("true curve"),
                "truth",
            ),
        ]
    return tuple(marks)


def _build_resample_marks(scene: Scene, rows: Indices, x_grid: Vector) -> list[Mark]:
    color = get_model_spec(scene.penalty).color
    if not scene.data.is_polynomial:
        fitted = predict_resamples(scene, scene.data.inputs[rows])
        x = scene.data.inputs[rows, scene.view.feature]
        return [Segments(x, fitted.min(axis=0), x, fitted.max(axis=0), color, 5.0, 0.2)]
    curves = predict_resamples(scene, x_grid[:, None])
    mean = curves.mean(axis=0)
    return [
        Line(x_grid, curves, color, 1.0, alpha=0.22),
        Line(x_grid, mean, "ink", 1.6, "dot"),
        Label(
            x_grid[_LABEL_ANCHOR_INDICES[2:]],
            mean[_LABEL_ANCHOR_INDICES[2:]],
            create_message("mean of the fits"),
            side="below",
        ),
    ]


def _build_direction_marks(scene: Scene, fit: Fit, x_grid: Vector) -> list[Mark]:
    """Return the curves of the selected singular direction, before and after shrinkage."""
    index = scene.view.selected_direction
    if scene.view.tab != "svd" or index is None:
        return []
    svd = get_svd(scene.data, scene.basis)
    if index >= len(svd.singular_values):
        return []
    coefficients = svd.right_vectors[index] * svd.projections[index] / svd.singular_values[index]
    shrink_factor = compute_current_factors(scene)[index]
    unshrunk_y, shrunk_y = fit.design.predict(
        np.array([coefficients, shrink_factor * coefficients]), x_grid[:, None]
    )
    name = create_message("v{i} alone", i=format_subscript(index + 1))
    return [
        Line(x_grid, unshrunk_y, "ols", 1.4, "dot"),
        *_build_curve_marks(x_grid, shrunk_y, "cursor", name, 1.8),
    ]


def _build_probe_marks(scene: Scene, fit: Fit) -> list[Mark]:
    if not scene.overlays.probes or not scene.data.is_polynomial:
        return []
    x = np.array(scene.overlays.probes)
    fits = [(fit, get_model_spec(fit.penalty).color)] + [
        (get_pinned_fit(scene, pin), get_series_color(index + 3))
        for index, pin in enumerate(scene.overlays.pins)
        if pin != PinnedModel(scene.degree, fit.penalty)
    ]
    marks: list[Mark] = [ReferenceLine(x=probe, color="muted", line_style="dot") for probe in x]
    left, right, bottom, top = get_zoom(scene, "data") or get_default_axis_limits(scene.data, 0)
    for model_fit, color in fits:
        y = model_fit.zero_roundoff(model_fit.predict(x[:, None]))
        marks.append(Scatter(x, y, color, 9, "diamond", hollow=True))
        marks += [
            Label(
                min(max(probe_x, left), right),
                min(max(probe_y, bottom), top),
                create_formula("{x:6} → {y}", x=probe_x, y=probe_y),
                color,
                "right",
                True,
            )
            for probe_x, probe_y in zip(x, y, strict=True)
        ]
    return marks


def _build_probe_handles(scene: Scene) -> list[DragHandle]:
    return [
        DragHandle(x, None, partial(_drag_probe, index), partial(move_probe, index=index, x=None))
        for index, x in enumerate(scene.overlays.probes if scene.data.is_polynomial else ())
    ]


def _drag_probe(index: int, scene: Scene, x: float, _y: float) -> Scene:
    return move_probe(scene, index, x)


def _add_probe(scene: Scene, x: float, _y: float) -> Scene:
    return set_probes(scene, (*scene.overlays.probes, x))
