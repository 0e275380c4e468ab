"""How often the evidence card cites the right file, and how often it comes when it should not.

The first run downloads the packages and embeds them, which takes a few minutes. Later runs reuse both.
"""

import json
import random
import re
from collections import Counter, defaultdict

from bridge.evidence.detection.questions import QuestionTracker
from bridge.evidence.wording import evidence_pages
from sanitize import MASK
from tests.benchmarks.retrieval_data import arguments, library_over, meeting_turns, packages, print_table

# Packages of one domain can answer each other's questions, so they do not serve as each other's unanswerable ones.
DOMAINS = {"click": "cli", "cobra": "cli", "redux": "state", "tempfile": "files"}
TARGETS = {"given": "85%", "tuning": "", "held_out": "70%"}


def overheard_questions(turns, *, punctuated):
    """Every revision of every question that the tracker hears."""
    trackers, heard = defaultdict(QuestionTracker), {}
    for turn in turns:
        text = re.sub(r"[=|]", "", turn["text"]) if punctuated else re.sub(r"[^\w\s']", "", turn["text"])
        if question := trackers[turn["meeting"]].hear(turn["id"], turn["speaker"], text, turn["end_ms"] / 1000):
            heard[question.id, question.revision] = question
    return list(heard.values())


def hours_of(turns):
    by_meeting = defaultdict(list)
    for turn in turns:
        by_meeting[turn["meeting"]] += [turn["start_ms"], turn["end_ms"]]
    return sum(max(times) - min(times) for times in by_meeting.values()) / 3_600_000


def is_in_its_file(passage):
    lines = passage.path.read_text(errors="replace").split("\n")[passage.line_start - 1 : passage.line_end]
    pattern = ".*".join(map(re.escape, passage.quote.split(MASK)))
    return re.fullmatch(pattern, "\n".join(lines), re.DOTALL) is not None


def score(library, package, unanswerable, meetings, show):
    count = Counter()
    for question in package.questions:
        asked = library.search(question.text, overheard=False)
        count["questions"] += 1
        best = [candidate.path for candidate in asked.trace.candidates[:1]]
        count["ranked first"] += any(str(path.relative_to(package.checkout)) in question.relevant for path in best)
        count["false quotes"] += sum(not is_in_its_file(passage) for passage in asked.passages)
        count["asked which"] += bool(asked.ambiguous)
        for gate, finding in (("asked", asked), ("overheard", library.search(question.text, overheard=True))):
            if finding.passages and not finding.ambiguous:
                cited = str(finding.passages[0].path.relative_to(package.checkout))
                count[gate, "covered"] += 1
                count[gate, "first"] += cited in question.relevant
                count[gate, "right"] += cited in question.relevant | question.secondary
        if show:
            print(f"{question.text}\n    " + "".join(evidence_pages(asked.passages[:1])).replace("\n", "\n    "))
    for text in unanswerable:
        for gate in ("asked", "overheard"):
            count[gate, "unanswerable"] += bool(library.search(text, overheard=gate == "overheard").passages)
    for punctuated, heard in meetings.items():
        unwanted = {each.id for each in heard if library.search(each.text, overheard=True).passages}
        count["meeting", punctuated] = len(unwanted)
    return count


def main():
    parser = arguments(__doc__)
    parser.add_argument("--use", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--scope", nargs="+", choices=("source", "checkout"), default=["source", "checkout"])
    parser.add_argument("--show", action="store_true", help="print every card")
    options = parser.parse_args()
    work = options.work.resolve()
    everything = list(packages(options.data, work))
    generic = json.loads((options.data / "meetings" / "generic_interview.json").read_text())["questions"]
    turns = meeting_turns(options.data)
    meetings = {punctuated: overheard_questions(turns, punctuated=punctuated) for punctuated in (True, False)}
    hours = hours_of(turns)

    rows = [("questions", "indexed", "n", "right file first", "target", "asked", "overheard", "unwanted/h", "worst")]
    overall = Counter()
    for use in options.use:
        for scope in options.scope:
            counts = []
            for package in (each for each in everything if each.use == use):
                others = (each for each in everything if DOMAINS.get(each.name) != DOMAINS.get(package.name))
                foreign = random.Random(package.name).sample([q.text for each in others for q in each.questions], 20)
                # As many unanswerable questions as answerable ones, or 40 where there are more of those.
                mixed = [text for pair in zip(foreign, generic, strict=True) for text in pair][: len(package.questions)]
                with library_over([getattr(package, scope)], work / f"{package.name}-{scope}.db") as library:
                    counts.append(score(library, package, mixed, meetings, options.show))
            total = sum(counts, Counter())
            overall += total
            asked = total["questions"]
            gates = (
                f"{total[gate, 'right'] / (total[gate, 'covered'] + total[gate, 'unanswerable']):.0%}"
                f" at {total[gate, 'covered'] / asked:.0%}"
                for gate in ("asked", "overheard")
            )
            first = f"{total['asked', 'first'] / asked:.0%} shown, {total['ranked first'] / asked:.0%} ranked"
            unwanted = " / ".join(f"{total['meeting', each] / len(counts) / hours:.1f}" for each in meetings)
            worst = max(count["meeting", each] for count in counts for each in meetings) / hours
            rows.append((use, scope, asked, first, TARGETS[use], *gates, unwanted, f"{worst:.1f}"))
    print_table(rows)
    print("asked, overheard: precision at coverage, with unanswerable questions mixed in (target 90% at 70%)")
    print(f"unwanted/h: mean over packages in {hours:.2f} h of meetings, with / without punctuation (target 1)")
    print(f"quotes that are not in the file: {overall['false quotes']} (target 0)")
    print(f"questions that also asked which of two was meant: {overall['asked which']} of {overall['questions']}")
    direct = {turn["id"] for turn in turns if turn["direct_question"]}
    for punctuated, heard in meetings.items():
        found = direct & {turn_id for question in heard for turn_id in question.turn_ids}
        print(
            f"direct questions heard {'with' if punctuated else 'without'} punctuation: {len(found)} of {len(direct)}"
        )


if __name__ == "__main__":
    main()
