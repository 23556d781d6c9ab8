"""Animate the change from one step to another. The lecture itself changes at once."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QSettings, QVariantAnimation

from regviz.analysis.fits import is_small_problem
from regviz.model.progress import CancelledError, use_progress_callback
from regviz.state.lecture import Lecture
from regviz.state.scene import Scene
from regviz.state.step_edits import get_displayed_scene
from regviz.teaching.transitions import TRANSITION_SECONDS, Transition, create_transition
from regviz.views.document import Document

_SETTINGS_KEY = "animate_steps"
_AXIS_BUDGET_SECONDS = 0.06  # CPU time for the axis limits of both steps


def is_animation_enabled() -> bool:
    return bool(QSettings().value(_SETTINGS_KEY, True, bool))


def set_animation_enabled(is_enabled: bool) -> None:
    QSettings().setValue(_SETTINGS_KEY, is_enabled)


class TransitionController(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._transition: Transition | None = None
        self._animation = QVariantAnimation(self)
        self._animation.setDuration(round(1000 * TRANSITION_SECONDS))
        self._animation.setStartValue(0.0)
        self._animation.setEndValue(1.0)
        self._animation.valueChanged.connect(self._show_frame)

    def animate_change(self, change: Callable[[Lecture], Lecture]) -> None:
        """Apply `change`, starting from the scene on screen, which may be a transition's frame."""
        document = self._document
        start, end = document.scene, get_displayed_scene(change(document.lecture))
        self._animation.stop()
        self._transition = None
        # Frames of a large problem would arrive too late to read as motion.
        if is_animation_enabled() and is_small_problem(end) and start != end:
            self._transition = _create_transition_within_budget(start, end)
            if not self._transition.is_continuous:
                document.cross_fade_requested.emit()
            document.edit_lecture(change, first_frame=self._transition.compute_scene(0))
            self._animation.start()
        else:
            document.edit_lecture(change)

    def _show_frame(self, time_fraction: float) -> None:
        if self._transition and self._document.is_in_transition and time_fraction < 1:
            self._document.show_frame(self._transition.compute_scene(time_fraction))
        else:  # finished, or interrupted by an edit
            self._animation.stop()
            self._document.end_transition()


def _create_transition_within_budget(start: Scene, end: Scene) -> Transition:
    """Without `axis_paths`, the panels keep their axes until the end, as during a drag."""
    deadline = time.thread_time() + _AXIS_BUDGET_SECONDS

    def cancel_if_over_budget(_fraction: float | None) -> None:
        if time.thread_time() > deadline:
            raise CancelledError

    try:
        with use_progress_callback(cancel_if_over_budget):
            return create_transition(start, end)
    except Exception:  # over budget, or a failure that the panel reports itself
        return Transition(start, end)
