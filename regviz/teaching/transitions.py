"""The scenes between two steps. Values that cannot be interpolated switch in the first frame."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from regviz.analysis import sweeps
from regviz.figures.content import Figure
from regviz.model.arrays import Matrix, Vector
from regviz.state import edits
from regviz.state.dataset import AxisLimits, Dataset
from regviz.state.scene import Scene
from regviz.tabs.registry import get_visible_panels
from regviz.tabs.tab import Panel

TRANSITION_SECONDS = 1.0
_MIN_DECADES_FROM_ZERO = 2
# Moving axes cost 2 ms per panel and frame. If no limit of a side panel changes by more than this
# fraction of its axis, the panel switches its axes once, as after a drag.
_MAX_MINOR_LIMIT_CHANGE = 0.05

type Interval = tuple[float, float]
type AxisPaths = dict[str, tuple[AxisLimits, AxisLimits]]  # start and end limits, by panel id


@dataclass(frozen=True)
class Transition:
    start: Scene
    end: Scene
    axis_paths: AxisPaths = field(default_factory=dict)

    @property
    def is_continuous(self) -> bool:
        """Whether the first frame has the panels, points, model, basis and overlays of `start`."""
        start, end = self.start, self.end
        return (
            _has_same_rows(start.data, end.data)
            and start.view.tab == end.view.tab
            and get_visible_panels(start) == get_visible_panels(end)
            and _get_discrete_settings(start) == _get_discrete_settings(end)
        )

    def compute_scene(self, time_fraction: float) -> Scene:
        """Return the scene after `time_fraction` of the duration, which is `end` from 1 on."""
        if time_fraction >= 1:
            return self.end
        fraction = (1 - math.cos(math.pi * max(time_fraction, 0))) / 2
        scene = _interpolate_settings(self.start, self.end, fraction)
        scene = replace(scene, data=_interpolate_points(self.start.data, self.end.data, fraction))
        for panel_id, (start_limits, end_limits) in self.axis_paths.items():
            x_range = _interpolate_range(start_limits[:2], end_limits[:2], fraction)
            y_range = _interpolate_range(start_limits[2:], end_limits[2:], fraction)
            scene = edits.set_zoom(scene, panel_id, (*x_range, *y_range))
        return scene


def create_transition(start: Scene, end: Scene) -> Transition:
    """Return a transition whose axes move smoothly. This computes the panels of both scenes."""
    start_panels = {panel.id: panel for panel in get_visible_panels(start)}
    axis_paths: AxisPaths = {}
    for index, panel in enumerate(get_visible_panels(end)):
        if not isinstance(figure := panel.compute_content(end), Figure):
            continue
        end_limits = edits.get_zoom(end, panel.id) or figure.axis_limits
        start_limits = _get_start_limits(start, start_panels.get(panel.id), figure)
        tolerance = _MAX_MINOR_LIMIT_CHANGE if index > 0 else 0
        if start_limits is None or _compute_limit_change(start_limits, end_limits) > tolerance:
            axis_paths[panel.id] = start_limits or end_limits, end_limits
    return Transition(start, end, axis_paths)


def _get_start_limits(start: Scene, panel: Panel | None, end_figure: Figure) -> AxisLimits | None:
    """Return the limits of `panel` in `start`, or None if its axes show other quantities."""
    figure = panel.compute_content(start) if panel else None
    if panel is None or not isinstance(figure, Figure):
        return None
    axis_pairs = (figure.x, end_figure.x), (figure.y, end_figure.y)
    if any((one.label, one.is_log) != (other.label, other.is_log) for one, other in axis_pairs):
        return None
    return edits.get_zoom(start, panel.id) or figure.axis_limits


def _compute_limit_change(start: AxisLimits, end: AxisLimits) -> float:
    """Return the largest change of a limit, as a fraction of its axis's length in `end`."""
    width, height = end[1] - end[0], end[3] - end[2]
    return float(np.abs(np.subtract(end, start) / (width, width, height, height)).max())


def _get_discrete_settings(scene: Scene) -> tuple[object, ...]:
    """Return the settings that change the picture and cannot be interpolated."""
    model = scene.model, scene.penalty.features, scene.basis.kind, scene.standardize
    return *model, scene.overlays, scene.cv, scene.view.feature, scene.view.data_view


