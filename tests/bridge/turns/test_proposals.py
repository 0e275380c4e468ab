from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.sessions import OWNER, Action, Refusal
from bridge.turns import Offer
from bridge.turns.decisions import LIFETIME_S
from bridge.turns.proposals import Proposal


@pytest.fixture
def bridge(in_process):
    return in_process()


@pytest.fixture
def done():
    return []


@pytest.fixture
def proposal(bridge, done):
    """No timer and no session hook knows of it, so only its own claim can refuse it."""
    return Proposal(bridge.parts.engine.begin(OWNER), Offer("send", "fix it", done.append, Action.AGENTS), {})


def test_of_many_claims_one_wins(bridge, proposal, done):
    with ThreadPoolExecutor(8) as pool:
        claims = [pool.submit(proposal.confirm, proposal.turn) for _ in range(32)]
    assert (len(done), sum(isinstance(claim.exception(), Refusal) for claim in claims)) == (1, 31)
    steps = [entry["type"] for entry in bridge.parts.kit.journal.since(1)]
    assert steps == ["tool.proposed", "hitl.decided", "tool.approved"]


@pytest.mark.parametrize("outlive", [lambda b: b.advance(LIFETIME_S + 1), lambda b: b.session("start")])
def test_a_proposal_dies_with_its_time_and_with_its_session(bridge, proposal, done, outlive):
    outlive(bridge)
    with pytest.raises(Refusal, match="expired"):
        proposal.confirm(proposal.turn)
    assert (done, bridge.parts.kit.journal.since(0)[-1]["outcome"]) == ([], "expired")
