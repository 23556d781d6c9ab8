"""Detect unsaved slides and points. Without slides, model and view settings do not count."""

from dataclasses import replace

import numpy as np

from regviz.caching import cache_result
from regviz.model.population import Population
from regviz.state.dataset import Dataset, Samples
from regviz.state.edits import with_data
from regviz.state.lecture import Lecture, Slide, Step
from regviz.state.presets import create_preset_scene
from regviz.state.scene import Scene
from regviz.state.slide_edits import get_current_step, has_temporary_changes, map_scenes


def has_unsaved_changes(lecture: Lecture, saved: Lecture) -> bool:
    is_lesson = any(slide.is_builtin for slide in saved.slides)
    slides = tuple(map(_ignore_lesson_edits, lecture.slides)) if is_lesson else lecture.slides
    return slides != saved.slides or has_unsaved_points(lecture, saved)


def has_unsaved_points(lecture: Lecture, saved: Lecture) -> bool:
    """Return whether the points on screen are in no slide, saved file or preset."""
    stored_datasets = {saved.scene.data, *(scene.data for scene in lecture.stored_scenes)}
    return _is_unique_user_data(lecture.scene.data, stored_datasets)


def has_replaced_points(before: Lecture, after: Lecture) -> bool:
    """Return whether another data set replaced the only copy of the user's points on screen."""
    data = before.scene.data
    is_replaced = data.source_id != after.scene.data.source_id
    return is_replaced and _is_unique_user_data(data, after.datasets)


def has_replaced_saved_data(lecture: Lecture, saved: Lecture) -> bool:
    """Return whether writing `lecture` over `saved` would erase user data that was replaced.

    Editing points is not a replacement, and neither is only deleting a slide.
    """
    source_ids, datasets = lecture.source_ids, lecture.datasets
    candidates = saved.datasets
    if source_ids <= saved.source_ids:
        slide_source_ids = {scene.data.source_id for scene in saved.stored_scenes}
        candidates = {data for data in candidates if data.source_id not in slide_source_ids}
    return any(
        data.source_id not in source_ids and _is_unique_user_data(data, datasets)
        for data in candidates
    )


def has_dropped_saved_screen(lecture: Lecture, saved: Lecture) -> bool:
    """Return whether `saved` has changes that are only on its screen, and `lecture` lost them.

    Version 1 files can have such changes. An edit copies them into a step, which keeps them.
    """
    saved_step = get_current_step(saved)
    if saved_step is None or not has_temporary_changes(saved):
        return False
    steps = [step for slide in lecture.slides for step in slide.steps]
    scenes = [lecture.scene, *(step.initial_scene or step.scene for step in steps)]
    is_retained = any(replace(scene, view=saved.scene.view) == saved.scene for scene in scenes)
    return not is_retained and saved_step in steps


def link_data_sources(saved: Lecture, recovered: Lecture) -> Lecture:
    """Give each data set of `saved` the `source_id` of its edited version in `recovered`.

    Files do not store source ids. A version has the same origin and shares a value of y.
    """

    def link_source(scene: Scene) -> Scene:
        data = scene.data
        for other in recovered.datasets:
            has_same_origin = (data.preset, data.title) == (other.preset, other.title)
            if has_same_origin and np.isin(data.y, other.y).any() and _is_user_data(other):
                return with_data(scene, source_id=other.source_id)
        return scene

    slides = tuple(map_scenes(slide, link_source) for slide in saved.slides)
    return replace(saved, scene=link_source(saved.scene), slides=slides)


def _ignore_lesson_edits(slide: Slide) -> Slide:
    return slide.with_steps(list(map(_revert_step, slide.steps))) if slide.is_builtin else slide


def _revert_step(step: Step) -> Step:
    """Revert a step's scene, unless it holds an imported table or a new drawing."""
    if step.initial_scene is None:
        return step
    data = step.scene.data
    is_replaced = data.source_id != step.initial_scene.data.source_id
    if is_replaced and data.preset in (None, "blank") and len(data.y):
        return step
    return replace(step, scene=step.initial_scene)


def _is_unique_user_data(data: Dataset, others: set[Dataset]) -> bool:
    """Return whether `data` has points that neither its preset nor any of `others` reproduces."""
    if data in others or not _is_user_data(data):
        return False
    return not any(_has_same_points(data, other) for other in others)


def _is_user_data(data: Dataset) -> bool:
    if not len(data.y):
        return False
    preset = data.preset if data.in_training.all() else None
    return not (
        preset and has_same_samples(data.training, _get_preset_samples(preset, data.population))
    )


def has_same_samples(first: Samples, second: Samples) -> bool:
    pairs = (first.y, second.y), (first.inputs, second.inputs)
    return all(one is other or np.array_equal(one, other) for one, other in pairs)


def _has_same_points(first: Dataset, second: Dataset) -> bool:
    return np.array_equal(first.in_training, second.in_training) and has_same_samples(
        Samples(first.inputs, first.y), Samples(second.inputs, second.y)
    )


@cache_result(max_entries=4)
def _get_preset_samples(preset: str, population: Population | None) -> Samples:
    return (
        Samples(*population.draw_training_rows())
        if population
        else create_preset_scene(preset).data.training
    )
