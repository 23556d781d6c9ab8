"""The random window test's rules for steps, transitions, presenting and exercises."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from PySide6.QtCore import QEvent, QPoint, QPointF
from PySide6.QtWidgets import QApplication

from regviz.state import edits
from regviz.state.presets import PRESETS, create_preset_scene, switch_dataset
from regviz.tabs.registry import TABS
from regviz.teaching.exercises.registry import EXERCISES
from regviz.teaching.transitions import create_transition
from regviz.views.lecture.transition_controller import set_animation_enabled
from tests.support.exercise_driver import ExerciseDriver
from tests.support.hidden_content_invariant import (
    add_hidden_step,
    assert_nothing_hidden_is_shown,
    write_hidden_text,
)
from tests.support.lecture_helpers import press_keys, wait_until_worker_idle
from tests.support.presentation_input import drag_mouse
from tests.support.window_driver import CONTROL, LEFT, send_mouse_event

PRESENTATION_KEYS = [
    *("Right", "Right", "Left", "Home", "End", "F4", "B", "R", "Ctrl+L"),
    *("+", ">", "Space", "Ctrl+Z", "Ctrl+Tab", "O"),
]
EDITING_ACTIONS = ["undo", "restore", "add-step", "delete-scene", "back"]
READ_ONLY_INTERRUPTIONS = ["language", "theme-dark", "copy-tab", "control-click", "none"]
POINTS = st.builds(QPoint, st.integers(0, 600), st.integers(0, 500))


class ClassroomRules(RuleBasedStateMachine):
    """The subclass creates `window` and `driver`."""

    @rule()
    def add_question(self):
        write_hidden_text(self.window)

    @rule(degree=st.integers(0, 9))
    def add_step(self, degree):
        add_hidden_step(self.window, degree)

    @rule(preset=st.none() | st.sampled_from(list(PRESETS)), tab=st.sampled_from(list(TABS)))
    def add_step_with_other_panels(self, preset, tab):
        add_hidden_step(self.window, 2)
        if preset:
            other = create_preset_scene(preset)
            self.window.document.edit(lambda scene: switch_dataset(scene, other))
        self.window.document.edit(lambda scene: edits.open_tab(scene, tab))

    @precondition(lambda self: self.window.navigator.step_count > 1)
    @rule(
        time_fraction=st.sampled_from([0.1, 0.5, 0.9]),
        interruption=st.sampled_from(EDITING_ACTIONS + READ_ONLY_INTERRUPTIONS),
    )
    def interrupt_transition(self, time_fraction, interruption):
        """Show a chosen frame, since a timer would make the run depend on the CPU load."""
        document, navigator = self.window.document, self.window.navigator
        start = document.scene
        set_animation_enabled(True)
        (navigator.go_forward if navigator.has_next_step else navigator.go_back)()
        set_animation_enabled(False)
        lecture = document.lecture
        if document.is_in_transition:
            document.show_frame(
                create_transition(start, lecture.scene).compute_scene(time_fraction)
            )
        if interruption == "control-click":
            viewport = self.driver.get_panel(self.driver.panels[0]).viewport()
            position = QPointF(viewport.rect().center())
            send_mouse_event(viewport, QEvent.Type.MouseButtonPress, position, LEFT, LEFT, CONTROL)
            send_mouse_event(viewport, QEvent.Type.MouseButtonRelease, position, LEFT)
        elif interruption != "none":
            self.window.action_registry.actions[interruption].trigger()
        QApplication.processEvents()
        document.end_transition()
        if interruption in READ_ONLY_INTERRUPTIONS:
            assert document.lecture == lecture, "a transition's frame was stored"

    @rule(
        keys=st.lists(st.sampled_from(PRESENTATION_KEYS), max_size=5),
        is_animated=st.booleans(),
        stroke=st.none() | st.lists(POINTS, min_size=1, max_size=3),
        overview_key=st.none() | st.sampled_from(["Left", "Right"]),
    )
    def run_presentation(self, keys, is_animated, stroke, overview_key):
        controller, document = self.window.presentation_controller, self.window.document
        document.end_gesture()
        slides = document.lecture.slides
        controller.toggle()
        screen = controller.session.presentation_window
        assert not self.window.navigator.is_revealed
        assert_nothing_hidden_is_shown(self.window)
        set_animation_enabled(is_animated)
        for key in keys:
            # On one screen, the window switcher can bring the main window to the front.
            (self.window if key == "F4" else screen).activateWindow()
            press_keys(key)
            document.end_gesture()  # during playback, the worker may never be idle
            assert_nothing_hidden_is_shown(self.window)
        set_animation_enabled(False)
        screen.activateWindow()
        if stroke:
            self._draw_and_erase(screen, stroke)
        if overview_key and slides:
            press_keys("G")
            wait_until_worker_idle()
            press_keys(overview_key, "Return")
            assert_nothing_hidden_is_shown(self.window)
        controller.toggle()
        assert_nothing_hidden_is_shown(self.window, is_window_public=True)
        assert document.lecture.slides == slides, "a temporary change was stored"

    @rule(exercise_id=st.sampled_from(list(EXERCISES)), starts_with_mistake=st.booleans())
    def solve_exercise(self, exercise_id, starts_with_mistake):
        self.window.document.end_gesture()
        lecture, student = self.window.document.lecture, ExerciseDriver(self.window)
        student.click_button(f"exercise-{exercise_id}")
        variant = student.variant
        if starts_with_mistake and variant.goal:
            student.click_button("check")
        elif starts_with_mistake:
            student.submit_answer(variant.mistakes[0].value)
        assert "calculation" not in student.views and not student.get_marks("truth")
        student.submit_answer(variant.answer)
        assert student.window.page.attempt.is_solved and "calculation" in student.views
        student.window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert self.window.document.lecture is lecture

    def _draw_and_erase(self, screen, points):
        lecture, overlay = self.window.document.lecture, screen.ink_overlay
        press_keys("P", "Shift+E")
        drag_mouse(screen, points)
        assert len(overlay.strokes) == 1
        press_keys("E")
        drag_mouse(screen, points)
        assert not overlay.strokes
        press_keys("Ctrl+Z", "Esc")
        assert len(overlay.strokes) == 1 and self.window.document.lecture is lecture
