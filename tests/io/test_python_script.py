"""The generated Python script, when executed, reproduces the scene's fit."""

from dataclasses import replace

import numpy as np
import pytest

from regviz.analysis.fits import get_current_fit, get_design_matrix
from regviz.io.python_script import generate_python_script
from regviz.model.families.lasso import compute_lambda_max
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.state.dataset import create_dataset
from regviz.state.edits import open_tab, with_data
from regviz.state.point_edits import duplicate_column, hold_out_fraction
from regviz.state.presets import create_preset_scene, create_table_scene


def create_scaled_scene(name, factor):
    scene = create_preset_scene(name)
    lam = scene.lasso_lambda * factor
    return replace(with_data(scene, y=scene.data.y * factor), lasso_lambda=lam)


def create_constant_column_scene():
    scene = create_preset_scene("sparse")
    return with_data(scene, inputs=np.column_stack([np.full(80, 0.1), scene.data.inputs[:, 1:]]))


SCENES = {
    "apartments": lambda: create_preset_scene("apartments"),
    "more terms than rows": lambda: replace(create_preset_scene("apartments"), degree=6),
    "degree 0": lambda: replace(create_preset_scene("cars"), degree=0),
    "degree 9": lambda: create_preset_scene("ten-points"),
    "degree 9, small λ": lambda: replace(
        create_preset_scene("ten-points"), lasso_lambda=1e-7, ridge_lambda=1e-9
    ),
    "degree 15": lambda: replace(create_preset_scene("cars"), degree=15, lasso_lambda=0.1),
    "held out": lambda: hold_out_fraction(create_preset_scene("cars"), 0.3),
    "diabetes": lambda: create_preset_scene("diabetes"),
    "leading columns": lambda: replace(
        hold_out_fraction(create_preset_scene("diabetes"), 0.2), degree=4
    ),
    "not standardised": lambda: replace(create_preset_scene("longley"), standardize=False),
    "wide": lambda: create_preset_scene("wide"),
    "wide with a duplicate": lambda: duplicate_column(create_preset_scene("wide")),
    "wide with a duplicate, λ = 0": lambda: replace(
        duplicate_column(create_preset_scene("wide")), lasso_lambda=0.0, ridge_lambda=0.0
    ),
    "raw powers": lambda: replace(create_preset_scene("cars"), degree=9, standardize=False),
    "twins": lambda: create_preset_scene("twins"),
    "duplicate column": lambda: duplicate_column(create_preset_scene("two-features")),
    "constant column": create_constant_column_scene,
    "y scaled by 1e9": lambda: create_scaled_scene("ten-points", 1e9),
    "y scaled by 1e-9": lambda: create_scaled_scene("ten-points", 1e-9),
    "λ = 0": lambda: replace(create_preset_scene("wide"), lasso_lambda=0.0, ridge_lambda=0.0),
    "one point": lambda: create_table_scene(
        create_dataset(np.ones((1, 1)), np.ones(1), ("x",), "y")
    ),
}
MODELS = {
    "least squares": ("overfitting", 0.0),
    "ridge": ("ridge", 0.0),
    "lasso": ("lasso", 0.0),
    "elastic net": ("lasso", 2.0),
    "elastic net, tiny λ₂": ("lasso", 1e-6),
}


def run_script(scene, language="en"):
    variables = {}
    exec(generate_python_script(scene, language), variables)
    return variables


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("case", SCENES)
def test_script_reproduces_the_fit(case, model):
    tab, l2 = MODELS[model]
    scene = replace(open_tab(SCENES[case](), tab), lambda2=l2)
    variables, fit, data = run_script(scene), get_current_fit(scene), scene.data
    assert np.abs(variables["fitted"] - fit.predict(data.inputs)).max() <= 1e-6 * data.y.std()
    assert variables["intercept"] == pytest.approx(fit.design.compute_intercept(fit.coefficients))
    expected = pytest.approx(fit.coefficients, abs=1e-5 * np.abs(fit.coefficients).max(initial=0))
    assert variables["coefficients"] == expected


def generate_scene(seed):
    """Return a polynomial or a table that may be wide, collinear or badly scaled."""
    random = np.random.default_rng(seed)
    row_count = random.choice([2, 3, 5, 10, 30, 80])
    column_count = random.choice([1, 1, 1, 2, 5, 12, 40])
    inputs = random.normal(size=(row_count, column_count))
    if random.random() < 0.3:
        inputs = inputs.round()  # ties and repeated rows
    y = inputs[:, :3].sum(axis=1) + random.normal(size=row_count)
    for column in random.integers(column_count, size=random.choice([0, 1, 3]) * (column_count > 1)):
        first, second = inputs.T[random.integers(column_count, size=2)]
        near_copy = first + 10.0 ** -random.integers(2, 8) * random.normal(size=row_count)
        choices = [first, -first, 1.8 * first + 32, first + second, near_copy, 0 * first + 0.1]
        inputs[:, column] = choices[random.integers(len(choices))]
    if random.random() < 0.5:
        inputs += random.choice([0, 3, 100], size=column_count)
        inputs *= 10.0 ** random.integers(-3, 5, size=column_count)
    y *= 10.0 ** random.choice([-9, 0, 0, 9])
    names = tuple(f"x{index}" for index in range(column_count))
    scene = create_table_scene(
        create_dataset(inputs, y, names, "y"), standardize=random.random() < 0.5
    )
    if column_count == 1:
        scene = replace(scene, degree=int(random.integers(1, 16)))
    if row_count > 5 and random.random() < 0.3:
        scene = hold_out_fraction(scene, 0.3)
    ratio = 10 ** random.uniform(-9, 0.2) * (random.random() < 0.9)
    return replace(
        open_tab(scene, ["overfitting", "ridge", "lasso", "lasso"][random.integers(4)]),
        ridge_lambda=10 ** random.uniform(-12, 4),
        lasso_lambda=ratio * compute_lambda_max(get_design_matrix(scene.data, scene.basis)),
        lambda2=10 ** random.uniform(-8, 2) * (random.random() < 0.3),
    )


def test_script_reproduces_random_fits():
    checked_count = 0
    for seed in range(300):
        scene = generate_scene(seed)
        try:
            fit = get_current_fit(scene)
        except NumericalPrecisionError:
            continue
        checked_count += 1
        data, actual = scene.data, run_script(scene)["fitted"]
        expected = fit.predict(data.inputs)
        # A held-out row can be a distant extrapolation, so its tolerance is relative too.
        tolerance = 1e-5 * (data.y.std() + np.abs(expected) * np.logical_not(data.in_training))
        assert (np.abs(actual - expected) <= tolerance).all(), f"seed {seed}"
    assert checked_count > 250


def test_column_names_are_escaped_as_string_literals(capsys):
    names = ('"""\nraise SystemExit #', "{y}\\'); 1/0 # Giá\u2028")
    scene = with_data(
        create_preset_scene("two-features"), names=names, target="'''\r1/0", preset=None
    )
    variables = run_script(scene)
    assert (tuple(variables["features"]), variables["target"]) == (names, "'''\r1/0")
    assert names[1] in capsys.readouterr().out


def test_lasso_script_is_under_40_lines_and_converts_lambda_to_alpha():
    scene = open_tab(create_preset_scene("apartments"), "lasso")
    assert len(generate_python_script(scene, "en").splitlines()) < 40
    assert run_script(scene)["model"].alpha == 2.4 / 4
