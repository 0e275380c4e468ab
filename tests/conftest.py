import pytest
from hypothesis import settings

from tests.support.tmux import PrivateTmux

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def tmux():
    with PrivateTmux() as server:
        yield server
