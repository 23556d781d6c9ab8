"""Message catalogs, number formatting and number parsing."""

import string
from collections import Counter
from pathlib import Path

import polib
import pytest
from babel.messages.extract import extract_from_dir
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.i18n import (
    UserError,
    create_message,
    create_plural_message,
    format_exact,
    format_number,
    parse_number,
    parse_typed_number,
    translate_text,
)

PACKAGE_DIRECTORY = Path(__file__).parents[1] / "regviz"
# The functions that create translatable messages, and the positions of their templates.
KEYWORDS = {create_message.__name__: (1,), create_plural_message.__name__: (1, 2)}


def read_entries():
    directory = PACKAGE_DIRECTORY / "resources" / "translations" / "vi"
    return [entry for file in directory.iterdir() for entry in polib.pofile(file)]


def get_fields(template):
    return {(name, style) for _, name, style, _ in string.Formatter().parse(template) if name}


def test_every_message_is_translated_and_every_translation_used():
    extracted = extract_from_dir(
        PACKAGE_DIRECTORY, keywords=KEYWORDS, directory_filter=lambda directory: True
    )
    assert {message for _, _, message, _, _ in extracted} == {
        (entry.msgid, entry.msgid_plural) if entry.msgid_plural else entry.msgid
        for entry in read_entries()
        if entry.translated()
    }


def test_no_message_has_two_entries():
    counts = Counter((entry.msgid, entry.msgid_plural) for entry in read_entries())
    assert [key for key, count in counts.items() if count > 1] == []


def test_translations_keep_their_fields():
    for entry in read_entries():
        translation = entry.msgstr_plural[0] if entry.msgid_plural else entry.msgstr
        assert get_fields(translation) == get_fields(entry.msgid_plural or entry.msgid)


@pytest.mark.parametrize(
    ("count", "expected"), [(0, "0 rows of A"), (1, "1 row of A"), (2, "2 rows of A")]
)
def test_english_plural_form_depends_on_count(count, expected):
    message = create_plural_message(
        "{count} row of {name}", "{count} rows of {name}", count, name="A"
    )
    assert translate_text(message, "en") == expected


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (-0.0, "", "0"),
        (-0.0001, ".2", "0.00"),
        (13 / 980, "3", "0.0133"),
        (-1.275, "", "−1.275"),
        (2.3e-15, "2", "2.3×10⁻¹⁵"),
        (99999.9, "", "100000"),
        (1.5e9, "", "1.5×10⁹"),
        (0.99999, "", "1"),
    ],
)
def test_format_number_rounds_and_uses_the_language_decimal_mark(value, style, text):
    assert format_number(value, "en", style) == text
    assert format_number(value, "vi", style) == text.replace(".", ",")


def test_parse_number_accepts_either_decimal_mark():
    assert parse_number(" −2,5 ") == parse_number("-2.5") == -2.5
    for text in ("", "inf", "1,2,3"):
        with pytest.raises(UserError):
            parse_number(text)


def test_user_text_is_neither_translated_nor_formatted():
    assert (
        translate_text(create_message("Coefficient of {name}", name="{x} Degree"), "vi")
        == "Hệ số của {x} Degree"
    )


@pytest.mark.parametrize(
    ("text", "language"),
    [("1,000", "en"), (" −12,345 ", "en"), ("999,999", "en"), ("1.000", "vi"), ("+2.500", "vi")],
)
def test_possible_thousands_separator_is_rejected(text, language):
    with pytest.raises(UserError, match="ambiguous"):
        parse_typed_number(text, language)


@pytest.mark.parametrize("language", ["en", "vi"])
@pytest.mark.parametrize("text", ["0.125", "2.5", "1.25", "1.2345", "1234.567", "1.234e5", ".125"])
def test_unambiguous_number_accepts_either_decimal_mark(text, language):
    assert parse_typed_number(text, language) == float(text)
    assert parse_typed_number(text.replace(".", ","), language) == float(text)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(-2_000_000, 2_000_000), st.integers(-9, 9), st.sampled_from(["en", "vi"]))
def test_displayed_number_is_accepted_back(digits, exponent, language):
    for value in (digits / 1000, float(f"{digits}e{exponent}")):
        assert parse_typed_number(format_exact(value, language), language) == value
