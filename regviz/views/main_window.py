"""The main window: creates a document's controllers and widgets, and connects them.

Each of them is given the collaborators that it uses, and none imports this module. Modules that
start-up does not need are imported on first use.
"""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from regviz.i18n import Text
from regviz.state.edits import toggle_maximized
from regviz.state.lecture import Lecture
from regviz.state.scene import Scene
from regviz.views.actions import ActionRegistry
from regviz.views.docks import DockRegistry
from regviz.views.document import Document
from regviz.views.drawing.latex import preload_typesetter
from regviz.views.hyperparameter_actions import add_hyperparameter_actions
from regviz.views.lecture.file_controller import FileController
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.lecture.recovery_controller import RecoveryController
from regviz.views.lecture.summary_visibility import SummaryVisibilityBinding
from regviz.views.menus.edit_menu import populate_edit_menu
from regviz.views.menus.exercise_menu import populate_exercise_menu
from regviz.views.menus.file_menu import populate_file_menu
from regviz.views.menus.help_menu import populate_help_menu
from regviz.views.menus.lecture_menu import populate_lecture_menu
from regviz.views.menus.presentation_menu import populate_presentation_menu
from regviz.views.menus.toolbar import populate_toolbar
from regviz.views.menus.view_menu import populate_view_menu
from regviz.views.presentation.controller import PresentationController
from regviz.views.presentation.ink import InkPages
from regviz.views.presentation.screens import ScreenRoles
from regviz.views.tasks.worker import Job, get_worker
from regviz.views.theme import THEMES, Theme
from regviz.views.theme_controller import ThemeController
from regviz.views.widgets.panel_grid import PanelGrid
from regviz.views.widgets.playback import PlaybackController
from regviz.views.widgets.selectors import TabSelector
from regviz.views.widgets.sidebar import Sidebar
from regviz.views.widgets.toast import Toast

if TYPE_CHECKING:
    from regviz.views.export.figure_exporter import FigureExporter
    from regviz.views.lecture.scene_header import SceneHeader
    from regviz.views.presentation.session import PresentationSession
    from regviz.views.table_import.actions import TableActions

_MAX_TEXT_FRACTION = 0.25  # of the window's height, for a scene's text

# Python owns a window that has no parent, so it needs a reference.
recovered_windows: list[MainWindow] = []

_PRELOAD_DELAY_MS = 300  # after the first frame


