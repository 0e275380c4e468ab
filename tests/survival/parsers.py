"""Our own parsers, each as a function of one text that fails only on a crash or a broken promise."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache

from pydantic import ValidationError

import sanitize
from bridge.api.schemas import LONGEST_TEXT
from bridge.evidence.detection import claims, transcripts
from bridge.evidence.detection.questions import QuestionTracker
from bridge.evidence.indexing import sources
from bridge.evidence.packs import Openings, PackError, PrepPack, load_pack
from bridge.evidence.rubric import Rubric
from bridge.features.fleet.commands import Send
from bridge.hud import dialog_wording, gist, summary
from bridge.intent.options import pick_options
from bridge.intent.roster import Roster
from tests.support import grammar
from tests.support.bridge import ROOT
from tests.support.screens import drawn, own_screens, read

ROSTER = Roster.of(["yams", "api-v2", "our_wandb"], ["shop"], ["claude"])
PACKS = {path.stem: json.loads(path.read_text()) for path in sorted((ROOT / "fixtures/packs").glob("*.json"))}
# A full-screen terminal on a 4K monitor.
WIDEST, TALLEST = 480, 130

PIECES = (
    *" \n\t\r\0\x1b\x07\x9b\\/.,:;?!-_=*#`'\"<>[](){}|&$%@+~^aA0",
    *"é中\u0301\u200b\u202e\ufeff\u2028\xa0😀İß²٣½─│╭╰❯›●⎿✻■┃",
    *("\x1b[", "\x1b[1;31m", "\x1b[2m", "\x1b[38;5;", "\x1b[48;2;1;2;3m", "\x1b]0;", "\x1b]8;;", "\x1b\\", "\x1bP"),
    *("a ", "a.", "a-", "aA", "1.", "1,", "0:", "1/2 ", "50% ", "1e9", "9" * 30, "nan ", ". ", "\n\n", "\r\n", "a\n"),
    *("**", "```", "> ", "- ", "1. ", "| a ", "![", "](", "<b>", "<!--", "&#", "http://", "a@", "://a:"),
    *("password=", "token: ", "Bearer ", "sk-", "eyJ", "-----BEGIN PRIVATE KEY-----", "--password ", "key "),
    *("tell ", "yams ", "to ", "um ", "check on ", "every ", "ten ", "minutes ", "and ", "please ", "not ", "one "),
    *("what is ", "how does ", "so ", "you know ", "we decided ", "retry ", "option ", "million ", "point "),
    *("Error: ", "Traceback ", "failed ", "[y/N] ", "$ ", "❯ 1. Yes\n", "  2. No\n", "esc to interrupt", "loss="),
    *("Ann: ", "00:01.000", " --> ", "WEBVTT\n", "<v Ann>", '{"text":', "[0:05] "),
)


def drawable(pages):
    for page in pages:
        assert len(page) <= sanitize.CARD_CHARS and page.isascii() and "`" not in page, page
        assert page.replace("\n", "").isprintable(), page


def command(text):
    meant = grammar.parse(text, ROSTER)
    grammar.judge(text, ROSTER)
    pick_options(text, ["Postgres", "SQLite 3", "Neither"])
    if isinstance(meant, Send):
        assert meant.message in text, "a message is a slice of what was said"


def message(text):
    command(f"tell yams to {text}")


def sanitizer(text):
    for convert in (sanitize.plain, sanitize.prose, sanitize.literal):
        drawable(sanitize.paginate(convert(text)))


def reply(text):
    drawable(gist.reply_pages("yams", text))


def meeting_turn(text):
    QuestionTracker().hear("said", "them", text, 0.0)
    claims.is_decision(text), claims.is_checkable(text), claims.figures(text)
    Rubric.model_validate(PACKS["rubric"]).support({"said": text})
    prep = load_pack(PACKS["prep"])
    prep.prior_for(text)
    Openings(prep.briefing_pack).hear("said", text, 0.0)


def transcript(text):
    with suppress(transcripts.TranscriptError):
        assert all(line.text for line in transcripts.parse_transcript(text))


def subtitles(text):
    transcript(f"WEBVTT\n\n00:01.000 --> 00:02.000\n{text}")


def screen(shown):
    reading = read(shown)
    pages = [summary.describe("yams", reading), summary.brief(reading)]
    if reading.dialog:
        pages += sanitize.paginate(dialog_wording.describe_dialog("yams", reading.dialog))
    drawable(pages)


def printed_in(cli):
    """A parser of a real CLI's pane, with the text in its reply, its input box or its dialog."""

    def parse(text):
        for base in _samples(cli):
            rows = base.ansi.rstrip("\n").split("\n")
            filled = [at for at, row in enumerate(rows) if sanitize.strip_escapes(row).strip()]
            for at in filled[-2:-12:-2]:
                shown = [*rows[:at], *(f"  {row}" for row in on_rows(text)), *rows[at:]]
                screen(replace(base, ansi="\n".join(shown) + "\n", height=len(shown), cursor=None))

    return parse


