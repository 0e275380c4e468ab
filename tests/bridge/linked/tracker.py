"""A small MCP server that keeps tickets in the file given as its argument."""

import os
import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server, tickets = MCPServer("tracker", log_level="ERROR"), Path(sys.argv[1])


@server.tool()
def create(title: str) -> dict[str, int]:
    if title == "refuse":
        raise ToolError("the tracker is full")
    with tickets.open("a") as file:
        print(title, file=file)
    if title == "crash":
        os._exit(1)
    return {"id": len(tickets.read_text().splitlines())}


@server.tool()
def read(number: int) -> str:
    return f"ticket {number}: {tickets.read_text().splitlines()[number - 1]}"


server.run()
