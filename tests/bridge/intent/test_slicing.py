"""A message reaches its agent as it was given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.features.fleet.commands import Send
from bridge.intent.commands import Command, Named
from bridge.intent.roster import Roster
from tests.support.grammar import parse

ROSTER = Roster.of(["yams", "website_builder"])
YAMS = Named("yams", ("yams",), exact=True)

AWKWARD = [
    "cd ..",
    "!ls",
    "/tmp is full",
    "./run.sh test",
    "../up",
    "--force it",
    "exit",
    "end with \\",
    "run a; b;",
    "C-c",
    "écris « bonjour » 👋",
    "first\n  second\n\nthird",
    '"quote" this',
    "👍",
    "???",
    "push, please",
    "say um twice",
    "to-do lists first",
    "@file.py is wrong",
]


@pytest.mark.parametrize("opening", ["tell yams to ", "tell yams ", "send to yams: "])
@pytest.mark.parametrize("message", AWKWARD)
def test_awkward_messages_survive(opening, message):
    assert parse(opening + message, ROSTER) == Send(YAMS, message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tell yams: to be safe, back up", "to be safe, back up"),
        ("tell yams: that test is flaky", "that test is flaky"),
        ("tell yams that is wrong", "that is wrong"),
        ("tell yams that's wrong", "that's wrong"),
        ("tell yams that looks good", "that looks good"),
        ("tell yams session cookies expire", "session cookies expire"),
        ("tell yams 3 tests fail", "3 tests fail"),
        ("message yams: note the date", "note the date"),
        ("send to yams: saying less is fine", "saying less is fine"),
        ("tell yams on Monday we ship", "on Monday we ship"),
        ("tell website bilder not to push", "not to push"),
        ("tell website builder a test fails", "a test fails"),
        ("tell yams yams is your name", "yams is your name"),
    ],
)
def test_only_the_joining_word_is_dropped(text, message):
    assert parse(text, ROSTER).message == message


@given(st.text(max_size=60).map(str.strip))
def test_anything_after_a_colon_is_the_message(message):
    assert parse(f"tell yams: {message}", ROSTER) == Send(YAMS, message)


@given(
    st.lists(
        st.sampled_from(["tell", "yams", "to", "on", "the", "every", "send", ":", "'s", "²"]) | st.text(max_size=4)
    )
)
def test_any_text_parses(words):
    assert isinstance(parse(" ".join(words), ROSTER), Command)


def test_a_very_long_message_is_whole():
    message = "and then fix it " * 3000 + "now"
    assert parse(f"tell yams to {message}", ROSTER) == Send(YAMS, message)


@pytest.mark.parametrize(
    "opening",
    [
        "send a quick message to yams asking it to",
        "send a message to yams and tell it to",
        "switch to yams and tell it to",
        "reply to yams with",
        "prompt yams with",
        "message yams saying",
        "tell yams from me to",
        "in yams,",
    ],
)
def test_the_words_that_introduce_a_message_are_no_part_of_it(opening):
    command = parse(f"{opening} push the branch", Roster.of(["yams"]))
    assert (command.who.labels, command.message) == (("yams",), "push the branch")
