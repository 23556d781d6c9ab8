"""An undo history with a memory limit. QUndoStack can limit only the number of commands."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QObject, Signal

from regviz.state.lecture import Lecture

MAX_HISTORY_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class UndoStep:
    before: Lecture
    after: Lecture
    presentation_id: int | None = None  # None if recorded outside a presentation
    is_view_change: bool = False  # consecutive view changes merge into one step

    @cached_property
    def buffer_sizes(self) -> dict[int, int]:
        """Bytes by buffer id, for the data sets that this step adds or removes."""
        return {
            id(buffer): buffer.nbytes
            for data in self.before.datasets ^ self.after.datasets
            for buffer in data.get_buffers()
        }

    @cached_property
    def byte_count(self) -> int:
        return sum(self.buffer_sizes.values())

    @cached_property
    def is_data_removal(self) -> bool:
        return not self.before.source_ids <= self.after.source_ids


class History(QObject):
    canUndoChanged = Signal(bool)
    canRedoChanged = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.byte_count = 0  # a buffer that several steps share is counted once
        self.presentation_id: int | None = None
        self._undo_steps: list[UndoStep] = []
        self._redo_steps: list[UndoStep] = []
        self._reference_counts = Counter[int]()

    def canUndo(self) -> bool:
        return self._can_pop(self._undo_steps)

    def canRedo(self) -> bool:
        return self._can_pop(self._redo_steps)

    def set_presentation(self, presentation_id: int | None) -> None:
        """Restrict undo and redo to the steps of `presentation_id`. None lifts the restriction."""
        self.presentation_id = presentation_id
        self._emit_state()

    def push(self, before: Lecture, after: Lecture, is_view_change: bool) -> None:
        steps = self._undo_steps
        can_merge = (
            is_view_change and not self._redo_steps and bool(steps) and steps[-1].is_view_change
        )
        while self._redo_steps:
            self._release(self._redo_steps.pop())
        steps.append(self._retain(UndoStep(before, after, self.presentation_id, is_view_change)))
        if can_merge:
            self._merge_with_next(len(steps) - 2)
        while self.byte_count > MAX_HISTORY_BYTES and len(steps) > 1:
            self._evict_state()
        self._emit_state()

    def undo(self) -> UndoStep | None:
        return self._move_step(self._undo_steps, self._redo_steps)

    def redo(self) -> UndoStep | None:
        return self._move_step(self._redo_steps, self._undo_steps)

    def clear(self) -> None:
        self._undo_steps, self._redo_steps, self.byte_count = [], [], 0
        self._reference_counts.clear()
        self._emit_state()

    def _can_pop(self, steps: list[UndoStep]) -> bool:
        return bool(steps) and self.presentation_id in (None, steps[-1].presentation_id)

    def _move_step(self, source: list[UndoStep], target: list[UndoStep]) -> UndoStep | None:
        if not self._can_pop(source):
            return None
        target.append(source.pop())
        self._emit_state()
        return target[-1]

    def _evict_state(self) -> None:
        """Merge the oldest large edit with its successor, or else drop the oldest step.

        Merging keeps the first state, and each state whose data set was removed, reachable.
        """
        steps = self._undo_steps
        min_bytes = self.byte_count / len(steps) / 2
        for index in range(len(steps) - 2):
            first, second = steps[index : index + 2]
            is_removal = first.is_data_removal or second.is_data_removal
            if first.byte_count >= min_bytes and not is_removal:
                self._merge_with_next(index)
                return
        self._release(steps.pop(0))

    def _merge_with_next(self, index: int) -> None:
        first, second = self._undo_steps[index : index + 2]
        self._release(first)
        self._release(second)
        self._undo_steps[index : index + 2] = [self._retain(replace(first, after=second.after))]

    def _retain(self, step: UndoStep) -> UndoStep:
        for buffer_id, size in step.buffer_sizes.items():
            self._reference_counts[buffer_id] += 1
            if self._reference_counts[buffer_id] == 1:
                self.byte_count += size
        return step

    def _release(self, step: UndoStep) -> None:
        for buffer_id, size in step.buffer_sizes.items():
            self._reference_counts[buffer_id] -= 1
            if self._reference_counts[buffer_id] == 0:
                del self._reference_counts[buffer_id]
                self.byte_count -= size

    def _emit_state(self) -> None:
        self.canUndoChanged.emit(self.canUndo())
        self.canRedoChanged.emit(self.canRedo())
