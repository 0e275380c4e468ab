"""Putting a reading into words: the answer to "check on X", a few words for the fleet card, and a dialog."""

import re
from pathlib import PurePosixPath

from agents.model import Dialog, DialogKind, Reading, State
from agents.reading.job import PLAIN
from agents.reading.questions import SENTENCE_END
from agents.reading.rulebook import GENERAL
from bridge.hud.gist import START_UNSEEN, gist, one_page, reports_failure
from bridge.hud.layout import one_line
from sanitize import CARD_CHARS, clip, literal, plain, prose, redact

_SEPARATOR = re.compile(r"(?<=[.!?:]) +· +|( +· +)")
_LINK = re.compile(r"(?: ·)? [\w ]{1,20}:(?: https?://\S+)?$")
_PERCENT = re.compile(r"\d+(?:\.\d+)?%")
_STEP = re.compile(r"(?i)\b(?:step|iter(?:ation)?)[ =:]+\d+(?:/\d+)?")
_COUNT = re.compile(r"(?i)\b(?:step|epoch|iter(?:ation)?)[ =:]+\d+(?:/\d+)?|(?<![\w/.])\d+/\d+(?![\w/])")
_MODULE_PATH = re.compile(r"^(?:\w+\.)+(?=\w+(?:Error|Exception))")
# An exception's class is dropped only where its message can stand alone.
_ERROR_LABEL = re.compile(r"(?i)^(?:(?:API )?error:? |\w*(?:error|exception): (?=\S+ \S+ \S))")
_ADDRESS = re.compile(r", url: \S+")
_AT_THE_KEYBOARD = "Answer this one at the keyboard."
# Leaves most of a card for what came of the request.
_REQUEST_CHARS = 90
# With a name and a state, about one line of the lens.
_BRIEF_CHARS = 30


def describe(label: str, reading: Reading) -> str:
    """One to three sentences on one page, leading with what matters. A draft is never quoted."""
    lead = f"{clip(one_line(label), 60)}: "
    room = CARD_CHARS - len(lead)
    if reading.dialog:
        return one_page(lead + _waiting(reading.dialog, room))
    match reading.state:
        case State.ERROR:
            text = _failed(reading)
        case State.WORKING:
            text = _running_job(reading) if reading.cli == PLAIN else _working(reading, room)
        case State.IDLE:
            text = _idle_shell(reading) if reading.cli == PLAIN else _idle(reading, room)
        case State.EXITED:
            program = "the job" if reading.cli == PLAIN else "the agent" if reading.cli == GENERAL else reading.cli
            text = _sentences(
                f"{one_line(program)} has exited",
                one_line(reading.reply if reading.cli == PLAIN else reading.error or reading.reply),
            )
        case State.NEEDS_APPROVAL | State.NEEDS_ANSWER:
            text = "waits for you at the keyboard."
        case State.UNKNOWN:
            text = "can't tell from its screen. It may be in a menu or another program."
    return one_page(lead + text)


def brief(reading: Reading) -> str:
    """A few words, for one line of the fleet card."""
    match reading.state:
        case State.NEEDS_APPROVAL | State.NEEDS_ANSWER:
            return _brief_dialog(reading.dialog)
        case State.ERROR:
            return "error, retrying" if reading.retrying else _brief_error(reading.error)
        case State.WORKING if reading.cli == PLAIN:
            activity = one_line(reading.activity)
            progress = _STEP.search(activity) or _PERCENT.search(activity) or _COUNT.search(activity)
            return f"running, {progress[0]}" if progress else f"running {_few_words(_job_name(reading), 3) or 'a job'}"
        case State.WORKING:
            return f"working: {_few_words(reading.request, 4)}" if reading.request else "still working"
        case State.IDLE:
            return _brief_idle(reading)
        case State.EXITED:
            return "has exited"
        case State.UNKNOWN:
            return "state unknown"


def describe_dialog(label: str, dialog: Dialog) -> str:
    """All that the wearer must see to decide, unpaged. The options are drawn separately."""
    match dialog.kind:
        case DialogKind.COMMAND if dialog.subject and dialog.tool:
            lines = ["asks permission:", *_tool_call(dialog)]
        case DialogKind.COMMAND if dialog.subject:
            lines = ["wants to run:", literal(dialog.subject)]
        case DialogKind.EDIT if dialog.subject:
            lines = [_edit(dialog, literal(dialog.subject))]
        case DialogKind.PLAN:
            lines = ["has a plan, of which only part is on screen:" if dialog.partial else "has a plan:"]
            lines += [prose(dialog.subject)]
        case DialogKind.TRUST:
            lines = [f"asks to trust {literal(dialog.subject) or 'its folder'}. Files there can then run code."]
        case DialogKind.YES_NO:
            lines = ["asks:", plain(dialog.subject), literal(dialog.prompt)]
        case _:
            lines = [f"asks: {_question(dialog)}", _answers(dialog)]
    return "\n".join(filter(None, [f"{one_line(label)} {lines[0]}", *lines[1:], _obstacle(dialog)]))


