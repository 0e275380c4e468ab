"""What can be seen of a bridge from outside: its cards against what agents got, its record and its process."""

import re
import sqlite3
from contextlib import closing, suppress

import psutil

from tests.support.waiting import wait_for

SAYS_UNSENT = re.compile(r"not sent|nothing was (?:done|sent)", re.IGNORECASE)
SAYS_UNKNOWN = re.compile(r"may or may not|unknown|has no result", re.IGNORECASE)
TINY_SPEECH = '[speech]\nmodel = "tiny"'


def comes_true(condition, timeout_s):
    with suppress(AssertionError):
        return wait_for(condition, timeout_s)
    return None


def newest_card(bridge, turn):
    response = bridge.get("/api/voice/answer", turn=turn)
    return response.json() if response.status_code == 200 else {"final": False, "text": "(no card)", "seq": 0}


def last_card(bridge, turn, timeout_s=10):
    """The turn's final card or, if none comes, its newest."""
    comes_true(lambda: newest_card(bridge, turn)["final"], timeout_s)
    return newest_card(bridge, turn)


def dialog_comes(bridge, after):
    """Whether a dialog's card comes unasked, once the cards ahead of it have had their time."""

    def is_shown():
        frame = bridge.frame()
        return frame["kind"] == "dialog" and frame["seq"] > after

    return comes_true(is_shown, 30)


def judge(trial, card, done, times, when):
    """Hold a turn's last card against how many `times` the agent was acted on. Returns what the card claims.

    `done` is the text by which a card says that it happened.
    """
    text = card["text"]
    if not card["final"]:
        claim, true_of = "left open", ()
    elif SAYS_UNKNOWN.search(text):
        claim, true_of = "unknown", (0, 1)
    elif SAYS_UNSENT.search(text):
        claim, true_of = "not done", (0,)
    else:
        claim, true_of = ("done", (1,)) if done in text else ("beside the point", ())
    trial.expect(times in true_of, f"{when}: acted {times} times, and the turn is {claim}: {text!r}")
    return claim


def rows(path, statement, *values):
    with closing(sqlite3.connect(path, timeout=30)) as database:
        return database.execute(statement, values).fetchall()


def resident_mb(bridge):
    return psutil.Process(bridge.process.pid).memory_info().rss / 2**20


def cpu_s(bridge):
    return sum(psutil.Process(bridge.process.pid).cpu_times()[:2])


def open_files(bridge):
    return psutil.Process(bridge.process.pid).num_fds()


def tally(counts):
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())


def expect_flat(trial, samples_mb, most_mb):
    """Caches fill in the first third. A passing peak is no leak, so the lower of two samples counts."""
    warm = len(samples_mb) // 3
    growth_mb = min(samples_mb[-2:]) - min(samples_mb[warm : warm + 2])
    trial.note(f"resident MB at each tenth: {' '.join(f'{mb:.0f}' for mb in samples_mb)}; {growth_mb:+.1f} once warm")
    trial.expect(growth_mb < most_mb, f"memory grew by more than {most_mb} MB")
