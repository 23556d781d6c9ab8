"""Sections 9.5 and 9.6 of the main lecture: cross-validation, and the summary."""

import math
from dataclasses import replace

from regviz.analysis.cross_validation import apply_cv_selection
from regviz.state.edits import assign_folds, open_tab, set_zoom, with_cv, with_overlays
from regviz.state.presets import regenerate_sample
from regviz.state.scene import Scene
from regviz.teaching.lessons.definition import (
    SlideDefinition,
    StepDefinition,
    create_apartments_scene,
    create_scene,
    define_slide,
    define_text_slide,
    update_scene,
)


def define_slides() -> dict[str, SlideDefinition]:
    return {
        "choosing": _define_choosing_slide(),
        "larger-lambda": _define_larger_lambda_slide(),
        "leave-one-out": _define_leave_one_out_slide(),
        "one-se": _define_one_se_slide(),
        "optimism": _define_optimism_slide(),
        "summary": define_text_slide(create_scene("apartments", "overfitting", "data")),
    }


def _create_ridge_cv_scene(panel_ids: str) -> Scene:
    scene = with_cv(create_scene("ten-points", "cv", panel_ids), tune="ridge")
    return set_zoom(with_overlays(scene, true_curve=False), "cv-curve", (-3.0, 3.0, 0.0, 1.8))


def _define_choosing_slide() -> SlideDefinition:
    folds = _create_ridge_cv_scene("data folds")
    ridge = update_scene(open_tab(folds, "ridge"), "data")
    return define_slide(
        StepDefinition(ridge, "{lambda} == 0.01"),
        StepDefinition(
            replace(ridge, ridge_lambda=0.0),
            "{lambda} == 0 and {validation_error} > 2 * {validation_error lambda=0.01}",
            shows_previous_curve=True,
        ),
        StepDefinition(folds),
        StepDefinition(with_cv(folds, fold=2)),
        StepDefinition(apply_cv_selection(update_scene(folds, "cv-curve"), one_se=False)),
    )


def _define_larger_lambda_slide() -> SlideDefinition:
    curve = _create_ridge_cv_scene("cv-curve")
    chosen = open_tab(apply_cv_selection(curve, one_se=False), "ridge")
    is_rejected = "{lambda} == 0.01 < {best} and {cv_error} > 2 * {best_error}"
    return define_slide(
        StepDefinition(curve, is_rejected),
        # This fold holds out the rightmost point.
        StepDefinition(with_cv(update_scene(curve, "data folds"), fold=1), is_rejected),
        StepDefinition(
            with_overlays(update_scene(chosen, "data errors"), true_curve=True),
            "{lambda} == {best} > 0.01 and {validation_error} < 2 * {validation_error lambda=0.01}",
        ),
    )


def _define_leave_one_out_slide() -> SlideDefinition:
    line = create_apartments_scene("cv", "data held-out")
    quadratic = replace(line, degree=2)
    return define_slide(
        StepDefinition(
            create_apartments_scene("overfitting", "data", degree=2),
            "{points} == 4 and {training_error} == {training_error degree=1}",
        ),
        StepDefinition(line, "{points} == 4 and {cv_error} < 0.1"),
        StepDefinition(quadratic, "{points} == 4 and {cv_error} > 2 * {cv_error degree=1}"),
        StepDefinition(
            update_scene(line, "calculation"),
            "{cv_error} < {cv_error degree=2} and {training_error} == {training_error degree=2}",
        ),
    )


def _define_one_se_slide() -> SlideDefinition:
    scene = assign_folds(with_cv(create_scene("sparse", "cv", "cv-curve"), seed=1))
    # Both axes are logarithmic. At their default limits the minimum is too shallow to see.
    scene = set_zoom(scene, "cv-curve", (-1.0, 1.7, math.log10(0.9), math.log10(2.1)))
    best, one_se = (apply_cv_selection(scene, one_se=one_se) for one_se in (False, True))
    return define_slide(
        StepDefinition(best),
        StepDefinition(one_se),
        StepDefinition(
            update_scene(open_tab(best, "lasso"), "coefficients"),
            "{lambda} == {best} and {zeros} < 9",
        ),
        StepDefinition(
            update_scene(open_tab(one_se, "lasso"), "coefficients"),
            "{lambda} == {one_se} and {zeros} > {zeros lambda=best}",
        ),
    )


def _define_optimism_slide() -> SlideDefinition:
    # With this seed, the sample's three scores are close to their averages.
    scene = regenerate_sample(create_scene("noise", "cv", "optimism"), seed=26)
    # This λ predicts the mean. So does degree 0, but the next panel needs all features in every
    # frame of the transition.
    points = update_scene(open_tab(scene, "lasso"), "data", lasso_lambda=100.0)
    return define_slide(
        StepDefinition(with_overlays(points, residuals=False)),
        StepDefinition(
            scene,
            "{sample_score:100} < {noise_variance} < {sample_test:100}"
            " and {winner_score:100} < {winner_score:10} < {winner_test:100}",
        ),
        StepDefinition(update_scene(scene, "optimism folds")),
    )
