"""Sentence embeddings from a small local model."""

import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bridge.home import model_cache
from bridge.language.models import session_of

MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
# Cost grows with length, and a chunk's names and first sentences say what it is about.
_MAX_TOKENS = 80

Vector = NDArray[np.float32]


class Embedder:
    """Turns text into vectors with MiniLM, on the CPU."""

    def __init__(self) -> None:
        self._session = session_of(_model_file(_WEIGHTS))
        self._tokenizer = Tokenizer.from_file(_model_file(_TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def embed(self, text: str) -> Vector:
        """The text's embedding, scaled to unit length."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: Vector = self._session.run(None, feed)[0][0].mean(axis=0)
        vector /= np.linalg.norm(vector)
        return vector

    def knows(self, word: str) -> bool:
        """Whether a word is everyday English, going by the model's own vocabulary."""
        return self._tokenizer.token_to_id(word) is not None


def fetch_model() -> None:
    for name in (_WEIGHTS, _TOKENIZER):
        _model_file(name)


def _model_file(name: str) -> str:
    try:
        return hf_hub_download(MODEL, name, cache_dir=model_cache(), local_files_only=True)
    except LocalEntryNotFoundError:
        return hf_hub_download(MODEL, name, cache_dir=model_cache())
