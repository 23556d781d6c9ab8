"""Exact search over the subsets of the columns of X, on triangular factors.

A node of the search tree has decided, for the leading columns, which are in the subset. It holds
R of the undecided columns and y, after projecting out the included ones. Including the next column
removes R's first row and column. Excluding it removes the first column, and rotations restore the
triangle. XᵀX is never formed, so ill-conditioned features keep their digits.

A subset is an integer code, whose bit j is set if it holds column j. Subsets with linearly
dependent columns are skipped: a smaller subset has the same fit.
"""

from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.linalg.forward_selection import (
    TIE_TOLERANCE,
    UnitProblems,
    factorize_in_order,
    select_forward,
)
from regviz.model.linalg.precision import replace_zeros_with_ones
from regviz.model.linalg.problem_batch import MAX_CHUNK_SIZE
from regviz.model.progress import report_progress

MAX_SEARCH_FEATURES = 20
# Up to this many nodes, one call of LAPACK's QR is faster than vectorized Givens rotations.
_MAX_LAPACK_NODE_COUNT = 64


class TooManyFeaturesError(ValueError):
    """An exact search was requested over more than MAX_SEARCH_FEATURES columns."""

    def __init__(self, feature_count: int) -> None:
        super().__init__(
            f"feature_count is {feature_count}; expected at most {MAX_SEARCH_FEATURES}"
        )
        self.feature_count = feature_count


class _Nodes(NamedTuple):
    """N nodes of one depth. The node axis is last, so that each rotation is contiguous."""

    r: Matrix  # (u + 1, u + 1, N), for u undecided columns
    codes: Indices  # (N,): the included columns
    problems: Indices  # (N,): the index in the batch

    def select(self, mask: Mask) -> _Nodes:
        if mask.all():
            return self
        indices = mask.nonzero()[0]
        return _Nodes(self.r.take(indices, axis=-1), self.codes[indices], self.problems[indices])


class _SearchTree:
    """The tree of k problems. It decides the columns in the order of forward selection."""

    def __init__(self, problems: UnitProblems) -> None:
        k, d = problems.relative_errors.shape
        if d > MAX_SEARCH_FEATURES:
            raise TooManyFeaturesError(d)
        forward_order = select_forward(problems)
        steps = np.full((k, d + 1), d)  # the last column receives the entries of the index −1
        np.put_along_axis(steps, forward_order, np.arange(forward_order.shape[1]), axis=1)
        order = np.argsort(steps[:, :d], axis=1, kind="stable")
        self.bits: Indices = 1 << order.T  # (d, k)
        self.min_pivots, self.max_sizes = problems.min_pivots, problems.max_rank
        r = factorize_in_order(problems, order[:, None])[:, 0]
        self.root = _Nodes(r.transpose(1, 2, 0), np.zeros(k, dtype=int), np.arange(k))

    def include_next(self, nodes: _Nodes) -> _Nodes:
        r, codes, problems = nodes
        is_independent = np.abs(r[0, 0]) > self.min_pivots[problems]
        is_independent &= np.bitwise_count(codes) < self.max_sizes[problems]
        children = _Nodes(r[1:, 1:], codes | self.bits[1 - len(r), problems], problems)
        return children.select(is_independent)

    def exclude_next(self, nodes: _Nodes) -> _Nodes:
        hessenberg = nodes.r[:, 1:]
        if len(nodes.codes) <= _MAX_LAPACK_NODE_COUNT:
            r = np.asarray(np.linalg.qr(hessenberg.transpose(2, 0, 1), mode="r"))
            return nodes._replace(r=r.transpose(1, 2, 0))
        r, upper = np.zeros(hessenberg[1:].shape), hessenberg[0]
        for i in range(len(r)):
            lower = hessenberg[i + 1, i:]
            norms = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
            divisors = replace_zeros_with_ones(norms)
            cosines, sines = (upper[0] + (norms == 0)) / divisors, lower[0] / divisors
            r[i, i:] = cosines * upper + sines * lower
            upper = cosines * lower[1:] - sines * upper[1:]
        return nodes._replace(r=r)


