"""The random window test's invariant: no user data disappears without a prompt or an undo step."""

from contextlib import contextmanager
from unittest.mock import patch

from regviz.io.lecture_file.files import read_lecture
from regviz.state.presets import create_preset_scene
from regviz.state.slide_edits import get_current_step
from regviz.views.language import tr


def get_user_points(*lectures):
    """Return a key for each set of points in `lectures` that no preset can regenerate."""
    keys = set()
    for data in {data for lecture in lectures for data in lecture.datasets}:
        key = data.inputs.tobytes(), data.y.tobytes()
        if data.population:
            inputs, y = data.population.draw_training_rows()
        else:
            preset_data = create_preset_scene(data.preset).data
            inputs, y = preset_data.inputs, preset_data.y
        if len(data.y) and key != (inputs.tobytes(), y.tobytes()):
            keys.add(key)
    return keys


class DataLossChecker:
    def __init__(self, window):
        self._window = window
        self._previous_points, self._file_points = set(), set()
        self._was_prompted = False

    @contextmanager
    def discard_on_prompt(self, path):
        """Answer each prompt with its destructive button, then read the points in `path`."""
        with (
            patch("regviz.views.lecture.file_controller.ask_question", return_value=False) as ask,
            patch("regviz.views.lecture.file_controller.ask_to_rename", ask),
        ):
            yield
        self._was_prompted = ask.called
        assert all(path.name in tr(call.args[1]) for call in ask.call_args_list)
        self._file_points = get_user_points(read_lecture(path))

    def check(self):
        document = self._window.document
        if document.gesture_owner is not None:
            return  # the undo step is recorded when the gesture ends
        points = get_user_points(document.lecture)
        if (removed := self._previous_points - points - self._file_points) and (
            not self._was_prompted
        ):
            steps = document.history._undo_steps + document.history._redo_steps
            states = [lecture for step in steps for lecture in (step.before, step.after)]
            assert removed <= get_user_points(*states), "points were removed without an undo step"
        if get_user_points(document.persistent_lecture) - self._file_points:
            assert self._window.isWindowModified(), "closing would not prompt for unsaved points"
        if document.lecture.current_index is not None and not document.is_presenting:
            slide_data = get_current_step(document.lecture).scene.data
            assert slide_data is document.scene.data, "navigation would discard an edit"
        self._previous_points, self._was_prompted = points, False
