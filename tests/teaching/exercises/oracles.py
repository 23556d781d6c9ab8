"""Each exercise's answer computed without regviz's mathematics."""

import numpy as np
from scipy.stats import laplace, norm
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from regviz.figures.marks import Line
from regviz.i18n import translate_text
from regviz.model.randomness import create_random_stream
from regviz.teaching.exercises.definition import AnswerState


def get_u(given, x=None):
    return (np.asarray(given["x"] if x is None else x) - given["center"]) / given["scale"]


def fit_line(given, model):
    return model.fit(get_u(given)[:, None], given["y"])


def predict_price(given, model):
    return fit_line(given, model).predict(get_u(given, [[given["area"]]]))[0]


def fit_lasso(inputs, y, lam):
    return Lasso(alpha=lam / len(y), tol=1e-12, max_iter=100_000).fit(inputs, y).coef_


def standardize_inputs(given):
    inputs = np.array(given["x"])
    return (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)


def compute_hat_trace(x, lam):
    return np.trace(x @ np.linalg.solve(x.T @ x + lam * np.eye(x.shape[1]), x.T))


def compute_error(x, y, degree, test_x, test_y):
    return np.mean((np.polynomial.Polynomial.fit(x, y, degree)(test_x) - test_y) ** 2)


def compute_leave_one_out_error(x, y, degree):
    return np.mean(
        [compute_error(np.delete(x, i), np.delete(y, i), degree, x[i], y[i]) for i in range(len(y))]
    )


def find_root(function, low=0.0, high=1000.0):
    """Return the least value at which the nonincreasing `function` is at most 0."""
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return high


def find_ridge_lambda(given):
    u, y = get_u(given), np.array(given["y"])
    target = np.polyfit(u, y, 1)[0] / given["divisor"]
    x = np.column_stack([np.ones(4), u])
    return find_root(lambda lam: np.linalg.solve(x.T @ x + np.diag([0, lam]), x.T @ y)[1] - target)


def find_lasso_threshold(given):
    """0 is optimal when the objective's derivative from the right is not negative."""
    u, y = get_u(given), np.array(given["y"])
    losses = [np.sum((y - np.mean(y - b * u) - b * u) ** 2) / 2 for b in (-1, 1)]
    return abs(losses[1] - losses[0]) / 2


def select_one_se_lambda(given):
    minimum, standard_error = min(zip(given["means"], given["standard_errors"], strict=True))
    return max(
        lam
        for lam, mean in zip(given["lambdas"], given["means"], strict=True)
        if mean <= minimum + standard_error
    )


def compute_shrinkage(given):
    """Return ridge's coefficients for a diagonal X whose least-squares coefficients are all 1."""
    x = np.diag(given["singular_values"])
    return Ridge(alpha=given["lambda"], fit_intercept=False).fit(x, x.sum(axis=1)).coef_


def minimize_scalar_lasso(given):
    w = np.arange(-700, 701) / 100
    return w[np.argmin((w - given["z"]) ** 2 / 2 + given["lambda"] * np.abs(w))]


def find_prior_lambda(given):
    """Scale −ln of the prior at w = 1 as the likelihood is scaled to give the objective."""
    is_gaussian = given["power"] == 2
    prior = (norm if is_gaussian else laplace)(scale=given["width"])
    loss = norm.logpdf(0, scale=given["sigma"]) - norm.logpdf(1, scale=given["sigma"])
    return (prior.logpdf(0) - prior.logpdf(1)) * (1 if is_gaussian else 0.5) / loss


def run_gradient_descent(given):
    x, w = np.diag(given["singular_values"]), np.zeros(3)
    for _ in range(given["steps"]):
        w += x.T @ (x.sum(axis=1) - x @ w) / x.max() ** 2
    return w[given["direction"] - 1]


def select_cp_size(given):
    scores = [(rss + 2 * k * given["variance"]) / given["n"] for k, rss in enumerate(given["rss"])]
    assert sorted(scores)[1] > min(scores)
    return scores.index(min(scores))


CALCULATIONS = {
    "line-prediction": lambda given: predict_price(given, LinearRegression()),
    "training-error": lambda given: compute_error(
        given["x"], given["y"], 1, np.array(given["x"]), given["y"]
    ),
    "ridge-slope": lambda given: fit_line(given, Ridge(alpha=given["lambda"])).coef_[0],
    "ridge-prediction": lambda given: predict_price(given, Ridge(alpha=given["lambda"])),
    "ridge-lambda": find_ridge_lambda,
    "condition-number": lambda given: np.linalg.cond(
        np.diag(given["singular_values"]) ** 2 + given["lambda"] * np.eye(3)
    ),
    "shrink-factor": lambda given: compute_shrinkage(given)[given["direction"] - 1],
    "effective-df": lambda given: compute_hat_trace(
        np.diag(given["singular_values"]), given["lambda"]
    ),
    "soft-threshold": minimize_scalar_lasso,
    "lasso-slope": lambda given: fit_lasso(get_u(given)[:, None], given["y"], given["lambda"])[0],
    "lasso-threshold": find_lasso_threshold,
    "leave-one-out": lambda given: compute_leave_one_out_error(given["x"], given["y"], 1),
    "one-se-choice": select_one_se_lambda,
    "prior-lambda": find_prior_lambda,
    "early-stopping": run_gradient_descent,
    "subset-size": select_cp_size,
}


