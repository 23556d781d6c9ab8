"""Every sentence of the summary bar is consistent with the metrics shown beside it."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from regviz.analysis import cross_validation
from regviz.analysis.fits import get_current_fit, get_design_matrix
from regviz.analysis.prediction_errors import get_degree_errors
from regviz.i18n import translate_text
from regviz.state import edits, point_edits
from regviz.state.dataset import create_dataset
from regviz.state.presets import create_preset_scene, create_table_scene, regenerate_sample
from regviz.tabs.registry import TABS
from regviz.tabs.summary import build_summary

NUMBER_PATTERN = r"(−?[\d.]*\d(?:×10[⁻⁰¹²³⁴-⁹]+)?)"
MODEL_SIZE_PATTERN = r"(degree \d+|1 feature|(?!1 )\d+ features)"
TO_ASCII = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
X = np.arange(1.0, 21)


def parse_value(text):
    if size := re.fullmatch(r"degree (\d+)|(\d+) features?", text):
        return int(size[1] or size[2])
    return float(text.replace("×10", "e").translate(TO_ASCII))


def approx_displayed(value):
    """Match a number that is shown with three significant digits."""
    return pytest.approx(value, rel=6e-3, abs=1e-300)


def create_scene(x, y):
    return create_table_scene(
        create_dataset(np.array(x, float)[:, None], np.array(y, float), ("x",), "y")
    )


def get_sentence(scene):
    return translate_text(build_summary(scene).sentence, "en")


class ReferenceValues:
    """The summary's metrics, and independently computed properties of the design matrix."""

    def __init__(self, scene, summary):
        self.scene, self.degree, self.lam = scene, scene.degree, scene.penalty.lam
        self.metrics_text = "; ".join(translate_text(metric, "en") for metric in summary.metrics)
        design = get_design_matrix(scene.data, scene.basis)
        self.x, self.y, self.coefficients = (
            design.x,
            design.y,
            get_current_fit(scene).display_coefficients,
        )
        self.rank = np.linalg.matrix_rank(self.x) if self.degree else 0
        self.singular_values = np.linalg.svd(self.x, compute_uv=False)[: self.rank]
        self.least_squares_norm = np.linalg.norm(np.linalg.lstsq(self.x, self.y)[0])
        self.max_lambda = np.abs(self.x.T @ self.y).max(initial=0)
        self.shrink_percentages = (
            100 * self.singular_values**2 / (self.singular_values**2 + self.lam)
        )

    def parse_metric(self, label):
        return parse_value(re.search(f"{label} {NUMBER_PATTERN}", self.metrics_text)[1])

    @property
    def validation_errors(self):
        curves = get_degree_errors(self.scene)
        return np.where(curves.determined, curves.validation, np.inf)

    def is_validation_minimum(self, size, error):
        shown_error = self.parse_metric("validation error")
        return (
            error == approx_displayed(self.validation_errors.min()) == self.validation_errors[size]
            and error < 0.81 * shown_error
        )

    def is_cv_choice(self, best, one_se=None):
        tuning = cross_validation.get_current_tuning(self.scene)
        errors = np.where(tuning.determined, tuning.scores.mean, np.inf)
        best_index, one_se_index = (
            np.argmin(np.abs(tuning.candidates - value)) for value in (best, one_se or best)
        )
        one_se_threshold = errors[best_index] + tuning.scores.standard_error[best_index]
        by_degree = self.scene.penalty.kind == "ols"
        return (
            self.parse_metric("minimum")
            == approx_displayed(np.nanmin(errors))
            == errors[best_index]
            and (one_se is None) == ("±" not in self.metrics_text)
            and errors[one_se_index] <= one_se_threshold * (1 + 1e-6)
            and (one_se_index <= best_index if by_degree else one_se_index >= best_index)
            and (not by_degree or self.parse_metric("minimum") <= self.parse_metric("CV error"))
        )


