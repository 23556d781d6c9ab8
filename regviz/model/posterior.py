"""Ridge as Bayesian regression: noise N(0, σ²), w ~ N(0, σ²/λ · I) and a flat intercept prior.

The posterior of w is normal. Its mean is the ridge solution, and its covariance is
Σ = σ²(XᵀX + λI)⁻¹. The curve's value at the mean of the features is independent of w.
"""

import math
from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.linalg.precision import compute_column_norms, ignore_float_errors, require_finite
from regviz.model.randomness import create_random_stream


@dataclass(frozen=True, eq=False)
class RidgePosterior:
    """Deviations from the posterior mean. The methods require `is_proper`."""

    design: DesignMatrix
    lam: float
    noise_sd: float

    @property
    def is_proper(self) -> bool:
        """Whether XᵀX + λI is invertible."""
        return self.lam > 0 or not self._has_null_space

    @ignore_float_errors
    def compute_coefficient_sds(self) -> Vector:
        identity = np.eye(self.design.x.shape[1])
        return require_finite(compute_column_norms(self._apply_covariance_root(identity).T))

    @ignore_float_errors
    def compute_curve_sds(self, inputs: Matrix) -> Vector:
        """Return √(σ²/n + xᵀΣx) for the centered features x of each row of `inputs`."""
        return require_finite(compute_column_norms(self._compute_curve_loadings(inputs).T))

    @ignore_float_errors
    def sample_curve_deviations(self, inputs: Matrix, sample_count: int, seed: int) -> Matrix:
        """Return sampled curves minus the mean curve, with shape (`sample_count`, rows)."""
        loadings = self._compute_curve_loadings(inputs)
        stream = create_random_stream(seed, "posterior")
        normals = stream.standard_normal((loadings.shape[1], sample_count))
        return require_finite((loadings @ normals).T)

    @property
    def _has_null_space(self) -> bool:
        rank, feature_count = self.design.svd.right_vectors.shape
        return bool(rank < feature_count)

    def _compute_curve_loadings(self, inputs: Matrix) -> Matrix:
        """Return L (rows, 1 + d) such that the curve's deviation is Lz, with z ~ N(0, I)."""
        intercept_sds = np.full(len(inputs), self.noise_sd / math.sqrt(len(self.design.y)))
        features = self.design.transform(inputs)
        return np.column_stack([intercept_sds, self._apply_covariance_root(features)])

    def _apply_covariance_root(self, features: Matrix) -> Matrix:
        """Return `features` · √Σ. The symmetric root keeps samples continuous in the data."""
        svd, root_lambda = self.design.svd, math.sqrt(self.lam)
        coordinates = features @ svd.right_vectors.T
        product = coordinates / np.hypot(svd.singular_values, root_lambda) @ svd.right_vectors
        if self._has_null_space:  # in these directions the posterior equals the prior
            product += (features - coordinates @ svd.right_vectors) / root_lambda
        scaled: Matrix = self.noise_sd * product
        return scaled