def compute_validation_errors(variant):
    inputs, y = variant.scene.data.population.draw_random_rows(200, "validation")
    return np.array(
        [
            compute_error(variant.given["x"], variant.given["y"], degree, inputs[:, 0], y)
            for degree in range(10)
        ]
    )


def has_negative_price(variant, price):
    given = variant.given
    y = [
        price if x == given["moved_area"] else y
        for x, y in zip(given["x"], given["y"], strict=True)
    ]
    return np.polyval(np.polyfit(get_u(given), y, 3), get_u(given, given["area"])) < -1e-9


def is_good_degree(variant, degree):
    errors = compute_validation_errors(variant)
    return errors.min() >= 0.8 * errors[int(degree)]


def count_lasso_features(variant, lam):
    return np.count_nonzero(fit_lasso(standardize_inputs(variant.given), variant.given["y"], lam))


# Each takes the variant and a value of its control, and returns whether the goal is met.
GOALS = {
    "negative-price": has_negative_price,
    "best-degree": is_good_degree,
    "target-df": lambda variant, lam: (
        abs(compute_hat_trace(standardize_inputs(variant.given), lam) - variant.given["df"]) <= 0.2
    ),
    "three-features": lambda variant, lam: count_lasso_features(variant, lam) == 3,
    "touch-edge": lambda variant, lam: count_lasso_features(variant, lam) == 2,
}


def diagnose_fit(variant):
    given = variant.given
    training = compute_error(
        given["x"], given["y"], given["degree"], np.array(given["x"]), given["y"]
    )
    validation, noise_variance = compute_validation_errors(variant)[given["degree"]], 0.25**2
    if validation < 2 * noise_variance:
        return "about right"
    return "underfits" if training > noise_variance else "overfits"


def describe_large_lambda_limit(variant):
    model = fit_line(variant.given, Ridge(alpha=1e12))
    assert 0 < model.coef_[0] < 1e-9
    return f"approaches ŷ = {model.intercept_:.4g}, but"


def identify_path_method(variant):
    """Read the curves that the student sees."""
    figure = variant.pictures[0].build(variant.scene, AnswerState())
    paths = [mark for mark in figure.marks if isinstance(mark, Line)][-1].y
    return "The lasso:" if (paths == 0).any() else "Ridge:"


def describe_reported_error(variant):
    given = variant.given
    errors = [compute_leave_one_out_error(given["x"], given["y"], degree) for degree in range(10)]
    assert np.argmin(errors) == given["degree"]
    return "test set"


def describe_ball(variant):
    """Compare the drawn outline on the diagonal with the diamond's."""
    outline = variant.pictures[0].build(variant.scene, AnswerState()).marks[-1]
    excess = 2 * np.minimum(outline.x, outline.y).max() / outline.x.max() - 1
    return (
        "not give"
        if excess > 0.01
        else "not convex"
        if excess < -0.01
        else "It gives exact zeros, and"
    )


def describe_double_descent(variant):
    x, y = np.array(variant.given["x"]), np.array(variant.given["y"])
    inputs, test_y = variant.scene.data.population.draw_random_rows(200, "validation")
    features, test_features = (
        np.polynomial.legendre.legvander(2 * each - 1, 20)[:, 1:] for each in (x, inputs[:, 0])
    )
    mean, sd = features.mean(axis=0), features.std(axis=0)
    w = np.linalg.pinv((features - mean) / sd, rcond=1e-10) @ (y - y.mean())
    assert np.allclose((features - mean) / sd @ w + y.mean(), y)
    error = np.mean(((test_features - mean) / sd @ w + y.mean() - test_y) ** 2)
    errors = [compute_error(x, y, degree, inputs[:, 0], test_y) for degree in range(len(x))]
    assert min(errors) < error < errors[-1] == max(errors)
    return "passes through every point"


def describe_leakage(variant):
    table = create_random_stream(variant.given["seed"], "leakage exercise").standard_normal(
        (50, 501)
    )
    y, x = table[:, 0], table[:, 1:]
    correlations = (y - y.mean()) @ x / x.std(axis=0)
    x = np.column_stack(
        [np.ones(50), x[:, np.argsort(-np.abs(correlations))[: variant.given["feature_count"]]]]
    )
    errors = [
        y[rows] - x[rows] @ np.linalg.lstsq(np.delete(x, rows, 0), np.delete(y, rows))[0]
        for rows in np.split(np.arange(50), 5)
    ]
    assert f"error of {np.mean(np.square(errors)):.2f}." in translate_text(variant.question, "en")
    return "Above 1"  # on new data, the error is 1 + ‖w‖²


# Each returns a phrase that only the correct option contains.
CHOICES = {
    "fit-diagnosis": diagnose_fit,
    "large-lambda": describe_large_lambda_limit,
    "most-shrunk": lambda variant: "v" + "₁₂₃₄"[np.argmin(compute_shrinkage(variant.given))],
    "ridge-or-lasso": identify_path_method,
    "reported-error": describe_reported_error,
    "lq-ball": describe_ball,
    "double-descent": describe_double_descent,
    "leakage": describe_leakage,
}
