"""Starts the bridge, as `g2hud serve` does."""

import sys

from bridge.cli import app

if __name__ == "__main__":
    app(["serve", *sys.argv[1:]])
