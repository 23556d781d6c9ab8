"""The plane of two coefficients: loss contours, penalty balls and the regions of sparsity."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Matrix, Vector

_ANGLES = np.linspace(0, 2 * np.pi, 73)  # includes the four axes, where the L1 ball has corners
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SQUARE = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]])
_DIAMOND = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 0.0]])


@dataclass(frozen=True, eq=False)
class QuadraticLoss:
    """‖y − Xw‖² = min_loss + ‖DVᵀ(w − center)‖², for d = 1 or 2 coefficients."""

    center: Vector  # (d,): the least-squares solution
    singular_values: Vector  # (d,); 0 for a direction in which the loss is constant
    right_vectors: Matrix  # (d, d): the rows are vᵢ
    min_loss: float

    @property
    def gram(self) -> Matrix:
        """XᵀX = VD²Vᵀ, with shape (d, d)."""
        scaled_vectors: Matrix = self.singular_values[:, None] ** 2 * self.right_vectors
        gram: Matrix = self.right_vectors.T @ scaled_vectors
        return gram

    def compute_radius(self, w: Vector) -> float:
        """Return √(loss(w) − min_loss), the radius of the contour through w."""
        coordinates: Vector = self.right_vectors @ (w - self.center)
        return float(np.linalg.norm(self.singular_values * coordinates))

    def add_ridge_penalty(self, lam: float) -> QuadraticLoss:
        """Return a new loss, equal to this one plus λ‖w‖²."""
        squared: Vector = self.singular_values**2
        coordinates: Vector = self.right_vectors @ self.center
        shrink_factors = np.zeros_like(squared)
        np.divide(squared, squared + lam, out=shrink_factors, where=squared > 0)
        center: Vector = (shrink_factors * coordinates) @ self.right_vectors
        min_loss = self.min_loss + lam * float(shrink_factors @ coordinates**2)
        return QuadraticLoss(center, np.sqrt(squared + lam), self.right_vectors, min_loss)


def compute_loss_slice(x: Matrix, y: Vector, w: Vector, free_indices: list[int]) -> QuadraticLoss:
    """Return ‖y − Xw‖² as a function of w[free_indices], with the other coefficients fixed."""
    fixed_w = w.copy()
    fixed_w[free_indices] = 0
    partial_residuals = y - x @ fixed_w
    columns = x[:, free_indices]
    if len(y) < len(free_indices):  # A row of zeros makes the SVD return both directions.
        columns = np.vstack([columns, 0 * columns])
        partial_residuals = np.append(partial_residuals, 0)
    u, singular_values, vt = np.linalg.svd(columns, full_matrices=False)
    singular_values[singular_values <= 1e-13 * singular_values[0]] = 0
    coordinates = np.zeros_like(singular_values)
    np.divide(u.T @ partial_residuals, singular_values, out=coordinates, where=singular_values > 0)
    center = coordinates @ vt
    residuals: Vector = partial_residuals - columns @ center
    return QuadraticLoss(center, singular_values, vt, float(np.sum(residuals**2)))


def compute_contours(loss: QuadraticLoss, radii: Vector, start: Vector, extent: float) -> Matrix:
    """Return ellipses (len(radii), points, 2) that begin on the ray from the center to `start`.

    If the loss has rank 1, each is a pair of parallel lines that run `extent` in both directions.
    """
    if loss.singular_values[1] == 0:
        half_widths: Vector = radii / loss.singular_values[0]
        half_sizes = np.column_stack([half_widths, np.full(len(radii), extent)])
        coordinates = _SQUARE * half_sizes[:, None]
    else:
        whitened_start = loss.singular_values * (loss.right_vectors @ (start - loss.center))
        angles = _ANGLES + np.arctan2(whitened_start[1], whitened_start[0])
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        coordinates = radii[:, None, None] * (circle / loss.singular_values)
    points: Matrix = loss.center + coordinates @ loss.right_vectors
    return points


def compute_penalty(w: Matrix, l1: Vector | float, l2: float) -> Vector:
    """Return l1·‖w‖₁ + l2·‖w‖² for each row of w."""
    penalty: Vector = l1 * np.abs(w).sum(axis=-1) + l2 * (w**2).sum(axis=-1)
    return penalty


def compute_ball_outline(w: Vector, l1: float, l2: float) -> Matrix:
    """Return the closed outline (points, 2) on which the penalty equals that of w."""
    level = float(compute_penalty(w, l1, l2))
    directions = _CIRCLE if l2 else _DIAMOND
    if level == 0:
        return np.zeros(directions.shape)
    linear: Vector = l1 * np.abs(directions).sum(axis=1)
    # The positive root of l2·r² + linear·r = level, in the form that is valid at l2 = 0.
    discriminant_root: Vector = np.hypot(linear, 2 * np.sqrt(l2) * np.sqrt(level))
    radii = 2 * level / (linear + discriminant_root)
    outline: Matrix = directions * radii[:, None]
    return outline


def compute_zero_regions(gram: Matrix, l1: float, l2: float, extent: float) -> list[Matrix]:
    """Return five polygons (4, 2) of least-squares solutions for which the lasso has a zero.

    For a solution w with subgradient s, the least-squares solution is w + (XᵀX)⁻¹(l1·s + 2·l2·w).
    In the first four polygons one coefficient is 0 and the other is at most `extent` in
    magnitude; in the last, both are 0.
    """
    inverse_gram = np.linalg.inv(gram)
    corners = l1 * _SQUARE @ inverse_gram
    regions = []
    for side in range(4):
        next_side = (side + 1) % 4
        axis_point = extent * (_SQUARE[side] + _SQUARE[next_side]) / 2
        offset = axis_point + 2 * l2 * axis_point @ inverse_gram
        edge = corners[[side, next_side]]
        regions.append(np.vstack([edge, edge[::-1] + offset]))
    return [*regions, corners]
