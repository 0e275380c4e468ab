import re
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from bridge.sessions.database import Database, DatabaseError
from bridge.sessions.journal import Event
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Phase, Policy, Purpose


def test_a_damaged_file_is_kept_aside_and_never_overwritten(tmp_path):
    (tmp_path / "db").write_bytes(b"not a database" * 100)
    database = Database(tmp_path / "db")
    assert database.set_aside.read_bytes() == b"not a database" * 100
    assert database.rows("SELECT count(*) FROM events") == [(0,)]
    database.close()


def test_a_newer_format_is_refused_untouched(tmp_path):
    sqlite3.connect(tmp_path / "db").execute("PRAGMA user_version=99").connection.close()
    with pytest.raises(DatabaseError, match="newer g2hud"):
        Database(tmp_path / "db")


def test_the_record_is_private(database, tmp_path):
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("g2hud.db*")} == {0o600}


def test_text_is_masked_on_the_way_in_and_leaves_no_trace_when_erased(sessions, journal, tmp_path):
    sessions.record(None, Event.TRANSCRIPT_FINAL, {"turn": "t"}, "marmalade password=hunter2secret")
    assert journal.since(0)[-1]["text"] == "marmalade password=[secret]"
    journal.erase_text(sessions.current.id)
    assert journal.since(0)[-1]["turn"] == "t"
    assert not any(b"marmalade" in path.read_bytes() for path in tmp_path.glob("g2hud.db*"))


def test_a_restart_keeps_the_policy_and_pauses(sessions, database, journal):
    started = sessions.start(Policy.freeze(Purpose.FORMAL_ASSESSMENT))
    recovered = Sessions(database, journal).current
    assert (recovered.id, recovered.policy.digest, recovered.phase) == (started.id, started.policy.digest, Phase.PAUSED)


def test_a_reader_never_gets_an_event_without_its_text(sessions, journal):
    sequence = journal.last_sequence
    last = sequence + 500
    with ThreadPoolExecutor(1) as pool:
        for _ in range(last - sequence):
            pool.submit(sessions.record, None, Event.TRANSCRIPT_FINAL, {}, "hello")
        while sequence < last:
            for entry in journal.since(sequence):
                sequence = entry["sequence"]
                assert entry["text"] == "hello"


def test_text_on_its_way_when_retention_is_taken_back_is_not_kept(sessions, journal):
    before = sessions.start(Policy.freeze(Purpose.MEETING))
    sessions.set_consent({"retention": False})
    journal.append(before, Event.TRANSCRIPT_FINAL, text="late")
    sessions.set_consent({"retention": True})
    sessions.record(None, Event.TRANSCRIPT_FINAL, {}, "allowed")
    assert [entry["text"] for entry in journal.since(0) if "text" in entry] == ["allowed"]


def test_a_stop_that_cannot_be_recorded_keeps_the_policy_but_ends_the_listening(sessions, database):
    started = sessions.start(Policy.freeze(Purpose.FORMAL_ASSESSMENT))
    database.rows("PRAGMA query_only=ON")
    with pytest.raises(sqlite3.OperationalError):
        sessions.stop()
    assert (sessions.current.id, sessions.current.phase) == (started.id, Phase.PAUSED)


def test_erased_text_leaves_no_copy_in_a_page_that_was_rearranged(database, tmp_path):
    random = Random(0)
    for number in range(3000):
        text = f"{'abcdef'[number % 6] * 4}{number:05}" + " " * random.randrange(600)
        database.write("INSERT INTO texts VALUES (?, ?, ?, NULL)", random.randrange(2**40), text[0], text)
    database.erase("DELETE FROM texts WHERE session_id != 'f' RETURNING 1")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("g2hud.db*"))
    assert set(re.findall(rb"([a-f])\1{3}\d{5}", stored)) == {b"f"}
