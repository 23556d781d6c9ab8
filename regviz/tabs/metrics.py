"""The parts of the summary bar that several tabs share."""

from regviz.analysis import fits
from regviz.analysis.prediction_errors import compute_validation_error
from regviz.analysis.unavailable import get_error_value
from regviz.i18n import (
    Text,
    create_formula,
    create_message,
    create_number_message,
    join_messages,
)
from regviz.state.scene import Scene

UNDERFLOW_MESSAGE = create_message(
    "The coefficients are not 0, but they are too small for double precision."
)


def format_equation(scene: Scene) -> list[Text]:
    """Return the equation of a polynomial of degree up to 3."""
    if not scene.data.is_polynomial or scene.degree > 3:
        return []
    fit = fits.get_current_fit(scene)
    terms: list[Text] = ["ŷ = ", create_number_message(fit.intercept, "5")]
    for index, name in enumerate(fits.get_feature_names(scene.data, scene.degree)):
        coefficient = fit.display_coefficients[index]
        if coefficient or scene.degree == 1:
            is_scaled = scene.standardize and not fit.design.is_constant[index]
            terms.append(
                create_formula(
                    " {sign} {size}{feature}",
                    sign="−" if coefficient < 0 else "+",
                    size=abs(coefficient),
                    feature=_format_standardized(fit, index, name) if is_scaled else name,
                )
            )
    return [join_messages("", terms)]


def _format_standardized(fit: fits.Fit, index: int, name: Text) -> Text:
    mean, sd = fit.design.means[index], fit.design.sds[index]
    if abs(mean) <= 1e-12 * sd:
        return create_formula("{name}/{sd}", name=name, sd=sd)
    sign = "+" if mean < 0 else "−"
    return create_formula(
        "({name} {sign} {mean})/{sd}", name=name, sign=sign, mean=abs(mean), sd=sd
    )


def format_errors(scene: Scene) -> list[Text]:
    metrics: list[Text] = [
        create_message("training error {error:3}", error=fits.get_current_fit(scene).training_error)
    ]
    if (error := get_error_value(compute_validation_error, scene)) is not None:
        metrics.append(create_message("validation error {error:3}", error=error))
    return [*format_equation(scene), *metrics]


def is_rank_deficient(scene: Scene) -> bool:
    return len(fits.get_svd(scene.data, scene.basis).singular_values) < scene.degree