class MainWindow(QMainWindow):
    def __init__(self, scene: Scene, theme: Theme = THEMES["light"]) -> None:
        super().__init__()
        self.setWindowTitle("regviz")
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.theme_controller = ThemeController(self, theme)
        self.document = Document(Lecture(scene), self)
        self.action_registry = ActionRegistry(self, theme)
        self.dock_registry = DockRegistry(self)
        self.playback = PlaybackController(self.document, self)
        self.sidebar = Sidebar(self.document)
        self.panel_grid = PanelGrid(self.document, theme)
        self.scene_header: SceneHeader | None = None
        self._panel_column = QVBoxLayout()
        self._create_central_widget()
        self.toast = Toast(self)
        self.file_controller = FileController(self, self.document, self.toast.show_message)
        self.navigator = SceneNavigator(self.document, self.file_controller)
        self.recovery_controller = RecoveryController(
            self,
            self.document,
            self.file_controller,
            self.toast.show_message,
            self._open_recovery_window,
        )
        self.presentation_controller = PresentationController(
            self.document, ScreenRoles(self), self._create_presentation_session
        )
        self.file_controller.replaced.connect(self.presentation_controller.ink_pages.clear)
        self.file_controller.replaced.connect(self.navigator.changed)  # selects a new ink page
        SummaryVisibilityBinding(self.panel_grid, self.navigator)
        self._populate_menus()
        self.document.message_posted.connect(self.toast.show_message)
        self.navigator.message_posted.connect(self._show_lecturer_message)
        self.navigator.changed.connect(self._update_scene_header)
        self.theme_controller.changed.connect(self._apply_theme)

    @cached_property
    def table_actions(self) -> TableActions:
        from regviz.views.table_import.actions import TableActions

        return TableActions(self, self.document)

    def open_file(self, path: Path) -> None:
        if path.suffix.lower() == ".regviz":
            self.file_controller.open(path)
        else:
            self.table_actions.open_file(path)

    def open_exercises(self, identifiers: tuple[str, str] | None = None) -> None:
        from regviz.views.exercises.window import open_exercise_window

        self.document.end_gesture()  # playback would keep editing the covered scene
        self.presentation_controller.stop()
        language_action = self.action_registry.actions["language"]
        open_exercise_window(self, self.theme_controller.theme, language_action, identifiers)

    def start(self, present: bool) -> None:
        """Start autosave, offer recovery and optionally present. Call once the window is shown."""
        preload_job = Job(preload_typesetter, lambda _job: None)
        QTimer.singleShot(_PRELOAD_DELAY_MS, self, partial(get_worker().start, preload_job))
        self.recovery_controller.start_autosave()
        self.recovery_controller.prompt_for_recovery()
        if present:
            self.presentation_controller.toggle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not shortcuts, which would take Space from buttons and Escape from editors.
        maximized_panel = self.document.scene.view.maximized_panel
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.playback.toggle()
        elif event.key() == Qt.Key.Key_Escape and maximized_panel:
            self.document.edit(partial(toggle_maximized, panel=maximized_panel))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self.scene_header:
            self.scene_header.text_view.update_from_scene()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            _accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        _accept_as_copy(event)
        # A dialog opened during the drop would freeze the program that the file came from.
        QTimer.singleShot(0, self, partial(self.open_file, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.document.end_gesture()
        self.presentation_controller.stop()
        can_close = self.file_controller.confirm_discard()
        if can_close:
            self.recovery_controller.stop_autosave()
        event.setAccepted(can_close)

    def _create_central_widget(self) -> None:
        tab_row = QWidget()
        tab_row.setObjectName("tab-row")
        tabs = QHBoxLayout(tab_row)
        tabs.setContentsMargins(8, 0, 0, 1)
        tabs.addWidget(TabSelector(self.document))
        tabs.addStretch()
        self._panel_column.setSpacing(0)
        self._panel_column.addWidget(self.panel_grid, 1)
        body = QHBoxLayout()
        body.setSpacing(0)
        body.addWidget(self.sidebar)
        body.addLayout(self._panel_column, 1)
        central = QWidget()
        self.setCentralWidget(central)
        column = QVBoxLayout(central)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(tab_row)
        column.addLayout(body, 1)

    def _populate_menus(self) -> None:
        def get_table_actions() -> TableActions:
            return self.table_actions

        registry, docks, document = self.action_registry, self.dock_registry, self.document
        populate_edit_menu(registry, document, self._create_exporter, get_table_actions)
        populate_file_menu(
            registry,
            self,
            self.file_controller,
            self.open_file,
            self._create_exporter,
            get_table_actions,
        )
        populate_lecture_menu(
            registry, docks, self.file_controller, self.navigator, self.toast.show_message
        )
        presenting_actions = populate_presentation_menu(
            registry, self.navigator, self.presentation_controller
        )
        registry.presentation_actions += add_hyperparameter_actions(registry, document)
        populate_view_menu(registry, docks, document, self.playback, self.theme_controller)
        populate_exercise_menu(registry, self, self.open_exercises)
        populate_help_menu(registry, self, self.presentation_controller, presenting_actions)
        populate_toolbar(self.addToolBar(""), registry, document)

    def _create_exporter(self) -> FigureExporter:
        from regviz.views.export.figure_exporter import FigureExporter

        return FigureExporter(
            self,
            self.document.lecture,
            self.theme_controller.theme,
            self.file_controller.stem,
            self.toast.show_message,
            hides_results=self.navigator.hides_results,
        )

    def _create_presentation_session(
        self, ink_pages: InkPages, screen_roles: ScreenRoles
    ) -> PresentationSession:
        from regviz.views.presentation.session import PresentationSession

        return PresentationSession(
            self,
            ink_pages,
            screen_roles,
            navigator=self.navigator,
            panel_grid=self.panel_grid,
            playback=self.playback,
            theme_controller=self.theme_controller,
            docks=self.dock_registry,
            actions=self.action_registry.presentation_actions,
            show_private_message=self.toast.show_message,
        )

    def _open_recovery_window(self, scene: Scene) -> RecoveryController:
        window = MainWindow(scene, self.theme_controller.theme)
        recovered_windows.append(window)
        window.resize(self.size())
        window.show()
        return window.recovery_controller

    def _show_lecturer_message(self, message: Text) -> None:
        (self.presentation_controller.session or self.toast).show_message(message)

    def _update_scene_header(self) -> None:
        has_slides = bool(self.document.lecture.slides)
        if has_slides and self.scene_header is None:
            from regviz.views.lecture.scene_header import SceneHeader

            self.scene_header = SceneHeader(
                self.navigator,
                lambda: self.panel_grid.current_style,
                lambda: _MAX_TEXT_FRACTION * self.height(),
            )
            self._panel_column.insertWidget(0, self.scene_header)
        if self.scene_header:
            self.scene_header.setVisible(has_slides)
            is_text_only = self.navigator.is_text_only
            self._panel_column.setStretchFactor(self.scene_header, is_text_only)
            self.panel_grid.setVisible(not is_text_only)
            self.sidebar.setEnabled(not is_text_only)

    def _apply_theme(self, theme: Theme) -> None:
        self.action_registry.set_theme(theme)
        self.panel_grid.set_theme(theme)
        if self.scene_header:
            self.scene_header.text_view.update_from_scene()


def _accept_as_copy(event: QDropEvent) -> None:
    """Never report a move, which Shift proposes: the file manager would delete the source."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction)
