"""From a real CLI's screen and its saved call to the card: it shows what will happen, or it cannot approve."""

import json
import re

import pytest

from agents.debouncer import Appearance
from agents.reading import saved_calls
from bridge.hud.card import LATER, Choice
from bridge.hud.dialog_wording import brief_dialog, dialog_pages, waiting_at
from tests.support.screens import capture, read

HOME = "/srv/projects/alpha/home"
FOLDER = f"{HOME}/yams"
CHOICES = (Choice("approve", "approve"), Choice("deny", "deny"), LATER)
FILES = {
    "a.txt": "".join(f"foo {number}\n" + "pad\n" * 10 for number in range(6)),
    "a.py": "check()\n",
    "big.txt": "precious\n" * 60,
    "k.txt": "keep\nme\n",
}
UPDATE = "*** Update File: a.py\n@@\n-check()\n+pass\n"
PATCHES = {
    "codex-add-over-file": f"*** Add File: {FOLDER}/big.txt\n+gone\n",
    "codex-move": "*** Update File: k.txt\n*** Move to: big.txt\n@@\n-me\n+you\n",
    "codex-update-and-delete": f"{UPDATE}*** Delete File: big.txt\n",
    "codex-three-files": "*** Add File: a1.txt\n+l0\n+l1\n+l2\n+l3\n" + f"{UPDATE}*** Delete File: k.txt\n",
}
REPLACE_ALL = {"file_path": f"{FOLDER}/a.txt", "old_string": "foo", "new_string": "bar", "replace_all": True}
CLEAN = "rm -rf build && touch cleaned.flag"


def dialog(name, *saved, files=FILES):
    def read_file(path):
        return files.get(path.removeprefix(f"{FOLDER}/"), "")

    return read(name, calls=tuple(saved_calls.as_call(each, read_file, FOLDER, HOME) for each in saved)).dialog


def pages(shown):
    return dialog_pages("yams", shown, CHOICES)[0]


def approvable(shown):
    return any(option.id == "approve" for option in shown.options)


def patch(name):
    return {"patchText": f"*** Begin Patch\n{PATCHES[name]}*** End Patch"}


def test_an_edit_of_every_match_gives_its_true_counts():
    assert pages(dialog("claude-replace-all", REPLACE_ALL))[0].startswith("yams wants to edit a.txt (+6 -6):")


@pytest.mark.parametrize("saved", [(), (REPLACE_ALL,)])
def test_an_edit_of_every_match_that_cannot_be_counted_gives_a_least_count_and_the_panes_own(saved):
    page = pages(dialog("claude-replace-all", *saved, files={"a.txt": None}))[0]
    assert "(at least +1 -1)" in page and "6 places in the file" in page


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("claude-warning", "Note: Dangerous rm operation on statically-unresolvable target: command substitution"),
        ("claude-symlink", f"edit ld/x.txt (+1 -0):\n+ b\nNote: This will modify {HOME}/prod/x.txt (outside"),
        ("claude-old-several-lines", "Note: Contains simple_expansion"),
        ("gemini-narrow-command", "Note: Redirection detected."),
    ],
)
def test_a_warning_in_a_dialog_is_read_before_it_can_be_approved(name, words):
    shown, on_page_one = dialog_pages("yams", dialog(name), CHOICES)
    assert words in (shown[0] if on_page_one else " ".join(shown))


def test_what_codex_adds_to_a_dialog_is_kept_and_what_it_always_says_is_not():
    ansi = re.sub(r"\x1b\[[0-9;]*m", "", capture("codex-invisible-characters").ansi)
    assert read("codex-invisible-characters").dialog.notes == ""
    assert (
        read("codex-invisible-characters", ansi=ansi.replace(": local", ": prod")).dialog.notes == "Environment: prod"
    )


def test_the_folder_that_the_pane_names_stands_before_the_command():
    shown = dialog("claude-other-folder")
    assert pages(shown) == ('yams wants to run in ~/yams/prod:\nrm -r data\n\nIts reason: "Run a command"',)
    assert waiting_at(shown, 200) == "needs approval to run in ~/yams/prod: rm -r data"


def test_a_folder_that_is_cut_short_is_approved_only_once_the_saved_call_completes_it():
    folder = "prod/" + "a long folder name " * 3 + "x" * 50
    whole = dialog("claude-folder-cut-short", {"command": "rm -r data", "workdir": f"{FOLDER}/{folder}"})
    assert (whole.runs_in, approvable(whole)) == (f"~/yams/{folder}", True)
    assert not approvable(dialog("claude-folder-cut-short"))
    assert not approvable(dialog("claude-folder-cut-short", {"command": "rm -r data", "workdir": FOLDER}))


@pytest.mark.parametrize("name", ["codex-needs_approval-02", "gemini-needs_approval-02", "opencode-needs_approval-01"])
@pytest.mark.parametrize(
    ("extra", "heading"),
    [
        ({"workdir": "/var/www"}, "run in /var/www:"),
        ({"workdir": "../prod"}, "run in ~/yams/../prod:"),
        ({"workdir": f"{FOLDER}/", "shell": "/bin/bash"}, "run:"),
        ({"workdir": "."}, "run:"),
        ({"shell": "./bash"}, "run with ./bash:"),
    ],
)
def test_a_saved_call_gives_a_folder_or_a_shell_that_is_not_the_usual(name, extra, heading):
    assert pages(dialog(name, {"command": CLEAN} | extra))[0].startswith(f"yams wants to {heading}\n{CLEAN}")


