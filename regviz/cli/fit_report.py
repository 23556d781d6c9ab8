"""The output of `regviz fit`, as a JSON object and as text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regviz.analysis.cross_validation import SplitSettings, get_fold_fits
from regviz.analysis.fits import Fit, get_design_matrix, get_model_name
from regviz.analysis.priors import create_posterior
from regviz.cli.fit_data import FitInput
from regviz.cli.fit_options import FitRequest
from regviz.i18n import Message, Text, create_message, translate_text
from regviz.io.result_tables import ResultRows, build_coefficient_rows
from regviz.model.linalg.precision import ignore_float_errors, require_finite
from regviz.model.penalty import fit_coefficients
from regviz.model.validation.model_selection import summarize_fold_errors
from regviz.state.models import get_model_spec

Report = dict[str, Any]


def compute_fit(request: FitRequest) -> Fit:
    design = get_design_matrix(request.scene.data, request.scene.basis)
    return Fit(design, request.penalty, fit_coefficients(design, request.penalty))


def build_report(request: FitRequest, fit: Fit, loaded: FitInput) -> Report:
    """Return the object that --json prints."""
    selection, notes = loaded.selection, [*loaded.notes, *request.notes]
    result = _build_fit_results(request, fit)
    if request.fold_count:
        result["cv"] = _build_cv_results(request, request.fold_count, notes)
    return result | {
        "left_out": [
            {
                "line": selection.table.line_numbers[row],
                "reason": _translate_to_english(selection.get_exclusion_reason(row)),
            }
            for row in np.flatnonzero(~selection.is_kept).tolist()
        ],
        "unused_columns": [column.name for column in selection.unused_columns],
        "notes": list(map(_translate_to_english, notes)),
    }


@ignore_float_errors
def _build_fit_results(request: FitRequest, fit: Fit) -> Report:
    data, basis, penalty = request.scene.data, request.scene.basis, request.penalty
    raw_intercept, raw_coefficients = fit.design.compute_raw_coefficients(fit.coefficients)
    prediction_inputs = np.array(request.prediction_inputs)[:, None]
    result: Report = {
        "rows": data.training_count,
        "target": data.target,
        "features": list(data.names if data.is_polynomial else data.names[: basis.degree]),
        "model": request.model,
        "lambda": penalty.lam if penalty.tunes_lambda else 0.0,
        "lambda2": penalty.l2,
        "degree": basis.degree,
        **(
            {"center": basis.center, "scale": basis.scale, "basis": basis.kind}
            if data.is_polynomial
            else {}
        ),
        "standardize": basis.standardize,
        "intercept": fit.design.compute_intercept(fit.coefficients),
        "coefficients": fit.coefficients.tolist(),
        "raw_intercept": raw_intercept,
        "raw_coefficients": raw_coefficients.tolist(),
        "fitted": fit.predict(data.training.inputs).tolist(),
        "train_mse": fit.training_error,
        "predictions": fit.predict(prediction_inputs).tolist() if request.prediction_inputs else [],
    }
    if (parameter := get_model_spec(penalty).parameter) and not penalty.tunes_lambda:
        result[parameter.name] = int(penalty.lam)
    if not get_model_spec(penalty).selects_features:  # skips an SVD that would go unused
        singular_values = fit.design.svd.singular_values
        value = penalty.get_hyperparameter_value(basis)
        factors = penalty.family.compute_shrink_factors(singular_values, value)
        if factors is not None:
            result |= {"singular_values": singular_values.tolist(), "df": float(factors.sum())}
    if request.noise_sd is not None:
        posterior = create_posterior(fit.design, penalty.lam, request.noise_sd)
        result["coefficient_sd"] = posterior.compute_coefficient_sds().tolist()
        result["prediction_sd"] = (
            posterior.compute_curve_sds(prediction_inputs).tolist()
            if request.prediction_inputs
            else []
        )
    if len(data.held_out.y):
        residuals = data.held_out.y - fit.predict(data.held_out.inputs)
        result["held_out"] = {
            "rows": len(residuals),
            "mse": float(require_finite(residuals**2 / len(residuals)).sum()),
        }
    return result


def _build_cv_results(request: FitRequest, k: int, notes: list[Message]) -> Report:
    data, basis, penalty = request.scene.data, request.scene.basis, request.penalty
    settings = SplitSettings("k-fold", k)
    if request.is_tuned:  # the same call as in `get_tuning`, whose fits are cached
        (fits,) = get_fold_fits(data, basis, settings, penalty.family)
    else:
        (fits,) = get_fold_fits(data, basis, settings, penalty.family, penalty.lam)
    candidate = np.array([penalty.get_hyperparameter_value(basis)])
    errors = require_finite(fits.compute_errors(candidate))
    scores = summarize_fold_errors(errors, None, "first")
    if not fits.is_determined(candidate)[0]:
        notes.append(
            create_message(
                "Some training folds cannot determine this model; they use the minimum-norm fit."
            )
        )
    return {
        "predictions": fits.predict_held_out(candidate[0]).tolist(),
        "fold_mse": errors[:, 0].tolist(),
        "mean": float(require_finite(scores.mean)[0]),
        "standard_error": float(require_finite(scores.standard_error)[0]),
    }


def format_report(request: FitRequest, fit: Fit, result: Report) -> str:
    """Return the report as text, with six significant digits."""
    penalty, cv = request.penalty, result.get("cv")
    model = [_translate_to_english(get_model_name(penalty))]
    if parameter := get_model_spec(penalty).parameter:
        model.append(f"{parameter.name} {penalty.lam:.12g}")
    model += [f"lambda2 {penalty.l2:.12g}"] * (penalty.l2 > 0)
    model += ["standardised" if result["standardize"] else "not standardised"]
    model_rows: ResultRows = [
        ["Target", result["target"]],
        ["Inputs", ", ".join(result["features"])],
        ["Rows", result["rows"]],
        ["Model", ", ".join(model)],
    ]
    scores = [("Training MSE", result["train_mse"])]
    if "held_out" in result:
        scores.append(("Held-out MSE", result["held_out"]["mse"]))
    if "df" in result:
        scores.append(("Degrees of freedom", result["df"]))
        scores.append(("Singular values", " ".join(map(_format_cell, result["singular_values"]))))
    if cv:
        scores.append((f"CV MSE, {request.fold_count} folds", cv["mean"]))
        scores.append(("CV standard error", cv["standard_error"]))
    for x, y in zip(request.prediction_inputs, result["predictions"], strict=True):
        scores.append((f"Prediction at {x:.12g}", float(fit.zero_roundoff(np.array(y)))))
    if "coefficient_sd" in result:
        for x, sd in zip(request.prediction_inputs, result["prediction_sd"], strict=True):
            scores.append((f"Posterior sd of the curve at {x:.12g}", sd))
        sds = " ".join(map(_format_cell, result["coefficient_sd"]))
        scores.append(("Posterior sd of the coefficients", sds))
    terms = build_coefficient_rows(request.scene.data, fit)
    return "\n\n".join([_format_table(model_rows), _format_table(terms), _format_table(scores)])


def _format_table(rows: Sequence[Sequence[Text | float]]) -> str:
    cells = [list(map(_format_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)


def _format_cell(value: Text | float) -> str:
    if isinstance(value, float):
        return f"{value:z.6g}"
    return _translate_to_english(value) if isinstance(value, Message) else str(value)


def _translate_to_english(message: Message) -> str:
    return translate_text(message, "en")
