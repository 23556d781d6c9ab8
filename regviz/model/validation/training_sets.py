"""Each fold's training problem, standardized on its own training rows only."""

from collections.abc import Iterator

import numpy as np

from regviz.model.arrays import Indices, Matrix
from regviz.model.basis import Basis
from regviz.model.families.protocol import ModelFamily
from regviz.model.linalg.precision import MAX_GRAM_CONDITION_NUMBER
from regviz.model.linalg.problem_batch import MAX_CHUNK_SIZE, ProblemBatch, iterate_chunks
from regviz.model.progress import report_progress
from regviz.model.standardization import Scaler, estimate_relative_errors, standardize_training_sets
from regviz.model.validation.folds import Folds


def iterate_training_sets(
    augmented: Matrix,
    basis: Basis,
    is_polynomial: bool,
    folds: Folds,
    requested_folds: Indices,
    family: ModelFamily,
) -> Iterator[tuple[Indices, Scaler, ProblemBatch]]:
    """Yield (fold indices, scaler, problems) for `requested_folds`, in batches of bounded size.

    `augmented` is [features, y], with shape (n, d + 1). `family` sets the batch size.
    """
    n, width = augmented.shape
    fold_count = int(folds.row_folds.max()) + 1
    is_gram_faster = (
        n > 4 * width
        and len(requested_folds) * augmented.size > 50_000
        and fold_count * width**2 < 20 * MAX_CHUNK_SIZE
        and fold_count <= min(n // 2, 1000)
    )
    statistics = _FoldStatistics(augmented, folds, fold_count) if is_gram_faster else None
    workspace_size = family.estimate_workspace_size(width - 1)
    problem_size = max(workspace_size, width**2 if statistics else augmented.size)
    step = max(1, family.max_batch_size // problem_size)
    for start in range(0, len(requested_folds), step):
        report_progress(start / len(requested_folds))
        batch_folds = requested_folds[start : start + step]
        if statistics and (result := statistics.build_problems(batch_folds, basis, is_polynomial)):
            yield batch_folds, *result
            continue
        for chunk in iterate_chunks(len(batch_folds), augmented.size, family.max_batch_size):
            report_progress((start + chunk.start) / len(requested_folds))
            chunk_folds = batch_folds[chunk]
            masks = folds.get_train_mask(chunk_folds[:, None])
            yield chunk_folds, *standardize_training_sets(augmented, masks, basis, is_polynomial)


class _FoldStatistics:
    """The row count, column sums and Gram matrix of each fold, from one pass over tall data.

    The sufficient statistics of a training set are the sums of those of its folds.
    """

    def __init__(self, augmented: Matrix, folds: Folds, fold_count: int) -> None:
        width = augmented.shape[1]
        # The same split with one row per fold, so that its masks select folds.
        self._fold_split = Folds(np.arange(fold_count), folds.test_folds, folds.is_ordered)
        self._origin = augmented[:: max(1, len(augmented) // 100)].mean(axis=0)
        self._row_counts = np.bincount(folds.row_folds)
        self._sums = np.empty((fold_count, width))
        self._grams = np.empty((fold_count, width, width))
        for fold in range(fold_count):
            report_progress()
            rows = augmented.compress(folds.get_test_mask(fold), axis=0)
            rows -= self._origin
            self._sums[fold], self._grams[fold] = np.ones(len(rows)) @ rows, rows.T @ rows

    def build_problems(
        self, fold_indices: Indices, basis: Basis, is_polynomial: bool
    ) -> tuple[Scaler, ProblemBatch] | None:
        """Return d × d problems with the training sets' XᵀX and Xᵀy; None if ill-conditioned."""
        k, d = len(fold_indices), len(self._origin) - 1
        membership = self._fold_split.get_train_mask(fold_indices[:, None]).astype(float)
        row_counts: Matrix = membership @ self._row_counts[:, None]
        offset: Matrix = membership @ self._sums / row_counts
        gram: Matrix = np.tensordot(membership, self._grams, axes=1)
        diagonal: Matrix = np.einsum("kii->ki", gram)  # a writable view
        uncentered_squared_norms = diagonal.copy()
        for matrix, sums, means in zip(gram, row_counts * offset, offset, strict=True):
            matrix -= np.outer(sums, means)
        squared_norms = diagonal.copy()
        # Centering may cancel at most two digits.
        if not (squared_norms > 1e-2 * uncentered_squared_norms + 1e-280).all():
            return None
        norms: Matrix = np.sqrt(squared_norms[:, :d])
        try:
            # This succeeds only if the smallest eigenvalue of the correlation matrix exceeds
            # d / MAX_GRAM_CONDITION_NUMBER.
            diagonal *= 1 - d / MAX_GRAM_CONDITION_NUMBER
            np.linalg.cholesky(gram[:, :d, :d].mT)
            diagonal[:] = squared_norms
            # Doubling yᵀy changes no coefficient, and keeps a perfect fit positive definite.
            diagonal[:, d] *= 2
            r = np.linalg.cholesky(gram.mT).mT
        except np.linalg.LinAlgError:
            return None
        sds: Matrix = norms / np.sqrt(row_counts)
        mean_sd_ratios: Matrix = np.abs(self._origin + offset)[:, :d] / sds
        relative_errors = estimate_relative_errors(mean_sd_ratios, row_counts, basis, is_polynomial)
        if (relative_errors > 1e-11).any():
            return None
        divisors = np.ones((k, 1, d + 1))
        if basis.standardize:
            divisors[:, 0, :d] = sds
            norms = np.sqrt(row_counts).repeat(d, axis=1)
        inverse_divisors = 1 / divisors
        r *= inverse_divisors
        gram *= inverse_divisors
        gram *= inverse_divisors.mT
        x, y, max_rank = r[:, :d, :d], r[:, :d, d], np.full(k, d)
        scaler = Scaler(np.broadcast_to(self._origin, divisors.shape), offset[:, None], divisors)
        return scaler, ProblemBatch(
            x, y, norms, relative_errors, max_rank, is_polynomial, gram[:, :d, :d]
        )
