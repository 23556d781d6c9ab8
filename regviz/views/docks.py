"""The main window's docks. Each is created when first shown, to keep start-up fast."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from regviz.i18n import Text
from regviz.views.language import connect_retranslation, tr


class LazyDock[W: QWidget]:
    def __init__(
        self,
        create_content: Callable[[], W],
        create_dock: Callable[[QWidget], QDockWidget],
        can_show: Callable[[], bool],
    ) -> None:
        self._create_content, self._create_dock = create_content, create_dock
        self._can_show = can_show

    @cached_property
    def content(self) -> W:
        return self._create_content()

    @cached_property
    def _dock(self) -> QDockWidget:
        return self._create_dock(self.content)

    def show(self) -> bool:
        """Show the dock if that is allowed, and return whether it is shown."""
        self._dock.setVisible(self._can_show())
        return not self._dock.isHidden()

    def toggle(self) -> bool:
        """Show or hide the dock, and return whether it is shown."""
        if self._dock.isHidden():
            return self.show()
        self._dock.hide()
        return False


class DockRegistry:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.docks: list[QDockWidget] = []  # only those that have been created
        self.private_docks: list[QDockWidget] = []
        self.is_screen_private: Callable[[], bool] | None = None  # set during a presentation

    def add_dock[W: QWidget](
        self, title: Text, create_content: Callable[[], W], *, width: int, is_private: bool = False
    ) -> LazyDock[W]:
        """Register a dock on the right. A private dock stays hidden from an audience."""
        create_dock = partial(self._create_dock, title, width, is_private)
        return LazyDock(create_content, create_dock, partial(self._can_show, is_private))

    def _can_show(self, is_private: bool) -> bool:
        return not is_private or self.is_screen_private is None or self.is_screen_private()

    def _create_dock(
        self, title: Text, width: int, is_private: bool, content: QWidget
    ) -> QDockWidget:
        dock = QDockWidget(self._window, features=QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setWidget(content)
        connect_retranslation(dock, lambda: dock.setWindowTitle(tr(title)))
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        self._window.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
        dock.hide()
        self.docks.append(dock)
        if is_private:
            self.private_docks.append(dock)
        return dock
