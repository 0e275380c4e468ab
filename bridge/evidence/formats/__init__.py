"""A file's bytes -> its text, or the reason why it has none to search."""

from importlib import import_module

from bridge.evidence.formats.document import Document, Part, Unit, within_limit
from bridge.evidence.indexing.sources import UnreadableError, format_of

__all__ = ["Document", "Part", "Unit", "UnreadableError", "parse"]


def parse(cite: str, content: bytes) -> Document:
    """Text comes back as it is, and any other format as plain Markdown. Raises `UnreadableError`."""
    known = format_of(cite)
    # Each reader is imported with its library when the first such file comes, as a rule in a helper process.
    reader = import_module(f"{__name__}.{known.reader if known else 'text'}")
    if known is None:
        text: Document = reader.read(cite, content)
        return text
    try:
        return within_limit(reader.read(content))
    except UnreadableError:
        raise
    except Exception as error:
        # The libraries raise almost anything at a damaged file, and their messages may quote it unmasked.
        raise UnreadableError(f"it is damaged, or is not {known.name}") from error
