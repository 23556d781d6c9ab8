"""Cross-validation errors of scenes."""

import numpy as np
import pytest

from regviz.analysis import cross_validation
from regviz.model.penalty import Penalty
from regviz.state import edits
from tests.support.panel_content import create_tab_scene


@pytest.mark.parametrize(("preset", "expected_family"), [("sparse", "lasso"), ("dense", "ridge")])
def test_cv_prefers_lasso_on_sparse_data_and_ridge_on_dense_data(preset, expected_family):
    min_errors = {
        kind: cross_validation.get_current_tuning(
            create_tab_scene(preset, "cv"), Penalty(kind).family
        ).scores.mean.min()
        for kind in ("ridge", "lasso")
    }
    assert min(min_errors, key=min_errors.get) == expected_family


def test_time_ordered_splits_train_only_on_earlier_rows():
    scene = edits.with_cv(
        create_tab_scene("ten-points", "cv", degree=1), scheme="time-ordered", k=4
    )
    x, y = scene.data.inputs[:, 0], scene.data.y
    errors = [
        np.mean((np.polyval(np.polyfit(x[:i], y[:i], 1), x[i : i + 2]) - y[i : i + 2]) ** 2)
        for i in (2, 4, 6, 8)
    ]
    assert cross_validation.compute_cv_error(scene) == pytest.approx(np.mean(errors))
