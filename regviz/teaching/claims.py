"""The conditions of claims, such as `{validation_error} > 2 * {validation_error degree=3}`.

A condition is split by regular expressions and its operators are looked up; no text is evaluated.
"""

import math
import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from regviz.i18n import UserError, create_message, parse_number
from regviz.state.scene import Scene
from regviz.teaching.placeholders import evaluate_placeholder, is_placeholder

# Values that differ only by rounding are equal, so that rounding decides no claim.
_RELATIVE_TOLERANCE = 1e-9

# Each takes the sign of left − right.
_COMPARISONS: dict[str, Callable[[int], bool]] = {
    "<": lambda sign: sign < 0,
    "<=": lambda sign: sign <= 0,
    ">": lambda sign: sign > 0,
    ">=": lambda sign: sign >= 0,
    "==": lambda sign: sign == 0,
    "!=": lambda sign: sign != 0,
}
_OPERATOR_PATTERN = re.compile(r"(<=|>=|==|!=|<|>)")


class _Factor(NamedTuple):
    source: float | str  # a constant, or a placeholder with its braces
    is_absolute: bool


type _Product = list[_Factor]


class _Comparison(NamedTuple):
    """A chain such as a < b <= c."""

    operands: list[_Product]
    operators: list[str]


def parse_condition(condition: str) -> list[list[_Comparison]]:
    """Return the `or` alternatives, each a list of `and` terms. Raise UserError if malformed."""
    return [
        [_parse_comparison(term) for term in alternative.split(" and ")]
        for alternative in " ".join(condition.split()).split(" or ")
    ]


def is_condition_true(condition: str, scene: Scene) -> bool:
    """An empty `condition` is true. A malformed one, or a missing value, counts as false."""
    if not condition.strip():
        return True
    try:
        alternatives = parse_condition(condition)
    except UserError:
        return False
    return any(all(_is_comparison_true(term, scene) for term in terms) for terms in alternatives)


def _parse_comparison(text: str) -> _Comparison:
    parts = _OPERATOR_PATTERN.split(text)
    if len(parts) == 1 or not all(map(str.strip, parts)):
        raise UserError(
            create_message(
                "“{text}” must compare two values with one of {operators}.",
                text=text,
                operators=" ".join(_COMPARISONS),
            )
        )
    operands = [list(map(_parse_factor, operand.split("*"))) for operand in parts[::2]]
    return _Comparison(operands, parts[1::2])


def _parse_factor(text: str) -> _Factor:
    text = text.strip()
    is_absolute = len(text) > 2 and text[0] == text[-1] == "|"
    source = text[1:-1].strip() if is_absolute else text
    if is_placeholder(source):
        return _Factor(source, is_absolute)
    try:
        return _Factor(parse_number(source), is_absolute)
    except UserError as error:
        raise UserError(
            create_message("“{text}” is neither a number nor a live number.", text=text)
        ) from error


def _is_comparison_true(comparison: _Comparison, scene: Scene) -> bool:
    values = [
        math.prod(_evaluate_factor(factor, scene) for factor in operand)
        for operand in comparison.operands
    ]
    return not any(map(math.isnan, values)) and all(
        _COMPARISONS[operator](_compare_values(*pair))
        for operator, pair in zip(comparison.operators, pairwise(values), strict=True)
    )


def _evaluate_factor(factor: _Factor, scene: Scene) -> float:
    source = factor.source
    value = evaluate_placeholder(source, scene) if isinstance(source, str) else source
    return abs(value) if factor.is_absolute else value


def _compare_values(left: float, right: float) -> int:
    if math.isclose(left, right, rel_tol=_RELATIVE_TOLERANCE):
        return 0
    return -1 if left < right else 1
