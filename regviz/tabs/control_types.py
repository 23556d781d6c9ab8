"""The kinds of control that a tab can list. Each reads a scene and edits it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from regviz.i18n import Language, Text
from regviz.state.edits import Edit
from regviz.state.scene import Scene

Condition = Callable[[Scene], bool]


@dataclass(frozen=True, eq=False)
class Control:
    name: str  # the widget's objectName
    label: Text | Callable[[Scene], Text]
    is_visible: Condition = field(default=lambda _: True, kw_only=True)
    hint: Text | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Toggle(Control):
    get: Callable[[Scene], bool]
    set: Callable[[Scene, bool], Scene]


@dataclass(frozen=True, eq=False)
class Choice(Control):
    options: Callable[[Scene], Sequence[tuple[Hashable, Text]]]
    get: Callable[[Scene], Hashable]
    set: Callable[[Scene, Any], Scene]


@dataclass(frozen=True, eq=False)
class Checklist(Control):
    items: Callable[[Scene], Sequence[tuple[Hashable, Text, bool]]]  # key, label, is checked
    set: Callable[[Scene, Any, bool], Scene]


@dataclass(frozen=True, eq=False)
class Slider(Control):
    """A slider with a field for the exact value. A step of None makes it logarithmic, from 0."""

    get_range: Callable[[Scene], tuple[float, float]]  # in decades if logarithmic
    step: float | None
    get: Callable[[Scene], float]
    set: Callable[[Scene, float], Scene]


@dataclass(frozen=True, eq=False)
class Field(Control):
    get: Callable[[Scene, Language], str]
    set: Callable[[Scene, str], Scene]


@dataclass(frozen=True, eq=False)
class Button(Control):
    edit: Edit
    is_slow: bool = False  # the edit fits models, so on large data it runs with a progress dialog


@dataclass(frozen=True, eq=False)
class ControlGroup(Control):
    """A collapsible group of controls."""

    controls: tuple[Control, ...]
