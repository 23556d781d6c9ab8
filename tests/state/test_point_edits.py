"""Point edits keep the folds, the basis and the population consistent."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.analysis.fits import get_current_fit
from regviz.i18n import UserError
from regviz.state import edits, point_edits
from regviz.state.presets import PRESETS, create_preset_scene

STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "delete", "hold"]), st.integers(0, 99)), max_size=30
)


def get_folds_by_y(scene, k):
    data = scene.data
    return dict(
        zip(data.training.y.tolist(), (data.fold_keys[data.in_training] % k).tolist(), strict=True)
    )


@given(STEPS, st.integers(2, 7))
def test_rows_keep_their_folds_and_folds_stay_even(steps, k):
    scene = create_preset_scene("ten-points")
    for index, (operation, row) in enumerate(steps):
        before = get_folds_by_y(scene, k)
        if operation == "add" or not len(scene.data.y):
            scene = point_edits.add_point(scene, 0.5, 10.0 + index)
        else:
            scene = (
                point_edits.delete_point if operation == "delete" else point_edits.toggle_held_out
            )(scene, row % len(scene.data.y))
        after = get_folds_by_y(scene, k)
        moved_count = sum(before[y] != after[y] for y in before.keys() & after.keys())
        assert moved_count <= (len(after) < len(before))
        assert np.ptp(np.bincount(list(after.values()), minlength=k)) <= 1


def test_unshuffled_folds_are_consecutive_with_the_larger_first():
    scene = edits.set_fold_count(edits.set_shuffle(create_preset_scene("ten-points"), False), 3)
    assert (scene.data.fold_keys % 3).tolist() == [0, 0, 0, 0, 1, 1, 1, 2, 2, 2]


def test_held_out_row_affects_neither_fit_nor_standardization():
    scene = edits.open_tab(create_preset_scene("sparse"), "ridge")
    held_out_scene = point_edits.move_point(point_edits.toggle_held_out(scene, 5), 5, 1e6, 1e6)
    assert get_current_fit(held_out_scene).coefficients == pytest.approx(
        get_current_fit(point_edits.delete_point(scene, 5)).coefficients
    )


def test_hold_out_fraction_sets_the_training_count():
    assert (
        point_edits.hold_out_fraction(create_preset_scene("sparse"), 0.25).data.training_count == 60
    )


def test_moving_a_point_keeps_the_basis_center_and_scale():
    scene = create_preset_scene("ten-points")
    assert point_edits.move_point(scene, 9, 7.0, 0.0).basis == scene.basis
    assert (scene.basis.center, scene.basis.scale) == (0.5, 0.5)


@pytest.mark.parametrize("preset", ["ten-points", "twins"])
def test_population_signal_survives_unit_change_and_duplicated_column(preset):
    scene = create_preset_scene(preset)
    changed = point_edits.duplicate_column(point_edits.change_unit(scene, 1000.0)).data
    assert changed.population.compute_signal(changed.inputs) == pytest.approx(
        scene.data.population.compute_signal(scene.data.inputs)
    )
    assert changed.population.draw_training_rows()[0] == pytest.approx(changed.inputs)


def test_the_presets_have_their_stated_sizes():
    shapes = {name: create_preset_scene(name).data.inputs.shape for name in PRESETS}
    assert shapes == {
        "apartments": (4, 1), "ten-points": (10, 1), "two-features": (30, 2), "sparse": (80, 12),
        "dense": (60, 30), "twins": (40, 6), "wide": (15, 30), "noise": (40, 20), "blank": (0, 1),
        "diabetes": (442, 10), "longley": (16, 6), "cars": (392, 1),
    }  # fmt: skip


def test_size_error_names_the_shape_and_the_limits(monkeypatch):
    monkeypatch.setattr(point_edits, "MAX_ROWS", 4)
    with pytest.raises(UserError, match=r"5 × 1 input values. The limits are 4 rows, 500 f"):
        point_edits.add_point(create_preset_scene("apartments"), 1, 2)
