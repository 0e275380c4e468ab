"""The one SQLite file that holds the bridge's record."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bridge.slack import zero_slack

log = logging.getLogger(__name__)

CHECKED_AT_START_BYTES = 50_000_000
"""A larger file would slow the start, so it is checked only after it has given an error."""

AMONG = "IN (SELECT value FROM json_each(?))"
"""Tests a value against a list of any length, passed as one JSON parameter."""

MIGRATIONS = (
    """
    CREATE TABLE sessions (id TEXT PRIMARY KEY, started_at REAL NOT NULL, ended_at REAL, body TEXT NOT NULL);
    CREATE TABLE events (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, timestamp REAL NOT NULL,
        name TEXT NOT NULL, fields TEXT NOT NULL
    );
    CREATE INDEX events_by_session ON events (session_id, name);
    CREATE INDEX events_by_trace ON events (json_extract(fields, '$.trace')) WHERE name = 'trace.final';
    CREATE TABLE texts (sequence INTEGER PRIMARY KEY, session_id TEXT NOT NULL, text TEXT, document TEXT);
    CREATE INDEX texts_by_session ON texts (session_id);
    CREATE TABLE cards (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, policy_digest TEXT NOT NULL,
        turn TEXT NOT NULL, at REAL NOT NULL, shown INTEGER NOT NULL, owed INTEGER NOT NULL, body TEXT NOT NULL
    );
    CREATE INDEX cards_by_turn ON cards (turn);
    CREATE INDEX cards_by_session ON cards (session_id);
    CREATE INDEX cards_owed ON cards (seq) WHERE owed;
    CREATE TABLE requests (id TEXT PRIMARY KEY, turn TEXT NOT NULL, at REAL NOT NULL);
    CREATE TABLE devices (id TEXT PRIMARY KEY, credential_hash TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
    CREATE TABLE notes (shelf TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (shelf, key));
    """,
)
"""Each script takes the file from one `user_version` to the next."""


class DatabaseError(Exception):
    """The file cannot be used. The message names the cause and the remedy."""


class DamagedError(DatabaseError):
    pass


class Database:
    """One connection for all threads, with migrations, recovery from damage, and erasure that leaves no trace."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.RLock()
        self._erasing = threading.local()
        self._has_residue = False
        self._suspect = path.with_name(f"{path.name}.suspect")
        self.set_aside: Path | None = None
        """Where a damaged file was moved to."""
        try:
            self._open(path)
        except DamagedError:
            self.set_aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
            for suffix in ("", "-wal", "-shm"):
                if (part := Path(f"{path}{suffix}")).exists():
                    part.rename(f"{self.set_aside}{suffix}")
            self.close()
            self._open(path)
        except (OSError, sqlite3.Error) as error:
            raise DatabaseError(f"cannot open {path}: {error}") from error
        self._suspect.unlink(missing_ok=True)

    def _open(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._file = path.open("r+b", buffering=0)
        self._connection = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        for setting in ("journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON", "temp_store=MEMORY"):
            self.rows(f"PRAGMA {setting}")
        worth_checking = path.stat().st_size < CHECKED_AT_START_BYTES or self._suspect.exists()
        if worth_checking and self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedError
        [(version,)] = self.rows("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise DatabaseError(f"{path} was written by a newer g2hud (format {version}): upgrade g2hud")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            self._connection.executescript(f"BEGIN; {script}; PRAGMA user_version={number}; COMMIT")

    def rows(self, statement: str, *values: object) -> list[Any]:
        with self._in_use():
            return self._connection.execute(statement, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        """Run one statement, and return the id of the row that it inserted."""
        with self._in_use():
            return self._connection.execute(statement, values).lastrowid or 0

    def try_write(self, statement: str, *values: object) -> int | None:
        """For what the wearer must hear of even when the disk is full."""
        try:
            return self.write(statement, *values)
        except sqlite3.OperationalError as error:
            log.error("cannot write to the database: %s", error)
            return None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Other threads, and the disk, see all of the block's writes or none."""
        with self._in_use(), self._connection:
            self._connection.execute("BEGIN")
            yield

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise
                self._suspect.touch(mode=0o600)
                raise DamagedError("the database is damaged: restart the bridge, which keeps it aside") from error

    @contextmanager
    def erasing(self) -> Iterator[None]:
        """What the block deletes is gone from the files afterwards. Nested blocks share one pass over the file."""
        nested, self._erasing.active = getattr(self._erasing, "active", False), True
        try:
            yield
        finally:
            self._erasing.active = nested
            if not nested and self._has_residue:
                self._scrub()

    def erase(self, statement: str, *values: object) -> list[Any]:
        """Run a statement that deletes or overwrites text, and returns a row for each that it changes."""
        with self.erasing():
            if rows := self.rows(statement, *values):
                self._has_residue = True
            return rows

    def _scrub(self) -> None:
        """Deleted text lingers in the write-ahead log, and where its page was once rearranged."""
        with self._lock:
            [(is_busy, _, _)] = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
            self._has_residue = bool(is_busy)
            if not is_busy:
                zero_slack(self._file.fileno(), self.rows("PRAGMA page_size")[0][0])
                # Cached pages would bring their slack back.
                self.rows("PRAGMA shrink_memory")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            self._file.close()
