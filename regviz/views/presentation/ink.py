"""The pen strokes of a presentation. They are separate from the lecture and are never saved."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from PySide6.QtGui import QPainterPath

type Strokes = tuple[QPainterPath, ...]  # in fractions of the window's width and height


@dataclass
class InkPage:
    strokes: Strokes = ()
    _undo_stack: list[Strokes] = field(default_factory=list)

    def commit(self, strokes: Strokes) -> None:
        """Replace the strokes, as one undo step."""
        if strokes != self.strokes:
            self._undo_stack.append(self.strokes)
            self.strokes = strokes

    def undo(self) -> None:
        if self._undo_stack:
            self.strokes = self._undo_stack.pop()


type InkPages = dict[Hashable, InkPage]
