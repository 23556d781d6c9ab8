"""Every registered model works through the shared interfaces."""

import numpy as np
import pytest

from regviz.analysis import sweeps
from regviz.analysis.cross_validation import apply_cv_selection, get_current_tuning
from regviz.analysis.fits import get_current_fit, get_pinned_fit
from regviz.model.families.registry import FAMILIES
from regviz.state import edits
from regviz.state.models import MODELS
from regviz.state.point_edits import hold_out_fraction
from regviz.state.presets import create_preset_scene
from regviz.state.tab_ids import TAB_IDS
from regviz.tabs.playback import compute_playback_scene
from regviz.tabs.registry import TABS


@pytest.fixture(params=MODELS, ids=lambda model: model.id)
def scene(request):
    return edits.set_hyperparameter(
        edits.select_model(create_preset_scene("sparse"), request.param), 2
    )


def test_registries_list_the_same_families_and_tabs():
    assert {model.family_id for model in MODELS} == {family.id for family in FAMILIES}
    assert tuple(TABS) == TAB_IDS


def test_key_steps_and_playback_move_the_hyperparameter(scene):
    assert scene.get_hyperparameter_value() == 2
    assert sweeps.step_hyperparameter(scene, 1).get_hyperparameter_value() > 2
    assert sweeps.step_hyperparameter(scene, -1).get_hyperparameter_value() < 2
    assert compute_playback_scene(scene, scene, 1.0).get_hyperparameter_value() > 2


def test_pin_keeps_its_fit_after_cross_validation_selects_another(scene):
    selected = apply_cv_selection(edits.pin_curve(scene), one_se=False)
    tuning = get_current_tuning(scene)
    assert selected.get_hyperparameter_value() == tuning.candidates[tuning.best] != 2
    pinned_fit = get_pinned_fit(selected, selected.overlays.pins[0])
    np.testing.assert_array_equal(pinned_fit.coefficients, get_current_fit(scene).coefficients)


def test_dataset_arrays_are_read_only():
    data = hold_out_fraction(create_preset_scene("sparse"), 0.25).data
    arrays = data.inputs, data.y, data.fold_keys, data.in_training, *data.training, *data.held_out
    assert not any(array.flags.writeable for array in arrays)
