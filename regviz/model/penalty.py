"""The choice of one model: a family and the strengths of its penalties."""

from dataclasses import dataclass

from regviz.model.arrays import Vector
from regviz.model.basis import Basis
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.hyperparameter import DEGREE
from regviz.model.families.protocol import ModelFamily
from regviz.model.families.registry import get_family


@dataclass(frozen=True)
class Penalty:
    """A family id, its hyperparameter's value and λ₂. The lasso with `l2` > 0 is the elastic net.

    `lam` is λ, or an integer such as a number of components. It is 0 if `tunes_degree`.
    """

    kind: str
    lam: float = 0.0
    l2: float = 0.0
    features: tuple[int, ...] = ()  # the indices of a subset that the user chose

    def __post_init__(self) -> None:
        get_family(self.kind)  # raises ValueError for an unknown id

    @property
    def family(self) -> ModelFamily:
        return get_family(self.kind, self.l2).with_features(self.features)

    @property
    def tunes_degree(self) -> bool:
        """Whether the hyperparameter is the degree, which belongs to the basis."""
        return self.family.hyperparameter == DEGREE

    @property
    def tunes_lambda(self) -> bool:
        """Whether the hyperparameter is a penalty weight, so that 0 removes the penalty."""
        return not self.family.hyperparameter.is_integer

    @property
    def is_least_squares(self) -> bool:
        """Whether the objective is least squares, as for ridge and the lasso at λ = 0."""
        return self.tunes_degree or (self.tunes_lambda and self.lam == self.l2 == 0)

    def get_hyperparameter_value(self, basis: Basis) -> float:
        """Return the value of the family's hyperparameter: `basis.degree` or `lam`."""
        return float(basis.degree) if self.tunes_degree else self.lam


def fit_coefficients(design: DesignMatrix, penalty: Penalty) -> Vector:
    """Return the coefficients (d,) of the columns of `design.x`."""
    return penalty.family.fit(design, penalty.get_hyperparameter_value(design.basis))
