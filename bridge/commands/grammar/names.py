"""Spoken names, as the handlers see them: who can be named, and which option some words choose."""

from bridge.commands.grammar.options import pick_options
from bridge.commands.grammar.roster import Entry, Roster

__all__ = ["Entry", "Roster", "pick_options"]
