import pytest
from support.simulation import Repository


@pytest.fixture
def repo():
    """Four simulated cases that pass: a, c1, c2 and c3."""
    return Repository()
