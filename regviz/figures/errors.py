"""Training and validation error against the current model's hyperparameter."""

import numpy as np

from regviz.analysis import sweeps
from regviz.analysis.cross_validation import get_tuned_basis
from regviz.analysis.fits import get_design_matrix, require_svd
from regviz.analysis.prediction_errors import (
    ErrorCurves,
    describe_validation_source,
    get_error_curves,
    get_interpolation_threshold,
)
from regviz.analysis.unavailable import PanelAction
from regviz.caching import cache_result
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Color, Label, Line, Mark, ReferenceLine, Scatter
from regviz.figures.sweep_axis import create_sweep
from regviz.i18n import Text, create_message, create_number_message, join_messages
from regviz.model.arrays import Mask, Vector
from regviz.model.basis import Basis
from regviz.model.families.hyperparameter import AxisRange
from regviz.model.families.protocol import ModelFamily
from regviz.state.dataset import Dataset
from regviz.state.edits import with_data
from regviz.state.scene import Scene

UNDETERMINED_NOTE = create_message("× undetermined")
# The error axis grows by up to this factor to show the peak at the interpolation threshold.
_MAX_PEAK_FACTOR = 4


def build_errors_figure(scene: Scene) -> Figure:
    if not scene.penalty.tunes_degree:
        require_svd(scene)
    if not scene.penalty.tunes_lambda:
        return _build_integer_errors_figure(scene)
    log_range = sweeps.get_axis_range(scene)
    sweep = create_sweep(scene, log_range)
    static_marks, y_max = _build_lambda_curve_marks(
        scene.data, scene.basis, scene.penalty.family, log_range
    )
    return Figure(
        sweep.axis,
        create_error_axis(y_max),
        [sweep.cursor],
        static_marks,
        subtitle=describe_validation_source(scene.data),
        caption=create_message(
            "Training error only rises with λ. Validation error shows whether λ helps."
        ),
        scrub=sweep.scrub,
    )


def create_error_axis(y_max: float) -> Axis:
    return Axis(create_message("Mean squared error"), -0.04 * y_max, y_max)


def compute_error_axis_max(*simplest_model_errors: float) -> float:
    """Return the upper limit of the error axis. An overfitted model's error may exceed it."""
    return (
        1.35 * max((error for error in simplest_model_errors if np.isfinite(error)), default=0.0)
        or 1.0
    )


def create_labeled_curve(
    x: Vector, y: Vector, color: Color, name: Text, dashed: bool = False
) -> list[Mark]:
    anchor_indices = np.round(np.array([0.72, 0.55, 0.88, 0.38, 0.22, 0.08]) * (len(x) - 1)).astype(
        int
    )
    return [
        Line(x, y, color, 2.0, "dash" if dashed else "solid"),
        Label(x[anchor_indices], y[anchor_indices], name, color),
    ]


def mark_unusual_errors(x: Vector, errors: Vector, is_determined: Mask, axis: Axis) -> list[Mark]:
    """Mark undetermined errors and those above the axis along its top edge."""
    y = np.log10(errors) if axis.is_log else errors
    is_above_axis = is_determined & (y > axis.high)
    marker_y = np.full(len(x), axis.high - 0.04 * (axis.high - axis.low))
    marks: list[Mark] = [
        Scatter(
            x[~is_determined], marker_y[~is_determined], "validation", 9, "cross", is_symbolic=True
        ),
        Scatter(
            x[is_above_axis], marker_y[is_above_axis], "validation", 9, "triangle", is_symbolic=True
        ),
    ]
    if is_above_axis.any():
        text = create_number_message(errors[is_above_axis][-1], "3")
        marks.append(
            Label(
                x[is_above_axis][-1],
                marker_y[0],
                join_messages("", ["↑ ", text]),
                "validation",
                "left",
            )
        )
    return marks


