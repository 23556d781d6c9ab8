"""The soft threshold that gives the coefficients of the lasso and the elastic net."""

from regviz.figures.calculation.numbers import (
    create_column,
    create_rows,
    get_shown_indices,
    join_equation,
    select_indices,
)
from regviz.figures.calculation.shared_lines import (
    WorkedFit,
    build_design_line,
    build_model_line,
    build_products_line,
)
from regviz.figures.calculation.terms import (
    CalculationLine,
    Fraction,
    Link,
    Number,
    TableTerm,
    Term,
    create_line,
)
from regviz.i18n import create_message, format_number

_MAX_TABLE_ROW_COUNT = 7
_MAX_DIGIT_COUNT = 12


def build_lasso_lines(worked: WorkedFit) -> list[CalculationLine]:
    build_lines = _build_scalar_lines if worked.feature_count == 1 else _build_table_lines
    return [build_design_line(worked), *build_lines(worked), build_model_line(worked)]


def _build_scalar_lines(worked: WorkedFit) -> list[CalculationLine]:
    fit, lam, l2 = worked.fit, worked.fit.penalty.lam, worked.fit.penalty.l2
    z, w = float(worked.compute_products(fit.design.y)[0]), float(fit.display_coefficients[0])
    style = _get_distinguishing_style(abs(z), lam, w)
    magnitude, threshold = Number(abs(z), style), Number(lam, style)
    squared_norm, sign = Number(float(worked.squared_norms[0])), "−" * (z < 0)

    def create_quotient(lam_term: Term, l2_term: Term) -> Term:
        denominator = (squared_norm, " + 2", l2_term) if l2 else squared_norm
        return sign, Fraction(("max(", magnitude, " − ", lam_term, ",  0)"), denominator)

    return [
        build_products_line(worked, "z = Xᵀy"),
        create_line(
            create_message("Compare |z| with λ"),
            [Link(("|z| = ", magnitude, " > " if w else " ≤ ", "λ = ", threshold), 0)],
        ),
        create_line(
            create_message("Apply the soft threshold"),
            join_equation(
                "w",
                create_quotient("λ", "λ₂"),
                create_quotient(threshold, ("·", Number(l2))),
                Link(Number(w), 0),
            ),
        ),
    ]


def _build_table_lines(worked: WorkedFit) -> list[CalculationLine]:
    """There is no closed form, but each wⱼ is the soft threshold of its zⱼ at the solution."""
    fit, lam, l2 = worked.fit, worked.fit.penalty.lam, worked.fit.penalty.l2
    w = fit.display_coefficients
    z = worked.compute_products(fit.residuals) + worked.squared_norms * w
    selection = select_indices(len(w), _MAX_TABLE_ROW_COUNT)
    shown = get_shown_indices(selection)
    comparisons: list[Term] = []
    for j in shown:
        style = _get_distinguishing_style(abs(z[j]), lam, w[j])
        terms = Number(abs(float(z[j])), style), " > " if w[j] else " ≤ ", Number(lam, style)
        comparisons.append(Link(terms, j))
    columns = [
        [worked.feature_symbols[j] for j in shown],
        create_column(z[shown], shown, "4"),
        comparisons,
        create_column(worked.squared_norms[shown], shown, "4"),
        create_column(w[shown], shown, "4"),
    ]
    denominator: Term = ("‖Xⱼ‖² + 2·", Number(l2)) if l2 else "‖Xⱼ‖²"
    return [
        create_line(
            create_message("At the solution, each coefficient is a soft threshold"),
            join_equation("zⱼ", "Xⱼᵀ(y − Xw + Xⱼwⱼ)"),
            join_equation("wⱼ", ("sign(zⱼ) ", Fraction("max(|zⱼ| − λ, 0)", denominator))),
        ),
        create_line(
            create_message("Compare |z| with λ"),
            [TableTerm(("j", "zⱼ", "|zⱼ|,  λ", "‖Xⱼ‖²", "wⱼ"), create_rows(selection, columns))],
        ),
    ]


def _get_distinguishing_style(magnitude: float, lam: float, coefficient: float) -> str:
    """Return four digits, or enough that `magnitude` > `lam` does not read as 4.8 > 4.8."""
    for style in map(str, range(4, _MAX_DIGIT_COUNT)):
        if not coefficient or format_number(magnitude, "en", style) != format_number(
            lam, "en", style
        ):
            return style
    return str(_MAX_DIGIT_COUNT)
