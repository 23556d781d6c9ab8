"""Basis expansion: the map from a table's input columns to a model's features."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from regviz.model.arrays import Matrix, Vector

BasisKind = Literal["powers", "legendre", "cosine"]

BASIS_KINDS: tuple[BasisKind, ...] = get_args(BasisKind)


@dataclass(frozen=True)
class Basis:
    """One input x gives `degree` features of u = (x − center)/scale. For k = 1 … degree, they are
    uᵏ, the Legendre polynomials Pₖ(u), or cos(kπ(u + 1)/2).

    In each kind, feature k is a polynomial of degree k in the first feature. With several inputs,
    the features are the first `degree` columns.
    """

    degree: int
    center: float = 0.0
    scale: float = 1.0
    standardize: bool = True
    kind: BasisKind = "powers"

    def expand_inputs(self, inputs: Matrix) -> Matrix:
        """Return the uncentered features (n, d) of `inputs` (n, columns)."""
        if inputs.shape[1] != 1:
            return inputs[:, : self.degree]
        u = (inputs - self.center) / self.scale
        match self.kind:
            case "powers":
                return np.multiply.accumulate(u.repeat(self.degree, axis=1), axis=1, dtype=float)
            case "legendre":
                return np.polynomial.legendre.legvander(u[:, 0], self.degree)[:, 1:]
            case "cosine":
                half_turns = (u + 1) / 2 * np.arange(1, self.degree + 1) % 2
                cosines: Matrix = np.cos(np.pi * half_turns)
                # Standardizing would turn the roundoff of cos(π/2) into a feature.
                return np.where(np.abs(cosines) < 1e-13, 0.0, cosines)

    def convert_to_raw_terms(self, terms: Vector) -> Vector:
        """Convert one input's intercept and coefficients to those of 1, x, x², …

        Cosines are not polynomials in x, so their terms are returned unchanged.
        """
        if self.kind == "cosine":
            return terms
        if self.kind == "legendre":
            powers = np.polynomial.legendre.leg2poly(terms)  # omits trailing zeros
            terms = np.pad(powers, (0, len(terms) - len(powers)))
        result = np.zeros_like(terms)
        for term in terms[::-1]:  # Horner's rule, with u = (x − center)/scale
            times_x: Vector = np.concatenate([[0.0], result[:-1]])
            result = (times_x - self.center * result) / self.scale
            result[0] += term
        return result
