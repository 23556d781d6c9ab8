"""Short forms for the lines of a worked solution."""

from collections.abc import Iterable, Sequence

from regviz.figures.calculation.numbers import join_equation
from regviz.figures.calculation.terms import CalculationLine, Fraction, Number, Term, create_line
from regviz.i18n import Text

type Operand = Term | float


def create_math(template: str, *values: float) -> Term:
    """Fill each {} of `template`. A negative value that is not the whole term is parenthesized."""
    first, *literals = template.split("{}")
    terms: list[Term] = [first]
    for value, literal in zip(values, literals, strict=True):
        number = Number(round(float(value), 10), "5")
        terms += [("(", number, ")") if number.value < 0 and template != "{}" else number, literal]
    return tuple(filter(None, terms))


def create_quotient(numerator: Operand, denominator: Operand) -> Term:
    return Fraction(_convert_operand(numerator), _convert_operand(denominator))


def create_number_sum(template: str, *columns: Iterable[float]) -> list[Term]:
    """Return a sum with one summand for each row of `columns`, which fills `template`."""
    first, *rest = (create_math(template, *row) for row in zip(*columns, strict=True))
    return [first, *((" + ", summand) for summand in rest)]


def create_step(label: Text, *equations: Sequence[Operand | list[Term]]) -> CalculationLine:
    """Return a line of a solution. Each equation is a sequence of two or more equal sides."""
    joined = []
    for left, *sides in equations:
        assert not isinstance(left, list)
        terms = [side if isinstance(side, list) else _convert_operand(side) for side in sides]
        joined.append(join_equation(_convert_operand(left), *terms))
    return create_line(label, *joined)


def _convert_operand(operand: Operand) -> Term:
    return create_math("{}", operand) if isinstance(operand, int | float) else operand
