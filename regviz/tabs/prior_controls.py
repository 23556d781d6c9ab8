"""The controls of the prior, the posterior and the posterior band."""

import math

from regviz.analysis.fits import is_small_problem
from regviz.analysis.priors import can_show_posterior_band, get_assumed_noise_sd
from regviz.analysis.resampling import get_noise_sd
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS
from regviz.i18n import Language, UserError, create_message, format_exact, parse_number
from regviz.state import edits
from regviz.state.scene import Scene
from regviz.tabs.control_types import Button, Field, Slider, Toggle

_LABEL = create_message("Assumed noise σ")


def _uses_assumed_noise(scene: Scene) -> bool:
    panel_ids = scene.view.panels.get(scene.view.tab, ())
    has_band = scene.overlays.posterior and can_show_posterior_band(scene)
    return has_band or "prior" in panel_ids or "posterior" in panel_ids


def set_assumed_noise_sd(scene: Scene, noise_sd: float | None) -> Scene:
    if noise_sd is not None and edits.validate_magnitude(noise_sd) < 0:
        raise UserError(create_message("σ cannot be negative."))
    return edits.with_simulation(scene, assumed_noise_sd=noise_sd)


def _get_slider_value(scene: Scene) -> float:
    try:
        return get_assumed_noise_sd(scene)
    except UNAVAILABLE_ERRORS:
        return get_noise_sd(scene)


def _get_slider_range(scene: Scene) -> tuple[float, float]:
    bottom, top = scene.data.axis_limits[2:]
    high = math.ceil(math.log10(top - bottom))
    return high - 3, high


def _format_field(scene: Scene, language: Language) -> str:
    noise_sd = scene.simulation.assumed_noise_sd
    return "" if noise_sd is None else format_exact(noise_sd, language)


POSTERIOR_BAND = Toggle(
    "posterior-band",
    create_message("Posterior band"),
    lambda scene: scene.overlays.posterior,
    lambda scene, is_on: edits.with_overlays(scene, posterior=is_on),
    is_visible=can_show_posterior_band,
    hint=create_message("The curve's 95% credible band, and curves drawn from the posterior."),
)
# The default σ needs a fit, which a slider would run on the GUI thread. Large data gets a field.
ASSUMED_NOISE_CONTROLS = (
    Slider(
        "assumed-noise",
        _LABEL,
        _get_slider_range,
        None,
        _get_slider_value,
        set_assumed_noise_sd,
        is_visible=lambda scene: _uses_assumed_noise(scene) and is_small_problem(scene),
        hint=create_message("The points and λ stay as they are, so the prior's width follows σ."),
    ),
    Field(
        "assumed-noise-field",
        _LABEL,
        _format_field,
        lambda scene, text: set_assumed_noise_sd(
            scene, parse_number(text) if text.strip() else None
        ),
        is_visible=lambda scene: _uses_assumed_noise(scene) and not is_small_problem(scene),
        hint=create_message("Leave this empty to use the default σ."),
    ),
    Button(
        "reset-assumed-noise",
        create_message("Use the default σ"),
        lambda scene: set_assumed_noise_sd(scene, None),
        is_visible=lambda scene: (
            _uses_assumed_noise(scene) and scene.simulation.assumed_noise_sd is not None
        ),
    ),
)
