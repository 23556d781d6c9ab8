r"""LaTeX formulas in a scene's text, between \( and \). A literal \( is written \\(.

Filling in a text replaces each \value{name} by \num{number}, so that typesetting can tell the
digits that change in a drag from the rest of the formula.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from regviz.teaching.mathml_text import format_mathml

MAX_FORMULA_LENGTH = 400  # characters
# ziamath lays out the children of a row twice, so its time is exponential in the nesting depth.
_MAX_LAYOUT_COUNT = 2500  # about 0.6 s
_ROW_TAGS = ("math", "mrow", "mtd", "msqrt", "menclose", "mpadded", "mphantom")

_ESCAPED_DELIMITER = r"\\("
_DELIMITED = re.compile(r"\\\\\(|\\\(((?:\\[^()]|[^\\])*+)\\\)")
_NUMBER = re.compile(r"\\num\{([^{}]*)\}")
_FORMATTED_NUMBER = re.compile(r"(−?[\d.,]+)(?:×10(⁻?[⁰¹²³⁴-⁹]+))?")
_EXPONENT_CHARACTERS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
# Macros can expand without bound, and lengths can make ziamath stack glyphs without bound.
_UNSUPPORTED_COMMAND = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|def|let|DeclareMathOperator|tag|href)(?![a-zA-Z])"
)
_LONG_LENGTH = re.compile(r"(?<![\d.])\d{3}|\de[+\d]|inf|nan", re.IGNORECASE)
_COLOR_ATTRIBUTES = ("mathcolor", "mathbackground")


class Formula(NamedTuple):
    source: str  # without the delimiters

    @property
    def typed_text(self) -> str:
        """The text to show if the formula cannot be typeset."""
        return rf"\({_NUMBER.sub(r'\1', self.source)}\)"

    def get_latex(self, replace_digit: Callable[[str], str] = str) -> str:
        """Return standard LaTeX, with `replace_digit` applied to each digit of the live numbers."""
        source = self.source.replace("{,}", r"\text{,}")
        return _NUMBER.sub(lambda match: _convert_number(match, replace_digit), source)


def escape_formula_delimiters(text: str) -> str:
    """Return text that is shown as `text` is written, with no formulas."""
    return text.replace(r"\(", _ESCAPED_DELIMITER)


def has_open_formula(text: str) -> bool:
    """Return whether a closing delimiter after `text` would complete a formula."""
    return any(
        match[1] is not None and match.end() > len(text)
        for match in _DELIMITED.finditer(text + r"\)")
    )


def split_formulas(text: str) -> list[str | Formula]:
    """Return the prose, unescaped, and the formulas in order. No string is empty."""
    parts: list[str | Formula] = []
    prose, position = "", 0
    for match in _DELIMITED.finditer(text):
        prose, position = prose + text[position : match.start()], match.end()
        if match[1] is None:
            prose += r"\("
        else:
            parts += [prose, Formula(match[1])]
            prose = ""
    return [part for part in (*parts, prose + text[position:]) if part]


def transform_text(
    text: str, transform_prose: Callable[[str], str], transform_source: Callable[[str], str]
) -> str:
    """Apply one function outside the formulas and another inside. Escapes are kept."""
    result, position = "", 0
    for match in _DELIMITED.finditer(text):
        if match[1] is not None:
            result += transform_prose(text[position : match.start()])
            result += rf"\({transform_source(match[1])}\)"
            position = match.end()
    return result + transform_prose(text[position:])


def convert_to_plain_text(text: str) -> str:
    r"""Return `text` with its formulas in Unicode: \(\frac{z}{1+\lambda}\) reads z/(1 + λ)."""
    return "".join(
        part if isinstance(part, str) else _format_formula(part) for part in split_formulas(text)
    )


@lru_cache(maxsize=256)
def parse_formula(formula: Formula) -> Element | None:
    """Return the formula as MathML, or None if it is invalid, unsupported or oversized."""
    from latex2mathml.converter import convert

    source = formula.source
    is_too_long = len(_NUMBER.sub("0", source)) > MAX_FORMULA_LENGTH or len(source) > 2000
    if is_too_long or _UNSUPPORTED_COMMAND.search(source) or not _has_balanced_braces(source):
        return None
    try:
        root = fromstring(convert(formula.get_latex(), xmlns=""))
    except Exception:  # latex2mathml's errors have no common base class
        return None
    is_valid = "".join(root.itertext()).strip() and all(map(_is_supported, root.iter()))
    return root if is_valid and _count_layouts(root) <= _MAX_LAYOUT_COUNT else None


def _format_formula(formula: Formula) -> str:
    root = parse_formula(formula)
    return formula.typed_text if root is None else format_mathml(root)


def _convert_number(command: re.Match[str], replace_digit: Callable[[str], str]) -> str:
    text = command[1]
    match = _FORMATTED_NUMBER.fullmatch(text)
    if match is None:  # a dash, an ellipsis, ∞ or a word
        return rf"\text{{{text}}}"

    def replace_digits(digits: str) -> str:
        return re.sub(r"\d", lambda digit: replace_digit(digit[0]), digits)

    # \text keeps the decimal mark from being spaced as punctuation.
    latex = re.sub("[.,]", r"\\text{\g<0>}", match[1].replace("−", "-"))
    latex = replace_digits(latex)
    if match[2]:
        latex += rf"\times 10^{{{replace_digits(match[2].translate(_EXPONENT_CHARACTERS))}}}"
    is_base = command.string[command.end() :].lstrip().startswith("^")
    return f"({latex})" if is_base and (match[2] or text.startswith("−")) else f"{{{latex}}}"


def _has_balanced_braces(source: str) -> bool:
    depth = 0
    for token in re.findall(r"\\.|[{}]", source):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth < 0:
            return False
    return depth == 0


def _count_layouts(element: Element) -> int:
    return 1 + (2 if element.tag in _ROW_TAGS else 1) * sum(map(_count_layouts, element))


def _is_supported(element: Element) -> bool:
    """latex2mathml passes an unknown command through as text, and does not count arguments."""
    is_unknown_command = re.search(r"\\[a-zA-Z]|\{\d", element.text or "")
    child_count = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}.get(element.tag)
    lengths = (value for name, value in element.items() if name not in _COLOR_ATTRIBUTES)
    return (
        not is_unknown_command
        and child_count in (None, len(element))
        and not any(map(_LONG_LENGTH.search, lengths))
    )
