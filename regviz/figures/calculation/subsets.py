"""Least squares on a subset of the features."""

import numpy as np

from regviz.analysis.subsets import list_used_features
from regviz.figures.calculation.numbers import join_equation
from regviz.figures.calculation.shared_lines import (
    WorkedFit,
    build_design_line,
    build_error_lines,
    build_model_line,
)
from regviz.figures.calculation.terms import CalculationLine, Number, create_line
from regviz.i18n import create_message


def build_subset_lines(worked: WorkedFit) -> list[CalculationLine]:
    fit = worked.fit
    label = create_message(
        "Least squares on the columns S = {names}; the others get 0",
        names=list_used_features(worked.scene),
    )
    subset_line = create_line(
        label,
        join_equation("|S|", Number(float(np.count_nonzero(fit.coefficients)))),
        join_equation("wₛ", "(XₛᵀXₛ)⁻¹Xₛᵀy"),
        join_equation("w", worked.create_feature_vector(fit.display_coefficients)),
    )
    return [
        build_design_line(worked),
        subset_line,
        build_model_line(worked),
        *build_error_lines(worked),
    ]
