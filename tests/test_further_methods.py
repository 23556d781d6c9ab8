"""Filters, subsets and bases through the command line, scripts, files and placeholders."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import eval_legendre

from regviz.analysis.filters import compute_model_factors, find_value_for_df
from regviz.analysis.fits import get_current_fit, get_feature_names, get_pinned_fit, require_svd
from regviz.analysis.unavailable import BINARY_TARGET_MESSAGE
from regviz.cli.main import main
from regviz.figures.calculation.terms import format_calculation
from regviz.figures.content import Figure, Table
from regviz.i18n import translate_text
from regviz.io.lecture_file.reader import parse_lecture
from regviz.io.lecture_file.writer import iter_lecture_chunks
from regviz.io.python_script import generate_python_script
from regviz.model.basis import BASIS_KINDS
from regviz.state import edits
from regviz.state.column_edits import set_target
from regviz.state.dataset import create_dataset
from regviz.state.lecture import Lecture
from regviz.state.models import MODELS_BY_ID, get_tab_models
from regviz.state.point_edits import duplicate_column
from regviz.state.presets import create_preset_scene, create_table_scene
from regviz.state.tab_ids import TAB_IDS
from regviz.tabs.playback import compute_playback_scene
from regviz.tabs.registry import TABS
from regviz.tabs.summary import build_summary
from regviz.teaching.placeholders import fill_placeholders
from tests.support.panel_content import get_panel_content
from tests.support.reference_data import get_reference_path

MODEL_IDS = ["pcr", "gradient-descent", "best-subset", "forward", "chosen-subset"]


def create_model_scene(preset, model_id, value, **changes):
    scene = replace(create_preset_scene(preset), chosen_features=(0, 2), **changes)
    scene = edits.set_tab_model(edits.open_tab(scene, MODELS_BY_ID[model_id].tabs[0]), model_id)
    return edits.set_hyperparameter(scene, value)


def run_script(scene):
    exec(generate_python_script(scene, "en"), namespace := {})
    return namespace


@pytest.fixture
def fit_json(capsys):
    def fit_json(*arguments):
        assert main(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fit_json


@pytest.mark.parametrize(
    ("model", "key"), [("best-subset", "best_subset_4"), ("forward", "forward_4")]
)
def test_credit_subsets_match_published(fit_json, model, key):
    expected = json.loads(get_reference_path("published.json").read_text("utf-8"))["credit"][key]
    result = fit_json(get_reference_path("credit.csv"), "--model", model, "--size", 4)
    terms = zip(result["features"], result["coefficients"], strict=True)
    assert {name for name, coefficient in terms if coefficient} == set(expected["features"])
    assert (len(result["features"]), result["size"]) == (11, 4)
    assert result["train_mse"] * result["rows"] == pytest.approx(expected["rss"], abs=0.5)


def test_credit_sizes_match_published():
    expected = json.loads(get_reference_path("published.json").read_text("utf-8"))["credit"]
    table = np.loadtxt(get_reference_path("credit.csv"), str, delimiter=",", skiprows=1)
    indicators = [column[:, None] == np.unique(column)[1:] for column in table[:, 7:11].T]
    inputs = np.hstack([table[:, 1:7].astype(float), *indicators])
    data = create_dataset(inputs, table[:, -1].astype(float), tuple("abcdefghijk"), "Balance")
    actual = fill_placeholders("{cp_size} {bic_size}", create_table_scene(data), "en")
    assert actual == "{size_by_cp} {size_by_bic}".format_map(expected)


@pytest.mark.parametrize("options", ["pcr --components 10", "gradient-descent --steps 1e6"])
def test_complete_filter_is_least_squares_in_every_fold(fit_json, options):
    common = "--preset", "diabetes", "--cv", 5
    expected, actual = fit_json(*common), fit_json(*common, "--model", *options.split())
    assert actual["coefficients"] == pytest.approx(expected["coefficients"])
    assert actual["cv"]["fold_mse"] == pytest.approx(expected["cv"]["fold_mse"])
    assert actual["df"] == pytest.approx(10)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--preset dense --model best-subset --size 3", "up to 20 features, and there are 30"),
        ("--preset sparse --model forward --size 13", "from 0 to 12"),
        ("--preset sparse --size 2", "--size needs --model best-subset|forward."),
        ("--preset sparse --basis cosine", "--basis needs a single input"),
    ],
)
def test_bad_options_name_their_cause(capsys, options, expected):
    assert main(["fit", *options.split()]) == 2
    assert expected in capsys.readouterr().err


def test_legendre_fit_has_the_raw_coefficients_of_powers(fit_json):
    common = "--preset", "cars", "--degree", 4, "--no-standardize"
    expected, actual = fit_json(*common), fit_json(*common, "--basis", "legendre")
    assert actual["raw_coefficients"] == pytest.approx(expected["raw_coefficients"])
    u = (create_preset_scene("cars").data.inputs - actual["center"]) / actual["scale"]
    assert (u.min(), u.max()) == (-1, 1)
    fitted = actual["intercept"] + eval_legendre(np.arange(1, 5), u) @ actual["coefficients"]
    assert fitted == pytest.approx(expected["fitted"])


def test_cosine_raw_coefficients_reproduce_the_fit(fit_json):
    result = fit_json("--preset", "cars", "--degree", 4, "--basis", "cosine")
    u = (create_preset_scene("cars").data.inputs - result["center"]) / result["scale"]
    cosines = np.cos(np.arange(1, 5) * np.pi * (u + 1) / 2)
    fitted = result["raw_intercept"] + cosines @ result["raw_coefficients"]
    assert fitted == pytest.approx(result["fitted"])


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("powers", [0.016, 1.26, 3.17, 27.8]), ("legendre", [0.016, 1.26, 0.094, 0.055])],
)
def test_second_descent_depends_on_basis(kind, expected):
    scene = edits.with_data(create_preset_scene("ten-points"), basis_kind=kind)
    x = np.linspace(0, 1, 2001)
    fits = (get_current_fit(replace(scene, degree=degree)) for degree in (3, 9, 12, 20))
    actual = [np.mean((fit.predict(x[:, None]) - np.sin(2 * np.pi * x)) ** 2) for fit in fits]
    assert actual == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("kind", BASIS_KINDS)
def test_script_reproduces_each_basis(kind):
    scene = edits.with_data(
        edits.open_tab(create_preset_scene("ten-points"), "ridge"), basis_kind=kind
    )
    namespace = run_script(scene)
    assert namespace["coefficients"] == pytest.approx(get_current_fit(scene).coefficients)
    assert tuple(namespace["features"]) == get_feature_names(scene.data, 9)


@pytest.mark.parametrize("preset", ["ten-points", "longley", "diabetes"])
@pytest.mark.parametrize(
    ("model_id", "value"), [*((name, 3) for name in MODEL_IDS), ("gradient-descent", 10**6)]
)
def test_script_reproduces_each_model(preset, model_id, value):
    scene = create_model_scene(preset, model_id, value)
    assert run_script(scene)["coefficients"] == pytest.approx(get_current_fit(scene).coefficients)


@pytest.mark.parametrize("model_id", MODEL_IDS)
def test_model_basis_and_pin_survive_saving(model_id):
    scene = edits.with_data(create_model_scene("ten-points", model_id, 2), basis_kind="cosine")
    content = b"".join(iter_lecture_chunks(Lecture(edits.pin_curve(scene))))
    reopened = parse_lecture(content).scene
    for fit in get_current_fit(reopened), get_pinned_fit(reopened, reopened.overlays.pins[0]):
        np.testing.assert_array_equal(fit.coefficients, get_current_fit(scene).coefficients)


@pytest.mark.parametrize("model_id", MODEL_IDS)
@pytest.mark.parametrize("preset", ["apartments", "ten-points", "blank", "twins", "wide"])
def test_every_panel_gives_content_or_a_notice(preset, model_id):
    scene = create_model_scene(preset, model_id, 2)
    for tab_scene in scene, edits.select_model(scene, scene.model):
        panels = TABS[tab_scene.view.tab].panels.values()
        contents = {panel.id: panel.compute_content(tab_scene) for panel in panels}
        if preset in ("ten-points", "twins"):
            expected = {"errors", "filters", "subsets", "paths", "df", "cv-curve", "held-out"}
            assert all(
                isinstance(contents[key], Figure | Table) for key in expected & set(contents)
            )
            assert build_summary(tab_scene).metrics


@pytest.mark.parametrize("model", get_tab_models("svd"), ids=lambda model: model.id)
def test_filters_can_be_matched_by_df(model):
    singular_values = require_svd(create_preset_scene("ten-points")).singular_values
    value = find_value_for_df(singular_values, model, 5)
    assert compute_model_factors(singular_values, model, value).sum() == pytest.approx(5, abs=0.01)


def test_playback_runs_descent_forward_and_restarts():
    scene = create_model_scene("ten-points", "gradient-descent", 0)
    steps = [compute_playback_scene(scene, scene, seconds).penalty.lam for seconds in range(9)]
    assert steps[0] == 0 and steps[:8] == sorted(steps[:8]) and steps[8] < steps[2]


def test_placeholders_of_subsets_filters_and_bases():
    text = "{features} {size} {subset_count} {df model=pcr components=5}"
    scene = create_model_scene("sparse", "best-subset", 3)
    assert fill_placeholders(text, scene, "en") == "x₁, x₄, x₈ 3 4096 5"
    text = "{threshold} {components model=pcr df=4} {true_error basis=legendre degree=20}"
    threshold, count, error = fill_placeholders(
        text, create_preset_scene("ten-points"), "en"
    ).split()
    assert (threshold, count) == ("9", "4") and float(error) == pytest.approx(0.055, rel=0.2)


@pytest.mark.parametrize("tab", TAB_IDS)
def test_binary_target_replaces_the_verdict(tab):
    scene = edits.open_tab(create_preset_scene("sparse"), tab)
    assert build_summary(scene).sentence != BINARY_TARGET_MESSAGE
    scene = edits.with_data(scene, y=(scene.data.y > 0).astype(float))
    assert build_summary(scene).sentence == BINARY_TARGET_MESSAGE


@pytest.mark.parametrize(
    ("model_id", "expected"),
    [("pcr", "[i ≤ 3]"), ("gradient-descent", "T = 3"), ("best-subset", "S = x₁, x₄, x₈")],
)
def test_calculation_shows_the_method(model_id, expected):
    scene = create_model_scene("sparse", model_id, 3)
    assert expected in format_calculation(get_panel_content(scene, "calculation"), "en")


def test_changing_columns_discards_the_chosen_subset():
    scene = set_target(create_model_scene("diabetes", "chosen-subset", 2), 0)
    assert (scene.chosen_features, scene.penalty.kind) == ((), "lasso")


@pytest.mark.parametrize("model_id", MODEL_IDS)
def test_degree_0_fits_the_mean(model_id):
    scene = create_model_scene("apartments", model_id, 0, degree=0)
    assert fill_placeholders("{intercept} {cv_error}", scene, "en") == "2.25 0.52"
    assert isinstance(TABS[scene.view.tab].panels["data"].compute_content(scene), Figure)


@pytest.mark.parametrize("model_id", MODEL_IDS)
def test_lambda_placeholder_is_missing_for_a_count(model_id):
    scene = create_model_scene("apartments", model_id, 2, degree=3)
    assert fill_placeholders("{lambda} {lambda model=ols}", scene, "en") == "– 0"


@pytest.mark.parametrize(
    ("model_id", "expected"),
    [("best-subset", "undetermined"), ("forward", "undetermined"), ("chosen-subset", "0")],
)
def test_subset_that_interpolates_each_fold_is_undetermined_unless_chosen(model_id, expected):
    """Any two of u, u² and u³ pass through three points. The data are odd, like u and u³."""
    scene = create_model_scene("apartments", model_id, 2, degree=3)
    text = fill_placeholders("{validation_error} {cv_error}", scene, "en")
    assert text.split() == [expected] * 2


def test_unselected_feature_counts_as_zero_in_an_exact_fit():
    scene = create_model_scene("apartments", "best-subset", 2, degree=3)
    assert fill_placeholders("{training_error} {zeros}", scene, "en") == "0 1"


def test_pcr_with_every_direction_is_called_least_squares():
    sentence = build_summary(create_model_scene("apartments", "pcr", 3, degree=3)).sentence
    assert translate_text(sentence, "en") == "PCR keeps every direction, so this is least squares."


@pytest.mark.parametrize("edit", [duplicate_column, lambda scene: set_target(scene, 0)])
def test_changing_columns_drops_the_chosen_subset_on_every_tab(edit):
    scene = create_model_scene("longley", "chosen-subset", 2)
    scene = edit(edits.set_tuned_model(scene, "chosen-subset"))
    assert scene.chosen_features == ()
    assert not any(edits.open_tab(scene, tab).model.has_chosen_features for tab in TAB_IDS)


def test_changing_target_drops_the_assumed_noise():
    scene = edits.with_simulation(create_preset_scene("longley"), assumed_noise_sd=300.0)
    assert set_target(scene, 0).simulation.assumed_noise_sd is None


@pytest.mark.parametrize("model_id", ["best-subset", "forward"])
def test_subset_script_scales_columns_whose_squares_overflow(model_id):
    x, y = np.array([[1.0], [2], [4], [7], [9]]) * 1e90, np.array([1.0, 5, 2, 4, 3])
    data = create_dataset(x, y, ("x",), "y")
    scene = create_model_scene("blank", model_id, 3, data=data, degree=3, standardize=False)
    assert run_script(scene)["fitted"] == pytest.approx(get_current_fit(scene).predict(x))
