"""A short run of the solver stress test."""

from tests.stress import solvers

# Each of these seeds once exposed a bug.
REGRESSION_SEEDS = [
    9,
    216,
    1185,
    2009,
    2436,
    3454,
    10193,
    10829,
    11083,
    12341,
    19937,
    20061,
    51839,
    61641,
    97907,
]


def test_random_degenerate_problems_pass_all_checks():
    failed_seeds, precision_error_counts = solvers.check_seeds([*range(400), *REGRESSION_SEEDS])
    assert failed_seeds == []
    assert max(precision_error_counts.values()) < 25
