"""One running presentation: its window, its console and their screens."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFont, QGuiApplication, QScreen
from PySide6.QtWidgets import QMainWindow, QWidget

from regviz.i18n import Text, create_message
from regviz.teaching.student_copy import has_answers
from regviz.views.docks import DockRegistry
from regviz.views.drawing.style import FontRole
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.platform_support import inhibit_screen_saver
from regviz.views.presentation.arrow_keys import ArrowKeyFilter
from regviz.views.presentation.console import PresenterConsole
from regviz.views.presentation.ink import InkPages
from regviz.views.presentation.screens import ScreenRoles, list_other_screens
from regviz.views.presentation.value_prompt import (
    DigitKeyFilter,
    prompt_for_hyperparameter,
    prompt_for_scene_number,
)
from regviz.views.presentation.window import PresentationWindow
from regviz.views.theme import THEMES
from regviz.views.theme_controller import ThemeController
from regviz.views.widgets.panel_grid import PanelGrid
from regviz.views.widgets.playback import PlaybackController
from regviz.views.widgets.selectors import add_tab_shortcuts

_SCREEN_CHANGE_DELAY_MS = 50


class PresentationSession(QObject):
    """With a second screen, the main `window` stays visible and shows the presenter console."""

    finished = Signal()

    def __init__(
        self,
        window: QMainWindow,
        ink_pages: InkPages,
        screen_roles: ScreenRoles,
        *,
        navigator: SceneNavigator,
        panel_grid: PanelGrid,
        playback: PlaybackController,
        theme_controller: ThemeController,
        docks: DockRegistry,
        actions: Sequence[QAction],
        show_private_message: Callable[[Text], None],
    ) -> None:
        super().__init__(window)
        self._window, self._navigator, self._screen_roles = window, navigator, screen_roles
        self._panel_grid, self._theme_controller, self._docks = panel_grid, theme_controller, docks
        self._show_private_message = show_private_message
        theme = theme_controller.theme
        navigator.set_revealed(False)
        self._screen_saver_inhibitor = inhibit_screen_saver()
        self.destroyed.connect(self._screen_saver_inhibitor.close)
        self._original_window_state, self._is_window_moved = window.windowState(), False
        central_widget = window.centralWidget()
        assert central_widget
        self._central_widget = central_widget
        self._normal_theme = THEMES["light"] if theme.name == "contrast" else theme
        self._suspended_docks = [dock for dock in docks.docks if dock.isVisible()]
        for dock in self._suspended_docks:
            dock.hide()
        self.console = PresenterConsole(navigator, lambda: panel_grid.current_style, window)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.console)
        self.presentation_window = PresentationWindow(navigator, theme, actions, ink_pages)
        self._connect_presentation_window(playback)
        docks.is_screen_private = lambda: self.has_private_screen
        self._arrow_key_filter = ArrowKeyFilter(navigator, self)
        self._digit_key_filter = DigitKeyFilter(self)
        self._digit_key_filter.digit_typed.connect(self._prompt_for_scene_number)
        for top_level in (window, self.presentation_window):
            top_level.windowHandle().installEventFilter(self._arrow_key_filter)
            top_level.windowHandle().installEventFilter(self._digit_key_filter)
        # Qt is still moving windows when it reports a change of screens.
        self._screen_change_timer = QTimer(self, singleShot=True, interval=_SCREEN_CHANGE_DELAY_MS)
        self._screen_change_timer.timeout.connect(self._reassign_screens)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        window.windowHandle().screenChanged.connect(self._on_window_screen_changed)
        app.screenAdded.connect(self._on_screen_added)
        app.screenRemoved.connect(self._on_screens_changed)
        for screen in app.screens():
            screen.geometryChanged.connect(self._on_screens_changed)
        self._assign_screens()
        if navigator.document.lecture.current_index:
            self.show_message(
                create_message(
                    "This is scene {place}. Home goes to the first.", place=navigator.position_label
                )
            )
        elif not self.console.isVisible():
            self.show_message(
                create_message("Esc leaves. O shows the controls, and ? lists the keys.")
            )

    @property
    def has_private_screen(self) -> bool:
        """Return whether the main window is on a screen that the audience does not see."""
        return not self.console.isHidden()

    @property
    def active_window(self) -> QWidget:
        """Return the window that the lecturer is looking at."""
        return self._window if self.console.isVisible() else self.presentation_window

    def show_message(self, message: Text) -> None:
        """Show `message` on the lecturer's screen if there is one, else to the audience."""
        if self.console.isVisible():
            self._show_private_message(message)
        else:
            self._show_audience_message(message)

    def swap_screens(self) -> None:
        if self.console.isVisible():
            self._screen_roles.swap()
            self._assign_screens()

    def toggle_contrast(self) -> None:
        is_contrast = self._theme_controller.theme.name == "contrast"
        self._theme_controller.set_theme(self._normal_theme if is_contrast else THEMES["contrast"])

    def show_overview(self) -> None:
        from regviz.views.presentation.overview import SceneOverview

        if self._navigator.document.lecture.slides:
            SceneOverview(self.active_window, self._get_popup_font("small"), self._navigator)
        else:
            self.show_message(create_message("This lecture has no scenes."))

    def prompt_for_hyperparameter(self) -> None:
        font = self._get_popup_font("heading")
        prompt_for_hyperparameter(self.active_window, font, self._navigator.document)

    def handle_escape(self) -> None:
        if QGuiApplication.mouseButtons() and self._navigator.document.gesture_owner:
            self._navigator.document.cancel_gesture()
        elif self.presentation_window.ink_overlay.tool:
            self.presentation_window.ink_overlay.set_tool(None)
        else:
            self.close()

    def close(self) -> None:
        self.presentation_window.close()

    def _get_popup_font(self, role: FontRole) -> QFont:
        grid = self._panel_grid if self.console.isVisible() else self.presentation_window.panel_grid
        return grid.current_style.fonts[role]

    def _prompt_for_scene_number(self, first_digit: str) -> None:
        if self._navigator.document.lecture.slides:
            font = self._get_popup_font("heading")
            prompt_for_scene_number(self.active_window, font, self._navigator, first_digit)

    def _connect_presentation_window(self, playback: PlaybackController) -> None:
        presentation_window, document = self.presentation_window, self._navigator.document
        add_tab_shortcuts(presentation_window, document)
        presentation_window.closed.connect(self._restore_main_window)
        presentation_window.space_pressed.connect(playback.toggle)
        self._window.destroyed.connect(presentation_window.deleteLater)
        document.message_posted.connect(self._show_audience_message)
        self._theme_controller.changed.connect(self._apply_theme)
        self._apply_theme()

    def _show_audience_message(self, message: Text) -> None:
        if not self._navigator.is_blank:
            self.presentation_window.toast.show_message(message)

    def _apply_theme(self) -> None:
        self.presentation_window.apply_theme(
            self._theme_controller.theme, self._window.styleSheet()
        )

    def _on_screen_added(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._on_screens_changed)
        self._on_screens_changed()

    def _on_window_screen_changed(self, screen: QScreen | None) -> None:
        """Hide the notes at once if the window is moved off the lecturer's screen."""
        if screen is not self._screen_roles.find_lecturer_screen():
            self._on_screens_changed()

    def _hide_private_docks(self) -> None:
        self.console.hide()
        for dock in self._docks.private_docks:
            dock.hide()

    def _on_screens_changed(self) -> None:
        # The window may already be on the projector; `_assign_screens` shows the console again.
        self._hide_private_docks()
        self._screen_change_timer.start()

    def _reassign_screens(self) -> None:
        """Assign the screens after a change. With unknown roles, the console stays hidden."""
        roles, screen = self._screen_roles, self.presentation_window.screen()
        if roles.find_lecturer_screen() is None and list_other_screens(screen):
            self.show_message(create_message("To use the other screen, press Esc and then F5."))
        else:
            self._assign_screens()

    def _assign_screens(self) -> None:
        """Assign the two roles by screen name, so that a reconnected projector keeps its role."""
        window, roles = self._window, self._screen_roles
        lecturer_screen = roles.find_lecturer_screen() or window.screen()
        other_screens = list_other_screens(lecturer_screen)
        audience_screen = next(
            (screen for screen in other_screens if screen.name() == roles.audience_name),
            next(iter(other_screens), lecturer_screen),
        )
        if other_screens:
            roles.lecturer_name, roles.audience_name = (
                lecturer_screen.name(),
                audience_screen.name(),
            )
        self._central_widget.setVisible(bool(other_screens))  # covered panels need not compute
        if window.screen() is not lecturer_screen:
            self._is_window_moved = True
            self._hide_private_docks()
            _show_full_screen(window, lecturer_screen)
        self.console.setVisible(bool(other_screens))
        if (
            not self.presentation_window.isVisible()
            or self.presentation_window.geometry() != audience_screen.geometry()
        ):
            _show_full_screen(self.presentation_window, audience_screen)
        self.presentation_window.raise_()
        self.presentation_window.activateWindow()

    def _restore_main_window(self) -> None:
        window = self._window
        self._screen_change_timer.timeout.disconnect(self._reassign_screens)
        window.windowHandle().screenChanged.disconnect(self._on_window_screen_changed)
        self._navigator.document.end_gesture()
        self._navigator.set_blank(False)
        self._screen_saver_inhibitor.close()
        self._docks.is_screen_private = None
        window.windowHandle().removeEventFilter(self._arrow_key_filter)
        window.windowHandle().removeEventFilter(self._digit_key_filter)
        lecture = self._navigator.document.lecture
        has_private_text = has_answers(lecture) or any(
            text.notes for slide in lecture.slides for text in slide.texts.values()
        )
        if self._is_window_moved:  # it is about to return to the audience's screen
            self._hide_private_docks()
        for dock in self._suspended_docks:
            if self.has_private_screen or not (
                has_private_text and dock in self._docks.private_docks
            ):
                dock.show()
        window.removeDockWidget(self.console)
        self._central_widget.show()
        if window.isFullScreen():
            window.setWindowState(self._original_window_state)
        window.activateWindow()
        self._panel_grid.setFocus()  # it ignores a remote's late arrow keys
        for child in (self.console, self.presentation_window, self):
            child.deleteLater()
        self.finished.emit()


def _show_full_screen(widget: QWidget, screen: QScreen) -> None:
    """Show `widget` full screen: on Wayland, no other window can choose its output."""
    # Window managers leave a full-screen or maximised window where it is while it shows.
    widget.hide()
    widget.setWindowState(Qt.WindowState.WindowNoState)
    widget.windowHandle().setScreen(screen)
    widget.setGeometry(screen.geometry())
    widget.setWindowState(Qt.WindowState.WindowFullScreen)
    widget.show()
