"""The homotopy (LARS-lasso) algorithm for min ½‖y − Xw‖² + λ‖w‖₁, from λ_max downward.

While the active set and its signs s are fixed, the optimality (KKT) conditions Xᵀ(y − Xw) = λs
are linear, so w is linear in λ. A knot is a λ at which an active coefficient reaches 0, or an
inactive feature's correlation with the residual reaches ±λ.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.linalg.active_set import ActiveSetBatch
from regviz.model.linalg.precision import (
    FIT_TOLERANCE,
    ROUNDOFF_MARGIN,
    NumericalPrecisionError,
    compute_column_norms,
    replace_zeros_with_ones,
)
from regviz.model.linalg.problem_batch import CACHE_CHUNK_SIZE, ProblemBatch, iterate_chunks
from regviz.model.progress import report_progress

# Values of λ within this relative tolerance are the same knot.
KNOT_TOLERANCE = 1e-13
# With y and the columns at unit norm, smaller correlations and coefficients are roundoff.
ZERO_TOLERANCE = 1e-14
# On the same scale, the upper bound on a KKT violation per unit of 1 + ‖w‖₁.
KKT_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class HomotopyResult:
    """The s knots of k paths. A tie repeats a knot, and a shorter path repeats its last knot."""

    knots: Matrix  # (k, s), descending
    coefficients: Matrix  # (k, s, d)
    min_lambda: Vector  # (k,): the path is inaccurate below this λ; 0 if it is accurate throughout


@dataclass(frozen=True, eq=False)
class UnitScaling:
    """The scaling of y and the columns to unit norm, which makes one tolerance valid for all.

    Each feature then has its own penalty weight, and λ is measured in units of `lambda_scale`.
    """

    column_norms: Matrix  # (k, d), positive
    y_norm: Matrix  # (k, 1), positive
    penalty_weights: Matrix  # (k, d), at least 1
    lambda_scale: Matrix  # (k, 1)

    @classmethod
    def from_norms(cls, column_norms: Matrix, y: Matrix) -> UnitScaling:
        max_norm = replace_zeros_with_ones(column_norms.max(axis=1))[:, None]
        norms: Matrix = np.where(column_norms > 0, column_norms, max_norm)
        y_norm = replace_zeros_with_ones(compute_column_norms(y[..., None]))
        return cls(norms, y_norm, max_norm / norms, y_norm * max_norm)

    def unscale_paths(
        self, knots: Matrix, w: Matrix, min_lambda: Vector, end_lambda: float
    ) -> HomotopyResult:
        """Convert to the units of X and y, overwriting w. `end_lambda` is in those units."""
        w *= (self.y_norm / self.column_norms)[:, None]
        is_before_end = knots > end_lambda / self.lambda_scale
        knots = np.where(is_before_end, knots * self.lambda_scale, end_lambda)
        return HomotopyResult(knots, w, min_lambda * self.lambda_scale[:, 0])


class WarmStart(NamedTuple):
    """The segments at which k paths resume."""

    lam: Vector  # (k,): the knot above the segment; infinite for the first segment
    signs: Matrix  # (k, d): those of w on the segment


def run_homotopy(
    problems: ProblemBatch, end_lambda: float, warm_start: WarmStart | None, has_full_rank: bool
) -> HomotopyResult:
    """Compute each path down to `end_lambda`, and verify the KKT conditions at every knot.

    `has_full_rank` states that the nonconstant columns are independent in exact arithmetic.
    """
    scaling = UnitScaling.from_norms(problems.column_norms, problems.y)
    penalty_weights, lambda_scale = scaling.penalty_weights, scaling.lambda_scale[:, 0]
    x, y = problems.x / scaling.column_norms[:, None], problems.y / scaling.y_norm
    min_scale, max_scale, max_weight = lambda_scale.min(), lambda_scale.max(), penalty_weights.max()
    if not (1e-290 < min_scale <= max_scale < 1e300 and max_weight < 1e250):
        raise NumericalPrecisionError(
            f"‖y‖·max‖xⱼ‖ is {min_scale:g} to {max_scale:g} and the ratio of column norms is "
            f"{max_weight:g}; expected 1e-290 to 1e300, and below 1e250"
        )
    scaled_end, scaled_start = end_lambda / lambda_scale, np.full(len(x), np.inf)

    active_sets = ActiveSetBatch(x, y, penalty_weights, problems.relative_errors, problems.max_rank)
    if warm_start:
        active_sets.set_initial_signs(warm_start.signs)
        scaled_start = warm_start.lam / lambda_scale
    knots, w = _find_knots(active_sets, penalty_weights, scaled_start, scaled_end)
    bounds = knots[..., None] * penalty_weights[:, None]
    is_optimal = _check_optimality(x, y, bounds, w, problems.relative_errors)
    min_lambda = np.where(knots[:, -1] > scaled_end, knots[:, -1], 0.0)
    if not is_optimal.all():
        for problem, knot in np.argwhere(~is_optimal):
            report_progress()
            w[problem, knot] = _refit_knot(
                x[problem], y[problem], bounds[problem, knot], w[problem, knot]
            )
        is_optimal = _check_optimality(x, y, bounds, w, problems.relative_errors)
        is_optimal_so_far = np.logical_and.accumulate(is_optimal, axis=1)
        last_optimal_knot: Vector = np.where(is_optimal_so_far, knots, np.inf).min(axis=1)
        last_optimal_knot = np.clip(last_optimal_knot, 1e-300, scaled_start)
        min_lambda = np.where(is_optimal.all(axis=1), min_lambda, last_optimal_knot)
    if (scaled_end < 100 * ZERO_TOLERANCE).any():
        fitted: Matrix = w[:, -1:] @ x.mT
        residuals: Matrix = y - fitted[:, 0]
        is_unresolved = _find_unresolved_features(active_sets, problems, residuals, has_full_rank)
        inverse_weights: Matrix = is_unresolved / penalty_weights
        limit: Vector = 100 * ZERO_TOLERANCE * inverse_weights.max(axis=1)
        limit *= limit > scaled_end
        min_lambda = np.maximum(min_lambda, limit)
    return scaling.unscale_paths(knots, w, min_lambda, end_lambda)


def compute_kkt_violations(correlations: Matrix, bounds: Matrix, signs: Matrix) -> Matrix:
    """Return the largest violation (k, s) of the KKT conditions, from arrays of shape (k, s, d).

    With `correlations` c = Xᵀ(y − Xw), they are |cⱼ| ≤ boundⱼ, and cⱼ = sign(wⱼ)·boundⱼ where
    wⱼ ≠ 0. A violation of at most 1e-9·boundⱼ is ignored.
    """
    violations: Matrix = np.abs(correlations - signs * bounds)
    violations -= bounds * ((signs == 0) + 1e-9)
    max_violations: Matrix = violations.max(axis=2, initial=0.0)
    return max_violations


def _find_knots(
    active_sets: ActiveSetBatch, penalty_weights: Matrix, start_lambda: Vector, end_lambda: Vector
) -> tuple[Matrix, Matrix]:
    """Return the knots (k, s) and coefficients (k, s, d). Each step adds or removes one feature."""
    k, d = penalty_weights.shape
    flat_offsets = np.arange(k) * d
    lam = np.minimum(start_lambda, 1e300)
    tolerances = np.full((k, d), ZERO_TOLERANCE)  # infinite for a linearly dependent feature
    knot_history, segment_history, sign_history, removal_history = [], [], [], []
    for _ in range(200 + 40 * d):
        report_progress()
        w_segment, correlation_segment = active_sets.compute_segments()
        # An active coefficient must keep its sign, and an inactive correlation must stay within
        # ±λ. A constraint that is violated at λ = 0 becomes binding at its event λ.
        is_inactive = np.logical_not(active_sets.signs)
        constrained = np.where(is_inactive[:, None], correlation_segment, w_segment)
        signs_at_zero, violations = np.sign(constrained[:, 0]), np.abs(constrained[:, 0])
        rates: Matrix = penalty_weights * is_inactive - signs_at_zero * constrained[:, 1]
        event_lambdas: Matrix = violations / np.maximum(rates, 1e-300)
        is_satisfied: Mask = (violations <= tolerances) | (signs_at_zero == active_sets.signs)
        np.putmask(event_lambdas, is_satisfied, 0.0)
        # Ties go to the lowest feature index (Murty's rule), which prevents cycling.
        tie_threshold = lam * (1 - KNOT_TOLERANCE)
        features = np.minimum(event_lambdas, tie_threshold[:, None]).argmax(axis=1)
        flat_indices = flat_offsets + features
        next_lambda: Vector = event_lambdas.take(flat_indices)
        next_lambda = np.where(next_lambda < tie_threshold, next_lambda, lam)
        lam = np.maximum(next_lambda, end_lambda)
        is_unfinished = lam > end_lambda
        is_entering = is_unfinished & is_inactive.take(flat_indices)
        is_leaving = is_unfinished ^ is_entering
        knot_history.append(lam)
        segment_history.append(w_segment)
        sign_history.append(active_sets.signs.astype(np.int8))
        removal_history.append(is_leaving)
        entering_count, leaving_count = np.count_nonzero(is_entering), np.count_nonzero(is_leaving)
        if not (entering_count or leaving_count):
            break
        if entering_count:
            new_signs = signs_at_zero.take(flat_indices)
            is_added = active_sets.add_features(is_entering, flat_indices, new_signs)
            if np.count_nonzero(is_added) < entering_count:
                tolerances.put(flat_indices[is_entering ^ is_added], np.inf)
        if leaving_count:
            active_sets.remove_features(flat_indices[is_leaving])
            tolerances[is_leaving] = ZERO_TOLERANCE
    else:
        segment_history.append(active_sets.compute_segments()[0])
    knots = np.array(knot_history).T
    w = _evaluate_segments(knots, np.array(segment_history), np.array(removal_history).T)
    signs = np.array(sign_history).swapaxes(0, 1)
    np.putmask(w, ~(w * signs > ZERO_TOLERANCE), 0.0)
    return knots, w


def _evaluate_segments(knots: Matrix, segments: Matrix, is_removal: Mask) -> Matrix:
    """Return w (k, s, d) at the knots (k, s), from `segments` (steps, k, 2, d).

    Of the segments that meet at a knot, the one with the fewest active features is used, since
    its zeros are exact.
    """
    k, knot_count = knots.shape
    segment_index = np.arange(knot_count) + is_removal
    segment_index[:, 1:] *= is_removal[:, 1:] | (knots[:, 1:] < knots[:, :-1])
    segment_index = np.maximum.accumulate(segment_index, axis=1)
    batch_index = np.arange(k)[:, None]
    w: Matrix = segments[segment_index, batch_index, 1]
    w *= knots[..., None]
    w += segments[segment_index, batch_index, 0]
    return w


def _refit_knot(x: Matrix, y: Vector, bounds: Vector, w: Vector) -> Vector:
    """Solve the KKT equations on the nonzero entries of w, removing any that change sign.

    Roundoff can give nearly collinear features small coefficients that should be 0.
    """
    signs = np.sign(w)
    while True:
        is_active = signs != 0
        q, r = np.linalg.qr(x[:, is_active])
        shrinkage = np.linalg.solve(r.T, (signs * bounds)[is_active])
        w = np.zeros_like(w)
        w[is_active] = np.linalg.solve(r, y @ q - shrinkage)
        if not (has_wrong_sign := is_active & (w * signs <= 0)).any():
            return w
        signs[has_wrong_sign] = 0.0


def _check_optimality(
    x: Matrix, y: Matrix, bounds: Matrix, w: Matrix, relative_errors: Matrix
) -> Mask:
    """Return a mask (k, s) of the knots that satisfy the KKT conditions and FIT_TOLERANCE."""
    is_optimal = np.empty(w.shape[:2], dtype=bool)
    for chunk in iterate_chunks(len(w), w[0].size, max_size=CACHE_CHUNK_SIZE):
        correlations: Matrix = (y[chunk, None] - w[chunk] @ x[chunk].mT) @ x[chunk]
        violations = compute_kkt_violations(correlations, bounds[chunk], np.sign(w[chunk]))
        magnitudes: Matrix = np.abs(w[chunk])
        is_optimal[chunk] = violations <= KKT_TOLERANCE * (1 + magnitudes.sum(axis=2))
        is_optimal[chunk] &= np.vecdot(magnitudes, relative_errors[chunk, None]) <= FIT_TOLERANCE
    return is_optimal


def _find_unresolved_features(
    active_sets: ActiveSetBatch, problems: ProblemBatch, residuals: Matrix, has_full_rank: bool
) -> Mask:
    """Return a mask (k, d) of the nearly collinear features whose entry is below roundoff."""
    # With full rank the solution is unique, so a perfect fit with other coefficients is wrong.
    has_residual: Mask = (np.vecdot(residuals, residuals) > 1e-14) | has_full_rank
    can_grow: Mask = (active_sets.sizes < problems.max_rank) & has_residual
    is_unresolved: Mask = can_grow[:, None] & (active_sets.signs == 0) & (problems.column_norms > 0)
    if is_unresolved.any():
        distances = active_sets.compute_distances_to_span()
        is_unresolved &= distances < 1e-7
        if not (problems.is_polynomial or has_full_rank):
            roundoff: Vector = np.linalg.norm(problems.relative_errors, axis=1)
            is_unresolved &= distances > ROUNDOFF_MARGIN * roundoff[:, None]
    return is_unresolved
