"""`python -m bridge.cli` is `g2hud`."""

from bridge.cli import main

main()
