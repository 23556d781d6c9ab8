"""Choosing columns after import gives the data that importing with those columns gives."""

import json
import random

import numpy as np
import pytest

from regviz.i18n import UserError, translate_text
from regviz.io.lecture_file.reader import parse_lecture
from regviz.io.lecture_file.writer import iter_lecture_chunks
from regviz.io.tables.full_dataset import build_full_dataset
from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import select_data
from regviz.state import point_edits
from regviz.state.column_edits import list_table_columns, set_features_used, set_target
from regviz.state.edits import with_view
from regviz.state.lecture import Lecture, Slide
from regviz.state.presets import create_preset_scene, create_table_scene, switch_dataset
from regviz.teaching.student_copy import create_student_copy
from tests.io.tables.helpers import read_table

TEXT = """id,name,a,zone,b,y,train
901,An,1,east,,5,T
902,Ba,2,west,20,7,T
903,Ca,3,east,35,,T
904,Da,4,west,41,12,F
905,Em,5,east,58,11,T
906,Gi,,west,60,19,T
907,Ha,7,west,77,23,T
"""
A, ZONE, B, Y = range(4)


def import_scene(target="y", features=("a", "zone", "b")):
    table = read_table(TEXT)
    columns = {column.name: column for column in table.columns}
    roles = infer_roles(table, columns[target], [columns[name] for name in features])
    selection = select_data(table, roles)
    data = build_full_dataset(selection, "table.csv")
    assert summarize_data(data) == summarize_data(selection.build_dataset())
    return create_table_scene(data)


def summarize_data(data):
    return data.names, data.target, data.inputs.tolist(), data.y.tolist(), data.in_training.tolist()


def encode_lecture(lecture):
    return b"".join(iter_lecture_chunks(lecture))


def save_and_open(scene):
    return parse_lecture(encode_lecture(Lecture(scene))).scene


def test_columns_are_listed_in_table_order_without_identifiers():
    columns = list_table_columns(import_scene("a", ["y"]).data)
    assert [translate_text(c.label, "en") for c in columns] == ["a", "zone: west", "b", "y"]
    assert [(c.is_target, c.is_feature) for c in columns[::3]] == [(True, False), (False, True)]


@pytest.mark.parametrize("reopen", [lambda scene: scene, save_and_open])
def test_column_edits_match_new_import(reopen):
    scene = set_features_used(reopen(import_scene()), [B], False)
    assert summarize_data(scene.data) == summarize_data(import_scene("y", ["a", "zone"]).data)
    scene = set_target(reopen(scene), B)
    assert summarize_data(scene.data) == summarize_data(import_scene("b", ["a", "zone"]).data)
    scene = set_features_used(reopen(scene), [ZONE], False)
    assert (scene.degree, scene.data.is_polynomial) == (1, True)
    scene = set_target(reopen(scene), A)
    assert summarize_data(scene.data) == summarize_data(import_scene("a", ["b"]).data)


def test_point_edits_apply_to_rows_that_return():
    scene = point_edits.delete_point(import_scene(), 0)
    scene = point_edits.shift_y(point_edits.change_unit(scene, 1000), 100)
    scene = point_edits.move_point(scene, 0, 4500, 0)
    data = set_features_used(scene, [B], False).data
    assert data.inputs[:, 0].tolist() == [1000, 4500, 5000, 7000]
    assert data.y.tolist() == [105, 0, 111, 123]


def test_random_edits_always_round_trip():
    rng, scene = random.Random(0), import_scene()
    edits = [
        lambda: set_features_used(scene, [rng.randrange(4)], rng.random() < 0.6),
        lambda: set_target(scene, rng.randrange(4)),
        lambda: point_edits.add_point(scene, rng.random(), rng.random()),
        lambda: point_edits.delete_point(scene, rng.randrange(len(scene.data.y))),
        lambda: point_edits.change_unit(scene, rng.choice([1000, 0.001])),
        lambda: point_edits.duplicate_column(scene),
    ]
    for _ in range(300):
        scene = scene if len(scene.data.y) > 1 and len(scene.data.names) < 6 else import_scene()
        try:
            scene = rng.choices(edits, [6, 3, 2, 2, 1, 1])[0]()
        except UserError:
            continue
        assert scene.data.unused is not None
        assert encode_lecture(Lecture(save_and_open(scene))) == encode_lecture(Lecture(scene))


def test_last_feature_cannot_be_removed():
    with pytest.raises(UserError, match="at least one feature"):
        set_features_used(import_scene("y", ["a"]), [A], False)


def test_preset_columns_can_be_removed_and_restored():
    scene = with_view(create_preset_scene("diabetes"), feature=2)
    reduced = set_features_used(scene, [0], False)
    assert reduced.data.names[reduced.view.feature] == "bmi"
    restored = set_features_used(reduced, [0], True).data
    assert summarize_data(restored) == summarize_data(scene.data)
    assert np.array_equal(restored.fold_keys, scene.data.fold_keys)


def test_indicator_points_stay_at_0_or_1():
    scene = with_view(import_scene(), feature=1)
    moved = point_edits.move_point(scene, 0, 0.3, 99).data
    assert (moved.inputs[0, 1], moved.y[0]) == (1, 99)
    assert point_edits.add_point(scene, 0.8, 5).data.inputs[-1, 1] == 1
    assert point_edits.add_point(import_scene(), 0.8, 5).data.inputs[-1, :2].tolist() == [0.8, 0]


def test_data_view_is_saved():
    assert (
        save_and_open(with_view(import_scene(), data_view="residuals")).view.data_view
        == "residuals"
    )


def test_student_copy_omits_unused_data():
    scene = import_scene("y", ["a"])
    lecture = Lecture(scene, (Slide(scene, {}),), 0)
    assert b"zone" in encode_lecture(lecture)
    assert b"zone" not in encode_lecture(create_student_copy(lecture, include_answers=True))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("positions", [0, 0, 1, 2]),
        ("positions", [0, 1, 2]),
        ("values", [[1.0]]),
        ("values", []),
        ("incomplete_rows", [[1.0], [2.0]]),
        ("incomplete_offsets", [3, 1]),
        ("incomplete_offsets", [1, 99]),
        ("incomplete_held_out", []),
    ],
)
def test_invalid_unused_data_is_rejected(key, value):
    content = json.loads(encode_lecture(Lecture(import_scene("y", ["a"]))))
    content["unused"][0][key] = value
    with pytest.raises(UserError, match=r"unused.*expected"):
        parse_lecture(json.dumps(content).encode())


def test_default_plotted_feature_is_not_an_indicator():
    imported = import_scene(features=("zone", "b"))
    switched = switch_dataset(create_preset_scene("apartments"), imported)
    edited = set_features_used(import_scene(), [A], False)
    for scene in (imported, switched, edited):
        assert scene.data.is_indicator(0)
        assert scene.data.names[scene.view.feature] == "b"
