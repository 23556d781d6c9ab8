"""The norm ball, the loss contours and the zero regions."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

from regviz.figures.marks import Label, Line, Polygon, Scatter
from regviz.state import edits
from tests.support.panel_content import create_tab_scene, get_marks, standardize_inputs


@pytest.mark.parametrize(
    ("preset", "tab", "l2"),
    [
        ("two-features", "ridge", 0),
        ("two-features", "lasso", 0),
        ("two-features", "lasso", 9),
        ("sparse", "lasso", 0),
    ],
)
def test_loss_contour_is_tangent_to_the_norm_ball_at_the_solution(preset, tab, l2):
    scene = create_tab_scene(preset, tab, lambda2=l2)
    (solution,), ellipse, (ball,) = (
        get_marks(scene, "geometry", Scatter, tab),
        get_marks(scene, "geometry", Line, "ols")[1],
        get_marks(scene, "geometry", Line, tab),
    )
    l1, l2 = (0, 1) if tab == "ridge" else (scene.lasso_lambda, l2)

    def compute_penalty(mark):
        return l1 * (np.abs(mark.x) + np.abs(mark.y)) + l2 * (np.square(mark.x) + np.square(mark.y))

    assert compute_penalty(ball) == pytest.approx(compute_penalty(solution))
    assert compute_penalty(ellipse).min() == pytest.approx(compute_penalty(solution))


@pytest.mark.parametrize("l2", [0.0, 6.0])
def test_center_in_a_zero_region_gives_a_zero_coefficient(l2):
    scene = edits.with_simulation(
        create_tab_scene("two-features", "lasso", lambda2=l2), zero_region=True
    )
    regions, x = get_marks(scene, "geometry", Polygon, "muted"), standardize_inputs(scene)
    for center in np.random.default_rng(0).uniform(-3, 3, (60, 2)):
        cross_products = [
            (np.roll(region.x, -1) - region.x) * (center[1] - region.y)
            - (np.roll(region.y, -1) - region.y) * (center[0] - region.x)
            for region in regions
        ]
        coefficients = (
            ElasticNet((20 + 2 * l2) / 30, l1_ratio=20 / (20 + 2 * l2), tol=1e-12)
            .fit(x, x @ center)
            .coef_
        )
        assert (
            any((side > 0).all() or (side < 0).all() for side in cross_products)
            == (coefficients == 0).any()
        )


def test_least_squares_label_is_under_the_parabola_where_no_solution_lies():
    (label,) = get_marks(create_tab_scene("apartments", "ridge"), "geometry", Label, "ols")
    assert label.side == "under"
