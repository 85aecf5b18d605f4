"""Text as SigLIP's text tower was trained on it: in lower case, and padded to its full length."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from sentencepiece import SentencePieceProcessor


class SiglipTokens:
    """SigLIP 2's vocabulary takes 40 MB through SentencePiece, and 310 MB through transformers."""

    def __init__(self, folder: str, length: int) -> None:
        self._length, pieces = length, Path(folder, "tokenizer.model")
        self._tokenizer: Any
        if pieces.exists():
            self._tokenizer = SentencePieceProcessor(str(pieces))
            self._end, self._pad = self._tokenizer.eos_id(), self._tokenizer.pad_id()
        else:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            self._end, self._pad = self._tokenizer.eos_token_id, self._tokenizer.pad_token_id

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        """Texts x length. The tower pools its last position, so the padding matters."""
        ids = torch.full((len(texts), self._length), self._pad)
        for row, text in zip(ids, texts, strict=True):
            words = [one for one in self._tokenizer.encode(text.lower()) if one != self._end]
            kept = [*words[: self._length - 1], self._end]
            row[: len(kept)] = torch.tensor(kept)
        return ids
