"""The three text models, fetched and loaded together."""

from bridge.language import embedder, ranker, reader
from bridge.language.models import fetch_converted, folder_of

_CONVERTED = ((ranker.MODEL, ranker.CORRECTION), (reader.MODEL, None))


class TextModels:
    def __init__(self) -> None:
        self.embedder = embedder.Embedder()
        self.ranker = ranker.Ranker()
        self.reader = reader.Reader()


def are_fetched() -> bool:
    return all(folder_of(*each).is_dir() for each in _CONVERTED)


def fetch_text_models() -> None:
    embedder.fetch_model()
    for each in _CONVERTED:
        fetch_converted(*each)
