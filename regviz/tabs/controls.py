"""The sidebar controls that several tabs share."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import starmap

from regviz.analysis import sweeps
from regviz.analysis.fits import get_feature_names, get_model_name
from regviz.analysis.resampling import get_noise_sd
from regviz.figures.descent import MAX_STEP_COUNT
from regviz.figures.geometry import get_feature_pair
from regviz.i18n import Message, Text, UserError, create_message, format_exact, parse_number
from regviz.model.penalty import Penalty
from regviz.model.population import Population
from regviz.state import edits
from regviz.state.dataset import MAX_MAGNITUDE
from regviz.state.models import (
    LAMBDA_PARAMETER,
    PARAMETERS,
    ModelSpec,
    ParameterSpec,
    get_tab_models,
)
from regviz.state.point_edits import change_unit, duplicate_column, hold_out_fraction, shift_y
from regviz.state.presets import regenerate_sample
from regviz.state.scene import RESAMPLE_RANGE, Scene
from regviz.state.tab_ids import TabId
from regviz.tabs.column_controls import COLUMNS, DATA_VIEW
from regviz.tabs.control_types import (
    Button,
    Choice,
    Condition,
    Control,
    ControlGroup,
    Field,
    Slider,
    Toggle,
)
from regviz.tabs.prior_controls import ASSUMED_NOISE_CONTROLS, POSTERIOR_BAND

MAX_SAMPLE_SIZE = 2000


def require_in_range(value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        raise UserError(create_message("Use a value from {low} to {high}.", low=low, high=high))
    return value


def _is_polynomial(scene: Scene) -> bool:
    return scene.data.is_polynomial


def _shift_y(scene: Scene) -> Scene:
    bottom, top = scene.data.axis_limits[2:]
    # The default σ comes from the plot's height, which the shift stretches.
    with_fixed_sigma = edits.with_simulation(scene, sigma=get_noise_sd(scene))
    return shift_y(with_fixed_sigma, float(f"{(top - bottom) / 6:.0e}"))


def _is_synthetic(scene: Scene) -> bool:
    return scene.data.population is not None


def _get_population(scene: Scene) -> Population:
    assert scene.data.population is not None
    return scene.data.population


def create_toggle(
    part: str, name: str, label: Message, is_visible: Condition = lambda _: True
) -> Toggle:
    """Return a toggle for the boolean field `name` of the scene's attribute `part`."""
    return Toggle(
        name.replace("_", "-"),
        label,
        lambda scene: bool(getattr(getattr(scene, part), name)),
        lambda scene, is_on: replace(
            scene, **{part: replace(getattr(scene, part), **{name: is_on})}
        ),
        is_visible=is_visible,
    )


def _create_number_field(
    name: str,
    label: Text,
    get_value: Callable[[Scene], float],
    set_value: Callable[[Scene, float], Scene],
    is_visible: Condition,
) -> Field:
    return Field(
        name,
        label,
        lambda scene, language: format_exact(get_value(scene), language),
        lambda scene, text: set_value(scene, parse_number(text)),
        is_visible=is_visible,
    )


DEGREE = Slider(
    "degree",
    lambda scene: sweeps.get_degree_label(scene.data),
    lambda scene: (0, scene.max_degree),
    1,
    lambda scene: scene.degree,
    lambda scene, degree: edits.set_degree(scene, require_in_range(degree, 0, scene.max_degree)),
)


def _create_hyperparameter_slider(parameter: ParameterSpec, model: ModelSpec) -> Slider:
    def set_value(scene: Scene, value: float) -> Scene:
        if model.hyperparameter.is_integer:
            require_in_range(value, 0, parameter.get_max_value(scene.degree))
        return edits.set_hyperparameter(scene, value)

    return Slider(
        parameter.name if parameter is LAMBDA_PARAMETER else model.hyperparameter.id,
        lambda scene: "λ₁" if scene.penalty.l2 else parameter.label,
        sweeps.get_slider_range,
        None if model.hyperparameter.is_logarithmic else 1,
        lambda scene: scene.penalty.lam,
        set_value,
        is_visible=lambda scene: scene.model.parameter is parameter,
    )


# At most one is visible: the current model's.
HYPERPARAMETER_SLIDERS = tuple(starmap(_create_hyperparameter_slider, PARAMETERS.items()))


