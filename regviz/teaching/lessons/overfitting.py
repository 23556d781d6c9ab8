"""Section 9.1 of the main lecture: overfitting and underfitting."""

from dataclasses import replace

from regviz.state.edits import set_zoom, with_overlays
from regviz.state.point_edits import move_point
from regviz.state.presets import regenerate_sample
from regviz.teaching.lessons.definition import (
    SlideDefinition,
    StepDefinition,
    create_pins,
    create_scene,
    define_slide,
    define_text_slide,
    update_scene,
)


def define_slides() -> dict[str, SlideDefinition]:
    return {
        "cubic": _define_cubic_slide(),
        "noise": _define_noise_slide(),
        "overfitting-definition": define_text_slide(
            create_scene("ten-points", "overfitting", "data")
        ),
        "diagnosis": _define_diagnosis_slide(),
        "variance": _define_variance_slide(),
        "more-data": _define_more_data_slide(),
    }


def _define_cubic_slide() -> SlideDefinition:
    line = create_scene("apartments", "overfitting", "data")
    cubic = with_overlays(replace(line, degree=3), pins=create_pins(1))
    return define_slide(
        StepDefinition(line, "{points} == 4 and {training_error} > 0"),
        StepDefinition(cubic, "{points} == 4 and {training_error} == 0"),
        StepDefinition(
            with_overlays(cubic, probes=(20.0,)),
            "{training_error} == 0 and {prediction:20} < 0.5 * {prediction:20 pin=1}",
        ),
    )


def _define_noise_slide() -> SlideDefinition:
    line = with_overlays(create_scene("apartments", "overfitting", "data"), probes=(120.0,))
    line = set_zoom(line, "data", (30.0, 135.0, 1.0, 5.0))
    raised_line = move_point(line, 2, 80.0, 2.5)
    is_original = "{x:3} == 80 and {y:3} == 2.4"
    is_raised = "{x:3} == 80 and {y:3} > 2.4"
    return define_slide(
        StepDefinition(line, is_original),
        StepDefinition(
            raised_line,
            is_raised + " and {prediction:120 y=3;2.4} < {prediction:120}"
            " < 1.05 * {prediction:120 y=3;2.4}",
            shows_previous_curve=True,
        ),
        StepDefinition(replace(line, degree=3), is_original),
        StepDefinition(
            replace(raised_line, degree=3),
            is_raised + " and {prediction:120} < 0.95 * {prediction:120 y=3;2.4}",
            shows_previous_curve=True,
        ),
    )


def _define_diagnosis_slide() -> SlideDefinition:
    scene = create_scene("ten-points", "overfitting", "data")
    revealed = update_scene(scene, "data errors")
    return define_slide(
        StepDefinition(
            with_overlays(scene, true_curve=False, residuals=False, pins=create_pins(1)),
            "{points} == 10 and {validation_error} > 3 * {noise_variance}"
            " and {validation_error pin=1} > 3 * {noise_variance}",
        ),
        StepDefinition(
            replace(revealed, degree=1),
            "2 * {validation_error degree=3} < {training_error}"
            " and 2 * {validation_error degree=3} < {validation_error}",
        ),
        StepDefinition(
            replace(revealed, degree=3),
            "{validation_error} < 0.5 * {validation_error degree=1}"
            " and {validation_error} < 0.5 * {validation_error degree=9}",
        ),
        StepDefinition(
            revealed,
            "{training_error} == 0 and {validation_error} > 2 * {validation_error degree=3}",
        ),
    )


def _define_variance_slide() -> SlideDefinition:
    scene = create_scene("ten-points", "overfitting", "data", degree=1)
    resampled = with_overlays(scene, resample_fits=True, residuals=False)
    return define_slide(
        StepDefinition(
            with_overlays(scene, pins=create_pins(9)),
            "{training_error pin=1} == 0 < {training_error}",
        ),
        StepDefinition(resampled, "{squared_bias} > 3 * {variance}"),
        StepDefinition(
            replace(resampled, degree=9),
            "{variance} > 3 * {variance degree=1} and {variance} > 3 * {squared_bias}",
        ),
    )


def _define_more_data_slide() -> SlideDefinition:
    scene = with_overlays(create_scene("ten-points", "overfitting", "data"), residuals=False)
    large_sample = regenerate_sample(scene, size=200)
    return define_slide(
        StepDefinition(scene, "{validation_error} > 3 * {noise_variance}"),
        StepDefinition(
            large_sample, "{validation_error} < 1.3 * {noise_variance}", shows_previous_curve=True
        ),
        StepDefinition(
            replace(large_sample, degree=1), "{validation_error} > 2 * {validation_error degree=9}"
        ),
    )