@cache
def _samples(cli):
    screens = [each for name, (_, each) in own_screens().items() if name.startswith(cli)]
    return next(each for each in screens if read(each).reply), next(each for each in screens if read(each).dialog)


def job_screen(text):
    for running in ("python", "bash"):
        screen(drawn("\n".join(on_rows(text)), running, width=WIDEST))


def on_rows(text):
    return [line[at : at + WIDEST] for line in text.split("\n") for at in range(0, len(line) or 1, WIDEST)][-TALLEST:]


def pack(document):
    with suppress(PackError):
        loaded = load_pack(document)
        assert load_pack(loaded.model_dump(mode="json")).digest == loaded.digest
        if isinstance(loaded, PrepPack):
            loaded.prior_for("How are payments retried?")
        Openings(getattr(loaded, "briefing_pack", loaded)).hear("said", "We retry a payment (twice).", 0.0)


def rubric(document):
    with suppress(ValidationError):
        Rubric.model_validate(document).support({"said": "We roll back with a canary."})


def mutated(value, random):
    """A JSON value with one part of it replaced."""
    if isinstance(value, dict | list) and value and random.random() < 0.9:
        key, changed = random.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
        changed[key] = mutated(value[key], random)
        return changed
    text = jumble(random)
    return random.choice([text, text, text, [text], [[text]], {text: value}, [value] * 70, None, True, -1, 1e308, []])


def scrambled(random):
    """A real capture with rows lost, doubled, cut or written over, as in a redraw."""
    base = random.choice(list(own_screens().values()))[1]
    rows = base.ansi.split("\n")
    for _ in range(random.randint(1, 6)):
        at = random.randrange(len(rows))
        cut = rows[at][: random.randrange(len(rows[at]) + 1)]
        rows[at : at + 1] = random.choice([[cut], [cut + jumble(random)], [rows[at]] * 2, [random.choice(rows)], [""]])
    return replace(base, ansi="\n".join(rows[random.choice([0, 0, random.randrange(len(rows))]) :]))


def jumble(random):
    return "".join(random.choices(PIECES, k=random.choice([1, 2, 4, 8, 30])))


TEXT_PARSERS = {
    "command": (command, LONGEST_TEXT),
    "message": (message, LONGEST_TEXT),
    "sanitizer": (sanitizer, LONGEST_TEXT),
    "masking": (sanitize.redact, sources.MAX_TEXT_BYTES),
    "reply": (reply, WIDEST * TALLEST),
    "meeting turn": (meeting_turn, LONGEST_TEXT),
    "transcript": (transcript, transcripts.MAX_CHARS),
    "subtitles": (subtitles, transcripts.MAX_CHARS - 100),
    "job screen": (job_screen, WIDEST * TALLEST),
    **{f"{cli} screen": (printed_in(cli), WIDEST * TALLEST) for cli in ("claude", "codex", "gemini", "opencode")},
}
"""Each with the size of the largest input that can reach it."""

CASES = {
    **{name: (parse, jumble) for name, (parse, _) in TEXT_PARSERS.items()},
    "scrambled screen": (screen, scrambled),
    "pack": (pack, lambda random: mutated(PACKS[random.choice(["briefing", "prep"])], random)),
    "rubric": (rubric, lambda random: mutated(PACKS["rubric"], random)),
}
"""Each parser with a maker of random inputs for it."""
