"""A chunk as the text models read it: where it stands, then its words, with identifiers split into words."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from bridge.evidence.cutting.chunks import Chunk, Kind
from bridge.evidence.indexing.roles import Role, role_of

_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Za-z\d])_(?=[A-Za-z])")
_UNINFORMATIVE_NAMES = ("readme", "index", "__init__", "mod", "main")


@dataclass(frozen=True)
class Gist:
    heading: str
    body: str

    @property
    def text(self) -> str:
        return self.heading + self.body


def gist(cite: str, chunk: Chunk) -> Gist:
    if chunk.kind is Kind.COMMIT:
        # Every commit has an author and a date. The same ones for all keep the ranker to what was done.
        return Gist("By John Smith on 3 March 2020: ", _spaced(chunk.text.partition("\n")[2]).replace("\n", " "))
    name = PurePath(cite).stem
    if role_of(cite) is Role.MANIFEST:
        name = f"The {chunk.defines} version that we use is" if chunk.defines else "Required versions"
    titles = dict.fromkeys(filter(None, ("" if name.lower() in _UNINFORMATIVE_NAMES else name, *chunk.scope[-2:])))
    heading = " > ".join(titles)
    return Gist(_spaced(f"{heading}: ") if heading else "", _spaced(chunk.text).replace("\n", " "))


def offset_in_chunk(chunk: Chunk, offset: int) -> int:
    """Where a place in a gist's body is in the chunk's own text."""
    for joint in _JOINT.finditer(chunk.text):
        if joint.start() < offset and not joint[0]:
            offset -= 1
    return offset


def _spaced(text: str) -> str:
    return _JOINT.sub(" ", text)
