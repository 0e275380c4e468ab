"""What one document may cost, how it is masked, and what is said of one that is skipped."""

import psutil
import pytest

from bridge.evidence.formats import pdf
from bridge.evidence.indexing import extraction, extractors
from bridge.evidence.indexing.index import omissions
from bridge.evidence.indexing.limits import Limits
from bridge.status import Status
from tests.bridge.evidence.conftest import cites, pdf_saying, stored_bytes, write
from tests.support import processes
from tests.support.waiting import wait_for

FACT = "The zeppelin hangar closes at 19:45."
QUESTION = "when does the zeppelin hangar close"
DENSE = pdf_saying(") Tj (".join(["Spare bolts are kept in the crate by the door."] * 100_000))


def causes(index_path):
    return {path.rpartition("/")[2]: cause for path, cause in omissions(index_path).items()}


def test_each_skipped_document_has_its_cause_and_the_rest_are_read(tmp_path, open_library, index_path, caplog):
    files = {
        "broken.pdf": b"%PDF-1.4 nothing",
        "dense.pdf": DENSE,
        "guide.pdf": pdf_saying(FACT),
        "huge.txt": "Bolts.\n" * 200_000,
        "outline.md": "| a |\n" * 25_001,
        "scan.pdf": pdf_saying(""),
        "thick.pdf": pdf_saying(*["Bolts."] * 501),
        "raw.txt": bytes(range(256)),
        "terms.doc": FACT,
        "~$terms.docx": "Ana Costa",
    }
    library = open_library(write(tmp_path / "notes", files))
    assert causes(index_path) == {
        "broken.pdf": "it is damaged or needs a password",
        "dense.pdf": "reading it takes over 200 MB of memory",
        "huge.txt": "it is over 1 MB",
        "outline.md": "it has over 25,000 passages",
        "scan.pdf": "it has no text layer, as with a scan",
        "thick.pdf": "it is too long, so only 500 of its 501 pages are searched",
        "raw.txt": "it is not text",
        "terms.doc": "it is in Word's old format, which is not read: save it as .docx",
    }
    assert "dense.pdf is not searched in full" in caplog.text
    assert cites(library, QUESTION) == ["guide.pdf"]


def test_a_slow_document_is_tried_again_only_when_it_changes(tmp_path, open_library, index_path, monkeypatch):
    root = write(tmp_path / "notes", {"guide.pdf": DENSE})
    with monkeypatch.context() as strict:
        strict.setattr(extractors, "_DOCUMENT_LIMITS", Limits(processor_s=0.05, memory_mb=1000))
        open_library(root).close()
    library = open_library(root)
    assert causes(index_path) == {"guide.pdf": "reading it takes over 0.05 s"}
    write(root, {"guide.pdf": pdf_saying(FACT)})
    wait_for(lambda: cites(library, QUESTION) == ["guide.pdf"], 60)
    assert causes(index_path) == {}


def test_neither_a_question_nor_closing_waits_for_a_document(tmp_path, open_library, monkeypatch):
    parsed = []
    monkeypatch.setattr(pdf, "read", parsed.append)
    library = open_library(write(tmp_path / "notes", {"a.md": FACT, "b.pdf": DENSE}), until=Status.LOADING)
    (reader,) = wait_for(processes.extractors, 60)
    reader.suspend()
    assert (cites(library, QUESTION), parsed) == (["a.md"], [])
    library.close()
    assert not psutil.pid_exists(reader.pid)


def test_a_changed_pdf_is_not_quoted_until_it_has_been_read_again(tmp_path, open_library):
    root, paused = write(tmp_path / "notes", {"a.pdf": pdf_saying(FACT)}), []
    library = open_library(root, should_yield=lambda: bool(paused))
    paused.append(True)
    write(root, {"a.pdf": pdf_saying(FACT.replace("19:45", "21:10"))})
    assert cites(library, QUESTION) == []
    paused.clear()
    (passage,) = wait_for(lambda: library.search(QUESTION, overheard=False).passages, 60)
    assert "21:10" in passage.quote


def test_a_very_long_line_is_cut_between_sentences_and_keeps_its_number(tmp_path, open_library):
    text = "Intro.\n\n" + "Spare bolts are in the crate. " * 1000 + FACT + "\n"
    (passage,) = open_library(write(tmp_path / "notes", {"a.md": text})).search(QUESTION, overheard=False).passages
    assert (passage.line_start, passage.line_end) == (3, 3)
    assert passage.quote.endswith(FACT) and len(passage.quote) <= 300


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", "Label here\n\n# Next\n\nplumtree\n"), ("a.pdf", pdf_saying("Label here", "plumtree"))],
    ids=["sections", "pages"],
)
def test_a_text_is_masked_whole_before_it_is_cut(name, content, tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "redact", lambda text: text.replace("plum", "*") if "Label" in text else text)
    rows = extraction.extract(str(write(tmp_path, {name: content}) / name), tmp_path).rows
    assert [row.text.split()[-1] for row in rows] == ["here", "*tree"]


@pytest.mark.parametrize("waiting", [False, True], ids=["indexed", "found by ripgrep"])
def test_a_secret_far_below_its_column_header_is_masked(waiting, tmp_path, open_library, index_path):
    rows = "".join(f"crate{number},north,oaktree{number}7742vx\n" for number in range(200))
    files = {f"{number}.md": f"Filler {number}." for number in range(20)}
    files["logins.csv"] = f"host,region,password\n{rows}zeppelin,south,plumtree7742vx\n"
    until = Status.LOADING if waiting else Status.READY
    library = open_library(write(tmp_path / "notes", files), should_yield=lambda: waiting, until=until)
    trace = library.search("zeppelin south", overheard=False).trace
    assert trace.candidates[0].line_end == 202
    assert b"7742vx" not in trace.model_dump_json().encode() + stored_bytes(index_path)
