"""What has left the files leaves the index's bytes too."""

import random
import re
from contextlib import closing

import pytest

from bridge.evidence.cutting.code import cut_code
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.rows import File, rows_of
from bridge.evidence.library import Library
from tests.bridge.evidence.conftest import stored_bytes, write
from tests.support.waiting import wait_for


def put(index, name, text):
    file = File(f"/{name}.py", f"{name}.py", "project", 1, "digest", 1, None)
    index.put(file, rows_of(file, cut_code(text.split("\n"), is_config=False, is_minor=False)), text.encode())


def test_no_word_is_left_in_a_page_that_was_rearranged(index_path):
    chance = random.Random(1)
    words = ["zq" + "".join(chance.choices("bcdfghjklmnpqrtvwxz", k=10)) for _ in range(12_000)]
    files = {words[at]: words[at : at + 12] for at in range(0, len(words), 12)}
    with closing(Index(index_path)) as index:
        for name, defined in files.items():
            with index.writing():
                put(index, name, "\n".join(f"def {word}(): 1" + " + x" * chance.randint(1, 90) for word in defined))
        for _ in range(3):
            for name in chance.sample(sorted(files), 250):
                with index.writing():
                    index.remove(f"/{name}.py")
                del files[name]
            index.settle(index.missing())
            index.scrub(lambda: True)
            stored = {word.decode() for word in re.findall(rb"zq[a-z]{10}", stored_bytes(index_path))}
            assert stored & set(words) == {word for defined in files.values() for word in defined}
        assert index._read("PRAGMA integrity_check") == [("ok",)]


def test_a_scrub_that_was_cut_short_is_finished_by_the_next_run(index_path):
    with closing(Index(index_path)) as index:
        for text in ("zeppelin = 1", "gondola = 2"):
            with index.writing():
                put(index, "a", text)
        index.scrub(lambda: False)
    with closing(Index(index_path)) as index:
        index.scrub(lambda: True)
        assert b"zeppelin" not in stored_bytes(index_path)
        assert index.occurs("gondola")


def test_an_index_outlasts_thousands_of_scrubs(index_path):
    with closing(Index(index_path)) as index:
        for number in range(2100):
            with index.writing():
                put(index, number % 3, f"word = {number}")
            while index._merge_some():
                pass
        assert index.spread("word") == 3


@pytest.mark.parametrize("change", ["delete", "edit", "ignore"])
def test_the_words_and_name_of_a_file_go_by_themselves(change, shop_copy, open_library, index_path, monkeypatch):
    monkeypatch.setattr("bridge.evidence.indexing.removals._GRACE_S", 0)
    write(shop_copy, {"dirigible.md": "# Zeppelin\n\nThe zeppelin hangar closes at dusk.\n"})
    open_library(shop_copy)
    assert b"zeppelin" in stored_bytes(index_path)
    if change == "delete":
        (shop_copy / "dirigible.md").unlink()
    else:
        write(shop_copy, {"dirigible.md": "Nothing."} if change == "edit" else {".ignore": "dirigible.md"})
    gone = rb"eppelin|hangar" if change == "edit" else rb"eppelin|hangar|dirig"
    wait_for(lambda: not re.search(gone, stored_bytes(index_path)), 60)


def test_a_library_that_stays_off_reports_what_is_gone_and_deletes_its_index(tmp_path, open_library, index_path):
    facts = write(tmp_path / "facts", {"1.md": "The zeppelin hangar closes at dusk."})
    open_library(facts).close()
    (facts / "1.md").unlink()
    library, reported = Library([facts], index_path, should_yield=lambda: False), []
    library.on_removed(reported.extend)
    library.discard_index()
    assert (reported, stored_bytes(index_path)) == ([facts / "1.md"], b"")