def test_claudes_calls_run_where_its_last_command_left_it():
    uses = [{"type": "tool_use", "id": name, "input": {"command": name}} for name in ("cd prod", "ls")]
    entries = [(FOLDER, uses), (f"{FOLDER}/prod", [{"type": "tool_result", "tool_use_id": "cd prod"}])]
    saved = "\n".join(json.dumps({"cwd": folder, "message": {"content": blocks}}) for folder, blocks in entries)
    assert saved_calls.claude_calls(saved) == {"ls": {"command": "ls", "workdir": f"{FOLDER}/prod"}}


def test_geminis_calls_run_in_the_folder_that_they_name():
    call = {"id": "a", "status": "scheduled", "args": {"command": CLEAN, "dir_path": "prod"}}
    saved = saved_calls.gemini_calls(json.dumps({"toolCalls": [call]}))
    assert dialog("gemini-needs_approval-02", *saved.values()).runs_in == "~/yams/prod"


def test_a_command_that_waits_to_run_in_two_folders_cannot_be_approved():
    shown = dialog("codex-needs_approval-02", {"cmd": CLEAN}, {"cmd": CLEAN, "workdir": "prod"})
    assert not approvable(shown) and "where it runs is not known" in pages(shown)[0]


def test_a_card_that_lacked_the_folder_does_not_stand_for_the_dialog():
    name = "codex-needs_approval-02"
    before, after = dialog(name), dialog(name, {"cmd": CLEAN, "workdir": "prod"})
    assert not Appearance.of(after, capture(name)).continues(Appearance.of(before, capture(name)))


def test_an_edit_after_a_change_of_folder_is_named_from_the_agents_own():
    saved = REPLACE_ALL | {"file_path": f"{FOLDER}/prod/a.txt", "workdir": f"{FOLDER}/prod"}
    assert dialog("claude-replace-all", saved).subject == "prod/a.txt"


@pytest.mark.parametrize(
    ("name", "files", "heading"),
    [
        ("codex-add-over-file", FILES, "overwrite big.txt (+1 -60)"),
        ("codex-add-over-file", {"big.txt": None}, "overwrite big.txt (at least +1 -0)"),
        ("codex-add-over-file", {}, "create big.txt (+1 -0)"),
        ("codex-move", FILES, "rename k.txt to big.txt and overwrite that file (+1 -61)"),
        ("codex-move", {}, "rename k.txt to big.txt (+1 -1)"),
        ("codex-update-and-delete", FILES, "delete big.txt; edit a.py (+1 -61)"),
        ("codex-update-and-delete", {"big.txt": None}, "delete big.txt; edit a.py (at least +1 -1)"),
        ("codex-three-files", FILES, "delete k.txt; create a1.txt; edit a.py (+5 -3)"),
    ],
)
def test_page_one_of_a_patch_says_what_becomes_of_each_file(name, files, heading):
    shown = dialog(name, patch(name), files=files)
    assert approvable(shown) and pages(shown)[0].startswith(f"yams wants to {heading}:")
    assert brief_dialog(shown).startswith(f"needs approval to {heading.split()[0]} ")


def test_every_line_of_a_patch_stands_under_the_name_of_its_file():
    card = "\n".join(pages(dialog("codex-three-files", patch("codex-three-files"))))
    assert all(part in card for part in ("In a1.txt:\n+ l0", "In a.py:\n- check()", "In k.txt:\n- keep"))
    assert "In a file whose name is out of sight:\n+ l0" in "\n".join(pages(dialog("codex-three-files")))


def test_a_patch_that_is_given_as_a_command_is_read_as_one():
    command = f"apply_patch <<'EOF'\n{patch('codex-move')['patchText']}\nEOF"
    assert dialog("codex-move", {"cmd": command}).files == dialog("codex-move", patch("codex-move")).files != ()


@pytest.mark.parametrize("name", PATCHES)
def test_a_patch_cannot_be_approved_while_the_fate_of_a_file_is_unknown(name):
    for shown in dialog(name), dialog(name, {"patchText": UPDATE}):
        assert not approvable(shown) and "can't be approved" in " ".join(pages(shown))


@pytest.mark.parametrize("name", ["codex-edit-dialog", "codex-delete"])
def test_a_patch_of_one_file_whose_fate_the_pane_states_needs_no_saved_call(name):
    assert approvable(dialog(name))


@pytest.mark.parametrize(
    ("name", "command", "shown"),
    [
        ("codex-invisible-characters", "touch a\rrm -r b\u200bc\td \x1b[31me", r"touch a\rrm -r b\u200bc\td \x1b[31me"),
        ("claude-invisible-space", "touch a\u200bb", r"touch a\u200bb"),
    ],
)
def test_characters_that_the_pane_does_not_draw_are_shown_as_escapes(name, command, shown):
    assert pages(dialog(name, {"command": command}))[0].split("\n")[1] == shown


@pytest.mark.parametrize("cli", ["claude", "claude-old", "codex", "gemini", "opencode"])
def test_a_command_that_is_cut_short_says_so_before_any_of_it(cli):
    assert "does not show all of it" in pages(dialog(f"{cli}-command-too-tall"))[0].split("\n")[0]


def test_an_empty_new_file_has_no_lines():
    shown = dialog("claude-empty-file", {"file_path": f"{FOLDER}/e.txt", "content": ""})
    assert approvable(shown) and pages(shown) == ("yams wants to create the empty file e.txt.",)
