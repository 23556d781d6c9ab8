"""The descriptions of a tab and of a panel."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from regviz.analysis.unavailable import (
    PRECISION_MESSAGE,
    UNAVAILABLE_ERRORS,
    Notice,
    PanelAction,
    create_notice,
)
from regviz.figures.content import Content, Figure
from regviz.i18n import Message, Text, create_message
from regviz.model.penalty import Penalty
from regviz.state.dataset import is_drawable
from regviz.state.edits import set_tab_model
from regviz.state.models import ModelSpec, get_model_spec, get_tab_models
from regviz.state.scene import Scene
from regviz.tabs.axes import get_scaling
from regviz.tabs.control_types import Control

SummaryText = tuple[list[Text], Text]  # the summary bar's metrics and verdict


@dataclass(frozen=True, eq=False)
class Panel:
    id: str
    title: Message
    build: Callable[[Scene], Content]
    controls: tuple[Control, ...] = ()  # added to the sidebar while the panel is open
    companion_id: str | None = None  # a panel that opens along with it
    # The panels to show when it is opened from the tab's first view, if it needs more space.
    opening_ids: tuple[str, ...] = ()
    # The settings that define what the axes show. A zoom is discarded when they change.
    get_axes_key: Callable[[Scene], Hashable] = get_scaling
    # For an axis whose scale depends on results: whether two scenes give it the same scale.
    has_same_scale: Callable[[Scene, Scene], bool] = lambda _before, _after: True
    needs_full_height: bool = False  # it gets a column of its own, to the right of the others
    # Whether it can show every model that its tab offers, or only the tab's default one.
    supports_all_models: bool = False
    is_slow: bool = False  # it refits many times, so its first content is computed on the worker
    depends_on_hyperparameter: bool = True  # false for an experiment that fits its own models

    def compute_content(self, scene: Scene) -> Content:
        """Return the figure or table, or a notice that explains why there is none."""
        models = get_tab_models(scene.view.tab)
        if not self.supports_all_models and scene.model in models[1:]:
            return _create_model_notice(models[0])
        try:
            with np.errstate(all="ignore"):
                content = self.build(scene)
        except UNAVAILABLE_ERRORS as error:
            return create_notice(error)
        if isinstance(content, Figure) and not is_drawable(content.axis_limits):
            return Notice(PRECISION_MESSAGE)
        return content


def _create_model_notice(model: ModelSpec) -> Notice:
    name = get_model_spec(Penalty(model.family_id)).name
    return Notice(
        create_message("This panel is for one model: {model}.", model=name),
        PanelAction(
            create_message("Switch to {model}", model=name),
            lambda scene: set_tab_model(scene, model.id),
        ),
    )


@dataclass(frozen=True, eq=False)
class Tab:
    title: Message
    default_panels: tuple[Panel, ...]
    extra_panels: tuple[Panel, ...]
    controls: tuple[Control, ...]
    summarize: Callable[[Scene], SummaryText]
    # The name of the objective's file in resources/formulas.
    get_formula_name: Callable[[Scene], str] = lambda scene: scene.view.tab

    @property
    def panels(self) -> dict[str, Panel]:
        return {panel.id: panel for panel in self.default_panels + self.extra_panels}
