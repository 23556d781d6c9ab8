"""Lazily translated messages, and language-specific number formatting and parsing."""

import gettext
import io
import math
import re
import string
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from numbers import Integral
from typing import Literal, cast

Language = Literal["en", "vi"]
LANGUAGES: tuple[Language, ...] = ("vi", "en")

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_GROUPED_NUMBER = re.compile(r"(?<![\d.,])([-−]?[1-9]\d{0,2})([.,])(\d{3})(?![\deE]|[.,]\d)")


@dataclass(frozen=True, slots=True)
class Message:
    """An English template and its values. Use `create_message`, which the extractor finds."""

    template: str
    values: tuple[tuple[str, Value], ...] = ()
    translatable: bool = True
    plural_template: str | None = None  # selected by the value named `count`


# A plain string is the user's own text, or a symbol: it is never translated or interpreted.
Text = Message | str
Value = Message | str | float


class UserError(Exception):
    """An error that the user can correct. Its `message` names the cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(translate_text(message, "en"))
        self.message = message


def create_message(template: str, /, **values: Value) -> Message:
    """Return a translatable message.

    A float shows four significant digits as `{x}`, three as `{x:3}`, and two decimals as `{x:.2}`.
    """
    return Message(template, tuple(values.items()))


def create_plural_message(singular: str, plural: str, count: int, /, **values: Value) -> Message:
    """Return a translatable message whose form depends on `count`, which fills `{count}`."""
    return Message(singular, (("count", int(count)), *values.items()), plural_template=plural)


def create_formula(template: str, /, **values: Value) -> Message:
    """Return a message of symbols and numbers, which needs no translation."""
    return Message(template, tuple(values.items()), translatable=False)


def create_number_message(value: float, style: str = "") -> Message:
    """Return a number as a message; `style` is as in `create_message`."""
    return create_formula(f"{{value:{style}}}", value=value)


def join_messages(separator: str, parts: list[Text] | tuple[Text, ...]) -> Message:
    """Return one message that joins `parts` with `separator`."""
    names = [f"part{index}" for index in range(len(parts))]
    template = separator.join(f"{{{name}}}" for name in names)
    return create_formula(template, **dict(zip(names, parts, strict=True)))


def translate_text(text: Text, language: Language) -> str:
    """Return `text` translated to `language`, with its fields filled."""
    if isinstance(text, str):
        return text
    template, values, result = text.template, dict(text.values), ""
    if text.plural_template is not None:
        count = cast("int", values["count"])
        template = load_catalog(language).ngettext(template, text.plural_template, count)
    elif text.translatable:
        template = translate_template(template, language)
    for literal, name, style, _ in _parse_template(template):
        result += (
            literal
            if name is None
            else literal + _format_field(values[name], style or "", language)
        )
    return result


def translate_template(template: str, language: Language) -> str:
    """Return the translation of `template` with its fields unfilled, or `template` if none."""
    # gettext maps the empty string to the catalog's header.
    return template and load_catalog(language).gettext(template)


@cache
def load_catalog(language: Language) -> gettext.NullTranslations:
    """Merge the language's .po files and compile them in memory for gettext."""
    if language == "en":
        return gettext.NullTranslations()
    import polib

    merged = polib.POFile()
    for file in (files("regviz.resources") / "translations" / language).iterdir():
        source = polib.pofile(file.read_text(encoding="utf-8"))
        merged.metadata |= source.metadata
        merged.extend(source)
    return gettext.GNUTranslations(io.BytesIO(merged.to_binary()))


@lru_cache(maxsize=1024)
def format_number(value: float, language: Language, style: str = "") -> str:
    """Format `value` with the language's decimal mark and U+2212 as the minus; never as −0."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if style.startswith("."):
        text = f"{value:z{style}f}"
    elif value == 0:
        text = "0"
    else:
        digits = int(style or 4)
        mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
        if -5 < int(exponent) < max(6, digits):
            text = _strip_trailing_zeros(f"{value:.{max(digits - 1 - int(exponent), 0)}f}")
        else:
            text = f"{_strip_trailing_zeros(mantissa)}×10{format_superscript(int(exponent))}"
    return apply_decimal_mark(text, language).replace("-", "−")


def format_exact(value: float, language: Language) -> str:
    """Format `value` to 12 digits for an editable field, as `parse_typed_number` accepts it."""
    return apply_decimal_mark(f"{value:z.12g}", language)


def parse_number(text: str) -> float:
    """Read one number in which a point or a comma is the decimal mark, whatever the language.

    Saved text, such as a placeholder's argument, is read this way. For typed text, use
    `parse_typed_number`.
    """
    try:
        value = float(text.strip().replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(create_message("“{text}” is not a number.", text=text))
    return value


def parse_typed_number(text: str, language: Language) -> float:
    """Read one number with either decimal mark, unless it is ambiguous in `language`."""
    reject_ambiguous_numbers(text, language)
    return parse_number(text)


def reject_ambiguous_numbers(text: str, language: Language) -> None:
    """Raise UserError if a separator in `text` could be the language's thousands separator.

    That is 1,000 in English and 1.000 in Vietnamese, but not 0,125 or 2,5 in either.
    """
    decimal_mark = apply_decimal_mark(".", language)
    for match in _GROUPED_NUMBER.finditer(text):
        leading_digits, separator, trailing_digits = match.groups()
        if separator != decimal_mark:
            raise UserError(
                create_message(
                    "“{text}” is ambiguous. Type {integer} or {decimal}.",
                    text=match[0],
                    integer=leading_digits + trailing_digits,
                    decimal=leading_digits + decimal_mark + trailing_digits,
                )
            )


def apply_decimal_mark(text: str, language: Language) -> str:
    return text.replace(".", ",") if language == "vi" else text


def format_superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPTS)


def format_subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPTS)


def _strip_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


@lru_cache(maxsize=2048)
def _parse_template(template: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(string.Formatter().parse(template))


def _format_field(value: Value, style: str, language: Language) -> str:
    if isinstance(value, Message | str):
        return translate_text(value, language)
    # The float check is a fast path: a check against the Integral ABC is slow.
    if not isinstance(value, float) and isinstance(value, Integral):
        return str(value).replace("-", "−")
    return format_number(float(value), language, style)
