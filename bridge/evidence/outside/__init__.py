"""Optional services that the user configures: memory, web search, a language model and MCP tools."""
