"""The sampling distribution of a fit when X is fixed and the noise in y is redrawn."""

from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.design_matrix import DesignMatrix
from regviz.model.linalg.svd import SVD
from regviz.model.randomness import create_random_stream


class BiasVariance(NamedTuple):
    """Means over the test points, with one entry per λ."""

    squared_bias: Vector
    variance: Vector


def resample_targets(signal: Vector, sigma: float, count: int, seed: int) -> Matrix:
    """Return `signal` (n,) plus independent N(0, σ²) noise, with shape (count, n)."""
    noise = create_random_stream(seed, "resamples").standard_normal((count, len(signal)))
    return signal + sigma * noise


def compute_bias_variance(
    design: DesignMatrix,
    svd: SVD,
    lambdas: Vector,
    signal: Vector,
    sigma: float,
    test_inputs: Matrix,
    test_signal: Vector,
) -> BiasVariance:
    """Return ridge's bias² and variance in closed form; λ = 0 is least squares.

    The fit is linear in y, so its expectation is the fit to the noise-free `signal`. The variance
    of w along vᵢ is σ²(dᵢ/(dᵢ² + λ))², and that of the intercept is σ²/n.
    """
    gains: Matrix = svd.singular_values / (svd.singular_values**2 + lambdas[:, None])
    test_coordinates: Matrix = design.transform(test_inputs) @ svd.right_vectors.T
    projections: Vector = (signal - signal.mean()) @ svd.left_vectors
    expected_fit: Matrix = signal.mean() + (gains * projections) @ test_coordinates.T
    mean_squares: Vector = np.mean(test_coordinates**2, axis=0)
    squared_bias: Vector = np.mean((expected_fit - test_signal) ** 2, axis=1)
    variance: Vector = sigma**2 * (1 / len(signal) + gains**2 @ mean_squares)
    return BiasVariance(squared_bias, variance)


def compute_expected_training_error(svd: SVD, signal: Vector, sigma: float) -> float:
    """Return least squares' expected training MSE, (‖(I − H)·signal‖² + σ²(n − 1 − rank))/n."""
    centered = signal - signal.mean()
    residuals = centered - svd.left_vectors @ (centered @ svd.left_vectors)
    residual_df = len(signal) - 1 - len(svd.singular_values)
    return float(residuals @ residuals + sigma**2 * residual_df) / len(signal)
