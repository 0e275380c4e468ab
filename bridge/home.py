"""Where the bridge keeps the user's files."""

import errno
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs


class Home:
    """The bridge's home folder, and the paths of the files in it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.config = root / "config.toml"
        self.database = root / "g2hud.db"
        self.answers = root / "answers"
        self.index = root / "index.db"
        self.facts = root / "facts"
        self.rules = root / "clis"
        """The user's own rule files, one for each added agent CLI."""
        self.address = root / "address"
        """Holds the running bridge's URL, so that the command line finds it on any port."""
        self.lock = root / "lock"
        """Held by the bridge that runs on this home."""
        self.token = root / "token"

    @classmethod
    def locate(cls) -> "Home":
        """The home that the environment names, created if need be. Exits the program if it cannot be used."""
        try:
            root = _chosen_root()
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise SystemExit(f"g2hud: the home folder cannot be used: {error}. Set G2HUD_HOME to another.") from None
        return cls(root)

    def own_paths(self) -> list[Path]:
        """Every path that belongs to the bridge. The home's entries are listed too, since each may be a link."""
        entries = (self.config, self.database, self.answers, self.index, self.rules, self.address, self.token)
        defaults = (platformdirs.user_data_path("g2hud"), platformdirs.user_cache_path("g2hud"))
        return [_chosen_root(), *defaults, model_cache(), *entries, self.root / "agent-tokens"]

    def owner_token(self) -> str:
        if token := os.environ.get("G2HUD_TOKEN"):
            return token
        if not self.token.exists():
            write_atomically(self.token, f"g2o_{secrets.token_urlsafe(32)}\n")
        return self.token.read_text().strip()


def user_path(given: str | Path) -> Path:
    """A path as the user wrote it, with `~` filled in. Raises ValueError, with the cause, if no file can have it."""
    if "\0" in str(given):
        raise ValueError("a path cannot hold a NUL character")
    try:
        path = Path(given).expanduser()
    except RuntimeError:
        user = Path(given).parts[0][1:]
        cause = f"there is no user named {user} (your own home is ~/)" if user else "HOME is not set"
        raise ValueError(f"{given}: {cause}") from None
    try:
        path.stat()
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENAMETOOLONG):
            raise ValueError(f"{given}: {error.strerror}") from None
    return path


def model_cache() -> Path:
    return user_path(os.environ.get("G2HUD_MODELS") or platformdirs.user_cache_path("g2hud") / "models")


def _chosen_root() -> Path:
    return user_path(os.environ.get("G2HUD_HOME") or platformdirs.user_data_path("g2hud")).absolute()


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
