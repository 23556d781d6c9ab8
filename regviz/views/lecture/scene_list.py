"""The list of a lecture's scenes, above the editor of the current scene's text."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QListWidget,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import create_message
from regviz.state.lecture import Slide, select_translation
from regviz.state.slide_edits import move_slide
from regviz.state.step_edits import move_step
from regviz.tabs.registry import TABS
from regviz.teaching.formulas import convert_to_plain_text
from regviz.teaching.placeholders import mask_placeholders
from regviz.views import language
from regviz.views.language import tr
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.lecture.scene_header import create_button
from regviz.views.lecture.text_editor import SceneTextEditor

_BUTTON_ROWS = (
    (("capture", create_message("New scene")), ("add-step", create_message("Add step"))),
    (
        ("duplicate-scene", create_message("Duplicate")),
        ("delete-scene", create_message("Delete")),
        ("move-up", "↑"),
        ("move-down", "↓"),
    ),
)


def get_slide_title(slide: Slide) -> str:
    title = _format_line(slide.get_text(language.get_language()).title)
    return title or tr(TABS[slide.scene.view.tab].title)


def get_step_title(slide: Slide, step_index: int) -> str:
    """Return the step's number and its text on one line."""
    text = select_translation(slide.steps[step_index].texts, language.get_language())
    name = tr(create_message("Step {number}", number=step_index + 1))
    return ": ".join(filter(None, (name, _format_line(text))))


def _format_line(text: str) -> str:
    return " ".join(convert_to_plain_text(mask_placeholders(text)).split())


class _SlideListWidget(QListWidget):
    dropped_at = Signal(int)  # the row before which the current row was dropped
    delete_pressed = Signal()

    def dropEvent(self, event: QDropEvent) -> None:
        """Emit `dropped_at` instead of moving the item: the document owns the order."""
        row = self.indexAt(event.position().toPoint()).row()
        below = self.dropIndicatorPosition() == self.DropIndicatorPosition.BelowItem
        insertion_index = self.count() if row < 0 else row + below
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(self.State.NoState)
        self.dropped_at.emit(insertion_index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self.delete_pressed.emit()
        else:
            super().keyPressEvent(event)


class SceneList(QScrollArea):
    def __init__(self, navigator: SceneNavigator, actions: dict[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self._navigator, self._actions = navigator, actions
        self._row_positions: list[tuple[int, int]] = []  # slide index and step index
        self._list = _SlideListWidget()
        self._list.setObjectName("scene-list")
        self._list.setMinimumHeight(80)
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Ignored)
        self.editor = SceneTextEditor(navigator)
        content = QWidget()
        column = QVBoxLayout(content)
        column.setSpacing(4)
        column.setContentsMargins(2, 4, 8, 8)
        self._buttons = {
            name: create_button(name, actions[name].trigger)
            for row in _BUTTON_ROWS
            for name, _ in row
        }
        for button_row in _BUTTON_ROWS:
            row = QHBoxLayout()
            row.setSpacing(4)
            for name, text in button_row:
                row.addWidget(self._buttons[name], not isinstance(text, str))
                self._buttons[name].setEnabled(actions[name].isEnabled())
                actions[name].enabledChanged.connect(self._buttons[name].setEnabled)
            column.addLayout(row)
        column.addWidget(self._list, 1)
        column.addWidget(self.editor, 2)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidget(content)
        self._list.currentRowChanged.connect(self._on_row_changed)
        self._list.doubleClicked.connect(self.editor.focus_title)
        self._list.delete_pressed.connect(actions["delete-scene"].trigger)
        self._list.dropped_at.connect(self._move_current_row)
        navigator.changed.connect(self._update_list)
        language.connect_retranslation(self, self._retranslate)

    def _on_row_changed(self, row: int) -> None:
        lecture = self._navigator.document.lecture
        if row >= 0 and self._row_positions[row] != (lecture.current_index, lecture.step_index):
            self._navigator.go_to(*self._row_positions[row])

    def _move_current_row(self, insertion_row: int) -> None:
        """Move a scene among the scenes, or a later step among the steps of its scene."""
        document, rows_above = self._navigator.document, self._row_positions[:insertion_row]
        slide_index, step_index = document.lecture.current_index, document.lecture.step_index
        if step_index:
            step_indices = {step for slide, step in rows_above if slide == slide_index}
            document.edit_lecture(partial(move_step, target_index=len(step_indices - {step_index})))
        else:
            slide_indices = {slide for slide, _ in rows_above if slide != slide_index}
            document.edit_lecture(partial(move_slide, target_index=len(slide_indices)))

    def _update_list(self) -> None:
        lecture = self._navigator.document.lecture
        labels = {}
        for slide_index, slide in enumerate(lecture.slides):
            for step_index, step in enumerate(slide.steps):
                marker = "* " if self._navigator.is_step_modified(step) else ""
                labels[slide_index, step_index] = (
                    f"      {marker}{get_step_title(slide, step_index)}"
                    if step_index
                    else f"{slide_index + 1}. {marker}{get_slide_title(slide)}"
                )
        self._row_positions = list(labels)
        self._list.blockSignals(True)
        while self._list.count() > len(labels):
            self._list.takeItem(self._list.count() - 1)
        self._list.addItems([""] * (len(labels) - self._list.count()))
        for row, label in enumerate(labels.values()):
            self._list.item(row).setText(label)
        self._list.setCurrentRow(
            -1
            if lecture.current_index is None
            else self._row_positions.index((lecture.current_index, lecture.step_index))
        )
        self._list.blockSignals(False)
        self._describe_buttons()

    def _retranslate(self) -> None:
        self._list.setAccessibleName(tr(create_message("Scenes")))
        for name, text in (entry for row in _BUTTON_ROWS for entry in row):
            self._buttons[name].setText(tr(text))
        self._update_list()

    def _describe_buttons(self) -> None:
        for name, button in self._buttons.items():
            button.setAccessibleName(self._actions[name].text())
            button.setToolTip(self._actions[name].text())
