"""A scripted model on loopback that speaks the Anthropic, OpenAI Responses and Gemini APIs to the real agent CLIs.

with ModelServer() as model:
    model.on("clean up", Shell("rm -rf build"), Reply("Removed it."))
    ...
    assert model.messages == ["clean up"]
"""

import json
import logging
import re
import threading
import time
import uuid
from dataclasses import dataclass, field

from flask import Flask, Response, request
from werkzeug.serving import make_server

# What the CLIs add to the user's side of the conversation.
NOT_FROM_THE_USER = re.compile(
    r"\s*(<(system-reminder|environment_context|session_context|turn_aborted|available-|total_tokens|task-notif)"
    r"|# AGENTS\.md|\[Request interrupted)"
)
ROUTING = {"next_speaker": "user", "model_choice": "flash", "complexity_score": 1}
ROUTING |= {"reasoning": "", "complexity_reasoning": ""}


@dataclass(kw_only=True)
class Step:
    """One answer of the model. After a tool's result, the script's next step follows."""

    delay_s: float = 0
    until: threading.Event | None = None
    """Keeps the agent working until the test sets it."""

    def says(self, cli):
        return ""

    def call(self, cli, prompt):
        """The tool's name and arguments, as `cli` spells them."""


@dataclass
class Reply(Step):
    text: str
    word_s: float = 0

    def says(self, cli):
        return self.text


@dataclass
class Failure(Step):
    status: int
    message: str = "The scripted model failed"


@dataclass
class Shell(Step):
    """A command, for which the CLI asks permission unless it holds it harmless."""

    command: str
    background: bool = False
    reason: str = "Run a command"

    def call(self, cli, prompt):
        common = {"command": self.command, "description": self.reason}
        escalate = {"sandbox_permissions": "require_escalated", "justification": self.reason}
        return {
            "claude": ("Bash", common | {"run_in_background": self.background}),
            "opencode": ("bash", common),
            "gemini": ("run_shell_command", common | {"is_background": self.background}),
            "codex": (
                "exec_command",
                {"cmd": self.command, "yield_time_ms": 500 if self.background else 30000} | escalate,
            ),
        }[cli]


@dataclass
class Write(Step):
    """An edit: writes a file at an absolute path."""

    path: str
    content: str

    def call(self, cli, prompt):
        added = "".join(f"+{line}\n" for line in self.content.splitlines())
        return {
            "claude": ("Write", {"file_path": str(self.path), "content": self.content}),
            "opencode": ("write", {"filePath": str(self.path), "content": self.content}),
            "gemini": ("write_file", {"file_path": str(self.path), "content": self.content}),
            "codex": ("apply_patch", f"*** Begin Patch\n*** Add File: {self.path}\n{added}*** End Patch"),
        }[cli]


@dataclass
class Read(Step):
    """Claude Code and OpenCode edit only a file that they have read."""

    path: str

    def call(self, cli, prompt):
        return {
            "claude": ("Read", {"file_path": str(self.path)}),
            "opencode": ("read", {"filePath": str(self.path)}),
            "gemini": ("read_file", {"file_path": str(self.path)}),
            "codex": ("exec_command", {"cmd": "true"}),
        }[cli]


@dataclass
class Edit(Step):
    """Replaces whole lines of the file at an absolute path."""

    path: str
    old: str
    new: str

    def call(self, cli, prompt):
        common = {"file_path": str(self.path), "old_string": self.old, "new_string": self.new}
        sides = (("-", self.old), ("+", self.new))
        hunk = "".join(f"{sign}{line}\n" for sign, text in sides for line in text.splitlines())
        return {
            "claude": ("Edit", common),
            "opencode": ("edit", {"filePath": str(self.path), "oldString": self.old, "newString": self.new}),
            "gemini": ("replace", common | {"instruction": "Edit the file"}),
            "codex": ("apply_patch", f"*** Begin Patch\n*** Update File: {self.path}\n@@\n{hunk}*** End Patch"),
        }[cli]


@dataclass
class Delegate(Step):
    """Hands a task to a subagent, whose turn is scripted like any other."""

    task: str

    def call(self, cli, prompt):
        common = {"description": "Scout the repo", "prompt": self.task}
        return {
            "claude": ("Agent", common | {"subagent_type": "general-purpose", "run_in_background": True}),
            "opencode": ("task", common | {"subagent_type": "general"}),
        }[cli]


@dataclass
class Ask(Step):
    """Questions in a row, each with its options. Codex asks only in Plan mode."""

    questions: dict[str, list[str]]
    multi_select: bool = False

    def call(self, cli, prompt):
        tool, extra = {
            "claude": ("AskUserQuestion", {"multiSelect": self.multi_select}),
            "opencode": ("question", {"multiple": self.multi_select}),
            "gemini": ("ask_user", {"multiSelect": self.multi_select, "type": "choice"}),
            "codex": ("request_user_input", {}),
        }[cli]
        questions = [
            {"question": text, "header": f"Choice {n}", "options": [self._option(label) for label in labels]}
            | extra
            | ({"id": f"q{n}"} if cli == "codex" else {})
            for n, (text, labels) in enumerate(self.questions.items(), 1)
        ]
        return tool, {"questions": questions}

    @staticmethod
    def _option(label):
        return {"label": label, "description": f"Go with {label}"}


@dataclass
class WritePlan(Step):
    """Claude in plan mode writes its plan to a file of its own choosing; follow with `ProposePlan`."""

    text: str

    def call(self, cli, prompt):
        return Write(re.findall(r"/[\w./-]+/\.claude/plans/[\w-]+\.md", prompt)[-1], self.text).call(cli, prompt)