def create_model_controls(
    tab: TabId,
    set_model: Callable[[Scene, str], Scene] = edits.set_tab_model,
    is_choice_visible: Condition = lambda _: True,
) -> tuple[Control, ...]:
    """Return a choice of model if `tab` offers several, then the hyperparameters' sliders."""
    models = get_tab_models(tab)
    choice = Choice(
        "model",
        create_message("Model"),
        lambda scene: [
            (model.id, get_model_name(Penalty(model.family_id)))
            for model in models
            if scene.is_model_offered(model)
        ],
        lambda scene: scene.model.id,
        set_model,
        is_visible=is_choice_visible,
    )
    parameters = {model.parameter for model in models}
    sliders = tuple(
        slider
        for parameter, slider in zip(PARAMETERS, HYPERPARAMETER_SLIDERS, strict=True)
        if parameter in parameters
    )
    return (choice, *sliders) if len(models) > 1 else sliders


LAMBDA2 = Slider(
    "lambda2",
    create_message("λ₂ (elastic net)"),
    lambda _: (-3, 3),
    None,
    lambda scene: scene.lambda2,
    edits.set_lambda2,
    is_visible=lambda scene: scene.model.has_l2,
)
STANDARDIZE = Toggle(
    "standardize",
    create_message("Standardise"),
    lambda scene: scene.standardize,
    lambda scene, is_on: replace(scene, standardize=is_on),
    hint=create_message("Centre each feature and divide it by its standard deviation."),
)
BASIS = Choice(
    "basis",
    create_message("Basis"),
    lambda _: [
        ("powers", create_message("Powers")),
        ("legendre", "Legendre"),
        ("cosine", create_message("Cosines")),
    ],
    lambda scene: scene.data.basis_kind,
    lambda scene, kind: edits.with_data(scene, basis_kind=kind),
    is_visible=_is_polynomial,
    hint=create_message("The functions of u that serve as features."),
)
PLOTTED_FEATURE = Choice(
    "plotted",
    create_message("Plot against"),
    lambda scene: list(enumerate(get_feature_names(scene.data, len(scene.data.names)))),
    lambda scene: scene.view.feature,
    lambda scene, feature: edits.reset_zoom(edits.with_view(scene, feature=feature)),
    is_visible=lambda scene: not scene.data.is_polynomial and scene.view.data_view == "feature",
)
PROBES = Field(
    "probes",
    create_message("Predict at x"),
    lambda scene, language: "; ".join(format_exact(x, language) for x in scene.overlays.probes),
    lambda scene, text: edits.set_probes(
        scene, tuple(parse_number(part) for part in re.split(r",?[;\s]+", text) if part)
    ),
    is_visible=_is_polynomial,
    hint=create_message("Type values such as 20; 120, or click the x axis."),
)
PIN = Button("pin", create_message("Pin this curve"), edits.pin_curve, is_visible=_is_polynomial)
UNPIN = Button(
    "unpin",
    create_message("Remove pinned curves"),
    lambda scene: edits.with_overlays(scene, pins=()),
    is_visible=lambda scene: bool(scene.overlays.pins),
)
NEW_SAMPLE = Button(
    "new-sample",
    create_message("New sample"),
    lambda scene: regenerate_sample(scene, seed=_get_population(scene).seed + 1),
    is_visible=_is_synthetic,
)
CORRELATION: Slider = Slider(
    "correlation",
    create_message("Correlation"),
    lambda scene: (-1 if _get_population(scene).correlated_count == 2 else 0, 1),
    0.01,
    lambda scene: _get_population(scene).correlation,
    lambda scene, value: regenerate_sample(
        scene, correlation=require_in_range(value, *CORRELATION.get_range(scene))
    ),
    is_visible=lambda scene: _is_synthetic(scene) and _get_population(scene).correlated_count > 1,
)
OVERLAYS = ControlGroup(
    "overlays",
    create_message("On the data plot"),
    (
        create_toggle(
            "overlays",
            "residuals",
            create_message("Residuals"),
            lambda scene: scene.view.tab != "cv",
        ),
        create_toggle(
            "overlays",
            "true_curve",
            create_message("True curve"),
            lambda scene: _is_synthetic(scene) and _is_polynomial(scene),
        ),
        create_toggle("overlays", "validation", create_message("Validation points"), _is_synthetic),
        create_toggle("overlays", "resample_fits", create_message("Fits to resamples")),
        POSTERIOR_BAND,
        *ASSUMED_NOISE_CONTROLS,
        PROBES,
        PIN,
        UNPIN,
    ),
)
SAMPLE = ControlGroup(
    "sample",
    create_message("Sample"),
    (
        Slider(
            "size",
            create_message("Points"),
            lambda _: (2, 200),
            1,
            lambda scene: _get_population(scene).size,
            lambda scene, size: regenerate_sample(
                scene, size=round(require_in_range(size, 1, MAX_SAMPLE_SIZE))
            ),
            is_visible=_is_synthetic,
        ),
        Slider(
            "noise",
            create_message("Noise σ"),
            lambda scene: (0, 1 if _get_population(scene).shape == "wave" else 5),
            0.01,
            lambda scene: _get_population(scene).noise,
            lambda scene, noise: regenerate_sample(scene, noise=require_in_range(noise, 0, 1000)),
            is_visible=_is_synthetic,
        ),
        CORRELATION,
        Slider(
            "held-out-share",
            create_message("Held out (%)"),
            lambda _: (0, 90),
            5,
            lambda scene: round(100 * scene.data.held_out_fraction),
            lambda scene, percent: hold_out_fraction(
                scene, require_in_range(percent, 0, 100) / 100
            ),
        ),
        _create_number_field(
            "sigma",
            create_message("Resampling σ"),
            get_noise_sd,
            lambda scene, sigma: edits.with_simulation(
                scene, sigma=require_in_range(sigma, 0, MAX_MAGNITUDE)
            ),
            lambda scene: not _is_synthetic(scene),
        ),
        Slider(
            "resamples",
            create_message("Resamples"),
            lambda _: RESAMPLE_RANGE,
            10,
            lambda scene: scene.simulation.resample_count,
            lambda scene, count: edits.with_simulation(
                scene, resample_count=round(require_in_range(count, *RESAMPLE_RANGE))
            ),
        ),
    ),
)
UNITS = ControlGroup(
    "units",
    create_message("Units and columns"),
    (
        STANDARDIZE,
        BASIS,
        _create_number_field(
            "center",
            create_message("Centre of u"),
            lambda scene: scene.basis.center,
            edits.set_center,
            _is_polynomial,
        ),
        _create_number_field(
            "scale",
            create_message("Scale of u"),
            lambda scene: scene.basis.scale,
            edits.set_scale,
            _is_polynomial,
        ),
        Button(
            "to-millimetres",
            create_message("x × 1000 (m → mm)"),
            partial(change_unit, factor=1000.0),
            hint=create_message("The fit changes only if the features are not standardised."),
        ),
        Button(
            "to-metres", create_message("x ÷ 1000 (mm → m)"), partial(change_unit, factor=0.001)
        ),
        Button(
            "shift-y",
            create_message("Shift all of y up"),
            _shift_y,
            hint=create_message("The intercept is not penalised, so nothing else changes."),
        ),
        Button(
            "duplicate-column",
            create_message("Duplicate the column"),
            duplicate_column,
            hint=create_message("Least squares then has many solutions, and ridge still has one."),
        ),
    ),
)


