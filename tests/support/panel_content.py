"""Create scenes and inspect the content of their panels, without a window."""

from dataclasses import replace

from regviz.state import edits
from regviz.state.presets import create_preset_scene
from regviz.tabs.registry import TABS


def create_tab_scene(preset, tab, **changes):
    return replace(edits.open_tab(create_preset_scene(preset), tab), **changes)


def get_panel_content(scene, panel_id):
    return TABS[scene.view.tab].panels[panel_id].compute_content(scene)


def get_marks(scene, panel_id, mark_type, color=None):
    figure = get_panel_content(scene, panel_id)
    all_marks = (*figure.static_marks, *figure.marks)
    return [
        mark for mark in all_marks if isinstance(mark, mark_type) and color in (None, mark.color)
    ]


def standardize_inputs(scene, inputs=None):
    """Standardize `inputs` (default: the scene's) with the means and SDs of the scene's inputs."""
    training_inputs = scene.data.inputs
    return (
        (training_inputs if inputs is None else inputs) - training_inputs.mean(axis=0)
    ) / training_inputs.std(axis=0)