def _build_integer_errors_figure(scene: Scene) -> Figure:
    get_design_matrix(scene.data, scene.basis)  # raises an error if there is nothing to fit
    family, axis_range = scene.penalty.family, sweeps.get_axis_range(scene)
    curves = get_error_curves(scene.data, get_tuned_basis(scene), family, axis_range)
    x = sweeps.get_grid_positions(family.hyperparameter, axis_range)
    sweep = create_sweep(scene, axis_range)
    y_max = compute_error_axis_max(curves.training[0], curves.validation[0])
    marks: list[Mark] = [sweep.cursor, *_build_error_curve_marks(x, curves)]
    is_determined, threshold = curves.determined, _get_plotted_threshold(scene, len(x) - 1)
    notes: list[Text] = [describe_validation_source(scene.data)]
    caption = create_message(
        "Training error never rises as the model grows. If validation error turns back up, "
        "the model is overfitting."
    )
    has_value = is_determined
    if threshold is not None:
        if scene.basis.kind != "powers":  # the user chose it to study the minimum-norm fits
            has_value = is_determined | np.isfinite(curves.validation)
            peak = np.nanmax(curves.validation[: threshold + 1], initial=0.0)
            y_max = max(y_max, 1.25 * peak) if peak < _MAX_PEAK_FACTOR * y_max else y_max
            marks += _build_min_norm_marks(x, curves)
        marks += _build_threshold_marks(threshold, y_max)
        notes.append(create_message("a second descent depends on the basis"))
        caption = create_message(
            "Past the threshold, many curves pass through every point. Which has the smallest "
            "norm depends on the basis, and so does whether the error falls again."
        )
    if not has_value.all():
        notes.append(UNDETERMINED_NOTE)
    if len(x) <= 40:
        marks += [
            Scatter(x, curves.training, "training", 7),
            Scatter(x[is_determined], curves.validation[is_determined], "validation", 7, "square"),
            *mark_unusual_errors(x, curves.validation, has_value, create_error_axis(y_max)),
        ]
    best_index, min_error = curves.minimum
    marks += [
        Scatter(x[best_index], min_error, "validation", 16, hollow=True),
        Label(x[best_index], min_error, create_message("lowest"), "validation"),
    ]
    return Figure(
        sweep.axis,
        create_error_axis(y_max),
        marks,
        subtitle=join_messages(" · ", notes),
        caption=caption,
        scrub=sweep.scrub,
        action=None if threshold is None else _create_basis_action(scene),
    )


def _create_basis_action(scene: Scene) -> PanelAction:
    if scene.basis.kind == "powers":
        label = create_message("Try the Legendre basis")
        return PanelAction(label, lambda scene: with_data(scene, basis_kind="legendre"))
    label = create_message("Try the basis of powers")
    return PanelAction(label, lambda scene: with_data(scene, basis_kind="powers"))


def _get_plotted_threshold(scene: Scene, max_degree: int) -> int | None:
    """Return the interpolation threshold, if the axis shows degrees beyond it."""
    if not scene.penalty.tunes_degree or not 2 < scene.data.training_count <= max_degree:
        return None
    return get_interpolation_threshold(scene.data)


def _build_threshold_marks(threshold: int, y_max: float) -> list[Mark]:
    label, heights = create_message("interpolation threshold"), y_max * np.array([0.6, 0.45, 0.8])
    return [
        ReferenceLine(x=threshold, color="muted", width=1.2, line_style="dash"),
        Label([threshold] * len(heights), heights, label, "muted", "left", True),
    ]


def _build_min_norm_marks(x: Vector, curves: ErrorCurves) -> list[Mark]:
    """Return the validation errors of the minimum-norm fits, joined to the last determined one."""
    start = max(int(np.argmin(curves.determined)) - 1, 0)
    degrees, errors = x[~curves.determined], curves.validation[~curves.determined]
    label = create_message("smallest-norm fit")
    return [
        Line(x[start:], curves.validation[start:], "validation", 2.0, "dot"),
        Scatter(degrees, errors, "validation", 7, "square", hollow=True),
        Label(degrees[::-1], errors[::-1], label, "validation"),
    ]


@cache_result(max_entries=2)
def _build_lambda_curve_marks(
    data: Dataset, basis: Basis, family: ModelFamily, log_range: AxisRange
) -> tuple[tuple[Mark, ...], float]:
    curves = get_error_curves(data, basis, family, log_range)
    y_max = compute_error_axis_max(curves.training[-1], curves.validation[-1])
    return tuple(_build_error_curve_marks(sweeps.get_log_grid(log_range), curves)), y_max


def _build_error_curve_marks(x: Vector, curves: ErrorCurves) -> list[Mark]:
    validation = np.where(curves.determined, curves.validation, np.nan)
    return [
        *create_labeled_curve(x, validation, "validation", create_message("validation")),
        *create_labeled_curve(
            x, curves.training, "training", create_message("training"), dashed=True
        ),
    ]