def _create_pair_choice(index: int, name: str, label: Message) -> Choice:
    def select_feature(scene: Scene, feature: int) -> Scene:
        pair = get_feature_pair(scene)
        pair[1 - index] = pair[index] if pair[1 - index] == feature else pair[1 - index]
        pair[index] = feature
        return edits.with_view(scene, pair=tuple(pair))

    return Choice(
        name,
        label,
        lambda scene: list(enumerate(get_feature_names(scene.data, scene.degree))),
        lambda scene: get_feature_pair(scene)[index],
        select_feature,
        is_visible=lambda scene: scene.degree > 2,
    )


PLOT_OPTIONS = ControlGroup(
    "plots",
    create_message("Paths and slices"),
    (
        _create_pair_choice(0, "across", create_message("Slice x axis")),
        _create_pair_choice(1, "up", create_message("Slice y axis")),
    ),
    is_visible=lambda scene: scene.degree > 2,
)
STEP = Slider(
    "step",
    create_message("Step"),
    lambda _: (0, MAX_STEP_COUNT),
    1,
    lambda scene: MAX_STEP_COUNT if scene.simulation.step is None else scene.simulation.step,
    lambda scene, step: edits.with_simulation(
        scene, step=round(require_in_range(step, 0, MAX_STEP_COUNT))
    ),
)


DATA_CONTROLS = (DEGREE, DATA_VIEW, PLOTTED_FEATURE, NEW_SAMPLE)
COMMON_GROUPS = (COLUMNS, OVERLAYS, SAMPLE, UNITS)