@dataclass
class ProposePlan(Step):
    text: str = ""

    def says(self, cli):
        return f"<proposed_plan>\n{self.text}\n</proposed_plan>" if cli == "codex" else ""

    def call(self, cli, prompt):
        return ("ExitPlanMode", {}) if cli == "claude" else None


@dataclass
class ModelServer:
    messages: list[str] = field(default_factory=list)
    """The user's message that began each turn, in order. A CLI's retry after a `Failure` repeats it."""
    results: list[str] = field(default_factory=list)
    """What each tool call returned: a command's output, a denial, a question's answer."""
    scripts: dict[str, tuple[Step, ...]] = field(default_factory=dict)

    def on(self, phrase, *steps):
        """Script the turns whose message holds `phrase`. Any other turn gets "Noted, number N."."""
        self.scripts[phrase] = steps

    def __enter__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        app = Flask(__name__)
        app.post("/<path:path>")(self._answer)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path):
        body, prompt = request.get_json(force=True), request.get_data(as_text=True)
        if "count" in path.lower():
            return {"input_tokens": 1, "totalTokens": 1}
        cli = _who_asks(path, prompt, body)
        step = self._next_step(body) if cli else Reply(_side_answer(path, prompt))
        if isinstance(step, Failure):
            _pause(step)
            error = {"type": "api_error", "code": step.status, "message": step.message}
            return {"type": "error", "error": error}, step.status
        if path.endswith(":generateContent"):
            return _gemini_chunk({"text": step.says(cli)}, finishReason="STOP")
        if "messages" in path and not body.get("stream"):
            return _anthropic_message([{"type": "text", "text": step.says(cli)}], "end_turn")
        speak = _anthropic if "messages" in path else _openai if "responses" in path else _gemini
        events = speak(step, step.says(cli), step.call(cli, prompt))
        return Response(map(_server_sent, events), mimetype="text/event-stream")

    def _next_step(self, body):
        message, results = _turn_so_far(body)
        if results:
            self.results.append(results[-1])
        else:
            self.messages.append(message)
        default = (Reply(f"Noted, number {len(self.messages)}."),)
        steps = next((steps for phrase, steps in self.scripts.items() if phrase in message), ()) + default
        return steps[min(len(results), len(steps) - 1)]


def _who_asks(path, prompt, body):
    """The CLI whose main loop asks; None for a side request, such as for a title."""
    if "responses" in path:
        return "codex" if "exec_command" in prompt and "title" not in json.dumps(body.get("text")) else None
    tools = json.dumps(body.get("tools"))
    marks = {"claude": '"name": "Bash"', "opencode": '"name": "bash"', "gemini": '"functionDeclarations": [{'}
    return next((cli for cli, mark in marks.items() if mark in tools), None)


def _side_answer(path, prompt):
    if "enerateContent" in path:
        return json.dumps(ROUTING)
    return "Test session" if "title generator" in prompt else '{"title": "Test session"}'


def _turn_so_far(body):
    message, results = "", []
    for entry in body.get("messages") or body.get("input") or body["contents"]:
        if entry.get("type", "").endswith("_output"):
            results.append(json.dumps(entry["output"]))
        elif entry.get("role") == "user":
            parts = entry.get("content") or entry.get("parts")
            for part in [{"text": parts}] if isinstance(parts, str) else parts:
                if part.get("type") == "tool_result" or "functionResponse" in part:
                    results.append(json.dumps(part))
                elif part.get("text") and not NOT_FROM_THE_USER.match(part["text"]):
                    message, results = part["text"], []
    return message, results


def _pause(step):
    time.sleep(step.delay_s)
    if step.until:
        step.until.wait(120)


def _words(step, text):
    for word in re.findall(r"\s*\S+", text):
        yield word
        time.sleep(getattr(step, "word_s", 0))


def _server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def _anthropic_message(content, stop_reason):
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": content}
    return message | {"stop_reason": stop_reason, "usage": {"input_tokens": 100, "output_tokens": 1}}


def _anthropic(step, text, call):
    yield {"type": "message_start", "message": _anthropic_message([], None)}
    _pause(step)
    if call:
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": call[0], "input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(call[1])}]
    else:
        block = {"type": "text", "text": ""}
        deltas = ({"type": "text_delta", "text": word} for word in _words(step, text))
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


def _openai(step, text, call):
    response, item = {"id": _new_id("resp")}, {"id": _new_id("item")}
    yield {"type": "response.created", "response": response}
    _pause(step)
    if call:
        name, arguments = call
        item |= {"name": name, "call_id": _new_id("call")}
        if isinstance(arguments, str):
            item |= {"type": "custom_tool_call", "input": arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(arguments)}
    else:
        item |= {"type": "message", "role": "assistant", "phase": "final_answer", "content": []}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        for word in _words(step, text):
            yield {"type": "response.output_text.delta", "item_id": item["id"], "content_index": 0, "delta": word}
        item["content"] = [{"type": "output_text", "text": text}]
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _gemini_chunk(part, **ending):
    candidate = {"content": {"role": "model", "parts": [part]}, "index": 0} | ending
    return {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 100, "totalTokenCount": 110}}


def _gemini(step, text, call):
    _pause(step)
    for word in _words(step, text):
        yield _gemini_chunk({"text": word})
    last = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": ""}
    yield _gemini_chunk(last, finishReason="STOP")
