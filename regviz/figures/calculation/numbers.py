"""Converts arrays to terms: columns with aligned decimals, corners of matrices, and sums."""

import math
from collections.abc import Callable, Iterable, Sequence

from regviz.figures.calculation.terms import Link, MatrixTerm, Number, Term
from regviz.figures.highlights import Highlight
from regviz.model.arrays import Matrix

MAX_ROW_COUNT = 5  # of a matrix or table, the ellipsis included
MAX_COLUMN_COUNT = 4
MAX_SUMMAND_COUNT = 4

# Ascending indices, in which None stands for the omitted ones.
type Selection = list[int | None]


def select_indices(count: int, max_count: int, required_index: int | None = None) -> Selection:
    """Return at most `max_count` ≥ 3 entries: the leading indices, and `required_index`."""
    if count <= max_count:
        return list(range(count))
    if required_index is None or not max_count - 1 <= required_index < count:
        return [*range(max_count - 1), None]
    tail = [None, required_index] if required_index == count - 1 else [None, required_index, None]
    return [*range(max_count - len(tail)), *tail]


def get_shown_indices(selection: Selection) -> list[int]:
    return [index for index in selection if index is not None]


def get_column_style(values: Iterable[float]) -> str:
    """Return a number style with the decimals that show four digits of the largest value.

    It has fewer decimals if all values are exact with fewer. If a nonzero value would read 0,
    or the magnitude is extreme, the style counts significant digits instead.
    """
    magnitudes = [abs(value) for value in values if value]
    if not magnitudes:
        return ".0"
    largest = max(magnitudes)
    if not 1e-3 <= largest < 1e6:
        return "3"
    max_decimals = max(3 - math.floor(math.log10(largest)), 0)
    if min(magnitudes) <= 0.5 * 10**-max_decimals:
        return "3" if largest < 1000 else "4"
    for decimals in range(max_decimals):
        if all(abs(round(value, decimals) - value) <= 1e-11 * largest for value in magnitudes):
            return f".{decimals}"
    return f".{max_decimals}"


def create_column(
    values: Iterable[float], targets: Sequence[Highlight], style: str | None = None
) -> list[Term]:
    """Return numbers in one style, each linked to its entry of `targets`."""
    floats = list(map(float, values))
    style = style or get_column_style(floats)
    return [Link(Number(value, style), each) for value, each in zip(floats, targets, strict=True)]


def create_rows(
    selection: Selection, columns: Sequence[Sequence[Term]]
) -> tuple[tuple[Term, ...], ...]:
    """Transpose `columns`, which hold the shown rows only, and insert the rows of ellipses."""
    rows = zip(*columns, strict=True)
    return tuple(("⋮",) * len(columns) if index is None else next(rows) for index in selection)


def create_matrix(
    corner: Matrix,
    rows: Selection,
    targets: Sequence[Highlight],
    has_more_columns: bool = False,
    headers: Sequence[Term] = (),
    style: str | None = None,
) -> MatrixTerm:
    """Return the matrix whose shown rows and columns are `corner`, with a target for each row."""
    columns = [create_column(column, targets, style) for column in corner.T.tolist()]
    cells = create_rows(rows, columns)
    if has_more_columns:
        cells = tuple(
            (*row, "⋱" if index is None else "⋯") for index, row in zip(rows, cells, strict=True)
        )
        headers = [*headers, ""] if headers else ()
    return MatrixTerm(cells, tuple(headers))


def create_factor(value: float) -> Term:
    """Return a number as an operand: in parentheses if it is negative or has an exponent."""
    needs_parentheses = value < 0 or (value != 0 and not 1e-4 <= value < 999_950)
    return ("(", Number(float(value)), ")") if needs_parentheses else Number(float(value))


def create_sum(
    count: int, create_summand: Callable[[int], Term], max_count: int = MAX_SUMMAND_COUNT
) -> list[Term]:
    """Return the terms of a sum of `count` ≥ 1 summands, which ends in ⋯ if it is long."""
    terms: list[Term] = []
    for index in select_indices(count, max_count):
        summand = "⋯" if index is None else create_summand(index)
        terms.append((" + ", summand) if terms else summand)
    return terms


def join_equation(left: Term, *sides: Term | list[Term]) -> list[Term]:
    """Return left = side = …, which may wrap before each = and between the terms of a list."""
    terms = [left]
    for side in sides:
        first, *rest = side if isinstance(side, list) else [side]
        terms += [(" = ", first), *rest]
    return [(terms[0], terms[1]), *terms[2:]]
