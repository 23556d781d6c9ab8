"""Synthetic populations, whose true function and noise level are known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regviz.model.arrays import Matrix, Vector
from regviz.model.randomness import create_random_stream


@dataclass(frozen=True)
class Population:
    """y = intercept + f(z) + N(0, noise²), for latent variables z.

    "linear" has f(z) = Σ weights[i]·zᵢ with standard normal zᵢ, and "wave" has
    f(z) = weights[0]·sin(2πz) with z in [0, 1]. Input column j is z[columns[j]]·units[j], so a
    column can be duplicated or rescaled without changing f.
    """

    shape: Literal["wave", "linear"]
    weights: tuple[float, ...]
    noise: float
    columns: tuple[int, ...]
    units: tuple[float, ...]
    intercept: float = 0.0
    correlation: float = 0.0
    correlated_count: int = 0  # the number of leading variables with pairwise `correlation`
    size: int = 10
    seed: int = 0

    def compute_signal(self, inputs: Matrix) -> Vector:
        """Return the noise-free y (n,) at `inputs` (n, columns)."""
        if self.shape == "wave":
            angle = 2 * np.pi * inputs[:, 0] / self.units[0]
            return self.intercept + self.weights[0] * np.sin(angle)
        signal: Vector = self.intercept + inputs @ self.compute_column_weights()
        return signal

    def compute_column_weights(self) -> Vector:
        """Return each column's true coefficient in a linear population; duplicates get 0."""
        weights = np.zeros(len(self.columns))
        variables, first_columns = np.unique(self.columns, return_index=True)
        variable_weights = np.take(self.weights, variables)
        weights[first_columns] = variable_weights / np.take(self.units, first_columns)
        return weights

    def draw_training_rows(
        self, size: int | None = None, purpose: str = "training"
    ) -> tuple[Matrix, Vector]:
        """Return inputs and y for a training set. A wave's inputs are evenly spaced."""
        size = self.size if size is None else size
        if self.shape == "wave":
            return self._generate_rows(np.linspace(0, 1, size)[:, None], purpose)
        return self.draw_random_rows(size, purpose)

    def draw_random_rows(self, size: int, purpose: str) -> tuple[Matrix, Vector]:
        """Return random inputs (size, columns) and y (size,), independent for each `purpose`."""
        random = create_random_stream(self.seed, f"{purpose} inputs")
        if self.shape == "wave":
            return self._generate_rows(random.uniform(size=(size, 1)), purpose)
        variables = random.standard_normal((size, len(self.weights)))
        if self.correlated_count > 1:
            correlated = variables[:, : self.correlated_count]
            correlated[:] = _correlate_columns(correlated, self.correlation)
        return self._generate_rows(variables, purpose)

    def _generate_rows(self, variables: Matrix, purpose: str) -> tuple[Matrix, Vector]:
        inputs = variables[:, self.columns] * np.array(self.units)
        noise = create_random_stream(self.seed, f"{purpose} noise").standard_normal(len(inputs))
        return inputs, self.compute_signal(inputs) + self.noise * noise


def _correlate_columns(independent: Matrix, correlation: float) -> Matrix:
    """Multiply by the symmetric square root of the equicorrelation matrix."""
    column_count = independent.shape[1]
    row_means: Matrix = independent.mean(axis=1, keepdims=True)
    mean_scale = np.sqrt(max(1 + (column_count - 1) * correlation, 0.0))
    deviations: Matrix = np.sqrt(1 - correlation) * (independent - row_means)
    correlated: Matrix = deviations + mean_scale * row_means
    return correlated
