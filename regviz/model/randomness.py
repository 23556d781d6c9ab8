"""Seeded random streams that are reproducible across NumPy versions."""

import zlib

import numpy as np


def create_random_stream(seed: int, purpose: str) -> np.random.RandomState:
    """Return an independent stream for each (seed, purpose) pair.

    `purpose` is part of the seed, so changing its spelling changes the numbers. RandomState is
    used because NumPy freezes its output, while Generator's may change between releases.
    """
    return np.random.RandomState([seed % 2**32, zlib.crc32(purpose.encode())])
