"""What the bridge does with a conversation. Its words are data: none of them becomes a command."""