def _has_same_rows(start: Dataset, end: Dataset) -> bool:
    return start.has_same_columns(end) and len(start.y) == len(end.y)


def _interpolate_points(start: Dataset, end: Dataset, fraction: float) -> Dataset:
    if not _has_same_rows(start, end):
        return end
    if np.array_equal(start.y, end.y) and np.array_equal(start.inputs, end.inputs):
        return end  # its results are cached
    return replace(
        end,
        inputs=_interpolate_arrays(start.inputs, end.inputs, fraction),
        y=_interpolate_arrays(start.y, end.y, fraction),
    )


def _interpolate_settings(start: Scene, end: Scene, fraction: float) -> Scene:
    if not start.data.has_same_columns(end.data):
        return end
    scene = replace(
        end,
        degree=round(_interpolate_linear(start.degree, end.degree, fraction)),
        lambda2=_interpolate_logarithmic(start.lambda2, end.lambda2, fraction, math.inf),
    )
    if (value := _interpolate_hyperparameter(start, end, fraction)) is not None:
        scene = edits.set_hyperparameter(scene, value)
    start_probes, end_probes = start.overlays.probes, end.overlays.probes
    if len(start_probes) == len(end_probes):
        scene = edits.set_probes(scene, _interpolate_tuples(start_probes, end_probes, fraction))
    for name, convert in (
        ("sigma", float),
        ("z", float),
        ("step", round),
        ("assumed_noise_sd", float),
        ("norm_exponent", lambda q: round(q, 2)),
    ):
        first, last = getattr(start.simulation, name), getattr(end.simulation, name)
        if first is not None and last is not None:
            value = convert(_interpolate_linear(first, last, fraction))
            scene = edits.with_simulation(scene, **{name: value})
    return scene


def _interpolate_hyperparameter(start: Scene, end: Scene, fraction: float) -> float | None:
    """Return None if the hyperparameter is the degree, or if `start` has no value for it."""
    model = end.model
    if model.parameter is None:
        return None
    if start.model.hyperparameter == model.hyperparameter:
        first = start.get_hyperparameter_value()
    elif start.penalty.tunes_degree and end.penalty.tunes_lambda:
        first = 0.0  # least squares is the model with λ = 0
    else:
        return None
    last = end.get_hyperparameter_value()
    if not model.hyperparameter.is_logarithmic:
        return _interpolate_linear(first, last, fraction)
    slider_minimum = 10 ** sweeps.get_slider_range(end)[0]
    return _interpolate_logarithmic(first, last, fraction, slider_minimum)


def _interpolate_logarithmic(start: float, end: float, fraction: float, floor: float) -> float:
    """Interpolate log₁₀ of the values. A value of 0 stands at `floor`, or lower."""
    floor = min(floor, max(start, end) / 10**_MIN_DECADES_FROM_ZERO)
    if start == end or fraction == 0 or floor == 0:
        return start
    exponent = _interpolate_linear(math.log10(start or floor), math.log10(end or floor), fraction)
    return min(max(sweeps.round_lambda(10**exponent), min(start, end)), max(start, end))


def _interpolate_range(start: Interval, end: Interval, fraction: float) -> Interval:
    """Interpolate an axis so that its length changes by a constant factor per unit of time."""
    ratio = (end[1] - end[0]) / (start[1] - start[0])
    if ratio > 0 and not math.isclose(ratio, 1):
        fraction = (ratio**fraction - 1) / (ratio - 1)
    low, high = _interpolate_tuples(start, end, fraction)
    return low, high


def _interpolate_linear(start: float, end: float, fraction: float) -> float:
    return start + fraction * (end - start)


def _interpolate_arrays[T: (Vector, Matrix)](start: T, end: T, fraction: float) -> T:
    return start + fraction * (end - start)


def _interpolate_tuples(
    start: tuple[float, ...], end: tuple[float, ...], fraction: float
) -> tuple[float, ...]:
    return tuple(_interpolate_linear(*pair, fraction) for pair in zip(start, end, strict=True))
