"""Who and when, from git."""

import os
import subprocess

import pytest

from bridge.evidence import git as history
from bridge.evidence.verify import still_holds
from bridge.evidence.wording import evidence_pages
from tests.bridge.evidence.conftest import write

RETRIES = "# How often a failed upload is tried again.\nUPLOAD_RETRY_LIMIT = {}\n\n\nCHUNK_BYTES = {}\n"
COMMITS = [
    ("Ada Quill", "2025-01-06", "Start the uploader", {"retries.py": RETRIES.format(3, 512)}),
    ("Bo Marsh", "2025-03-12", "Add WebDAV support", {"webdav.py": 'class WebDav:\n    """Uploads over WebDAV."""\n'}),
    ("Cy Dunne", "2025-05-20", "Be more patient", {"retries.py": RETRIES.format(5, 512)}),
    ("Di Lowry", "2025-08-02", "Send larger pieces, password=plumtree7742vx", {"retries.py": RETRIES.format(5, 4096)}),
]


def git(folder, *arguments, author="t", day="2025-01-01"):
    identity = ["-c", f"user.name={author}", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
    env = os.environ | {"GIT_AUTHOR_DATE": f"{day}T12:00:00Z"}
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, env=env, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "uploader")
    root = tmp_path / "uploader"
    for author, day, subject, files in COMMITS:
        git(write(root, files), "add", ".")
        git(root, "commit", "-m", subject, author=author, day=day)
    return root


def test_who_and_when_are_cited_by_commit_and_hold_while_it_is_in_the_history(repository, open_library):
    library = open_library(repository)
    for question in ("When did we add WebDAV support?", "Who added WebDAV support?"):
        passages = library.search(question, overheard=False).passages
        page = evidence_pages(passages)[0]
        assert page.startswith("Bo Marsh, 2025-03-12\n") and page.endswith(
            f"commit {git(repository, 'rev-parse', 'HEAD~2')[:7]}"
        )
    assert still_holds(passages[0])
    git(repository, "reset", "--hard", "HEAD~3")
    assert not still_holds(passages[0])


def test_the_last_change_is_that_of_the_very_lines(repository, open_library):
    trace = open_library(repository).search("Who last changed the upload retry limit?", overheard=False).trace
    assert trace.passages[0].lead.startswith("Cy Dunne, 2025-05-20")


def test_a_secret_in_a_subject_is_masked(repository):
    assert history.log(repository, "-1")[0].subject == "Send larger pieces, password=[secret]"


def test_a_shallow_clone_credits_nobody_with_what_came_before_it(repository, tmp_path):
    git(tmp_path, "clone", "--depth=2", repository.as_uri(), "shallow")
    assert [commit.author for commit in history.log(tmp_path / "shallow")] == ["Di Lowry"]


def test_a_root_within_a_repository_shows_no_history_from_outside_it(repository, open_library):
    notes = write(repository / "notes", {"a.md": "WebDAV support is popular with customers.\n"})
    trace = open_library(notes).search("Who added WebDAV support?", overheard=False).trace
    assert trace.candidates and all("history" not in each.lanes for each in trace.candidates)


def test_a_repository_s_own_helpers_are_not_run(repository, open_library, tmp_path):
    helper = f"touch {tmp_path / 'ran'}; cat"
    write(repository, {".git/info/attributes": "* diff=own filter=own\n"})
    for setting in ("diff.own.textconv", "diff.own.command", "filter.own.clean", "core.fsmonitor", "core.pager"):
        git(repository, "config", setting, helper)
    trace = open_library(repository).search("Who last changed the upload retry limit?", overheard=False).trace
    assert any("history" in each.lanes for each in trace.candidates) and not (tmp_path / "ran").exists()
