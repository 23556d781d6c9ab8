"""Sections 9.2 and 9.3 of the main lecture: ridge, and its view through the SVD."""

from dataclasses import replace

from regviz.state.edits import set_zoom, with_overlays, with_view
from regviz.state.point_edits import change_unit
from regviz.state.presets import regenerate_sample
from regviz.state.scene import Scene
from regviz.teaching.lessons.definition import (
    APARTMENTS_ZOOM,
    SlideDefinition,
    StepDefinition,
    create_apartments_scene,
    create_pins,
    create_scene,
    define_slide,
    define_text_slide,
    update_scene,
)


def define_slides() -> dict[str, SlideDefinition]:
    return {
        "ridge-definition": define_text_slide(create_scene("apartments", "ridge", "data")),
        "ridge-slope": _define_slope_slide(),
        "small-penalty": _define_small_penalty_slide(),
        "duplicates": _define_duplicates_slide(),
        "units": _define_units_slide(),
        "directions": _define_directions_slide(),
        "growing-coefficient": _define_growing_coefficient_slide(),
    }


def _create_correlated_scene(panel_ids: str) -> Scene:
    scene = create_scene("two-features", "ridge", panel_ids, ridge_lambda=0.0)
    return regenerate_sample(scene, correlation=0.9)


def _define_slope_slide() -> SlideDefinition:
    scene = create_apartments_scene("ridge", "data", ridge_lambda=0.0)
    worked = with_overlays(update_scene(scene, "data calculation"), pins=create_pins(1))
    return define_slide(
        StepDefinition(scene, "{points} == 4 and {lambda} == 0"),
        StepDefinition(with_view(worked, revealed_line_count=2)),
        StepDefinition(replace(worked, ridge_lambda=20.0), "{shrink_factor:1} == 0.5"),
        StepDefinition(
            replace(worked, ridge_lambda=1000.0),
            "{shrink_factor:1} < 0.1 and {coefficient:1} != 0",
        ),
    )


def _define_small_penalty_slide() -> SlideDefinition:
    scene = create_scene("ten-points", "ridge", "data", ridge_lambda=0.0)
    revealed = update_scene(scene, "data errors")
    return define_slide(
        StepDefinition(scene, "{lambda} == 0 and {validation_error} > 3 * {noise_variance}"),
        StepDefinition(
            replace(revealed, ridge_lambda=0.01),
            "{validation_error} < 0.5 * {validation_error lambda=0}",
            shows_previous_curve=True,
        ),
        StepDefinition(
            replace(revealed, ridge_lambda=100.0),
            "{df} < 2 and {validation_error} > 2 * {validation_error lambda=0.01}",
        ),
    )


def _define_duplicates_slide() -> SlideDefinition:
    scene = _create_correlated_scene("geometry")
    duplicates = regenerate_sample(scene, correlation=1.0)
    # Ridge gives two features the same coefficient at every λ only if they are identical.
    are_identical = "{coefficient:1 lambda=1} == {coefficient:2 lambda=1}"
    return define_slide(
        StepDefinition(replace(scene, ridge_lambda=20.0), "5 < {condition_number lambda=0} < 1e6"),
        StepDefinition(duplicates, are_identical + " and {lambda} == 0"),
        StepDefinition(
            update_scene(duplicates, "geometry coefficients", ridge_lambda=20.0),
            are_identical + " and {lambda} > 0",
        ),
    )


def _define_units_slide() -> SlideDefinition:
    scene = with_overlays(create_apartments_scene("ridge", "data"), pins=create_pins(1))
    small_unit = update_scene(change_unit(scene, 1000.0), "data calculation")
    left, right, bottom, top = APARTMENTS_ZOOM
    small_unit = set_zoom(small_unit, "data", (1000 * left, 1000 * right, bottom, top))
    return define_slide(
        StepDefinition(scene, "{shrink_factor:1} < 0.9"),
        StepDefinition(small_unit, "{lambda} > 0 and {shrink_factor:1} > 0.99"),
        StepDefinition(
            replace(small_unit, standardize=True),
            "{shrink_factor:1} == {shrink_factor:1 unit=0.001} < 1",
        ),
    )


def _define_directions_slide() -> SlideDefinition:
    # The powers of u have singular values over three decades, so each has a separate marker.
    scene = create_scene("ten-points", "svd", "shrink-factors", ridge_lambda=0.0)
    penalized = replace(scene, ridge_lambda=0.01)
    is_uneven = "{shrink_factor:1} > 0.95 and {shrink_factor:9} < 0.5"
    return define_slide(
        StepDefinition(scene, "{df lambda=0} == {degree}"),
        StepDefinition(penalized, is_uneven),
        StepDefinition(update_scene(penalized, "components"), is_uneven),
        StepDefinition(update_scene(penalized, "df"), "{lambda} > 0"),
    )


def _define_growing_coefficient_slide() -> SlideDefinition:
    scene = _create_correlated_scene("coefficients")
    penalized = update_scene(scene, "coefficients paths", ridge_lambda=5.0)
    has_grown = (
        "0 < {coefficient:1} < {coefficient:1 lambda=0}"
        " and 0 < {coefficient:2 lambda=0} < {coefficient:2}"
    )
    return define_slide(
        StepDefinition(scene, "{lambda} == 0 and {condition_number} > 5"),
        StepDefinition(penalized, has_grown),
        StepDefinition(update_scene(penalized, "geometry"), has_grown),
    )
