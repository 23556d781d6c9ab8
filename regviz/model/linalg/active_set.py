"""The lasso's active set (the features with nonzero coefficients), as an updatable QR."""

from collections.abc import Callable

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.linalg.precision import ROUNDOFF_MARGIN
from regviz.model.progress import report_progress


class ActiveSetBatch:
    """One active set for each of k problems whose columns have unit norm.

    Each row of the basis is [q, b, qᵀy, −bᵀp]. The vectors q = Xb are orthonormal and span the
    active columns, and p is each coefficient's sign times its penalty weight. XᵀX is never formed.

    This is the innermost loop of a drag. A feature is addressed by its index in a flattened
    (k, d) array, because `take` and `put` cost a third of what a pair of index arrays does.
    """

    def __init__(
        self,
        x: Matrix,
        y: Matrix,
        penalty_weights: Matrix,
        relative_errors: Matrix,
        max_rank: Indices,
    ) -> None:
        k, n, d = x.shape
        self._row_count, self._batch_index = n, np.arange(k)
        self._columns = np.ascontiguousarray(x.mT)
        self._flat_columns = self._columns.reshape(k * d, 1, n)
        self._y, self._y_segment = y, np.zeros((k, 2, n))
        self._y_segment[:, 0] = y  # y as a linear function of λ, with slope 0
        self._penalty_weights, self._max_rank = penalty_weights, max_rank
        self._column_tolerances = ROUNDOFF_MARGIN * relative_errors
        self._zero_padding = np.zeros((k, 1, d + 2))
        self._basis_buffer = np.zeros((k, min(n, d) + 1, n + d + 2))
        self._basis = self._basis_buffer[:, :0]  # a view of the rows in use
        self._multiply: Callable[[Matrix, Matrix], Matrix] = _multiply_row_by_row
        if n * d < 2000:
            self._multiply = np.matmul
        self.sizes = np.zeros(k, dtype=np.intp)
        self.signs = np.zeros((k, d))  # 0 for an inactive feature

    def set_initial_signs(self, signs: Matrix) -> None:
        """Activate the features with nonzero `signs` (k, d), which must be linearly independent."""
        self.signs[:], self.sizes[:] = signs, np.count_nonzero(signs, axis=1)
        for index in np.flatnonzero(self.sizes).tolist():
            report_progress()
            self._refactorize_basis(index)
        self._basis = self._basis_buffer[:, : self.sizes.max()]

    def compute_segments(self) -> tuple[Matrix, Matrix]:
        """Return w and Xᵀ(y − Xw) as linear functions of λ, each (k, 2, d): intercept, slope."""
        n, basis = self._row_count, self._basis
        segments = self._multiply(basis[..., -2:].mT, basis[..., :-2])
        residuals = self._y_segment - segments[..., :n]
        return segments[..., n:], self._multiply(residuals, self._columns.mT)

    def add_features(self, is_requested: Mask, flat_indices: Indices, signs: Vector) -> Mask:
        """Add one feature to each requested set by Gram–Schmidt. All arguments have shape (k,).

        Return a mask of the sets that grew; a linearly dependent feature is not added.
        """
        n, basis = self._row_count, self._basis
        columns = self._flat_columns.take(flat_indices, axis=0)
        row = np.concatenate([columns, self._zero_padding], axis=2)
        column, q = row[..., :n], basis[..., :n].mT
        for _ in range(2):  # The second pass removes the roundoff error of the first.
            row -= column @ q @ basis
        row = row[:, 0]
        direction, combination = row[:, :n], row[:, n:-2]
        combination.flat[flat_indices] = 1.0
        roundoff = combination * self._column_tolerances
        squared_norms = np.vecdot(direction, direction)
        is_independent: Mask = squared_norms > np.vecdot(roundoff, roundoff)
        is_added: Mask = is_requested & is_independent & (self.sizes < self._max_rank)
        row[:, -2] = np.vecdot(direction, self._y)
        row[:, -1] -= signs * self._penalty_weights.take(flat_indices)
        squared_norms[~is_added] = np.inf
        self._basis_buffer[self._batch_index, self.sizes] = row / np.sqrt(squared_norms)[:, None]
        self.signs.put(flat_indices[is_added], signs[is_added])
        self.sizes += is_added
        self._basis = self._basis_buffer[:, : max(self.sizes.tolist())]
        return is_added

    def remove_features(self, flat_indices: Indices) -> None:
        """Remove features, at most one from each set."""
        # A scalar index gives a view, which is faster for a few sets than an index array's copy.
        for selection in flat_indices.tolist() if len(flat_indices) < 4 else [flat_indices]:
            self._downdate_basis(selection)

    def compute_distances_to_span(self) -> Matrix:
        """Return each column's distance from the span of the active columns, with shape (k, d)."""
        q = self._basis[..., : self._row_count]
        residuals: Matrix = self._columns - self._columns @ q.mT @ q
        distances: Matrix = np.sqrt(np.vecdot(residuals, residuals))
        return distances

    def _downdate_basis(self, flat_indices: int | Indices) -> None:
        """Reflect each basis so that only its last row involves the feature, then zero that row."""
        basis, d = self._basis, self.signs.shape[1]
        sets, columns = flat_indices // d, self._row_count + flat_indices % d
        self.sizes[sets] = last_row = self.sizes[sets] - 1
        entries, pivot = basis[sets, :, columns], basis[sets, last_row, columns]
        norm = np.sqrt(np.vecdot(entries, entries))
        signed_norm = np.copysign(norm, pivot)
        basis[sets, last_row, columns] = pivot = pivot + signed_norm
        reflector, reflected = basis[sets, :, columns], basis[sets]
        scaled_reflector = (reflector.T / (signed_norm * pivot)).T
        reflected -= scaled_reflector[..., None] * (reflector[..., None, :] @ reflected)
        basis[sets] = reflected
        basis[sets, last_row] = basis[sets, :, columns] = 0.0
        self.signs.put(flat_indices, 0.0)
        # Removing a row with a large norm causes catastrophic cancellation in the other rows.
        if np.count_nonzero(is_inaccurate := norm > 1e4):
            for index in np.extract(is_inaccurate, sets):
                self._refactorize_basis(index)

    def _refactorize_basis(self, index: int) -> None:
        """Recompute the basis of one set from a new QR factorization of its active columns."""
        (active,) = self.signs[index].nonzero()
        q, r = np.linalg.qr(self._columns[index, active].T)
        combinations = np.linalg.inv(r).T
        basis = self._basis_buffer[index, : len(active)]
        basis[:, : self._row_count], basis[:, self._row_count + active] = q.T, combinations
        basis[:, -2] = self._y[index] @ q
        basis[:, -1] = -combinations @ (self.signs[index] * self._penalty_weights[index])[active]


def _multiply_row_by_row(left: Matrix, right: Matrix) -> Matrix:
    """Return left @ right. For a large `right`, two BLAS gemv calls are faster than one gemm."""
    product: Matrix = (left[:, :, None] @ right[:, None])[:, :, 0]
    return product
