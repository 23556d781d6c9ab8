"""The part of the copied script that computes `coefficients` and `intercept`.

A scikit-learn estimator is used wherever it is accurate. Ill-conditioned problems get a direct
solution that does not depend on the scales of the columns.
"""

import numpy as np

from regviz.analysis.fits import Fit, get_current_fit, get_lasso_path, get_svd
from regviz.model.families.lasso import LassoFamily
from regviz.model.linalg.svd import SVD
from regviz.state.model_scripts import INTERCEPT_CODE, SolverCode
from regviz.state.scene import Scene

# LAPACK's SVD loses about log10 of the condition number of X in digits.
_MAX_SVD_CONDITION = 1e6
# Coordinate descent needs about the square of the active columns' condition number in sweeps,
_MAX_DESCENT_CONDITION = 100
# and about λ_max/λ sweeps to find those columns.
_MIN_DESCENT_LAMBDA_RATIO = 1e-3
_DESCENT_OPTIONS = "tol=1e-13, max_iter=1_000_000"

_ESTIMATOR_TEMPLATE = """\
model = {model}.fit(X[train], y[train])
coefficients, intercept = model.coef_, model.intercept_"""

_CENTERING_CODE = """\
A, b = X[train] - X[train][0], y[train] - y[train].mean()
A -= A.mean(axis=0)  # centered in two steps, which keeps the digits of a column far from 0
scales = np.abs(A).max(axis=0)
scales[scales == 0] = 1
"""

_JACOBI_SVD_TEMPLATE = """\
# X is too ill-conditioned for scikit-learn's solvers, so use the SVD directly.
{centering}rank = {rank}  # the other singular values of A / scales are rounding error
U, s, Vt = np.linalg.svd(A / scales, full_matrices=False)
# The Jacobi SVD keeps small singular values accurate when the columns differ in scale.
d, V, W, *_ = dgejsv((s[:rank, None] * Vt[:rank] * scales * A.any(axis=0)).T, joba=2, jobp=0)
U = U[:, :rank] @ W  # now A = U diag(d) V^T
coefficients = np.zeros(len(V))
for _ in range(4):  # the first pass solves; the others correct its rounding error
    residuals = b - A @ coefficients
    coefficients += V @ ((residuals @ U - lam / d * (coefficients @ V)) / (d + lam / d))
{intercept}"""

_ACTIVE_SET_TEMPLATE = """\
# Coordinate descent would stall on these features, or split a coefficient arbitrarily. So take
# the signs of the coefficients from regviz, solve for their values, and check optimality.
signs = np.array({signs})
{centering}{ridge_rows}active = signs != 0
B = A[:, active] / scales[active]
shift = np.linalg.lstsq(B.T, lam * signs[active] / scales[active], rcond=1e-15)[0]
coefficients = np.zeros(len(signs))
coefficients[active] = np.linalg.lstsq(B, b - shift, rcond=1e-15)[0] / scales[active]
{intercept}
gradient, tolerance = A.T @ (b - A @ coefficients), 1e-4 * np.abs(b).sum()
assert np.all(np.abs(gradient) <= lam + tolerance * scales), "signs is not optimal for lam"
assert np.all(signs * coefficients * scales >= -tolerance), "signs is not optimal for lam\""""

_RIDGE_ROWS_CODE = """\
# The elastic net is the lasso with one more row for each feature.
A = np.vstack([A, np.sqrt(2 * lam2) * np.eye(len(signs))])
b, scales = np.append(b, np.zeros(len(signs))), np.abs(A).max(axis=0)
"""


def generate_solver_code(scene: Scene) -> SolverCode:
    """Return code that fits the scene's model to the script's `X[train]` and `y[train]`."""
    svd, fit = get_svd(scene.data, scene.basis), get_current_fit(scene)
    rank, feature_count = svd.right_vectors.shape
    if rank == 0:
        return SolverCode("coefficients, intercept = np.zeros(X.shape[1]), y[train].mean()")
    penalty = fit.penalty
    if generate_code := scene.model.generate_code:
        return generate_code(penalty)
    if isinstance(penalty.family, LassoFamily):
        # At λ = 0 a complete path ends at the least-squares solution of least L1 norm.
        is_path_end = (
            not penalty.l2
            and rank < feature_count - fit.design.is_constant.sum()
            and not get_lasso_path(scene.data, scene.basis, 0.0).min_value
        )
        if penalty.lam > 0 or is_path_end:
            return _generate_lasso_code(fit)
    # Without its L1 part, the elastic net is ridge at 2λ₂.
    return _generate_ridge_code(fit, svd, float(penalty.lam + 2 * penalty.l2))


