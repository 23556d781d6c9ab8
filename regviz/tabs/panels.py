"""The panels that several tabs share. A tab can vary one with `dataclasses.replace`."""

from regviz.figures import bias_variance, coefficients, errors, geometry, paths
from regviz.figures.calculation.builder import MAX_LINE_COUNT, build_fit_calculation
from regviz.figures.diagnostics import build_data_panel_figure
from regviz.figures.prior import build_prior_figure
from regviz.i18n import create_message
from regviz.state.edits import with_view
from regviz.state.scene import Scene
from regviz.tabs.axes import get_hyperparameter_axis, get_model_axes, get_pair_axes
from regviz.tabs.control_types import Choice
from regviz.tabs.prior_controls import ASSUMED_NOISE_CONTROLS, POSTERIOR_BAND
from regviz.tabs.tab import Panel

DATA = Panel(
    "data",
    create_message("Data and fit"),
    build_data_panel_figure,
    get_axes_key=lambda scene: (scene.view.feature, scene.view.data_view),
    supports_all_models=True,
)
ERRORS = Panel(
    "errors",
    create_message("Training and validation error"),
    errors.build_errors_figure,
    get_axes_key=get_hyperparameter_axis,
    supports_all_models=True,
)
COEFFICIENTS = Panel(
    "coefficients",
    create_message("Coefficients"),
    coefficients.build_coefficients_figure,
    supports_all_models=True,
)
BIAS_VARIANCE = Panel(
    "bias-variance",
    create_message("Bias and variance"),
    bias_variance.build_bias_variance_figure,
    get_axes_key=get_hyperparameter_axis,
)
PATHS = Panel(
    "paths",
    create_message("Coefficient paths"),
    paths.build_paths_figure,
    get_axes_key=get_model_axes,
    supports_all_models=True,
)
GEOMETRY = Panel(
    "geometry",
    create_message("Ball and ellipses"),
    geometry.build_geometry_figure,
    get_axes_key=get_pair_axes,
)
PRIOR = Panel(
    "prior",
    create_message("Prior and penalty"),
    build_prior_figure,
    (*ASSUMED_NOISE_CONTROLS, POSTERIOR_BAND),
)


def _get_revealed_line_count(scene: Scene) -> int | None:
    count = scene.view.revealed_line_count
    return None if count is None or count >= MAX_LINE_COUNT else count


_REVEALED_LINES = Choice(
    "calculation-lines",
    create_message("Lines shown"),
    lambda _: [
        *((count, str(count)) for count in range(MAX_LINE_COUNT)),
        (None, create_message("All lines")),
    ],
    _get_revealed_line_count,
    lambda scene, count: with_view(scene, revealed_line_count=count),
    hint=create_message("Reveal the calculation line by line."),
)
CALCULATION = Panel(
    "calculation",
    create_message("Calculation by hand"),
    build_fit_calculation,
    (_REVEALED_LINES,),
    needs_full_height=True,
    supports_all_models=True,
)
