"""The model families, by id."""

from regviz.model.families.filters import EarlyStoppingFamily, PCRFamily
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.least_squares import LeastSquaresFamily
from regviz.model.families.protocol import ModelFamily
from regviz.model.families.ridge import RidgeFamily
from regviz.model.families.subsets import (
    BestSubsetFamily,
    ChosenSubsetFamily,
    ForwardSelectionFamily,
)

FAMILIES: tuple[ModelFamily, ...] = (
    LeastSquaresFamily(),
    RidgeFamily(),
    LassoFamily(),
    PCRFamily(),
    EarlyStoppingFamily(),
    BestSubsetFamily(),
    ForwardSelectionFamily(),
    ChosenSubsetFamily(),
)


def get_family(family_id: str, l2: float = 0.0) -> ModelFamily:
    """Return the family with this id and, if it has one, λ₂. An unknown id raises ValueError."""
    for family in FAMILIES:
        if family.id == family_id:
            return family.with_l2(l2)
    known_ids = ", ".join(repr(family.id) for family in FAMILIES)
    raise ValueError(f"family_id is {family_id!r}; expected one of {known_ids}")
