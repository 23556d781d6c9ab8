import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from regviz.analysis.cross_validation import get_current_tuning
from regviz.analysis.fits import get_current_fit
from regviz.caching import cache_result
from regviz.state.point_edits import move_point
from regviz.state.presets import create_preset_scene


def test_caches_retain_a_bounded_number_of_edited_tables(monkeypatch):
    scene = create_preset_scene("sparse")  # 8,960 bytes, and about 50,000 with a fit
    monkeypatch.setattr("regviz.caching.MAX_CACHE_BYTES", 200_000)
    references = []
    for x in range(12):
        scene = move_point(scene, 0, x, 0)
        assert get_current_fit(scene) is get_current_fit(scene)
        assert get_current_tuning(scene) is get_current_tuning(scene)
        references.append(weakref.ref(scene.data))
    assert sum(reference() is not None for reference in references) <= 4


def test_least_recently_used_entry_is_evicted():
    calls = []
    record_call = cache_result(max_entries=2)(calls.append)
    for key in "abacab":
        record_call(key)
    assert calls == list("abcb")


def test_functions_share_one_budget_and_views_count_once(monkeypatch):
    monkeypatch.setattr("regviz.caching.MAX_CACHE_BYTES", 2500)
    key, references = np.float64(0), []

    def allocate(*_keys):
        array = np.zeros(1000, dtype=np.uint8)
        references.append(weakref.ref(array))
        return array[1:], array[:-1]

    for _ in range(4):
        cache_result(max_entries=8)(allocate)(*[key] * 5)
    assert [reference() is not None for reference in references] == [False, False, True, True]


def test_concurrent_calls_return_their_own_results():
    compute_square = cache_result(max_entries=3)(lambda value: value**2)
    values = [index % 7 for index in range(3000)]
    with ThreadPoolExecutor(4) as executor:
        results = list(executor.map(compute_square, values, timeout=30))
    assert results == [value**2 for value in values]
