"""How often page one of the card answers a question, through the bridge's own doors.

All the projects of a set are roots of one bridge. Each project's questions are typed in order, then overheard in a
meeting. With `--talk`, so is a recorded meeting that has nothing to do with them.
"""

import json
import re
import shutil
import statistics
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

from bridge.evidence.retrieval.recall import Recall
from bridge.home import Home
from tests.benchmarks.answers_data import ANSWERS, arguments, filler, library_over, print_table, projects
from tests.support.in_process import InProcessBridge
from tests.support.tmux import PrivateTmux


def asked(bridge, question):
    return bridge.post("/api/search", {"query": question}).json()


def overheard(bridge, text, speaker="interviewer"):
    """The card that these words bring, if any."""
    cards = bridge.hear(text, speaker)
    return next((card for card in cards if card["kind"] in ("evidence", "insufficient")), None)


def score(ask, everything, cards, door):
    counts, seconds = defaultdict(Counter), []
    for project in everything:
        for question in project.questions:
            started = time.perf_counter()
            card = ask(question.text) or {"kind": None, "text": ""}
            seconds.append(time.perf_counter() - started)
            is_evidence, holds_answer = card["kind"] == "evidence", question.is_answered_by(card["text"])
            cards.append(
                {"door": door, "project": project.name, **vars(question), "card": card["text"], "shown": card["kind"]}
            )
            for name in (project.name, "all"):
                counts[name].update(
                    answerable=bool(question.answers),
                    evidence=is_evidence,
                    right=is_evidence and holds_answer,
                    closest=holds_answer and not is_evidence,
                    unanswerable=is_evidence and not question.answers,
                )
    rows = [
        ("project", "answerable", "answered", "evidence cards", "that answer", "to unanswerable", "closest answers")
    ]
    for name in (*(each.name for each in everything), "all"):
        count = counts[name]
        answered, precision = (f"{count['right'] / (count[of] or 1):.0%}" for of in ("answerable", "evidence"))
        rows.append(
            (name, count["answerable"], answered, count["evidence"], precision, count["unanswerable"], count["closest"])
        )
    print_table(rows)
    median, p95 = (1000 * statistics.quantiles(seconds, n=20)[at] for at in (9, 18))
    print(f"Question to card: median {median:.0f} ms, p95 {p95:.0f} ms")


def unwanted_an_hour(bridge, path, *, punctuated):
    turns = [json.loads(line) for line in path.read_text().splitlines()]
    spans = defaultdict(list)
    for turn in turns:
        spans[turn["meeting"]] += [turn["start_ms"], turn["end_ms"]]
    noise = r"[=|]" if punctuated else r"[^\w\s']"
    said = ((re.sub(noise, "", turn["text"]).strip(), turn["speaker"]) for turn in turns)
    unwanted = [(text, card["text"]) for text, speaker in said if text and (card := overheard(bridge, text, speaker))]
    for each in unwanted:
        print("  unwanted:", each)
    return len(unwanted) / (sum(max(times) - min(times) for times in spans.values()) / 3_600_000)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--set", type=Path, default=ANSWERS / "unseen", help="a folder of questions")
    parser.add_argument("--talk", type=Path, help="a meeting's turns, one JSON object a line")
    parser.add_argument("--filler", type=int, default=0, help="add a root of this many other files, not yet embedded")
    parser.add_argument("--no-vectors", action="store_true", help="search as before any background embedding")
    parser.add_argument("--cards", type=Path, help="write every question and its card to this file")
    options = parser.parse_args()
    work, cards = options.work.resolve(), []
    everything = list(projects(options.set, work))
    roots, index = [each.root for each in everything], work / f"{options.set.name}-{options.filler}.db"
    if not index.exists():
        with library_over(roots, index):
            pass
    roots += [filler(work, options.filler)] if options.filler else []
    with library_over(roots, index, complete=False):
        pass
    with PrivateTmux() as tmux, ExitStack() as running:
        if options.no_vectors:
            running.enter_context(mock.patch.object(Recall, "by_meaning", return_value=[]))
        bridge = InProcessBridge(tmux, roots=roots)
        shutil.copyfile(index, Home(bridge.home).index)
        running.enter_context(bridge).wait_until_ready()
        print("Asked")
        score(lambda text: asked(bridge, text), everything, cards, "asked")
        print("\nOverheard")
        bridge.session("start", purpose="meeting")
        score(lambda text: overheard(bridge, text), everything, cards, "overheard")
        for punctuated in (True, False) if options.talk else ():
            rate = unwanted_an_hour(bridge, options.talk, punctuated=punctuated)
            print(f"Unwanted cards an hour, {'with' if punctuated else 'without'} punctuation: {rate:.1f}")
    if options.cards:
        options.cards.write_text("".join(f"{json.dumps(card)}\n" for card in cards))


if __name__ == "__main__":
    main()
