import logging
import shutil
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.support.bridge import ROOT, RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.in_process import InProcessBridge
from tests.support.tmux import PrivateTmux

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def tmux():
    with PrivateTmux() as server:
        yield server


@pytest.fixture
def start_bridge(tmux):
    """Starts real bridges, and fails the test if one logged a crash."""
    with ExitStack() as running:
        bridges = []

        def start(**options):
            bridges.append(running.enter_context(RunningBridge(tmux, **options)))
            return bridges[-1]

        yield start
    for bridge in bridges:
        assert not bridge.logged_a_fault(), bridge.log.read_text()


@pytest.fixture
def in_process(tmux, caplog):
    """Starts bridges in this process, and fails the test if one logged an error that it did not clear."""
    with ExitStack() as running:
        yield lambda **options: running.enter_context(InProcessBridge(tmux, **options))
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
def bridge(start_bridge):
    return start_bridge()


@pytest.fixture
def yams(tmux):
    return FakeAgent(tmux, "yams", reply="All 14 tests pass.")


@pytest.fixture
def shop(tmux):
    """A copy of the sample project, which a test may change."""
    return shutil.copytree(ROOT / "fixtures/shop", tmux.root.resolve() / "shop")
