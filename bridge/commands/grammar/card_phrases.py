"""The ways to speak about the card, a meeting or the evidence, as templates (see `phrases.py`)."""

from bridge.commands.grammar.matching import Slots
from bridge.commands.grammar.phrases import Rule
from bridge.commands.model import Amend, FactCheck, Forget, Recall, Remember, Search, Simple, StartSession, WebSearch

PARTS = {
    "agents": "[the | my] [running | active] (agents | agent s | sessions | fleet | jobs)",
    "all": "everyone | everybody | everything | all [of] <agents> | <agents> | all",
    "anybody": "anyone | anybody | anything | any agent | any agents | someone",
    "alerts": "[the | all | my] (alerts | notifications)",
    "session": "[the | this | my] (meeting | session | rehearsal | assessment | interview | recording | review) [mode]",
    "begin": "(start | starts | begin | enter | open | turn on | switch to) [a | an | the | my] [new]",
    "web": "[the] (web | internet) | online",
    "code": """
        [the | my | our] (code | codebase | code base | repo | repos | repository | notes | docs | source | project)
    """,
    "that": "that | this | it",
    "yes": "yes | yeah | yep | yup | sure | ok | okay | correct | affirmative | absolutely | of course",
    "no": "no | nope | nah | negative",
}

_SIMPLE_PHRASES = {
    Simple.FLEET: """
        [<show> | <whats> | check] [the | a | an] [fleet | agent | overall] (status | overview) \
            [report | update | check]
        [<show> | <whats>] [the] status (of | on) <all>
        (list | lists | least | <show> | check [on]) <all>
        (list | <agents> | all agents | list them [all] | agent list | sitrep | any (news | updates) | anything new)
        (who | (which | what) (agent | agents | one | ones)) (needs | need | wants) \
            (me | my attention | attention | help | approval | input)
        (who <is> | whos | whose | <whats> | (which | what) [agents | agent] (are | is)) [still] <state>
        (what | which) agents (do i have | are there) [running]
        [does | do] <anybody> (need | needs) (me | my attention | attention)
        [is | are] <anybody> (waiting [for me | on me] | stuck | blocked | done)
        (<hows> <all> [<faring>] | (<whats> | what are) <all> <doing>)
        <whats> (going on | happening | new | up) | how are things [going] | <hows> it going
        is <all> <state>
        what needs (me | my attention) | what (did i miss | have i missed)
        catch me up | where (are we | do things stand)
        [<show> | <whats>] the (big picture | rundown | lay of the land)
        (which ones | how many [agents | sessions | jobs]) are [still] <state>
    """,
    Simple.MORE: """
        [<show> | say] [some] more | moore | next [page | one] | [go to | show] the next page
        go on | keep (going | reading)
        (continue | carry on) reading | read on | (page | scroll) down | what else | [<show>] the rest
    """,
    Simple.BACK: """
        [go | page] back [up] [a page | one [page]]
        [go to | show] [the] previous [page | card | one] | (page | scroll) up
    """,
    Simple.AGAIN: """
        again | (say | show [me] | read) [<that>] again | repeat [<that>] | come again | what was that
        [(say | show [me] | read) <that>] (one more time | once more) | [show [me]] [the] last card
    """,
    Simple.HELP: """
        [show | i need] help [me] | what can (i | you) (say | do | ask) | what do i say | how do i use this
        [list | <show> | what are] [the] [voice] commands
    """,
    Simple.QUIET: """
        [be | go | keep] (quiet | silent) [mode] [on] | quite | hush | shush | shut up | do not disturb
        dont disturb [me]
        (mute | silence | snooze) [<alerts> | everything]
        (hold | pause | stop | disable | turn off | no [more]) <alerts>
        <alerts> off | turn <alerts> off | (turn on | start | enable) quiet [mode] | leave me alone
    """,
    Simple.UNQUIET: """
        (unquiet | un quiet | unmute | un mute) [<alerts>] | (quiet [mode] | do not disturb) off | im back
        (resume | enable | allow | turn [back] on) <alerts> | [turn] <alerts> [back] on
        (end | stop [being] | exit | leave | cancel | disable | turn off) (quiet [mode] | do not disturb)
    """,
    Simple.CONFIRM: """
        [<yes>] [i] (confirm | confirmed | confirms | conform) [<that>]
        [<yes>] (send [it | that | the message] | do it)
    """,
    Simple.YES: """
        <yes> | [<yes>] (go ahead | go for it | sounds good | please do | that s (right | fine | correct)) | yes sure
    """,
    Simple.NO: "<no> [way]",
    Simple.CANCEL: """
        [<no>] (cancel | cancelled | canceled | council | counsel | dismiss | discard | abort) \
            [<that> | (that | this) one | (the | that | this | my) [held | last] message]
        [<no>] (never mind | nevermind | forget (it | that | about it) | scratch that | stop | close [<that>] | clear)
        [<no>] (dont | do not) (send | confirm | do) [<that>]
    """,
    Simple.LATER: """
        [<no>] [(ask | remind) me [about <that>]] later | [<no>] not (now | yet | right now)
        skip [<that>] | in a (bit | minute)
        [ill] (deal with | look at | (get | come back) to) <that> later
    """,
    Simple.PAUSE_SESSION: """
        (pause | paws | hold | suspend) (<session> | listening | transcribing) | [go] off the record
    """,
    Simple.RESUME_SESSION: """
        (resume | unpause | continue) (<session> | listening | transcribing) | resume | unpause | start listening again
        back on the record
    """,
    Simple.STOP_SESSION: """
        (stop | end | finish | close | leave | exit | quit | wrap up | turn off) (<session> | listening | transcribing)
        <session> ([<is>] over | off) | and [the] meeting
    """,
    Simple.FACTS: """
        what (do | did) you remember | what have you remembered
        what (did i | have i) (ask | asked | tell | told) you to remember
        (list | <show>) [the | my | your | all] [remembered | saved] (facts | memories)
    """,
    Simple.OPEN_SOURCE: """
        open [up] ((that | this | the) (file | source) | that | this | file | source) [up] [in (the | my) editor]
        (open | pull | bring) <that> [up] in (the | my) editor
    """,
    Simple.NEXT_QUESTION: """
        [(ask | give) me] ([the] next | another) question | skip [this | that | the] question
    """,
    Simple.COVERAGE: """
        (<whats> | what has | what have (we | i)) [still] (not [been] covered | uncovered | left to (cover | ask))
        what (havent (we | i) | hasnt been | isnt | have (we | i)) covered | [<show>] [the] [rubric] coverage
    """,
}
_PURPOSE_PHRASES = {
    "meeting": "<begin> (meeting | meetings | meting) [mode | session] | meeting mode [on] | start listening",
    "rehearsal": """
        <begin> (rehearsal | practice | mock interview) [mode | session] | rehearsal mode
        [start] (rehearse | rehearsing) | (do | run) a (rehearsal | mock interview)
    """,
    "formal_assessment": "<begin> [formal] assessment [mode | session] | [formal] assessment mode",
    "interviewer_assist": """
        [<begin>] (interview | interviewer) (assist | assistant | assistance) [mode] | <begin> interviewer mode
    """,
    "post_interview_review": "<begin> [post] interview review [mode | session] | <begin> review (mode | session)",
}