def _obstacle(dialog: Dialog) -> str:
    if dialog.cut_short:
        return "The pane does not show all of it, so it can't be approved from here."
    if not dialog.options:
        return _AT_THE_KEYBOARD
    if dialog.partial and dialog.kind is DialogKind.QUESTION:
        return "There may be more options in the pane."
    return "It can't be approved from here." if all(option.id == "deny" for option in dialog.options) else ""


def _question(dialog: Dialog) -> str:
    prompt = one_line(dialog.prompt) or "a menu is open."
    return f"{prompt} Pick any, then submit." if dialog.multi_select and "all that apply" not in prompt else prompt


def _answers(dialog: Dialog) -> str:
    """What a review page lists, one answer a line."""
    return plain(re.sub(r"\s*\n\s*→", "", dialog.subject).replace("⚠", "")).replace("\n\n", "\n")


def _tool_call(dialog: Dialog) -> list[str]:
    # Masked as a whole, since a key can span lines.
    return [literal(line.strip()) for line in redact(dialog.subject).split("\n")]


def _edit(dialog: Dialog, path: str) -> str:
    counts = f"{'at least ' if dialog.partial else ''}+{dialog.added} -{dialog.removed}"
    return f"wants to edit {path} ({counts})." if dialog.added or dialog.removed else f"wants to edit {path}."


