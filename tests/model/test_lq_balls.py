"""The point where an ℓq ball touches a loss contour, against brute force over the ball."""

import numpy as np
import pytest

from regviz.model.geometry import compute_loss_slice
from regviz.model.lq_balls import compute_lq_outline, minimize_lq_norm


@pytest.mark.parametrize("q", [0.5, 0.7, 0.95, 1.0, 1.05, 2.0, 4.0])
def test_no_point_of_the_solution_ball_has_a_lower_loss(q):
    rng, fractions = np.random.default_rng(2), np.linspace(0, 1, 5001)
    quadrant = np.column_stack([fractions, 1 - fractions]) ** (1 / q)
    unit_ball = np.vstack([quadrant * signs for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))])
    for independent_part in [1.0, 0.1, 1e-3, 0.0] * 10:
        x = rng.normal(size=(8, 2))
        x[:, 1] = rng.normal() * x[:, 0] + independent_part * x[:, 1]
        y = x @ rng.normal(size=2)
        radius = rng.uniform(0.02, 0.95) * np.linalg.norm(y)
        w = minimize_lq_norm(compute_loss_slice(x, y, np.zeros(2), [0, 1]), radius, q)
        assert np.linalg.norm(y - x @ w) == pytest.approx(radius)
        boundary = unit_ball * (np.abs(w) ** q).sum() ** (1 / q)
        assert np.linalg.norm(y - boundary @ x.T, axis=1).min() >= radius * (1 - 1e-8)


def test_nonconvex_solution_can_lie_off_the_axes():
    loss = compute_loss_slice(np.eye(2), np.array([2.0, 2.0]), np.zeros(2), [0, 1])
    assert minimize_lq_norm(loss, 1.0, 0.5) == pytest.approx([2 - 0.5**0.5] * 2)
    assert np.count_nonzero(minimize_lq_norm(loss, 2.1, 0.5)) == 1
    assert not minimize_lq_norm(loss, 3.0, 0.5).any()


@pytest.mark.parametrize("q", [0.5, 1.0, 4.0])
def test_outline_has_constant_norm(q):
    outline = compute_lq_outline(np.array([1.0, -2.0]), q)
    assert (np.abs(outline) ** q).sum(axis=1) == pytest.approx(1 + 2**q)
