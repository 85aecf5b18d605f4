"""The instruction encoder: a language model's last hidden layer, one vector a token (eq. 6)."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from seqwalker.errors import InputError, cause
from seqwalker.geometry import Array
from seqwalker.perception.pretrained import model_folder

MAX_TOKENS = 512


class InstructionEncoder:
    def __init__(self, name: str, device: str = "cpu") -> None:
        folder = model_folder(name)
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
            self._model: Any = transformers.AutoModel.from_pretrained(
                folder, dtype=torch.float32
            ).to(device)
        except (OSError, ValueError) as error:
            raise InputError(f"model {name} cannot be loaded: {cause(error)}") from error
        self._device = device

    def tokenize(self, text: str) -> list[int]:
        """Case and the closing stop are dropped, so that typing habits change nothing.

        A causal model's first position soaks up attention and says little of its own token, so a
        line break takes that place.
        """
        plain = f"\n {text.lower().rstrip('.!;, ')}"
        return list(self._tokenizer(plain, truncation=True, max_length=MAX_TOKENS)["input_ids"])

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> list[Array]:
        """For each text, tokens x width in float16."""
        ids = [torch.tensor(self.tokenize(text)) for text in texts]
        # No mask is needed: the padding comes last, and a causal model never looks ahead.
        batch = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True).to(self._device)
        hidden = self._model(batch, use_cache=False).last_hidden_state.half().cpu().numpy()
        return [vectors[1 : len(tokens)] for vectors, tokens in zip(hidden, ids, strict=True)]
