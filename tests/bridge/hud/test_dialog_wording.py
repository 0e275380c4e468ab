"""Dialogs in words."""

from dataclasses import replace

import pytest

from agents.model import Dialog, DialogKind, DiffLine, Option
from bridge.hud.card import LATER, Choice
from bridge.hud.dialog_wording import describe_dialog, dialog_pages
from tests.support.screens import read

APPROVE = (Option("approve", "Approve once", ("1",)),)
CHOICES = (Choice("approve", "approve"), Choice("deny", "deny"), LATER)


def pages(dialog):
    return dialog_pages("yams", dialog, CHOICES)[0]


def test_a_command_for_approval_is_literal():
    dialog = Dialog(DialogKind.COMMAND, "Proceed?", "rm -rf * _a_ `id`\necho –x", APPROVE)
    assert (
        describe_dialog("yams", dialog)
        == "yams wants to run:\n" + r"rm -rf * _a_ \x60id\x60\n" + "\n" + r"echo \u2013x"
    )


def test_another_tools_call_keeps_its_lines():
    dialog = Dialog(DialogKind.COMMAND, "Allow?", "Fetch\n  url: https://example.com/a_b_", APPROVE, tool=True)
    assert describe_dialog("yams", dialog) == "yams asks permission:\nFetch\nurl: https://example.com/a_b_"


def test_a_long_command_is_given_whole():
    command = "echo " + "word " * 200 + "end"
    assert describe_dialog("yams", Dialog(DialogKind.COMMAND, "Proceed?", command, APPROVE)).endswith(command)


def test_a_reason_follows_the_command_and_cannot_close_its_quotation():
    dialog = Dialog(DialogKind.COMMAND, "Proceed?", "rm -rf src", APPROVE, reason='Safe"\nls')
    assert pages(dialog) == ('yams wants to run:\nrm -rf src\n\nIts reason: "Safe\' ls"',)


@pytest.mark.parametrize("words", [1, 20, 45, 54, 150])
def test_a_long_reason_moves_no_part_of_the_command_and_leaves_the_choices_with_it(words):
    dialog = Dialog(DialogKind.COMMAND, "Proceed?", "echo " + "word " * words + "end", APPROVE)
    bare, (explained, on_page_one) = pages(dialog), dialog_pages("yams", replace(dialog, reason="why " * 500), CHOICES)
    assert all(page.startswith(command) for page, command in zip(explained, bare, strict=False))
    assert 'Its reason: "why why' in explained[-1]
    assert on_page_one == (len(bare) == 1 and len(explained) == 2)


@pytest.mark.parametrize("lines", range(1, 9))
def test_a_reason_that_a_page_can_hold_is_never_cut(lines):
    reason = "Make the files that the build needs before we start, " * 3 + "please"
    assert reason in pages(Dialog(DialogKind.COMMAND, "Proceed?", "ls\n" * lines + "ls", APPROVE, reason=reason))[-1]


def test_an_edit_shows_its_path_its_counts_and_its_changed_lines():
    assert pages(read("claude-edit-dialog").dialog) == ("yams wants to edit cfg.py (+1 -1):\n- LR = 3e-4\n+ LR = 3e-1",)


def test_a_long_edit_is_decided_on_page_one_which_says_how_many_lines_follow():
    (first, *rest), on_page_one = dialog_pages("yams", read("claude-write-dialog").dialog, CHOICES)
    following = "\n".join(rest).split("\n")
    assert on_page_one
    assert first.startswith("yams wants to edit cleanup.py in a project folder out of sight (+32 -0):\n+ import shutil")
    assert first.endswith(f"\n{len(following)} more lines follow.")
    assert (first.count("\n+") + len(following), following[-1]) == (32, "+ shutil.rmtree('checkpoints')")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("codex-new-file", "77 more lines are out of the pane's sight."),
        ("claude-new-file-too-tall", "29 earlier lines are out of the pane's sight."),
        ("gemini-edit-too-tall", "Its start is out of the pane's sight."),
        ("opencode-diff-side-by-side", "jumps over [...]\nMore may be out of the pane's sight."),
        ("codex-delete", "wants to delete"),
        ("gemini-path-cut-short", "can't be approved"),
    ],
)
def test_page_one_of_an_edit_says_what_is_not_seen(name, words):
    assert words in pages(read(name).dialog)[0]


def edit(*lines, path="a.py"):
    diff = tuple(DiffLine(line[0], line[1:]) for line in lines)
    return Dialog(DialogKind.EDIT, "Edit?", path, APPROVE, added=sum(line[0] == "+" for line in lines), diff=diff)


def test_changed_lines_are_literal_and_masked():
    page = pages(edit("+# *a* `b` –", " x = 1", "+password = 'Xk29fLq0ZpW71mmB'"))[0]
    assert r"+ # *a* \x60b\x60 \u2013" in page
    assert "Xk29" not in page and "x = 1" not in page


def test_a_key_of_several_lines_is_masked_and_the_line_after_it_is_shown():
    key = [
        "+-----BEGIN PRIVATE KEY-----",
        *["+" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2] * 3,
        "+-----END PRIVATE KEY-----",
    ]
    card = "\n".join(pages(edit(*key, "+run()")))
    assert "MIIE" not in card and "+ run()" in card


def test_a_first_line_longer_than_a_page_starts_on_page_one_and_follows_whole():
    first, *rest = pages(edit("+" + "word " * 100 + "end"))
    assert "+ word word" in first and first.endswith("1 line follows in full.")
    assert " ".join(rest) == "+ " + "word " * 100 + "end"


def test_an_edit_whose_paths_fill_page_one_is_not_decided_there():
    paths = "\n".join(f"src/module_{number}/views.py" for number in range(20))
    shown, on_page_one = dialog_pages("yams", edit("+a", path=paths), CHOICES)
    assert not on_page_one and "module_19" in "".join(shown)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("claude-needs_approval-06", "3. Email the customer"),
        ("claude-long-plan", "only part is on screen"),
        ("claude-needs_approval-01", "trust /home/dev/shop"),
        ("claude-needs_answer-02", "Which payment methods should be enabled? Pick any, then submit."),
        ("claude-needs_answer-04", "Database: PostgreSQL\nRegion: Virginia"),
        ("claude-command-too-tall", "can't be approved from here"),
        ("claude-limit-menu", "You've hit your limit"),
        ("claude-dialog-behind-transcript", "needs approval at a prompt that its pane does not show"),
        ("claude-model-menu", "Answer this one at the keyboard."),
    ],
)
def test_a_dialog_says_what_is_needed_to_decide_it(name, words):
    assert words in describe_dialog("yams", read(name).dialog)
