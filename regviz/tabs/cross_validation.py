"""The cross-validation tab, which tunes the hyperparameter of any model."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from regviz.analysis import fits, sweeps
from regviz.analysis.cross_validation import (
    MAX_FOLDS,
    apply_cv_selection,
    compute_cv_error,
    count_splits,
    get_current_tuning,
    get_selected_split_index,
    get_tuned_basis,
    is_current_model_determined,
)
from regviz.analysis.sweeps import describe_model_size, describe_value
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS, get_error_value
from regviz.figures import (
    cv_curve,
    folds,
    leakage,
    optimism,
)
from regviz.figures.calculation.builder import build_cv_calculation
from regviz.i18n import (
    Message,
    Text,
    create_message,
    create_number_message,
    join_messages,
)
from regviz.model.validation.leakage import CANDIDATE_COUNTS, MAX_SELECTED_COUNT
from regviz.state import edits
from regviz.state.models import MODELS
from regviz.state.scene import Scene
from regviz.tabs import controls, panels
from regviz.tabs.axes import get_fixed_axes, get_hyperparameter_axis
from regviz.tabs.control_types import Button, Choice, ControlGroup, Slider, Toggle
from regviz.tabs.controls import create_toggle, require_in_range
from regviz.tabs.tab import Panel, SummaryText, Tab

_MAX_SYNCHRONOUS_SPLITS = 30


def _summarize_cv(scene: Scene) -> SummaryText:
    view = scene.view
    panel_ids = (view.maximized_panel,) if view.maximized_panel else view.panels.get("cv", ())
    if "leakage" in panel_ids and "cv-curve" not in panel_ids:
        return _summarize_leakage(scene)
    if optimism.is_nested_cv_shown(scene) and "cv-curve" not in scene.view.panels["cv"]:
        return _summarize_nested_cv(scene)
    if not scene.penalty.tunes_degree:
        fits.require_variation(scene)
    tuning = get_current_tuning(scene)
    error = tuning.scores.mean[tuning.best]
    # A value between two grid points can have a lower error than every grid point.
    minimum = (
        create_message("minimum {error:3}", error=error)
        if scene.model.hyperparameter.is_integer and not scene.model.hyperparameter.is_logarithmic
        else create_message("grid minimum {error:3}", error=error)
    )
    if count_splits(scene) > 1:
        minimum = join_messages(
            " ± ", [minimum, create_number_message(tuning.scores.standard_error[tuning.best], "2")]
        )
    metrics: list[Text] = [
        create_message("CV error {error:3}", error=get_error_value(compute_cv_error, scene)),
        create_message(
            "training error {error:3}", error=fits.get_current_fit(scene).training_error
        ),
        minimum,
    ]
    return metrics, describe_cv(scene)


def _summarize_leakage(scene: Scene) -> SummaryText:
    names = leakage.OUTSIDE_NAME, leakage.INSIDE_NAME
    return (
        [
            join_messages(" ", [name, create_number_message(errors[:, -1].mean(), ".2")])
            for name, errors in zip(names, leakage.get_leakage_errors(scene), strict=True)
        ],
        create_message(
            "These scores are on pure noise of variance 1, with {count} features to choose from. "
            "Choose features inside each fold.",
            count=CANDIDATE_COUNTS[-1],
        ),
    )


def _summarize_nested_cv(scene: Scene) -> SummaryText:
    sample_scores = optimism.get_sample_scores(scene)
    scores = (
        (create_message("best CV score"), sample_scores.best_score),
        (create_message("nested CV"), sample_scores.nested),
        (create_message("fresh test error"), sample_scores.test),
    )
    return (
        [
            join_messages(" ", [name, create_number_message(errors[-1], "3")])
            for name, errors in scores
            if errors is not None
        ],
        create_message(
            "These are this sample's, after {count} tries with {k} folds. Report nested CV, not "
            "the score that chose the winner.",
            count=int(optimism.TRIAL_COUNTS[-1]),
            k=optimism.get_nested_fold_count(scene),
        ),
    )


def describe_cv(scene: Scene) -> Message:
    if not is_current_model_determined(scene):
        return create_message(
            "Some fold's training points cannot determine this model, so it is never chosen."
        )
    tuning = get_current_tuning(scene)
    best, one_se = tuning.candidates[[tuning.best, tuning.one_se]]
    has_standard_error = count_splits(scene) > 1
    if scene.penalty.tunes_lambda:
        if not has_standard_error:
            return create_message("On the grid, the error is lowest at λ = {best:3}.", best=best)
        return create_message(
            "On the grid, the error is lowest at λ = {best:3}; the one-SE rule takes "
            "λ = {simple:3}.",
            best=best,
            simple=one_se,
        )
    best_size, one_se_size = (
        describe_model_size(scene.data, int(value))
        if scene.penalty.tunes_degree
        else describe_value(scene.penalty, value)
        for value in (best, one_se)
    )
    if not has_standard_error:
        return create_message("The error is lowest with {best}.", best=best_size)
    return create_message(
        "The error is lowest with {best}; the one-SE rule takes {simple}.",
        best=best_size,
        simple=one_se_size,
    )


def _get_folds_axes(scene: Scene) -> Hashable:
    is_nested = optimism.is_nested_cv_shown(scene)
    return is_nested, scene.cv.scheme, count_splits(scene), folds.get_first_listed_split(scene)


def _has_same_error_scale(before: Scene, after: Scene) -> bool:
    """Return whether the CV curve stays linear or stays logarithmic.

    The scale depends on the CV scores. Where those are too slow to compute on the GUI thread,
    any change of their inputs counts as a change of scale.
    """
    if _get_tuning_key(before) == _get_tuning_key(after):
        return True
    if not all(
        fits.is_small_problem(scene) and count_splits(scene) <= _MAX_SYNCHRONOUS_SPLITS
        for scene in (before, after)
    ):
        return False
    try:
        with np.errstate(all="ignore"):
            return cv_curve.has_log_error_axis(before) == cv_curve.has_log_error_axis(after)
    except UNAVAILABLE_ERRORS:
        return False


def _get_tuning_key(scene: Scene) -> Hashable:
    cv, basis = scene.cv, get_tuned_basis(scene)
    return (
        scene.data,
        basis,
        scene.penalty.l2,
        scene.penalty.features,
        cv.scheme,
        cv.k,
        cv.seed,
        cv.grid,
    )


def _has_k(scene: Scene) -> bool:
    return scene.cv.scheme != "leave-one-out"


def _is_random_scheme(scene: Scene) -> bool:
    return scene.cv.scheme not in ("leave-one-out", "time-ordered")


def _tunes_lambda(scene: Scene) -> bool:
    return scene.penalty.tunes_lambda


_TUNED_MODEL = Choice(
    "tune",
    create_message("Tune"),
    lambda scene: [
        (model.tuning_id, model.tuning_label or sweeps.get_degree_label(scene.data))
        for model in MODELS
        if scene.is_model_offered(model)
    ],
    lambda scene: scene.cv.tune,
    edits.set_tuned_model,
)


_SPLIT_CONTROLS = (
    Choice(
        "scheme",
        create_message("Splits"),
        lambda _: [
            ("k-fold", create_message("k-fold")),
            ("leave-one-out", create_message("Leave-one-out")),
            ("hold-out", create_message("Hold-out")),
            ("repeated", create_message("Repeated k-fold")),
            ("time-ordered", create_message("Time-ordered")),
        ],
        lambda scene: scene.cv.scheme,
        lambda scene, scheme: edits.with_cv(scene, scheme=scheme, fold=0),
    ),
    Slider(
        "k",
        "k",
        lambda scene: (2, min(max(scene.data.training_count, 3), MAX_FOLDS)),
        1,
        lambda scene: scene.cv.k,
        lambda scene, k: edits.set_fold_count(scene, require_in_range(k, 2, MAX_FOLDS)),
        is_visible=_has_k,
    ),
    Slider(
        "fold",
        create_message("Fold shown"),
        lambda scene: (1, count_splits(scene)),
        1,
        lambda scene: get_selected_split_index(scene) + 1,
        lambda scene, fold: edits.with_cv(
            scene, fold=round(require_in_range(fold, 1, count_splits(scene))) - 1
        ),
        is_visible=lambda scene: scene.cv.scheme != "hold-out",
    ),
    Button(
        "reshuffle",
        create_message("Reshuffle"),
        edits.reshuffle_folds,
        is_visible=_is_random_scheme,
    ),
    Button(
        "adopt-minimum",
        create_message("Use the minimum"),
        partial(apply_cv_selection, one_se=False),
        is_slow=True,
    ),
    Button(
        "adopt-one-se",
        create_message("Use the one-SE choice"),
        partial(apply_cv_selection, one_se=True),
        is_slow=True,
    ),
)


_CURVE_OPTIONS = ControlGroup(
    "cv-options",
    create_message("On the CV curve"),
    (
        create_toggle("cv", "training_error", create_message("Training error")),
        create_toggle("cv", "compare", create_message("Ridge against lasso"), _tunes_lambda),
        Toggle(
            "shuffle",
            create_message("Shuffle the rows"),
            lambda scene: scene.cv.shuffle,
            edits.set_shuffle,
            is_visible=_is_random_scheme,
        ),
        Choice(
            "grid",
            create_message("Grid"),
            lambda _: [("fine", create_message("Fine")), ("chapter", "10⁻³ … 10³")],
            lambda scene: scene.cv.grid,
            lambda scene, grid: edits.with_cv(scene, grid=grid),
            is_visible=_tunes_lambda,
        ),
        Button(
            "clear-ghosts",
            create_message("Clear earlier shuffles"),
            lambda scene: edits.with_cv(scene, previous_seeds=()),
            is_visible=lambda scene: bool(scene.cv.previous_seeds),
        ),
    ),
)

_LEAKAGE_FEATURE_COUNT = Slider(
    "leakage-features",
    create_message("Features kept"),
    lambda _: (1, MAX_SELECTED_COUNT),
    1,
    lambda scene: scene.simulation.leakage_feature_count,
    lambda scene, count: edits.with_simulation(
        scene, leakage_feature_count=round(require_in_range(count, 1, MAX_SELECTED_COUNT))
    ),
)


TAB = Tab(
    title=create_message("Cross-validation"),
    default_panels=(
        panels.DATA,
        Panel(
            "cv-curve",
            create_message("Cross-validation error"),
            cv_curve.build_cv_curve_figure,
            get_axes_key=get_hyperparameter_axis,
            has_same_scale=_has_same_error_scale,
        ),
        Panel(
            "folds",
            create_message("Folds"),
            folds.build_folds_figure,
            get_axes_key=_get_folds_axes,
            depends_on_hyperparameter=False,
        ),
        Panel("held-out", create_message("Held-out predictions"), folds.build_held_out_table),
    ),
    extra_panels=(
        replace(panels.CALCULATION, build=build_cv_calculation),
        Panel(
            "optimism",
            create_message("Optimism of the best score"),
            optimism.build_optimism_figure,
            is_slow=True,
            companion_id="folds",
            depends_on_hyperparameter=False,
            get_axes_key=get_fixed_axes,
        ),
        Panel(
            "leakage",
            create_message("Leakage"),
            leakage.build_leakage_figure,
            (_LEAKAGE_FEATURE_COUNT,),
            get_axes_key=get_fixed_axes,
            is_slow=True,
            depends_on_hyperparameter=False,
        ),
    ),
    controls=(
        _TUNED_MODEL,
        *controls.HYPERPARAMETER_SLIDERS,
        controls.LAMBDA2,
        controls.DEGREE,
        *_SPLIT_CONTROLS,
        controls.PLOTTED_FEATURE,
        _CURVE_OPTIONS,
        controls.NEW_SAMPLE,
        *controls.COMMON_GROUPS,
    ),
    summarize=_summarize_cv,
)
