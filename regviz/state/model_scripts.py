"""The code that "Copy as Python" writes for the filters and for subset selection."""

from typing import NamedTuple

from regviz.model.penalty import Penalty

# Above this many steps, a script computes their result in closed form.
_MAX_LOOP_STEP_COUNT = 100_000

_CENTERING_CODE = "A, b = X[train] - X[train].mean(axis=0), y[train] - y[train].mean()\n"
INTERCEPT_CODE = "intercept = y[train].mean() - X[train].mean(axis=0) @ coefficients"

_PCR_CODE = """\
U, d, Vt = np.linalg.svd(A, full_matrices=False)
kept = slice(min(components, np.sum(d > 1e-14 * d[0])))  # smaller values are rounding error
coefficients = (b @ U[:, kept] / d[kept]) @ Vt[kept]
"""

_DESCENT_LOOP_CODE = """\
step_size = 1 / np.linalg.norm(A, 2) ** 2
coefficients = np.zeros(A.shape[1])
for _ in range(steps):
    coefficients += step_size * A.T @ (b - A @ coefficients)
"""

_DESCENT_FILTER_CODE = """\
# A loop would be slow, so use its result: direction i keeps 1 - (1 - d_i^2 / d_1^2)^steps.
U, d, Vt = np.linalg.svd(A, full_matrices=False)
with np.errstate(divide="ignore"):
    factors = -np.expm1(steps * np.log1p(-((d / d[0]) ** 2)))
coefficients = (factors * (b @ U) / np.where(d > 0, d, 1)) @ Vt
"""

_SUBSET_FUNCTIONS_CODE = """\
scales = np.where(A.any(axis=0), np.abs(A).max(axis=0), 1)


def fit_subset(columns):
    w = np.zeros(A.shape[1])
    w[columns] = np.linalg.lstsq(A[:, columns] / scales[columns], b)[0] / scales[columns]
    return w


def compute_rss(columns):
    return np.sum((b - A @ fit_subset(columns)) ** 2)


"""

_BEST_SUBSET_CODE = """\
selected = min(map(list, combinations(range(A.shape[1]), size)), key=compute_rss)
coefficients = fit_subset(selected)
"""

_FORWARD_CODE = """\
selected = []
for _ in range(size):
    unused = [j for j in range(A.shape[1]) if j not in selected]
{restriction}    selected = min(([*selected, j] for j in unused), key=compute_rss)
coefficients = fit_subset(selected)
"""


class SolverCode(NamedTuple):
    """Python code that sets `coefficients` and `intercept` from `X[train]` and `y[train]`."""

    code: str
    imports: tuple[str, ...] = ()


def generate_pcr_code(penalty: Penalty) -> SolverCode:
    preamble = (
        "# Principal components regression: least squares on the widest directions of X.\n"
        f"components = {penalty.lam:.0f}\n"
    )
    return SolverCode(preamble + _CENTERING_CODE + _PCR_CODE + INTERCEPT_CODE)


def generate_early_stopping_code(penalty: Penalty) -> SolverCode:
    preamble = (
        "# Early stopping: gradient descent on |y - Xw|^2 / 2, from w = 0.\n"
        f"steps = {penalty.lam:.0f}\n"
    )
    code = _DESCENT_LOOP_CODE if penalty.lam <= _MAX_LOOP_STEP_COUNT else _DESCENT_FILTER_CODE
    return SolverCode(preamble + _CENTERING_CODE + code + INTERCEPT_CODE)


def generate_best_subset_code(penalty: Penalty) -> SolverCode:
    preamble = f"# Best subset: try every subset of this size.\nsize = {penalty.lam:.0f}\n"
    code = _CENTERING_CODE + _SUBSET_FUNCTIONS_CODE + _BEST_SUBSET_CODE + INTERCEPT_CODE
    return SolverCode(preamble + code, ("from itertools import combinations",))


def generate_forward_code(penalty: Penalty) -> SolverCode:
    preamble = (
        "# Forward selection: add the feature that lowers the residual sum of squares most.\n"
        f"size = {penalty.lam:.0f}\n"
    )
    restriction = ""
    if penalty.features:
        preamble += f"chosen = {list(penalty.features)}  # these columns come first\n"
        restriction = "    unused = [j for j in unused if j in chosen] or unused\n"
    code = _SUBSET_FUNCTIONS_CODE + _FORWARD_CODE.format(restriction=restriction)
    return SolverCode(preamble + _CENTERING_CODE + code + INTERCEPT_CODE)
