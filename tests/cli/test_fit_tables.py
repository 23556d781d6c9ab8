"""`regviz fit` on tables as they are published."""

import json
from argparse import ArgumentParser

import numpy as np
import pytest

from regviz.analysis.cross_validation import apply_cv_selection
from regviz.cli import fit
from regviz.i18n import UserError
from regviz.state import edits
from regviz.state.presets import create_preset_scene
from tests.io.tables.helpers import CASES_DIRECTORY
from tests.support.reference_data import get_reference_path

CASES = json.loads((CASES_DIRECTORY / "expected.json").read_text(encoding="utf-8"))
# The option that the error names, for the files that have two readings.
REQUIRED_OPTIONS = {
    "unnamed_last_column.tsv": "--no-row-names",
    "write_table_commas.csv": "--row-names",
}


@pytest.fixture
def run_fit(capsys):
    def run_fit(*arguments):
        fit.add_arguments(parser := ArgumentParser())
        fit.run_fit(parser.parse_args([*map(str, arguments), "--json"]))
        return json.loads(capsys.readouterr().out)

    return run_fit


@pytest.fixture
def table_path(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(
        "who,Giá,zone id,x,fold\nA,1 tỷ,1,4,1\nB,950 triệu,2,3,1\nC,3 tỷ,3,9,0\nTotal,2 tỷ,1,7,1\n",
        encoding="utf-8",
    )
    return path


def get_published_result(name):
    return json.loads(get_reference_path("published.json").read_text(encoding="utf-8"))[name]


@pytest.mark.parametrize("name", CASES)
def test_case_gives_expected_fit(run_fit, name):
    arguments, expected = [CASES_DIRECTORY / name, *CASES[name]["options"]], CASES[name]["expected"]
    if option := REQUIRED_OPTIONS.get(name):
        assert CASES[name]["ambiguous"]
        with pytest.raises(UserError, match=f"more cells than the header.* {option}"):
            run_fit(*arguments)
        arguments.append(option)
    result = run_fit(*arguments)
    for key in expected.keys() - {"features", "target"}:
        assert result[key] == pytest.approx(expected[key], rel=1e-9), key
    # A name may gain a unit or a level.
    names = [*result["features"], result["target"]]
    expected_names = [*expected["features"], expected["target"]]
    assert all(a.startswith(b) for a, b in zip(names, expected_names, strict=True))


def test_hitters_gives_published_ridge_coefficients(run_fit):
    published = get_published_result("hitters")
    result = run_fit(get_reference_path("hitters.csv"), "--model", "ridge", "--lambda", 6715.8073)
    assert (result["target"], result["rows"], len(result["features"])) == ("Salary", 263, 19)
    assert result["raw_intercept"] == pytest.approx(published["intercept"], abs=5e-4)
    coefficients = dict(zip(result["features"], result["raw_coefficients"], strict=True))
    for name in published.keys() - {"source", "recipe", "intercept"}:
        assert coefficients[name] == pytest.approx(published[name], abs=5e-5), name


@pytest.mark.parametrize("model", ["best_subset_4", "forward_4"])
def test_credit_gives_published_residual_sums_of_squares(run_fit, model):
    published, path = get_published_result("credit")[model], get_reference_path("credit.csv")
    result = run_fit(path)
    assert (len(result["features"]), result["unused_columns"]) == (11, ["ID"])
    columns = [name.partition(":")[0] for name in published["features"]]
    result = run_fit(path, "--features", ",".join(columns))
    assert result["features"] == published["features"]
    assert result["train_mse"] * result["rows"] == pytest.approx(published["rss"], abs=1)


def test_prostate_gives_published_least_squares_and_ridge(run_fit, tmp_path):
    published, path = get_published_result("prostate"), get_reference_path("prostate.csv")
    values = np.loadtxt(path, delimiter=",", skiprows=1)
    deviations = values[:, :8].std(axis=0, ddof=1)
    result = run_fit(path)
    assert (result["target"], result["rows"]) == ("lpsa", 67)
    least_squares = published["least_squares"]
    slopes = np.array(result["raw_coefficients"]) * deviations
    assert slopes == pytest.approx(least_squares["coef"][1:], abs=5e-4)
    assert result["held_out"]["mse"] == pytest.approx(least_squares["test_mse"], abs=5e-4)

    # The book standardizes over all 97 rows.
    values[:, :8] /= deviations
    header = path.read_text(encoding="utf-8").splitlines()[0]
    np.savetxt(scaled := tmp_path / "scaled.csv", values, "%.17g", ",", header=header, comments="")
    result = run_fit(scaled, "--model", "ridge", "--lambda", 24, "--no-standardize")
    assert result["raw_coefficients"] == pytest.approx(published["ridge"]["coef"][1:], abs=0.0025)


def test_cars_gives_published_leave_one_out_errors(run_fit):
    errors = [
        run_fit("--preset", "cars", "--degree", degree, "--cv", "loo")["cv"]["mean"]
        for degree in range(1, 6)
    ]
    assert errors == pytest.approx(get_published_result("cars")["leave_one_out"], abs=2e-6)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", {"target": "Giá (tỷ)", "features": ["x", "fold"], "rows": 3}),
        ("--keep-line 5 --drop-line 2 --drop-line 3", {"rows": 2}),
        ("--split-column fold", {"features": ["x"], "rows": 2}),
        ("--categorical 3", {"features": ["zone id: 2", "zone id: 3", "x", "fold"]}),
        ("--missing 9 --missing 77", {"rows": 2}),
    ],
)
def test_table_options(run_fit, table_path, options, expected):
    result = run_fit(table_path, "--target", "giá", *options.split())
    assert {key: result[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ("--header-row x", "--header-row expects a line number, not “x”"),
        ("--header-row 0", "Line 0 cannot be the header"),
        ("--drop-line 1", "line 1 is not a row of the table"),
        ("--split-column x", "“x” cannot mark the training rows"),
        ("--split-column fold --target fold", "“fold” marks the training rows"),
        ("--categorical nope", "no column “nope”"),
    ],
)
def test_invalid_table_options_are_rejected(run_fit, table_path, options, expected_error):
    with pytest.raises(UserError, match=expected_error):
        run_fit(table_path, *options.split())


