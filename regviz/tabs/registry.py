"""The registry of tabs, and the edits that open and close their panels."""

from regviz.i18n import UserError, create_message
from regviz.state.edits import show_panels
from regviz.state.scene import Scene
from regviz.state.tab_ids import TabId
from regviz.tabs import cross_validation, lasso, overfitting, ridge, svd
from regviz.tabs.tab import Panel as Panel
from regviz.tabs.tab import Tab

MAX_PANEL_COUNT = 4

TABS: dict[TabId, Tab] = {
    "overfitting": overfitting.TAB,
    "ridge": ridge.TAB,
    "svd": svd.TAB,
    "lasso": lasso.TAB,
    "cv": cross_validation.TAB,
}


def get_open_panels(scene: Scene) -> tuple[Panel, ...]:
    """Return the current tab's open panels, including those that a maximized panel hides."""
    tab = TABS[scene.view.tab]
    panel_ids = scene.view.panels.get(scene.view.tab)
    return (
        tab.default_panels if panel_ids is None else tuple(map(tab.panels.__getitem__, panel_ids))
    )


def get_visible_panels(scene: Scene) -> tuple[Panel, ...]:
    panels = get_open_panels(scene)
    return tuple(panel for panel in panels if panel.id == scene.view.maximized_panel) or panels


def is_caption_visible(scene: Scene, panel: Panel) -> bool:
    """Return True for an extra panel, and for a default panel that is the only one visible."""
    return panel in TABS[scene.view.tab].extra_panels or len(get_visible_panels(scene)) == 1


def select_panels(scene: Scene, ids: tuple[str, ...]) -> Scene:
    known_panels = TABS[scene.view.tab].panels
    for name in ids:
        if name not in known_panels:
            raise UserError(
                create_message(
                    "The {tab} tab has no panel “{name}”. Try: {known}.",
                    tab=scene.view.tab,
                    name=name,
                    known=", ".join(known_panels),
                )
            )
    ids = tuple(dict.fromkeys(ids))
    if not 1 <= len(ids) <= MAX_PANEL_COUNT:
        raise UserError(
            create_message("A tab shows from 1 to {most} panels.", most=MAX_PANEL_COUNT)
        )
    return show_panels(scene, ids)


def toggle_panel(scene: Scene, name: str) -> Scene:
    """Close a panel, or open it and close others to stay within MAX_PANEL_COUNT."""
    ids = [panel.id for panel in get_open_panels(scene)]
    if name in ids:
        return show_panels(
            scene, tuple(panel_id for panel_id in ids if panel_id != name) or (name,)
        )
    tab = TABS[scene.view.tab]
    if (opening_ids := tab.panels[name].opening_ids) and get_open_panels(
        scene
    ) == tab.default_panels:
        return show_panels(scene, opening_ids)
    companion_id = tab.panels[name].companion_id
    requested_ids = [name, companion_id] if companion_id else [name]
    closable_ids = [panel_id for panel_id in ids if panel_id not in ("data", *requested_ids)]
    # Default panels are closed first, in reverse order; then extra panels, oldest first.
    default_ids = [panel.id for panel in tab.default_panels]
    closable_ids.sort(
        key=lambda panel_id: -default_ids.index(panel_id) if panel_id in default_ids else 1
    )
    excess_count = max(len({*ids, *requested_ids}) - MAX_PANEL_COUNT, 0)
    kept_ids = [
        panel_id
        for panel_id in ids
        if panel_id not in (*closable_ids[:excess_count], *requested_ids)
    ]
    return show_panels(
        scene, tuple(sorted([*kept_ids, *requested_ids], key=lambda panel_id: panel_id != "data"))
    )
