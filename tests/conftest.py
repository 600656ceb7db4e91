import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of real data."""
    folder = os.environ.get("VOXTALLY_TEST_DATA")
    if not folder:
        pytest.skip("VOXTALLY_TEST_DATA is not set")
    return Path(folder)
