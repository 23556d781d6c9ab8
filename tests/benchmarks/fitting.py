"""Time cross-validation against scikit-learn and glmnet, and measure each solver's error.

Every solver gets one thread, the same folds and the same λ, except LassoLarsCV, which uses its own
knots. A time is the minimum over several runs. The data come from a new seed, which is printed;
the environment variable REGVIZ_BENCHMARK_SEED repeats one.
"""

import functools
import os
import secrets
import shutil
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LassoCV, LassoLars, LassoLarsCV, RidgeCV
from threadpoolctl import threadpool_limits

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.lasso import LassoFamily, compute_lambda_max
from regviz.model.families.ridge import RidgeFamily
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import generate_fold_keys, split_k_fold, split_leave_one_out
from regviz.model.validation.model_selection import summarize_fold_errors
from tests.benchmarks.fitting_process import print_process_comparison
from tests.benchmarks.report import format_ratio, print_heading, print_row
from tests.model.datasets import generate_correlated_table
from tests.model.oracles import compute_held_out_ridge_residual, solve_lasso_with_signs

# The lasso's target speedup over the faster scikit-learn solver, by (rows, columns).
TABLE_TARGETS = {
    (60, 8): 5,
    (263, 19): 5,
    (21_000, 18): 3,
    (60, 200): 3,
    (1460, 80): 2,
    (200, 500): 2,
    (4000, 400): 2,
}
POLYNOMIAL_DEGREES = (9, 15)
POLYNOMIAL_TARGET = 3
RIDGE_TARGET = 2
# A solver is repeated until it has run for this long, or MAX_REPEAT_COUNT times.
SECONDS_PER_SOLVER = 0.6
MAX_REPEAT_COUNT = 10

GLMNET_SCRIPT = """
suppressMessages(library(glmnet))
lambda <- scan("lambda.txt", quiet = TRUE)
fold <- data[, 1]; y <- data[, 2]; x <- data[, -(1:2)]
run <- function() cv.glmnet(x, y, lambda = lambda, foldid = fold)
summarize <- function(fit) predict(fit, x, s = min(lambda))
"""
R_TIMING_SCRIPT = """
data <- matrix(readBin("data", "double", {size}), {row_count})
{definitions}
seconds <- c()
while (sum(seconds) < {max_seconds} && length(seconds) < {max_repeat_count}) {{
  start <- Sys.time(); result <- run()
  seconds <- c(seconds, as.numeric(Sys.time() - start, "secs"))
}}
cat(sprintf("%.17g", c(min(seconds), summarize(result))))
"""


def measure_min_seconds(solvers):
    """Return each solver's minimum time. They alternate, so that all see the same system load."""
    samples = {name: [] for name in solvers}
    for _ in range(MAX_REPEAT_COUNT):
        for name, solve in solvers.items():
            if sum(samples[name]) < SECONDS_PER_SOLVER:
                start = time.perf_counter()
                solve()
                samples[name].append(time.perf_counter() - start)
    return {name: min(seconds) for name, seconds in samples.items()}


@functools.cache
def has_r_package(name):
    probe = ["Rscript", "-e", f'quit(status = !nzchar(system.file(package = "{name}")))']
    return bool(shutil.which("Rscript")) and subprocess.run(probe, check=False).returncode == 0


def measure_r_script(definitions, data, lambdas=()):
    """Return the minimum time of R's `run()` on the matrix `data`, and its `summarize`."""
    script = R_TIMING_SCRIPT.format(
        size=data.size,
        row_count=len(data),
        definitions=definitions,
        max_seconds=SECONDS_PER_SOLVER,
        max_repeat_count=MAX_REPEAT_COUNT,
    )
    with tempfile.TemporaryDirectory() as directory:
        data.T.tofile(Path(directory, "data"))
        np.savetxt(Path(directory, "lambda.txt"), lambdas)
        Path(directory, "run.R").write_text(script)
        process = subprocess.run(
            ["Rscript", "run.R"], cwd=directory, capture_output=True, text=True, check=True
        )
    seconds, *summary = map(float, process.stdout.split())
    return seconds, np.array(summary)


