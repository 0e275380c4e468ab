"""A question that wants an amount or a time is given one, or nothing."""

import pytest

from bridge.evidence.retrieval.amounts import Amount, amount_asked, states
from tests.bridge.evidence.conftest import write

FILES = {
    "printer.py": 'class Printer:\n    """Talks to the label printer and reads each answer from the printer."""\n',
    "link.py": "# The printer answers at once; this long a silence means a jam.\nTIMEOUT_S = 8.0\n",
    "options.py": 'class Backlog(Option):\n    name = "backlog"\n    default = 2048\n',
    "queue.py": "def get_backlog(self):\n    return -1\n",
    "tests/test_ink.py": "INK_RESERVE_ML = 7\n",
    "handbook.md": "Snapshots are taken nightly.\n\nPostmortems are blameless.\n\nTwo backend roles are approved.\n",
    "people.md": "The frontend is written in Elm.\n",
    "vendors.md": "| Vendor | Annual cost |\n|---|---|\n| Twilio | $9,500 |\n| Snowflake | $72,000 |\n",
    "terms.txt": "Termination\nEither party may terminate this agreement with ninety days of notice.\n",
}


@pytest.fixture
def leads(tmp_path, open_library):
    library = open_library(write(tmp_path / "depot", FILES))
    return lambda question: [passage.lead for passage in library.search(question, overheard=False).passages]


def test_the_line_with_the_amount_leads_although_another_file_is_more_about_the_subject(leads):
    assert leads("how long do we wait for the printer to answer")[0].startswith("TIMEOUT_S = 8.0")
    assert leads("what's the default backlog")[0] == "Backlog:\ndefault = 2048"
    assert leads("how much do we pay for Snowflake")[0].endswith("Snowflake | $72,000")
    assert leads("how much notice to terminate the agreement")[0].startswith("Either party")


def test_a_line_on_the_topic_without_the_amount_or_time_is_no_answer(leads):
    assert leads("how often are snapshots taken")
    assert leads("how long do we keep snapshots") == []
    assert leads("are postmortems blameless")
    assert leads("when are postmortems due") == []


def test_the_amount_of_something_else_or_of_a_test_is_no_answer(leads):
    assert leads("how many backend roles are approved")
    assert leads("how many frontend roles are approved") == []
    assert leads("how much ink do we reserve") == []


@pytest.mark.parametrize(
    ("question", "amount"),
    [
        ("what's the read timeout", Amount.DURATION),
        ("what's the timeout policy", None),
        ("how long can a name be", Amount.NUMBER),
        ("how much does a seat cost", Amount.MONEY),
        ("how does the rate limiter work", None),
    ],
)
def test_the_kind_of_amount_is_read_from_the_question(question, amount):
    assert amount_asked(question) is amount


@pytest.mark.parametrize("sentence", ["It ships on 9 February.", "It runs at 02:00.", "It speaks HTTP/2 and UTF-8."])
def test_dates_and_names_are_not_amounts(sentence):
    assert not any(states(sentence, amount) for amount in Amount)
