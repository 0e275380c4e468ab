"""Converts a Whisper checkpoint, as its publisher ships it, to CTranslate2's int8 format without torch."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_TIMESTAMP_STEP_S = 0.02


class _Checkpoint:
    """Copies named tensors into the parts of a CTranslate2 specification."""

    def __init__(self, file: Path) -> None:
        self._tensors = load_file(file)

    def tensor(self, name: str) -> Any:
        return self._tensors[f"model.{name}"].astype(np.float32, copy=False)

    def fill_norm(self, part: Any, name: str) -> None:
        part.gamma = self.tensor(f"{name}.weight")
        part.beta = self.tensor(f"{name}.bias")

    def fill_linear(self, part: Any, *names: str) -> None:
        """Several names are stacked into one matrix, as CTranslate2 multiplies them in one step."""
        part.weight = np.concatenate([self.tensor(f"{name}.weight") for name in names])
        part.bias = np.concatenate([self._bias(name) for name in names])

    def fill_attention(self, part: Any, name: str, groups: tuple[tuple[str, ...], ...]) -> None:
        self.fill_norm(part.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(part.linear, groups, strict=True):
            self.fill_linear(linear, *(f"{name}.{role}_proj" for role in group))

    def fill_stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self.tensor(f"{name}.embed_positions.weight")
        self.fill_norm(stack.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(stack.layer):
            path = f"{name}.layers.{index}"
            self.fill_attention(layer.self_attention, f"{path}.self_attn", (("q", "k", "v"), ("out",)))
            if name == "decoder":
                self.fill_attention(layer.attention, f"{path}.encoder_attn", (("q",), ("k", "v"), ("out",)))
            self.fill_norm(layer.ffn.layer_norm, f"{path}.final_layer_norm")
            self.fill_linear(layer.ffn.linear_0, f"{path}.fc1")
            self.fill_linear(layer.ffn.linear_1, f"{path}.fc2")

    def _bias(self, name: str) -> Any:
        # Whisper's key projections have no bias.
        if name.endswith("k_proj"):
            return np.zeros(len(self.tensor(f"{name}.weight")), np.float32)
        return self.tensor(f"{name}.bias")


def convert(source: Path, target: Path) -> None:
    """Write into the folder `target` a model that faster-whisper loads too."""
    shape = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    checkpoint = _Checkpoint(source / "model.safetensors")

    spec = WhisperSpec(
        num_encoder_layers=shape["encoder_layers"],
        num_encoder_heads=shape["encoder_attention_heads"],
        num_decoder_layers=shape["decoder_layers"],
        num_decoder_heads=shape["decoder_attention_heads"],
    )
    checkpoint.fill_linear(spec.encoder.conv1, "encoder.conv1")
    checkpoint.fill_linear(spec.encoder.conv2, "encoder.conv2")
    checkpoint.fill_stack(spec.encoder, "encoder")
    checkpoint.fill_stack(spec.decoder, "decoder")
    spec.decoder.embeddings.weight = checkpoint.tensor("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight

    spec.register_vocabulary(_tokens(source / "tokenizer.json", shape["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _tokens(file: Path, count: int) -> list[str]:
    """Every token, by id. Some tokenizer files leave out the timestamps, which come last."""
    tokenizer = Tokenizer.from_file(str(file))
    known = tokenizer.get_vocab_size()
    timestamps = [f"<|{step * _TIMESTAMP_STEP_S:.2f}|>" for step in range(count - known)]
    return [str(tokenizer.id_to_token(number)) for number in range(known)] + timestamps


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
