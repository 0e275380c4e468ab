"""The optional language model: what it is asked, over any OpenAI-compatible endpoint."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from bridge.config import ModelSettings
from bridge.services import ServiceError, call
from sanitize import redact

LONGEST_SOURCE_CHARS = 6000
"""With the instructions, this fits a local server's usual context of 4,096 tokens."""
_MOST_TOKENS = 300
_BRIEFLY = "Write one or two plain sentences, under 180 characters, in the source's own words. Add nothing."


@dataclass(frozen=True)
class Prompt:
    instructions: str
    material: str
    schema: Mapping[str, Any] | None = None


def answer_prompt(question: str, sources: Sequence[str]) -> Prompt:
    share = LONGEST_SOURCE_CHARS // len(sources)
    quoted = "\n\n".join(f"Source:\n{redact(source)[:share]}" for source in sources)
    return Prompt(f"Answer the question from the sources alone. {_BRIEFLY}", f"{quoted}\n\nQuestion: {question}")


def summary_prompt(reply: str) -> Prompt:
    instructions = f"Shorten this coding agent's report. Lead with what failed, or else with the result. {_BRIEFLY}"
    return Prompt(instructions, reply)


def command_prompt(words: str, agents: Sequence[str]) -> Prompt:
    instructions = (
        f"The user speaks about these coding agents: {json.dumps(list(agents))}. Reply with a JSON object. "
        'Its "verb" is "check" (how is one agent doing), "fleet" (how are all doing), "send" (give one agent a '
        'message) or "none". "agent" is a name from the list. "message" is copied exactly from the words, or empty.'
    )
    properties = {
        "verb": {"type": "string", "enum": ["check", "fleet", "send", "none"]},
        "agent": {"type": "string", "enum": [*agents, ""]},
        "message": {"type": "string"},
    }
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    return Prompt(instructions, words, schema)


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


def complete(settings: ModelSettings, prompt: Prompt) -> str:
    """Send the prompt and return the model's text. Secrets are masked here, just before they would leave."""
    messages = [
        {"role": "system", "content": redact(prompt.instructions)},
        {"role": "user", "content": redact(prompt.material)},
    ]
    request = {"model": settings.name, "messages": messages, "temperature": 0, "max_tokens": _MOST_TOKENS}
    if prompt.schema:
        shape = {"name": "command", "strict": True, "schema": prompt.schema}
        request["response_format"] = {"type": "json_schema", "json_schema": shape}
    headers = {"Authorization": f"Bearer {settings.key.get_secret_value()}"} if settings.key else {}
    reply = call("POST", f"{settings.url}/chat/completions", settings.timeout_s, json=request, headers=headers)
    choice = reply.parsed(_Completion).choices[0]
    if choice.finish_reason == "length":
        raise ServiceError("the model's text was cut off")
    # Some servers leave a reasoning model's thoughts in the text.
    return (choice.message.content or "").rpartition("</think>")[2].strip()
