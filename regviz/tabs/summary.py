"""The content of the summary bar: the objective, the metrics and the verdict."""

import numpy as np

from regviz.analysis.unavailable import BINARY_TARGET_MESSAGE, UNAVAILABLE_ERRORS, create_notice
from regviz.figures.content import Summary
from regviz.state.scene import Scene
from regviz.tabs.registry import TABS


def get_formula_name(scene: Scene) -> str:
    return TABS[scene.view.tab].get_formula_name(scene)


def build_summary(scene: Scene) -> Summary:
    formula_name = get_formula_name(scene)
    try:
        with np.errstate(all="ignore"):
            metrics, verdict = TABS[scene.view.tab].summarize(scene)
    except UNAVAILABLE_ERRORS as error:
        return Summary(formula_name, (), create_notice(error).message)
    if scene.data.has_binary_target:
        verdict = BINARY_TARGET_MESSAGE
    return Summary(formula_name, tuple(metrics), verdict)
