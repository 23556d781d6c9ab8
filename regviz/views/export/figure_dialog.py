"""The dialog that selects the panel, format and size of an exported figure."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QSpinBox,
    QWidget,
)

from regviz.i18n import Text, create_message
from regviz.tabs.tab import Panel
from regviz.views.export.formats import ExportFormat
from regviz.views.export.page_layout import SLIDE_SIZE
from regviz.views.language import tr

MIN_SIDE_PIXELS, MAX_SIDE_PIXELS = 100, 10_000

FILE_TYPES: dict[ExportFormat, Text] = {
    "png": create_message("PNG picture"),
    "svg": create_message("SVG drawing"),
    "pdf": create_message("PDF document"),
}


def get_default_size(panel: Panel | None) -> QSize:
    return QSize(1500, 1000) if panel else SLIDE_SIZE


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, panels: tuple[Panel, ...]) -> None:
        super().__init__(parent)
        # Without this, the first combo box shows no focus outline until Tab is pressed.
        self.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        self.setObjectName("figure-dialog")
        self.setWindowTitle(tr(create_message("Save a figure")))
        self._panels: tuple[Panel | None, ...] = (None, *panels)
        self._panel_box = QComboBox()
        self._panel_box.setObjectName("figure-panel")
        self._panel_box.addItems(
            [tr(create_message("The whole tab")), *(tr(panel.title) for panel in panels)]
        )
        self._format_box = QComboBox()
        self._format_box.setObjectName("format")
        self._format_box.addItems([tr(name) for name in FILE_TYPES.values()])
        self._width_box, self._height_box = (
            _create_pixel_spin_box("width"),
            _create_pixel_spin_box("height"),
        )
        self._default_size = self._get_size()
        self._update_default_size()
        self._panel_box.currentIndexChanged.connect(self._update_default_size)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        limits = create_message(
            "From {low} to {high} pixels a side.", low=MIN_SIDE_PIXELS, high=MAX_SIDE_PIXELS
        )
        form = QFormLayout(self)
        form.addRow(tr(create_message("Figure")), self._panel_box)
        form.addRow(tr(create_message("Format")), self._format_box)
        form.addRow(tr(create_message("Width")), self._width_box)
        form.addRow(tr(create_message("Height")), self._height_box)
        form.addRow("", QLabel(tr(limits)))
        form.addRow(buttons)

    def get_selection(self) -> tuple[Panel | None, ExportFormat, QSize]:
        file_format = list(FILE_TYPES)[self._format_box.currentIndex()]
        return self._panels[self._panel_box.currentIndex()], file_format, self._get_size()

    def _get_size(self) -> QSize:
        return QSize(self._width_box.value(), self._height_box.value())

    def _update_default_size(self) -> None:
        """Apply the selected figure's default size, unless the user has changed the size."""
        if self._get_size() == self._default_size:
            self._default_size = get_default_size(self.get_selection()[0])
            self._width_box.setValue(self._default_size.width())
            self._height_box.setValue(self._default_size.height())


def _create_pixel_spin_box(name: str) -> QSpinBox:
    box = QSpinBox(minimum=MIN_SIDE_PIXELS, maximum=MAX_SIDE_PIXELS, singleStep=100)
    box.setObjectName(name)
    box.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
    return box
