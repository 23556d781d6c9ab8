"""Coefficients, paths and CV results as tables: a header row, then rows of values."""

import numpy as np

from regviz.analysis.cross_validation import (
    compute_fold_errors,
    get_current_fold_fits,
    get_current_tuning,
)
from regviz.analysis.fits import (
    Fit,
    format_u_definition,
    get_feature_names,
    get_lasso_path,
    get_path,
    require_svd,
)
from regviz.analysis.sweeps import (
    get_axis_range,
    get_hyperparameter_label,
)
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.i18n import Text, create_formula, create_message, format_superscript, join_messages
from regviz.model.families.lasso import LassoFamily
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

ResultRows = list[list[Text | float]]


def build_coefficient_rows(data: Dataset, fit: Fit) -> ResultRows:
    """Return the intercept and coefficients, in design-matrix units and in raw data units."""
    basis = fit.design.basis
    names = raw_names = list(get_feature_names(data, basis.degree))
    if data.is_polynomial and basis.degree:
        names = [format_u_definition(basis, "15"), *names[1:]]
        if basis.kind != "powers":
            names[0] = create_formula("{name}; {u}", name=raw_names[0], u=names[0])
        if basis.kind != "cosine":
            raw_names = ["x", *(f"x{format_superscript(k)}" for k in range(2, basis.degree + 1))]
    raw_intercept, raw_coefficients = fit.design.compute_raw_coefficients(fit.display_coefficients)
    header = (
        create_message("Standardised coefficient")
        if basis.standardize
        else create_message("Coefficient")
    )
    rows: ResultRows = [
        [
            create_message("Term"),
            header,
            create_message("Term in the table's units"),
            create_message("Its coefficient"),
        ],
        [create_message("Intercept"), fit.intercept, create_message("Intercept"), raw_intercept],
    ]
    terms = zip(
        names, fit.display_coefficients.tolist(), raw_names, raw_coefficients.tolist(), strict=True
    )
    return rows + list(map(list, terms))


def build_path_rows(scene: Scene) -> ResultRows:
    """Return the coefficients by descending λ, at the lasso's knots or on the ridge grid."""
    data, basis, penalty = scene.data, scene.basis, scene.penalty
    if penalty.tunes_degree:
        raise ResultUnavailableError(
            create_message("Least squares has no path. Open the ridge or lasso tab first.")
        )
    svd = require_svd(scene)
    if isinstance(penalty.family, LassoFamily):
        lasso_path = get_lasso_path(data, basis, penalty.l2)
        values, coefficients = lasso_path.knots, lasso_path.coefficients
    else:
        family = penalty.family
        path, grid = (
            get_path(data, basis, family),
            family.hyperparameter.build_grid(get_axis_range(scene)),
        )
        values = np.unique([0.0, penalty.lam, *grid])[::-1]
        values = values[values >= path.min_value]
        coefficients = path.compute_coefficients(values)
    factors = [
        penalty.family.compute_shrink_factors(svd.singular_values, value) for value in values
    ]
    if factors[0] is None:
        header, model_sizes = (
            create_message("Non-zero coefficients"),
            np.count_nonzero(coefficients, axis=1),
        )
    else:
        header, model_sizes = (
            create_message("Degrees of freedom"),
            np.sum(np.array(factors), axis=1),
        )
    rows: ResultRows = np.column_stack([values, model_sizes, coefficients]).tolist()
    return [
        [get_hyperparameter_label(scene), header, *get_feature_names(data, basis.degree)],
        *rows,
    ]


def build_cv_rows(scene: Scene) -> ResultRows:
    """Return each candidate's CV error, standard error, fold errors and selection remarks."""
    tuning = get_current_tuning(scene)
    errors = compute_fold_errors(scene.data, get_current_fold_fits(scene), tuning.candidates)
    standard_errors = (
        tuning.scores.standard_error if len(errors) > 1 else np.full(errors.shape[1], np.nan)
    )
    rows: ResultRows = [
        [
            get_hyperparameter_label(scene),
            create_message("Cross-validation error"),
            create_message("Standard error"),
            *(create_message("Error of fold {fold}", fold=fold + 1) for fold in range(len(errors))),
            create_message("Remark"),
        ]
    ]
    numbers = np.column_stack([tuning.candidates, tuning.scores.mean, standard_errors, errors.T])
    for index, values in enumerate(numbers.tolist()):
        remarks: list[Text] = [create_message("lowest error")] * (index == tuning.best)
        if index == tuning.one_se and len(errors) > 1:
            remarks.append(create_message("simplest within one standard error"))
        if not tuning.determined[index]:
            remarks.append(create_message("not determined by some folds"))
        rows.append([*values, join_messages(" / ", remarks)])
    return rows
