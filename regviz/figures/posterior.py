"""Ridge's prior, likelihood and posterior, for one coefficient or in the plane of two."""

import math

import numpy as np

from regviz.analysis import fits, priors
from regviz.figures.content import Axis, Figure
from regviz.figures.geometry import compute_ellipses, create_plane_axes, get_coefficient_plane
from regviz.figures.marks import (
    Band,
    Color,
    Label,
    Line,
    Mark,
    Polygon,
    ReferenceLine,
    Scatter,
    split_xy,
)
from regviz.i18n import Message, Text, create_formula, create_message, join_messages
from regviz.model.arrays import Matrix
from regviz.model.geometry import QuadraticLoss, compute_contours, compute_loss_slice
from regviz.state.scene import Scene

# The radii, in standard deviations, that contain 95% and 50% of a bivariate normal.
_REGION_RADII = np.sqrt(-2 * np.log([0.05, 0.5]))
_PRIOR, _POSTERIOR = create_message("prior"), create_message("posterior")
_LIKELIHOOD = create_message("likelihood")
_CAPTION = create_message("Posterior ∝ prior × likelihood. Its peak is the ridge solution.")


def build_posterior_figure(scene: Scene) -> Figure:
    fits.require_variation(scene)
    noise_sd, tau = priors.get_posterior(scene).noise_sd, priors.compute_prior_width(scene)
    note = create_formula("σ = {sigma:3} · τ = {tau:3}", sigma=noise_sd, tau=tau)
    if scene.degree == 1:
        return _build_one_feature_figure(scene, noise_sd, tau, note)
    plane, lam = get_coefficient_plane(scene), scene.penalty.lam
    # Each density is exp(−loss/2σ²), for its own quadratic loss.
    likelihood, posterior = plane.loss, plane.loss.add_ridge_penalty(lam)
    prior = QuadraticLoss(np.zeros(2), np.full(2, math.sqrt(lam)), np.eye(2), 0.0)
    radii, solution = noise_sd * _REGION_RADII, plane.solution

    def compute_outline(loss: QuadraticLoss) -> Matrix:
        outline: Matrix = compute_contours(loss, radii[:1], solution, 0.0)[0]
        return outline

    points = np.vstack([compute_outline(posterior), likelihood.center])
    max_extent = 2 * np.abs(points).max()
    for loss in (likelihood, prior) if lam else (likelihood,):
        # A much wider distribution is cropped, so that the posterior stays visible.
        if np.abs(outline := compute_outline(loss)).max() <= max_extent:
            points = np.vstack([points, outline])
    axes = create_plane_axes(scene, plane, points)
    marks: list[Mark] = [ReferenceLine(x=0), ReferenceLine(y=0)]
    layers = [(posterior, "ridge", _POSTERIOR), (likelihood, "ols", _LIKELIHOOD)]
    layers += [(prior, "muted", _PRIOR)] if lam else []
    for loss, color, name in reversed(layers):
        x, y = compute_ellipses(loss, radii, solution, axes)
        marks += _build_region_marks(x, y, loss, color, name)
        if loss is not posterior:
            radius = np.array([loss.compute_radius(solution)])
            marks.append(Line(*compute_ellipses(loss, radius, solution, axes), color, 1.0, "dot"))
    marks += [
        Scatter(*split_xy(likelihood.center), "ols", 7, "plus"),
        Scatter(*split_xy(solution), "ridge", 8),
    ]
    notes: list[Text] = [note, plane.note or create_message("50% and 95% regions")]
    return Figure(
        *axes, marks, subtitle=join_messages(" · ", notes), caption=_CAPTION, equal_axes=True
    )


def _build_region_marks(
    x: Matrix, y: Matrix, loss: QuadraticLoss, color: Color, name: Message
) -> list[Mark]:
    """Return the filled regions whose outlines are the rows of `x` and `y`, and their label."""
    is_posterior = name is _POSTERIOR
    anchor_index = y[0].argmin() if is_posterior else y[0].argmax()
    return [
        *(Polygon(*outline, color, 0.16) for outline in zip(x, y, strict=True)),
        Line(x[0], y[0], color, 2.0 if is_posterior else 1.4),
        Label(
            [x[0, anchor_index], loss.center[0]],
            [y[0, anchor_index], loss.center[1]],
            name,
            color,
            "below" if is_posterior else "above",
            essential=True,
        ),
    ]


def _build_one_feature_figure(scene: Scene, noise_sd: float, tau: float, note: Message) -> Figure:
    fit = fits.get_current_fit(scene)
    loss = compute_loss_slice(fit.design.x, fit.design.y, fit.coefficients, [0])
    center, likelihood_sd = float(loss.center[0]), noise_sd / loss.singular_values[0]
    mode, posterior_sd = (
        fit.coefficients[0],
        priors.get_posterior(scene).compute_coefficient_sds()[0],
    )
    prior_extent = min(3.2 * tau, abs(center) + 3.2 * likelihood_sd)
    low = min(-prior_extent, center - 3.2 * likelihood_sd)
    high = max(prior_extent, center + 3.2 * likelihood_sd)
    y_max = 1.3 / (posterior_sd * math.sqrt(2 * math.pi))
    marks: list[Mark] = [ReferenceLine(x=0)]
    for mean, sd, color, name in (
        (0.0, tau, "muted", _PRIOR),
        (center, likelihood_sd, "ols", _LIKELIHOOD),
        (mode, posterior_sd, "ridge", _POSTERIOR),
    ):
        if math.isinf(sd):
            continue
        w = np.linspace(max(mean - 5 * sd, low), min(mean + 5 * sd, high), 121)
        density = np.exp(-(((w - mean) / sd) ** 2) / 2) / (sd * math.sqrt(2 * math.pi))
        anchors = density.argmax() + np.array([0, 10, -10, 20, -20])
        anchors = anchors.clip(0, len(w) - 1)
        marks += [
            Band(w, 0 * w, density, color),
            Line(w, density, color, 2.6 if name is _POSTERIOR else 1.6),
            Label(w[anchors], density[anchors], name, color, essential=True),
        ]
    solution_label = create_formula("{name} {w:3}", name=fits.get_model_name(fit.penalty), w=mode)
    marks += [
        Line([mode, mode], [0, y_max / 1.3], "ridge", 1.2, "dot"),
        Scatter(mode, 0.0, "ridge", 9),
        Label(mode, 0.0, solution_label, "ridge", "under"),
    ]
    name = create_message("Coefficient of {name}", name=fits.get_feature_names(scene.data, 1)[0])
    return Figure(
        Axis(name, low, high),
        Axis(create_message("Density"), -0.2 * y_max, y_max),
        marks,
        subtitle=note,
        caption=_CAPTION,
    )
