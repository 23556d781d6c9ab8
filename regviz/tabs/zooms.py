"""Discards a zoom when the quantity, unit or scale of its panel's axes changes."""

from collections.abc import Hashable
from typing import cast

from regviz.state.dataset import Dataset
from regviz.state.edits import open_tab, with_view
from regviz.state.scene import Scene
from regviz.state.tab_ids import TabId
from regviz.tabs.registry import TABS


def drop_stale_zooms(before: Scene, after: Scene) -> Scene:
    """Return `after` without the zooms inherited from `before` whose axes have changed."""
    zooms = {
        key: limits
        for key, limits in after.view.zooms.items()
        if before.view.zooms.get(key) != limits or _has_same_axes(before, after, key)
    }
    return after if len(zooms) == len(after.view.zooms) else with_view(after, zooms=zooms)


def _has_same_axes(before: Scene, after: Scene, zoom_key: str) -> bool:
    tab_name, _, panel_id = zoom_key.partition("/")
    tab = cast("TabId", tab_name)
    # A lecture file may hold a zoom for a tab or a panel that does not exist.
    panel = TABS[tab].panels.get(panel_id) if tab in TABS else None
    if panel is None or _get_columns_key(before.data) != _get_columns_key(after.data):
        return False
    before, after = open_tab(before, tab), open_tab(after, tab)
    has_same_key = panel.get_axes_key(before) == panel.get_axes_key(after)
    return has_same_key and panel.has_same_scale(before, after)


def _get_columns_key(data: Dataset) -> Hashable:
    # A generated data set gets new limits with each sample, on the same axes.
    limits = None if data.population else data.axis_limits
    return data.preset, data.title, data.names, data.target, data.unit_factors, limits
