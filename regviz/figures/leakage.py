"""Leakage: CV errors on pure noise, with features selected outside and inside the folds."""

import numpy as np

from regviz.caching import cache_result
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Band, Label, Line, Mark, ReferenceLine, Scatter
from regviz.i18n import create_formula, create_message
from regviz.model.validation.leakage import (
    CANDIDATE_COUNTS,
    FOLD_COUNT,
    REPEAT_COUNT,
    ROW_COUNT,
    LeakageErrors,
    simulate_leakage,
)
from regviz.state.scene import Scene

OUTSIDE_NAME = create_message("chosen before splitting")
INSIDE_NAME = create_message("chosen inside each fold")

_get_simulation = cache_result(max_entries=2)(simulate_leakage)


def get_leakage_errors(scene: Scene) -> LeakageErrors:
    """Return errors of shape (repeats, candidate counts). They do not depend on `scene.data`."""
    index = scene.simulation.leakage_feature_count - 1
    return LeakageErrors(*(errors[..., index] for errors in _get_simulation(scene.simulation.seed)))


def compute_mean_leakage_error(scene: Scene, candidate_count: float, field: str) -> float | None:
    """Return the mean of a field of `LeakageErrors`, if `candidate_count` was simulated."""
    means = get_leakage_errors(scene)._asdict()[field].mean(axis=0).tolist()
    return dict(zip(map(float, CANDIDATE_COUNTS), means, strict=True)).get(candidate_count)


def build_leakage_figure(scene: Scene) -> Figure:
    count = scene.simulation.leakage_feature_count
    return Figure(
        Axis(create_message("Features to choose from"), 0.93, 3.02, is_log=True),
        Axis(create_message("Cross-validation error"), 0.0, 2.1),
        _build_curve_marks(scene.simulation.seed, count),
        subtitle=create_message(
            "Simulated noise: {rows} rows, best {count} kept, {k} folds",
            rows=ROW_COUNT,
            count=count,
            k=FOLD_COUNT,
        ),
        caption=create_message(
            "No model can beat the noise: a lower mean is a leak. Means and middle halves of "
            "{count} repeats.",
            count=REPEAT_COUNT,
        ),
    )


@cache_result(max_entries=2)
def _build_curve_marks(seed: int, feature_count: int) -> tuple[Mark, ...]:
    x, errors = np.log10(CANDIDATE_COUNTS), _get_simulation(seed)
    marks: list[Mark] = [
        ReferenceLine(y=1.0, color="truth", width=1.6, line_style="dash"),
        Label([2.75, 2.4, 1.2], [1.0] * 3, create_message("noise"), "truth"),
    ]
    for all_errors, color, name in (
        (errors.inside, "ink", INSIDE_NAME),
        (errors.outside, "validation", OUTSIDE_NAME),
    ):
        repeats, is_inside = all_errors[..., feature_count - 1], name is INSIDE_NAME
        means, (lower, upper) = repeats.mean(axis=0), np.percentile(repeats, [25, 75], axis=0)
        anchors, label_y = [3, 2, 4, 1], upper if is_inside else lower
        marks += [
            Band(x, lower, upper, color, 0.12),
            Line(x, means, color, 2.2),
            Scatter(x, means, color, 7, "circle" if is_inside else "square"),
            Label(x[-1], means[-1], create_formula("{e:.2}", e=means[-1]), color, "right", True),
            Label(
                x[anchors], label_y[anchors], name, color, "above" if is_inside else "below", True
            ),
        ]
    return tuple(marks)
