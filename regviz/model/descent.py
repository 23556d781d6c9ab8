"""Gradient descent and coordinate descent on two coefficients, for demonstration only."""

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.geometry import QuadraticLoss

# Gradient descent has converged at this fraction of its initial distance from the minimum.
CONVERGENCE_TOLERANCE = 1e-3


def apply_soft_threshold(z: Vector, lam: float) -> Vector:
    """Return sign(z)·max(|z| − λ, 0), the minimizer of ½(w − z)² + λ|w|."""
    return z - np.clip(z, -lam, lam)


def compute_hessian_condition_number(loss: QuadraticLoss) -> float:
    """Return κ = (d_max/d_min)², or infinity if the Hessian is singular."""
    largest, smallest = loss.singular_values[[0, -1]]
    return float(largest / smallest) ** 2 if smallest else float("inf")


def run_gradient_descent(loss: QuadraticLoss, start: Vector, max_steps: int) -> tuple[Matrix, int]:
    """Return the iterates (at most max_steps + 1, d), and the step count needed to converge.

    The step size is the optimal constant, 2/(largest + smallest eigenvalue). It multiplies the
    distance to the minimum by (κ − 1)/(κ + 1) per step, which gives the count in closed form.
    """
    eigenvalues = loss.singular_values**2
    positive_eigenvalues = eigenvalues[eigenvalues > 0]
    step_size = 2 / (positive_eigenvalues[0] + positive_eigenvalues[-1])
    decay_rate = step_size * positive_eigenvalues[-1]  # 1 − (κ − 1)/(κ + 1)
    step_count = 1
    if decay_rate < 1:
        step_count = int(np.ceil(np.log(CONVERGENCE_TOLERANCE) / np.log1p(-decay_rate)))
    steps = np.arange(min(step_count, max_steps) + 1)
    decay_factors: Matrix = (1 - step_size * eigenvalues) ** steps[:, None]
    start_coordinates: Vector = loss.right_vectors @ (start - loss.center)
    iterates: Matrix = loss.center + (decay_factors * start_coordinates) @ loss.right_vectors
    return iterates, step_count


def run_coordinate_descent(
    loss: QuadraticLoss, l1: float, l2: float, start: Vector, max_steps: int
) -> Matrix:
    """Minimize ½·loss + l1·‖w‖₁ + l2·‖w‖², one coordinate per step; return iterates (count, 2)."""
    gram = loss.gram
    w = start.copy()
    iterates = [start]
    for step in range(max_steps):
        j = step % 2
        z = gram[j] @ (loss.center - w) + gram[j, j] * w[j]
        curvature = gram[j, j] + 2 * l2
        w = w.copy()
        w[j] = apply_soft_threshold(z, l1) / curvature if curvature else 0.0
        iterates.append(w)
        # Stop when a full cycle changes w negligibly, and omit that cycle.
        if step and np.abs(w - iterates[-3]).max() <= 1e-4 * np.abs(w - start).max():
            return np.array(iterates[:-2] if step > 1 else iterates[:1])
    return np.array(iterates)
