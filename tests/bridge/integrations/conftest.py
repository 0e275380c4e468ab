"""HTTP replies that never touch the network."""

import pytest
import responses


@pytest.fixture
def canned():
    with responses.RequestsMock() as mock:
        yield mock
