"""The normal equations of least squares, and of ridge, which adds λI to them."""

from regviz.figures.calculation.numbers import join_equation
from regviz.figures.calculation.shared_lines import (
    WorkedFit,
    build_design_line,
    build_error_lines,
    build_model_line,
    build_products_line,
)
from regviz.figures.calculation.terms import CalculationLine, Fraction, Number, create_line
from regviz.i18n import create_message


def build_least_squares_lines(worked: WorkedFit) -> list[CalculationLine]:
    if worked.fit.design.is_constant.all():
        mean = join_equation("ŷ", "ȳ", Number(worked.y_mean, "5"))
        lines = [create_line(create_message("The model is the mean of y"), mean)]
    else:
        lines = _build_solution_lines(worked, None)
    return [*lines, *build_error_lines(worked)]


def build_ridge_lines(worked: WorkedFit) -> list[CalculationLine]:
    return _build_solution_lines(worked, worked.fit.penalty.lam)


def _build_solution_lines(worked: WorkedFit, lam: float | None) -> list[CalculationLine]:
    build_lines = _build_scalar_lines if worked.feature_count == 1 else _build_matrix_lines
    return [build_design_line(worked), *build_lines(worked, lam), build_model_line(worked)]


def _build_scalar_lines(worked: WorkedFit, lam: float | None) -> list[CalculationLine]:
    fit = worked.fit
    product = Number(float(worked.compute_products(fit.design.y)[0]))
    squared_norm = Number(float(worked.squared_norms[0]))
    fractions = [Fraction("Xᵀy", "XᵀX"), Fraction(product, squared_norm)]
    if lam is not None:
        fractions = [
            Fraction("Xᵀy", "XᵀX + λ"),
            Fraction(product, (squared_norm, " + λ")),
            Fraction(product, (squared_norm, " + ", Number(lam))),
        ]
    slope = worked.create_feature_vector(fit.display_coefficients)
    return [
        build_products_line(worked),
        create_line(
            create_message("Solve the normal equation"), join_equation("w", *fractions, slope)
        ),
    ]


def _build_matrix_lines(worked: WorkedFit, lam: float | None) -> list[CalculationLine]:
    fit = worked.fit
    products = worked.create_feature_vector(worked.compute_products(fit.design.y))
    matrix_name = "XᵀX" if lam is None else "XᵀX + λI"
    label, formula = create_message("Solve the normal equations"), f"({matrix_name})⁻¹Xᵀy"
    if not lam and len(fit.design.svd.singular_values) < worked.feature_count:
        label, formula = (
            create_message("There is no inverse, so take the minimum-norm solution"),
            "X⁺y",
        )
    return [
        create_line(
            create_message("Form the normal equations")
            if lam is None
            else create_message("Add λ = {lam} to the diagonal", lam=lam),
            join_equation(matrix_name, worked.create_gram_matrix(lam or 0.0)),
            join_equation("Xᵀy", products),
        ),
        create_line(
            label,
            join_equation("w", formula, worked.create_feature_vector(fit.display_coefficients)),
        ),
    ]
