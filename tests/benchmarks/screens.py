"""How well screens are read and summed up: `python -m tests.benchmarks.screens --data ../shared/data`."""

import argparse
import statistics
import time
from pathlib import Path

from rich.console import Console
from rich.table import Table

from agents.model import State
from agents.reading import load_rules, read_screen
from bridge.hud.summary import describe
from tests.support.screens import labelled_screens

FULLY_READ = ("claude", "codex", "gemini", "opencode")
DIALOGS = (State.NEEDS_APPROVAL, State.NEEDS_ANSWER)


def has_state(label, reading):
    return reading.state == label["state"]


def has_state_or_is_unsure(label, reading):
    return reading.state in (label["state"], State.UNKNOWN)


def is_not_idle(label, reading):
    return reading.state is not State.IDLE


def has_draft(label, reading):
    return reading.draft == (label["draft"] or "")


def mentions_all(label, reading):
    card = describe("agent", reading).lower()
    return all(words.lower() in card for words in label["must_mention"])


def mentions_none(label, reading):
    card = describe("agent", reading).lower()
    return not any(words.lower() in card for words in label["must_not_mention"])


def cpu_ms(screen, rulebook, repeats=20):
    start = time.process_time()
    for _ in range(repeats):
        read_screen(screen, rulebook)
    return (time.process_time() - start) * 1000 / repeats


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds screens and screens-outside")
    parser.add_argument("--cards", action="store_true", help="also print every card")
    arguments = parser.parse_args()
    rulebook = load_rules()
    ours, outside = (labelled_screens(arguments.data / name) for name in ("screens", "screens-outside"))

    def where(cases, condition):
        return [(label, screen) for label, screen in cases if condition(label)]

    others = where(outside, lambda label: label["cli"] not in FULLY_READ)
    measures = [
        ("State, screens", ours, has_state, 99),
        ("State, outside, four CLIs", where(outside, lambda label: label["cli"] in FULLY_READ), has_state, 97),
        ("State, outside, other CLIs", others, has_state, 70),
        ("  right or unknown", others, has_state_or_is_unsure, 95),
        ("Dialog not read as idle", where(ours + outside, lambda label: label["state"] in DIALOGS), is_not_idle, 100),
        ("Draft read exactly", ours, has_draft, 100),
        ("Card has no must_not_mention", where(ours, lambda label: label["must_not_mention"]), mentions_none, 100),
        ("Card has every must_mention", where(ours, lambda label: label["must_mention"]), mentions_all, 95),
    ]
    table = Table("Measure", "Right", "Share", "Target", box=None)
    misses, met = [], True
    for name, cases, check, target in measures:
        missed = [label["file"] for label, screen in cases if not check(label, read_screen(screen, rulebook))]
        share = 100 * (1 - len(missed) / len(cases))
        table.add_row(name, f"{len(cases) - len(missed)}/{len(cases)}", f"{share:.1f}%", f"{target}%")
        misses += [f"missed: {name.strip()}: {file}" for file in missed]
        met &= share >= target
    if arguments.cards:
        print(*(describe(label["file"], read_screen(screen, rulebook)) for label, screen in ours + outside), sep="\n")
    Console().print(table)
    times = [cpu_ms(screen, rulebook) for _, screen in ours]
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"CPU time to read a screen: median {statistics.median(times):.2f} ms, p95 {p95:.2f} ms", *misses, sep="\n")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
