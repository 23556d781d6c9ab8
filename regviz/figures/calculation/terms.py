"""The specification of a typeset calculation. It has no sizes, positions or Qt types."""

from dataclasses import dataclass

from regviz.figures.highlights import Highlight
from regviz.i18n import Language, Text, format_number, translate_text

# A str is mathematics in plain Unicode, such as "XᵀX + λI" or "dᵢ²": single letters are set in
# italics, and subscript and superscript characters as scripts. A tuple is a horizontal sequence.
type Term = (
    str | tuple[Term, ...] | Number | Prose | Fraction | SquareRoot | MatrixTerm | TableTerm | Link
)
type Cells = tuple[tuple[Term, ...], ...]


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    style: str = "4"  # as in `format_number`


@dataclass(frozen=True, slots=True)
class Prose:
    """Text that is not mathematics, such as a column's name. It is never parsed."""

    text: Text
    max_length: int = 24  # characters; longer text is elided


@dataclass(frozen=True, slots=True)
class Fraction:
    numerator: Term
    denominator: Term


@dataclass(frozen=True, slots=True)
class SquareRoot:
    radicand: Term


@dataclass(frozen=True, slots=True)
class MatrixTerm:
    rows: Cells
    headers: tuple[Term, ...] = ()  # above the brackets, one for each column


@dataclass(frozen=True, slots=True)
class TableTerm:
    headers: tuple[Term, ...]
    rows: Cells


@dataclass(frozen=True, slots=True)
class Link:
    """A term that highlights `target` in the other panels while the pointer is over it."""

    term: Term
    target: Highlight


@dataclass(frozen=True, slots=True)
class CalculationLine:
    """The unit that is revealed: a label, and equations that are set side by side if they fit."""

    label: Text
    equations: tuple[tuple[Term, ...], ...]  # an equation may wrap between its terms


@dataclass(frozen=True, eq=False, slots=True)
class Calculation:
    lines: tuple[CalculationLine, ...]
    # None reveals all. Hidden lines keep their space, so that revealing one moves nothing.
    revealed_line_count: int | None = None
    subtitle: Text | None = None
    caption: Text | None = None

    @property
    def revealed_lines(self) -> tuple[CalculationLine, ...]:
        return self.lines[: self.revealed_line_count]


def create_line(label: Text, *equations: list[Term]) -> CalculationLine:
    return CalculationLine(label, tuple(map(tuple, equations)))


def format_calculation(calculation: Calculation, language: Language) -> str:
    """Return the revealed lines as plain text, one to a line."""
    return "\n".join(format_line(line, language) for line in calculation.revealed_lines)


def format_line(line: CalculationLine, language: Language) -> str:
    equations = "; ".join(format_term(equation, language) for equation in line.equations)
    return f"{translate_text(line.label, language)}: {equations}"


def format_term(term: Term, language: Language) -> str:
    """Return `term` as plain text. Matrices and tables read [a | b; c | d]."""
    match term:
        case str():
            return term
        case tuple():
            return "".join(format_term(child, language) for child in term)
        case Number(value, style):
            return format_number(value, language, style)
        case Prose(text, max_length):
            prose = " ".join(translate_text(text, language).split())
            return prose if len(prose) <= max_length else prose[: max_length - 1].rstrip() + "…"
        case Fraction(numerator, denominator):
            return "/".join(_format_operand(each, language) for each in (numerator, denominator))
        case SquareRoot(radicand):
            return "√" + _format_operand(radicand, language)
        case MatrixTerm(rows=rows, headers=headers) | TableTerm(rows=rows, headers=headers):
            texts = (
                " | ".join(format_term(cell, language) for cell in row)
                for row in (headers, *rows)
                if row
            )
            return f"[{'; '.join(texts)}]"
        case Link(child):
            return format_term(child, language)


def _format_operand(term: Term, language: Language) -> str:
    text = format_term(term, language)
    return f"({text})" if " " in text else text
