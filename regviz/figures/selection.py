"""The percentage of resamples in which each feature has a nonzero coefficient."""

import numpy as np

from regviz.analysis.fits import get_current_fit, get_true_coefficients, require_variation
from regviz.analysis.resampling import describe_resampling, fit_resamples
from regviz.figures.coefficients import create_feature_axis
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Label, Mark, Rectangles, Scatter
from regviz.i18n import Text, create_formula, create_message, join_messages
from regviz.model.penalty import Penalty
from regviz.state.scene import Scene

_MAX_LABELED_BAR_COUNT = 12


def build_selection_figure(scene: Scene) -> Figure:
    require_variation(scene)
    lam, positions = scene.lasso_lambda, np.arange(scene.degree)
    l2 = scene.lambda2 or lam / 2
    lasso_percentages, elastic_net_percentages = (
        100
        * np.mean(fit_resamples(scene, Penalty("lasso", lam, lambda2)).coefficients != 0, axis=0)
        for lambda2 in (0.0, l2)
    )
    marks: list[Mark] = [
        Rectangles(
            positions - 0.32, 0, positions + 0.32, lasso_percentages, tuple(positions.tolist())
        ),
        Scatter(positions, elastic_net_percentages, "ink", 9, hollow=True),
    ]
    if scene.degree <= _MAX_LABELED_BAR_COUNT:
        marks += [
            Label(position, percentage, create_formula("{value:.0}%", value=percentage), "ink")
            for position, percentage in zip(positions, lasso_percentages, strict=True)
            if percentage
        ]
    notes: list[Text] = [
        create_message("Bars: lasso · ○ elastic net, λ₂ = {l2:3}", l2=l2),
        describe_resampling(scene),
    ]
    if (
        true_values := get_true_coefficients(scene.data, get_current_fit(scene).design)
    ) is not None and true_values.any():
        marks.append(
            Scatter(
                positions[true_values != 0],
                np.full(np.count_nonzero(true_values), 110),
                "truth",
                9,
                "diamond",
                is_symbolic=True,
            )
        )
        notes.append(create_message("◆ truly matters"))
    return Figure(
        create_feature_axis(scene),
        Axis(create_message("Selected (%)"), -5, 117),
        marks,
        subtitle=join_messages(" · ", notes),
        caption=create_message(
            "Among near-copies, noise decides which one the lasso keeps. The elastic net "
            "tends to keep the group."
        ),
    )
