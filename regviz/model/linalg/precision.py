"""Float64 tolerances, roundoff estimates and overflow-safe norms."""

import numpy as np

from regviz.model.arrays import Matrix

EPSILON = float(np.finfo(np.float64).eps)
# Upper bound on the estimated roundoff error of fitted values, as a fraction of sd(y).
FIT_TOLERANCE = 1e-5
# A vector is numerically nonzero if its norm exceeds its roundoff error by this factor.
ROUNDOFF_MARGIN = 16.0
# XᵀX squares the condition number of X. Up to this condition number it keeps ten digits.
MAX_GRAM_CONDITION_NUMBER = 1e6

# Decorates functions that check their results for NaN and infinity themselves.
ignore_float_errors = np.errstate(all="ignore")


class NumericalPrecisionError(ArithmeticError):
    """The result overflows float64, or its roundoff error exceeds FIT_TOLERANCE."""


def require_finite(values: Matrix) -> Matrix:
    """Return `values`, or raise NumericalPrecisionError if any is NaN or infinite."""
    if not np.isfinite(values).all():
        raise NumericalPrecisionError("values contains NaN or infinity; expected finite numbers")
    return values


def compute_column_norms(x: Matrix) -> Matrix:
    """Return the norms (..., d) of x (..., n, d), rescaling if squares overflow or underflow."""
    squared_norms: Matrix = np.einsum("...ij,...ij->...j", x, x)
    if squared_norms.min(initial=1.0) > 1e-280 and squared_norms.max(initial=1.0) < 1e280:
        return np.sqrt(squared_norms)
    max_magnitudes: Matrix = np.abs(x).max(axis=-2, initial=0.0)
    scales = replace_zeros_with_ones(max_magnitudes)
    scaled = x / scales[..., None, :]
    squared_norms = np.einsum("...ij,...ij->...j", scaled, scaled)
    scales *= np.sqrt(squared_norms)
    return scales


def estimate_roundoff_error(vectors: Matrix, column_errors: Matrix) -> Matrix:
    """Estimate the error (k, s) of Xv for each row v of `vectors` (k, s, d).

    `column_errors` (k, d) is the absolute error of each column of X.
    """
    return compute_column_norms(vectors.mT * column_errors[..., None])


def zero_roundoff_entries(x: Matrix, column_norms: Matrix) -> Matrix:
    """Zero the entries of x (k, n, d) that are roundoff relative to `column_norms` (k, d).

    Otherwise the roundoff of a duplicate column with a large norm could exceed an independent
    column with a small norm.
    """
    thresholds: Matrix = ROUNDOFF_MARGIN * EPSILON * column_norms[:, None]
    is_significant = np.abs(x) > thresholds
    return np.where(is_significant, x, 0.0)


def replace_zeros_with_ones(divisors: Matrix) -> Matrix:
    """Return safe divisors, so that a column of zeros stays zero after division."""
    safe_divisors: Matrix = divisors + (divisors == 0)
    return safe_divisors
