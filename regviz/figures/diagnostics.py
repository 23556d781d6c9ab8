"""The data panel's views of a fit to several features: predictions, and residuals."""

import numpy as np

from regviz.analysis.fits import get_current_fit
from regviz.figures.content import Axis, Figure
from regviz.figures.data import build_data_figure
from regviz.figures.data_points import describe_row_sample, get_drawn_rows, get_marker_size
from regviz.figures.marks import Label, Line, Mark, ReferenceLine, Scatter
from regviz.i18n import Text, create_message, join_messages
from regviz.model.arrays import Indices, Vector
from regviz.model.linalg.precision import require_finite
from regviz.state.dataset import compute_padded_range
from regviz.state.models import get_model_spec
from regviz.state.scene import Scene

_MARGIN_FRACTION = 0.08
_LABEL_ANCHOR_FRACTIONS = np.array([0.92, 0.8, 0.08, 0.2])


def build_data_panel_figure(scene: Scene) -> Figure:
    """Return the view that `scene.view.data_view` selects. A single input has only its curve."""
    if scene.data.is_polynomial or scene.view.data_view == "feature":
        return build_data_figure(scene)
    rows, fit = get_drawn_rows(scene), get_current_fit(scene)
    predicted = require_finite(fit.predict(scene.data.inputs[rows]))
    if scene.view.data_view == "predicted":
        return _build_prediction_figure(scene, rows, predicted)
    # An interpolating fit would otherwise show its rounding errors as a pattern.
    return _build_residual_figure(
        scene, rows, predicted, fit.zero_roundoff(scene.data.y[rows] - predicted)
    )


def _build_prediction_figure(scene: Scene, rows: Indices, predicted: Vector) -> Figure:
    data = scene.data
    low, high = compute_padded_range(np.append(data.y, predicted), _MARGIN_FRACTION)
    diagonal, anchors = np.array([low, high]), low + (high - low) * _LABEL_ANCHOR_FRACTIONS
    return Figure(
        Axis(create_message("Actual {name}", name=data.target_label), low, high),
        Axis(create_message("Predicted {name}", name=data.target_label), low, high),
        [
            Line(diagonal, diagonal, "muted", 1.4, "dash"),
            *_build_row_marks(scene, rows, data.y[rows], predicted),
            Label(anchors, anchors, create_message("predicted = actual"), "muted", "left"),
        ],
        subtitle=_build_subtitle(scene, rows),
        caption=create_message("Shrinkage flattens the cloud towards the mean of y."),
    )


def _build_residual_figure(
    scene: Scene, rows: Indices, fitted: Vector, residuals: Vector
) -> Figure:
    # The range of y keeps the axis still while λ changes.
    x_range = compute_padded_range(np.append(scene.data.y, fitted), _MARGIN_FRACTION)
    y_range = compute_padded_range(np.append(residuals, -residuals), _MARGIN_FRACTION)
    return Figure(
        Axis(create_message("Fitted value ŷ"), *x_range),
        Axis(create_message("Residual y − ŷ"), *y_range),
        [
            ReferenceLine(y=0.0, color="muted", line_style="dash"),
            *_build_row_marks(scene, rows, fitted, residuals),
        ],
        subtitle=_build_subtitle(scene, rows),
        caption=create_message("A bend or a funnel here is a pattern that the model misses."),
    )


def _build_row_marks(scene: Scene, rows: Indices, x: Vector, y: Vector) -> list[Mark]:
    is_training, size = scene.data.in_training[rows], get_marker_size(len(rows))
    color = get_model_spec(scene.penalty).color
    marks: list[Mark] = [Scatter(x[is_training], y[is_training], color, size)]
    if not is_training.all():
        x, y = x[~is_training], y[~is_training]
        marks.append(Scatter(x, y, "validation", size, "square"))
        marks.append(Label(x[:4], y[:4], create_message("held out"), "validation"))
    return marks


def _build_subtitle(scene: Scene, rows: Indices) -> Text:
    notes: list[Text] = [create_message("The fit to all training rows")]
    return join_messages(" · ", notes + describe_row_sample(scene.data, rows))
