"""The toolbar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolBar, QToolButton, QWidget

from regviz.i18n import create_message
from regviz.views.actions import ActionRegistry
from regviz.views.document import Document
from regviz.views.language import connect_retranslation, tr
from regviz.views.widgets.selectors import DatasetSelector

# Action names, in groups with a separator between them.
_LEFT_GROUPS = (("open", "save"), ("undo", "redo"), ("play", "point-table", "fit-axes"))
_RIGHT_GROUPS = (("exercises", "lesson", "scenes", "present"), ("language",))
_ACTIONS_WITH_TEXT = ("play", "exercises", "lesson", "present", "language")


def populate_toolbar(toolbar: QToolBar, registry: ActionRegistry, document: Document) -> None:
    toolbar.setMovable(False)
    toolbar.setIconSize(QSize(18, 18))
    selector = DatasetSelector(document)
    toolbar.addWidget(selector)
    _add_action_groups(toolbar, registry, _LEFT_GROUPS)
    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(spacer)
    _add_action_groups(toolbar, registry, _RIGHT_GROUPS)
    for name in _ACTIONS_WITH_TEXT:
        button = toolbar.widgetForAction(registry.actions[name])
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    # On Linux, a combo box takes its accessible name only from a label.
    selector_label = QLabel(toolbar)
    selector_label.hide()
    selector_label.setBuddy(selector)

    def retranslate() -> None:
        toolbar.setWindowTitle(tr(create_message("Toolbar")))
        selector_label.setText(tr(create_message("Data set")))

    connect_retranslation(toolbar, retranslate)
    for button in toolbar.findChildren(QToolButton):
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def _add_action_groups(
    toolbar: QToolBar, registry: ActionRegistry, groups: tuple[tuple[str, ...], ...]
) -> None:
    for index, names in enumerate(groups):
        if index:
            toolbar.addSeparator()
        toolbar.addActions([registry.actions[name] for name in names])
