"""The training error of every subset of the features against its size."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regviz.analysis import fits, subsets
from regviz.analysis.fits import get_current_fit, require_variation
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import Label, Line, Mark, ReferenceLine, Scatter
from regviz.i18n import Text, create_message, join_messages
from regviz.model.arrays import Vector
from regviz.model.families.subsets import BestSubsetFamily, ForwardSelectionFamily
from regviz.model.linalg.precision import ignore_float_errors
from regviz.model.linalg.subset_search import MAX_SEARCH_FEATURES, decode_subsets
from regviz.state import edits
from regviz.state.models import MODELS_BY_ID, SIZE_PARAMETER
from regviz.state.scene import Scene

# A click this close to a method's marker, as a fraction of the error axis, selects that method.
_SNAP_FRACTION = 0.015
_MAX_MARKED_SIZE = 40
# The error axis is logarithmic if the features lower the error by more than this factor.
_MIN_LOG_ERROR_RATIO = 12


class _Candidates(NamedTuple):
    """The models that a click can select."""

    errors_by_model: dict[str, Vector]  # by size
    lasso: subsets.LassoSizes
    sample: subsets.SubsetSample | None


def build_subsets_figure(scene: Scene) -> Figure:
    require_variation(scene)
    data, basis, can_search = scene.data, scene.basis, subsets.can_search_subsets(scene)
    families = [BestSubsetFamily()] * can_search + [ForwardSelectionFamily()]
    candidates = _Candidates(
        {family.id: subsets.get_size_errors(data, basis, family) for family in families},
        subsets.get_lasso_sizes(data, basis),
        subsets.get_subset_sample(data, basis) if can_search else None,
    )
    errors = candidates.errors_by_model[ForwardSelectionFamily.id]
    max_size, max_error = len(errors) - 1, float(errors[0]) or 1.0
    margin = max(0.5, 0.03 * max_size)
    is_log = has_log_error_axis(scene)
    low, high = np.log10([np.nanmin(errors), max_error]) if is_log else (0.0, max_error)
    span = high - low
    axis = Axis(create_message("Training error"), low - 0.15 * span, high + 0.2 * span, is_log)
    return Figure(
        Axis(SIZE_PARAMETER.label, -margin, max_size + margin, integer_ticks=True),
        axis,
        [
            *_build_choice_marks(scene, axis),
            *_build_candidate_marks(candidates, axis),
            *_build_current_model_marks(scene, axis),
        ],
        subtitle=create_message("Grey: all {count} subsets", count=candidates.sample.total_count)
        if candidates.sample
        else create_message(
            "Above {limit} features there are too many subsets: forward selection only",
            limit=MAX_SEARCH_FEATURES,
        ),
        caption=create_message(
            "The best training error only falls with the size, so Cp, BIC or cross-validation "
            "must choose the size."
        ),
        hint=create_message("Click a subset to fit it"),
        scrub=partial(_select_candidate, candidates=candidates, axis=axis),
        step_selection=partial(_step_candidate, candidates=candidates),
    )


def has_log_error_axis(scene: Scene) -> bool:
    errors = subsets.get_size_errors(scene.data, scene.basis, ForwardSelectionFamily())
    return bool(0 < _MIN_LOG_ERROR_RATIO * np.nanmin(errors) < errors[0])


def _get_heights(errors: ArrayLike, axis: Axis) -> Vector:
    values = np.asarray(errors, dtype=float)
    return np.log10(values) if axis.is_log else values


def _build_candidate_marks(candidates: _Candidates, axis: Axis) -> list[Mark]:
    marks: list[Mark] = []
    if sample := candidates.sample:
        size = 5.5 if sample.total_count <= 64 else 3.5
        marks.append(
            Scatter(np.bitwise_count(sample.codes), _get_heights(sample.errors, axis), "axis", size)
        )
    lasso, model = candidates.lasso, MODELS_BY_ID["lasso"]
    has_markers, heights = len(lasso.sizes) <= _MAX_MARKED_SIZE, _get_heights(lasso.errors, axis)
    marks += [
        Line(lasso.sizes, heights, model.color, 1.6, "dot"),
        Label(lasso.sizes[1:5], heights[1:5], model.name, model.color, "right"),
        *[Scatter(lasso.sizes, heights, model.color, 7, "triangle")] * has_markers,
    ]
    for model_id, errors in reversed(candidates.errors_by_model.items()):
        model, sizes = MODELS_BY_ID[model_id], np.arange(len(errors))
        is_best, heights = model_id == BestSubsetFamily.id, _get_heights(errors, axis)
        marks.append(Line(sizes, heights, model.color, 2.0, "solid" if is_best else "dash"))
        if has_markers:
            marks.append(
                Scatter(sizes, heights, model.color, 6)
                if is_best
                else Scatter(sizes, heights, model.color, 10, "square", hollow=True)
            )
        # The two curves often coincide, so their labels are at opposite ends.
        fractions = np.array([0.2, 0.3, 0.1, 0.4] if is_best else [0.8, 0.7, 0.9, 0.6])
        anchors = np.round(fractions * sizes[-1]).astype(int)
        marks.append(Label(anchors, heights[anchors], model.name, model.color, "below", True))
    return marks


def _build_choice_marks(scene: Scene, axis: Axis) -> list[Mark]:
    """Return a vertical line at each chosen size, labeled with the criteria that choose it."""
    names_by_size: dict[int, list[Text]] = {}
    for name, size in zip(("Cp", "BIC", "CV"), subsets.choose_sizes(scene), strict=True):
        if size is not None:
            names_by_size.setdefault(size, []).append(name)
    marks: list[Mark] = []
    for size, names in names_by_size.items():
        heights = axis.high - (axis.high - axis.low) * np.array([0.09, 0.18, 0.27])
        marks += [
            ReferenceLine(x=size, color="validation", width=1.2, line_style="dash"),
            Label([size] * 3, heights, join_messages(", ", names), "validation", "right", True),
        ]
    return marks


def _build_current_model_marks(scene: Scene, axis: Axis) -> list[Mark]:
    try:
        fit = get_current_fit(scene)
    except UNAVAILABLE_ERRORS:  # the other models can still be selected
        return []
    size = np.count_nonzero(fit.coefficients)
    return [Scatter(size, _get_heights(fit.training_error, axis), "cursor", 18, hollow=True)]


def _select_candidate(
    scene: Scene, x: float, y: float, candidates: _Candidates, axis: Axis
) -> Scene:
    """Fit the model nearest to a click. A tie goes to the current method, then to best subset."""

    @ignore_float_errors
    def compute_distances(errors: ArrayLike) -> Vector:
        distances = np.abs(_get_heights(errors, axis) - y) / (axis.high - axis.low)
        return np.where(np.isnan(distances), np.inf, distances)

    errors_by_model, lasso, sample = candidates
    size = min(max(round(x), 0), len(errors_by_model[ForwardSelectionFamily.id]) - 1)
    options = [
        (errors_by_model[model_id][size], _fit_model(scene, model_id, size))
        for model_id in sorted(errors_by_model, key=lambda model_id: model_id != scene.model.id)
    ]
    for index in np.flatnonzero(lasso.sizes == size):
        lasso_scene = _fit_model(replace(scene, lambda2=0.0), "elastic-net", lasso.lambdas[index])
        options.append((lasso.errors[index], lasso_scene))
    distances = compute_distances([error for error, _ in options])
    if sample and distances.min() > _SNAP_FRACTION:
        has_size = np.bitwise_count(sample.codes) == size
        sample_distances = np.where(has_size, compute_distances(sample.errors), np.inf)
        if sample_distances.min() < distances.min() - 1e-9:
            mask = decode_subsets(np.array(sample.codes[sample_distances.argmin()]), scene.degree)
            scene = replace(scene, chosen_features=tuple(np.flatnonzero(mask).tolist()))
            return _fit_model(scene, "chosen-subset", size)
    return options[int(np.argmax(distances <= distances.min() + 1e-9))][1]


def _step_candidate(scene: Scene, size_step: int, rank_step: int, candidates: _Candidates) -> Scene:
    """Change the size by `size_step`, or the rank by error within the size by `rank_step`."""
    errors_by_model, _, sample = candidates
    is_used = fits.get_current_fit(scene).coefficients != 0
    size = int(is_used.sum())
    if size_step:
        is_listed = scene.model.id in errors_by_model
        model_id = scene.model.id if is_listed else ForwardSelectionFamily.id
        size = round(scene.get_hyperparameter_value()) if is_listed else size
        max_size = len(errors_by_model[model_id]) - 1
        return _fit_model(scene, model_id, min(max(size + size_step, 0), max_size))
    if sample is None or not (has_size := np.bitwise_count(sample.codes) == size).any():
        return scene
    codes = sample.codes[has_size][np.argsort(sample.errors[has_size], kind="stable")]
    masks = decode_subsets(codes, scene.degree)
    ranks = np.flatnonzero((masks == is_used).all(axis=1))
    rank = min(max(int(ranks[0]) + rank_step, 0), len(masks) - 1) if len(ranks) else 0
    scene = replace(scene, chosen_features=tuple(np.flatnonzero(masks[rank]).tolist()))
    return _fit_model(scene, "chosen-subset", size)


def _fit_model(scene: Scene, model_id: str, value: float) -> Scene:
    return edits.set_hyperparameter(edits.set_tab_model(scene, model_id), value)