def test_ambiguous_dates_name_option(run_fit, table_path):
    table_path.write_text("day,y\n01/02/2025,5\n03/02/2025,7\n")
    with pytest.raises(UserError, match="Give --date-order dmy or --date-order mdy"):
        run_fit(table_path)
    assert run_fit(table_path, "--date-order", "dmy")["raw_coefficients"] == pytest.approx([1])


@pytest.mark.parametrize("model", ["ridge", "lasso"])
def test_lambda_rules_choose_as_cv_tab_and_refit(run_fit, model):
    options = ["--preset", "diabetes", "--model", model, "--cv", 10, "--lambda"]
    scene = edits.with_cv(edits.open_tab(create_preset_scene("diabetes"), "cv"), tune=model, k=10)
    best, one_se = run_fit(*options, "best"), run_fit(*options, "one_se")
    for result, is_one_se in ((best, False), (one_se, True)):
        assert result["lambda"] == apply_cv_selection(scene, is_one_se).penalty.lam
        refit = run_fit(*options, repr(result["lambda"]))
        assert result["coefficients"] == refit["coefficients"]
        assert result["cv"]["fold_mse"] == pytest.approx(refit["cv"]["fold_mse"])
    assert one_se["lambda"] > best["lambda"]
    assert 0 < one_se["cv"]["mean"] - best["cv"]["mean"] <= best["cv"]["standard_error"]


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ("--model ridge --lambda best", "--lambda best needs --cv"),
        ("--cv 5 --lambda one_se", "--lambda needs --model"),
        ("--model elastic-net --cv 5 --lambda2 best", "--lambda2: “best” is not a number"),
    ],
)
def test_lambda_rule_requires_cv_and_penalty(run_fit, options, expected_error):
    with pytest.raises(UserError, match=expected_error):
        run_fit("--preset", "cars", *options.split())
