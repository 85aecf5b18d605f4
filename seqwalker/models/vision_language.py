"""A vision-language model that transformers runs here, such as SmolVLM2."""

import math
from typing import Any

import torch
import transformers

from seqwalker.errors import refusing
from seqwalker.geometry import Array
from seqwalker.models.pretrained import model_folder

MOST_TOKENS = 16


class VisionLanguageModel:
    """Answers a prompt about a picture, and says how likely it finds the answer."""

    def __init__(self, name: str, device: str, dtype: torch.dtype) -> None:
        folder = model_folder(name)
        problem = f"model {name} cannot be loaded as a vision-language model"
        with refusing(problem, OSError, ValueError, ImportError):
            models: Any = transformers.AutoModelForImageTextToText
            processors: Any = transformers.AutoProcessor
            self._model = models.from_pretrained(folder, dtype=dtype).to(device)
            self._processor = processors.from_pretrained(folder)
        # SmolVLM would enlarge a picture to as many as 17 tiles, and make a pass for each.
        self._processor.image_processor.do_image_splitting = False

    @torch.inference_mode()
    def log_odds(self, rgb: Array, prompt: str, begun: str, word: str, other: str) -> float:
        """Of one word against another, as the next in an answer that has `begun`."""
        logits = self._model(**self._inputs(rgb, prompt, begun), logits_to_keep=1).logits[0, -1]
        encode = self._processor.tokenizer.encode
        first, second = (encode(f" {one}", add_special_tokens=False)[0] for one in (word, other))
        return float(logits[first]) - float(logits[second])

    @torch.inference_mode()
    def complete(self, rgb: Array, prompt: str) -> tuple[str, float]:
        """The likeliest answer, and the probability of its words, whatever their punctuation."""
        made = self._model.generate(
            **self._inputs(rgb, prompt),
            max_new_tokens=MOST_TOKENS,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        tokens, decode = made.sequences[0, -len(made.logits) :].tolist(), self._processor.decode
        probability = math.prod(
            float(logits[0].softmax(0)[token])
            for token, logits in zip(tokens, made.logits, strict=True)
            if any(map(str.isalnum, decode([token], skip_special_tokens=True)))
        )
        return decode(tokens, skip_special_tokens=True).strip(), probability

    def _inputs(self, rgb: Array, prompt: str, begun: str = "") -> Any:
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        text = self._processor.apply_chat_template([turn], add_generation_prompt=True)
        text += f" {begun}" * bool(begun)
        inputs = self._processor(text=text, images=[rgb], return_tensors="pt")
        return inputs.to(self._model.device, self._model.dtype)
