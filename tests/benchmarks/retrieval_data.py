"""The packages and questions of the evidence benchmarks, and libraries over them."""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from bridge.evidence.library import Library
from bridge.evidence.terms import parts
from bridge.status import Status
from tests.support.waiting import wait_for

OPENERS = ("", "so ", "um, so ", "okay and uh ", "quick question, ", "right, so, like, ")
FRAMES = {
    "symbol": ("where is {} defined", "what does {} do", "can you show me {}"),
    "how": ("can you walk me through {}", "do you know {}", "i was wondering {}"),
    "topic": ("where do we do the {}", "how does the {} work", "can you tell me about the {}"),
}


@dataclass(frozen=True)
class Asked:
    text: str
    relevant: frozenset[str]
    secondary: frozenset[str]


@dataclass(frozen=True)
class Package:
    name: str
    use: str
    """`given` with the data, written for `tuning`, or `held_out`."""
    checkout: Path
    source: Path
    questions: tuple[Asked, ...]


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds retrieval/ and meetings/")
    work = platformdirs.user_cache_path("g2hud-benchmarks")
    parser.add_argument("--work", type=Path, default=work, help="where packages and indexes are kept between runs")
    return parser


def packages(data, work):
    given = [json.loads(path.read_text()) | {"use": "given"} for path in sorted((data / "retrieval").glob("*.json"))]
    ours = json.loads(Path(__file__).with_name("retrieval_questions.json").read_text())["packages"]
    for each in (*given, *ours):
        checkout = work / "packages" / each["name"]
        if not checkout.exists():
            fetch(each["package"], checkout)
        questions = tuple(
            Asked(text, frozenset(question["relevant"]), frozenset(question["secondary"]))
            for question in each["questions"]
            for text in spoken_forms(question)
        )
        yield Package(each["name"], each["use"], checkout, checkout / each["root"], questions)


def spoken_forms(question):
    """A search phrase as three things that someone might say, identifiers split into words."""
    query = question["query"]
    if question["category"] == "spoken":
        return [query]
    said = re.sub(r"\w+", lambda identifier: " ".join(parts(identifier[0])), query.replace("()", ""))
    if re.match(r"how (?:is|are|does) ", said):
        frames = ("{}", "{} exactly", "{}, you know")
    else:
        frames = FRAMES["how" if said.startswith("how ") else "topic" if " " in query else "symbol"]
    dice = random.Random(query)
    return [dice.choice(OPENERS) + frame.format(said) + dice.choice(("?", "")) for frame in frames]


def fetch(package, checkout):
    name, version = package["name"], package["version"]
    command = {
        "pypi": [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", name, f"{name}=={version}"],
        "npm": ["npm", "pack", "--silent", f"{name}@{version}"],
        "debian": ["apt-get", "download", "-qq", f"{name}={version}"],
    }[package["ecosystem"]]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        (archive,) = Path(folder).iterdir()
        unpacked = Path(folder, "unpacked")
        if package["ecosystem"] == "debian":
            subprocess.run(["dpkg-deb", "-x", archive, unpacked], check=True)
            top = min(
                (*unpacked.rglob("go.mod"), *unpacked.rglob("Cargo.toml")), key=lambda path: len(path.parts)
            ).parent
        else:
            shutil.unpack_archive(archive, unpacked, filter="data")
            (top,) = unpacked.iterdir()
        checkout.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(top, checkout)


@contextmanager
def library_over(roots, index_path, *, complete=True):
    library = Library(roots, index_path, should_yield=lambda: False)
    library.start()
    try:
        wait_for(lambda: library.status is not Status.LOADING, timeout_s=7200)
        if library.problem:
            raise SystemExit(library.problem)
        wait_for(lambda: library.is_complete or not complete, timeout_s=7200)
        yield library
    finally:
        library.close()


def meeting_turns(data):
    return [json.loads(line) for line in (data / "meetings" / "mrda_dev.jsonl").read_text().splitlines()]


def print_table(rows):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
