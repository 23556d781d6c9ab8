"""The CV error of every candidate, with the minimum and one-SE selections."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regviz.analysis import sweeps
from regviz.analysis.cross_validation import (
    TuningResult,
    count_splits,
    get_current_tuning,
    get_tuned_basis,
)
from regviz.analysis.fits import get_model_name, require_variation
from regviz.analysis.prediction_errors import compute_training_errors
from regviz.analysis.unavailable import PanelAction
from regviz.caching import cache_result
from regviz.figures.content import Axis, Figure
from regviz.figures.errors import (
    UNDETERMINED_NOTE,
    compute_error_axis_max,
    create_labeled_curve,
    mark_unusual_errors,
)
from regviz.figures.marks import Label, Line, Mark, ReferenceLine, Scatter, Segments
from regviz.figures.sweep_axis import (
    create_sweep,
)
from regviz.i18n import Text, create_formula, create_message, join_messages
from regviz.model.arrays import Vector
from regviz.model.families.hyperparameter import Hyperparameter
from regviz.model.families.ridge import RidgeFamily
from regviz.model.penalty import Penalty
from regviz.state.models import get_model_spec
from regviz.state.scene import Scene

_LAMBDA2_GRID = (0.01, 0.1, 1.0, 10.0, 100.0)

Scale = Callable[[Vector], Vector]


def build_cv_curve_figure(scene: Scene) -> Figure:
    hyperparameter = scene.model.hyperparameter
    if not scene.penalty.tunes_degree:
        require_variation(scene)
    tuning = get_current_tuning(scene)
    x = sweeps.get_positions(hyperparameter, tuning.candidates)
    y_axis, scale, static_marks = _build_static_marks(tuning, hyperparameter)
    notes: list[Text] = (
        [create_message("Bars: ± one standard error")] if count_splits(scene) > 1 else []
    )
    if not tuning.determined.all():
        notes.append(UNDETERMINED_NOTE)
    is_chapter_grid = scene.cv.grid == "chapter" and scene.penalty.tunes_lambda
    low, high = (x[0], x[-1]) if is_chapter_grid else sweeps.get_axis_range(scene)
    margin = 0.15 if hyperparameter.is_logarithmic else 0
    axis, cursor, scrub = create_sweep(scene, (low - margin, high + margin))
    marks: list[Mark] = [cursor, *_build_previous_seed_marks(scene, x, scale)]
    action = None
    if scene.model.has_l2:
        lambda2_marks, action = _build_lambda2_grid_marks(scene, scale)
        marks += lambda2_marks
    if scene.cv.compare and scene.penalty.tunes_lambda:
        marks += _build_comparison_marks(scene, tuning, scale, notes)
    if scene.cv.training_error:
        marks += _build_training_error_marks(scene, tuning, x, scale)
    return Figure(
        axis,
        y_axis,
        marks,
        static_marks,
        subtitle=join_messages(" · ", notes),
        caption=create_message(
            "The one-SE rule takes the simplest model that is within one standard error of "
            "the minimum."
        )
        if count_splits(scene) > 1
        else create_message("A single split gives no standard error."),
        scrub=scrub,
        action=action,
    )


def has_log_error_axis(scene: Scene) -> bool:
    simplest_index = scene.model.hyperparameter.simplest_index
    return _choose_error_scale(get_current_tuning(scene), simplest_index)[0].is_log


@cache_result(max_entries=1)
def _build_static_marks(
    tuning: TuningResult, hyperparameter: Hyperparameter
) -> tuple[Axis, Scale, tuple[Mark, ...]]:
    """Return the y axis, its transform, and the marks of the curve and the selections."""
    x, standard_error, is_determined = (
        sweeps.get_positions(hyperparameter, tuning.candidates),
        tuning.scores.standard_error,
        tuning.determined,
    )
    axis, scale = _choose_error_scale(tuning, hyperparameter.simplest_index)
    mean = np.where(is_determined, tuning.scores.mean, np.nan)
    low, y, high = scale(np.array([mean - standard_error, mean, mean + standard_error]))
    marker_slice = slice(None, None, 1 if len(x) <= 31 else len(x) // 21)
    marks = (
        Segments(
            x[marker_slice],
            low[marker_slice],
            x[marker_slice],
            high[marker_slice],
            "validation",
            1.2,
            0.7,
        ),
        Line(x, y, "validation", 2.0),
        Scatter(x[marker_slice], y[marker_slice], "validation", 6, "square"),
        *(
            mark_unusual_errors(x, tuning.scores.mean, is_determined, axis)
            if hyperparameter.is_integer
            else ()
        ),
        *_build_selection_marks(tuning, x, scale),
    )
    return axis, scale, marks


def _choose_error_scale(tuning: TuningResult, simplest_index: int) -> tuple[Axis, Scale]:
    """Return the y axis and its transform: logarithmic if the minimum is under 1/12 of it."""
    mean, standard_error = tuning.scores.mean, tuning.scores.standard_error
    min_error = float(mean[tuning.best])
    y_max = compute_error_axis_max(
        mean[simplest_index] + standard_error[simplest_index], 1.8 * min_error
    )
    if min_error == 0 or y_max < 12 * min_error:
        return Axis(create_message("CV error"), -0.04 * y_max, y_max), np.asarray
    low, high = np.log10(min_error) - 0.6, np.log10(y_max) + 0.15
    return Axis(create_message("CV error"), low, high, is_log=True), lambda errors: np.log10(
        np.maximum(errors, 10**low)
    )


def _build_selection_marks(tuning: TuningResult, x: Vector, scale: Scale) -> list[Mark]:
    best_index, one_se_index, y = tuning.best, tuning.one_se, scale(tuning.scores.mean)
    one_se_threshold = float(scale(tuning.scores.mean + tuning.scores.standard_error)[best_index])
    marks: list[Mark] = [
        ReferenceLine(y=one_se_threshold, color="muted", line_style="dot"),
        Scatter(x[best_index], y[best_index], "ink", 10),
    ]
    if not tuning.scores.standard_error.any():
        return [
            marks[1],
            Label(x[best_index], y[best_index], create_message("minimum"), "ink", "below", True),
        ]
    marks.append(Scatter(x[one_se_index], y[one_se_index], "ink", 15, "diamond", hollow=True))
    if one_se_index == best_index:
        return [
            *marks,
            marks[1],
            Label(
                x[best_index],
                y[best_index],
                create_message("minimum and one-SE"),
                "ink",
                "below",
                True,
            ),
        ]
    return [
        *marks,
        Label(x[best_index], y[best_index], create_message("minimum"), "ink", "below", True),
        Label(x[one_se_index], y[one_se_index], create_message("one-SE"), "ink", "above", True),
    ]


def _build_previous_seed_marks(scene: Scene, x: Vector, scale: Scale) -> list[Mark]:
    marks: list[Mark] = []
    for seed in scene.cv.previous_seeds if scene.cv.scheme in ("k-fold", "hold-out") else ():
        previous_tuning = get_current_tuning(scene, previous_seed=seed)
        y = scale(np.where(previous_tuning.determined, previous_tuning.scores.mean, np.nan))
        marks += [
            Line(x, y, "muted", 1.0, alpha=0.55),
            Scatter(x[previous_tuning.best], y[previous_tuning.best], "muted", 6),
        ]
    return marks


def _build_training_error_marks(
    scene: Scene, tuning: TuningResult, x: Vector, scale: Scale
) -> list[Mark]:
    penalty = scene.penalty
    errors = compute_training_errors(
        scene.data, get_tuned_basis(scene), penalty.family, tuning.candidates
    )
    name = (
        create_message("training: always picks λ = 0")
        if penalty.tunes_lambda
        else create_message("training: always picks the largest")
    )
    return create_labeled_curve(x, scale(errors), "training", name, dashed=True)


def _build_comparison_marks(
    scene: Scene, tuning: TuningResult, scale: Scale, notes: list[Text]
) -> list[Mark]:
    """Return the other family's curve, and replace `notes` with both minimum errors."""
    other_penalty = Penalty("lasso" if isinstance(scene.penalty.family, RidgeFamily) else "ridge")
    other_tuning = get_current_tuning(scene, other_penalty.family)
    other_model = get_model_spec(other_penalty)
    notes[:] = [
        create_message(
            "Best {model}: {error:3}",
            model=get_model_name(penalty),
            error=result.scores.mean[result.best],
        )
        for penalty, result in ((scene.penalty, tuning), (other_penalty, other_tuning))
    ]
    x, y = np.log10(other_tuning.candidates), scale(other_tuning.scores.mean)
    return [
        *create_labeled_curve(x, y, other_model.color, other_model.name),
        Scatter(x[other_tuning.best], y[other_tuning.best], other_model.color, 9),
    ]


def _build_lambda2_grid_marks(scene: Scene, scale: Scale) -> tuple[list[Mark], PanelAction]:
    """Return a curve for each λ₂ of the grid, and an action that applies the best (λ₁, λ₂)."""
    marks: list[Mark] = []
    minima = []
    for l2 in sorted({*_LAMBDA2_GRID, scene.lambda2}):
        tuning = get_current_tuning(scene, scene.penalty.family.with_l2(l2))
        minima.append((tuning.scores.mean[tuning.best], float(tuning.candidates[tuning.best]), l2))
        if l2 != scene.lambda2:
            x, y = np.log10(tuning.candidates), scale(tuning.scores.mean)
            name = create_formula("λ₂ = {l2}", l2=l2)
            marks += [Line(x, y, "lasso", 1.0, alpha=0.5), Label(x[1:6], y[1:6], name, "lasso")]
    _, lam, l2 = min(minima)
    label = create_message("Use λ₁ = {lam:3}, λ₂ = {l2:3}", lam=lam, l2=l2)
    return marks, PanelAction(label, lambda scene: replace(scene, lasso_lambda=lam, lambda2=l2))
