"""Roles, values and announcements for screen readers, where Qt's defaults are wrong."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAccessibleInterface,
    QAccessibleValueChangeEvent,
    QAccessibleValueInterface,
)
from PySide6.QtWidgets import QAccessibleWidget, QSlider, QWidget
from shiboken6 import VoidPtr, getCppPointer

from regviz.i18n import format_exact
from regviz.views.language import get_language

# Qt gives a custom widget the role `Client`, which screen readers treat as a filler.
_ROLES_BY_CLASS_NAME = {
    "PanelView": QAccessible.Role.Grouping,
    "SummaryBar": QAccessible.Role.StaticText,
    "SceneTextView": QAccessible.Role.StaticText,
}


class ValueSlider(QSlider):
    """A slider that reports the value that it controls, and not its integer position."""

    def __init__(self, get_value_at: Callable[[int], float]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        install_interface_factory()
        self.get_value_at = get_value_at  # takes a position, and must be non-decreasing
        self.reported_value = 0.0  # a typed value can lie between positions, or beyond them

    def set_reported_value(self, value: float) -> None:
        if value != self.reported_value:
            self.reported_value = value
            if QAccessible.isActive():
                QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self, float(value)))


class _SliderInterface(QAccessibleWidget, QAccessibleValueInterface):
    def __init__(self, slider: ValueSlider) -> None:
        QAccessibleWidget.__init__(self, slider, QAccessible.Role.Slider)
        QAccessibleValueInterface.__init__(self)

    @property
    def _slider(self) -> ValueSlider:
        slider = self.object()
        assert isinstance(slider, ValueSlider)
        return slider

    def interface_cast(self, interface_type: QAccessible.InterfaceType) -> int:
        if interface_type == QAccessible.InterfaceType.ValueInterface:
            # Shiboken creates one C++ object for each base class, in the order of the bases.
            return VoidPtr(getCppPointer(self)[1])  # type: ignore[return-value]
        return super().interface_cast(interface_type)

    def text(self, text_type: QAccessible.Text) -> str:
        if text_type == QAccessible.Text.Value:
            return format_exact(self._slider.reported_value, get_language())
        return super().text(text_type)

    def currentValue(self) -> float:
        return float(self._slider.reported_value)

    def minimumValue(self) -> float:
        return min(float(self._slider.get_value_at(0)), self.currentValue())

    def maximumValue(self) -> float:
        return max(float(self._slider.get_value_at(self._slider.maximum())), self.currentValue())

    def minimumStepSize(self) -> float:
        get_value_at, position = self._slider.get_value_at, self._slider.value()
        return float(get_value_at(position + 1) - get_value_at(position))

    def setCurrentValue(self, value: float) -> None:
        slider = self._slider
        positions = range(slider.maximum() + 1)
        slider.setValue(min(positions, key=lambda index: abs(slider.get_value_at(index) - value)))


@cache
def install_interface_factory() -> None:
    QAccessible.installFactory(_create_interface)


def announce_text(widget: QWidget, text: str) -> None:
    """Have a screen reader speak `text`, without moving the focus to `widget`."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def _create_interface(class_name: str, widget: QObject) -> QAccessibleInterface | None:
    if isinstance(widget, ValueSlider):
        return _SliderInterface(widget)
    if class_name in _ROLES_BY_CLASS_NAME and isinstance(widget, QWidget):
        return QAccessibleWidget(widget, _ROLES_BY_CLASS_NAME[class_name])
    return None
