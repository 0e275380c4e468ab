"""What a pane's screen means: `read_screen(screen, load_rules())`. Pure; what differs by CLI is in `clis/*.toml`."""

from agents.reading.reader import read_screen
from agents.reading.rulebook import Rulebook, RuleError, load_rules
