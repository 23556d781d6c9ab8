"""The result tables contain the chapter's numbers, and round-trip through CSV exactly."""

from dataclasses import replace

import numpy as np
import pytest

from regviz.analysis.fits import get_current_fit
from regviz.analysis.unavailable import convert_unavailable_errors
from regviz.i18n import LANGUAGES, UserError, translate_text
from regviz.io.result_tables import build_coefficient_rows, build_cv_rows, build_path_rows
from regviz.io.tables.delimited import decode_text
from regviz.io.tables.writer import encode_csv
from regviz.state.edits import with_cv
from regviz.state.presets import create_preset_scene
from tests.io.tables.helpers import read_table
from tests.support.panel_content import create_tab_scene


def build_scene_coefficient_rows(scene):
    return build_coefficient_rows(scene.data, get_current_fit(scene))


def test_coefficient_rows_give_design_and_raw_units():
    _, *rows = build_scene_coefficient_rows(replace(create_preset_scene("apartments"), degree=3))
    assert [translate_text(row[0], "en") for row in rows] == [
        "Intercept",
        "u = (x − 70)/10",
        "u²",
        "u³",
    ]
    assert [row[1] for row in rows] == pytest.approx([2.25, 0.1375, 0, 0.0125])
    assert np.polyval([row[3] for row in rows[::-1]], 120) == pytest.approx(4.5)


def test_ridge_path_includes_the_current_lambda_and_zero():
    lam, df, slope = np.array(build_path_rows(create_tab_scene("apartments", "ridge"))[1:]).T
    assert {0, 20} <= set(lam)
    assert slope == pytest.approx(4.8 / (20 + lam))
    assert df == pytest.approx(20 / (20 + lam))


def test_diabetes_path_matches_the_12_published_steps():
    header, *rows = build_path_rows(create_tab_scene("diabetes", "lasso"))
    coefficients = np.array(rows)[:, 2:]
    active = np.vstack([np.zeros(10), coefficients[:-1] + coefficients[1:]]) != 0
    steps = [translate_text(header[2 + j], "en") for j in np.nonzero(np.diff(active, axis=0))[1]]
    assert steps == ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age", "s3", "s3"]


def test_cv_rows_mark_the_minimum_and_one_se_selections():
    _, *rows = build_cv_rows(create_tab_scene("apartments", "cv"))
    assert [row[1] for row in rows[1:3]] == pytest.approx([13 / 980, 0.2])
    assert rows[2][3:7] == pytest.approx([0.36, 0.04, 0.04, 0.36])
    assert [translate_text(row[-1], "en") for row in rows] == [
        "",
        "lowest error / simplest within one standard error",
        "",
        "not determined by some folds",
    ]


def test_single_split_has_no_standard_error():
    _, *rows = build_cv_rows(with_cv(create_tab_scene("cars", "cv"), scheme="hold-out"))
    assert np.isnan([row[2] for row in rows]).all()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "build_rows", [build_scene_coefficient_rows, build_path_rows, build_cv_rows]
)
@pytest.mark.parametrize(("preset", "tab"), [("apartments", "ridge"), ("longley", "lasso")])
def test_result_tables_round_trip_through_csv(preset, tab, build_rows, language):
    header, *rows = build_rows(create_tab_scene(preset, tab))
    table = read_table(decode_text(encode_csv([header, *rows], language)))
    assert [column.name for column in table.columns] == [
        translate_text(label, language) for label in header
    ]
    numbers = [list(column) for column in zip(*rows, strict=True) if isinstance(column[0], float)]
    assert [
        c.values.tolist() for c in table.columns if c.type == "numeric" and c.parsed.value_count
    ] == numbers


@pytest.mark.parametrize(
    ("preset", "tab", "cause"),
    [("cars", "overfitting", "no path"), ("blank", "ridge", "no points")],
)
def test_unavailable_path_raises_an_error_that_names_the_cause(preset, tab, cause):
    with pytest.raises(UserError, match=cause), convert_unavailable_errors():
        build_path_rows(create_tab_scene(preset, tab))
