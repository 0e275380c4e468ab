"""A long queue of files is read by helper processes."""

import subprocess
import sys
from contextlib import closing

import pytest

from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.indexer import Indexer
from bridge.evidence.indexing.roots import Roots
from tests.bridge.evidence.conftest import FIXTURES, cites, write
from tests.support.processes import extractors, has_ended
from tests.support.waiting import wait_for


@pytest.fixture
def in_parallel(monkeypatch):
    monkeypatch.setattr("bridge.evidence.indexing.indexer._PARALLEL_FILES", 0)
    monkeypatch.setattr("bridge.evidence.indexing.indexer._BATCH_FILES", 2)


def indexed_rows(root, path):
    with closing(Index(path)) as index:
        indexer = Indexer(Roots([root]), index, print)
        indexer.sweep()
        indexer.catch_up(lambda: True)
        return index.entries(list(range(index.newest() + 1)))


def test_other_processes_index_just_what_this_one_would(shop_copy, tmp_path, request, monkeypatch):
    write(shop_copy, {"db.py": 'PASSWORD = "plumtree7742vx"', "pickle.py": "raise SystemExit('imported')"})
    monkeypatch.chdir(shop_copy)
    here = indexed_rows(shop_copy, tmp_path / "here.db")
    request.getfixturevalue("in_parallel")
    assert here and indexed_rows(shop_copy, tmp_path / "parallel.db") == here
    assert not extractors()


def test_indexing_starts_again_when_one_of_its_processes_dies(in_parallel, shop_copy, open_library):
    killed = []

    def kill_once():
        for victim in [] if killed else extractors():
            killed.append(victim.kill())

    assert cites(open_library(shop_copy, should_yield=kill_once), "what is the refund window")[0] == "shop/payments.py"
    assert killed


def test_no_helper_outlives_a_process_that_is_killed_in_mid_index(tmp_path):
    root = write(tmp_path / "notes", {f"{number}.md": "Spare bolts." for number in range(600)})
    script = """if True:
        import itertools, pathlib, sys
        from bridge.evidence.indexing.index import Index
        from bridge.evidence.indexing.indexer import Indexer
        from bridge.evidence.indexing.roots import Roots
        indexer = Indexer(Roots([pathlib.Path(sys.argv[1])]), Index(pathlib.Path(sys.argv[2])), print)
        batches = itertools.count()
        indexer.sweep()
        indexer.catch_up(lambda: next(batches) < 6 or input("paused\\n"))
    """
    command, pipe = [sys.executable, "-c", script, root, tmp_path / "index.db"], subprocess.PIPE
    with subprocess.Popen(command, cwd=FIXTURES.parent, stdin=pipe, stdout=pipe) as indexing:
        assert indexing.stdout.readline() == b"paused\n"
        helpers = extractors(indexing.pid)
        indexing.kill()
    assert helpers
    wait_for(lambda: all(map(has_ended, helpers)), 60)
