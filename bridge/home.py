"""Where the bridge keeps the user's files."""

import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls) -> "Home":
        chosen = os.environ.get("G2HUD_HOME")
        root = Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("g2hud")
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(root)

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def database(self) -> Path:
        return self.root / "g2hud.db"

    @property
    def answers(self) -> Path:
        return self.root / "answers"

    @property
    def index(self) -> Path:
        return self.root / "index.db"

    @property
    def facts(self) -> Path:
        return self.root / "facts"

    @property
    def rules(self) -> Path:
        """The user's own rule files, one for each added agent CLI."""
        return self.root / "clis"

    @property
    def address(self) -> Path:
        """Holds the running bridge's URL, so that the command line finds it on any port."""
        return self.root / "address"

    @property
    def lock(self) -> Path:
        """Held by the bridge that runs on this home."""
        return self.root / "lock"

    def owner_token(self) -> str:
        if token := os.environ.get("G2HUD_TOKEN"):
            return token
        path = self.root / "token"
        if not path.exists():
            write_atomically(path, f"g2o_{secrets.token_urlsafe(32)}\n")
        return path.read_text().strip()


def model_cache() -> Path:
    return Path(os.environ.get("G2HUD_MODELS") or platformdirs.user_cache_path("g2hud") / "models").expanduser()


def write_atomically(path: Path, text: str) -> None:
    """Replace a file in one step, readable by the user alone."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        Path(name).replace(path)
    except OSError:
        Path(name).unlink(missing_ok=True)
        raise
