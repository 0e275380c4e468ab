from types import SimpleNamespace

import pytest

from tests.support.fake_agent import FakeAgent
from tests.support.fleet import WatchedFleet


@pytest.fixture
def yams(tmux):
    return FakeAgent(tmux, "yams", reply="The old reply.")


@pytest.fixture
def fleet(tmux, yams):
    with WatchedFleet(tmux) as running:
        yield running


@pytest.fixture
def not_linux(monkeypatch):
    monkeypatch.setattr("agents.keyboard.sys", SimpleNamespace(platform="darwin"))


@pytest.fixture
def impatient(monkeypatch):
    """For tests that wait for an effect which never comes."""
    monkeypatch.setattr("agents.pane_writer.EFFECT_TIMEOUT_S", 2)
