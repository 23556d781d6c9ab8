"""What Play animates: a descent's step, or the current model's hyperparameter."""

import math

from regviz.analysis import sweeps
from regviz.figures.descent import MAX_STEP_COUNT
from regviz.state.edits import set_hyperparameter, with_simulation
from regviz.state.scene import Scene
from regviz.tabs.controls import STEP
from regviz.tabs.registry import get_visible_panels

_SECONDS_PER_STEP = 0.4
_SECONDS_PER_INTEGER = 0.8
_SECONDS_PER_SWEEP = 6.0
# An iteration rests on its last step for a quarter of a sweep, then restarts from step 0.
_ITERATION_PERIOD_FACTOR = 1.25


def compute_playback_scene(start: Scene, scene: Scene, seconds: float) -> Scene:
    """Return the scene with its animated value as it is `seconds` after `start`."""
    if _is_descent_visible(scene):
        step = (start.simulation.step or 0) + int(seconds / _SECONDS_PER_STEP)
        return with_simulation(scene, step=step % (MAX_STEP_COUNT + 1))
    if not scene.model.hyperparameter.is_logarithmic:
        max_value, seconds_per_integer = _get_integer_sweep(start)
        step_count = int(min(seconds / seconds_per_integer, 1e9))
        distance = start.get_hyperparameter_value(scene.model) + step_count
        return set_hyperparameter(scene, _compute_triangle_wave(distance, max_value))
    low, high = sweeps.get_slider_range(scene)
    distance = sweeps.get_lambda_position(start.penalty.lam, (low, high)) - low
    distance += seconds / _SECONDS_PER_SWEEP * (high - low)
    if _counts_iterations(scene):
        offset = min(distance % (_ITERATION_PERIOD_FACTOR * (high - low)), high - low)
    else:
        offset = _compute_triangle_wave(distance, high - low)
    return set_hyperparameter(scene, sweeps.round_lambda(10 ** (low + offset)))


def get_playback_period(scene: Scene) -> float:
    """Return the seconds after which Play repeats."""
    if _is_descent_visible(scene):
        return (MAX_STEP_COUNT + 1) * _SECONDS_PER_STEP
    if not scene.model.hyperparameter.is_logarithmic:
        return 2 * math.prod(_get_integer_sweep(scene))
    return (_ITERATION_PERIOD_FACTOR if _counts_iterations(scene) else 2) * _SECONDS_PER_SWEEP


def _counts_iterations(scene: Scene) -> bool:
    return bool(scene.model.parameter and scene.model.parameter.counts_iterations)


def _is_descent_visible(scene: Scene) -> bool:
    return any(STEP in panel.controls for panel in get_visible_panels(scene))


def _get_integer_sweep(scene: Scene) -> tuple[float, float]:
    """Return the largest value that Play reaches, and the seconds for which it shows each."""
    max_value = (
        sweeps.get_max_plotted_degree(scene)
        if scene.penalty.tunes_degree
        else max(sweeps.get_slider_range(scene)[1], 1)
    )
    return max_value, _SECONDS_PER_INTEGER / max(1, max_value / 20)


def _compute_triangle_wave(distance: float, length: float) -> float:
    """Return a value that rises from 0 to `length` and falls back, as `distance` grows."""
    return abs(math.remainder(distance, 2 * length))
