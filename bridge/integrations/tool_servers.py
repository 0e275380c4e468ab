"""Calling a tool on a configured MCP server, and reading its result back through a second one."""

import asyncio
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from bridge.config import McpServerSettings, ToolSettings

if TYPE_CHECKING:
    from mcp import Client

_PLACEHOLDER = re.compile(r"\{(text|result(?:\.\w+)?)\}")


class Outcome(StrEnum):
    NOT_RUN = "not_run"
    UNKNOWN = "unknown"
    """The call went out and no answer came, so it may have taken effect."""
    FAILED = "failed"
    DONE = "done"


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    result: str = ""
    """What the tool returned, or why it returned nothing."""
    read_back: str | None = None
    """What the second tool returned, if it worked."""


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """Put `values` into every string. A string that is one placeholder alone takes the value's own type."""
    match template:
        case str() if whole := _PLACEHOLDER.fullmatch(template):
            return values[whole[1]]
        case str():
            return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)
        case list():
            return [filled(item, values) for item in template]
        case dict():
            return {key: filled(item, values) for key, item in template.items()}
    return template


def run_tool(server: McpServerSettings, tool: ToolSettings, text: str) -> Receipt:
    """Connect, call once, and disconnect. Nothing is ever retried."""
    from mcp import Client, StdioServerParameters

    receipt = Receipt(Outcome.NOT_RUN)

    async def run() -> None:
        nonlocal receipt
        target = server.url or StdioServerParameters(command=server.command[0], args=server.command[1:], env=server.env)
        async with asyncio.timeout(server.timeout_s), Client(target) as client:
            receipt = Receipt(Outcome.UNKNOWN)
            worked, result, fields = await _call(client, tool.tool, filled(tool.arguments, {"text": text}))
            receipt = Receipt(Outcome.DONE if worked else Outcome.FAILED, result)
            if worked and tool.read_back:
                values = {"text": text, "result": result} | {f"result.{key}": item for key, item in fields.items()}
                found, stored, _ = await _call(client, tool.read_back.tool, filled(tool.read_back.arguments, values))
                receipt = replace(receipt, read_back=stored if found else None)

    try:
        asyncio.run(run())
    except Exception as error:
        if receipt.outcome in (Outcome.NOT_RUN, Outcome.UNKNOWN):
            return replace(receipt, result=_cause(error, server))
    return receipt


async def _call(client: "Client", name: str, arguments: dict[str, Any]) -> tuple[bool, str, dict[str, Any]]:
    """Whether it worked, its text, and its fields if it has any."""
    reply = await client.call_tool(name, arguments)
    fields = reply.structured_content
    text = "\n".join(part.text for part in reply.content if part.type == "text") or json.dumps(fields or "")
    with suppress(ValueError):
        fields = fields or json.loads(text)
    return not reply.is_error, text, fields if isinstance(fields, dict) else {}


def _cause(error: BaseException, server: McpServerSettings) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"no answer within {server.timeout_s:g} s"
    return str(error) or type(error).__name__
