import pytest

from bridge.sessions.database import Database
from bridge.sessions.journal import Journal
from bridge.sessions.lifecycle import Sessions


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def database(tmp_path):
    opened = Database(tmp_path / "g2hud.db")
    yield opened
    opened.close()


@pytest.fixture
def journal(database):
    return Journal(database)


@pytest.fixture
def sessions(database, journal):
    return Sessions(database, journal)
