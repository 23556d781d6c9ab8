"""The sidebar controls that choose a table's columns, and how the data panel shows them."""

from regviz.i18n import Text, create_message
from regviz.state import edits
from regviz.state.column_edits import (
    can_choose_columns,
    list_feature_choices,
    list_table_columns,
    set_features_used,
    set_target,
)
from regviz.state.scene import DataView
from regviz.tabs.control_types import Checklist, Choice, ControlGroup

_DATA_VIEW_LABELS: list[tuple[DataView, Text]] = [
    ("feature", create_message("One feature")),
    ("predicted", create_message("Predictions")),
    ("residuals", create_message("Residuals")),
]

DATA_VIEW = Choice(
    "data-view",
    create_message("Data plot"),
    lambda _: _DATA_VIEW_LABELS,
    lambda scene: scene.view.data_view,
    lambda scene, data_view: edits.with_view(scene, data_view=data_view),
    is_visible=lambda scene: not scene.data.is_polynomial,
    hint=create_message(
        "Plot y against one feature, predicted against actual values, or residuals against "
        "fitted values."
    ),
)
COLUMNS = ControlGroup(
    "columns",
    create_message("Target and features"),
    (
        Choice(
            "target",
            create_message("Target"),
            lambda scene: [(c.position, c.label) for c in list_table_columns(scene.data)],
            lambda scene: next(c.position for c in list_table_columns(scene.data) if c.is_target),
            set_target,
        ),
        Checklist(
            "features",
            create_message("Features"),
            lambda scene: list_feature_choices(scene.data),
            set_features_used,
        ),
    ),
    is_visible=can_choose_columns,
)
