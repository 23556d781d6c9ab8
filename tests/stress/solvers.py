"""Run the solvers on small random problems with ties, duplicates, extreme scales and d > n.

Usage: python -m tests.stress.solvers COUNT [FIRST_SEED]
"""

import sys
import traceback
import warnings
from collections import Counter
from dataclasses import replace

import numpy as np

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix, compute_svd
from regviz.model.families.lasso import compute_lambda_max, compute_lasso_path
from regviz.model.families.registry import get_family
from regviz.model.families.ridge import compute_ridge_coefficients
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.model.penalty import Penalty, fit_coefficients
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import (
    generate_fold_keys,
    split_hold_out,
    split_k_fold,
    split_leave_one_out,
    split_time_ordered,
)
from tests.model.degree_path import fit_all_degrees
from tests.model.oracles import HighPrecisionProblem


def generate_table(random, n):
    d = random.randint(2, 13)
    x = [
        random.randn(n, d),
        random.randint(-2, 3, (n, d)),
        random.randint(0, 2, (n, d)),
        np.eye(d)[np.arange(n) % d],
    ][random.randint(4)].astype(float)
    is_ill_conditioned = False
    for _ in range(random.randint(4)):
        a, b, c = random.randint(d, size=3)
        near_duplicate = x[:, b] + 10 ** random.uniform(-16, -3) * random.randn(n)
        choice = random.randint(6)
        x[:, a] = [
            x[:, b],
            -x[:, b],
            0.1,
            x[:, b] + x[:, c],
            (x[:, b] + x[:, c]) / 2,
            near_duplicate,
        ][choice]
        is_ill_conditioned |= choice == 5
    if random.rand() < 0.2:
        x *= 10.0 ** random.randint(-9, 10, d)
        is_ill_conditioned = True
    if random.rand() < 0.2:
        x *= 10.0 ** random.randint(-18, 19)
    return x, Basis(d, standardize=random.rand() < 0.5), is_ill_conditioned


def generate_polynomial_inputs(random, n):
    x = [np.linspace(-1, 1, n), random.uniform(-1, 1, n), random.randint(-3, 4, n) / 3]
    x = (x[random.randint(3)] + random.choice([0, 0, 1, 200])) * 10.0 ** random.randint(-2, 3)
    degree, standardize = random.randint(1, 21), random.rand() < 0.7
    if random.rand() < 0.25:
        return x[:, None], Basis(degree, standardize=standardize), True
    center, scale = (x.max() + x.min()) / 2, np.ptp(x) / 2 or 1.0
    return x[:, None], Basis(degree, center, scale, standardize), degree > 4


def generate_problem(seed):
    """Return inputs, y, a basis, and whether NumericalPrecisionError is an acceptable result."""
    random = np.random.RandomState(seed)
    n = random.randint(1, 13) if random.rand() < 0.8 else random.randint(13, 41)
    if seed % 199 == 198:
        n += 1000  # Tall data exercise `reduce_rows` and the per-fold Gram matrices.
    generate_inputs = generate_polynomial_inputs if random.rand() < 0.3 else generate_table
    inputs, basis, is_ill_conditioned = generate_inputs(random, n)
    noise_free_y = inputs @ random.randint(-1, 2, inputs.shape[1])
    y = [random.randn(n), random.randint(-2, 3, n), random.randint(0, 2, n), noise_free_y]
    scale = 10.0 ** random.choice([0, 0, random.randint(-12, 13)])
    return inputs, y[random.randint(4)] * scale, basis, is_ill_conditioned


def assert_optimal(design, w, lam, l2):
    """Assert the KKT conditions: Xᵀr − 2λ₂w is λ·sign(w) where w ≠ 0, and within ±λ elsewhere."""
    x, y = design.x, design.y
    gradient = x.T @ (y - x @ w) - 2 * l2 * w
    violation = np.where(w == 0, np.abs(gradient) - lam, np.abs(gradient - lam * np.sign(w)))
    column_norms = np.sqrt((x**2).sum(axis=0) + 2 * l2)
    tolerance = 1e-9 * lam + 1e-10 * column_norms * (np.linalg.norm(y) + column_norms @ abs(w))
    assert (violation <= tolerance).all()
    assert (w[design.is_constant] == 0).all()


def assert_close(fitted, expected, y):
    tolerance = 1e-5 * np.linalg.norm(y - y.mean()) + 1e-14 * abs(y).max()
    assert np.abs(fitted - expected).max() <= tolerance


def check_lasso(random, inputs, y, basis, reference):
    design = build_design_matrix(inputs, y, basis)
    l2 = random.choice([0, 0, 10 ** random.uniform(-10, 1) * (design.x**2).sum()])
    path = compute_lasso_path(design, l2)
    assert (np.diff(path.knots) <= 0).all()
    assert path.knots[0] == compute_lambda_max(design)
    for lam, w in zip(path.knots, path.coefficients, strict=True):
        assert_optimal(design, w, lam, l2)
    midpoints = (path.knots[1:] + path.knots[:-1]) / 2
    for lam, w in zip(midpoints, path.compute_coefficients(midpoints), strict=True):
        assert_optimal(design, w, lam, l2)
    lam = max(path.knots[0] * 10 ** random.uniform(-14, 0.2), 2 * path.min_value)
    w = fit_coefficients(design, Penalty("lasso", lam, l2))
    assert_optimal(design, w, lam, l2)
    if reference and lam > 1e-13 * np.linalg.norm(design.x) * np.linalg.norm(design.y):
        assert_close(design.x @ w, reference.solve_lasso(lam, l2, w), y)
    if path.min_value:
        raise NumericalPrecisionError


