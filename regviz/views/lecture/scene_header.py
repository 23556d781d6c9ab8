"""The current scene's text and the navigation buttons, above the panel grid."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from regviz.i18n import create_message
from regviz.state.slide_edits import get_next_index
from regviz.views.drawing.style import Style
from regviz.views.language import connect_retranslation, tr
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.lecture.scene_text_view import SceneTextView
from regviz.views.plotting.tab_layout import PANEL_GAP


def create_button(name: str, callback: Callable[[], object]) -> QPushButton:
    button = QPushButton()
    button.setObjectName(name)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: callback())
    return button


class SceneHeader(QWidget):
    def __init__(
        self,
        navigator: SceneNavigator,
        get_style: Callable[[], Style],
        get_max_text_height: Callable[[], float],
    ) -> None:
        super().__init__()
        self.setObjectName("scene-header")
        self._navigator = navigator
        self.text_view = SceneTextView(navigator, get_style, get_max_text_height)
        self._previous_button = create_button("previous-scene", navigator.go_back)
        self._next_button = create_button("next-scene", self._go_to_next)
        self._reveal_button = create_button(
            "reveal", lambda: navigator.set_revealed(not navigator.is_revealed)
        )
        self._restore_button = create_button("restore-scene", navigator.restore_scene)
        self._position_label = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._position_label.setObjectName("scene-position")
        self._previous_button.setText("←")
        self._next_button.setText("→")
        navigation_row = QHBoxLayout()
        navigation_row.setSpacing(4)
        for widget in (self._previous_button, self._position_label, self._next_button):
            navigation_row.addWidget(widget, widget is self._position_label)
        buttons = QWidget(minimumWidth=140)
        column = QVBoxLayout(buttons)
        column.setSpacing(4)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(navigation_row)
        column.addWidget(self._reveal_button)
        column.addWidget(self._restore_button)
        column.addStretch()
        row = QHBoxLayout(self)
        row.setSpacing(2 * PANEL_GAP)
        row.setContentsMargins(PANEL_GAP + 2, PANEL_GAP, PANEL_GAP, 0)
        row.addWidget(self.text_view, 1)
        row.addWidget(buttons)
        navigator.changed.connect(self._update_widgets)
        navigator.document.changed.connect(self._update_restore_button)
        connect_retranslation(self, self._update_widgets)

    def _go_to_next(self) -> None:
        """Go to the next step or scene. Unlike the forward key, this skips a plain answer."""
        if self._navigator.has_next_step:
            self._navigator.go_forward()
        else:
            self._navigator.go_to(get_next_index(self._navigator.document.lecture))

    def _update_restore_button(self) -> None:
        document = self._navigator.document
        if not document.is_in_motion:
            self._restore_button.setEnabled(self._navigator.can_restore)

    def _update_widgets(self) -> None:
        navigator, lecture = self._navigator, self._navigator.document.lecture
        self._position_label.setText(navigator.position_label)
        self._previous_button.setEnabled(bool(lecture.current_index or lecture.step_index))
        self._next_button.setEnabled(
            navigator.has_next_step or get_next_index(lecture) < len(lecture.slides)
        )
        self._reveal_button.setEnabled(navigator.has_answer)
        self._update_restore_button()
        self._reveal_button.setText(
            tr(
                create_message("Hide the answer")
                if navigator.is_revealed
                else create_message("Show the answer")
            )
        )
        self._restore_button.setText(tr(create_message("Restore the scene")))
        for button, name in (
            (self._previous_button, create_message("Previous scene")),
            (self._next_button, create_message("Next scene")),
        ):
            button.setAccessibleName(tr(name))
            button.setToolTip(tr(name))
