"""The second lecture's first part: priors, the posterior, and the shape of the penalty."""

from dataclasses import replace

from regviz.state.edits import set_zoom, with_overlays, with_simulation
from regviz.state.point_edits import add_point
from regviz.teaching.lessons.definition import (
    SlideDefinition,
    StepDefinition,
    create_apartments_scene,
    create_scene,
    define_slide,
    update_scene,
)


def define_slides() -> dict[str, SlideDefinition]:
    return {
        "gaussian-prior": _define_gaussian_prior_slide(),
        "posterior-band": _define_posterior_band_slide(),
        "laplace-prior": _define_laplace_prior_slide(),
        "balls": _define_balls_slide(),
    }


def _define_gaussian_prior_slide() -> SlideDefinition:
    scene = with_simulation(create_apartments_scene("ridge", "data"), assumed_noise_sd=0.2)
    posterior = update_scene(scene, "posterior")
    return define_slide(
        StepDefinition(scene, "{shrink_factor:1} < 0.9"),
        StepDefinition(update_scene(scene, "prior"), "{lambda} > 0"),
        StepDefinition(posterior, "{lambda} > 0"),
        StepDefinition(replace(posterior, ridge_lambda=100.0), "{shrink_factor:1} < 0.5"),
    )


def _define_posterior_band_slide() -> SlideDefinition:
    scene = create_scene("ten-points", "ridge", "data", degree=5)
    scene = with_overlays(scene, residuals=False, true_curve=False)
    scene = set_zoom(scene, "data", (-0.25, 1.25, -3.0, 3.0))
    band = with_overlays(scene, posterior=True)
    return define_slide(
        StepDefinition(scene),
        StepDefinition(band, "{prediction_sd:1.2} > 3 * {prediction_sd:0.5}"),
        StepDefinition(
            add_point(band, 1.2, 1.0),
            "{prediction_sd:1.2} <= {sigma} and {prediction_sd:-0.2} > 2 * {sigma}",
        ),
    )


def _define_laplace_prior_slide() -> SlideDefinition:
    scene = with_simulation(create_apartments_scene("lasso", "data"), assumed_noise_sd=0.2)
    return define_slide(
        StepDefinition(scene, "{lambda} > 0"),
        StepDefinition(update_scene(scene, "prior"), "{lambda} > 0"),
        StepDefinition(update_scene(scene, "data prior", lasso_lambda=6.0), "{zeros} == 1"),
    )


def _define_balls_slide() -> SlideDefinition:
    scene = create_scene("two-features", "lasso", "geometry", lasso_lambda=20.0)
    balls = update_scene(scene, "balls")
    return define_slide(
        StepDefinition(scene, "{lambda} > 0 and {zeros} == 0"),
        StepDefinition(with_simulation(balls, norm_exponent=4.0), "{q} > 2"),
        StepDefinition(with_simulation(balls, norm_exponent=1.0), "{q} == 1"),
        StepDefinition(
            with_simulation(balls, norm_exponent=0.5),
            "{q} < 1 and {ball_coefficient:2} == 0 and {zeros} == 0",
        ),
    )
