"""The current tab's controls, and its menu of panels."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from regviz.i18n import create_message
from regviz.state.edits import show_panels
from regviz.state.presets import PRESETS
from regviz.state.scene import Scene
from regviz.tabs.control_types import Control, ControlGroup, Field, Slider
from regviz.tabs.registry import MAX_PANEL_COUNT, TABS, get_open_panels, toggle_panel
from regviz.views.document import Document
from regviz.views.drawing.style import create_font
from regviz.views.language import connect_retranslation, tr
from regviz.views.widgets.controls import ControlWidget, create_control_widget

SIDEBAR_WIDTH = 216


class Sidebar(QScrollArea):
    """Control widgets are created lazily and shared by the tabs, so object names are unique."""

    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("controls")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._document = document
        self._widgets: dict[Control, ControlWidget | QToolButton] = {}
        self._visible_controls: list[Control] = []
        self._expanded_groups: set[Control] = set()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(SIDEBAR_WIDTH)
        self._content_widget = QWidget()
        self._content_widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._panels_button = QPushButton()
        self._panels_button.setObjectName("panels")
        self._panels_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._panel_menu = QMenu(self._panels_button)
        self._panel_menu.aboutToShow.connect(self._populate_panel_menu)
        self._panels_button.setMenu(self._panel_menu)
        self._description_label = QLabel(wordWrap=True)
        self._description_label.setFont(create_font(12))
        self._description_label.setForegroundRole(self.palette().ColorRole.PlaceholderText)
        self._controls_layout = QVBoxLayout()
        self._controls_layout.setSpacing(7)
        content_layout = QVBoxLayout(self._content_widget)
        content_layout.setSpacing(9)
        content_layout.setContentsMargins(12, 10, 4, 8)
        content_layout.addWidget(self._panels_button)
        content_layout.addLayout(self._controls_layout)
        content_layout.addStretch()
        content_layout.addWidget(self._description_label)
        self.setWidget(self._content_widget)
        document.changed.connect(self._update_from_scene)
        connect_retranslation(self, self._update_from_scene)

    def _update_from_scene(self) -> None:
        if self._document.is_in_transition and not self.isVisible():
            return  # the end of the transition emits `changed` again
        scene, owner = self._document.scene, self._document.gesture_owner
        if owner is None:
            if (controls := self._list_visible_controls(scene)) != self._visible_controls:
                self._rebuild_layout(controls)
            self._panels_button.setText(tr(create_message("Panels")))
            self._description_label.setText(
                tr(PRESETS[scene.data.preset].description) if scene.data.preset in PRESETS else ""
            )
        for control in self._visible_controls:
            widget = self._widgets[control]
            if isinstance(widget, ControlWidget):
                if owner is None or isinstance(
                    control, Slider | Field
                ):  # only these change in a gesture
                    widget.update_from_scene(scene)
            elif owner is None and not callable(control.label):
                widget.setText(tr(control.label))
                widget.setArrowType(
                    Qt.ArrowType.DownArrow if widget.isChecked() else Qt.ArrowType.RightArrow
                )

    def _list_visible_controls(self, scene: Scene) -> list[Control]:
        """Return the visible controls in display order, without duplicates."""
        tab_controls = TABS[scene.view.tab].controls
        ungrouped = [control for control in tab_controls if not isinstance(control, ControlGroup)]
        controls = ungrouped + [
            control for panel in get_open_panels(scene) for control in panel.controls
        ]
        for group in tab_controls:
            if isinstance(group, ControlGroup) and group.is_visible(scene):
                controls += [group, *(group.controls if group in self._expanded_groups else ())]
        return [control for control in dict.fromkeys(controls) if control.is_visible(scene)]

    def _rebuild_layout(self, controls: list[Control]) -> None:
        for control in self._visible_controls:
            self._controls_layout.removeWidget(self._widgets[control])
            if control not in controls:
                self._widgets[control].hide()
        previous_widget: QWidget = self._panels_button
        for control in controls:
            if control not in self._widgets:
                self._widgets[control] = self._create_widget(control)
            widget = self._widgets[control]
            self._controls_layout.addWidget(widget)
            widget.show()
            for input_widget in widget.inputs if isinstance(widget, ControlWidget) else [widget]:
                self.setTabOrder(previous_widget, input_widget)
                previous_widget = input_widget
        self._visible_controls = controls

    def _create_widget(self, control: Control) -> ControlWidget | QToolButton:
        if not isinstance(control, ControlGroup):
            return create_control_widget(control, self._document)
        heading = QToolButton()
        heading.setObjectName(control.name)
        heading.setCheckable(True)
        heading.setFont(create_font(13, bold=True))
        heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        heading.setIconSize(heading.iconSize() * 0.55)
        heading.clicked.connect(partial(self._toggle_group, control))
        return heading

    def _toggle_group(self, group: Control) -> None:
        self._document.end_gesture()
        self._expanded_groups ^= {group}
        self._update_from_scene()

    def _populate_panel_menu(self) -> None:
        scene, edit = self._document.scene, self._document.edit
        tab, open_panels = TABS[scene.view.tab], get_open_panels(scene)
        self._panel_menu.clear()
        self._panel_menu.addAction(
            tr(create_message("Up to {most} at a time", most=MAX_PANEL_COUNT))
        ).setEnabled(False)
        for panels in (tab.default_panels, tab.extra_panels):
            for panel in panels:
                action = self._panel_menu.addAction(
                    tr(panel.title), partial(edit, partial(toggle_panel, name=panel.id))
                )
                action.setObjectName(f"show-{panel.id}")
                action.setCheckable(True)
                action.setChecked(panel in open_panels)
            self._panel_menu.addSeparator()
        show_default_panels = partial(
            show_panels, panels=tuple(panel.id for panel in tab.default_panels)
        )
        self._panel_menu.addAction(
            tr(create_message("Show the default panels")), partial(edit, show_default_panels)
        )
