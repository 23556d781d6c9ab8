"""Compute live numbers with plain NumPy and scikit-learn, independently of regviz's solvers."""

from itertools import combinations

import numpy as np
from numpy.polynomial import Legendre, Polynomial
from sklearn.linear_model import ElasticNet

from regviz.analysis.prediction_errors import get_fresh_samples
from regviz.i18n import parse_number
from regviz.teaching import placeholders
from regviz.teaching.placeholder_settings import SETTINGS


class ReferenceFit:
    def __init__(self, scene, inputs, y):
        self.scene = scene
        features = self.compute_features(inputs)
        self.means = features.mean(axis=0)
        self.sds = features.std(axis=0) if scene.standardize else 1.0
        self.x, self.intercept = (features - self.means) / self.sds, y.mean()
        self.y = y - self.intercept
        self.singular_values = np.linalg.svd(self.x, compute_uv=False)
        self.coefficients = SOLVERS[scene.penalty.kind](self.x, self.y, scene.penalty)

    def compute_features(self, inputs):
        basis = self.scene.basis
        if not self.scene.data.is_polynomial:
            return inputs[:, : basis.degree]
        u = (inputs - basis.center) / basis.scale
        polynomial = Legendre if basis.kind == "legendre" else Polynomial
        return np.hstack([polynomial.basis(k)(u) for k in range(1, basis.degree + 1)])

    def predict(self, inputs):
        x = (self.compute_features(inputs) - self.means) / self.sds
        return self.intercept + x @ self.coefficients

    def compute_error(self, inputs, y):
        return np.mean((y - self.predict(inputs)) ** 2)

    def compute_shrink_factors(self):
        return self.singular_values**2 / (self.singular_values**2 + self.scene.penalty.lam)


def solve_ridge(x, y, penalty):
    count = x.shape[1]
    augmented_x = np.vstack([x, np.sqrt(penalty.lam) * np.eye(count)])
    return np.linalg.lstsq(augmented_x, np.append(y, np.zeros(count)), rcond=1e-12)[0]


def solve_lasso(x, y, penalty):
    if not penalty.lam:
        return solve_ridge(x, y, penalty)
    total = penalty.lam + 2 * penalty.l2
    model = ElasticNet(total / len(y), l1_ratio=penalty.lam / total, tol=1e-13, max_iter=10**6)
    return model.fit(x, y).coef_


def solve_pcr(x, y, penalty):
    directions = np.linalg.svd(x)[2][: int(penalty.lam)].T
    return directions @ np.linalg.lstsq(x @ directions, y)[0]


def solve_gradient_descent(x, y, penalty):
    """Apply the affine map of one step, raised to the number of steps, to w = 0."""
    rate, count = np.linalg.norm(x, 2) ** -2, x.shape[1]
    step = np.eye(count + 1)
    step[:count] += rate * np.column_stack([-x.T @ x, x.T @ y])
    return np.linalg.matrix_power(step, int(penalty.lam))[:count, count]


def fit_best_candidate(x, y, subsets):
    candidates = np.zeros((len(subsets), x.shape[1]))
    for coefficients, subset in zip(candidates, map(list, subsets), strict=True):
        coefficients[subset] = np.linalg.lstsq(x[:, subset], y)[0]
    return min(candidates, key=lambda coefficients: np.linalg.norm(y - x @ coefficients))


def solve_best_subset(x, y, penalty):
    return fit_best_candidate(x, y, list(combinations(range(x.shape[1]), int(penalty.lam))))


def solve_forward(x, y, penalty):
    coefficients = np.zeros(x.shape[1])
    for _ in range(int(penalty.lam)):
        used, unused = np.flatnonzero(coefficients), np.flatnonzero(coefficients == 0)
        coefficients = fit_best_candidate(x, y, [[*used, column] for column in unused])
    return coefficients


SOLVERS = {
    "ols": solve_ridge,
    "ridge": solve_ridge,
    "lasso": solve_lasso,
    "pcr": solve_pcr,
    "gradient-descent": solve_gradient_descent,
    "best-subset": solve_best_subset,
    "forward": solve_forward,
}


def compute_validation_error(fit, _argument):
    return fit.compute_error(*get_fresh_samples(fit.scene.data.population))


def compute_prior_width(fit, _argument):
    sigma, penalty = fit.scene.simulation.assumed_noise_sd, fit.scene.penalty
    return sigma / np.sqrt(penalty.lam) if penalty.kind == "ridge" else sigma**2 / penalty.lam


def compute_cv_error(fit, _argument):
    scene = fit.scene
    inputs, y = scene.data.training
    is_leave_one_out = scene.cv.scheme == "leave-one-out"
    folds = np.arange(len(y)) if is_leave_one_out else scene.data.fold_keys % scene.cv.k
    return np.mean(
        [
            ReferenceFit(scene, inputs[~is_test], y[~is_test]).compute_error(
                inputs[is_test], y[is_test]
            )
            for is_test in folds == np.unique(folds)[:, None]
        ]
    )


# Each takes the fit and the placeholder's argument.
REFERENCES = {
    "training_error": lambda fit, _: fit.compute_error(*fit.scene.data.training),
    "validation_error": compute_validation_error,
    "min_norm_error": compute_validation_error,
    "prior_width": compute_prior_width,
    "cv_error": compute_cv_error,
    "prediction": lambda fit, x: fit.predict(np.array([[x]]))[0],
    "intercept": lambda fit, _: fit.predict(np.array([[fit.scene.basis.center]]))[0],
    "coefficient": lambda fit, ordinal: fit.coefficients[int(ordinal) - 1],
    "norm": lambda fit, _: np.linalg.norm(fit.coefficients),
    "zeros": lambda fit, _: np.sum(np.abs(fit.coefficients) < 1e-12),
    "lambda_max": lambda fit, _: np.abs(fit.x.T @ fit.y).max(),
    "singular_value": lambda fit, ordinal: fit.singular_values[int(ordinal) - 1],
    "eigenvalue": lambda fit, ordinal: fit.singular_values[int(ordinal) - 1] ** 2,
    "shrink_factor": lambda fit, ordinal: fit.compute_shrink_factors()[int(ordinal) - 1],
    "df": lambda fit, _: fit.compute_shrink_factors().sum(),
}


def list_reference_values(text, scene):
    """Return (placeholder, expected value) for each placeholder of `text` in REFERENCES."""
    values = []
    for match in placeholders._PLACEHOLDER_PATTERN.finditer(text):
        name, argument, settings = match.groups()
        if name in REFERENCES:
            modified_scene = scene
            for key, value in (setting.split("=") for setting in settings.split()):
                modified_scene = SETTINGS[key](modified_scene, value)
            fit = ReferenceFit(modified_scene, *modified_scene.data.training)
            values.append((match[0], REFERENCES[name](fit, argument and parse_number(argument))))
    return values
