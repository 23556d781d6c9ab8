"""Builds the content of the `calculation` panel."""

from collections.abc import Callable

from regviz.analysis.fits import format_u_definition, get_current_fit, require_variation
from regviz.figures.calculation.cross_validation import build_cross_validation_lines
from regviz.figures.calculation.lasso import build_lasso_lines
from regviz.figures.calculation.least_squares import build_least_squares_lines, build_ridge_lines
from regviz.figures.calculation.shared_lines import (
    WorkedFit,
    build_coefficients_line,
    build_design_line,
    build_error_lines,
    build_model_line,
)
from regviz.figures.calculation.spectral import (
    build_early_stopping_lines,
    build_pcr_lines,
    build_ridge_filter_lines,
)
from regviz.figures.calculation.subsets import build_subset_lines
from regviz.figures.calculation.terms import Calculation, CalculationLine
from regviz.i18n import Text, create_message, create_plural_message, join_messages
from regviz.state.scene import Scene

LineBuilder = Callable[[WorkedFit], list[CalculationLine]]

MAX_LINE_COUNT = 6  # of any calculation

# By family id. A family with no entry gets `build_generic_lines`.
LINE_BUILDERS: dict[str, LineBuilder] = {
    "ols": build_least_squares_lines,
    "ridge": build_ridge_lines,
    "lasso": build_lasso_lines,
    "pcr": build_pcr_lines,
    "gradient-descent": build_early_stopping_lines,
    **dict.fromkeys(("best-subset", "forward", "chosen-subset"), build_subset_lines),
}
# The families that the SVD tab shows as filters. The others get their usual lines there.
FILTER_LINE_BUILDERS: dict[str, LineBuilder] = {"ridge": build_ridge_filter_lines}


def build_generic_lines(worked: WorkedFit) -> list[CalculationLine]:
    lines = [build_design_line(worked), build_coefficients_line(worked), build_model_line(worked)]
    return [*lines, *build_error_lines(worked)]


def build_fit_calculation(scene: Scene) -> Calculation:
    return _build_with(scene, LINE_BUILDERS)


def build_svd_calculation(scene: Scene) -> Calculation:
    return _build_with(scene, LINE_BUILDERS | FILTER_LINE_BUILDERS)


def build_cv_calculation(scene: Scene) -> Calculation:
    return _create_calculation(scene, build_cross_validation_lines(scene))


def _build_with(scene: Scene, builders: dict[str, LineBuilder]) -> Calculation:
    if not scene.penalty.tunes_degree:
        require_variation(scene)
    build_lines = builders.get(scene.penalty.family.id, build_generic_lines)
    return _create_calculation(scene, build_lines(WorkedFit(scene, get_current_fit(scene))))


def _create_calculation(scene: Scene, lines: list[CalculationLine]) -> Calculation:
    data, count = scene.data, scene.data.training_count
    notes: list[Text] = [
        create_plural_message("{count} training point", "{count} training points", count)
    ]
    if data.is_polynomial:
        notes.append(format_u_definition(scene.basis))
    revealed_count = scene.view.revealed_line_count
    if revealed_count is not None and revealed_count < len(lines):
        notes.append(f"{revealed_count}/{len(lines)}")
    caption = create_message("The numbers shown are rounded.")
    return Calculation(tuple(lines), revealed_count, join_messages(" · ", notes), caption)
