"""What can be asked of the HUD itself."""

from bridge.intent import Command


class Page(Command):
    """ "More" is a step of 1, "back" of -1, and "again" of 0."""

    step: int
    only_reads = True


class Quiet(Command):
    on: bool
