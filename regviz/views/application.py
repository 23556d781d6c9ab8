"""Create the QApplication and the main window, and run the event loop."""

import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from regviz.i18n import LANGUAGES, Language, UserError, create_message
from regviz.state.edits import Edit
from regviz.state.scene import Scene
from regviz.teaching.lesson_ids import LessonId
from regviz.views import language
from regviz.views.error_reporter import install_error_reporter
from regviz.views.main_window import MainWindow
from regviz.views.platform_support import Application, get_input_method_overrides
from regviz.views.tasks.worker import get_worker
from regviz.views.theme import THEMES, Theme


def run_application(
    scene: Scene, requested_language: Language | None, on_started: Callable[[MainWindow], None]
) -> int:
    """Show `scene`, call `on_started` from the event loop, and return the exit status."""
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(
        os.environ
    ):
        raise UserError(
            create_message(
                "There is no display to open the window on. `regviz fit` and `regviz export` "
                "need none."
            )
        )
    os.environ.update(get_input_method_overrides(os.environ))
    app = Application()
    app.setOrganizationName("regviz")
    app.setApplicationName("regviz")
    app.setDesktopFileName("regviz")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(files("regviz.resources") / "icons" / "regviz.svg")))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python see Ctrl+C
    stored_language = next(
        (code for code in LANGUAGES if code == QSettings().value("language")), None
    )
    language.set_language(requested_language or stored_language or language.get_system_language())
    window = MainWindow(scene, _get_initial_theme(app))
    install_error_reporter(window, window.toast.show_message)
    available_rect = app.primaryScreen().availableGeometry()
    window.resize(available_rect.size().boundedTo(QSize(1920, 1080)))
    window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    if data_panel := window.panel_grid.views.get("data"):
        data_panel.setFocus()
    app.file_open_requested.connect(window.open_file)
    QTimer.singleShot(0, window, app.finish_launch)
    QTimer.singleShot(0, window, partial(on_started, window))
    exit_status = app.exec()
    get_worker().cancel_all()
    get_worker().wait()
    return exit_status


def open_initial_content(
    window: MainWindow,
    *,
    path: Path | None,
    lesson_id: LessonId | None,
    view_edit: Edit,
    present: bool,
    use_exercises: bool = False,
    exercise_identifiers: tuple[str, str] | None = None,
) -> None:
    """Open `path` or a lesson, apply `view_edit` to what was opened, and start the window."""
    initial_scene = window.document.scene
    if path:
        window.open_file(path)
    elif lesson_id:
        window.file_controller.open_lesson(lesson_id)
    if window.document.scene is not initial_scene:
        window.document.edit_screen(view_edit)
    window.start(present)
    if use_exercises:
        window.open_exercises(exercise_identifiers)


def _get_initial_theme(app: QApplication) -> Theme:
    system_theme = THEMES[
        "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    ]
    return next(
        (theme for theme in THEMES.values() if theme.name == QSettings().value("theme")),
        system_theme,
    )
