"""`regviz fit`, against the chapter's numbers and scikit-learn."""

import json
import subprocess
import sys
from argparse import ArgumentParser

import numpy as np
import pytest

from regviz.cli import fit
from regviz.i18n import UserError
from regviz.state.presets import create_preset_scene
from tests.io.tables.helpers import index_cells, write_workbook

APARTMENTS = ["--preset", "apartments"]


@pytest.fixture
def run_fit(capsys):
    def run_fit(*arguments):
        fit.add_arguments(parser := ArgumentParser())
        fit.run_fit(parser.parse_args(list(map(str, arguments))))
        return capsys.readouterr()

    return run_fit


@pytest.fixture
def fit_json(run_fit):
    return lambda *arguments: json.loads(run_fit(*arguments, "--json").out)


@pytest.fixture
def write_table(tmp_path):
    def write_table(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return path

    return write_table


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", {"rows": 4, "intercept": 2.25, "coefficients": [0.24], "train_mse": 0.0045}),
        ("", {"raw_intercept": 0.57, "raw_coefficients": [0.024], "predictions": [], "df": 1}),
        ("", {"fitted": [1.53, 2.01, 2.49, 2.97], "singular_values": [20**0.5]}),
        ("--degree 3", {"coefficients": [0.1375, 0, 0.0125], "train_mse": 0}),
        ("--degree 3 --predict 120 20 --predict 10", {"predictions": [4.5, 0, -1.275]}),
        ("--predict -1e3 -.5 -2,5", {"predictions": [-23.43, 0.558, 0.51]}),
        ("--center -1e1 --scale 1", {"intercept": 0.33, "coefficients": [0.024]}),
        ("--degree 0", {"intercept": 2.25, "coefficients": [], "df": 0}),
        ("--model ridge --lambda 20", {"coefficients": [0.12], "df": 0.5}),
        ("--model lasso --lambda 2,4", {"coefficients": [0.12]}),
        ("--model elastic-net --lambda 0.8 --lambda2 10", {"coefficients": [0.1]}),
    ],
)
def test_apartments_match_the_chapter_values(fit_json, options, expected):
    report = fit_json(*APARTMENTS, *options.split())
    for key, value in expected.items():
        assert report[key] == pytest.approx(value, abs=1e-9), key


def test_the_lasso_is_exactly_zero_at_its_threshold(fit_json):
    report = fit_json(*APARTMENTS, "--model", "lasso", "--lambda", 4.8)
    assert report["coefficients"] == [0.0]
    assert "df" not in report


def test_leave_one_out_matches_the_chapter_values(fit_json):
    assert fit_json(*APARTMENTS, "--cv", "loo")["cv"]["mean"] == pytest.approx(13 / 980)
    cv = fit_json(*APARTMENTS, "--cv", 4, "--degree", 2)["cv"]
    assert cv["predictions"] == pytest.approx([2.1, 1.9, 2.6, 2.4])
    assert cv["standard_error"] == pytest.approx(np.std([0.36, 0.04, 0.04, 0.36], ddof=1) / 2)


def test_unshuffled_folds_match_scikit_learn(fit_json):
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    options = ["--preset", "diabetes", "--model", "ridge", "--lambda", 30, "--cv", 5]
    model, samples = (
        make_pipeline(StandardScaler(), Ridge(30)),
        create_preset_scene("diabetes").data.training,
    )
    expected = -cross_val_score(model, *samples, cv=KFold(5), scoring="neg_mean_squared_error")
    assert fit_json(*options, "--no-shuffle")["cv"]["fold_mse"] == pytest.approx(expected)
    assert fit_json(*options)["cv"]["fold_mse"] != pytest.approx(expected)


def test_table_defaults_to_last_target_and_standardization(fit_json, write_table):
    path = write_table("area;price\n40;1,5\n60;2,1\n80;2,4\n100;3\n")
    report = fit_json(path)
    assert (report["target"], report["features"], report["notes"]) == (
        "price",
        ["area"],
        ["“price” was chosen as the target. --target picks another."],
    )
    assert report["coefficients"] == pytest.approx([0.024 * 500**0.5])
    report = fit_json(path, "--no-standardize")
    assert [report["intercept"], *report["coefficients"]] == pytest.approx([0.57, 0.024])


@pytest.mark.parametrize(
    ("options", "target", "features"),
    [
        (["--target", "a"], "a", ["b, c", "Giá"]),
        (["--target", "GIÁ", "--features", '"b, c", a'], "Giá", ["b, c", "a"]),
        (["--features", "b, c"], "Giá", ["b, c"]),
        (["--features", "3"], "b, c", ["Giá"]),
        (["--feature-count", "1"], "Giá", ["a"]),
    ],
)
def test_columns_are_selected_by_name_or_position(fit_json, write_table, options, target, features):
    report = fit_json(write_table('a,"b, c",Giá\n1,5,2\n2,3,3\n3,9,7\n'), *options)
    assert (report["target"], report["features"]) == (target, features)


def test_features_option_selects_preset_columns(fit_json):
    report = fit_json("--preset", "diabetes", "--features", "bmi", "--predict", 30)
    assert report["raw_coefficients"] == pytest.approx([10.2331], abs=1e-4)
    assert len(report["unused_columns"]) == 9