def measure_lasso(inputs, y, degree):
    """Time ten folds and the refit. The error is that of the fit at the lowest λ, over sd(y)."""
    n, basis, family = len(y), Basis(degree), LassoFamily()
    design = build_design_matrix(inputs, y, basis)
    lambdas = compute_lambda_max(design) * np.geomspace(1, 1e-3 if n > degree else 1e-2, 100)
    folds = split_k_fold(generate_fold_keys(n, 10, seed=0), 10)
    splits = [
        (np.flatnonzero(folds.get_train_mask(fold)), np.flatnonzero(folds.get_test_mask(fold)))
        for fold in folds.test_folds
    ]
    x = np.ascontiguousarray(design.x)

    def tune_lasso():
        fits = fit_folds(family, inputs, y, basis, folds, min_value=lambdas[-1])
        best_index = summarize_fold_errors(fits.compute_errors(lambdas), None, "first").best_index
        return family.fit(build_design_matrix(inputs, y, basis), lambdas[best_index])

    seconds = measure_min_seconds(
        {
            "regviz": tune_lasso,
            "LassoCV": lambda: LassoCV(alphas=lambdas / n, cv=splits).fit(x, y),
            "LassoLarsCV": lambda: LassoLarsCV(cv=splits).fit(x, y),
        }
    )
    w = family.fit(design, lambdas[-1])
    fitted = {
        "regviz": design.predict(w, inputs),
        "LassoCV": Lasso(alpha=lambdas[-1] / n, precompute=n > degree).fit(x, y).predict(x),
        "LassoLarsCV": LassoLars(alpha=lambdas[-1] / n).fit(x, y).predict(x),
    }
    if has_r_package("glmnet"):
        data = np.column_stack([folds.row_folds + 1, y, x])
        seconds["cv.glmnet"], fitted["cv.glmnet"] = measure_r_script(
            GLMNET_SCRIPT, data, lambdas / n
        )
    exact = design.y_mean + x @ solve_lasso_with_signs(x, design.y, lambdas[-1], np.sign(w))
    return seconds, {name: np.abs(fit - exact).max() / y.std() for name, fit in fitted.items()}


def measure_ridge(inputs, y, degree):
    """Time leave-one-out and the refit. The error is the largest of three held-out residuals'."""
    basis, family = Basis(degree, standardize=False), RidgeFamily()
    x, lambdas = basis.expand_inputs(inputs), np.geomspace(1e-4, 1e4, 100)

    def tune_ridge():
        # As in RidgeCV, one decomposition serves both the errors and the refit.
        design = build_design_matrix(inputs, y, basis)
        fits = fit_folds(family, inputs, y, basis, split_leave_one_out(len(y)), design=design)
        errors = fits.compute_errors(lambdas)
        family.fit(design, lambdas[summarize_fold_errors(errors, None, "last").best_index])
        return errors

    seconds = measure_min_seconds(
        {"regviz": tune_ridge, "RidgeCV": lambda: RidgeCV(alphas=lambdas).fit(x, y)}
    )
    squared_residuals = {
        "regviz": tune_ridge(),
        "RidgeCV": RidgeCV(alphas=lambdas[:1], store_cv_results=True).fit(x, y).cv_results_,
    }
    exact = np.abs([compute_held_out_ridge_residual(x, y, lambdas[0], index) for index in range(3)])
    return seconds, {
        name: np.abs(np.sqrt(values[:3, 0]) - exact).max() / y.std()
        for name, values in squared_residuals.items()
    }


def generate_cases(random, densities):
    """Yield (name, (inputs, y, degree), the lasso's target speedup)."""
    for (n, d), target in TABLE_TARGETS.items():
        for density in densities:
            inputs, y = generate_correlated_table(random, n, d, is_dense=density == "dense")
            yield f"{n:,} × {d}, {density}", (inputs, y, d), target
    for degree in POLYNOMIAL_DEGREES:
        inputs = random.uniform(-1, 1, (30, 1))
        y = np.sin(np.pi * inputs[:, 0]) + 0.3 * random.normal(size=30)
        yield f"30 points, degree {degree}", (inputs, y, degree), POLYNOMIAL_TARGET


def format_cells(solver_names, seconds, errors):
    return [
        f"{1000 * seconds[name]:.2f} ({errors[name]:.0e})" if name in seconds else "not installed"
        for name in solver_names
    ]


def print_lasso_comparison(random):
    names = ["regviz", "LassoCV", "LassoLarsCV", "cv.glmnet"]
    title = "Ten-fold lasso CV over 100 λ, with the refit: ms (error / sd(y))"
    print_heading(title, "Data", *names, "Against scikit-learn", "Against glmnet")
    for case_name, problem, target in generate_cases(random, ["sparse", "dense"]):
        seconds, errors = measure_lasso(*problem)
        speedups = {name: value / seconds["regviz"] for name, value in seconds.items()}
        print_row(
            case_name,
            *format_cells(names, seconds, errors),
            format_ratio(min(speedups["LassoCV"], speedups["LassoLarsCV"]), target),
            f"{speedups['cv.glmnet']:.2f}×" if "cv.glmnet" in speedups else None,
        )


def print_ridge_comparison(random):
    names = ["regviz", "RidgeCV"]
    title = "Unstandardized ridge leave-one-out over 100 λ, with the refit: ms (error / sd(y))"
    print_heading(title, "Data", *names, "Against scikit-learn")
    for case_name, problem, _ in generate_cases(random, ["dense"]):
        seconds, errors = measure_ridge(*problem)
        speedup = seconds["RidgeCV"] / seconds["regviz"]
        print_row(
            case_name, *format_cells(names, seconds, errors), format_ratio(speedup, RIDGE_TARGET)
        )


def main():
    seed = int(os.environ.get("REGVIZ_BENCHMARK_SEED") or secrets.randbits(32))
    print(f"REGVIZ_BENCHMARK_SEED={seed}")
    random = np.random.default_rng(seed)
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        print_lasso_comparison(random)
        print_ridge_comparison(random)
    print_process_comparison(random)