def _generate_estimator_code(preamble: str, estimator: str, arguments: str) -> SolverCode:
    return SolverCode(
        preamble + _ESTIMATOR_TEMPLATE.format(model=f"{estimator}({arguments})"),
        (f"from sklearn.linear_model import {estimator}",),
    )


def _generate_ridge_code(fit: Fit, svd: SVD, lam: float) -> SolverCode:
    """Return code for min ‖y − Xw‖² + lam‖w‖²; at lam = 0, for the minimum-norm solution."""
    rank, feature_count = svd.right_vectors.shape
    largest, smallest = svd.singular_values[[0, -1]]
    is_accurate = (
        largest / _MAX_SVD_CONDITION < smallest and fit.design.relative_errors.max() < 1e-12
    )
    if lam == 0:
        if is_accurate:
            return _generate_estimator_code("# Least squares.\n", "LinearRegression", "tol=1e-9")
        preamble = "# Least squares, which is ridge with lam = 0.\nlam = 0.0\n"
    else:
        preamble = f"# Ridge: minimise |y - Xw|^2 + lam |w|^2.\nlam = {lam!r}\n"
        # Ridge drops the singular values below 1e-15, and keeps larger ones that are only
        # rounding error. Those are harmless if lam is large enough.
        is_regularized = lam**0.5 > 1e-4 * largest
        if smallest > 1e-14 and (is_regularized or rank == feature_count) and is_accurate:
            return _generate_estimator_code(preamble, "Ridge", 'alpha=lam, solver="svd"')
    code = _JACOBI_SVD_TEMPLATE.format(
        centering=_CENTERING_CODE, rank=rank, intercept=INTERCEPT_CODE
    )
    return SolverCode(preamble + code, ("from scipy.linalg.lapack import dgejsv",))


def _generate_lasso_code(fit: Fit) -> SolverCode:
    """Return code for min ½‖y − Xw‖² + λ‖w‖₁ + λ₂‖w‖²."""
    lam, l2 = float(fit.penalty.lam), float(fit.penalty.l2)
    if l2:
        preamble = (
            "# Elastic net: minimise |y - Xw|^2 / 2 + lam |w|_1 + lam2 |w|^2.\n"
            f"lam, lam2 = {lam!r}, {l2!r}\n"
        )
    else:
        preamble = f"# Lasso: minimise |y - Xw|^2 / 2 + lam |w|_1.\nlam = {lam!r}\n"
    if not _can_use_coordinate_descent(fit):
        code = _ACTIVE_SET_TEMPLATE.format(
            signs=np.sign(fit.coefficients).astype(int).tolist(),
            centering=_CENTERING_CODE,
            ridge_rows=_RIDGE_ROWS_CODE if l2 else "",
            intercept=INTERCEPT_CODE,
        )
        return SolverCode(preamble + code)
    preamble += "n = train.sum()  # scikit-learn divides the squared error by n\n"
    if not l2:
        return _generate_estimator_code(preamble, "Lasso", f"alpha=lam / n, {_DESCENT_OPTIONS}")
    preamble += "alpha, l1_ratio = (lam + 2 * lam2) / n, lam / (lam + 2 * lam2)\n"
    arguments = f"alpha=alpha, l1_ratio=l1_ratio, {_DESCENT_OPTIONS}"
    return _generate_estimator_code(preamble, "ElasticNet", arguments)


def _can_use_coordinate_descent(fit: Fit) -> bool:
    """Return whether coordinate descent converges quickly, and to a unique solution."""
    design, lam, l2 = fit.design, fit.penalty.lam, fit.penalty.l2
    max_gradient = design.column_norms.max() * np.linalg.norm(design.y)
    if lam <= _MIN_DESCENT_LAMBDA_RATIO * max_gradient or design.relative_errors.max() > 1e-12:
        return False
    # A column that is almost active, such as a duplicate of an active one, also slows descent.
    candidates = np.abs(fit.gradients) > 0.99 * lam
    if not candidates.any():
        return True
    norms = np.hypot(design.column_norms[candidates], np.sqrt(2 * l2))
    columns = design.x[:, candidates] / norms
    gram = columns.T @ columns
    np.fill_diagonal(gram, 1.0)  # adds 2λ₂, on the scale of `columns`
    smallest, largest = np.linalg.eigvalsh(gram)[[0, -1]]
    return bool(largest < _MAX_DESCENT_CONDITION**2 * smallest)