def _waiting(dialog: Dialog, room: int) -> str:
    match dialog.kind:
        case DialogKind.COMMAND if dialog.subject and dialog.tool:
            return f"needs approval: {'; '.join(_tool_call(dialog))}"
        case DialogKind.COMMAND if dialog.subject:
            return f"needs approval to run: {literal(dialog.subject)}{'...' * dialog.cut_short}"
        case DialogKind.EDIT if dialog.subject:
            return _edit(dialog, literal(dialog.subject))
        case DialogKind.PLAN:
            outline = " ".join(_sentences(line) for line in prose(dialog.subject).split("\n"))
            return f"needs approval for its plan: {outline}" if outline else "needs approval for its plan."
        case DialogKind.TRUST:
            return f"asks whether to trust {literal(dialog.subject) or 'its folder'}."
        case DialogKind.QUESTION if dialog.options:
            labels = [one_line(option.label) for option in dialog.options if option.id != "submit"]
            answers = _answers(dialog).replace("\n", "; ") or clip(", ".join(labels), room // 2)
            return _sentences(
                f"asks: {clip(one_line(dialog.prompt), max(room - len(answers) - 10, room // 2))}", answers
            )
        case DialogKind.QUESTION:
            return _sentences(f"waits at the keyboard: {one_line(dialog.prompt) or 'a menu is open'}")
        case _:
            prompt = one_line(dialog.prompt)
            context = clip(one_line(dialog.subject), max(room - len(prompt) - 20, 0))
            return " ".join(filter(None, ["needs approval:", context, prompt]))


def _failed(reading: Reading) -> str:
    error = one_line(
        _SEPARATOR.sub(lambda dot: ", " if dot[1] else " ", _LINK.sub("", _ADDRESS.sub("", reading.error)))
    )
    if reading.retrying:
        return _sentences(f"error, retrying: {error}" if "retrying" not in error.lower() else f"error: {error}")
    if reading.cli != PLAIN:
        return _sentences(f"stopped on an error: {error}")
    reached = f"Last progress: {one_line(reading.activity)}" if reading.activity else ""
    error = re.sub(r"(?i)^error: ", "", error) + ", perhaps out of memory" * (error == "Killed")
    outcome = "" if " failed" in error else " failed"
    return _sentences(f"{_job_name(reading) or 'the job'}{outcome}: {clip(_MODULE_PATH.sub('', error), 170)}", reached)


def _working(reading: Reading, room: int) -> str:
    task = f"working on {_quoted(reading.request)}." if reading.request else "working."
    said, _, tool = reading.activity.rpartition("\n")
    queued = "A message is queued." if reading.queued else ""
    latest = clip(one_line(tool.removeprefix("$ ")), 120 if said else room - len(task) - len(queued) - 12)
    before = clip(prose(said), max(room - len(task) - len(latest) - len(queued) - 12, 0))
    return _sentences(task, before, f"Latest: {latest}" if latest else "", queued)


def _idle(reading: Reading, room: int) -> str:
    if reading.interrupted:
        during = f" during {_quoted(reading.request)}" if reading.request else ""
        return f"interrupted{during}. Waiting for you."
    background = _background(reading.background) if reading.background else ""
    state = "waiting for you." if reading.question else "finished." if reading.reply else "idle."
    state += f" {START_UNSEEN}" * reading.reply_cut
    result = gist(reading.reply, room - len(state) - len(background) - 2, most=2) if reading.reply else ""
    return " ".join(filter(None, [state, result, background]))


def _background(background: str) -> str:
    """`1 shell: step 9` becomes `1 background shell still running: step 9.`"""
    jobs, _, progress = clip(one_line(background), 100).partition(": ")
    jobs = re.sub(r"(?i)^(\d+) (?:background )?", r"\1 background ", re.sub(r"(?: still)? running$", "", jobs))
    return _sentences(f"{jobs} still running: {progress}".rstrip())


def _running_job(reading: Reading) -> str:
    name, activity = _job_name(reading), clip(one_line(reading.activity), 160)
    if not activity:
        return f"running {name or 'a job'}, no output."
    status = (
        activity if _PERCENT.search(activity) or _COUNT.search(activity) else f"running {name or 'a job'}: {activity}"
    )
    if one_line(reading.error) == activity:
        return _sentences(f"running {name or 'a job'}, with a failure: {activity}")
    if reading.error:
        return _sentences(status, f"Earlier error: {one_line(reading.error)}")
    return _sentences(status) if "error" in status.lower() else f"{status.rstrip('. ')}, no errors."


def _idle_shell(reading: Reading) -> str:
    name, result = _job_name(reading), one_line(reading.reply)
    if reading.interrupted:
        return _sentences(f"{name or 'the job'} was interrupted", f"Last output: {result}" if result else "")
    if not result:
        return f"idle at the prompt, after {name}." if name else "idle at the prompt."
    earlier = f"Earlier error: {one_line(reading.error)}" if reading.error else ""
    return _sentences("idle", f"{name} ended with: {result}" if name else f"Last output: {result}", earlier)


def _job_name(reading: Reading) -> str:
    """The command without its interpreter or folders: `python3 -u jobs/train.py` is `train.py`."""
    words = one_line(reading.request).split()
    if "-c" in words[1:2] or "-e" in words[1:2]:
        return PurePosixPath(words[0]).name
    while len(words) > 1 and re.fullmatch(r"(?:\S*/)?python[\d.]*|node|bash|uv|run|time|nohup|-[mu]|\w+=\S*", words[0]):
        del words[0]
    return clip(" ".join([PurePosixPath(words[0]).name, *words[1:]]), 40) if words else ""


def _brief_dialog(dialog: Dialog | None) -> str:
    match dialog:
        case Dialog(kind=DialogKind.COMMAND, subject=subject) if subject:
            return f"needs approval: {clip(literal(subject), _BRIEF_CHARS)}"
        case Dialog(kind=DialogKind.EDIT, subject=subject) if subject:
            return f"needs approval to edit {clip(literal(subject).rpartition('/')[2], _BRIEF_CHARS)}"
        case Dialog(kind=DialogKind.EDIT):
            return "needs approval to edit"
        case Dialog(kind=DialogKind.PLAN):
            return "has a plan to approve"
        case Dialog(kind=DialogKind.TRUST):
            return "asks to trust its folder"
        case Dialog(kind=DialogKind.YES_NO):
            return _asks(re.sub(r" *[\[(]\[?[yY].*", "", dialog.prompt))
        case Dialog(kind=DialogKind.QUESTION):
            return _asks(dialog.prompt) if dialog.options else "waits at the keyboard"
    return "needs approval"


def _asks(question: str) -> str:
    last = SENTENCE_END.split(prose(question).replace("\n", " "))[-1]
    return f"asks: {clip(last, _BRIEF_CHARS + 10)}" if last else "asks a question"


def _brief_error(error: str) -> str:
    words = _few_words(_ERROR_LABEL.sub("", _MODULE_PATH.sub("", error)), 4)
    return f"error: {words}" if words else "has failed"


def _brief_idle(reading: Reading) -> str:
    if reading.question:
        return _asks(reading.question)
    if reading.interrupted:
        return "was interrupted"
    if reading.background:
        return "finished, job still running"
    if reading.cli == PLAIN or not reading.reply:
        return "idle at prompt"
    return "finished, reports a problem" if reports_failure(reading.reply) else "finished, idle"


def _quoted(request: str) -> str:
    bare = re.sub(r"(?<!\.)\.$", "", one_line(request))
    return f'"{clip(bare, _REQUEST_CHARS)}"'


def _few_words(text: str, count: int) -> str:
    words = one_line(re.split(r" · |[.;] ", text)[0]).split()
    kept = clip(" ".join(words[:count]), 32).rstrip(".,:;")
    return kept + "..." * (kept != " ".join(words).rstrip(".,:;"))


def _sentences(*parts: str) -> str:
    return " ".join(part if part.rstrip('"')[-1:] in ".!?" else part.rstrip(":,;") + "." for part in parts if part)
