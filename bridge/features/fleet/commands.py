"""What can be asked about agents."""

from enum import StrEnum

from bridge.intent import Command, Named
from bridge.intent.commands import Addressed, Dictation, Guessable


class Topic(StrEnum):
    SUMMARY = "summary"
    REPLY = "reply"
    ERROR = "error"


class Check(Guessable):
    topic: Topic = Topic.SUMMARY
    only_reads = True


class Overview(Command):
    only_reads = True


class Send(Guessable, Dictation):
    message: str
    """Sliced verbatim from the transcript. Empty if the wearer stopped after the name."""


class HandOver(Addressed):
    """Passes the last question and its evidence to an agent: "ask yams about that"."""


class Approve(Addressed):
    pass


class Deny(Addressed):
    reason: str = ""

    @property
    def is_dictation(self) -> bool:
        return bool(self.reason)


class Interrupt(Guessable):
    pass


class Start(Command):
    cli: Named
    """Its labels are CLI names."""
    project: Named
    """Its labels are project names."""


class Watch(Guessable):
    every_s: int | None = None
    """None means once, when the agent is done."""


class Unwatch(Addressed):
    pass


class UnwatchAll(Command):
    pass
