"""A saved lecture is read back exactly, and an invalid file is rejected."""

import json
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.analysis.fits import get_current_fit
from regviz.i18n import UserError
from regviz.io.lecture_file import reader
from regviz.io.lecture_file.reader import parse_lecture
from regviz.io.lecture_file.writer import iter_lecture_chunks
from regviz.state import edits, point_edits, slide_edits, step_edits
from regviz.state.dataset import create_dataset
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.state.presets import PRESETS, create_preset_scene, create_table_scene, regenerate_sample
from regviz.state.scene import Scene
from regviz.state.unsaved_changes import has_unsaved_changes
from regviz.teaching.lesson import load_lesson
from tests.support.lecture_helpers import VERSION_1_SAMPLE, VERSION_2_SAMPLE


def encode_lecture(lecture):
    return b"".join(iter_lecture_chunks(lecture))


def to_comparable(value):
    """Return a value in a form that compares by content, arrays bit for bit."""
    if is_dataclass(value):
        return {
            field.name: to_comparable(getattr(value, field.name))
            for field in fields(value)
            if field.compare
        }
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, (value + 0).tobytes()
    if isinstance(value, dict):
        return {key: to_comparable(item) for key, item in value.items()}
    return tuple(map(to_comparable, value)) if isinstance(value, tuple) else value


def create_lecture_edit(edit):
    return lambda lecture: replace(lecture, scene=edit(lecture.scene))


def create_row_edit(edit, index, *values):
    return lambda scene: (
        edit(scene, index % len(scene.data.y), *values) if len(scene.data.y) else scene
    )


def build_partials(edit, **values):
    return st.builds(partial(partial, edit), **values)


numbers, magnitudes, indices = st.floats(-1e100, 1e100), st.floats(0, 1e100), st.integers(0, 30)
scene_edits = st.one_of(
    st.sampled_from(list(PRESETS)).map(lambda name: lambda _: create_preset_scene(name)),
    build_partials(point_edits.add_point, x=numbers, y=numbers),
    st.builds(create_row_edit, st.just(point_edits.move_point), indices, numbers, numbers),
    st.builds(
        create_row_edit,
        st.sampled_from([point_edits.delete_point, point_edits.toggle_held_out]),
        indices,
    ),
    build_partials(point_edits.hold_out_fraction, fraction=st.floats(0, 1)),
    build_partials(point_edits.change_unit, factor=st.sampled_from([1000.0, 0.001])),
    build_partials(point_edits.shift_y, amount=st.floats(-100, 100)),
    build_partials(
        regenerate_sample, seed=indices, size=st.integers(1, 50), noise=st.floats(0, 1000)
    ),
    build_partials(
        edits.open_tab, tab=st.sampled_from(["overfitting", "ridge", "svd", "lasso", "cv"])
    ),
    build_partials(edits.set_degree, degree=indices),
    build_partials(edits.set_lambda, lam=magnitudes),
    build_partials(edits.set_lambda2, lam=magnitudes),
    build_partials(edits.set_center, center=numbers),
    build_partials(edits.set_scale, scale=magnitudes),
    build_partials(edits.set_fold_count, k=indices),
    build_partials(edits.set_probes, probes=st.tuples(numbers, numbers)),
    build_partials(
        edits.set_zoom,
        panel=st.just("data"),
        limits=st.tuples(st.just(0.0), magnitudes, numbers, numbers),
    ),
    st.sampled_from([point_edits.duplicate_column, edits.pin_curve, edits.reshuffle_folds]),
)
scene_texts = st.builds(SceneText, *[st.text(max_size=20)] * 5)
lecture_edits = st.one_of(
    scene_edits.map(create_lecture_edit),
    st.sampled_from(
        [
            slide_edits.capture_slide,
            slide_edits.capture_slide,
            slide_edits.store_screen,
            slide_edits.duplicate_slide,
            slide_edits.delete_slide,
            step_edits.capture_step,
            step_edits.capture_step,
            step_edits.delete_step,
        ]
    ),
    build_partials(step_edits.move_step, target_index=st.integers(0, 3)),
    build_partials(step_edits.go_to_step, step_index=st.integers(0, 3)),
    build_partials(step_edits.set_step_text, language=st.just("vi"), text=st.text(max_size=9)),
    build_partials(slide_edits.move_slide, target_index=st.integers(0, 3)),
    build_partials(slide_edits.go_to_slide, index=st.integers(0, 3)),
    build_partials(
        slide_edits.set_slide_text, language=st.sampled_from(["vi", "en"]), text=scene_texts
    ),
)


