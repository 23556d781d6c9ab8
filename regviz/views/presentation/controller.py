"""Start and end presentations."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from regviz.views.document import Document
from regviz.views.presentation.ink import InkPages
from regviz.views.presentation.screens import ScreenRoles

if TYPE_CHECKING:
    from regviz.views.presentation.session import PresentationSession


class PresentationController(QObject):
    session_changed = Signal()

    def __init__(
        self,
        document: Document,
        screen_roles: ScreenRoles,
        create_session: Callable[[InkPages, ScreenRoles], PresentationSession],
    ) -> None:
        super().__init__(document)
        self._document, self._create_session = document, create_session
        self._screen_roles = screen_roles
        self.session: PresentationSession | None = None
        # Ink outlasts a session, because a clicker's Esc button is easily pressed by accident.
        self.ink_pages: InkPages = {}

    def toggle(self) -> None:
        if self.session:
            self.stop()
            return
        if not self._screen_roles.confirm_lecturer_screen():
            return
        self._document.begin_presentation()
        self.session = self._create_session(self.ink_pages, self._screen_roles)
        self.session.finished.connect(self._on_session_finished)
        self.session_changed.emit()

    def stop(self) -> None:
        if self.session:
            self.session.close()

    def _on_session_finished(self) -> None:
        self.session = None
        self._document.end_presentation()
        self.session_changed.emit()
