from hypothesis import given
from hypothesis import strategies as st

from agents.model import Target
from agents.naming import label_panes, name_panes
from agents.tmux import Listing


def named(*windows):
    """Of (session, window name or None where tmux chose it, folder)."""
    sessions = [session for session, _, _ in windows]
    listings = [
        Listing(
            Target("", 1, f"%{n}", n),
            1,
            session,
            sessions.count(session),
            name or "node",
            not name,
            folder,
            0,
            "",
            False,
        )
        for n, (session, name, folder) in enumerate(windows)
    ]
    return list(name_panes(listings).values())


def test_a_window_that_tmux_named_takes_its_sessions_or_its_folders_name():
    assert named(("main", "yams", "/code/shop")) == ["yams"]
    assert named(("yams", None, "/code/shop"), ("yams", "zsh", "/code/shop")) == ["yams", "yams"]
    assert named(("0", None, "/code/shop")) == ["shop"]
    assert named(("work", None, "/code/shop"), ("work", None, "/code/api")) == ["shop", "api"]
    assert named(("work", "notes", "/code/shop"), ("work", None, "/code/shop")) == ["notes", "shop"]


@given(st.lists(st.sampled_from(["yams", "Yams", "yams 2", "yams 3", "yams 2 2", "api"])))
def test_labels_are_unique_and_start_with_the_name(names):
    labels = label_panes({Target("", 1, f"%{n}", n): name for n, name in enumerate(names)}).values()
    assert len({label.casefold() for label in labels}) == len(names)
    assert all(label.startswith(name) for label, name in zip(labels, names, strict=True))
