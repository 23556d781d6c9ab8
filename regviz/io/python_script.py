"""A self-contained scikit-learn script that reproduces the current fit.

The user's own text enters the script only through `ascii`, as string literals.
"""

import numpy as np

from regviz.analysis.fits import get_current_fit, get_feature_names
from regviz.i18n import Language, translate_text
from regviz.io.python_script_solvers import generate_solver_code
from regviz.model.basis import BasisKind
from regviz.model.progress import report_progress
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

_SCRIPT_TEMPLATE = '''\
"""A fit from regviz, repeated with NumPy, SciPy and scikit-learn 1.7 or later."""

import numpy as np
{imports}

target = {target}
features = {names}
# The inputs, the target, and 1 for a training row or 0 for a held-out one.
table = np.loadtxt("""
{table}
""".strip().splitlines(), ndmin=2)
X, y, train = table[:, :-2], table[:, -2], table[:, -1] == 1
{features}
{fit}
fitted = intercept + X @ coefficients

print("target:", target)
print("intercept:", intercept)
for name, coefficient in zip(features, coefficients):
    print(f"{{name}}: {{coefficient}}")
print("training MSE:", np.mean((y - fitted)[train] ** 2), "(regviz: {error!r})")
{held_out}'''

_BASIS_TEMPLATES: dict[BasisKind, str] = {
    "powers": "X = ((X - center) / scale) ** np.arange(1, {degree} + 1)  # u, u^2, ...\n",
    "legendre": (
        "u = (X[:, 0] - center) / scale\n"
        "X = np.polynomial.legendre.legvander(u, {degree})[:, 1:]  # P1(u), P2(u), ...\n"
    ),
    "cosine": (
        "u = (X - center) / scale\nX = np.cos(np.arange(1, {degree} + 1) * np.pi * (u + 1) / 2)\n"
    ),
}

_HELD_OUT_ERROR_CODE = 'print("held-out MSE:", np.mean((y - fitted)[~train] ** 2))\n'


def generate_python_script(scene: Scene, language: Language) -> str:
    """Return the script; only the names of a preset's columns depend on the language."""
    data, fit = scene.data, get_current_fit(scene)
    solver = generate_solver_code(scene)
    imports, feature_code = list(solver.imports), _generate_feature_code(scene)
    if constant_columns := np.flatnonzero(fit.design.is_constant).tolist():
        feature_code += f"X[:, {constant_columns}] = 0  # constant on the training rows\n"
    if scene.standardize and scene.degree:
        imports.append("from sklearn.preprocessing import StandardScaler")
        feature_code += "X = StandardScaler().fit(X[train]).transform(X)\n"
    return _SCRIPT_TEMPLATE.format(
        imports="\n".join(imports),
        target=ascii(translate_text(data.target_label, language)),
        names=ascii(
            [translate_text(name, language) for name in get_feature_names(data, scene.degree)]
        ),
        table=_format_data_table(data),
        features=feature_code,
        fit=solver.code,
        error=fit.training_error,
        held_out=_HELD_OUT_ERROR_CODE if len(data.held_out.y) else "",
    )


def _format_data_table(data: Dataset) -> str:
    lines = []
    for row in np.column_stack([data.inputs, data.y, data.in_training]):
        report_progress()
        lines.append(" ".join(repr(value).removesuffix(".0") for value in row.tolist()))
    return "\n".join(lines)


def _generate_feature_code(scene: Scene) -> str:
    basis = scene.basis
    if scene.data.is_polynomial:
        return (
            f"center, scale = {float(basis.center)!r}, {float(basis.scale)!r}\n"
            + _BASIS_TEMPLATES[basis.kind].format(degree=basis.degree)
        )
    return f"X = X[:, :{basis.degree}]\n" if basis.degree < len(scene.data.names) else ""
