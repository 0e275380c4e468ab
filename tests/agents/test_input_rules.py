import pytest

from agents.input_rules import load_input_rules, refusal
from agents.model import Reading, State
from agents.reading import RuleError, load_rules

RULES = load_input_rules(load_rules())


def why_not(cli, text, **reading):
    return refusal(Reading(cli, **{"state": State.IDLE, "has_input_box": True} | reading), text, RULES[cli])


@pytest.mark.parametrize(
    ("cli", "text"),
    [
        *[("claude", text) for text in ("/clear", " /help me", "exit", ":q\n")],
        *[("gemini", "/quit"), ("opencode", " exit"), ("other", "!ls"), ("other", "/tmp is full")],
    ],
)
def test_a_clis_own_commands_are_refused(cli, text):
    assert "command of its own" in why_not(cli, text)


@pytest.mark.parametrize("text", ["/src/app.py is broken", "/tmp is full", "exit the loop early", "!ls", "a\r\n\tb"])
def test_what_only_looks_like_a_command_is_sent(text):
    assert why_not("claude", text) == ""


@pytest.mark.parametrize(
    ("text", "reading", "reason"),
    [
        (" \n", {}, "empty"),
        ("x" * 20_001, {}, "over 20,000"),
        ("a\rb", {}, "U+000D"),
        ("a\x9b201~", {}, "U+009B"),
        ("hello", {"state": State.EXITED}, "exited"),
        ("hello", {"state": State.UNKNOWN, "has_input_box": False}, "not in sight"),
        ("hello", {"draft": "half"}, "draft"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_reason(text, reading, reason):
    assert reason in why_not("codex", text, **reading)


def test_a_message_has_landed_only_if_it_is_alone_in_the_box():
    rules, message = RULES["claude"], "please " * 20 + "fix the test"
    assert rules.landed(message, message.replace(" ", "\n"))
    assert rules.landed(message, message[-60:])
    assert rules.landed(message, "[Pasted text #1 +4 lines]")
    for draft in ("", "test", message[:60], f"old{message}", f"{message}x", "old [Pasted text #1]"):
        assert not rules.landed(message, draft)


def test_a_typo_in_the_input_table_names_its_key(tmp_path):
    (tmp_path / "claude.toml").write_text('version = 1\n[input]\nstash_kye = "C-s"\n')
    with pytest.raises(RuleError, match=r"claude\.toml: input\.stash_kye"):
        load_input_rules(load_rules(tmp_path))