def test_notes_go_to_standard_error_and_into_the_json(run_fit, write_table):
    path = write_table("who;x;y\nA;1;1.500\nB;2;oops\nC;3;2.500\n")
    stdout, stderr = run_fit(path, "--json")
    report = json.loads(stdout)
    assert report["fitted"] == pytest.approx([1500, 2500])
    assert report["left_out"] == [{"line": 3, "reason": "“oops” in “y” is not a number"}]
    assert report["unused_columns"] == ["who"]
    assert "--decimal point changes that" in stderr
    assert stderr.splitlines() == [f"regviz: note: {note}" for note in report["notes"]]
    stdout, stderr = run_fit(path, "--json", "--decimal", "point")
    assert json.loads(stdout)["fitted"] == pytest.approx([1.5, 2.5])
    assert "decimal" not in stderr


def test_the_delimiter_can_be_chosen(fit_json, write_table):
    report = fit_json(write_table("1,5 2,5\n2,5 4,5\n"), "--delimiter", "space")
    assert report["raw_coefficients"] == pytest.approx([2])


def test_first_sheet_is_read_unless_sheet_is_given(fit_json, tmp_path):
    sheets = {name: index_cells([[0, 0], [1, slope]]) for name, slope in (("One", 1), ("Two", 2))}
    path = write_workbook(tmp_path / "book.xlsx", sheets)
    assert "The sheet “One” was read. --sheet picks another: Two." in fit_json(path)["notes"]
    assert fit_json(path, "--sheet", "Two")["raw_coefficients"] == pytest.approx([2])


def test_held_out_rows_are_excluded_from_the_fit(fit_json, write_table):
    report = fit_json(
        write_table("x,y,Role\n0,0,training row\n1,9,held-out row\n2,4,training row\n")
    )
    assert (report["rows"], report["fitted"]) == (2, pytest.approx([0, 4]))
    assert report["held_out"] == {"rows": 1, "mse": pytest.approx(49)}


def test_text_output_lists_coefficients_errors_and_predictions(run_fit):
    stdout = run_fit(*APARTMENTS, "--predict", 120, "--cv", "loo").out
    lines = {" ".join(line.split()) for line in stdout.splitlines()}
    assert {
        "Intercept 2.25 Intercept 0.57",
        "u = (x − 70)/10 0.24 x 0.024",
        "Training MSE 0.0045",
        "CV MSE, 4 folds 0.0132653",
        "Prediction at 120 3.45",
    } <= lines


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "either a table or --preset"),
        ("a.csv --preset cars", "either a table or --preset"),
        ("--preset nope", "no preset “nope”"),
        ("--preset blank", "no points"),
        ("--preset cars --decimal comma", "--decimal is for a table"),
        ("--preset cars --lambda 3", "--lambda needs --model"),
        ("--preset cars --model lasso --lambda2 3", "--lambda2 needs --model elastic-net"),
        ("--preset cars --model ridge --lambda -1e-3", "cannot be negative"),
        ("--preset cars --model ridge --lambda nan", "--lambda: “nan” is not a number"),
        ("--preset cars --model ridge --lambda 1,000", "--lambda: .* Type 1000 or 1.000"),
        ("--preset cars --predict 5 -12,500", "--predict: .* Type -12500 or -12.500"),
        ("--preset diabetes --degree 2", "not 10.*--feature-count"),
        ("--preset diabetes --feature-count 11", "--feature-count .* from 0 to 10, not 11"),
        ("--preset cars --feature-count 2", "use --degree"),
        ("--preset cars --no-shuffle", "needs --cv"),
        ("--preset apartments --cv 5", "from 2 to 4, not 5"),
        ("--preset cars --degree 21", "from 0 to 20"),
        ("--preset cars --degree 1.5", "whole number"),
        ("--preset cars --scale 0", "above 0"),
        ("--preset cars --degree 9 --predict 1e99", "double precision"),
        ("--preset cars --degree 9 --scale 1e-99", "double precision"),
        ("--preset diabetes --predict 1", "--predict needs a single input"),
        ("--preset diabetes --center 1", "--center needs a single input"),
        ("--preset diabetes --target nope", "no column “nope”. Try: age, sex"),
        ("--preset diabetes --features age,1", "names “age” twice"),
        ("--preset diabetes --features age --target age", "both the target and a feature"),
    ],
)
def test_bad_options_name_their_cause(run_fit, options, cause):
    with pytest.raises(UserError, match=cause):
        run_fit(*options.split())


def test_fit_never_imports_qt(write_table):
    code = (
        "import argparse, sys; from regviz.cli import fit;"
        "fit.add_arguments(parser := argparse.ArgumentParser()); fit.run_fit(parser.parse_args());"
        "sys.exit('PySide6' in sys.modules)"
    )
    command = [sys.executable, "-c", code, write_table("x,y\n1,2\n2,4\n"), "--json"]
    assert json.loads(subprocess.check_output(command, timeout=60))["rows"] == 2


def test_noise_sd_adds_the_posterior_sds(fit_json, run_fit):
    arguments = *APARTMENTS, "--model", "ridge", "--lambda", 20, "--noise-sd", 0.1, "--predict", 120
    result = fit_json(*arguments)
    assert result["coefficient_sd"] == pytest.approx([0.015811], abs=1e-6)
    assert result["prediction_sd"] == pytest.approx([0.093541], abs=1e-6)
    assert "0.0935414" in run_fit(*arguments).out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model lasso --noise-sd 1", "needs --model ridge"),
        ("--model ridge --noise-sd 0", "above 0"),
        ("--model ridge --lambda 0 --degree 5 --noise-sd 1", "needs λ > 0"),
    ],
)
def test_noise_sd_without_a_posterior_is_an_error(run_fit, options, message):
    with pytest.raises(UserError, match=message):
        run_fit(*APARTMENTS, *options.split())