@settings(max_examples=250)
@given(st.lists(lecture_edits, min_size=5, max_size=25))
def test_any_sequence_of_edits_round_trips(steps):
    lecture = slide_edits.capture_slide(Lecture(create_preset_scene("ten-points")))
    for step in steps:
        try:
            lecture = step(lecture)
        except UserError:
            continue
    reopened = parse_lecture(encode_lecture(lecture))
    assert to_comparable(reopened) == to_comparable(step_edits.go_to_step(lecture, 0))
    assert encode_lecture(reopened) == encode_lecture(lecture)


def test_lesson_round_trips():
    lecture = Lecture(load_lesson()[3].scene, load_lesson(), 3)
    assert to_comparable(parse_lecture(encode_lecture(lecture))) == to_comparable(lecture)


def test_the_version_1_sample_keeps_its_meaning():
    lecture = parse_lecture(VERSION_1_SAMPLE.read_bytes())
    ridge, all_settings = lecture.slides[0].scene, lecture.slides[1].scene
    assert get_current_fit(ridge).coefficients == pytest.approx([4.8 / 40])
    assert lecture.slides[0].get_text("vi").title == "Bốn căn hộ"
    assert all_settings.data.held_out.y.tolist() == [-2.5]
    assert all_settings.data.population.compute_signal(np.array([[1000.0, 1.0]])) == pytest.approx(
        [2.0]
    )


