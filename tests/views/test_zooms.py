"""A zoom is kept until the quantities on its panel's axes change."""

from dataclasses import replace
from functools import partial

import pytest

from regviz.state import edits, point_edits
from regviz.state.presets import create_preset_scene, regenerate_sample
from regviz.tabs.registry import TABS

ZOOM_LIMITS = (0.0, 1.0, 0.0, 1.0)


def set_zoom(driver, preset, tab, panel):
    document = driver.window.document
    document.edit(
        lambda _: edits.show_panels(edits.open_tab(create_preset_scene(preset), tab), (panel,))
    )
    document.edit(partial(edits.set_zoom, panel=panel, limits=ZOOM_LIMITS))
    assert edits.get_zoom(driver.scene, panel) == ZOOM_LIMITS
    return document


@pytest.mark.parametrize(
    ("preset", "tab", "panel", "edit", "is_kept"),
    [
        ("ten-points", "cv", "cv-curve", partial(edits.set_tuned_model, tune="ridge"), False),
        ("sparse", "cv", "cv-curve", edits.reshuffle_folds, True),
        ("sparse", "cv", "cv-curve", partial(edits.set_lambda, lam=3), True),
        ("sparse", "cv", "folds", partial(edits.set_fold_count, k=10), False),
        ("sparse", "cv", "data", partial(edits.set_tuned_model, tune="ridge"), True),
        ("sparse", "ridge", "paths", partial(edits.with_view, paths_against_df=True), False),
        ("sparse", "lasso", "paths", partial(edits.with_view, paths_against_df=True), True),
        ("sparse", "ridge", "paths", partial(replace, standardize=False), False),
        ("sparse", "ridge", "geometry", partial(edits.with_view, pair=(2, 3)), False),
        ("sparse", "ridge", "geometry", partial(edits.set_degree, degree=1), False),
        ("sparse", "ridge", "geometry", partial(edits.set_degree, degree=5), True),
        ("sparse", "svd", "estimates", partial(edits.with_view, pair=(1, 0)), False),
        ("sparse", "ridge", "data", partial(edits.with_view, feature=2), False),
        ("sparse", "ridge", "data", partial(regenerate_sample, seed=99), True),
        ("sparse", "lasso", "kink", partial(edits.with_view, feature=2), False),
        ("cars", "ridge", "coefficients", partial(edits.set_scale, scale=3), False),
        ("cars", "overfitting", "errors", point_edits.duplicate_column, False),
    ],
)
def test_zoom_is_dropped_only_when_its_axes_change(driver, preset, tab, panel, edit, is_kept):
    set_zoom(driver, preset, tab, panel).edit(edit)
    assert edits.get_zoom(driver.scene, panel) == (ZOOM_LIMITS if is_kept else None)


def test_zoom_is_dropped_when_the_cv_axis_becomes_logarithmic(driver):
    document = set_zoom(driver, "ten-points", "cv", "cv-curve")
    document.edit(partial(regenerate_sample, noise=1.0))
    document.edit(partial(edits.set_zoom, panel="cv-curve", limits=ZOOM_LIMITS))
    build_curve = TABS["cv"].panels["cv-curve"].compute_content
    assert not build_curve(driver.scene).y.is_log
    document.edit(partial(regenerate_sample, noise=0.01))
    assert build_curve(driver.scene).y.is_log and not driver.scene.view.zooms


def test_undo_drops_a_zoom_that_was_made_on_another_axis(driver):
    document = set_zoom(driver, "ten-points", "cv", "cv-curve")
    document.edit(partial(edits.set_tuned_model, tune="ridge"))
    document.edit(partial(edits.set_zoom, panel="cv-curve", limits=ZOOM_LIMITS))
    document.undo()
    assert driver.scene.cv.tune == "degree" and not driver.scene.view.zooms
