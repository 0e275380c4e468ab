"""What the wearer can mean: one value for each command."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Named:
    """Whom the words name."""

    heard: str
    """The words that stood where a name belongs. Empty for "it", or where no agent was named."""
    labels: tuple[str, ...] = ()
    """The agents that fit, best first: none for an unknown name, several for an ambiguous one."""
    exact: bool = False
    """Written as one agent's name, label or alias, apart from letter case."""


NOBODY = Named("")


class Topic(StrEnum):
    SUMMARY = "summary"
    REPLY = "reply"
    ERROR = "error"


@dataclass(frozen=True)
class Check:
    who: Named
    topic: Topic = Topic.SUMMARY


@dataclass(frozen=True)
class Send:
    who: Named
    message: str
    """Sliced verbatim from the transcript. Empty if the wearer stopped after the name."""


@dataclass(frozen=True)
class Interrupt:
    who: Named


@dataclass(frozen=True)
class Approve:
    who: Named


@dataclass(frozen=True)
class Deny:
    who: Named
    reason: str = ""


@dataclass(frozen=True)
class Answer:
    """An explicit answer to a question: "answer yams two", "pick postgres", "option 2"."""

    who: Named
    words: str


@dataclass(frozen=True)
class Start:
    cli: Named
    """Its labels are CLI names."""
    project: Named
    """Its labels are project names."""


@dataclass(frozen=True)
class Watch:
    who: Named
    every_s: int | None = None
    """None means once, when the agent is done."""


@dataclass(frozen=True)
class Unwatch:
    who: Named | None
    """None ends every watch."""


@dataclass(frozen=True)
class Amend:
    """Changes the message being proposed: "add ...", "change that to ...", "redo"."""

    words: str
    replace: bool

    def applied_to(self, text: str) -> str:
        return self.words if self.replace else f"{text} {self.words}".rstrip()


@dataclass(frozen=True)
class StartSession:
    purpose: str
    """`meeting`, `rehearsal`, `formal_assessment`, `interviewer_assist` or `post_interview_review`."""


@dataclass(frozen=True)
class Remember:
    fact: str
    """Empty for "remember that" alone: what was just said or shown."""


@dataclass(frozen=True)
class Forget:
    words: str
    """Words of the fact to forget. Empty for "forget that fact": the latest one."""


@dataclass(frozen=True)
class FactCheck:
    claim: str
    """Empty for "fact check that"."""


@dataclass(frozen=True)
class HandOver:
    """Passes the last question and its evidence to an agent: "ask yams about that"."""

    who: Named


@dataclass(frozen=True)
class Recall:
    """Searches what was said in the meeting."""

    topic: str


@dataclass(frozen=True)
class Search:
    query: str


@dataclass(frozen=True)
class WebSearch:
    query: str
    """Empty for "search the web for that"."""


class Simple(StrEnum):
    """Commands that name nobody and carry nothing."""

    FLEET = "fleet"
    MORE = "more"
    BACK = "back"
    AGAIN = "again"
    HELP = "help"
    QUIET = "quiet"
    UNQUIET = "unquiet"
    YES = "yes"
    NO = "no"
    CONFIRM = "confirm"
    CANCEL = "cancel"
    LATER = "later"
    PAUSE_SESSION = "pause_session"
    RESUME_SESSION = "resume_session"
    STOP_SESSION = "stop_session"
    FACTS = "facts"
    OPEN_SOURCE = "open_source"
    NEXT_QUESTION = "next_question"
    COVERAGE = "coverage"
    GIBBERISH = "gibberish"


@dataclass(frozen=True)
class FreeWords:
    """Real language that the grammar does not know: an answer, a reply, or words for the brain."""

    text: str
    about: Named | None = field(default=None, compare=False)
    """The one agent that the words name somewhere."""


AgentCommand = Check | Send | Interrupt | Approve | Deny | Answer | Start | Watch | Unwatch | Amend
MeetingCommand = StartSession | Remember | Forget | FactCheck | HandOver | Recall | Search | WebSearch
Command = AgentCommand | MeetingCommand | Simple | FreeWords
