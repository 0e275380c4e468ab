"""Page one of the card, for a folder of notes and documents in every format."""

import json
import shutil

import pytest

from bridge.evidence.library import Library
from bridge.evidence.wording import citation, evidence_pages
from bridge.status import Status
from tests.bridge.evidence.conftest import FIXTURES
from tests.support.waiting import wait_for

CASES = [json.loads(line) for line in (FIXTURES / "answers" / "documents.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    root = shutil.copytree(FIXTURES / "documents", folder / "notes")
    library = Library([root], folder / "index.db", should_yield=lambda: False)
    library.start()
    wait_for(lambda: library.status is Status.READY and library.is_complete, 120, lambda: library.problem)
    yield library
    library.close()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["question"])
def test_page_one_answers_or_quotes_nothing(notes, case):
    finding = notes.search(case["question"], overheard=False)
    page = "".join(evidence_pages(finding.trace.passages[:1]))
    assert [each for each in case["must_mention"] if each not in page] == [], page
    assert [each for each in case["must_not_mention"] if each in page] == [], page
    assert [f"notes/{each.cite}" for each in finding.trace.passages[:1]] == [case["file"]] * bool(case["must_mention"])


@pytest.mark.parametrize(
    ("question", "cited"),
    [
        ("When does the mobile app beta ship?", "roadmap.pptx slide 1"),
        ("What's the headcount of the Platform team?", "headcount.xlsx Sheet row 2"),
        ("How many seats does Hooli have?", "customers.csv row 3"),
        ("When is the Falcon launch date?", "2026-12-14 standup.md:3"),
        ("When does the Acme contract renew?", "acme-contract.docx"),
    ],
)
def test_a_document_is_cited_as_its_users_would(notes, question, cited):
    assert citation(notes.search(question, overheard=False).passages[0]) == cited
