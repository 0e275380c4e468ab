"""The commands of this feature that no other gives."""

from bridge.intent import Command, Dictation


class Forget(Dictation):
    words: str
    """Words of the fact to forget. Empty for "forget that fact": the latest one."""


class ListFacts(Command):
    only_reads = True


class OpenSource(Command):
    pass
