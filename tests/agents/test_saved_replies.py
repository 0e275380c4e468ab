"""Tying the sessions that Codex and OpenCode save to a pane."""

import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from agents.machines import RemoteMachine, ThisMachine
from agents.model import Agent, Reading, State, Target
from agents.runner import HostSpec, Runner
from agents.saved_replies import SavedReplies

SHOWN = "The export now skips archived rows, the admin has a filter for them, and all 412 tests pass on both databases."


def save_codex(home, number, folder, reply):
    path = home / f".codex/sessions/2027/01/02/rollout-{number}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    payloads = [{"cwd": folder}, {"type": "task_started"}, {"type": "task_complete", "last_agent_message": reply}]
    path.write_text("".join(json.dumps({"payload": each}, separators=(",", ":")) + "\n" for each in payloads))


def save_opencode(home, number, folder, reply):
    path = home / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = {
        "session (id, directory, parent_id, time_updated)": (number, folder, None, number),
        "message (id, session_id, time_created)": (number, number, number),
        "part (id, message_id, data)": (number, number, json.dumps({"type": "text", "text": reply})),
    }
    with closing(sqlite3.connect(path)) as database, database:
        for table, row in rows.items():
            database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)


@pytest.mark.parametrize(
    ("cli", "save", "machine"),
    [
        ("codex", save_codex, ThisMachine),
        ("codex", save_codex, lambda: RemoteMachine(Runner(HostSpec()))),
        ("opencode", save_opencode, ThisMachine),
    ],
)
def test_only_the_one_session_of_the_folder_that_ends_like_the_screen_is_taken(tmp_path, cli, save, machine):
    machine = machine()
    processes = SimpleNamespace(variables=lambda *_: {"HOME": str(tmp_path)})

    def whole():
        agent = Agent(Target("", 0, "%0", 0), "yams", "yams", Reading(cli, State.IDLE, reply=SHOWN), "/shop")
        return SavedReplies(machine, processes).whole(agent, 0)

    assert whole() == ""
    save(tmp_path, 1, "/shop2", f"Another folder. {SHOWN}")
    save(tmp_path, 2, "/shop", "Another conversation, about other things. " * 5)
    assert whole() == ""
    save(tmp_path, 3, "/shop", f"The **start**. {SHOWN}")
    assert whole() == f"The **start**. {SHOWN}"
    save(tmp_path, 4, "/shop", f"A twin. {SHOWN}")
    assert whole() == ""
