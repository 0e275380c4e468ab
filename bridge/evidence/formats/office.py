"""What Word, PowerPoint and Excel files share: a zip archive, which is checked before it is unpacked."""

from io import BytesIO
from zipfile import ZipFile

from bridge.evidence.indexing.sources import UnreadableError

# The container of the formats before 2007, in which Office also wraps an encrypted file.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED_MB = 100


def checked(content: bytes, *, most_xml_mb: int = _MOST_UNPACKED_MB) -> BytesIO:
    """The archive, unless it would unpack to too much. `zipfile` never unpacks more than a member declares."""
    if content.startswith(_COMPOUND_FILE):
        raise UnreadableError("it needs a password, or is in an old Office format under a new name")
    with ZipFile(BytesIO(content)) as archive:
        members = archive.infolist()
    if sum(each.file_size for each in members) > _MOST_UNPACKED_MB * 1_000_000:
        raise UnreadableError(f"it unpacks to over {_MOST_UNPACKED_MB} MB")
    if sum(each.file_size for each in members if each.filename.endswith(".xml")) > most_xml_mb * 1_000_000:
        raise UnreadableError(f"its text and formatting unpack to over {most_xml_mb} MB")
    return BytesIO(content)
