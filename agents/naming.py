"""What each pane is called."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from agents.model import Target
from agents.reading.shell import SHELLS
from agents.tmux import Listing
from sanitize import redact

# Names are worked out at every scan, and seldom change.
_masked = lru_cache(maxsize=2048)(redact)


def name_panes(listings: Sequence[Listing]) -> dict[Target, str]:
    """Name each pane after its window. If tmux chose that name, use a one-project session's name, else the folder's."""
    projects = defaultdict(set)
    for listing in listings:
        projects[listing.session].add(listing.folder if _named_by_tmux(listing) else None)

    def name(listing: Listing) -> str:
        if not _named_by_tmux(listing):
            return listing.window
        one_project = listing.session_windows == 1 or len(projects[listing.session]) == 1
        if one_project and not listing.session.isdigit():
            return listing.session
        return PurePosixPath(listing.folder).name or listing.window or listing.session

    return {listing.target: _masked(name(listing)) for listing in listings}


def label_panes(names: Mapping[Target, str]) -> dict[Target, str]:
    """Unique labels. Among panes with the same name, the first keeps it and the others are numbered from 2."""
    reserved = {name.casefold() for name in names.values()}
    last_number: dict[str, int] = {}
    labels = {}
    for target, name in names.items():
        label, number = name, last_number.get(name.casefold(), 0)
        while number and label.casefold() in reserved:
            number += 1
            label = f"{name} {number}"
        last_number[name.casefold()] = number or 1
        labels[target] = f"{label} on {target.host}" if target.host else label
    return labels


def _named_by_tmux(listing: Listing) -> bool:
    """With automatic-rename off, tmux still names a new window after its shell."""
    return listing.automatic_name or listing.window in SHELLS or not listing.window.strip()
