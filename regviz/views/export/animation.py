"""Export a scene's steps, or one cycle of Play, as an animated GIF. This may run on any thread."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from regviz.i18n import Language
from regviz.io.gif import Pixels, encode_gif
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.state.scene import Scene
from regviz.tabs.playback import compute_playback_scene, get_playback_period
from regviz.teaching.positions import Position, list_positions
from regviz.teaching.transitions import TRANSITION_SECONDS, create_transition
from regviz.views.export.formats import render_image
from regviz.views.export.pages import compute_page, create_page_drawing
from regviz.views.tasks.gui_thread import call_on_gui_thread
from regviz.views.tasks.progress_steps import map_with_progress, use_progress_range

GIF_SIZE = QSize(1280, 720)
_TRANSITION_FRAME_MS, _PLAYBACK_FRAME_MS = 50, 100  # a GIF counts in hundredths of a second
_MIN_STEP_MS, _MAX_STEP_MS, _READING_MS_PER_CHARACTER = 2000, 15_000, 40
_PALETTE_SAMPLE_COUNT = 4
_PALETTE_PROGRESS_FRACTION = 0.1


@dataclass(frozen=True)
class _Frame:
    position: Position
    duration_ms: int


def render_steps_gif(slide: Slide, language: Language) -> bytes:
    """Return a GIF that shows each step long enough to read, with transitions between."""
    positions = list_positions(Lecture(slide.scene, (slide,)), language)
    frames = [_create_step_frame(positions[0])]
    for start, end in pairwise(positions):
        if not end.is_text_only:
            transition = create_transition(start.scene, end.scene)
            frame_count = round(1000 * TRANSITION_SECONDS / _TRANSITION_FRAME_MS)
            for index in range(1, frame_count):
                scene = transition.compute_scene(index / frame_count)
                frames.append(_Frame(replace(end, scene=scene), _TRANSITION_FRAME_MS))
        frames.append(_create_step_frame(end))
    return _render_gif(frames, language)


def render_playback_gif(scene: Scene, language: Language, *, hides_results: bool) -> bytes:
    frame_count = max(round(1000 * get_playback_period(scene) / _PLAYBACK_FRAME_MS), 1)
    scenes = (
        compute_playback_scene(scene, scene, (index + 0.01) * _PLAYBACK_FRAME_MS / 1000)
        for index in range(frame_count)
    )
    frames = [
        _Frame(
            Position(0, 0, frame_scene, SceneText(), hides_results, is_text_only=False),
            len(list(repeats)) * _PLAYBACK_FRAME_MS,
        )
        for frame_scene, repeats in groupby(scenes)
    ]
    return _render_gif(frames, language)


def _create_step_frame(position: Position) -> _Frame:
    reading_ms = _READING_MS_PER_CHARACTER * sum(map(len, vars(position.text).values()))
    return _Frame(position, min(max(reading_ms, _MIN_STEP_MS), _MAX_STEP_MS))


def _render_gif(frames: list[_Frame], language: Language) -> bytes:
    texts = list(dict.fromkeys(frame.position.text for frame in frames))

    def render_frame(frame: _Frame) -> Pixels:
        page = compute_page(frame.position, language)
        image = call_on_gui_thread(lambda: render_image(create_page_drawing(page, GIF_SIZE, texts)))
        image.convertTo(QImage.Format.Format_RGB888)
        return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 3)

    indices = np.unique(np.linspace(0, len(frames) - 1, _PALETTE_SAMPLE_COUNT).astype(int))
    with use_progress_range(0, _PALETTE_PROGRESS_FRACTION):
        samples = list(map_with_progress(render_frame, [frames[index] for index in indices]))
    with use_progress_range(_PALETTE_PROGRESS_FRACTION, 1):
        durations_ms = [frame.duration_ms for frame in frames]
        return encode_gif(map_with_progress(render_frame, frames), durations_ms, samples)
