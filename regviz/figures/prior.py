"""The Gaussian and Laplace priors of one coefficient, and their negative logarithms."""

import math

import numpy as np

from regviz.analysis import fits, priors
from regviz.figures.content import Axis, DragHandle, Figure
from regviz.figures.marks import Band, Color, Label, Line, Mark, Scatter, Segments
from regviz.i18n import Message, Text, create_formula, create_message
from regviz.model.arrays import Vector
from regviz.model.linalg.precision import require_finite
from regviz.state.models import get_model_spec
from regviz.state.scene import Scene

_Y_MAX = 2.0
_UNIT_GRID = np.linspace(-1, 1, 241)  # includes 0, where the Laplace density has a cusp
_GAUSSIAN, _LAPLACE = create_message("Gaussian"), create_message("Laplace")


def build_prior_figure(scene: Scene) -> Figure:
    """Plot p(w)/p(0) and −ln of it. Both are dimensionless, so they share the y axis."""
    fits.require_variation(scene)
    width, noise_sd = priors.compute_prior_width(scene), priors.require_noise_sd(scene)
    is_ridge, l2 = priors.is_ridge(scene), scene.penalty.l2
    # The prior is exp(−|w|/b − w²/2τ²). An infinite b or τ removes its term.
    l2_tau = noise_sd / math.sqrt(2 * l2) if l2 else math.inf
    b, tau = (math.inf, width) if is_ridge else (width, l2_tau)
    is_flat = math.isinf(min(b, tau))
    half_range = _round_up_axis_limit(
        3 * (fits.get_current_fit(scene).norm or noise_sd) if is_flat else 3 * min(b, tau)
    )
    w, color = half_range * _UNIT_GRID, get_model_spec(scene.penalty).color
    penalty = _compute_penalty(w, b, tau)
    marks: list[Mark] = [
        Band(w, 0 * w, np.exp(-penalty), color),
        Line(w, np.exp(-penalty), color, 2.6),
        Line(w, penalty, color, 2.0, "dash"),
    ]
    if is_flat:
        marks += [
            Label(0.0, 1.0, create_message("flat prior"), color),
            Label(0.0, 0.0, create_message("no penalty"), color),
        ]
    else:
        name = _GAUSSIAN if is_ridge else create_message("Laplace × Gaussian") if l2 else _LAPLACE
        formula = "w²" if is_ridge else "λ₁|w| + λ₂w²" if l2 else "|w|"
        marks += [
            Label(0.0, 1.0, name, color, "over", essential=True),
            _create_penalty_label(w, penalty, formula, color),
        ]
        if not l2:
            marks = _build_other_prior_marks(w, width, is_ridge) + marks
    handles = []
    if width <= half_range:
        height = float(np.exp(-_compute_penalty(np.array(width), b, tau)))
        handles = [DragHandle(x, height, _drag_width) for x in (-width, width)]
        marks += [
            Segments(-width, height, width, height, "cursor", 1.2),
            Scatter([-width, width], [height, height], "cursor", 10, is_symbolic=True),
            Label([width, -width], [height, height], "τ" if is_ridge else "b", "cursor", "right"),
        ]
    return Figure(
        Axis(create_message("A coefficient w"), -half_range, half_range),
        Axis(create_message("p(w)/p(0), and its −ln"), -0.04 * _Y_MAX, _Y_MAX),
        marks,
        subtitle=_describe_lambda(scene, width, noise_sd),
        caption=create_message(
            "The penalty (dashed) is −ln of the prior. A narrower prior is a larger λ."
        ),
        hint=create_message("Drag the width"),
        handles=handles,
        scrub=_drag_width,
    )


def _compute_penalty(w: Vector, b: float, tau: float) -> Vector:
    return require_finite(np.abs(w) / b + (w / tau) ** 2 / 2)


def _round_up_axis_limit(value: float) -> float:
    """Round up to 1, 2 or 5 times a power of 10, so that the axis does not follow every λ."""
    decade = 10 ** np.floor(np.log10(value))
    return float(decade * next((step for step in (1, 2, 5) if value <= step * decade), 10))


def _create_penalty_label(w: Vector, penalty: Vector, formula: str, color: Color) -> Label:
    heights = np.array([1.7, 1.45, 1.2])
    x = np.interp(heights, penalty[w >= 0], w[w >= 0])
    text = create_message("penalty ∝ {formula}", formula=formula)
    return Label(np.append(x, -x), np.tile(heights, 2), text, color, "right")


def _build_other_prior_marks(w: Vector, width: float, is_ridge: bool) -> list[Mark]:
    """Return the other tab's prior at the same variance, 2b² = τ²."""
    b, tau = (width / math.sqrt(2), math.inf) if is_ridge else (math.inf, width * math.sqrt(2))
    color, name = ("lasso", _LAPLACE) if is_ridge else ("ridge", _GAUSSIAN)
    penalty, anchors = _compute_penalty(w, b, tau), -width * np.array([2.2, 2.6, 1.8, -2.2, -2.6])
    return [
        Line(w, np.exp(-penalty), color, 1.2, alpha=0.7),
        Label(anchors, np.exp(-_compute_penalty(anchors, b, tau)), name, color),
    ]


def _describe_lambda(scene: Scene, width: float, noise_sd: float) -> Message:
    name: Text = "λ₁" if scene.penalty.l2 else "λ"
    return create_formula(
        "σ = {sigma:3} · τ = {width:3} · {name} = σ²/τ² = {lam:3}"
        if priors.is_ridge(scene)
        else "σ = {sigma:3} · b = {width:3} · {name} = σ²/b = {lam:3}",
        sigma=noise_sd,
        width=width,
        name=name,
        lam=scene.penalty.lam,
    )


def _drag_width(scene: Scene, x: float, _y: float) -> Scene:
    return priors.set_prior_width(scene, abs(x)) if x else scene
