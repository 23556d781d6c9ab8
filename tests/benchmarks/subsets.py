"""Best subset of every size beside R's leaps, and the frames of the panels that search subsets."""

import numpy as np

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.subsets import BestSubsetFamily
from regviz.state import edits
from regviz.state.presets import create_preset_scene
from regviz.tabs.registry import toggle_panel
from tests.benchmarks import harness
from tests.benchmarks.fitting import has_r_package, measure_min_seconds, measure_r_script
from tests.benchmarks.frames import time_drag_frames
from tests.benchmarks.report import print_heading, print_row

LEAPS_DEFINITIONS = """
suppressMessages(library(leaps))
y <- data[, 1]; x <- data[, -1]; colnames(x) <- paste0("x", 1:ncol(x))
run <- function() { fit <- regsubsets(x, y, nvmax = ncol(x)); coef(fit, 1:ncol(x)); fit }
summarize <- function(fit) summary(fit)$rss
"""
# Rows, features, and how many features affect y. Noise is the hardest case to prune.
SEARCH_CASES = ((80, 12, 3), (400, 20, 5), (400, 20, 20), (40, 20, 0), (10_000, 20, 5))
# Preset, tab, panel and model.
FRAME_CASES = (
    ("ten-points", "svd", "filters", "ridge"),
    ("ten-points", "svd", "filters", "gradient-descent"),
    ("ten-points", "lasso", "subsets", "best-subset"),
    ("sparse", "lasso", "subsets", "best-subset"),
)


def measure_search(n, d, active_count):
    """Return the ms of regviz and leaps, and the largest relative difference of their RSS."""
    random = np.random.RandomState(0)
    inputs = random.randn(n, d) + random.randn(n, 1)
    y = inputs[:, :active_count].sum(axis=1) + 2 * random.randn(n)

    def search():
        return BestSubsetFamily().compute_path(build_design_matrix(inputs, y, Basis(d)))

    ms = 1000 * measure_min_seconds({"regviz": search})["regviz"]
    if not has_r_package("leaps"):
        return ms, None, None
    leaps_seconds, leaps_rss = measure_r_script(LEAPS_DEFINITIONS, np.column_stack([y, inputs]))
    rss = n * search().compute_training_errors(np.arange(1.0, d + 1))
    return ms, 1000 * leaps_seconds, f"{np.abs(rss / leaps_rss - 1).max():.0e}"


def main():
    columns = "Rows × features", "Active", "regviz", "leaps", "RSS differs by"
    print_heading("Best subset and its coefficients at every size, ms", *columns)
    for n, d, active_count in SEARCH_CASES:
        print_row(f"{n:,} × {d}", active_count, *measure_search(n, d, active_count))
    print_heading("Dragging a point, ms", "Preset", "Panel", "Model", "Median", "95 %")
    with harness.open_window() as driver:
        for preset, tab, panel, model_id in FRAME_CASES:
            scene = edits.set_tab_model(edits.open_tab(create_preset_scene(preset), tab), model_id)
            scene = toggle_panel(edits.set_hyperparameter(scene, 3), panel)
            driver.window.document.edit(lambda _, scene=scene: scene)
            driver.wait_until_idle()
            frames = time_drag_frames(driver.window.panel_grid, 60)
            print_row(preset, panel, model_id, *np.percentile(frames, [50, 95]).tolist())
