"""The second lecture's second part: filters, subsets, double descent and leakage."""

from dataclasses import replace

from regviz.state.edits import set_hyperparameter, set_tab_model, with_data, with_overlays
from regviz.state.scene import Scene
from regviz.teaching.lessons.definition import (
    SlideDefinition,
    StepDefinition,
    create_scene,
    define_slide,
    define_text_slide,
    update_scene,
)


def define_slides() -> dict[str, SlideDefinition]:
    return {
        "early-stopping": _define_early_stopping_slide(),
        "pcr": _define_pcr_slide(),
        "subsets": _define_subsets_slide(),
        "double-descent": _define_double_descent_slide(),
        "leakage": _define_leakage_slide(),
        "answers": define_text_slide(create_scene("apartments", "ridge", "data")),
    }


def _set_model(scene: Scene, model_id: str, value: float) -> Scene:
    return set_hyperparameter(set_tab_model(scene, model_id), value)


def _define_early_stopping_slide() -> SlideDefinition:
    scene = _set_model(create_scene("ten-points", "svd", "data"), "gradient-descent", 0)
    revealed = update_scene(scene, "data errors")
    return define_slide(
        StepDefinition(scene, "{steps} == 0"),
        StepDefinition(
            set_hyperparameter(revealed, 1000),
            "{validation_error} < 0.5 * {validation_error steps=0}",
        ),
        StepDefinition(
            set_hyperparameter(revealed, 10**8),
            "{validation_error} > 2 * {validation_error steps=1000} and {steps} > 1000",
            shows_previous_curve=True,
        ),
    )


def _define_pcr_slide() -> SlideDefinition:
    scene = _set_model(create_scene("ten-points", "svd", "data"), "pcr", 9)
    truncated = set_hyperparameter(scene, 5)
    return define_slide(
        StepDefinition(scene, "{components} == 9 and {training_error} == 0"),
        StepDefinition(
            update_scene(truncated, "data errors"),
            "{validation_error} < 0.5 * {validation_error components=9}",
            shows_previous_curve=True,
        ),
        StepDefinition(update_scene(truncated, "filters"), "0 < {components} < 9"),
    )


def _define_subsets_slide() -> SlideDefinition:
    scene = create_scene("sparse", "lasso", "coefficients", lasso_lambda=0.0)
    subsets = _set_model(update_scene(scene, "subsets"), "best-subset", 12)
    return define_slide(
        StepDefinition(scene, "{lambda} == 0"),
        StepDefinition(subsets),
        StepDefinition(
            update_scene(set_hyperparameter(subsets, 3), "subsets coefficients"),
            "{size} == {cv_size} == 3 and {coefficient:1} * {coefficient:4} * {coefficient:8} != 0",
        ),
        StepDefinition(
            _set_model(create_scene("longley", "lasso", "subsets"), "forward", 3),
            "{size} == 3 and {training_error} > {training_error model=best-subset size=3}",
        ),
    )


def _define_double_descent_slide() -> SlideDefinition:
    powers = with_overlays(create_scene("ten-points", "overfitting", "data"), residuals=False)
    legendre = with_data(powers, basis_kind="legendre")
    revealed = update_scene(legendre, "data errors", degree=20)
    is_legendre = "{true_error} == {true_error basis=legendre}"
    return define_slide(
        StepDefinition(legendre, is_legendre + " and {threshold} == 9"),
        StepDefinition(
            revealed,
            is_legendre + " and {min_norm_error} < 0.5 * {min_norm_error degree=9}",
            shows_previous_curve=True,
        ),
        StepDefinition(
            replace(revealed, degree=3),
            is_legendre + " and {validation_error} < {min_norm_error degree=20}",
        ),
        StepDefinition(
            replace(powers, degree=20),
            "{true_error} == {true_error basis=powers} > {true_error degree=9}",
        ),
    )


def _define_leakage_slide() -> SlideDefinition:
    points = create_scene("noise", "overfitting", "data", degree=0)
    return define_slide(
        StepDefinition(with_overlays(points, residuals=False)),
        StepDefinition(
            create_scene("noise", "cv", "leakage"),
            "{leakage_outside:500} < 1 < {leakage_inside:500}",
        ),
    )
