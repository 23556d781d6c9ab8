"""Seeded random data for the model tests."""

import numpy as np


def generate_linear_data(n, d, seed=0):
    random = np.random.RandomState(seed)
    inputs = random.randn(n, d)
    return inputs, inputs[:, 0] - inputs[:, -1] / 2 + random.randn(n)


def generate_sine_data(n, column_count):
    random = np.random.RandomState(n)
    inputs = random.uniform(-1, 1, (n, column_count))
    return inputs, 5 + np.sin(3 * inputs[:, 0]) + 0.3 * random.randn(n)


def generate_correlated_table(random, row_count, column_count, is_dense):
    """Return inputs whose adjacent columns are correlated at 0.5 to 0.8, and y with R² = 0.8.

    Every column has an effect if `is_dense`; otherwise a tenth of them do, and at least three.
    """
    inputs = random.normal(size=(row_count, column_count))
    for column, correlation in enumerate(random.uniform(0.5, 0.8, column_count - 1), start=1):
        inputs[:, column] *= np.sqrt(1 - correlation**2)
        inputs[:, column] += correlation * inputs[:, column - 1]
    effect_count = column_count if is_dense else max(3, min(row_count, column_count) // 10)
    effect_columns = random.choice(column_count, effect_count, replace=False)
    signal = inputs[:, effect_columns] @ random.normal(size=effect_count)
    return inputs, signal + signal.std() / 2 * random.normal(size=row_count)
