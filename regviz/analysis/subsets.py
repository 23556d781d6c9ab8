"""The training errors of subsets of the features, and the sizes that Cp, BIC and CV choose."""

from typing import NamedTuple

import numpy as np

from regviz.analysis.cross_validation import get_current_tuning
from regviz.analysis.fits import (
    get_current_fit,
    get_design_matrix,
    get_feature_names,
    get_lasso_path,
    get_path,
    zero_roundoff_errors,
)
from regviz.analysis.prediction_errors import compute_training_errors
from regviz.analysis.unavailable import UNAVAILABLE_ERRORS
from regviz.caching import cache_result
from regviz.i18n import Message, join_messages
from regviz.model.arrays import Indices, Vector
from regviz.model.basis import Basis
from regviz.model.families.protocol import ModelFamily
from regviz.model.families.subsets import (
    BestSubsetFamily,
    ForwardSelectionFamily,
    compute_size_criteria,
)
from regviz.model.linalg.forward_selection import UnitProblems
from regviz.model.linalg.subset_search import MAX_SEARCH_FEATURES, enumerate_subsets
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

# The subsets of one size whose errors fall in the same bin share one marker.
_ERROR_BIN_COUNT = 200
_MAX_LISTED_COUNT = 8


class SubsetSample(NamedTuple):
    """One subset for each size and error that a plot can tell apart."""

    codes: Indices  # bit j is set if the subset holds feature j
    errors: Vector
    total_count: int  # of all subsets with linearly independent features


class LassoSizes(NamedTuple):
    """For each number of nonzero coefficients on the lasso's path, its lowest training error."""

    sizes: Indices
    errors: Vector
    lambdas: Vector


class SizeChoices(NamedTuple):
    """The chosen sizes; None where a criterion is undefined."""

    cp: int | None
    bic: int | None
    cv: int | None


def can_search_subsets(scene: Scene) -> bool:
    return scene.degree <= MAX_SEARCH_FEATURES


def get_selection_family(scene: Scene) -> ModelFamily:
    """Return forward selection if it is the current model or the only one; else best subset."""
    is_forward = scene.penalty.family == ForwardSelectionFamily() or not can_search_subsets(scene)
    return ForwardSelectionFamily() if is_forward else BestSubsetFamily()


@cache_result(max_entries=2)
def get_subset_sample(data: Dataset, basis: Basis) -> SubsetSample:
    design = get_design_matrix(data, basis)
    codes, fractions = enumerate_subsets(UnitProblems.from_problems(design.to_batch()))
    # Logarithmic bins also resolve the best subsets, unless some subset fits exactly.
    min_fraction = fractions.min()
    levels = np.log(fractions) / np.log(min_fraction) if 1e-20 < min_fraction < 0.5 else fractions
    bins = (levels.clip(0, 1) * _ERROR_BIN_COUNT).astype(int)
    indices = np.full((_ERROR_BIN_COUNT + 1, basis.degree + 1), -1)
    indices[bins, np.bitwise_count(codes)] = np.arange(len(codes))
    indices = indices[indices >= 0]
    errors = zero_roundoff_errors(fractions[indices] * np.mean(design.y**2), data.training.y)
    return SubsetSample(codes[indices], errors, len(codes))


@cache_result(max_entries=4)
def get_size_errors(data: Dataset, basis: Basis, family: ModelFamily) -> Vector:
    """Return the training errors of `family`'s subsets of sizes 0, 1, …"""
    sizes = family.hyperparameter.build_grid(get_path(data, basis, family).compute_default_range())
    return compute_training_errors(data, basis, family, sizes)


@cache_result(max_entries=2)
def get_lasso_sizes(data: Dataset, basis: Basis) -> LassoSizes:
    path = get_lasso_path(data, basis, 0.0)
    # The error falls along the path, so each size has its lowest error at its last knot.
    sizes, indices = np.unique(np.count_nonzero(path.coefficients[::-1], axis=1), return_index=True)
    lambdas = path.knots[::-1][indices]
    errors = zero_roundoff_errors(path.compute_training_errors(lambdas), data.training.y)
    return LassoSizes(sizes, errors, lambdas)


def choose_sizes(scene: Scene) -> SizeChoices:
    """Return the sizes chosen among the subsets of `get_selection_family`."""
    family, design = get_selection_family(scene), get_design_matrix(scene.data, scene.basis)
    criteria = compute_size_criteria(design, get_size_errors(scene.data, scene.basis, family))
    cp, bic = (int(np.nanargmin(values)) for values in criteria) if criteria else (None, None)
    try:
        tuning = get_current_tuning(scene, family)
        return SizeChoices(cp, bic, int(tuning.candidates[tuning.best]))
    except UNAVAILABLE_ERRORS:
        return SizeChoices(cp, bic, None)


def list_used_features(scene: Scene) -> Message:
    """Return the names of the features with nonzero coefficients; a long list ends with "…"."""
    names = get_feature_names(scene.data, scene.degree)
    used_names = [names[j] for j in np.flatnonzero(get_current_fit(scene).coefficients)]
    ellipsis = ["…"] * (len(used_names) > _MAX_LISTED_COUNT)
    return join_messages(", ", [*used_names[:_MAX_LISTED_COUNT], *ellipsis] or ["∅"])