def _concatenate_nodes(first: _Nodes, second: _Nodes) -> _Nodes:
    return _Nodes(*(np.concatenate(pair, axis=-1) for pair in zip(first, second, strict=True)))


def enumerate_subsets(problem: UnitProblems) -> tuple[Indices, Vector]:
    """Return the code and the RSS, as a fraction of ‖y‖², of every subset of one problem."""
    tree = _SearchTree(problem)
    nodes = tree.root
    while len(nodes.r) > 1:
        report_progress()
        nodes = _concatenate_nodes(tree.include_next(nodes), tree.exclude_next(nodes))
    return nodes.codes, nodes.r[0, 0] ** 2


def find_best_subsets(problems: UnitProblems) -> Indices:
    """Return (k, d + 1): the code of each size's subset of least RSS, or −1 above the rank.

    This is branch and bound. No subset below a node has a lower RSS than the one that includes
    every undecided column, so a node is pruned if that cannot improve on the best subset so far.
    """
    tree = _SearchTree(problems)
    best = _BestSubsets(tree)
    best.update(tree.root)
    pending = [tree.root]
    while pending:
        report_progress()
        nodes = best.prune(pending.pop())
        node_count = len(nodes.codes)
        if nodes.r.size > MAX_CHUNK_SIZE:
            is_first_half = np.arange(node_count) < node_count // 2
            pending += nodes.select(~is_first_half), nodes.select(is_first_half)
        elif node_count and len(nodes.r) > 2:
            excluded = tree.exclude_next(nodes)
            best.update(excluded)  # the prefixes of an including child are those of its parent
            pending.append(_concatenate_nodes(tree.include_next(nodes), excluded))
    return best.codes[:, :-1]


class _BestSubsets:
    """The best subset so far of each problem and size."""

    def __init__(self, tree: _SearchTree) -> None:
        self._tree = tree
        d, k = tree.bits.shape
        self.codes = np.full((k, d + 2), -1)
        self.codes[:, 0] = 0
        # The RSS that a subset must be below to replace it. The last column is beyond every size.
        self._thresholds = np.where(np.arange(d + 2) <= tree.max_sizes[:, None], np.inf, -1.0)

    def _get_cells(self, nodes: _Nodes) -> Indices:
        """Return the flat index in `_thresholds` of each node's problem and size."""
        row_starts: Indices = nodes.problems * self._thresholds.shape[1]
        return row_starts + np.bitwise_count(nodes.codes)

    def prune(self, nodes: _Nodes) -> _Nodes:
        # The best RSS falls with the size, so the next size has the highest threshold.
        thresholds = self._thresholds.take(self._get_cells(nodes) + 1)
        return nodes.select(nodes.r[-1, -1] ** 2 < thresholds)

    def update(self, nodes: _Nodes) -> None:
        """Try each node's subset plus its next 1, 2, … columns, whose RSS can be read from R."""
        steps = np.arange(len(nodes.r) - 1)
        rss = (steps >= steps[:, None]).astype(float) @ nodes.r[1:, -1] ** 2
        cells = self._get_cells(nodes) + steps[:, None] + 1
        is_better = rss < self._thresholds.take(cells)
        has_better = is_better.any(axis=0)
        if not has_better.any():
            return
        r, codes, problems = nodes.select(has_better)
        is_independent = np.abs(r[steps, steps]) > self._tree.min_pivots[problems]
        is_better = is_better[:, has_better] & np.logical_and.accumulate(is_independent)
        prefix_codes = codes + np.cumsum(self._tree.bits[-len(steps) :, problems], axis=0)
        rss, cells = rss[:, has_better][is_better], cells[:, has_better][is_better]
        order = np.argsort(rss, kind="stable")
        cells, first_indices = np.unique(cells[order], return_index=True)
        best_indices = order[first_indices]
        self.codes.put(cells, prefix_codes[is_better][best_indices])
        self._thresholds.put(cells, rss[best_indices] * (1 - TIE_TOLERANCE) - 1e-26)


def decode_subsets(codes: Indices, feature_count: int) -> Mask:
    """Return masks (..., feature_count) of the columns in each of `codes`."""
    masks: Mask = (codes[..., None] >> np.arange(feature_count)) & 1 == 1
    return masks
