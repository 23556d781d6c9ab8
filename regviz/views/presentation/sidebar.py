"""The sidebar, scaled for the presentation window."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from regviz.i18n import create_message
from regviz.state.edits import open_tab
from regviz.tabs.control_types import Choice
from regviz.tabs.registry import TABS
from regviz.views.document import Document
from regviz.views.drawing.style import Style
from regviz.views.language import connect_retranslation
from regviz.views.widgets.controls import ChoiceWidget
from regviz.views.widgets.selectors import DatasetSelector
from regviz.views.widgets.sidebar import SIDEBAR_WIDTH, Sidebar

_STYLE_SHEET = """
QWidget {{ font-size: {text}px; }}
QSlider {{ min-height: {slider}px; }}
QSlider::groove:horizontal {{ height: {groove}px; }}
QSlider::handle:horizontal {{ width: {handle}px;
    margin: -{handle_overhang}px 0; border-radius: {radius}px; }}
QCheckBox::indicator {{ width: {text}px; height: {text}px; }}
"""
_FIELD_STYLE_SHEET = "QLineEdit {{ min-width: {width}px; max-width: {width}px; }}"
_TAB_CHOICE = Choice(
    "tab",
    create_message("Tab"),
    lambda _: [(name, tab.title) for name, tab in TABS.items()],
    lambda scene: scene.view.tab,
    open_tab,
)


def build_scaled_style_sheet(style: Style) -> str:
    unit = max(round(2 * style.scale), 2)
    return _STYLE_SHEET.format(
        text=style.fonts["small"].pixelSize(),
        slider=8 * unit + 2,
        groove=2 * unit,
        handle=8 * unit - 4,
        handle_overhang=3 * unit,
        radius=4 * unit,
    )


class PresentationSidebar(QWidget):
    """The sidebar below data set and tab selectors, which the presentation window lacks."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("presentation-sidebar")
        self._document, self._sidebar = document, Sidebar(document)
        self._tab_widget, dataset_selector = (
            ChoiceWidget(_TAB_CHOICE, document),
            DatasetSelector(document),
        )
        dataset_selector.setMinimumWidth(1)
        selector_layout = QVBoxLayout()
        selector_layout.setContentsMargins(12, 8, 4, 0)
        selector_layout.setSpacing(7)
        selector_layout.addWidget(dataset_selector)
        selector_layout.addWidget(self._tab_widget)
        column = QVBoxLayout(self)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(selector_layout)
        column.addWidget(self._sidebar, 1)
        document.changed.connect(self._update_widgets)
        connect_retranslation(self, self._update_widgets)

    def apply_style(self, style: Style) -> None:
        field_style_sheet = _FIELD_STYLE_SHEET.format(
            width=round(style.measure_width("0,00888", "label")) + 4
        )
        self.setStyleSheet(build_scaled_style_sheet(style) + field_style_sheet)
        for widget in (self, self._sidebar):
            widget.setFixedWidth(round(SIDEBAR_WIDTH * max(0.92 * style.scale, 1)))

    def _update_widgets(self) -> None:
        self._tab_widget.update_from_scene(self._document.scene)
