"""Family lookup by id."""

import pytest

from regviz.model.basis import Basis
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.registry import FAMILIES, get_family
from regviz.model.penalty import Penalty


@pytest.mark.parametrize("family", FAMILIES, ids=repr)
def test_each_id_returns_its_own_family(family):
    assert get_family(family.id) == family


@pytest.mark.parametrize("construct", [get_family, Penalty])
def test_unknown_id_raises_with_known_ids(construct):
    with pytest.raises(ValueError, match="'rigde'; expected one of 'ols', 'ridge', 'lasso'"):
        construct("rigde")


def test_family_is_cache_key_that_depends_on_l2_but_not_lambda():
    families = {Penalty("lasso", lam, l2).family for lam in (1, 2) for l2 in (0, 3)}
    assert families == {LassoFamily(0), LassoFamily(3)}


def test_hyperparameter_value_is_degree_for_least_squares_and_otherwise_lambda():
    assert Penalty("ols").get_hyperparameter_value(Basis(3)) == 3
    assert Penalty("ridge", 20).get_hyperparameter_value(Basis(3)) == 20
