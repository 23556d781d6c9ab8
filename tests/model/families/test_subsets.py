"""Subset selection against brute force."""

from itertools import combinations

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.subsets import (
    BestSubsetFamily,
    ChosenSubsetFamily,
    ForwardSelectionFamily,
)
from regviz.model.linalg.forward_selection import UnitProblems
from regviz.model.linalg.subset_search import (
    TooManyFeaturesError,
    decode_subsets,
    enumerate_subsets,
)
from tests.model.datasets import generate_linear_data, generate_sine_data


def build_random_design(seed):
    """Return correlated, badly scaled data; some seeds give wide, dependent or polynomial data."""
    random = np.random.RandomState(seed)
    n, d = random.choice([2, 5, 9, 40]), random.randint(2, 9)
    if seed % 5 == 0:
        return build_design_matrix(*generate_sine_data(n + 10, 1), Basis(d + 2))
    inputs = random.randn(n, d) @ (np.eye(d) + random.randn(d, d))
    y = inputs @ random.randn(d) + random.randn(n) * (seed % 7 > 0)
    if seed % 3 == 0:
        inputs[:, 0] = (inputs[:, -1], 1.0, inputs[:, 1] - inputs[:, -1])[seed // 3 % 3]
    inputs *= 2.0 ** random.randint(-30, 30, d)
    return build_design_matrix(inputs, y, Basis(d, standardize=bool(seed % 2)))


def compute_rss(design, columns):
    x = design.x[:, list(columns)]
    x = x / np.where(x.any(axis=0), np.linalg.norm(x, axis=0), 1)
    return np.sum((design.y - x @ np.linalg.lstsq(x, design.y, rcond=1e-11)[0]) ** 2)


def assert_path_has_rss(family, design, expected):
    sizes = np.arange(len(expected), dtype=float)
    path = family.compute_path(design)
    actual = path.compute_training_errors(sizes) * len(design.y)
    assert actual == pytest.approx(expected, abs=1e-9 * expected[0])
    assert (np.count_nonzero(path.compute_coefficients(sizes), axis=1) <= sizes).all()


@pytest.mark.parametrize("seed", range(45))
def test_best_subset_matches_brute_force(seed):
    design = build_random_design(seed)
    d = design.x.shape[1]
    expected = [
        min(compute_rss(design, subset) for subset in combinations(range(d), size))
        for size in range(d + 1)
    ]
    assert_path_has_rss(BestSubsetFamily(), design, expected)


@pytest.mark.parametrize("seed", range(45))
def test_forward_selection_matches_greedy_loop(seed):
    design, subsets = build_random_design(seed), [[]]
    for _ in range(d := design.x.shape[1]):
        extensions = ([*subsets[-1], j] for j in range(d) if j not in subsets[-1])
        subsets.append(min(extensions, key=lambda subset: compute_rss(design, subset)))
    expected = [compute_rss(design, subset) for subset in subsets]
    assert_path_has_rss(ForwardSelectionFamily(), design, expected)


def test_enumeration_gives_every_subset_its_rss():
    design = build_design_matrix(*generate_linear_data(30, 9), Basis(9))
    codes, fractions = enumerate_subsets(UnitProblems.from_problems(design.to_batch()))
    assert sorted(codes) == list(range(2**9))
    expected = [compute_rss(design, np.flatnonzero(mask)) for mask in decode_subsets(codes, 9)]
    assert fractions * (design.y @ design.y) == pytest.approx(expected)


@pytest.mark.parametrize("row_count", [16, 40])
def test_pruned_search_matches_enumeration_at_20_features(row_count):
    random = np.random.RandomState(0)
    design = build_design_matrix(random.randn(row_count, 20), random.randn(row_count), Basis(20))
    codes, fractions = enumerate_subsets(UnitProblems.from_problems(design.to_batch()))
    sizes = np.bitwise_count(codes)
    minima = [fractions[sizes == size].min() for size in range(sizes.max() + 1)]
    assert_path_has_rss(BestSubsetFamily(), design, np.array(minima) * (design.y @ design.y))


def test_best_subset_refuses_21_features():
    with pytest.raises(TooManyFeaturesError, match="is 21; expected at most 20"):
        BestSubsetFamily().fit(build_design_matrix(*generate_linear_data(30, 21), Basis(21)), 2)


def test_chosen_subset_is_least_squares_on_its_features():
    design = build_design_matrix(*generate_linear_data(30, 6), Basis(6))
    expected = np.zeros(6)
    expected[[1, 3]] = np.linalg.lstsq(design.x[:, [1, 3]], design.y)[0]
    assert ChosenSubsetFamily((1, 3)).fit(design, 2) == pytest.approx(expected)


def test_size_that_interpolates_with_any_subset_is_undetermined():
    design = build_design_matrix(*generate_linear_data(4, 6), Basis(6))
    is_determined = BestSubsetFamily().compute_path(design).is_determined(np.arange(5.0))
    assert is_determined.tolist() == [True, True, True, False, False]
