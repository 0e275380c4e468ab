"""A session's purpose, the capabilities frozen at its start, and the consent given to it."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict

POLICY_VERSION = 1


class Refusal(Exception):  # noqa: N818
    """What was asked cannot be done. The message becomes the turn's card, or the request's error."""


class Forbidden(Refusal):
    """The credential, the session's policy or a withdrawn consent rules this out."""


class Unknown(Refusal):
    """The thing that was named does not exist."""


class Purpose(StrEnum):
    STANDING = "standing"
    """In force whenever no other session runs."""
    MEETING = "meeting"
    REHEARSAL = "rehearsal"
    FORMAL_ASSESSMENT = "formal_assessment"
    INTERVIEWER_ASSIST = "interviewer_assist"
    POST_INTERVIEW_REVIEW = "post_interview_review"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


class Role(StrEnum):
    PARTICIPANT = "participant"
    CANDIDATE = "candidate"
    INTERVIEWER = "interviewer"
    REVIEWER = "reviewer"


class Capability(StrEnum):
    CAPTURE_AUDIO = "capture_audio"
    RETAIN_TRANSCRIPT = "retain_transcript"
    RETRIEVE_LOCAL_EVIDENCE = "retrieve_local_evidence"
    ANSWERS = "candidate_answer_generation"
    EXTERNAL_SEARCH = "external_search"
    VOICE_OUTPUT = "voice_output"
    FOLLOW_UPS = "interviewer_followup_suggestions"
    DEBUGGER_INVOCATION = "debugger_invocation"
    REPOSITORY_MUTATION = "repository_mutation"


_RECORD = {Capability.RETAIN_TRANSCRIPT, Capability.RETRIEVE_LOCAL_EVIDENCE}
_LISTEN = _RECORD | {Capability.CAPTURE_AUDIO}
DEFAULTS = {
    Purpose.STANDING: _LISTEN | {Capability.ANSWERS, Capability.EXTERNAL_SEARCH},
    Purpose.MEETING: _LISTEN | {Capability.ANSWERS, Capability.EXTERNAL_SEARCH},
    Purpose.REHEARSAL: _LISTEN | {Capability.ANSWERS, Capability.VOICE_OUTPUT},
    Purpose.FORMAL_ASSESSMENT: _LISTEN,
    Purpose.INTERVIEWER_ASSIST: _LISTEN | {Capability.FOLLOW_UPS},
    Purpose.POST_INTERVIEW_REVIEW: _RECORD,
}
NEVER = {
    Purpose.FORMAL_ASSESSMENT: set(Capability) - _LISTEN,
    Purpose.INTERVIEWER_ASSIST: {Capability.ANSWERS},
    Purpose.POST_INTERVIEW_REVIEW: {Capability.CAPTURE_AUDIO},
}
USUAL_ROLE = {
    Purpose.REHEARSAL: Role.CANDIDATE,
    Purpose.FORMAL_ASSESSMENT: Role.CANDIDATE,
    Purpose.INTERVIEWER_ASSIST: Role.INTERVIEWER,
    Purpose.POST_INTERVIEW_REVIEW: Role.REVIEWER,
}


class Policy(BaseModel, frozen=True):
    purpose: Purpose
    actor_role: Role
    capabilities: dict[Capability, bool]
    policy_version: int = POLICY_VERSION

    @classmethod
    def freeze(
        cls, purpose: Purpose, role: Role | None = None, overrides: Mapping[Capability, bool] | None = None
    ) -> "Policy":
        capabilities = {capability: capability in DEFAULTS[purpose] for capability in Capability}
        capabilities.update(overrides or {})
        if widened := sorted(capability for capability in NEVER.get(purpose, ()) if capabilities[capability]):
            raise Forbidden(f"{purpose} never allows {', '.join(widened)}: start a session with another purpose")
        role = role or USUAL_ROLE.get(purpose, Role.PARTICIPANT)
        return cls(purpose=purpose, actor_role=role, capabilities=capabilities)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(mode="json"), sort_keys=True).encode()).hexdigest()


class Consent(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    microphone: bool = True
    transcription: bool = True
    model_context: bool = True
    retention: bool = True


class Phase(StrEnum):
    IDLE = "idle"
    """The session does not listen: the standing one, and a review."""
    ARMED = "armed"
    """Started, and waiting for consent."""
    LISTENING = "listening"
    PAUSED = "paused"
    STOPPED = "stopped"


class Session(BaseModel, frozen=True):
    id: str
    policy: Policy
    consent: Consent
    phase: Phase
    started_at: float
    ended_at: float | None = None

    @property
    def purpose(self) -> Purpose:
        return self.policy.purpose

    @property
    def standing(self) -> bool:
        return self.purpose is Purpose.STANDING

    @property
    def retains(self) -> bool:
        return self.consent.retention and self.can(Capability.RETAIN_TRANSCRIPT)

    def forgets(self, before: "Session") -> bool:
        """Whether what was held in memory for `before` must go, now that this is in force."""
        return before.id != self.id or (before.retains and not self.retains)

    def can(self, capability: Capability) -> bool:
        return self.policy.capabilities[capability]

    def public(self) -> dict[str, Any]:
        return {
            "session_id": self.id,
            "state": self.phase,
            **self.policy.model_dump(mode="json"),
            "policy_digest": self.policy.digest,
            "consent": self.consent.model_dump(),
            "practice_only": self.purpose is Purpose.REHEARSAL,
            "started_at": self.started_at,
            "ended_at": self.ended_at,
        }


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(8)}"
