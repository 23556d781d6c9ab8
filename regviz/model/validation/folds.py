"""The assignment of rows to training and test sets.

Each row has a unique fold key from 0 to n − 1, and its fold is key % k. A new row gets key n,
and so joins a smallest fold. A deleted row's key passes to the row with the highest key.
"""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Indices, Mask, Vector
from regviz.model.randomness import create_random_stream


@dataclass(frozen=True, eq=False)
class Folds:
    """A partition of the rows, and the folds that are held out in turn."""

    row_folds: Indices  # (n,): the fold of each row
    test_folds: tuple[int, ...] | range
    is_ordered: bool = False  # if true, train on the preceding folds only, not on all others

    @property
    def test_fold_array(self) -> Indices:
        """`test_folds` as an array, built without a Python loop over a long range."""
        if isinstance(self.test_folds, range):
            return np.arange(self.test_folds.start, self.test_folds.stop, self.test_folds.step)
        return np.array(self.test_folds, dtype=np.intp)

    @property
    def is_leave_one_out(self) -> bool:
        return len(self.test_folds) == len(self.row_folds) and not self.is_ordered

    def get_train_mask(self, fold: int | Indices) -> Mask:
        """Return the training rows: shape (n,) for one fold, or (k, n) for folds (k, 1)."""
        mask: Mask = self.row_folds < fold if self.is_ordered else self.row_folds != fold
        return mask

    def get_test_mask(self, fold: int) -> Mask:
        """Return the rows that `fold` holds out, with shape (n,)."""
        mask: Mask = self.row_folds == fold
        return mask


def generate_fold_keys(n: int, k: int, seed: int | None) -> Indices:
    """Return n shuffled keys or, if `seed` is None, keys that give k folds of consecutive rows."""
    if seed is None:
        return np.argsort(np.arange(n) % k, kind="stable")
    return create_random_stream(seed, "folds").permutation(n).astype(np.intp)


def split_k_fold(fold_keys: Indices, k: int) -> Folds:
    """Hold out each of k folds in turn. If k > n, each row is a fold."""
    return Folds(fold_keys % k, range(min(k, len(fold_keys))))


def split_leave_one_out(n: int) -> Folds:
    """Hold out each of n rows in turn."""
    return Folds(np.arange(n), range(n))


def split_hold_out(fold_keys: Indices, k: int) -> Folds:
    """Hold out only the first of k folds."""
    return Folds(fold_keys % k, range(min(1, len(fold_keys))))


def split_time_ordered(x: Vector, k: int) -> Folds:
    """Split the rows into k + 1 blocks by ascending x, and predict each from the preceding ones."""
    row_folds = np.empty(len(x), dtype=np.intp)
    row_folds[np.argsort(x, kind="stable")] = np.sort(np.arange(len(x)) % (k + 1))
    return Folds(row_folds, range(1, min(k + 1, len(x))), is_ordered=True)