def check_ridge(random, inputs, y, basis, reference):
    design = build_design_matrix(inputs, y, basis)
    svd = compute_svd(design)
    for lam in (10 ** random.uniform(-12, 2) * (design.x**2).sum(), 0.0):
        w = compute_ridge_coefficients(svd, np.array([lam]))[0]
        try:
            assert_optimal(design, w, 0.0, lam / 2)
        except AssertionError:
            # With mixed scales the SVD's error is ε times the condition number, not 1e-10.
            _, expected = HighPrecisionProblem(inputs, y, basis).solve_ridge(lam)
            assert_close(design.x @ w, expected, y)
        # At λ = 0, input columns that are equal up to roundoff are treated as collinear.
        if reference and (lam or design.is_polynomial):
            assert_close(design.x @ w, reference.solve_ridge(lam)[1], y)


def check_degrees(random, inputs, y, basis, reference):
    fits = fit_all_degrees(inputs, y, basis)
    degree = random.randint(basis.degree + 1)
    design = build_design_matrix(inputs, y, replace(basis, degree=degree))
    if not fits.is_accurate[degree]:
        raise NumericalPrecisionError
    w, nested_w = fit_coefficients(design, Penalty("ols")), fits.coefficients[degree]
    assert_close(fits.predict_all_degrees(inputs)[degree], design.predict(w, inputs), y)
    assert (nested_w[degree:] == 0).all()
    min_norm = design.column_norms[~design.is_constant].min(initial=np.inf)
    absolute_tolerance = 1e-9 * np.linalg.norm(design.y) / min_norm
    relative_tolerance, singular_values = 1e-4, compute_svd(design).singular_values
    if len(singular_values) and not design.is_polynomial:
        # A one-ulp change of the inputs changes w by ε times the condition number.
        relative_tolerance += 1e-14 * singular_values[0] / singular_values[-1]
    tolerance = relative_tolerance * np.linalg.norm(w) + absolute_tolerance
    assert np.linalg.norm(nested_w[:degree] - w) <= tolerance


def check_folds(random, inputs, y, basis, reference):
    """Compare one fold with a separate fit of its training rows."""
    n, k = len(y), random.randint(2, 6)
    if n < 2:
        return
    fold_keys = generate_fold_keys(n, k, random.randint(100))
    splits = [
        split_k_fold(fold_keys, k),
        split_leave_one_out(n),
        split_hold_out(fold_keys, k),
        split_time_ordered(y, k),
    ]
    folds, family_id = splits[random.randint(4)], random.choice(["ols", "ridge", "lasso"])
    fold = random.choice(folds.test_folds)
    is_train, is_test = folds.get_train_mask(fold), folds.get_test_mask(fold)
    design = build_design_matrix(inputs[is_train], y[is_train], basis)
    fraction = 10 ** random.uniform(-4, 0)
    if family_id == "ols":
        value, penalty = basis.degree, Penalty("ols")
    else:
        lambda_scale = compute_lambda_max(design) if family_id == "lasso" else (design.x**2).sum()
        value = fraction * lambda_scale
        penalty = Penalty(family_id, value)
    fits = fit_folds(get_family(family_id), inputs, y, basis, folds, min_value=value)
    separate_predictions = design.predict(fit_coefficients(design, penalty), inputs)
    fold_predictions = fits.predict(fold, value, inputs)
    assert_close(fold_predictions[is_train], separate_predictions[is_train], y)
    held_out = fits.predict_held_out(value)[is_test]
    assert_close(held_out, fold_predictions[is_test], np.append(y, fold_predictions))
    error = fits.compute_errors(np.array([float(value)]))[folds.test_folds.index(fold), 0]
    expected_error = np.mean((y[is_test] - held_out) ** 2)
    assert_close(np.sqrt(error), np.sqrt(expected_error), np.append(y, fold_predictions))


CHECKS = (check_lasso, check_ridge, check_degrees, check_folds)


def check_seed(seed, reference_interval=50):
    """Run every check on one problem; return those that raised an acceptable precision error."""
    inputs, y, basis, is_ill_conditioned = generate_problem(seed)
    reference = HighPrecisionProblem(inputs, y, basis) if seed % reference_interval == 0 else None
    imprecise_checks = []
    for check in CHECKS:
        try:
            check(np.random.RandomState(seed), inputs, y, basis, reference)
        except NumericalPrecisionError:
            if not is_ill_conditioned:
                raise
            imprecise_checks.append(check.__name__)
    return imprecise_checks


def check_seeds(seeds):
    """Print each failure; return the failed seeds and each check's count of precision errors."""
    failed_seeds, precision_error_counts = [], Counter()
    for seed in seeds:
        try:
            precision_error_counts.update(check_seed(seed))
        except Exception:
            failed_seeds.append(seed)
            print(f"Seed {seed}: {traceback.format_exc()}", flush=True)
    return failed_seeds, precision_error_counts


def main(count, first_seed=0):
    warnings.simplefilter("error")
    failed_seeds, precision_error_counts = check_seeds(range(first_seed, first_seed + count))
    print(f"{count} problems, {len(failed_seeds)} failed: {failed_seeds}")
    print(f"NumericalPrecisionError counts: {dict(precision_error_counts)}")
    return bool(failed_seeds)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
