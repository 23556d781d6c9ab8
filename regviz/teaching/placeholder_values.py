"""The functions that compute the values of placeholders."""

from collections.abc import Callable

import numpy as np

from regviz.analysis import fits, priors
from regviz.analysis.cross_validation import get_current_tuning
from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.analysis.resampling import fit_resamples
from regviz.figures.optimism import TRIAL_COUNTS, OptimismResult, get_average_scores
from regviz.model.arrays import Vector
from regviz.model.families.lasso import compute_lambda_max
from regviz.model.families.ridge import RidgeFamily
from regviz.model.penalty import Penalty
from regviz.model.resampling import BiasVariance, compute_bias_variance
from regviz.state.models import PARAMETERS, ParameterSpec
from regviz.state.scene import Scene


class MissingValueError(Exception):
    """The placeholder or setting is undefined for the scene."""


def convert_to_index(ordinal: float, count: int) -> int:
    """Convert `ordinal`, an integer from 1 to `count`, to a zero-based index."""
    if ordinal != int(ordinal) or not 1 <= ordinal <= count:
        raise MissingValueError
    return int(ordinal) - 1


def create_element_getter(
    get_values: Callable[[Scene], Vector],
) -> Callable[[Scene, float], float]:
    def evaluate(scene: Scene, ordinal: float) -> float:
        values = get_values(scene)
        return float(values[convert_to_index(ordinal, len(values))])

    return evaluate


def predict_at_x(scene: Scene, x: float) -> float | None:
    if not scene.data.is_polynomial:
        return None
    fit = fits.get_current_fit(scene)
    return float(fit.zero_roundoff(fit.predict(np.array([[x]])))[0])


def compute_prediction_sd(scene: Scene, x: float) -> float | None:
    if not scene.data.is_polynomial:
        return None
    return float(priors.get_posterior(scene).compute_curve_sds(np.array([[x]]))[0])


def get_singular_values(scene: Scene) -> Vector:
    return fits.get_svd(scene.data, scene.basis).singular_values


def compute_shrink_factors(scene: Scene) -> Vector:
    value = scene.get_hyperparameter_value()
    factors = scene.penalty.family.compute_shrink_factors(get_singular_values(scene), value)
    if factors is None:
        raise MissingValueError
    return factors


def get_lambda(scene: Scene) -> float | None:
    """Return 0 for least squares, and None for a model whose hyperparameter is a count."""
    penalty = scene.penalty
    return penalty.lam if penalty.tunes_lambda or penalty.tunes_degree else None


def get_ridge_lambda(scene: Scene) -> float:
    if not (scene.penalty.tunes_degree or isinstance(scene.penalty.family, RidgeFamily)):
        raise MissingValueError
    return scene.penalty.lam


def compute_df(scene: Scene) -> float:
    return float(compute_shrink_factors(scene).sum())


def get_noise_variance(scene: Scene) -> float | None:
    return scene.data.population.noise**2 if scene.data.population else None


def decompose_error(scene: Scene) -> BiasVariance:
    data, population = scene.data, scene.data.population
    if population is None:
        raise MissingValueError
    test_inputs = get_fresh_samples(population).inputs
    return compute_bias_variance(
        fits.get_design_matrix(data, scene.basis),
        fits.get_svd(data, scene.basis),
        np.array([get_ridge_lambda(scene)]),
        population.compute_signal(data.training.inputs),
        population.noise,
        test_inputs,
        population.compute_signal(test_inputs),
    )


def compute_squared_bias(scene: Scene) -> float:
    return float(
        fits.zero_roundoff_errors(decompose_error(scene).squared_bias, scene.data.training.y)[0]
    )


def compute_selection_percentages(scene: Scene) -> Vector:
    percentages: Vector = 100 * np.mean(
        fit_resamples(scene, scene.penalty).coefficients != 0, axis=0
    )
    return percentages


def get_cv_selection(scene: Scene, one_se: bool, return_error: bool) -> float:
    tuning = get_current_tuning(scene)
    values = tuning.scores.mean if return_error else tuning.candidates
    return float(values[tuning.one_se if one_se else tuning.best])


def get_optimism_score(
    scene: Scene,
    trial_count: float,
    field: str,
    get_scores: Callable[[Scene], OptimismResult] = get_average_scores,
) -> float | None:
    errors = get_scores(scene)._asdict()[field]
    return (
        None
        if errors is None
        else dict(zip(map(float, TRIAL_COUNTS), errors, strict=True)).get(trial_count)
    )


def get_coefficients(scene: Scene) -> Vector:
    return fits.get_current_fit(scene).display_coefficients


def compute_scene_lambda_max(scene: Scene) -> float:
    ols_fit = fits.get_fit(scene.data, scene.basis, Penalty("ols"))
    return compute_lambda_max(ols_fit.design) if ols_fit.display_coefficients.any() else 0.0


def get_parameter_value(scene: Scene, parameter: ParameterSpec) -> float:
    return scene.get_hyperparameter_value(PARAMETERS[parameter])
