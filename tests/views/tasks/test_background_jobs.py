"""Scheduling, progress and memory of background jobs."""

import gc
import threading
import time
import weakref

import numpy as np
import pytest
from PySide6.QtWidgets import QTabBar

from regviz.figures.content import Figure
from regviz.figures.marks import Scatter
from regviz.model.progress import CancelledError, report_progress
from regviz.state.lecture import SceneText
from regviz.teaching.positions import TextTemplate
from regviz.views.lecture.async_scene_text import AsyncSceneText
from regviz.views.tasks.worker import Job, get_worker


@pytest.fixture
def slow_job():
    """A job that occupies the panel thread at 37% until it is cancelled."""

    def run_until_cancelled():
        while True:
            report_progress(0.37)
            time.sleep(0.002)

    job = Job(run_until_cancelled, lambda _: None)
    get_worker().start(job)
    yield job
    job.cancelled = True


def test_cheap_job_finishes_before_earlier_slow_jobs(qtbot, slow_job):
    release, finished = threading.Event(), []

    def compute_until_released():
        while not release.is_set():
            report_progress()
        return "slow"

    for function in (compute_until_released, lambda: "cheap"):
        get_worker().start(Job(function, lambda job: finished.append(job.result)))
    qtbot.waitUntil(lambda: finished == ["cheap"], timeout=10_000)
    release.set()
    slow_job.cancelled = True
    qtbot.waitUntil(lambda: get_worker().is_idle, timeout=10_000)
    assert finished == ["cheap", "slow"]


@pytest.mark.parametrize("error_type", [CancelledError, ValueError])
def test_interrupted_job_frees_its_arrays_without_garbage_collection(qtbot, slow_job, error_type):
    references, finished = [], []

    def allocate_and_raise():
        array = np.zeros(1000)
        references.append(weakref.ref(array))
        raise error_type

    get_worker().start(Job(allocate_and_raise, finished.append), urgent=True)
    qtbot.waitUntil(lambda: bool(finished), timeout=10_000)
    assert not gc.isenabled() and isinstance(finished[0].error, error_type)
    assert references[0]() is None


def test_scene_text_is_not_dimmed_after_advancing_during_computation(driver, qtbot, monkeypatch):
    def fill_until_cancelled(*_arguments):
        while True:
            report_progress()

    monkeypatch.setattr(
        "regviz.views.lecture.async_scene_text.fill_placeholders", fill_until_cancelled
    )
    async_text = AsyncSceneText(driver.window)
    async_text.request_text(TextTemplate(SceneText(text="{cv_error}")), driver.scene)
    qtbot.waitUntil(lambda: async_text.is_overdue, timeout=10_000)
    async_text.request_text(TextTemplate(SceneText(text="No placeholder")), driver.scene)
    assert not async_text.is_overdue
    qtbot.waitUntil(lambda: async_text.is_current, timeout=10_000)
    assert not async_text.is_overdue


def test_points_and_progress_show_during_slow_cross_validation(driver, qtbot, monkeypatch):
    def solve_until_cancelled(*_arguments):
        while True:
            report_progress(0.37)

    driver.select_preset("sparse")
    monkeypatch.setattr("regviz.analysis.cross_validation.get_fold_fits", solve_until_cancelled)
    monkeypatch.setattr("regviz.analysis.cross_validation.get_tuning", solve_until_cancelled)
    driver.window.findChild(QTabBar, "tabs").setCurrentIndex(4)
    qtbot.waitUntil(lambda: isinstance(driver.get_content(), Figure), timeout=10_000)
    assert np.array_equal(driver.get_marks("data", Scatter, "training")[0].y, driver.scene.data.y)
    qtbot.waitUntil(lambda: "37% done" in driver.summary_text, timeout=10_000)
    assert driver.window.panel_grid.summary_bar.visible_summary.formula == "cv"
    driver.window.hide()
