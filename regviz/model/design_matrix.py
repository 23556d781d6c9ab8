"""The design matrix X and target y of one training set, and the SVD of X."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.linalg.precision import ignore_float_errors, require_finite
from regviz.model.linalg.problem_batch import ProblemBatch
from regviz.model.linalg.svd import SVD, compute_svd_batch
from regviz.model.standardization import Scaler, build_augmented_matrix, standardize_training_sets


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """The chapter's X and y. Both are centered, so the intercept is never penalized."""

    basis: Basis
    x: Matrix  # (n, d)
    y: Vector  # (n,)
    y_mean: float
    means: Vector  # (d,)
    sds: Vector  # (d,): the divisors; 1 without standardization, and for a constant feature
    is_constant: Mask  # (d,)
    scaler: Scaler
    # The remaining fields are those of ProblemBatch, without the batch axis.
    column_norms: Vector
    relative_errors: Vector
    max_rank: int
    is_polynomial: bool

    @cached_property
    def svd(self) -> SVD:
        """The SVD of X, computed on first use and shared by all model families."""
        return compute_svd(self)

    @ignore_float_errors
    def transform(self, inputs: Matrix) -> Matrix:
        """Return the features (rows, d) of `inputs`, with the training means and divisors."""
        return require_finite(self.scaler.transform(self.basis.expand_inputs(inputs))[0])

    @ignore_float_errors
    def predict(self, w: Matrix, inputs: Matrix) -> Matrix:
        """Return predictions of shape (rows,) for w (d,), or (m, rows) for w (m, d)."""
        return require_finite(self.y_mean + w @ self.transform(inputs).T)

    @ignore_float_errors
    def compute_intercept(self, w: Vector) -> float:
        """Return the intercept for the standardized features, or else for the uncentered ones."""
        if self.basis.standardize:
            return self.y_mean
        return float(require_finite(self.y_mean - self.means @ w))

    @ignore_float_errors
    def compute_raw_coefficients(self, w: Vector) -> tuple[float, Vector]:
        """Return the intercept and coefficients in input units: of x, x², … for a polynomial."""
        slopes = w / self.sds
        terms = np.concatenate([[self.y_mean - self.means @ slopes], slopes])
        if self.is_polynomial:
            terms = self.basis.convert_to_raw_terms(terms)
        require_finite(terms)
        return float(terms[0]), terms[1:]

    def to_batch(self) -> ProblemBatch:
        """Return this problem as a batch with k = 1."""
        return ProblemBatch(
            self.x[None],
            self.y[None],
            self.column_norms[None],
            self.relative_errors[None],
            np.array([self.max_rank]),
            self.is_polynomial,
        )


@ignore_float_errors
def build_design_matrix(inputs: Matrix, y: Vector, basis: Basis) -> DesignMatrix:
    """Expand, center and optionally standardize `inputs` (n, columns) and y (n,), with n ≥ 1."""
    augmented = build_augmented_matrix(inputs, y, basis)
    all_rows = np.ones((1, len(y)), dtype=bool)
    is_polynomial = inputs.shape[1] == 1
    scaler, problems = standardize_training_sets(augmented, all_rows, basis, is_polynomial)
    means = scaler.means[0, 0]
    return DesignMatrix(
        basis=basis,
        x=problems.x[0],
        y=problems.y[0],
        y_mean=float(means[-1]),
        means=means[:-1],
        sds=scaler.divisors[0, 0, :-1],
        is_constant=problems.column_norms[0] == 0,
        scaler=scaler,
        column_norms=problems.column_norms[0],
        relative_errors=problems.relative_errors[0],
        max_rank=int(problems.max_rank[0]),
        is_polynomial=is_polynomial,
    )


@ignore_float_errors
def compute_svd(design: DesignMatrix) -> SVD:
    """Return the SVD of X, with signs that vary continuously with the data."""
    svds = compute_svd_batch(design.to_batch())
    is_nonzero = svds.singular_values[0] > 0
    right_vectors = svds.right_vectors[0].compress(is_nonzero, axis=0)
    # Make each vᵢ, as a polynomial, positive to the right of the data. It has no root there, so
    # dragging a point does not flip the sign, as it would if the largest entry decided it.
    d = right_vectors.shape[1]
    powers: Vector = 2.0 ** (np.arange(d) * (20 / max(d, 20)))
    signs = np.copysign(1.0, right_vectors @ powers)
    left_vectors = svds.left_vectors[0].compress(is_nonzero, axis=1)
    left_vectors *= signs
    right_vectors *= signs[:, None]
    return SVD(
        singular_values=svds.singular_values[0, is_nonzero],
        right_vectors=right_vectors,
        left_vectors=left_vectors,
        projections=design.y @ left_vectors,
        min_lambda=float(svds.min_lambda[0]),
    )
