"""The CV curve and the selection-bias figure."""

import numpy as np
import pytest

from regviz.figures.marks import Line
from regviz.figures.optimism import TRIAL_COUNTS, get_optimism
from regviz.model.resampling import resample_targets
from regviz.model.validation import nested_cv
from regviz.state import edits
from tests.support.panel_content import create_tab_scene, get_marks


def test_training_error_increases_with_lambda_on_the_chapter_grid():
    scene = edits.with_cv(
        create_tab_scene("sparse", "cv"), tune="ridge", grid="chapter", training_error=True
    )
    (training,) = get_marks(scene, "cv-curve", Line, "training")
    assert training.x == pytest.approx(range(-3, 4)) and (np.diff(training.y) > 0).all()


def test_nested_cv_matches_a_reference_double_loop():
    scene = create_tab_scene("noise", "cv")
    data, scores = scene.data, get_optimism(scene.data, scene.basis, 5, 2, 0)
    subsets, targets = (
        nested_cv.draw_random_subsets(20, 2, 100, 0),
        resample_targets(np.zeros(40), 1.0, 2, 0),
    )

    def compute_error(y, subset, train, test):
        x = np.column_stack([np.ones(40), data.inputs[:, subset]])
        return np.mean((x[test] @ np.linalg.lstsq(x[train], y[train])[0] - y[test]) ** 2)

    def compute_cv_error(y, subset, rows):
        return np.mean(
            [compute_error(y, subset, np.setdiff1d(rows, rows[j::5]), rows[j::5]) for j in range(5)]
        )

    order, best_scores, outer_errors = np.argsort(data.fold_keys), [], []
    for y, candidates in zip(targets, subsets[:, : TRIAL_COUNTS[3]], strict=True):
        best_scores.append(min(compute_cv_error(y, subset, order) for subset in candidates))
        for j in range(5):
            train = np.delete(order, slice(j, None, 5))
            outer_errors.append(
                compute_error(
                    y,
                    min(candidates, key=lambda subset: compute_cv_error(y, subset, train)),
                    train,
                    order[j::5],
                )
            )
    assert (scores.best_score[3], scores.nested[3]) == pytest.approx(
        (np.mean(best_scores), np.mean(outer_errors))
    )


def test_best_score_decreases_with_trial_count_while_nested_cv_matches_test_error():
    scene = create_tab_scene("noise", "cv")
    scores = get_optimism(scene.data, scene.basis, 5, scene.simulation.resample_count, 0)
    assert (np.diff(scores.best_score) < 0).all() and scores.best_score[-1] < 1  # σ² is 1
    assert scores.nested.min() > 1 and scores.nested[-1] == pytest.approx(scores.test[-1], rel=0.1)
