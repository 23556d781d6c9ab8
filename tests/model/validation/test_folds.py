"""Fold keys and the splitting schemes."""

import numpy as np

from regviz.model.validation.folds import generate_fold_keys, split_k_fold, split_time_ordered


def test_unshuffled_folds_are_consecutive_with_larger_folds_first():
    assert split_k_fold(generate_fold_keys(7, 3, seed=None), 3).row_folds.tolist() == [
        0,
        0,
        0,
        1,
        1,
        2,
        2,
    ]


def test_shuffled_fold_keys_are_permutation_determined_by_seed():
    assert sorted(generate_fold_keys(50, 5, seed=3)) == list(range(50))
    assert (
        generate_fold_keys(50, 5, seed=3).tolist()
        == generate_fold_keys(50, 5, seed=3).tolist()
        != generate_fold_keys(50, 5, 4).tolist()
    )


def test_no_test_fold_is_empty_when_k_exceeds_n():
    assert list(split_k_fold(generate_fold_keys(3, 10, seed=0), 10).test_folds) == [0, 1, 2]
    assert list(split_time_ordered(np.arange(3.0), 10).test_folds) == [1, 2]


def test_time_ordered_folds_train_on_smaller_x_only():
    x = np.array([5.0, 1, 4, 2, 3, 7, 6])
    folds = split_time_ordered(x, 2)
    assert [sorted(x[folds.get_train_mask(j)]) for j in folds.test_folds] == [
        [1, 2, 3],
        [1, 2, 3, 4, 5],
    ]
    assert [sorted(x[folds.get_test_mask(j)]) for j in folds.test_folds] == [[4, 5], [6, 7]]
