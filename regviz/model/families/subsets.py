"""Subset selection: least squares on K of the features, with the other coefficients at 0."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import Hyperparameter
from regviz.model.families.integer_path import IntegerPath
from regviz.model.families.protocol import ModelFamily, PathBatch
from regviz.model.linalg.forward_selection import UnitProblems, select_forward, solve_prefixes
from regviz.model.linalg.precision import ignore_float_errors
from regviz.model.linalg.problem_batch import ProblemBatch, iterate_chunks
from regviz.model.linalg.subset_search import decode_subsets, find_best_subsets


class SubsetFamily(ModelFamily):
    """A rule that selects one subset of each size. A size above the rank repeats the last fit."""

    hyperparameter: ClassVar[Hyperparameter] = Hyperparameter(
        "subset_size", simplest_end="first", is_integer=True
    )

    @abstractmethod
    def solve_sizes(self, problems: UnitProblems) -> tuple[Matrix, Indices]:
        """Return the coefficients (k, s + 1, d) of sizes 0 to s ≥ rank, and the ranks (k,)."""

    def count_fixed_features(self, feature_count: int) -> int:
        """Return the size of the subset that involves no selection: by default, all features."""
        return feature_count

    def compute_path(self, design: DesignMatrix) -> IntegerPath:
        batch = self.fit_batch(design.to_batch(), 0.0)
        return IntegerPath(design, 0.0, batch, (0, max(design.max_rank, 1)))

    @ignore_float_errors
    def fit_batch(self, problems: ProblemBatch, min_value: float) -> SubsetPathBatch:
        unit_problems = UnitProblems.from_problems(problems)
        w, ranks = self.solve_sizes(unit_problems)
        w = unit_problems.convert_coefficients(w)
        if problems.is_polynomial:  # its rank is max_rank, so a lower one is due to roundoff
            is_unresolved = np.arange(w.shape[1]) > ranks[:, None]
            w[is_unresolved & (ranks < problems.max_rank)[:, None]] = np.nan
        # With fewer rows than features, every subset of the size of the rank fits equally well.
        feature_count = problems.x.shape[2]
        is_tied = (ranks == problems.max_rank) & (ranks < feature_count) & (ranks > 0)
        is_tied &= ranks != self.count_fixed_features(feature_count)
        return SubsetPathBatch(w, int((ranks - is_tied).min()))


@dataclass(frozen=True)
class BestSubsetFamily(SubsetFamily):
    """The K features with the least residual sum of squares."""

    id: ClassVar[str] = "best-subset"

    def solve_sizes(self, problems: UnitProblems) -> tuple[Matrix, Indices]:
        codes = find_best_subsets(problems)
        k, d = problems.relative_errors.shape
        ranks = (codes > 0).sum(axis=1)
        sizes = np.minimum(np.arange(problems.max_rank.max() + 1), ranks[:, None])
        masks = decode_subsets(np.take_along_axis(codes, sizes, axis=1), d)
        orders = np.where(
            np.arange(d) < sizes[..., None], np.argsort(~masks, axis=2, kind="stable"), -1
        )
        w = np.empty(orders.shape)
        for chunk in iterate_chunks(orders.shape[1], problems.augmented.size + k * d * d):
            max_size = sizes[:, chunk].max()
            w[:, chunk] = solve_prefixes(problems, orders[:, chunk, :max_size])[:, :, -1]
        return w, ranks


@dataclass(frozen=True)
class ForwardSelectionFamily(SubsetFamily):
    """Adds, K times, the feature that lowers the residual sum of squares most."""

    id: ClassVar[str] = "forward"

    first_features: tuple[int, ...] = ()  # added before any other

    def solve_sizes(self, problems: UnitProblems) -> tuple[Matrix, Indices]:
        order = select_forward(problems, self.first_features)
        return solve_prefixes(problems, order[:, None])[:, 0], (order >= 0).sum(axis=1)

    def estimate_workspace_size(self, feature_count: int) -> int:
        return 2 * feature_count**2


@dataclass(frozen=True)
class ChosenSubsetFamily(ForwardSelectionFamily):
    """Least squares on `first_features`, at K = their count. Other sizes select forward."""

    id: ClassVar[str] = "chosen-subset"

    def with_features(self, features: tuple[int, ...]) -> ChosenSubsetFamily:
        return ChosenSubsetFamily(features)

    def count_fixed_features(self, feature_count: int) -> int:
        return sum(index < feature_count for index in self.first_features)


@dataclass(frozen=True, eq=False)
class SubsetPathBatch(PathBatch):
    """`vectors` (k, s + 1, d) holds the solutions of sizes 0 to s."""

    max_determined_size: int

    def compute_coefficients(self, values: Vector) -> Matrix:
        return self.vectors[:, np.minimum(values, self.vectors.shape[1] - 1).astype(int)]

    def is_determined(self, values: Vector) -> Mask:
        return values <= self.max_determined_size


def compute_size_criteria(
    design: DesignMatrix, training_errors: Vector
) -> tuple[Vector, Vector] | None:
    """Return Cp and BIC of the sizes 0, 1, …, whose training MSEs are `training_errors`.

    They are (RSS + 2Kσ̂²)/n and (RSS + ln(n)·Kσ̂²)/n. Return None if the full model leaves no
    residual degrees of freedom from which to estimate σ̂².
    """
    n, svd = len(design.y), design.svd
    residual_df = n - 1 - len(svd.singular_values)
    if residual_df < 1 or svd.min_lambda:
        return None
    residuals = design.y - svd.left_vectors @ svd.projections
    costs = np.arange(len(training_errors)) * (residuals @ residuals / residual_df / n)
    return training_errors + 2 * costs, training_errors + np.log(n) * costs
