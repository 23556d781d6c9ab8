"""Saved points come restored exactly, and their names stay text in a spreadsheet."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.i18n import LANGUAGES, translate_text
from regviz.io.tables.delimited import decode_text
from regviz.io.tables.writer import CsvDialect, encode_csv, iterate_point_rows
from regviz.state.dataset import create_dataset
from regviz.state.point_edits import hold_out_fraction
from regviz.state.presets import PRESETS, create_preset_scene
from tests.io.tables.helpers import read_selection

NAMES = [
    "=1+1",
    "+a",
    "-b",
    "@c",
    "'d",
    "2024",
    "1,5",
    "NA",
    "id",
    "(x)",
    'a;b,"c" d',
    "Giá",
    "sep=;",
]
VALUES = st.one_of(
    st.floats(-1e100, 1e100), st.integers(-5, 5).map(float), st.sampled_from([1.234, 12.345])
)


DIALECTS = [CsvDialect(*marks) for marks in (",.", ";,", ";.", "|,")]


def save_and_read(data, language, dialect=DIALECTS[0]):
    return read_selection(
        decode_text(encode_csv(iterate_point_rows(data), language, dialect))
    ).build_dataset()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", [name for name in PRESETS if name != "blank"])
def test_presets_round_trip_with_held_out_rows(name, language):
    data = hold_out_fraction(create_preset_scene(name), 0.25).data
    restored = save_and_read(data, language)
    assert np.array_equal(restored.inputs, data.inputs)
    assert np.array_equal(restored.y, data.y)
    assert np.array_equal(restored.in_training, data.in_training)
    assert sorted(restored.fold_keys[restored.in_training]) == list(range(data.training_count))
    assert restored.target == translate_text(data.target_label, language)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.data(), st.sampled_from(LANGUAGES), st.integers(2, 4))
def test_arbitrary_names_and_numbers_round_trip(draws, language, width):
    sized = {"min_size": width, "max_size": width}
    *names, target = draws.draw(st.lists(st.sampled_from(NAMES), unique=True, **sized))
    table = np.array(draws.draw(st.lists(st.lists(VALUES, **sized), min_size=1, max_size=5)))
    dataset = create_dataset(table[:, :-1], table[:, -1], tuple(names), target)
    restored = save_and_read(dataset, language, draws.draw(st.sampled_from(DIALECTS)))
    assert (list(restored.names), restored.target) == (names, target)
    assert np.array_equal(np.column_stack([restored.inputs, restored.y]), table)


@pytest.mark.parametrize("language", LANGUAGES)
def test_categories_round_trip_as_indicators(language):
    text = (
        "Mã lô,x,zone,y,train\n7,1,b,2,T\n8,2,a,3,T\n9,3,c,7,F\n5,4,b,6,T\n4,5,a,9,T\n3,7,c,8,T\n"
    )
    data = read_selection(text).build_dataset()
    restored = save_and_read(data, language)
    assert restored.names == data.names == ("x", "zone: b", "zone: c")
    for field in ("inputs", "y", "fold_keys"):
        assert np.array_equal(getattr(restored, field), getattr(data, field))


def test_saved_rows_are_never_taken_for_headers_or_totals():
    values = np.array([[2021, 2022], [45, 1520], [62, 2140], [78, 2613], [2206, 8295]], dtype=float)
    data = create_dataset(values[:, :1], values[:, 1], ("id",), "train")
    assert np.array_equal(save_and_read(data, "en").y, data.y)


@pytest.mark.parametrize(
    ("decimal_mark", "list_separator", "delimiter", "price"),
    [
        (".", ",", ",", "1.5"),
        (",", ";", ";", "1,5"),
        (",", ",", ";", "1,5"),
        (".", ";", ";", "1.5"),
    ],
)
def test_csv_follows_regional_settings_and_has_no_formula(
    decimal_mark, list_separator, delimiter, price
):
    dialect = CsvDialect.from_regional_settings(decimal_mark, list_separator)
    data = replace(create_preset_scene("apartments").data, names=("=A1",), target="-y", preset=None)
    for language in LANGUAGES:
        saved = encode_csv(iterate_point_rows(data), language, dialect)
        assert saved.startswith(b"\xef\xbb\xbf")
        header, first, *_ = csv.reader(saved.decode("utf-8-sig").splitlines(), delimiter=delimiter)
        assert (header[:2], first[:2]) == (["'=A1", "'-y"], ["40", price])
