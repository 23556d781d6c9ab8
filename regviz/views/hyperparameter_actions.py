"""Shortcuts that step λ and the degree, in the main window and in a presentation."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from regviz.analysis import sweeps
from regviz.i18n import create_message
from regviz.state.edits import set_degree
from regviz.state.scene import Scene
from regviz.views.actions import ActionRegistry
from regviz.views.document import Document


class _TableAwareActionGroup(QActionGroup):
    """Disabled while a table has focus: unlike a text field, it does not override shortcuts."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, exclusionPolicy=QActionGroup.ExclusionPolicy.None_)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._update_enabled)

    def _update_enabled(self) -> None:
        self.setEnabled(not isinstance(QApplication.focusWidget(), QTableView))


def add_hyperparameter_actions(registry: ActionRegistry, document: Document) -> list[QAction]:
    menu = registry.add_submenu("lecture", create_message("λ and the degree"))
    group = _TableAwareActionGroup(menu)
    # Telex and the `vn` layout turn the brackets into letters, but pass < and > through.
    for name, text, shortcuts, apply_steps, step_count in (
        ("raise-lambda", create_message("Raise λ"), [">", "]"], _step_lambda, 1),
        ("lower-lambda", create_message("Lower λ"), ["<", "["], _step_lambda, -1),
        ("raise-degree", create_message("Raise the degree"), ["+", "="], _step_degree, 1),
        ("lower-degree", create_message("Lower the degree"), ["-"], _step_degree, -1),
    ):
        callback = partial(document.edit, partial(apply_steps, step_count=step_count))
        group.addAction(registry.add_action(menu, name, text, callback, shortcuts))
    return group.actions()


def _step_lambda(scene: Scene, step_count: int) -> Scene:
    """Step the current hyperparameter, unless it is the degree, which has its own keys."""
    return scene if scene.penalty.tunes_degree else sweeps.step_hyperparameter(scene, step_count)


def _step_degree(scene: Scene, step_count: int) -> Scene:
    return set_degree(scene, scene.degree + step_count)
