"""Finds the credentials that text itself gives away, by a label, by a command's grammar or by their form."""

from collections.abc import Iterator

from sanitize.credentials.commands import in_commands
from sanitize.credentials.formats import by_format
from sanitize.credentials.labelled import labelled
from sanitize.credentials.values import Span


def find(text: str, *, certain: bool) -> Iterator[Span]:
    """The spans of the credentials, which may overlap. `certain` leaves out any that could be a command's operand."""
    yield from by_format(text)
    yield from ((value.start, value.end) for value in in_commands(text))
    yield from ((value.start, value.end) for value in labelled(text, certain=certain))
