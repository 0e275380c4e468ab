from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.sessions.authority import OWNER, Action, Origin
from bridge.sessions.policy import Policy, Purpose
from bridge.sessions.proposals import LIFETIME_S, Proposals, Risk


@pytest.fixture
def proposals(sessions, clock):
    return Proposals(sessions, clock)


@pytest.fixture
def proposal(proposals):
    return proposals.open(Origin(OWNER), Action.AGENTS, "send", Risk.ACTS, "fix it")


def test_of_many_claims_one_wins(proposals, proposal, journal):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: proposals.claim(proposal, OWNER), range(32))) == 1
    assert [entry["type"] for entry in journal.since(1)] == ["tool.proposed", "hitl.decided", "tool.approved"]


def test_a_proposal_expires(proposals, proposal, clock, journal):
    clock.now += LIFETIME_S + 1
    assert not proposals.claim(proposal, OWNER)
    assert journal.since(0)[-1]["outcome"] == "expired"


def test_a_proposal_dies_with_its_session(proposals, proposal, sessions):
    sessions.start(Policy.freeze(Purpose.MEETING))
    assert not proposals.claim(proposal, OWNER)
