"""The word tagger: a fine-tuned BERT encoder (MiniLM), run in NumPy so that torch is not loaded."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from seqwalker.language.embedded.tags import HEADS

WEIGHTS = Path(__file__).parents[2] / "weights" / "parser.safetensors"
WINDOW_WORDS = 100
"""The most words that the encoder reads at once."""
WORD_PIECES = 4
"""The most pieces that it reads of one word, so that a window fits its 512 positions."""

Floats = NDArray[np.float32]


def word_pieces(
    tokenizer: Tokenizer, words: Sequence[str]
) -> tuple[list[int], list[int], list[int]]:
    """The pieces' ids, whether each one's word has a capital, and where each word begins."""
    encoded = tokenizer.encode(list(words), is_pretokenized=True)
    by_word: list[list[int]] = [[] for _ in words]
    for piece, word in zip(encoded.ids, encoded.word_ids, strict=True):
        if word is not None:
            by_word[word].append(piece)
    pieces, capitals, firsts = encoded.ids[:1], [0], []
    for text, found in zip(words, by_word, strict=True):
        kept = found[:WORD_PIECES] or [tokenizer.encode("[UNK]").ids[1]]
        firsts.append(len(pieces))
        pieces += kept
        capitals += [int(text[0].isupper())] * len(kept)
    return [*pieces, encoded.ids[-1]], [*capitals, 0], firsts


class Tagger:
    """Gives each word a probability for every label of every head."""

    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            about, names = file.metadata(), file.keys()
            self._stored = {name: file.get_tensor(name) for name in names}
        if json.loads(about["labels"]) != [list(head) for head in HEADS]:
            raise ValueError(f"{path} was trained for other labels")
        self._tokenizer = Tokenizer.from_str(about["tokenizer"])
        self._layers, self._heads = int(about["layers"]), int(about["attention_heads"])
        self._matrices = {
            name.removesuffix(".weight"): np.ascontiguousarray(self._rows(name, slice(None)).T)
            for name, array in self._stored.items()
            if array.dtype == np.int8 and not name.startswith("embeddings")
        }

    def __call__(self, words: Sequence[str]) -> list[Floats]:
        """One array for each of `HEADS`, with a row for each word."""
        pieces, capitals, firsts = word_pieces(self._tokenizer, words)
        x = self._rows("embeddings.word_embeddings.weight", pieces)
        x += self._rows("embeddings.position_embeddings.weight", slice(len(pieces)))
        x += self._rows("embeddings.token_type_embeddings.weight", capitals)
        x = self._norm("embeddings", x)
        for layer in range(self._layers):
            x = self._block(f"encoder.layer.{layer}", x)
        ends = np.cumsum([len(head) for head in HEADS])[:-1]
        return [_softmax(head) for head in np.split(self._linear("heads", x[firsts]), ends, axis=1)]

    def _block(self, layer: str, x: Floats) -> Floats:
        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", x)
            .reshape(len(x), self._heads, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = _softmax(query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5)
        mixed = (attention @ value).swapaxes(0, 1).reshape(x.shape)
        x = self._residual(f"{layer}.attention.output", mixed, x)
        hidden = _gelu(self._linear(f"{layer}.intermediate.dense", x))
        return self._residual(f"{layer}.output", hidden, x)

    def _residual(self, name: str, update: Floats, x: Floats) -> Floats:
        return self._norm(name, x + self._linear(f"{name}.dense", update))

    def _linear(self, name: str, x: Floats) -> Floats:
        return np.asarray(x @ self._matrices[name] + self._stored[f"{name}.bias"])

    def _norm(self, name: str, x: Floats) -> Floats:
        x = x - x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + 1e-12)
        weight, bias = (self._stored[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(x * weight + bias)

    def _rows(self, name: str, rows: slice | list[int]) -> Floats:
        """Rows of an int8 matrix, in float32."""
        return np.asarray(self._stored[name][rows] * self._stored[f"{name}.scale"][rows])


@cache
def shipped_tagger() -> Tagger:
    return Tagger(WEIGHTS)


def _softmax(x: Floats) -> Floats:
    x = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(x / x.sum(axis=-1, keepdims=True))


def _gelu(x: Floats) -> Floats:
    """The tanh approximation of Hendrycks and Gimpel."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))
