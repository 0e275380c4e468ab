"""How long a question takes in a large library, against one ripgrep search of the same files.

The files are the retrieval packages, then this Python's own library and installed packages, repeated if need be.
They and the index are kept between runs, so the index is timed only on the first.
"""

import itertools
import shutil
import statistics
import subprocess
import sysconfig
import time
from pathlib import Path

import psutil

from bridge.evidence.library import Library
from bridge.evidence.retrieval.query import fragments
from bridge.evidence.wording import evidence_pages
from tests.benchmarks.retrieval import hours_of, overheard_questions
from tests.benchmarks.retrieval_data import arguments, library_over, meeting_turns, packages, print_table


def make_corpus(corpus, count, given, largest):
    staging = corpus.with_suffix(".partial")
    shutil.rmtree(staging, ignore_errors=True)
    for package in given:
        shutil.copytree(package.source, staging / package.name)
    folders = (Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_path("purelib")))
    names = {package.name for package in given} | {"site-packages", "pip"}
    files = [(path, path.relative_to(top)) for top in folders for path in sorted(top.rglob("*.py"))]
    files = [
        (path, relative)
        for path, relative in files
        if relative.parts[0] not in names and path.stat().st_size <= largest
    ]
    missing = count - sum(path.is_file() for path in staging.rglob("*"))
    for number, (path, relative) in enumerate(itertools.islice(itertools.cycle(files), missing)):
        target = staging / f"part{number // len(files)}" / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    staging.rename(corpus)


def timed(work):
    started, cpu_before = time.perf_counter(), time.thread_time()
    result = work()
    return 1000 * (time.perf_counter() - started), 1000 * (time.thread_time() - cpu_before), result


def first_answer_s(corpus, index_path, question):
    """From an empty index to the first card."""
    library = Library([corpus], index_path, should_yield=lambda: False)
    started = time.monotonic()
    library.start()
    found = library.search(question, overheard=False).passages
    elapsed_s = time.monotonic() - started
    library.close()
    return f"{elapsed_s:.1f} s" if found else "no card"


def main():
    parser = arguments(__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--largest", type=int, default=1_000_000, help="leave out added files of more bytes")
    parser.add_argument("--complete", action="store_true", help="wait for every vector first (about 7 ms a chunk)")
    options = parser.parse_args()
    work = options.work.resolve()
    given = [package for package in packages(options.data, work) if package.use == "given"]
    corpus = work / f"corpus-{options.files}-{options.largest}"
    index_path = corpus.with_suffix(".db")
    if not corpus.exists():
        make_corpus(corpus, options.files, given, options.largest)
    rows = [("measure", "result", "target")]
    is_cold = not index_path.exists()
    started, cpu_before = time.monotonic(), time.process_time()
    if is_cold:
        rows.append(("first card from an empty index", first_answer_s(corpus, index_path, "what is a blueprint"), ""))
    with library_over([corpus], index_path, complete=options.complete) as library:
        ready = f"{time.monotonic() - started:.1f} s ({time.process_time() - cpu_before:.1f} s CPU)"
        rows.append(("ready from an empty index" if is_cold else "ready from a kept index", ready, ""))
        ours, cpu, ripgrep, right = [], [], [], []
        for package in given:
            for question in package.questions[::3]:

                def answer(text=question.text):
                    passages = library.search(text, overheard=False).passages
                    return passages, evidence_pages(passages)

                wall_ms, cpu_ms, (passages, _) = timed(answer)
                ours.append(wall_ms)
                cpu.append(cpu_ms)
                wanted = {
                    corpus / package.name / (package.checkout / each).relative_to(package.source)
                    for each in question.relevant
                }
                right.append(bool(passages) and passages[0].path in wanted)
                patterns = [f"--regexp={word}" for word in fragments(question.text) or [question.text]]
                command = ["rg", "--no-config", "-ciF", *patterns, corpus]
                ripgrep.append(timed(lambda command=command: subprocess.run(command, capture_output=True))[0])
        turns = meeting_turns(options.data)
        heard = overheard_questions(turns, punctuated=True)
        unwanted = {each.id for each in heard if library.search(each.text, overheard=True).passages}
        rows += [
            ("vectors", "all stored" if library.is_complete else "made on demand", ""),
            (
                "question -> card, median",
                f"{statistics.median(ours):.0f} ms ({statistics.median(cpu):.0f} ms CPU)",
                "100 ms",
            ),
            ("question -> card, p95", f"{statistics.quantiles(ours, n=20)[-1]:.0f} ms", ""),
            ("one ripgrep search, median", f"{statistics.median(ripgrep):.0f} ms", "no faster than ours"),
            ("right file first among all these files", f"{statistics.mean(right):.0%}", ""),
            ("unwanted cards an hour", f"{len(unwanted) / hours_of(turns):.1f}", "1"),
            ("memory of this process", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB", "800 MB"),
            ("index on disk", f"{index_path.stat().st_size / 1e6:.0f} MB", ""),
        ]
    print_table(rows)


if __name__ == "__main__":
    main()
