"""The previous step's fit, as a faint reference on the data plot."""

import numpy as np

from regviz.analysis.fits import Fit, get_current_fit
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS
from regviz.figures.marks import Label, Line, Mark, Scatter
from regviz.i18n import create_formula, create_message
from regviz.model.arrays import Indices, Vector
from regviz.state.scene import Scene

_ALPHA = 0.6
_LABEL_ANCHORS = slice(30, -20, 30)


def build_previous_curve_marks(scene: Scene, rows: Indices, x_grid: Vector) -> list[Mark]:
    """Return no marks if there is no previous fit, or if it is a function of other columns."""
    previous, data = scene.previous_scene, scene.data
    if previous is None or not previous.data.has_same_columns(data):
        return []
    try:
        fit = get_current_fit(previous)
    except UNAVAILABLE_ERRORS:
        return []
    name = create_message("previous step")
    if data.is_polynomial:
        y = fit.predict(x_grid[:, None])
        return [
            Line(x_grid, y, "muted", 1.6, alpha=_ALPHA),
            Label(x_grid[_LABEL_ANCHORS], y[_LABEL_ANCHORS], name, "muted"),
            *_build_probe_marks(fit, np.array(scene.overlays.probes)),
        ]
    x, y = data.inputs[rows, scene.view.feature], fit.predict(data.inputs[rows])
    return [
        Scatter(x, y, "muted", 6, hollow=True, alpha=_ALPHA),
        Label(x[:8], y[:8], name, "muted"),
    ]


def _build_probe_marks(fit: Fit, probes: Vector) -> list[Mark]:
    """Return the previous predictions at `probes`, to compare with the current ones."""
    predictions = fit.zero_roundoff(fit.predict(probes[:, None]))
    return [
        mark
        for x, y in zip(probes, predictions, strict=True)
        for mark in (
            Scatter(x, y, "muted", 9, "diamond", hollow=True, alpha=_ALPHA),
            Label(x, y, create_formula("{x:6} → {y}", x=x, y=y), "muted", "left", True),
        )
    ]
