"""ℓq balls in the plane, and the smallest one that touches a loss contour."""

import math

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.geometry import QuadraticLoss

_OUTLINE_ANGLES = np.linspace(0, 2 * np.pi, 145)  # includes the four axes
_SEARCH_ANGLES, _SEARCH_STEP = np.linspace(0, 2 * np.pi, 360, endpoint=False, retstep=True)
_REFINEMENT_FACTOR, _REFINEMENT_COUNT = 32, 8
_REFINEMENT_OFFSETS = np.linspace(-1, 1, 2 * _REFINEMENT_FACTOR + 1)


def compute_lq_norm(w: Matrix, q: float) -> Vector:
    """Return (Σ|wⱼ|^q)^(1/q) along the last axis, scaled so that the powers cannot overflow."""
    scale = float(np.abs(w).max()) or 1.0
    norms: Vector = scale * (np.abs(w / scale) ** q).sum(axis=-1) ** (1 / q)
    return norms


def compute_lq_outline(w: Vector, q: float) -> Matrix:
    """Return the closed outline (points, 2) of the ℓq ball whose boundary contains `w`."""
    circle = np.column_stack([np.cos(_OUTLINE_ANGLES), np.sin(_OUTLINE_ANGLES)])
    outline: Matrix = compute_lq_norm(w, q) * np.sign(circle) * np.abs(circle) ** (2 / q)
    return outline


def minimize_lq_norm(loss: QuadraticLoss, radius: float, q: float) -> Vector:
    """Return the global minimizer of ‖w‖_q subject to `loss.compute_radius(w)` ≤ `radius`.

    It also minimizes the loss over its own ball. For q ≤ 1, zeros are exact.
    """
    if loss.compute_radius(np.zeros(2)) <= radius:
        return np.zeros(2)
    if loss.singular_values[1] == 0:
        return _minimize_on_line(loss, radius, q)
    candidates = _find_local_minima(loss, radius, q)
    if q > 1:
        return np.array(candidates[compute_lq_norm(candidates, q).argmin()])
    # The norm is not differentiable on the axes, so their intersections are separate candidates.
    candidates = np.vstack([*_find_axis_intersections(loss, radius), candidates])
    norms = compute_lq_norm(candidates, q)
    return np.array(candidates[np.argmax(norms <= norms.min() * (1 + 1e-12))])


def _minimize_on_line(loss: QuadraticLoss, radius: float, q: float) -> Vector:
    """Solve the rank 1 case, vᵀw = offset, by Hölder's equality condition."""
    normal = loss.right_vectors[0]
    center_offset = float(normal @ loss.center)
    offset = center_offset - math.copysign(radius / loss.singular_values[0], center_offset)
    weights = np.abs(normal) / np.abs(normal).max()
    magnitudes = weights ** (1 / (q - 1)) if q > 1 else np.eye(2)[weights.argmax()]
    direction = np.sign(normal) * magnitudes
    solution: Vector = direction * offset / (normal @ direction) + 0.0  # −0.0 + 0.0 is 0.0
    return solution


def _find_local_minima(loss: QuadraticLoss, radius: float, q: float) -> Matrix:
    """Return every local minimum of the norm on a grid along the ellipse, each refined."""
    semi_axes = (radius / loss.singular_values)[:, None] * loss.right_vectors

    def compute_points(angles: Matrix) -> Matrix:
        points: Matrix = loss.center + np.stack([np.cos(angles), np.sin(angles)], -1) @ semi_axes
        return points

    norms = compute_lq_norm(compute_points(_SEARCH_ANGLES), q)
    is_minimum = (norms < np.roll(norms, 1)) & (norms <= np.roll(norms, -1))
    is_minimum[norms.argmin()] = True  # a constant norm has no strict minimum
    angles, step = _SEARCH_ANGLES[is_minimum], _SEARCH_STEP
    for _ in range(_REFINEMENT_COUNT):
        norms = compute_lq_norm(compute_points(angles[:, None] + step * _REFINEMENT_OFFSETS), q)
        angles = angles + step * _REFINEMENT_OFFSETS[norms.argmin(axis=1)]
        step /= _REFINEMENT_FACTOR
    return compute_points(angles)


def _find_axis_intersections(loss: QuadraticLoss, radius: float) -> list[Vector]:
    """Return, for each axis that the ellipse meets, the intersection nearest to the origin."""
    whitening = loss.singular_values[:, None] * loss.right_vectors
    center, intersections = whitening @ loss.center, []
    for index in range(2):
        length = math.hypot(*whitening[:, index])
        direction = whitening[:, index] / length
        projection = float(direction @ center)
        distance = abs(direction[0] * center[1] - direction[1] * center[0])
        if distance <= radius:
            half_chord = math.sqrt(radius - distance) * math.sqrt(radius + distance)
            point = np.zeros(2)
            point[index] = (projection - math.copysign(half_chord, projection)) / length
            intersections.append(point)
    return intersections