MINIMUM_SUFFIX = " The validation error is lowest with @: #."
# In a template, # is a number and @ is a model size; the predicate receives their values.
PREDICATE_BY_TEMPLATE = {
    "One point determines only a horizontal line. Add more points.": lambda ref: len(ref.y) == 1,
    "These points cannot determine # coefficients. Many fits are equally good; this is the one "
    "with the smallest norm.": lambda ref, count: (
        ref.rank + 1 < count == ref.degree + 1
        and not re.search(r"validation error \d", ref.metrics_text)
        and math.hypot(*ref.coefficients)
        == pytest.approx(ref.least_squares_norm, rel=1e-6, abs=1e-12)
    ),
    "Overfitting: the fit needs every point to pin it down, so a training error of # says nothing "
    "about new data.": lambda ref, error: (
        len(ref.y) == ref.degree + 1 and error == ref.parse_metric("training error")
    ),
    "Some fold's training points cannot determine this model, so it is never chosen.": lambda ref: (
        "error undetermined" in ref.metrics_text
    ),
    "This model predicts no better than the mean of y, whose validation error is #.": (
        lambda ref, error: (
            approx_displayed(ref.validation_errors[0])
            == error
            <= ref.parse_metric("validation error")
        )
    ),
    "About right: no model up to @ has a lower validation error.": (
        lambda ref, size: (
            size == len(ref.validation_errors) - 1
            and ref.parse_metric("validation error")
            == approx_displayed(ref.validation_errors.min())
        )
    ),
    "About right: no model up to @ has a validation error more than #% lower.": (
        lambda ref, size, percent: (
            size == len(ref.validation_errors) - 1
            and ref.validation_errors.min()
            >= (0.995 - percent / 100) * ref.parse_metric("validation error")
        )
    ),
    "Overfitting: a simpler model predicts new points better." + MINIMUM_SUFFIX: (
        lambda ref, size, error: size < ref.degree and ref.is_validation_minimum(size, error)
    ),
    "Underfitting: even the training error is above the best validation error." + MINIMUM_SUFFIX: (
        lambda ref, size, error: (
            size > ref.degree
            and ref.is_validation_minimum(size, error)
            and ref.parse_metric("training error") >= error
        )
    ),
    "A larger model predicts new points better." + MINIMUM_SUFFIX: (
        lambda ref, size, error: size > ref.degree and ref.is_validation_minimum(size, error)
    ),
    "Nothing is being shrunk: this is the least-squares fit.": lambda ref: (
        ref.lam == 0 and ref.rank == ref.degree
    ),
    "Least squares has many solutions here, and this one has the smallest norm. At any λ > 0, "
    "ridge has only one.": lambda ref: (
        ref.lam == 0
        and ref.rank < ref.degree
        and ref.parse_metric("‖w‖₂ =") == approx_displayed(ref.least_squares_norm)
    ),
    "No feature is correlated with y, so every coefficient is 0 at any λ.": lambda ref: (
        ref.max_lambda < 1e-9 and not ref.coefficients.any()
    ),
    "Least squares has many solutions here. Ridge has one, which tends to the one of smallest "
    "norm (#) as λ → 0.": lambda ref, norm: (
        ref.rank < ref.degree and ref.lam > 0 and norm == approx_displayed(ref.least_squares_norm)
    ),
    "This λ has almost no effect: ‖w‖₂ is within #% of its least-squares value.": (
        lambda ref, percent: (
            ref.parse_metric("‖w‖₂ =")
            == pytest.approx(ref.least_squares_norm, rel=percent / 100 + 5e-4)
        )
    ),
    "Ridge shrinks the coefficients to #% of their least-squares norm.": lambda ref, percent: (
        100 > percent == approx_displayed(100 * ref.parse_metric("‖w‖₂ =") / ref.least_squares_norm)
    ),
    "Ridge shrinks the coefficients to #% of their least-squares norm, without setting any to "
    "zero.": lambda ref, percent: (
        100 > percent == approx_displayed(100 * ref.parse_metric("‖w‖₂ =") / ref.least_squares_norm)
        and ref.coefficients.all()
    ),
    "There is one direction, with d = √#, and ridge keeps #% of it.": lambda ref, square, percent: (
        [square] == approx_displayed(ref.singular_values**2)
        and percent == approx_displayed(100 * ref.parse_metric("df.λ. ="))
    ),
    "The data spread in only # of # directions. Ridge keeps #% of the widest, and #% of the "
    "narrowest.": lambda ref, rank, count, *percentages: (
        ref.rank == rank < count == ref.degree
        and percentages == approx_displayed(ref.shrink_percentages[[0, -1]])
    ),
    "Ridge keeps #% of the direction in which the data spread most, and #% of the one in which "
    "they spread least.": lambda ref, *percentages: (
        ref.rank == ref.degree and percentages == approx_displayed(ref.shrink_percentages[[0, -1]])
    ),
    "From λ = # on, every coefficient is exactly 0 and the model predicts the mean, #.": (
        lambda ref, max_lambda, mean: (
            max_lambda == approx_displayed(ref.max_lambda)
            and ref.lam >= 0.999 * max_lambda
            and ref.parse_metric("‖w‖₁ =") == 0
            and mean == pytest.approx(ref.scene.data.training.y.mean(), rel=1e-3)
        )
    ),
    "This λ sets no coefficient to zero. A large enough λ sets them all to zero.": lambda ref: (
        ref.parse_metric("set to zero:") == 0 and ref.lam < ref.max_lambda
    ),
    "The coefficients set to zero are exactly those that are truly zero.": lambda ref: (
        np.array_equal(
            ref.scene.data.population.compute_column_weights()[: ref.degree] == 0,
            ref.coefficients == 0,
        )
    ),
    "A coefficient is exactly 0 when the size of the error's gradient is below λ.": lambda ref: (
        ref.parse_metric("set to zero:") > 0
        and (
            np.abs(ref.x.T @ (ref.y - ref.x @ ref.coefficients))[ref.coefficients == 0]
            <= ref.lam * (1 + 1e-6) + 1e-9
        ).all()
    ),
    "On the grid, the error is lowest at λ = #.": ReferenceValues.is_cv_choice,
    "On the grid, the error is lowest at λ = #; the one-SE rule takes λ = #.": (
        ReferenceValues.is_cv_choice
    ),
    "The error is lowest with @.": ReferenceValues.is_cv_choice,
    "The error is lowest with @; the one-SE rule takes @.": ReferenceValues.is_cv_choice,
}


