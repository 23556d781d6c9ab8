"""The sweep operator (symmetric Gauss–Jordan pivoting) on Gram matrices, with delayed updates."""

import numpy as np

from regviz.model.arrays import Indices, Matrix, Vector

# This many rank-1 updates are applied together, by one matrix product.
BLOCK_SIZE = 64


class SweepTableau:
    """k Gram matrices G with a unit diagonal, each swept on its own active set A.

    The swept matrix T holds −G_AA⁻¹, the regression coefficients of the inactive columns on the
    active ones, and the Gram matrix of their residuals. This class stores M = T + diag(±1), with
    +1 on A and −1 elsewhere. Adding or removing feature j is then the same rank-1 update,
    M − mmᵀ/Tⱼⱼ, where m is row j of M.

    Features are numbered from 1. Feature 0 is a sentinel: sweeping it changes nothing.
    """

    def __init__(self, gram: Matrix) -> None:
        k, d = len(gram), gram.shape[1] + 1
        self._matrix = np.zeros((k, d, d))
        self._matrix[:, 1:, 1:] = gram
        np.einsum("kii->ki", self._matrix)[:] = 0.0
        self._flat_rows = self._matrix.reshape(k * d, d)
        self._pending_rows = np.empty((BLOCK_SIZE, k, d))
        self._flat_pending_rows = self._pending_rows.reshape(BLOCK_SIZE, k * d)
        self._pending_by_problem = self._pending_rows.swapaxes(0, 1)
        self._pending_pivots = np.empty((BLOCK_SIZE, k))
        self._pending_count = 0

    def sweep(self, flat_indices: Indices, directions: Vector) -> tuple[Matrix, Vector]:
        """Add (direction 1) or remove (−1) one feature per problem, indexed in (k, d + 1).

        Return the rows m (k, d + 1), which a later call overwrites, and the pivots Tⱼⱼ (k,).
        """
        if self._pending_count == BLOCK_SIZE:
            self._apply_pending_updates()
        count = self._pending_count
        factors = self._flat_pending_rows[:count].take(flat_indices, axis=1)
        factors /= self._pending_pivots[:count]
        correction = np.vecmat(factors.T, self._pending_by_problem[:, :count])
        rows = self._pending_rows[count]
        np.subtract(self._flat_rows.take(flat_indices, axis=0), correction, out=rows)
        pivots = np.add(rows.take(flat_indices), directions, out=self._pending_pivots[count])
        self._pending_count += 1
        return rows, pivots

    def _apply_pending_updates(self) -> None:
        for matrix, rows, pivots in zip(
            self._matrix, self._pending_by_problem, self._pending_pivots.T, strict=True
        ):
            matrix -= (rows / pivots[:, None]).T @ rows
        self._pending_count = 0
