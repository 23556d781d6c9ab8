"""The description of a family's hyperparameter: its axis, its grid and its simpler end."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regviz.model.arrays import Vector

GRID_SIZE = 64
# Where the integer 0 is drawn on a logarithmic axis. 10 to this power rounds to 0.
ZERO_POSITION = -0.5

# An inclusive interval of values, or of log₁₀(value) for a logarithmic hyperparameter.
AxisRange = tuple[float, float]
# The end of an ascending grid that holds the simplest model.
SimplestEnd = Literal["first", "last"]


@dataclass(frozen=True)
class Hyperparameter:
    """The number that controls a family's complexity. Its values are floats, even if integral."""

    id: str
    simplest_end: SimplestEnd
    is_integer: bool = False
    is_logarithmic: bool = False

    @property
    def simplest_index(self) -> int:
        """The index of the simplest model in an ascending grid."""
        return 0 if self.simplest_end == "first" else -1

    def build_grid(self, axis_range: AxisRange) -> Vector:
        """Return ascending values: every integer on a linear axis, else up to GRID_SIZE values."""
        low, high = axis_range
        if self.is_integer and not self.is_logarithmic:
            return np.arange(low, high + 1.0)
        positions = np.linspace(low, high, GRID_SIZE)
        values: Vector = 10**positions if self.is_logarithmic else positions
        return np.unique(np.rint(values)) if self.is_integer else values


# The polynomial degree, or the number of leading input columns. Unlike other hyperparameters it
# is a field of Basis: a design matrix of degree d holds the models of degrees 0 to d.
DEGREE = Hyperparameter("degree", simplest_end="first", is_integer=True)
