"""The lasso homotopy on XᵀX: several times faster than on a QR of X, but less accurate.

Every knot is verified afterwards. Only the verified prefix of a path is used, and `homotopy.py`
computes the rest, which includes all ties and all nearly collinear active sets.
"""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.linalg.homotopy import KKT_TOLERANCE, compute_kkt_violations
from regviz.model.linalg.precision import EPSILON
from regviz.model.linalg.problem_batch import CACHE_CHUNK_SIZE, iterate_chunks
from regviz.model.linalg.sweep_tableau import SweepTableau
from regviz.model.progress import report_progress

# Knots within this relative distance, and coefficients this close to 0, are left to the QR.
_AMBIGUITY_TOLERANCE = 1e-9
# Upper bound on ‖Xw − Xw*‖/‖y‖, where w* is the exact solution.
_MAX_FIT_ERROR = 1e-8
# Upper bound on the trace of one update of G_AA⁻¹. Up to this value, w keeps about eight digits.
_MAX_GROWTH = 1e8


@dataclass(frozen=True, eq=False)
class GramPaths:
    """The s knots of k paths. A shorter path repeats its last knot."""

    knots: Matrix  # (k, s)
    coefficients: Matrix  # (k, s, d)
    signs: Matrix  # (k, s, d): those of w on the segment above each knot
    is_verified: Mask  # (k, s): whether this knot and all before it are accurate


def run_gram_homotopy(
    gram: Matrix,
    correlations: Matrix,
    penalty_weights: Matrix,
    max_rank: Indices,
    end_lambda: Vector,
    zero_tolerance: float,
) -> GramPaths:
    """Minimize ½wᵀGw − cᵀw + λΣpⱼ|wⱼ| for each λ down to `end_lambda` (k,).

    `gram` (k, d, d) is G, with a unit diagonal. `correlations` c and `penalty_weights` p have
    shape (k, d). A constraint that is violated by at most `zero_tolerance` at λ = 0 is ignored.
    """
    knots, values, signs, growth = _find_knots(
        gram, correlations, penalty_weights, max_rank, end_lambda, zero_tolerance
    )
    w = values  # overwritten chunk by chunk
    # A coefficient is nonzero at a knot if it is active on both adjacent segments.
    knot_signs = signs.copy()
    knot_signs[:, :-1] *= signs[:, 1:] != 0
    violations, l1_norms = np.empty((2, *knots.shape))
    k, knot_count, d = w.shape
    for batch in iterate_chunks(k, knot_count * d, CACHE_CHUNK_SIZE):
        for knot_range in iterate_chunks(knot_count, d, CACHE_CHUNK_SIZE):
            chunk = batch, knot_range
            bounds: Matrix = knots[chunk][..., None] * penalty_weights[batch, None]
            chunk_signs = knot_signs[chunk].astype(float)
            magnitudes: Matrix = np.maximum(values[chunk] * chunk_signs - bounds, 0.0)
            w[chunk] = chunk_w = magnitudes * chunk_signs + 0.0  # Adding 0.0 converts −0.0 to 0.0.
            residual_correlations: Matrix = correlations[batch, None] - _multiply_sparse(
                chunk_w, gram[batch]
            )
            violations[chunk] = compute_kkt_violations(
                residual_correlations, bounds, np.sign(chunk_w)
            )
            l1_norms[chunk] = magnitudes.sum(axis=2)
    # A KKT violation v changes Xw by at most ‖v‖·‖G_AA⁻¹‖^½, and so does the roundoff of G.
    inverse_traces: Matrix = growth.cumsum(axis=1)
    fit_errors: Matrix = (violations + EPSILON * l1_norms)[:, 1:] * np.sqrt(inverse_traces)
    is_accurate: Mask = violations <= KKT_TOLERANCE * (1 + l1_norms)
    is_accurate[:, 1:] &= fit_errors <= _MAX_FIT_ERROR
    is_end = knots == end_lambda[:, None]
    is_distinct = knots[:, 1:] < knots[:, :-1] * (1 - _AMBIGUITY_TOLERANCE)
    is_accurate[:, 1:] &= (is_distinct | is_end[:, :-1]) & (growth <= _MAX_GROWTH)
    is_ambiguous: Mask = (np.abs(w[:, -1]) < _AMBIGUITY_TOLERANCE) & (signs[:, -1] != 0)
    is_accurate &= ~(is_end & is_ambiguous.any(axis=1)[:, None])
    return GramPaths(knots, w, signs, np.logical_and.accumulate(is_accurate, axis=1))


