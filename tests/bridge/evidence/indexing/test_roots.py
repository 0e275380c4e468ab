"""The bridge's own files are never evidence, its facts aside."""

import pytest

from bridge.home import Home, model_cache
from bridge.status import Status
from tests.bridge.evidence.conftest import cites, stored_bytes, write
from tests.support.waiting import wait_for

CARD = "The zeppelin hangar closes at 19:45.\n"
QUESTION = "when does the zeppelin hangar close"


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A user's folder in which every place of the bridge's is in plain sight, and its home is named by a link."""
    user = tmp_path / "user"
    write(user, {"state/answers/answer.txt": CARD, "state/facts/1.md": "Gondolas seat six.", "state2/a.md": "Masts."})
    (tmp_path / "link").symlink_to(user / "state")
    places = {"HOME": user, "XDG_DATA_HOME": user / "data", "XDG_CACHE_HOME": user / "cache"}
    for name, path in (places | {"G2HUD_HOME": tmp_path / "link", "G2HUD_MODELS": user / "models"}).items():
        monkeypatch.setenv(name, str(path))
    return user


@pytest.fixture
def open_guarded(open_library):
    def open_guarded(*roots, **options):
        home = Home.locate()
        return open_library(*roots, home.facts, private=home.own_paths(), facts=home.facts, **options)

    return open_guarded


def test_no_folder_of_the_bridges_is_indexed_but_its_facts_are(user, open_guarded, index_path, monkeypatch):
    with monkeypatch.context() as unset:
        for name in ("G2HUD_HOME", "G2HUD_MODELS"):
            unset.delenv(name)
        for folder in (Home.locate().answers, model_cache().parent):
            write(folder, {"a.txt": CARD})
    write(user, {"models/a.txt": CARD, "state/export.md": CARD, "dotfiles/g2hud.toml": f"# {CARD}"})
    (user / "state/config.toml").symlink_to(user / "dotfiles/g2hud.toml")
    library = open_guarded(user)
    assert cites(library, "how many do gondolas seat") == ["1.md"]
    assert b"Masts" in stored_bytes(index_path) and b"zeppelin" not in stored_bytes(index_path)


def test_a_root_inside_the_home_is_refused_aloud(user, open_guarded):
    library = open_guarded(user / "state/answers")
    assert (cites(library, QUESTION), "is never searched" in library.problem) == ([], True)


def test_ripgrep_does_not_find_them_while_files_wait(user, open_guarded):
    write(user, {f"{number}.md": f"Filler {number}." for number in range(40)} | {"z.md": CARD})
    library = open_guarded(user, should_yield=lambda: True, until=Status.LOADING)
    assert wait_for(lambda: cites(library, QUESTION)) == ["z.md"]


def test_an_index_that_holds_them_drops_them(user, open_library, open_guarded, index_path):
    open_library(user).close()
    assert b"zeppelin" in stored_bytes(index_path)
    assert cites(open_guarded(user), QUESTION) == []
    wait_for(lambda: b"zeppelin" not in stored_bytes(index_path))
