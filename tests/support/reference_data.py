"""Finds other people's reference data, which is kept beside the repository and not in it."""

import os
from pathlib import Path

import pytest

REFERENCE_DIRECTORY = Path(__file__).resolve().parents[3] / "shared" / "reference"


def get_reference_path(name):
    """Return the file's path; if it is absent, skip the test, or fail where it is required."""
    path = REFERENCE_DIRECTORY / name
    if not path.is_file():
        if os.environ.get("REGVIZ_REQUIRE_REFERENCE"):
            pytest.fail(f"{path} is required but missing")
        pytest.skip(f"{path} is missing")
    return path
