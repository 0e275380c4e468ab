"""Cards at rest: their history in the database, and the current one in the answer files."""

import json
import logging
import time
from pathlib import Path

from bridge.home import write_atomically
from bridge.hud.card import Card, Posted
from bridge.sessions.database import Database
from bridge.sessions.policy import Session

log = logging.getLogger(__name__)


class CardStore:
    def __init__(self, database: Database, answers: Path) -> None:
        self._database = database
        self._answers = answers
        self.newest_seq = 0
        answers.mkdir(mode=0o700, exist_ok=True)
        # A lost database must not send `seq` backwards, so a new one counts on from the answer file.
        if not database.rows("SELECT 1 FROM sqlite_sequence WHERE name = 'cards'"):
            database.write("INSERT INTO sqlite_sequence VALUES ('cards', ?)", self._seq_on_file())

    def add(self, card: Card, session: Session, *, shown: bool, owed: bool) -> Posted:
        """Number a card. An `owed` one comes back after a restart unless a client has had it."""
        now = time.time()
        row = (session.id, session.policy.digest, card.turn, now, shown, owed, card.model_dump_json())
        seq = self.newest_seq = self._database.write("INSERT INTO cards VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)
        return Posted(seq, card, now, session.policy.digest, card.first_page, card.highlight, open=bool(card.choices))

    def mark_shown(self, posted: Posted) -> None:
        self._database.write("UPDATE cards SET shown = 1 WHERE seq = ?", posted.seq)

    def settle(self, posted: Posted) -> None:
        self._database.write("UPDATE cards SET owed = 0 WHERE seq = ?", posted.seq)

    def remove(self, posted: Posted) -> None:
        self._database.write("DELETE FROM cards WHERE seq = ?", posted.seq)

    def owed(self) -> list[Posted]:
        return self._select("WHERE owed ORDER BY seq")

    def newest_of(self, turn: str) -> Posted | None:
        return next(iter(self._select("WHERE turn = ? ORDER BY seq DESC LIMIT 1", turn)), None)

    def find(self, seq: int) -> Posted | None:
        return next(iter(self._select("WHERE seq = ?", seq)), None)

    def shown(self, *, after: int | None = None, limit: int = 200) -> list[Posted]:
        """Oldest first: the cards that follow `after`, or else the newest."""
        if after is None:
            return self._select("WHERE shown ORDER BY seq DESC LIMIT ?", limit)[::-1]
        return self._select("WHERE shown AND seq > ? ORDER BY seq LIMIT ?", after, limit)

    def of_session(self, session_id: str) -> list[Posted]:
        return self._select("WHERE session_id = ? AND shown ORDER BY seq", session_id)

    def erase(self, session_id: str) -> set[int]:
        """Delete a session's cards, and any later card that shows one of them again."""
        own = "SELECT seq FROM cards WHERE session_id = ?1"
        return self._erase(
            f"session_id = ?1 OR (seq > ({own}) AND json_extract(body, '$.repeats') IN ({own}))", session_id
        )

    def erase_before(self, moment: float) -> set[int]:
        return self._erase("at < ?", moment)

    def _erase(self, condition: str, value: object) -> set[int]:
        rows = self._database.rows(f"DELETE FROM cards WHERE {condition} RETURNING seq", value)
        self._database.scrub()
        return {seq for (seq,) in rows}

    def write_answer(self, posted: Posted) -> None:
        card = posted.public()
        try:
            write_atomically(self._answers / "answer.txt", card["text"] + "\n")
            write_atomically(self._answers / "answer.json", json.dumps(card) + "\n")
        except OSError as error:
            log.error("cannot write the answer files: %s", error)

    def clear_answer(self, erased: set[int]) -> None:
        if self._seq_on_file() in erased:
            for name in ("answer.txt", "answer.json"):
                (self._answers / name).unlink(missing_ok=True)

    def _seq_on_file(self) -> int:
        try:
            return int(json.loads((self._answers / "answer.json").read_bytes())["seq"])
        except (OSError, ValueError, LookupError, TypeError):
            return 0

    def _select(self, clause: str, *values: object) -> list[Posted]:
        rows = self._database.rows(f"SELECT seq, at, policy_digest, body FROM cards {clause}", *values)
        cards = ((seq, Card.model_validate_json(body), at, digest) for seq, at, digest, body in rows)
        return [Posted(seq, card, at, digest, card.first_page, card.highlight) for seq, card, at, digest in cards]
