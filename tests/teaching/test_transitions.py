"""The frames between two steps."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from regviz.figures.data import build_data_figure
from regviz.state import edits
from regviz.state.point_edits import move_point
from regviz.state.presets import create_preset_scene
from regviz.tabs.registry import TABS, get_visible_panels
from regviz.teaching.transitions import create_transition

APARTMENTS = create_preset_scene("apartments")
RIDGE = edits.open_tab(APARTMENTS, "ridge")


def compute_frames(start, end, frame_count=21):
    return list(map(create_transition(start, end).compute_scene, np.linspace(0, 1, frame_count)))


def test_lambda_is_the_geometric_mean_halfway():
    frames = compute_frames(replace(RIDGE, ridge_lambda=0.01), replace(RIDGE, ridge_lambda=100.0))
    assert [frame.ridge_lambda for frame in frames[::10]] == pytest.approx([0.01, 1, 100])


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (replace(RIDGE, ridge_lambda=0.0), replace(RIDGE, ridge_lambda=20.0), (0, 20)),
        (replace(RIDGE, ridge_lambda=20.0), replace(RIDGE, ridge_lambda=0.0), (20, 0)),
        (APARTMENTS, replace(RIDGE, ridge_lambda=20.0), (0, 20)),
    ],
    ids=["from 0", "to 0", "from least squares"],
)
def test_slope_changes_gradually_from_and_to_lambda_0(start, end, expected):
    lambdas = np.array([frame.ridge_lambda for frame in compute_frames(start, end, 61)])
    assert (lambdas[0], lambdas[-1]) == expected
    slope_changes = np.diff(4.8 / (20 + lambdas)) * np.sign(expected[0] - expected[1])
    assert slope_changes.min() >= 0 and slope_changes.max() < 0.1 * slope_changes.sum()


def test_degree_visits_each_integer_in_order():
    degrees = [frame.degree for frame in compute_frames(APARTMENTS, replace(APARTMENTS, degree=9))]
    assert degrees == sorted(degrees) and set(degrees) == set(range(1, 10))


def test_point_and_axes_move_continuously():
    x, y = APARTMENTS.data.inputs[2, 0], APARTMENTS.data.y[2]
    end = move_point(APARTMENTS, 2, x + 10, y + 50)
    frames = compute_frames(APARTMENTS, end)
    assert (frames[10].data.inputs[2, 0], frames[10].data.y[2]) == pytest.approx((x + 5, y + 25))
    tops = [edits.get_zoom(frame, "data")[3] for frame in frames[:-1]]
    tops.append(build_data_figure(end).y.high)
    assert tops[0] == build_data_figure(APARTMENTS).y.high
    assert np.diff(tops).min() > 0 and np.diff(tops).max() < 0.15 * (tops[-1] - tops[0])
    assert frames[-1] is end
    heights = [np.ptp(build_data_figure(scene).axis_limits[2:]) for scene in (APARTMENTS, end)]
    assert np.ptp(edits.get_zoom(frames[10], "data")[2:]) == pytest.approx(np.prod(heights) ** 0.5)


@pytest.mark.parametrize(
    ("top", "expected_moving_count"), [(1.0, 0), (1.04, 1), (1.1, 2)], ids=["same", "4 %", "10 %"]
)
def test_side_panel_axes_move_only_for_a_change_above_5_percent(top, expected_moving_count):
    start = end = RIDGE
    panel_ids = [panel.id for panel in get_visible_panels(RIDGE)[:2]]
    for panel_id in panel_ids:
        start = edits.set_zoom(start, panel_id, (0.0, 1.0, 0.0, 1.0))
        end = edits.set_zoom(end, panel_id, (0.0, 1.0, 0.0, top))
    assert list(create_transition(start, end).axis_paths) == panel_ids[:expected_moving_count]


def test_every_frame_between_unrelated_scenes_can_be_computed():
    scenes = [create_preset_scene(name) for name in ("apartments", "two-features", "blank")]
    for start, end, tab in product(scenes, scenes, TABS):
        end = edits.open_tab(end, tab)
        for frame in compute_frames(edits.set_degree(start, 3), end, 3):
            assert frame.degree <= frame.max_degree and frame.data is end.data
            assert all(panel.compute_content(frame) for panel in get_visible_panels(frame))


@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: edits.with_data(scene, basis_kind="cosine"),
        lambda scene: replace(scene, standardize=not scene.standardize),
        lambda scene: replace(scene, chosen_features=(1,)),
    ],
    ids=["basis", "standardize", "chosen features"],
)
def test_discrete_change_of_model_is_not_continuous(edit):
    start = edits.set_tab_model(edits.open_tab(APARTMENTS, "lasso"), "chosen-subset")
    start = replace(start, degree=3, chosen_features=(0,))
    assert create_transition(start, replace(start, degree=2)).is_continuous
    assert not create_transition(start, edit(start)).is_continuous