def check_sentence(scene):
    """Assert that the sentence matches a template whose predicate holds. Return the template."""
    summary = build_summary(scene)
    if not summary.metrics:
        return None
    sentence, reference = translate_text(summary.sentence, "en"), ReferenceValues(scene, summary)
    for template, predicate in PREDICATE_BY_TEMPLATE.items():
        pattern = (
            re.escape(template).replace(r"\#", NUMBER_PATTERN).replace("@", MODEL_SIZE_PATTERN)
        )
        if match := re.fullmatch(pattern, sentence):
            assert predicate(reference, *map(parse_value, match.groups())), (
                sentence,
                reference.metrics_text,
            )
            return template
    pytest.fail(f"no predicate for: {sentence}")


def generate_scene(random):
    kind = random.choice(["preset", "drawn", "symmetric"], p=[0.55, 0.3, 0.15])
    if kind == "preset":
        names = ["apartments", "ten-points", "two-features", "sparse", "dense", "wide", "noise"]
        scene = create_preset_scene(str(random.choice(names)))
        if random.random() < 0.5:
            scene = regenerate_sample(scene, seed=int(random.integers(100)))
    elif kind == "drawn":
        count = random.integers(1, 9)
        scene = create_scene(random.integers(0, 7, count), random.normal(size=count))
    else:
        x = np.arange(-3, 4)
        scene = create_scene(x, x ** random.integers(0, 3))
    if random.random() < 0.1:
        scene = point_edits.duplicate_column(scene)
    max_degree = 6 if scene.data.is_polynomial else scene.max_degree
    lam = random.choice([0, 1e-7, 1e170, 100, *10 ** random.uniform(-2, 2, 4)])
    scene = replace(
        scene,
        degree=int(random.integers(max_degree + 1)),
        ridge_lambda=float(lam),
        lasso_lambda=float(lam),
        lambda2=float(random.choice([0, 0, 2])),
    )
    scene = edits.with_cv(
        scene,
        tune=str(random.choice(["degree", "degree", "ridge", "lasso"])),
        scheme=str(random.choice(["k-fold", "hold-out", "time-ordered"])),
        grid=str(random.choice(["fine", "chapter"])),
    )
    return edits.open_tab(scene, str(random.choice(list(TABS))))


def test_every_sentence_is_true_in_random_scenes():
    random = np.random.default_rng(0)
    templates = {check_sentence(generate_scene(random)) for _ in range(1200)}
    assert set(PREDICATE_BY_TEMPLATE) - templates == set()


@pytest.mark.parametrize(
    ("scene", "degrees", "expected"),
    [
        (create_scene(X, (-1) ** X), [2], "Overfitting: a simpler model"),
        (create_scene(X, np.exp(X / 4)), [5], "Underfitting: even the training error"),
        (create_preset_scene("dense"), range(19, 25), "larger model|Underfitting"),
    ],
    ids=["zigzag", "exponential", "dense"],
)
def test_verdict_points_toward_the_best_model(scene, degrees, expected):
    for degree in degrees:
        sized_scene = replace(scene, degree=degree)
        assert check_sentence(sized_scene) and re.search(expected, get_sentence(sized_scene))


def test_ridge_norm_does_not_underflow_at_huge_lambda():
    scene = edits.open_tab(replace(create_preset_scene("apartments"), ridge_lambda=1e170), "ridge")
    assert get_sentence(scene).startswith("Ridge shrinks the coefficients to 2×10⁻¹⁶⁷%")


@pytest.mark.parametrize("tab", ["ridge", "lasso"])
def test_underflowed_coefficients_are_not_called_zero(tab):
    scene = edits.open_tab(create_scene([1, 2, 3], [1e-90, 2e-90, 4e-90]), tab)
    scene = replace(scene, ridge_lambda=1e300, lasso_lambda=1e-100, lambda2=1e300)
    assert "too small for double precision" in get_sentence(scene)


def test_counts_of_one_are_singular():
    scene = edits.open_tab(create_preset_scene("two-features"), "cv")
    scene = edits.with_cv(edits.with_data(scene, y=scene.data.inputs[:, 0]), tune="degree")
    assert (
        get_sentence(scene)
        == "The error is lowest with 1 feature; the one-SE rule takes 1 feature."
    )
    scene = edits.with_cv(create_scene([1, 2], [1, 2]), scheme="time-ordered", k=1)
    assert translate_text(cross_validation.describe_splits(scene), "en") == "1 split in order of x"
