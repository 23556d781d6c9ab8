"""The undo history stays within its memory limit."""

import weakref
from functools import partial

import numpy as np
import pytest

from regviz.state import edits, point_edits, slide_edits
from regviz.state.dataset import create_dataset
from regviz.state.lecture import Lecture
from regviz.state.presets import create_preset_scene, create_table_scene
from regviz.views.document import Document

LIMIT_BYTES = 2_000_000


@pytest.fixture(autouse=True)
def _lower_limit(monkeypatch):
    monkeypatch.setattr("regviz.views.history.MAX_HISTORY_BYTES", LIMIT_BYTES)


def create_large_scene(seed=0):
    """Return a scene whose inputs take 160,000 bytes."""
    cells = np.random.default_rng(seed).normal(size=(2000, 11))
    return create_table_scene(create_dataset(cells[:, :10], cells[:, 10], tuple("abcdefghij"), "y"))


def undo_all(document):
    states = []
    while document.history.canUndo():
        document.undo()
        states.append(document.scene)
    return states


@pytest.mark.parametrize("has_slide", [False, True])
@pytest.mark.parametrize("held_out_fraction", [0, 0.3])
def test_retained_arrays_stay_within_the_limit(has_slide, held_out_fraction):
    drawn_scene = point_edits.add_point(create_preset_scene("blank"), 1, 2)
    document = Document(
        slide_edits.capture_slide(Lecture(drawn_scene)) if has_slide else Lecture(drawn_scene)
    )
    table = point_edits.hold_out_fraction(create_large_scene(), held_out_fraction)
    document.switch_data(table)
    references = []
    for x in range(100):
        document.edit(partial(point_edits.move_point, row=0, x=x, y=0))
        document.edit(partial(edits.set_lambda, lam=x))
        data = document.scene.data
        references += map(weakref.ref, (data.inputs, data.training.inputs, data.held_out.inputs))
    arrays = {
        id(array): array.nbytes for reference in references if (array := reference()) is not None
    }
    assert LIMIT_BYTES / 3 < sum(arrays.values()) <= LIMIT_BYTES
    states = undo_all(document)
    assert [scene.data.inputs[0, 0] for scene in states[:4]] == [99, 98, 98, 97]
    assert [scene.data for scene in states[-2:]] == [table.data, drawn_scene.data]
    while document.history.canRedo():
        document.redo()
    assert document.scene.data is data


def test_shared_arrays_are_counted_once():
    document = Document(Lecture(create_large_scene()))
    for y in range(50):
        document.edit(partial(point_edits.set_cells, row=0, values={10: y}))
    assert document.history.byte_count == 160_000 + 16_000 + 51 * (16_000 + 2000)
    assert len(undo_all(document)) == 50


def test_oldest_data_sets_are_dropped_when_nothing_can_merge():
    document = Document(Lecture(create_large_scene()))
    for seed in range(1, 30):
        document.switch_data(create_large_scene(seed))
    assert len(undo_all(document)) == LIMIT_BYTES // 194_000 - 1
    document.edit(partial(edits.set_lambda, lam=3))
    assert document.history.byte_count == 0
