"""A fit as a filter on the singular directions: w = Σ fᵢ·(uᵢᵀy/dᵢ)·vᵢ."""

from regviz.analysis.filters import compute_current_factors
from regviz.analysis.fits import require_svd
from regviz.analysis.sweeps import describe_value
from regviz.figures.calculation.numbers import (
    MAX_ROW_COUNT,
    create_column,
    create_factor,
    create_rows,
    create_sum,
    get_shown_indices,
    join_equation,
    select_indices,
)
from regviz.figures.calculation.shared_lines import (
    WorkedFit,
    build_design_line,
    zero_below_roundoff,
)
from regviz.figures.calculation.terms import (
    CalculationLine,
    Fraction,
    Link,
    Number,
    SquareRoot,
    TableTerm,
    Term,
    create_line,
)
from regviz.figures.highlights import DirectionHighlight
from regviz.i18n import Text, create_message, format_superscript
from regviz.model.arrays import Vector
from regviz.model.families.ridge import compute_shrink_factors


def build_ridge_filter_lines(worked: WorkedFit) -> list[CalculationLine]:
    values, lam = require_svd(worked.scene).singular_values, worked.fit.penalty.lam
    factors = compute_shrink_factors(values, lam)
    formulas: list[Term] = [Fraction("dᵢ²", "dᵢ² + λ")]
    if len(values) == 1:
        square = Number(float(values[0]) ** 2)
        formulas += [
            Fraction(square, (square, " + λ")),
            Fraction(square, (square, " + ", Number(lam))),
        ]
    label = create_message("Shrink factors at λ = {lam}", lam=lam)
    return build_filter_lines(worked, factors, label, formulas)


def build_pcr_lines(worked: WorkedFit) -> list[CalculationLine]:
    return _build_integer_filter_lines(worked, f"[i ≤ {worked.fit.penalty.lam:.0f}]")


def build_early_stopping_lines(worked: WorkedFit) -> list[CalculationLine]:
    exponent = format_superscript(int(worked.fit.penalty.lam))
    return _build_integer_filter_lines(
        worked, ("1 − (1 − ", Fraction("dᵢ²", "d₁²"), f"){exponent}")
    )


def _build_integer_filter_lines(worked: WorkedFit, formula: Term) -> list[CalculationLine]:
    label = create_message("Shrink factors at {value}", value=describe_value(worked.fit.penalty))
    return build_filter_lines(worked, compute_current_factors(worked.scene), label, [formula])


def build_filter_lines(
    worked: WorkedFit, factors: Vector, factor_label: Text, factor_formulas: list[Term]
) -> list[CalculationLine]:
    """Return the lines of any filter, given its `factors` fᵢ and expressions that equal fᵢ."""
    svd, fit = require_svd(worked.scene), worked.fit
    count, projections = len(factors), fit.zero_roundoff(svd.projections)
    components = projections / svd.singular_values
    selection = select_indices(count, MAX_ROW_COUNT, worked.scene.view.selected_direction)
    shown = get_shown_indices(selection)
    targets = [DirectionHighlight(i) for i in shown]

    def create_direction_columns(*columns: Vector) -> list[list[Term]]:
        return [create_column(column[shown], targets, "4") for column in columns]

    def create_summand(i: int) -> Term:
        vector = worked.create_feature_vector(zero_below_roundoff(svd.right_vectors[i], 1.0))
        product = (create_factor(factors[i]), "·", create_factor(components[i]))
        return (
            Link(product, DirectionHighlight(i)),
            "·" if worked.feature_count == 1 else " ",
            vector,
        )

    indices: list[Term] = [Link(str(i + 1), DirectionHighlight(i)) for i in shown]
    values, *columns = create_direction_columns(svd.singular_values, projections, components)
    if worked.feature_count == 1:
        values = [(SquareRoot(Number(float(worked.squared_norms[0]))), " = ", values[0])]
    table = TableTerm(
        ("i", "dᵢ", "uᵢᵀy", "uᵢᵀy/dᵢ"), create_rows(selection, [indices, values, *columns])
    )
    df = Number(float(factors.sum()), "3")
    if count == 1:
        factor = Link(Number(float(factors[0])), targets[0])
        factor_equations = [join_equation("fᵢ", *factor_formulas, factor), join_equation("df", df)]
    else:
        summands = create_sum(
            count, lambda i: Link(Number(float(factors[i])), DirectionHighlight(i)), MAX_ROW_COUNT
        )
        factor_equations = [
            join_equation("fᵢ", *factor_formulas),
            join_equation("df", "∑fᵢ", summands, df),
        ]
    return [
        build_design_line(worked),
        create_line(create_message("The singular value decomposition of X"), [table]),
        create_line(factor_label, *factor_equations),
        create_line(
            create_message("Sum over the directions"),
            join_equation(
                "w",
                ("∑fᵢ ", Fraction("uᵢᵀy", "dᵢ"), " vᵢ"),
                create_sum(count, create_summand, 2 if count > 3 else 3),
                worked.create_feature_vector(fit.display_coefficients),
            ),
        ),
    ]
