"""Popups for typing a scene's number or an exact λ during a presentation."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QFrame,
    QGridLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from regviz.i18n import Text, UserError, create_message, format_exact, parse_typed_number
from regviz.tabs.controls import DEGREE, HYPERPARAMETER_SLIDERS
from regviz.views.document import Document
from regviz.views.language import get_language, tr
from regviz.views.lecture.navigator import SceneNavigator

_MAX_TEXT_LENGTH = 32


class ValuePrompt(QFrame):
    """Enter passes the text to `apply_text`. If that raises `UserError`, the popup stays open."""

    def __init__(
        self,
        parent: QWidget,
        font: QFont,
        label: Text,
        text: str,
        apply_text: Callable[[str], None],
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup, frameShape=QFrame.Shape.Box)
        self.setObjectName("value-prompt")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # a closing click adds no point
        self.setStyleSheet(f"QWidget {{ font-size: {font.pixelSize()}px; }}")
        self._apply_text = apply_text
        self.line_edit = QLineEdit(text, maxLength=_MAX_TEXT_LENGTH)
        self.line_edit.setAccessibleName(tr(label))
        self.line_edit.returnPressed.connect(self._commit_text)
        self.error_label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.error_label.hide()
        grid = QGridLayout(self)
        grid.addWidget(QLabel(tr(label), textFormat=Qt.TextFormat.PlainText), 0, 0)
        grid.addWidget(self.line_edit, 0, 1)
        grid.addWidget(self.error_label, 1, 0, 1, 2)
        self.adjustSize()
        self.move(
            parent.mapToGlobal(QPoint((parent.width() - self.width()) // 2, parent.height() // 8))
        )
        self.show()
        self.line_edit.setFocus()

    def _commit_text(self) -> None:
        try:
            self._apply_text(self.line_edit.text())
        except UserError as error:
            self.error_label.setText(tr(error.message))
            self.error_label.show()
            self.line_edit.selectAll()
            self.resize(self.width(), self.heightForWidth(self.width()))
        else:
            self.close()


def prompt_for_scene_number(
    parent: QWidget, font: QFont, navigator: SceneNavigator, first_digit: str
) -> None:
    def go_to_number(text: str) -> None:
        slide_count = len(navigator.document.lecture.slides)
        if not text.strip().isdecimal() or not 1 <= int(text) <= slide_count:
            raise UserError(
                create_message("Type a scene number from 1 to {count}.", count=slide_count)
            )
        navigator.go_to(int(text) - 1)
        navigator.set_blank(False)

    ValuePrompt(parent, font, create_message("Go to scene"), first_digit, go_to_number)


def prompt_for_hyperparameter(parent: QWidget, font: QFont, document: Document) -> None:
    """Ask for the current model's hyperparameter, which is the degree for least squares."""
    document.end_gesture()
    scene = document.scene
    slider = next((slider for slider in HYPERPARAMETER_SLIDERS if slider.is_visible(scene)), DEGREE)

    def set_value(text: str) -> None:
        edited_scene = slider.set(document.scene, parse_typed_number(text, get_language()))
        document.edit(lambda _: edited_scene)

    label = slider.label(scene) if callable(slider.label) else slider.label
    text = format_exact(slider.get(scene), get_language())
    ValuePrompt(parent, font, label, text, set_value).line_edit.selectAll()


class DigitKeyFilter(QObject):
    """An event filter for a `QWindow` that reports a digit, unless an editor has the focus."""

    digit_typed = Signal(str)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if (
            not isinstance(event, QKeyEvent)
            or event.type() != QEvent.Type.KeyPress
            or not Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9
            or event.modifiers() & Qt.KeyboardModifier.ControlModifier
            or QApplication.activePopupWidget()
            or _is_editor(QApplication.focusWidget())
        ):
            return False
        self.digit_typed.emit(chr(event.key()))
        return True


def _is_editor(widget: QWidget | None) -> bool:
    return isinstance(widget, QAbstractItemView | QAbstractSpinBox) or bool(
        widget and widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    )
