"""What can be asked about a session."""

from bridge.intent import Command, Dictation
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