def _always(command: Simple | StartSession, phrases: str) -> Rule:
    return Rule(lambda _: command, phrases)


def _topic(text: str) -> str:
    """A query without the mark that ends the sentence."""
    return text.rstrip(".?!") or text


def _remember(slots: Slots) -> Remember | None:
    # "Remember when we shipped on a Friday?" states no fact.
    return None if slots.text.lower().startswith("when ") and slots.text.endswith("?") else Remember(slots.text)


CARD_RULES = (
    *(_always(simple, phrases) for simple, phrases in _SIMPLE_PHRASES.items()),
    *(_always(StartSession(purpose), phrases) for purpose, phrases in _PURPOSE_PHRASES.items()),
    Rule(
        lambda slots: Amend(slots.text, replace=True),
        """
        [<no>] ((change | replace) (<that> | the message) (to | with) [say] | make that [say]) {text}
        [<no>] ((make it | instead) say | i meant) {text}
        (no | actually) make it {text}
        [<no>] (redo | re do | reword | rephrase | start (over | again) | scratch that) [<that> | the message] {aside}
        [<no>] (redo | re do | reword | rephrase | start (over | again)) [<that> | the message]
        """,
    ),
    Rule(
        lambda slots: Amend(slots.text, replace=False),
        "(add | append) [to (<that> | the message)] {text} | also say {text}",
    ),
    Rule(
        _remember,
        """
        (remember | note | make a note [of] | (jot | write | note) down) (that | this) [{text}]
        (jot | write | note) (that | this) down [{aside}]
        remember {text} | (note | note to self | make a note | take a note) {aside}
        (dont forget | (keep | bear) in mind) [that] {text}
        """,
    ),
    Rule(
        lambda slots: Forget(_topic(slots.text)),
        """
        forget [that | about | (what i said | the fact | the note) (about | that)] {text}
        (forget | delete) (that | the last) (fact | note | memory)
        """,
    ),
    Rule(
        lambda slots: FactCheck(slots.text),
        """
        (fact (check | checked | czech) | factcheck | fat check) [<that> [claim] | [that | this] {text}]
        is (that | this) [actually | really | even] (true | right | correct | accurate) | is it true that {text}
        (verify | double check) (that | this) [claim]
        """,
    ),
    Rule(
        lambda slots: Recall(_topic(slots.text).removesuffix(" earlier")),
        """
        what did (they | he | she | we | i | you | anyone | someone | people) [just] \
            (say | decide | mention | agree) (about | on) {text}
        what was (said | decided | mentioned) (about | on) {text}
        did (anyone | they | we | someone) (mention | talk about) {text}
        search [the] (transcript | meeting) for {text}
        """,
    ),
    Rule(
        lambda slots: WebSearch(_topic(slots.text)),
        """
        (search [on] <web> | [do a] web search | google) [for] (<that> | {text})
        (look <that> up | (look up | search [for]) (<that> | {body})) (on <web> | online)
        """,
    ),
    Rule(
        lambda slots: Search(_topic(slots.text)),
        """
        (search [in] [<code>] for | search <code> | look up | lookup | grep [for] | look in <code> for) {text}
        (find | search [for] | look (for | up)) {body} in <code>
        search {task}
        """,
    ),
)
