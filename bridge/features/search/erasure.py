"""Taking the words of a deleted file, or of a forgotten fact, out of the record."""

from dataclasses import dataclass
from pathlib import Path

from agents import letters
from bridge.evidence.traces import Traces
from bridge.hud import CardArchive
from bridge.sessions import Database, Event, Journal

FACT_LIST = "facts"
"""The sender of the card that lists the facts."""


@dataclass
class Erasure:
    """Is told of files that have left the library, and erases what was quoted from them."""

    _facts_folder: Path
    _database: Database
    _traces: Traces
    _journal: Journal
    _cards: CardArchive

    def of_files(self, paths: list[Path]) -> None:
        """What was asked, and which file answered, stay on record. The quotes go."""
        with self._database.erasing():
            self._erase(paths)

    def _erase(self, paths: list[Path]) -> None:
        gone = set(map(str, paths))
        self._traces.drop_quotes(gone)
        self._cards.erase_quotes(gone)
        facts_folder = self._facts_folder.resolve()
        if facts := [path.name for path in paths if path.parent.resolve() == facts_folder]:
            turns = self._turns_about(facts)
            self._journal.erase_text_of_turns(turns)
            self._cards.erase_turns(turns, sender=FACT_LIST)

    def _turns_about(self, file_names: list[str]) -> set[str]:
        """The turns in which these facts were dictated, saved or forgotten."""
        finished = self._journal.of_tools(Event.TOOL_FINISHED, "remember")
        receipts = {entry["turn"]: entry.get("text", "") for entry in finished}
        saved = {turn: letters(text) for turn, text in receipts.items() if any(name in text for name in file_names)}
        turns = set(saved)
        for entry in self._journal.of_tools(Event.TOOL_PROPOSED, "remember", "forget"):
            # A proposal that was then added to, or cancelled, holds some or all of the same words.
            words = letters(entry.get("text", "").partition(":")[2])
            is_draft = entry["turn"] not in receipts and any(words in fact for fact in saved.values())
            if is_draft or entry["tool"] == "forget":
                turns.add(entry["turn"])
        return turns
