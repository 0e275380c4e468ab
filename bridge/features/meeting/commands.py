"""What can be asked about a session, and the ways to say it."""

from bridge.intent import Command, Phrasebook, Rule, query_of
from bridge.intent.commands import Dictation
from bridge.sessions import Purpose


class Start(Command):
    purpose: Purpose


class Pause(Command):
    pass


class Resume(Command):
    pass


class Stop(Command):
    pass


class NextQuestion(Command):
    pass


class ShowCoverage(Command):
    only_reads = True


class Recall(Dictation):
    """Searches what was said in the meeting."""

    topic: str


PARTS = {
    "session": "[the | this | my] (meeting | session | rehearsal | assessment | interview | recording | review) [mode]",
    "begin": "(start | starts | begin | enter | open | turn on | switch to) [a | an | the | my] [new]",
}

RULES = (
    Rule(
        Pause(),
        """
        (pause | paws | hold | suspend) (<session> | listening | transcribing) | [go] off the record
        """,
    ),
    Rule(
        Resume(),
        """
        (resume | unpause | continue) (<session> | listening | transcribing) | resume | unpause | start listening again
        back on the record
        """,
    ),
    Rule(
        Stop(),
        """
        (stop | end | finish | close | leave | exit | quit | wrap up | turn off) (<session> | listening | transcribing)
        <session> ([<is>] over | off) | and [the] meeting
        """,
    ),
    Rule(
        NextQuestion(),
        """
        [(ask | give) me] ([the] next | another) question | skip [this | that | the] question
        """,
    ),
    Rule(
        ShowCoverage(),
        """
        (<whats> | what has | what have (we | i)) [still] (not [been] covered | uncovered | left to (cover | ask))
        what (havent (we | i) | hasnt been | isnt | have (we | i)) covered | [<show>] [the] [rubric] coverage
        """,
    ),
    Rule(
        Start(Purpose.MEETING),
        "<begin> (meeting | meetings | meting) [mode | session] | meeting mode [on] | start listening",
    ),
    Rule(
        Start(Purpose.REHEARSAL),
        """
        <begin> (rehearsal | practice | mock interview) [mode | session] | rehearsal mode
        [start] (rehearse | rehearsing) | (do | run) a (rehearsal | mock interview)
        """,
    ),
    Rule(Start(Purpose.FORMAL_ASSESSMENT), "<begin> [formal] assessment [mode | session] | [formal] assessment mode"),
    Rule(
        Start(Purpose.INTERVIEWER_ASSIST),
        """
        [<begin>] (interview | interviewer) (assist | assistant | assistance) [mode] | <begin> interviewer mode
        """,
    ),
    Rule(
        Start(Purpose.POST_INTERVIEW_REVIEW),
        "<begin> [post] interview review [mode | session] | <begin> review (mode | session)",
    ),
    Rule(
        lambda slots: Recall(query_of(slots).removesuffix(" earlier")),
        """
        what did (they | he | she | we | i | you | anyone | someone | people) [just] \
            (say | decide | mention | agree) (about | on) {text}
        what was (said | decided | mentioned) (about | on) {text}
        did (anyone | they | we | someone) (mention | talk about) {text}
        search [the] (transcript | meeting) for {text}
        """,
    ),
)
PHRASES = Phrasebook(RULES, PARTS)
