"""The user's settings: one optional TOML file, overridden by environment variables."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bridge.home import Home

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class ConfigError(Exception):
    """The settings cannot be used. The message names the key."""


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ServerSettings(Section):
    host: str = "127.0.0.1"
    port: int = Field(8799, ge=0, le=65535)
    origin: str | None = Field(None, pattern=r"^https?://[^/\s*@?#]+/?$")
    """The address that the phone uses, such as a Tailscale name."""


class TmuxSettings(Section):
    socket: UserPath | None = None
    sessions: list[str] = []


class HostSettings(Section):
    ssh: str = Field(pattern=r"^[^-\s]\S*$")
    """A destination as `ssh` takes it."""
    ssh_options: list[str] = []
    socket: str | None = None
    sessions: list[str] = []


class AgentSettings(Section):
    aliases: dict[str, list[str]] = {}
    brain: str | None = None
    projects: dict[str, UserPath] = {}
    launch: dict[str, str] = {}
    """The command that "start NAME in PROJECT" runs, where that is not just NAME."""
    stall_after_s: float = Field(300, gt=0)


class SpeechSettings(Section):
    enabled: bool = True
    model: str = "small"
    language: str = "en"
    device: Literal["cpu", "cuda"] = "cpu"
    threads: int | None = Field(None, ge=1)
    captions: bool = True


class EvidenceSettings(Section):
    roots: list[UserPath] = []
    memory_url: str | None = Field(default_factory=lambda: os.environ.get("MEMORY_SERVICE_URL") or None)


class ActionSettings(Section):
    offer: bool = False
    """Offer to remember a decision, or check a claim, when one is heard."""
    editor: str = "${EDITOR:-vi} +{line} {path}"
    """The shell command that "open that file" runs in a new tmux window."""


class SessionSettings(Section):
    keep_days: float = Field(30, gt=0)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="G2HUD_", env_nested_delimiter="__", extra="forbid", frozen=True)

    server: ServerSettings = ServerSettings()
    tmux: TmuxSettings = TmuxSettings()
    hosts: dict[str, HostSettings] = {}
    agents: AgentSettings = AgentSettings()
    speech: SpeechSettings = SpeechSettings()
    actions: ActionSettings = ActionSettings()
    sessions: SessionSettings = SessionSettings()
    evidence: EvidenceSettings = Field(default_factory=EvidenceSettings)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(home: Home) -> Settings:
    """Read `config.toml`, if there is one, and the environment."""
    # pydantic-settings passes over a variable whose section is misspelled.
    for name in os.environ:
        section, nested, _ = name.removeprefix("G2HUD_").partition("__")
        if name.startswith("G2HUD_") and nested and section.lower() not in Settings.model_fields:
            raise ConfigError(f"{name}: there is no section {section.lower()}")
    try:
        text = home.config.read_text(encoding="utf-8-sig") if home.config.exists() else ""
        return Settings(**tomllib.loads(text))
    except ValidationError as error:
        faults = (
            ".".join(map(str, fault["loc"]))
            + ": "
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise ConfigError(f"{home.config} or a G2HUD_ variable: {'; '.join(faults)}") from None
    except (OSError, UnicodeError, SettingsError, tomllib.TOMLDecodeError) as error:
        raise ConfigError(f"{home.config}: {error}") from None
