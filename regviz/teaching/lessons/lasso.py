"""Section 9.4 of the main lecture: the lasso."""

from dataclasses import replace

from regviz.state.edits import with_simulation, with_view
from regviz.state.presets import regenerate_sample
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
        "lasso-definition": define_text_slide(create_scene("apartments", "lasso", "data")),
        "zeros": _define_zeros_slide(),
        "threshold": _define_threshold_slide(),
        "corner": _define_corner_slide(),
        "selection": _define_selection_slide(),
    }


def _define_zeros_slide() -> SlideDefinition:
    ridge = create_scene("sparse", "ridge", "coefficients", ridge_lambda=0.0)
    lasso = create_scene("sparse", "lasso", "coefficients", ridge_lambda=100.0)
    return define_slide(
        StepDefinition(ridge, "{lambda} == 0"),
        StepDefinition(replace(ridge, ridge_lambda=100.0), "0 < {norm} < 0.7 * {norm lambda=0}"),
        StepDefinition(lasso, "{zeros} > 0"),
        StepDefinition(update_scene(lasso, "paths ridge-paths")),
    )


def _define_threshold_slide() -> SlideDefinition:
    scene = create_apartments_scene("lasso", "data", lasso_lambda=0.0)
    worked = update_scene(scene, "data calculation")
    has_positive_slope = "{coefficient:1 lambda=0} > 0"
    return define_slide(
        StepDefinition(scene, "{points} == 4 and {lambda} == 0"),
        StepDefinition(with_view(worked, revealed_line_count=2), has_positive_slope),
        StepDefinition(replace(worked, lasso_lambda=2.4), "{lambda} > 0 and {coefficient:1} > 0"),
        StepDefinition(replace(worked, lasso_lambda=4.8), "{zeros} == 1"),
        StepDefinition(update_scene(scene, "soft-threshold", lasso_lambda=4.8), "{lambda} > 0"),
    )


def _define_corner_slide() -> SlideDefinition:
    scene = create_scene("two-features", "lasso", "geometry", lasso_lambda=45.0)
    is_at_corner = "{coefficient:1} != 0 and {coefficient:2} == 0"
    return define_slide(
        StepDefinition(update_scene(scene, "coefficients"), is_at_corner),
        StepDefinition(scene, is_at_corner),
        StepDefinition(replace(scene, lasso_lambda=10.0), "{lambda} > 0 and {zeros} == 0"),
        StepDefinition(with_simulation(scene, zero_region=True), "{lambda} > 0"),
    )


def _define_selection_slide() -> SlideDefinition:
    scene = regenerate_sample(create_scene("twins", "lasso", "coefficients"), seed=6)
    return define_slide(
        StepDefinition(scene, "{coefficient:1} == {coefficient:3} == 0 != {coefficient:2}"),
        # With this seed, the lasso selects another feature.
        StepDefinition(regenerate_sample(scene, seed=7), "{coefficient:2} == 0 and {norm} > 0"),
        StepDefinition(
            update_scene(scene, "selection"),
            "0 < {selected:1} < 80 and 0 < {selected:2} < 80 and 0 < {selected:3} < 80",
        ),
        StepDefinition(
            replace(scene, lambda2=10.0),
            "0 < 0.8 * {coefficient:2} < {coefficient:1} < 1.25 * {coefficient:2}"
            " and 0.8 * {coefficient:2} < {coefficient:3} < 1.25 * {coefficient:2}"
            " and {zeros} == 3",
        ),
    )
