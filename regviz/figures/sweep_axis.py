"""A hyperparameter's axis, its cursor, and the drag that moves the cursor."""

from functools import partial
from typing import NamedTuple

from regviz.analysis import sweeps
from regviz.figures.content import Axis, DragEdit
from regviz.figures.marks import ReferenceLine
from regviz.i18n import Text, create_formula
from regviz.model.families.hyperparameter import AxisRange
from regviz.state.edits import set_lambda
from regviz.state.scene import Scene


class Sweep(NamedTuple):
    axis: Axis
    cursor: ReferenceLine
    scrub: DragEdit


def create_sweep(scene: Scene, axis_range: AxisRange) -> Sweep:
    """Return the axis, cursor and drag of the current model's hyperparameter."""
    label, (low, high) = sweeps.get_hyperparameter_label(scene), axis_range
    position = sweeps.get_current_position(scene, axis_range)
    if scene.model.hyperparameter.is_logarithmic:
        axis = Axis(label, low, high, is_log=True)
        cursor = _create_cursor(position, sweeps.describe_value(scene.penalty))
    else:
        margin = max(0.4, 0.03 * high)
        axis = Axis(label, low - margin, high + margin, integer_ticks=True)
        cursor = _create_cursor(position)
    return Sweep(axis, cursor, partial(_scrub_hyperparameter, axis_range=axis_range))


def _scrub_hyperparameter(scene: Scene, position: float, _y: float, axis_range: AxisRange) -> Scene:
    return sweeps.set_current_position(scene, position, axis_range)


def _create_cursor(position: float, label: Text | None = None) -> ReferenceLine:
    return ReferenceLine(x=position, color="cursor", width=1.5, label=label)


def create_lambda_axis(log_range: AxisRange) -> Axis:
    return Axis("λ", *log_range, is_log=True)


def create_lambda_cursor(lam: float, position: float) -> ReferenceLine:
    return _create_cursor(position, create_formula("λ = {lam:3}", lam=lam))


def scrub_lambda(scene: Scene, position: float, _y: float, log_range: AxisRange) -> Scene:
    return set_lambda(scene, sweeps.get_lambda_at(position, log_range))
