"""The types and constructors with which a built-in lecture's scenes are defined."""

from dataclasses import replace
from typing import Any, NamedTuple

from regviz.model.penalty import Penalty
from regviz.state.edits import open_tab, set_zoom, show_panels
from regviz.state.presets import create_preset_scene
from regviz.state.scene import PinnedModel, Scene
from regviz.state.tab_ids import TabId

APARTMENTS_ZOOM = (25.0, 115.0, 1.0, 3.5)


class StepDefinition(NamedTuple):
    scene: Scene
    condition: str = ""  # under which the step's text is true; comparisons joined by `and`
    shows_previous_curve: bool = False


class SlideDefinition(NamedTuple):
    steps: tuple[StepDefinition, ...]
    is_text_only: bool = False


def define_slide(*steps: StepDefinition) -> SlideDefinition:
    """The first of `steps` asks the question, so its picture must not contain the answer."""
    return SlideDefinition(steps)


def define_text_slide(scene: Scene) -> SlideDefinition:
    return SlideDefinition((StepDefinition(scene),), is_text_only=True)


def create_scene(preset: str, tab: TabId, panel_ids: str, **settings: Any) -> Scene:
    return update_scene(open_tab(create_preset_scene(preset), tab), panel_ids, **settings)


def create_apartments_scene(tab: TabId, panel_ids: str, **settings: Any) -> Scene:
    """Return the apartments zoomed in on the points, where a change of slope is visible."""
    scene = create_scene("apartments", tab, panel_ids, **settings)
    return set_zoom(scene, "data", APARTMENTS_ZOOM)


def update_scene(scene: Scene, panel_ids: str, **settings: Any) -> Scene:
    """Return `scene` with `settings` and the space-separated `panel_ids`."""
    return show_panels(replace(scene, **settings), tuple(panel_ids.split()))


def create_pins(*degrees: int) -> tuple[PinnedModel, ...]:
    return tuple(PinnedModel(degree, Penalty("ols")) for degree in degrees)
