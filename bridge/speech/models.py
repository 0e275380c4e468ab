"""Finds a Whisper model on disk, downloading and converting it the first time."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from bridge.config import SpeechSettings
from bridge.home import model_cache

# These come from their publisher. Other names mean what they mean to faster-whisper.
_PUBLISHED = {size: f"openai/whisper-{size}" for size in ("tiny", "base", "small")}
_PUBLISHED_FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
_MODEL_FILES = ["model.bin", "tokenizer.json"]
# Raise this when the conversion changes what it writes.
_FORMAT = 1


class ModelError(Exception):
    """A model cannot be had or cannot be used. The message names the cause and the remedy."""


def fetch_models(settings: SpeechSettings) -> None:
    for name in missing_models(settings):
        fetch_model(name)


def missing_models(settings: SpeechSettings) -> list[str]:
    names = (settings.model, quick_model(settings)) if settings.enabled and not settings.url else ()
    return [name for name in dict.fromkeys(names) if name and _lacking(_folder_of(name), _MODEL_FILES)]


def uses_drafts(settings: SpeechSettings) -> bool:
    """Whether a quick model's draft may replace the main model's result. That was measured only for the defaults."""
    return (settings.model, settings.language, settings.device) == ("small", "en", "cpu")


def quick_model(settings: SpeechSettings) -> str | None:
    """The model for captions and drafts, if either is in use."""
    if not (settings.captions or uses_drafts(settings)):
        return None
    return "tiny" if settings.model == "tiny" else "base"


def fetch_model(name: str) -> Path:
    """The folder of the model with this name or path. Uses the network only if the model is not there yet."""
    folder = _folder_of(name)
    if _is_path(name):
        if _lacking(folder, _MODEL_FILES):
            raise ModelError(f"speech.model: {folder} must be a folder that holds model.bin and tokenizer.json")
    elif not folder.is_dir():
        try:
            _install(_PUBLISHED.get(name, name), folder)
        except Exception as error:  # The hub client raises many unrelated kinds.
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise ModelError(
                f"could not download the speech model {name}: {cause}. "
                "Check the network, free disk space and speech.model, then try again"
            ) from error
    return folder


def _is_path(name: str) -> bool:
    return name.startswith(("/", "~", ".")) or (Path(name) / "model.bin").is_file()


def _folder_of(name: str) -> Path:
    source = _PUBLISHED.get(name, name)
    return (
        Path(name).expanduser() if _is_path(name) else model_cache() / f"{quote(source.replace('/', '--'))}.v{_FORMAT}"
    )


def _install(source: str, folder: Path) -> None:
    """Build the model in a temporary folder and rename that, so that a model's folder is never incomplete."""
    import faster_whisper
    import filelock
    import huggingface_hub

    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(f"{folder}.lock"):
        if folder.is_dir():
            return
        print(f"Downloading the speech model {source}, once.", file=sys.stderr)
        download = Path(f"{folder}.download")
        if not source.startswith("openai/"):
            faster_whisper.download_model(source, output_dir=str(download))
            _require(download, _MODEL_FILES)
            download.rename(folder)
            return
        huggingface_hub.snapshot_download(source, allow_patterns=_PUBLISHED_FILES, local_dir=download)
        _require(download, _PUBLISHED_FILES)
        converted = download / "converted"
        converted.mkdir(exist_ok=True)
        _convert(download, converted)
        converted.rename(folder)
        shutil.rmtree(download)


def _lacking(folder: Path, files: list[str]) -> list[str]:
    return [file for file in files if not (folder / file).is_file()]


def _require(download: Path, files: list[str]) -> None:
    # When the hub cannot be reached, its client returns a half-filled folder as if it were whole.
    if missing := _lacking(download, files):
        raise ModelError(f"{missing[0]} did not arrive")


def _convert(download: Path, converted: Path) -> None:
    # Run in a separate process, so that the gigabytes of memory it needs are freed afterwards.
    command = [sys.executable, "-P", str(Path(__file__).with_name("conversion.py")), str(download), str(converted)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        shutil.rmtree(download)
        last_line = result.stderr.strip().rpartition("\n")[2]
        raise ModelError(f"its conversion failed ({last_line or f'status {result.returncode}'})")
