"""The underfitting and overfitting verdicts, on data with a known true curve."""

import pytest

from regviz.i18n import translate_text
from regviz.state import edits
from regviz.state.presets import create_preset_scene, regenerate_sample
from regviz.tabs.overfitting import describe_fit
from tests.support.panel_content import create_tab_scene


@pytest.mark.parametrize(
    ("degree", "verdict"), [(1, "Underfitting"), (3, "About right"), (9, "Overfitting")]
)
def test_verdict_matches_the_degree(degree, verdict):
    assert translate_text(
        describe_fit(create_tab_scene("ten-points", "overfitting", degree=degree)), "en"
    ).startswith(verdict)


def test_underfitting_verdict_agrees_with_the_true_bias():
    """Degrees 0 to 2 have a squared bias of at least 75σ²; degrees 5 to 8 have under σ²/10."""
    for seed in range(30):
        scene = regenerate_sample(create_preset_scene("ten-points"), seed=seed, noise=0.05)
        scene = edits.with_data(scene, population=None)  # forces leave-one-out validation
        underfitting_degrees = {
            degree
            for degree in (0, 1, 2, 5, 6, 7, 8)
            if "Underfitting" in translate_text(describe_fit(edits.set_degree(scene, degree)), "en")
        }
        assert underfitting_degrees == {0, 1, 2}, f"seed {seed}"
