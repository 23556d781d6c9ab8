"""Form fields that the parts of the preview share."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QWidget

from regviz.i18n import Message, Text
from regviz.views.language import tr


def set_widget_names(widget: QWidget, object_name: str, label: Message) -> None:
    widget.setObjectName(object_name)
    widget.setAccessibleName(tr(label))


def add_field(form: QFormLayout, field: QWidget, object_name: str, label: Message) -> None:
    set_widget_names(field, object_name, label)
    form.addRow(QLabel(tr(label), textFormat=Qt.TextFormat.PlainText), field)


def add_combo_box(
    form: QFormLayout, object_name: str, label: Message, on_change: Callable[[], None]
) -> QComboBox:
    box = QComboBox(minimumContentsLength=14)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.currentIndexChanged.connect(lambda _index: on_change())
    add_field(form, box, object_name, label)
    return box


def fill_combo_box(box: QComboBox, choices: Iterable[tuple[object, Text]], current: object) -> None:
    """Replace the items of `box` and select the one whose value is `current`, without signals."""
    with QSignalBlocker(box):
        box.clear()
        for value, label in choices:
            box.addItem(tr(label), value)
        box.setCurrentIndex(box.findData(current))