def _multiply_sparse(w: Matrix, gram: Matrix) -> Matrix:
    """Return w @ gram, skipping the features that are 0 throughout w (k, s, d) if d is large."""
    if w.shape[2] > 100:
        features = np.flatnonzero(w.any(axis=(0, 1)))
        if len(features) < 0.8 * w.shape[2]:
            w, gram = w.take(features, axis=2), gram.take(features, axis=1)
    product: Matrix = w @ gram
    return product


def _find_knots(
    gram: Matrix,
    correlations: Matrix,
    penalty_weights: Matrix,
    max_rank: Indices,
    end_lambda: Vector,
    zero_tolerance: float,
) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    """Return the knots, `intercepts` + λ·`slopes` there, the signs, and each update's trace.

    The trace, with shape (k, s − 1), bounds the growth of G_AA⁻¹, and thereby the roundoff error.
    """
    k, d = correlations.shape
    # Column 0 is the tableau's sentinel feature. Its event is `end_lambda`.
    tableau = SweepTableau(gram)
    flat_offsets = np.arange(k) * (d + 1)
    # The intercepts and slopes in λ of wⱼ + λ·sign(wⱼ)·pⱼ if j is active, or else of (c − Gw)ⱼ.
    intercepts, slopes, signs = np.zeros((3, k, d + 1))
    intercepts[:, 1:] = correlations
    signed_weights = np.ones((k, d + 1))  # pⱼ, negated while j is active
    signed_weights[:, 1:] = penalty_weights
    knot_history, value_history, sign_history, growth_history = [], [], [], []
    first_saturated_step = int(max_rank.min(initial=20 + 10 * d, where=max_rank < d))
    for step in range(20 + 10 * d):
        if step >= first_saturated_step:
            # If the active columns span all others, every correlation is 0 at λ = 0.
            is_saturated = np.vecdot(signs, signs) >= max_rank
            np.putmask(intercepts, np.logical_not(signs) & is_saturated[:, None], 0.0)
        signs_at_zero = np.sign(intercepts)
        rates = signs_at_zero * signed_weights
        rates -= slopes
        event_lambdas = intercepts / rates
        violations = signs_at_zero - signs
        violations *= intercepts
        np.putmask(event_lambdas, violations <= zero_tolerance, 0.0)
        event_lambdas[:, 0] = end_lambda
        features = event_lambdas.argmax(axis=1)
        flat_indices = features + flat_offsets
        lam = event_lambdas.take(flat_indices)
        values = slopes * lam[:, None]
        values += intercepts
        knot_history.append(lam)
        value_history.append(values)
        sign_history.append(signs.astype(np.int8))
        if not np.count_nonzero(features):
            break
        weights = signed_weights.take(flat_indices)
        rows, pivots = tableau.sweep(flat_indices, np.sign(weights))
        growth_history.append(np.vecdot(rows, rows) / pivots)
        signed_weights.put(flat_indices, -weights)
        signs.put(flat_indices, signs.take(flat_indices) + signs_at_zero.take(flat_indices))
        slope_changes = rows * (rates.take(flat_indices) / pivots)[:, None]
        slopes += slope_changes
        slope_changes *= lam[:, None]
        intercepts -= slope_changes
        if step % 8 == 7:
            report_progress()
            # Stop the paths that can no longer be verified.
            intercepts[~(np.abs(growth_history[-8:]).max(axis=0) <= _MAX_GROWTH)] = 0.0
    knots = np.array(knot_history).T
    all_signs = np.array(sign_history).swapaxes(0, 1)[..., 1:]
    all_values = np.array(value_history).swapaxes(0, 1)[..., 1:]
    growth: Matrix = np.abs(growth_history).reshape(-1, k)[: knots.shape[1] - 1].T
    return knots, all_values, all_signs, growth
