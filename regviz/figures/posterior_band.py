"""Ridge's posterior on the data plot: the credible band of the curve, and sampled curves."""

from statistics import NormalDist

from regviz.analysis.fits import get_current_fit
from regviz.analysis.priors import can_show_posterior_band, get_posterior
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS, create_notice
from regviz.figures.marks import Band, Line, Mark, Segments
from regviz.i18n import Text, create_message
from regviz.model.arrays import Indices, Vector
from regviz.state.scene import Scene

_SAMPLE_COUNT = 8
_HALF_WIDTH_IN_SDS = NormalDist().inv_cdf(0.975)


def build_posterior_marks(
    scene: Scene, rows: Indices, x_grid: Vector, notes: list[Text]
) -> list[Mark]:
    """Return the overlay, or an interval for each of `rows` with several inputs. Add to `notes`."""
    if not (scene.overlays.posterior and can_show_posterior_band(scene)):
        return []
    data = scene.data
    inputs = x_grid[:, None] if data.is_polynomial else data.inputs[rows]
    mean = get_current_fit(scene).predict(inputs)
    try:
        posterior = get_posterior(scene)
        half_width = _HALF_WIDTH_IN_SDS * posterior.compute_curve_sds(inputs)
    except UNAVAILABLE_ERRORS as error:  # the fit itself is still drawn
        notes.append(create_notice(error).message)
        return []
    notes.append(create_message("95% band of the fit, σ = {sigma:3}", sigma=posterior.noise_sd))
    if not data.is_polynomial:
        x = inputs[:, scene.view.feature]
        return [Segments(x, mean - half_width, x, mean + half_width, "ridge", 5.0, 0.2)]
    deviations = posterior.sample_curve_deviations(inputs, _SAMPLE_COUNT, scene.simulation.seed)
    return [
        Band(x_grid, mean - half_width, mean + half_width, "ridge"),
        Line(x_grid, mean + deviations, "ridge", 1.0, alpha=0.3),
    ]
