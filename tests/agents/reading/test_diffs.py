"""The changed lines of an edit, as each CLI draws them."""

import re

import pytest

from tests.support.screens import capture, read

FOX = 'message = "the quick brown fox jumps over the lazy dog and keeps on running through the forest" + '
WRAPPED = f"+    {FOX}suffix_of_the_message  # 12 - 3"


def changes(name, **fields):
    return [line.sign + line.text for line in read(name, **fields).dialog.changes]


def offered(name, **fields):
    return [option.id for option in read(name, **fields).dialog.options]


@pytest.mark.parametrize("cli", ["claude", "claude-old", "gemini"])
def test_changed_lines_keep_their_indentation_and_are_rejoined(cli):
    assert changes(f"{cli}-diff-wrapped")[:4] == ["-    warm = True", "+    warm = False", "+", WRAPPED]


@pytest.mark.parametrize("cli", ["claude", "codex", "gemini", "opencode"])
def test_a_word_longer_than_a_row_is_rejoined(cli):
    assert changes(f"{cli}-long-line")[0] == f"+{FOX}a.b(suffix_of_the_message) + {'x' * 120} # end"


@pytest.mark.parametrize("cli", ["claude", "gemini"])
def test_a_new_files_own_dashes_are_not_signs(cli):
    assert changes(f"{cli}-new-list") == ["+- a", "+  b: 1", "+- c"]


def test_a_new_files_own_numbers_are_not_line_numbers():
    assert changes("claude-old-new-file")[-2:] == ["+10 green bottles", WRAPPED]


def test_overwriting_a_file_shows_what_changes():
    assert changes("gemini-overwrite") == ["-BATCH = 32", "+BATCH = 64", "-K60 = 60"]


def test_two_sides_are_read_as_one_diff():
    assert changes("opencode-diff-side-by-side")[:3] == ["-    warm = True", "+    warm = False", "+"]


@pytest.mark.parametrize("name", ["opencode-diff-side-by-side", "claude-old-new-file-narrowed"])
def test_a_line_whose_end_is_not_seen_is_marked(name):
    assert [line.cut for line in read(name).dialog.changes][-2:] == [False, True]


def test_each_of_several_files_is_named_above_its_lines():
    dialog = read("codex-several-files").dialog
    assert [path.rpartition("/")[2] for path in dialog.subject.split("\n")] == [
        "b.py",
        "cfg.py",
        "settings_for_production.py",
    ]
    assert [line.sign + line.text for line in dialog.diff[:4]] == ["b.py", "+import os", "cfg.py", "-BATCH = 32"]


def test_a_path_beside_a_gutter_is_read_whole():
    assert read("claude-path-wrapped").dialog.subject == (
        "services/billing-and-invoices/internal/adapters/persistence/postgres/migrations/settings_for_production.py"
    )


@pytest.mark.parametrize(
    "name", ["gemini-path-cut-short", "claude-old-path-cut-short", "claude-file-outside-the-project"]
)
def test_an_edit_whose_path_is_cut_short_can_only_be_denied(name):
    assert offered(name) == ["deny"]


def test_an_edit_with_no_changed_line_in_sight_can_only_be_denied():
    ansi = re.sub(r"(?m)^ +\d [-+]LR.*", "", re.sub(r"\x1b\[[0-9;]*m", "", capture("codex-edit-dialog").ansi))
    assert (offered("codex-edit-dialog"), offered("codex-edit-dialog", ansi=ansi)) == (["approve", "deny"], ["deny"])


def test_a_space_at_the_end_of_a_row_is_kept():
    assert changes("claude-diff-wrapped-at-spaces")[1].endswith(
        "20 - 3  # alpha beta gamma delta epsilon zeta eta theta iota"
    )


def test_a_number_in_a_line_is_not_taken_for_the_start_of_the_other_side():
    assert [line[:9] for line in changes("opencode-number-near-the-middle")] == ['-x = "naï', "+x = f(a."]


def test_a_line_is_not_rejoined_across_a_character_that_the_scroll_bar_covers():
    old, new = read("opencode-diff-under-scroll-bar").dialog.changes
    assert "seven eight nine" in old.text
    assert (new.text, new.cut) == ('x = f(a.b, "some/long-path/to/a', True)
