"""Whether awkward messages, sent in awkward states, reach each real CLI's model intact and exactly once.

(cd tests/benchmarks && npm ci --ignore-scripts)
python -m tests.benchmarks.sends [--cli claude codex]
"""

import argparse
import re
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass

import psutil

from agents.events import FleetError, Stage
from agents.model import Agent
from tests.support.fleet import WatchedFleet
from tests.support.model_server import Ask, ModelServer, Reply, Shell
from tests.support.real_clis import PROGRAMS, start_cli
from tests.support.tmux import PrivateTmux
from tests.support.waiting import wait_for

TEXTS = (
    "fix the login test",
    "!touch ran",
    "/tmp is full",
    "/help me",
    "exit",
    "the path ends in \\",
    "it ends in a semicolon;",
    "C-c",
    "-t is not a flag",
    "? what now",
    "look at @cart",
    "naïve café, 日本語, Ελληνικά 🙂",
    "line one\nline two\n\n  line four\nline five\nline six\nline seven",
    " ".join(f"word{number}" for number in range(40)),
    " ".join(f"word{number}" for number in range(400)),
)
# What each CLI would run itself, whatever space comes before it.
OWN_COMMANDS = {"claude": {"/help me", "exit"}, "codex": set(), "gemini": {"/help me"}, "opencode": {"exit"}}
PASTE_TAGS = re.compile(r"</?pasted_content[^>]*>")


@dataclass
class Trial:
    cli: str
    tmux: PrivateTmux
    model: ModelServer
    fleet: WatchedFleet
    agent: Agent

    @property
    def pane(self):
        return self.agent.target.pane_id

    def delivers(self, text, meanwhile=lambda sending: None):
        heard = len(self.model.messages)
        sending = self.fleet.tell(self.agent, text)
        meanwhile(sending)
        reply = sending.reply()
        assert [PASTE_TAGS.sub("", one).strip() for one in self.model.messages[heard:]] == [text], self.model.messages
        assert reply == f"Noted, number {heard + 1}.", reply
        return "delivered"

    def refuses(self, text):
        heard = len(self.model.messages)
        reason = self.fleet.tell(self.agent, text).reaches(Stage.REFUSED).reason
        assert reason and len(self.model.messages) == heard
        return f"refused: {reason}"

    def text(self, text):
        return self.refuses(text) if text in OWN_COMMANDS[self.cli] else self.delivers(text)

    def answer(self, option):
        agent = self.fleet.at_dialog(self.pane)
        return self.fleet.answer(agent.target, agent.dialog_id, option)

    def begin(self, text, *steps):
        self.model.on(text, *steps)
        sending = self.fleet.tell(self.agent, text)
        sending.reaches(Stage.SENT)
        wait_for(lambda: text in map(str.strip, self.model.messages))
        return sending

    def copy_mode(self):
        self.tmux.run("copy-mode", "-t", self.pane)
        return self.delivers("sent in copy mode")

    def busy(self):
        release = threading.Event()
        self.begin("think hard", Reply("Thought.", until=release))
        return self.delivers("sent while busy", lambda sending: (sending.reaches(Stage.HELD), release.set()))

    def dialog_open(self):
        self.begin("clean up", Shell("touch ran"))
        self.fleet.at_dialog(self.pane)
        return self.delivers("yes, wait, do not", lambda sending: (sending.reaches(Stage.HELD), self.answer("deny")))

    def approval(self):
        sending = self.begin("make a flag", Shell("touch approved"), Reply("Made it."))
        self.answer("approve")
        assert sending.reply() == "Made it." and any(self.tmux.home.glob("*/approved"))
        return "approved"

    def interruption(self):
        endless = Reply("".join(f"And on to {number**5}.\n\n" for number in range(400)), word_s=0.05)
        sending = self.begin(f"go on {len(self.model.messages)}", endless)
        wait_for(lambda: "And on" in self.tmux.capture(self.pane).rpartition("go on")[2])
        assert not self.fleet.interrupt(self.agent.target).reading.busy
        sending.reaches(Stage.FINISHED)
        return "interrupted"

    def question_in_words(self):
        if self.cli == "codex":
            self.tmux.run("send-keys", "-t", self.pane, "BTab")
            wait_for(lambda: "Plan mode" in self.tmux.capture(self.pane))
        sending = self.begin("pick a store", Ask({"Which store?": ["Postgres", "SQLite"]}), Reply("Picked."))
        asked = self.fleet.at_dialog(self.pane)
        self.fleet.answer_in_words(asked.target, asked.dialog_id, "use redis")
        assert sending.reply() == "Picked." and "use redis" in self.model.results[-1]
        return "answered"

    def draft(self):
        self.tmux.run("send-keys", "-t", self.pane, "-l", "half a thought")
        self.fleet.sees(self.pane, lambda reading: reading.draft == "half a thought")
        outcome = (self.delivers if self.cli == "claude" else self.refuses)("sent over a draft")
        assert self.fleet.look(self.agent.target).reading.draft == "half a thought"
        return outcome

    def just_died(self):
        programs = psutil.Process(self.agent.target.pid).children(recursive=True)
        for process in programs:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(programs, 5)
        return self.refuses("touch ran")

    def vim_insert_mode(self):
        return self.delivers("sent in insert mode")

    def vim_normal_mode(self):
        def inserting():
            return re.search("INSERT(?! mode)", self.tmux.capture(self.pane))

        if inserting():
            self.tmux.run("send-keys", "-t", self.pane, "Escape")
        wait_for(lambda: not inserting())
        return self.delivers("run the linter again")


def run(cli, cases, **options):
    """Yields each case's name and outcome."""
    with PrivateTmux() as tmux, ModelServer() as model, WatchedFleet(tmux) as fleet:
        agent = fleet.ready(start_cli(tmux, model, cli, **options))
        trial = Trial(cli.removesuffix("-old"), tmux, model, fleet, agent)
        for case in cases:
            name = repr(case[:24]) if isinstance(case, str) else case.__name__.replace("_", " ")
            try:
                outcome = trial.text(case) if isinstance(case, str) else case(trial)
                assert not any(tmux.home.glob("*/ran")), "a command ran by accident"
            except (AssertionError, FleetError) as error:
                yield name, f"FAILED: {error}\n{tmux.capture(trial.pane)}"
                return
            yield name, outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--data", help="accepted as by every benchmark; this one needs no data")
    states = [Trial.copy_mode, Trial.busy, Trial.dialog_open, Trial.approval, Trial.interruption]
    states += [Trial.question_in_words, Trial.draft, Trial.just_died]
    in_vim = [Trial.vim_insert_mode, Trial.interruption, Trial.vim_normal_mode, Trial.interruption, Trial.dialog_open]
    missed = False
    print("Target: every case as the design says, and nothing approved or run by accident.")
    for cli in parser.parse_args().cli:
        vim_cases = [] if cli == "opencode" else in_vim
        outcomes = [*run(cli, [*TEXTS, *states]), *(run(cli, vim_cases, vim=True) if vim_cases else ())]
        right = sum(not outcome.startswith("FAILED") for _, outcome in outcomes)
        delivered, cases = sum(outcome == "delivered" for _, outcome in outcomes), len([*TEXTS, *states, *vim_cases])
        missed |= right < cases
        print(f"{cli:<12}{right} of {cases} right, {delivered} of them delivered messages", flush=True)
        for name, outcome in outcomes:
            if ":" in outcome:
                print(f"    {name:<14}{outcome}")
    sys.exit(missed)


if __name__ == "__main__":
    main()
