"""Conditions on the four apartments, whose line has slope 0.24 and whose cubic is exact."""

from dataclasses import replace

import pytest

from regviz.i18n import UserError
from regviz.state.presets import create_preset_scene
from regviz.teaching.claims import is_condition_true, parse_condition

SCENE = replace(create_preset_scene("apartments"), standardize=False)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("", True),
        ("{training_error} > {training_error degree=3}", True),
        ("{training_error}<={training_error degree=3}", False),
        ("{coefficient:1} == 0.24", True),
        ("{coefficient:1} > 0.24 or {coefficient:1} < 0.24", False),
        ("{coefficient:1} != 0.24", False),
        ("0.2 < {coefficient:1} < 0.25", True),
        ("0.2 < {coefficient:1} < 0.23", False),
        ("{points} >= 4 * {degree}", True),
        ("|-3| > {degree}", True),
        ("{degree} == 2 and {points} == 4", False),
        ("{degree} == 2 and {points} == 3 or {points} == 4", True),
        ("{noise_variance} != 1", False),
    ],
)
def test_condition_has_expected_truth_value(condition, expected):
    assert is_condition_true(condition, SCENE) is expected


@pytest.mark.parametrize(
    "condition", ["{degree}", "{degree} >", "{degre} > 0", "{degree} = 1", "print(1) > 0", "1<<2"]
)
def test_malformed_condition_is_reported_and_false(condition):
    with pytest.raises(UserError):
        parse_condition(condition)
    assert not is_condition_true(condition, SCENE)