def test_version_2_sample_has_a_non_default_value_for_every_state_field():
    all_fields, non_default_fields = set(), set()

    def collect_fields(value):
        if is_dataclass(value):
            for field in (item for item in fields(value) if item.compare):
                field_value, name = getattr(value, field.name), (type(value), field.name)
                default = (
                    field.default if field.default_factory is MISSING else field.default_factory()
                )
                all_fields.add(name)
                if default is MISSING or field_value != default:
                    non_default_fields.add(name)
                collect_fields(field_value)
        elif isinstance(value, tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                collect_fields(item)

    collect_fields(parse_lecture(VERSION_2_SAMPLE.read_bytes()))
    unserialized_fields = {(Lecture, "step_index"), (Scene, "previous_scene")}
    assert all_fields - non_default_fields == unserialized_fields


def test_revealed_line_count_round_trips():
    scene = edits.with_view(create_preset_scene("apartments"), revealed_line_count=0)
    content = encode_lecture(Lecture(scene))
    assert json.loads(content)["screen"]["view"]["calculation_lines"] == 0
    assert parse_lecture(content).scene.view.revealed_line_count == 0


def test_hyperparameters_and_tab_models_round_trip_and_are_validated():
    settings = {"hyperparameters": {"components": 3.0}, "tab_models": {"svd": "ridge"}}
    scene = replace(create_preset_scene("cars"), **settings)
    content = encode_lecture(Lecture(scene))
    reopened = parse_lecture(content).scene
    assert {name: getattr(reopened, name) for name in settings} == settings
    with pytest.raises(UserError, match=r"models\.svd"):
        parse_lecture(content.replace(b'"ridge"', b'"lasso"'))


def test_scenes_that_share_their_points_store_them_once():
    scenes = [
        create_preset_scene("cars"),
        create_preset_scene("cars"),
        edits.reshuffle_folds(create_preset_scene("cars")),
    ]
    document = json.loads(encode_lecture(Lecture(scenes[0], tuple(map(Slide, scenes)), 0)))
    assert (len(document["tables"]), len(document["datasets"])) == (1, 2)


def test_long_table_is_written_in_small_chunks():
    cells = np.random.RandomState(0).standard_normal((5000, 4))
    lecture = Lecture(
        create_table_scene(create_dataset(cells[:, :3], cells[:, 3], ("a", "b", "c"), "y"))
    )
    assert max(map(len, iter_lecture_chunks(lecture))) < 60_000
    assert to_comparable(parse_lecture(encode_lecture(lecture))) == to_comparable(lecture)


SCENE, DATA = "scenes/1/scene", "datasets/1"


@pytest.mark.parametrize(
    ("json_path", "value", "expected_message"),
    [
        ("version", 3, "newer regviz"),
        ("format", "other", "not a regviz lecture"),
        ("current", 2, "current"),
        ("tables/1/0", [1.0], "tables"),
        ("tables/1/0/0", 1e101, "tables"),
        ("tables/1/0/0", None, "damaged"),
        ("tables/1/0/0", float("nan"), "damaged"),
        (f"{DATA}/table", 9, "table"),
        (f"{DATA}/names", ["a"], "names"),
        (f"{DATA}/tickets/0", 77, "tickets"),
        (f"{DATA}/scale", 0, "scale"),
        (f"{DATA}/preset", "unheard-of", "preset"),
        (f"{DATA}/unit_factors", [1], "unit_factors"),
        (f"{DATA}/population/columns", [0, 2], "columns"),
        (f"{DATA}/population/units", [0, 1], "units"),
        (f"{DATA}/population/size", 10**9, "size"),
        (f"{DATA}/population/correlation", 1.5, "correlation"),
        (f"{SCENE}/dataset", 9, "dataset"),
        (f"{SCENE}/degree", 3, "degree"),
        (f"{SCENE}/ridge_lambda", -1, "ridge_lambda"),
        (f"{SCENE}/overlays/pins/0/degree", 3, "pins"),
        (f"{SCENE}/cv/k", 1, "cv.k"),
        (f"{SCENE}/demos/resamples", 10**6, "resamples"),
        (f"{SCENE}/view/tab", "other", "view.tab"),
        (f"{SCENE}/view/feature", 2, "feature"),
        (f"{SCENE}/view/selected", 6, "selected"),
        (f"{SCENE}/view/pair", [-1, 0], "pair"),
        (f"{SCENE}/view/zooms", {"cv/data": [1, 1, 0, 1]}, "zooms"),
        ("scenes/0/words/en/text", "x" * 5001, "words"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_value_is_rejected_with_its_key(json_path, value, expected_message):
    parent = document = json.loads(VERSION_1_SAMPLE.read_bytes())
    *path, last_key = (int(key) if key.isdigit() else key for key in json_path.split("/"))
    for key in path:
        parent = parent[key]
    parent[last_key] = value
    with pytest.raises(UserError, match=expected_message):
        parse_lecture(json.dumps(document).encode())


def test_truncated_file_is_rejected():
    text = VERSION_1_SAMPLE.read_bytes().rstrip()
    for length in range(0, len(text), 7):
        with pytest.raises(UserError, match="damaged"):
            parse_lecture(text[:length])


@pytest.mark.parametrize(
    "text", [b"\xff\xfe{}", b'{"x":' + b"[" * 100_000, b'{"format":"\xc3"}'], ids=len
)
def test_invalid_encoding_and_deep_nesting_are_rejected(text):
    with pytest.raises(UserError, match="damaged"):
        parse_lecture(text)


def test_too_many_values_are_refused_before_they_are_parsed():
    with pytest.raises(UserError, match="12 million values"):
        parse_lecture(b"[" + b"0," * (reader.MAX_VALUES + 1))


def test_only_points_and_scenes_count_as_unsaved():
    saved = Lecture(create_preset_scene("apartments"))
    unedited_scenes = [
        *map(create_preset_scene, PRESETS),
        regenerate_sample(create_preset_scene("sparse"), seed=77),
    ]
    for scene in (*unedited_scenes, edits.reshuffle_folds(edits.set_lambda(saved.scene, 3))):
        assert not has_unsaved_changes(Lecture(scene), saved)
    assert has_unsaved_changes(slide_edits.capture_slide(saved), saved)
    for name in ("apartments", "ten-points"):
        for edit in (point_edits.delete_point, point_edits.toggle_held_out):
            assert has_unsaved_changes(Lecture(edit(create_preset_scene(name), 0)), saved)
    drawn = Lecture(point_edits.add_point(create_preset_scene("blank"), 1, 2))
    assert has_unsaved_changes(drawn, saved)
    assert not has_unsaved_changes(Lecture(edits.reshuffle_folds(drawn.scene)), drawn)


def test_posterior_ball_and_leakage_settings_round_trip():
    scene = edits.with_simulation(
        edits.with_overlays(create_preset_scene("apartments"), posterior=True),
        assumed_noise_sd=0.1,
        norm_exponent=0.5,
        leakage_feature_count=3,
    )
    reopened = parse_lecture(encode_lecture(Lecture(scene))).scene
    assert (reopened.overlays, reopened.simulation) == (scene.overlays, scene.simulation)
