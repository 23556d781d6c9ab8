"""Writes presentation MathML as one line of Unicode text."""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element

_SUPERSCRIPTS = dict(zip("0123456789+−=()inkT⊤*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵏᵀᵀ**′", strict=True))
_SUBSCRIPTS = dict(zip("0123456789+−=()aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₓ", strict=True))
_COMBINING_ACCENTS = dict(zip("^¯―~→", "\u0302\u0304\u0304\u0303\u20d7", strict=True))
_RELATIONS = frozenset("=≠≈≡<>≤≥→⇒⇔∈∼∝")
_BINARY_OPERATORS = frozenset("+−±×÷")
_ATOM = re.compile(r"(?:[\d.,]+|\D[\u0300-\u036f]?|\([^()]*\))[⁰-₟²³¹ᵀᵢⱼᵏ]*")


def format_mathml(root: Element) -> str:
    """Return `root`, whose tags have no namespace, as text such as dᵢ²/(dᵢ² + λ)."""
    return unicodedata.normalize("NFC", " ".join(_format_element(root).split()))


def _format_element(element: Element) -> str:
    match element.tag, list(element):
        case "mphantom" | "mspace", _:
            return "" if element.get("width", "").startswith(("-", "negative")) else " "
        case "mfrac", [numerator, denominator]:
            return f"{_format_operand(numerator)}/{_format_operand(denominator)}"
        case "msqrt", children:
            return "√" + _add_parentheses(_format_row(children))
        case "mroot", [radicand, index]:
            return f"{_format_script(index, _SUPERSCRIPTS, '^')}√{_format_operand(radicand)}"
        case "mover", [base, accent] if accent.text in _COMBINING_ACCENTS:
            return _format_operand(base) + _COMBINING_ACCENTS[accent.text or ""]
        case "msup" | "mover", [base, superscript]:
            return _format_base(base) + _format_script(superscript, _SUPERSCRIPTS, "^")
        case "msub" | "munder", [base, subscript]:
            return _format_base(base) + _format_script(subscript, _SUBSCRIPTS, "_")
        case "msubsup" | "munderover", [base, subscript, superscript]:
            text = _format_base(base) + _format_script(subscript, _SUBSCRIPTS, "_")
            return text + _format_script(superscript, _SUPERSCRIPTS, "^")
        case "mtable", rows:
            return "; ".join(
                " ".join(_format_element(cell).strip() for cell in row) for row in rows
            )
        case _, []:
            return element.text or ""
        case _, children:
            return _format_row(children)
    raise AssertionError("The last two cases match every element.")


def _format_row(elements: Iterable[Element]) -> str:
    """Space relations and binary operators, and separate fractions from their neighbors."""
    text = ""
    for element in elements:
        part = _format_element(element)
        has_left_operand = bool(text) and text.rstrip()[-1:] not in {*"([,", *_RELATIONS}
        is_operator = part in _RELATIONS or (part in _BINARY_OPERATORS and has_left_operand)
        if is_operator or element.tag == "mfrac":
            part = f" {part} "
        elif (part == "," and element.tag == "mo") or re.search(r"[_^]\w+$", part):
            part += " "
        text += part
    return re.sub(r"(?<=[(\[]) +| +(?=[)\],])", "", text)


def _format_base(element: Element) -> str:
    text = _format_element(element).strip()
    return text if len(element) == 0 else _add_parentheses(text)


def _format_operand(element: Element) -> str:
    return _add_parentheses(_format_element(element))


def _add_parentheses(text: str) -> str:
    text = text.strip()
    return text if _ATOM.fullmatch(text) else f"({text})"


def _format_script(element: Element, characters: dict[str, str], prefix: str) -> str:
    text = _format_element(element).replace(" ", "")
    if all(character in characters for character in text):
        return "".join(map(characters.__getitem__, text))
    return prefix + (text if text.isalpha() else _add_parentheses(_format_element(element)))
