"""Claude Code's own status and transcript files, tied to a pane through its processes."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz import fuzz

from agents.machines import Machine
from agents.model import Reading, Target
from agents.reading.job import latest_progress
from agents.reading.questions import closing_question
from agents.reading.transcripts import claude_last_reply
from agents.settling import letters

STATUS_BYTES = 16_000
# Holds the longest reply that the model can give, and the bookkeeping that follows it.
TRANSCRIPT_BYTES = 400_000
JOB_OUTPUT_BYTES = 4_000
# A shell, a wrapper such as npx, its own shell, then Claude.
GENERATIONS = 4
_JOB_OUTPUT = re.compile(r"Output is being written to: (/[^\s\"]{1,1000}/tasks/(\w+)\.output)")


@dataclass(frozen=True)
class Status:
    text: str
    transcript: str
    """The path of the conversation's file."""
    waiting_since: str


@dataclass(frozen=True)
class _Suspect:
    pid: int
    folder: str


class ClaudeFiles:
    """The files of one host."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._suspects: dict[Target, list[_Suspect]] = {}
        self._process_table: tuple[float, dict[int, list[int]]] = (0, {})
        self._last_reply: Callable[[str], str] = lru_cache(maxsize=8)(claude_last_reply)

    def knows(self, target: Target) -> bool:
        return target in self._suspects

    def forget(self, target: Target) -> None:
        self._suspects.pop(target, None)

    def status(self, target: Target, seen_at: float) -> Status | None:
        """Of the Claude that ran in the pane at `seen_at`. A killed one's file stays, so its pid must be alive."""
        suspects = self._suspects.get(target)
        if suspects is None or not self._machine.all_alive([suspect.pid for suspect in suspects]):
            suspects = self._suspects[target] = self._find_suspects(target.pid, seen_at)
        for suspect in suspects:
            text = self._machine.tail(f"{suspect.folder}/sessions/{suspect.pid}.json", STATUS_BYTES)
            if status := _parse_status(text, suspect, target):
                self._suspects[target] = [suspect]
                return status
        return None

    def complete(self, reading: Reading, status: Status) -> Reading | None:
        """With the whole reply and the background job's progress. None while the transcript lags behind the screen."""
        transcript = self._machine.tail(status.transcript, TRANSCRIPT_BYTES)
        if reading.background and (progress := self._job_progress(transcript)):
            reading = replace(reading, background=f"{reading.background}: {progress}")
        if not transcript or reading.interrupted or reading.error:
            return reading
        reply = self._last_reply(transcript)
        if reading.reply and not _ends_like(reply, reading.reply):
            return None
        return replace(reading, reply=reply, question=closing_question(reply)) if reply else reading

    def _job_progress(self, transcript: str) -> str:
        running = [path for path, job in _JOB_OUTPUT.findall(transcript) if f"<task-id>{job}<" not in transcript]
        return latest_progress(self._machine.tail(running[-1], JOB_OUTPUT_BYTES).splitlines()) if running else ""

    def _find_suspects(self, pane_pid: int, seen_at: float) -> list[_Suspect]:
        """Nearest first, since Claude may itself run another Claude."""
        if self._process_table[0] < seen_at:
            self._process_table = time.monotonic(), self._machine.children()
        children, generation, suspects = self._process_table[1], [pane_pid], []
        for _ in range(GENERATIONS):
            for pid in generation:
                variables = self._machine.variables(pid, ("HOME", "CLAUDE_CONFIG_DIR"))
                suspects.append(_Suspect(pid, variables.get("CLAUDE_CONFIG_DIR") or f"{variables.get('HOME')}/.claude"))
            generation = [child for pid in generation for child in children.get(pid, ())]
        return suspects


def _parse_status(text: str, suspect: _Suspect, target: Target) -> Status | None:
    try:
        fields = json.loads(text)
        ours = fields["pid"] == suspect.pid and fields.get("tmux", target.pane_id).endswith(target.pane_id)
        transcript = (
            f"{suspect.folder}/projects/{re.sub('[^a-zA-Z0-9]', '-', fields['cwd'])}/{fields['sessionId']}.jsonl"
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    since = fields.get("statusUpdatedAt", "") if fields.get("status") == "waiting" else ""
    return Status(text, transcript, str(since)) if ours else None


def _ends_like(markdown: str, shown: str) -> bool:
    """Loosely, because the screen leaves out link targets and rearranges tables."""
    return fuzz.partial_ratio(letters(shown[-200:]), letters(markdown[-2000:])) >= 70
