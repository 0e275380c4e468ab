"""Which files are reported as deleted, and when."""

import sqlite3
from contextlib import closing

import pytest

from bridge.evidence.indexing import removals
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.indexer import Indexer
from bridge.evidence.indexing.roots import Roots
from tests.bridge.evidence.conftest import write
from tests.support.waiting import wait_for


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "notes", {"a.md": "Gondolas seat six.", "sub/b.md": "Hangars close at dusk."})


@pytest.fixture
def run(root, index_path, monkeypatch):
    """One start of an indexer, which returns the names that it reported."""

    def run(grace_s=0, report=None):
        monkeypatch.setattr(removals, "_GRACE_S", grace_s)
        reported = []
        with closing(Index(index_path)) as index:
            indexer = Indexer(Roots([root]), index, report or reported.extend)
            indexer.load()
            indexer.sweep()
            indexer.catch_up(lambda: True)
        return [path.relative_to(root).as_posix() for path in reported]

    assert run() == []
    return run


def test_the_library_reports_a_deleted_file_and_a_refreshed_one_at_once(root, open_library, monkeypatch):
    monkeypatch.setattr(removals, "_GRACE_S", 0)
    reported = []
    library = open_library(root, on_removed=reported.extend)
    (root / "a.md").unlink()
    wait_for(lambda: reported == [root / "a.md"])
    (root / "sub/b.md").unlink()
    library.refresh(root / "sub/b.md")
    assert root / "sub/b.md" in reported


def test_a_file_deleted_between_runs_is_reported_once(root, run):
    (root / "sub/b.md").unlink()
    assert (run(), run()) == (["sub/b.md"], [])


def test_a_report_outlasts_a_restart_a_failed_listener_and_a_new_format(root, run, index_path):
    def fail(paths):
        raise sqlite3.OperationalError("disk is full")

    (root / "a.md").unlink()
    assert run(grace_s=60) == run(report=fail) == []
    (root / "sub/b.md").unlink()
    write(root, {"sub/c.md": "Masts are tall."})
    with closing(sqlite3.connect(index_path)) as database:
        database.execute("PRAGMA user_version = 1")
    assert run() == ["a.md", "sub/b.md"]


def test_a_file_that_is_put_back_is_not_reported_and_one_that_is_now_ignored_is(root, run):
    (root / "a.md").unlink()
    assert run(grace_s=60) == []
    write(root, {"a.md": "Gondolas seat eight.", ".ignore": "sub/"})
    assert run() == ["sub/b.md"]


def test_a_root_that_is_away_is_judged_when_it_returns(root, run, tmp_path):
    away = root.rename(tmp_path / "away")
    assert run() == []
    (away / "a.md").unlink()
    away.rename(root)
    assert run() == ["a.md"]


def test_an_empty_mount_point_is_no_deletion(root, run, index_path):
    with closing(sqlite3.connect(index_path)) as database, database:
        database.execute("UPDATE files SET device = device + 1")
    (root / "sub/b.md").unlink()
    assert run() == []
