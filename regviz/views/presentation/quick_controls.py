"""The controls beside a presented scene's title: those its text names, λ and the degree."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QWidget

from regviz.i18n import LANGUAGES, translate_text
from regviz.state.lecture import SceneText
from regviz.state.scene import Scene
from regviz.tabs.control_types import Checklist, Control, ControlGroup, Field
from regviz.tabs.controls import DEGREE, HYPERPARAMETER_SLIDERS
from regviz.tabs.registry import TABS, get_open_panels, get_visible_panels
from regviz.teaching.answer_visibility import get_visible_text
from regviz.views.drawing.style import Style
from regviz.views.language import connect_retranslation
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.presentation.sidebar import build_scaled_style_sheet
from regviz.views.widgets.controls import (
    ChoiceWidget,
    ControlWidget,
    SliderWidget,
    create_control_widget,
)

_STYLE_SHEET = """
QLineEdit { background: transparent; border: none; padding: 0; font-weight: 600; }
QPushButton { padding: 2px 10px; }
"""
_WIDEST_VALUE_TEXTS = {DEGREE.name: "888", "steps": "8888888888"}  # by control name
_SLIDER_WIDTH = 84
_MAX_CONTROL_COUNT = 2  # more would crowd the title on a 4:3 projector
_QUOTED_NAME = re.compile(r'[“"]([^“”"]+)[”"]')


def select_quick_controls(scene: Scene, text: SceneText) -> list[Control]:
    """Return the controls whose names stand in quotation marks, then λ and the degree."""
    quoted_names = _QUOTED_NAME.findall("\n".join((text.text, text.question, text.answer)))
    controls_by_name = _get_controls_by_name(scene) if quoted_names else {}
    named_controls = [
        controls_by_name[name]
        for name in map(_normalize_name, quoted_names)
        if name in controls_by_name
    ]
    return list(dict.fromkeys(named_controls + _get_default_controls(scene)))[:_MAX_CONTROL_COUNT]


def _get_default_controls(scene: Scene) -> list[Control]:
    panels = get_visible_panels(scene)
    if not any(panel.depends_on_hyperparameter for panel in panels):
        return [control for panel in panels for control in panel.controls]
    controls: list[Control] = [
        slider for slider in HYPERPARAMETER_SLIDERS if slider.is_visible(scene)
    ]
    # With several inputs the degree counts features, which matters only without a penalty.
    if scene.data.is_polynomial or not controls:
        controls.append(DEGREE)
    return controls


def _get_controls_by_name(scene: Scene) -> dict[str, Control]:
    """Return the tab's visible controls, except fields and lists, by label in every language."""
    controls_by_name: dict[str, Control] = {}
    panel_controls = [control for panel in get_open_panels(scene) for control in panel.controls]
    for entry in (*TABS[scene.view.tab].controls, *panel_controls):
        for control in entry.controls if isinstance(entry, ControlGroup) else (entry,):
            if (
                entry.is_visible(scene)
                and control.is_visible(scene)
                and not isinstance(control, Field | Checklist)
            ):
                label = control.label(scene) if callable(control.label) else control.label
                controls_by_name |= {
                    _normalize_name(translate_text(label, language)): control
                    for language in LANGUAGES
                }
    return controls_by_name


def _normalize_name(name: str) -> str:
    return " ".join(name.partition("(")[0].casefold().split())


class QuickControls(QWidget):
    resized = Signal()

    def __init__(self, navigator: SceneNavigator, style: Style) -> None:
        super().__init__()
        self.setObjectName("quick-controls")
        self._navigator, self._document, self._style = navigator, navigator.document, style
        self._widgets: dict[Control, ControlWidget] = {}
        self._visible_controls: list[Control] = []
        self._position_label = QLabel()
        self._position_label.setObjectName("scene-position")
        self._position_label.setForegroundRole(self.palette().ColorRole.PlaceholderText)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(self._position_label)
        self._apply_style_sheet()
        navigator.changed.connect(self._update_widgets)
        navigator.document.changed.connect(self._update_widgets)
        connect_retranslation(self, self._update_widgets)

    def apply_style(self, style: Style) -> None:
        if style is not self._style:
            self._style = style
            self._apply_style_sheet()
            self._update_width()

    def _apply_style_sheet(self) -> None:
        style = self._style
        self.setStyleSheet(build_scaled_style_sheet(style) + _STYLE_SHEET)
        self._row.setSpacing(round(14 * style.scale))
        self.setFixedHeight(style.line_heights["heading"])
        for control, widget in self._widgets.items():
            if isinstance(widget, SliderWidget):
                value_field, slider = widget.inputs
                widest_text = _WIDEST_VALUE_TEXTS.get(control.name, "0,00888")
                value_field.setFixedWidth(round(style.measure_width(widest_text, "label")) + 6)
                slider.setFixedWidth(round(_SLIDER_WIDTH * style.scale))

    def _update_widgets(self) -> None:
        scene, is_idle = self._document.scene, not self._document.is_in_motion
        if is_idle:
            text = get_visible_text(
                self._navigator.text or SceneText(), self._navigator.is_revealed
            )
            is_text_only = self._navigator.is_text_only
            self._set_visible_controls([] if is_text_only else select_quick_controls(scene, text))
            self._position_label.setText(self._navigator.position_label)
            self._position_label.setVisible(bool(self._document.lecture.slides))
        for control in self._visible_controls:
            if control.is_visible(scene):
                self._widgets[control].update_from_scene(scene)
        if is_idle:
            self._update_width()

    def _set_visible_controls(self, controls: list[Control]) -> None:
        if controls == self._visible_controls:
            return
        self._visible_controls = controls
        for index, control in enumerate(controls):
            if control not in self._widgets:
                self._widgets[control] = self._create_widget(control)
            self._row.removeWidget(self._widgets[control])
            self._row.insertWidget(index, self._widgets[control])
        for control, widget in self._widgets.items():
            widget.setVisible(control in controls)
        self._apply_style_sheet()

    def _create_widget(self, control: Control) -> ControlWidget:
        widget = create_control_widget(control, self._document)
        for input_widget in widget.inputs:  # key events must reach the presentation window
            input_widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if isinstance(widget, ChoiceWidget):
            widget.can_wrap = False
        if isinstance(widget, SliderWidget):
            widget.column.setDirection(QBoxLayout.Direction.LeftToRight)
            widget.inputs[0].setProperty("alignment", Qt.AlignmentFlag.AlignCenter)
            widget.inputs[0].setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        return widget

    def _update_width(self) -> None:
        for widget in self._widgets.values():
            widget.column.activate()  # Qt would otherwise measure a new caption only later
        if (width := self.sizeHint().width()) != self.width():
            self.setFixedWidth(width)
            self.resized.emit()
