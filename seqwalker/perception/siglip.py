"""SigLIP, through transformers."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from seqwalker.errors import InputError, cause
from seqwalker.geometry import Array
from seqwalker.perception.image_text import ImageEmbedding, to_pixels, unit
from seqwalker.perception.packed import PackedLinear, pack_linears
from seqwalker.perception.pretrained import model_folder

HALF = (0.5, 0.5, 0.5)


class Siglip:
    def __init__(self, name: str, device: str, dtype: torch.dtype) -> None:
        folder = model_folder(name)
        try:
            kind = json.loads(Path(folder, "config.json").read_bytes()).get("model_type")
            if kind != "siglip":
                raise ValueError(f"it is a {kind} model; name a CLIP as open_clip:ARCH/WEIGHTS")
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
            model: Any = transformers.SiglipModel.from_pretrained(folder, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise InputError(f"model {name} cannot be loaded as SigLIP: {cause(error)}") from error
        self.logit_scale = float(model.logit_scale.detach().exp())
        self._text = model.text_model.to(device)
        self._vision = model.vision_model.to(device, dtype)
        self._device, self._dtype = device, dtype
        pack_linears(self._text.encoder)
        pack_linears(self._vision)
        for mlp in (layer.mlp for layer in self._vision.encoder.layers):
            if isinstance(mlp.fc1, PackedLinear) and mlp.config.hidden_act == "gelu_pytorch_tanh":
                mlp.fc1.absorb_tanh_gelu()
                mlp.activation_fn = torch.nn.Identity()
        if device == "cpu":  # On so few tokens, two plain products beat the fused kernel.
            self._vision.set_attn_implementation("eager")

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> Array:
        # SigLIP pools its last position, so it must be padded just as it was in training.
        # It was trained on lower case, which SigLIP 2's tokenizer does not see to.
        length = self._text.config.max_position_embeddings
        tokens = self._tokenizer(
            [text.lower() for text in texts],
            padding="max_length",
            max_length=length,
            truncation=True,
            return_tensors="pt",
        )
        return unit(self._text(tokens["input_ids"].to(self._device)).pooler_output)

    @torch.inference_mode()
    def embed_image(self, rgb: Array) -> ImageEmbedding:
        config, head = self._vision.config, self._vision.head
        pixels = to_pixels(rgb, config.image_size, HALF, HALF).to(self._device, self._dtype)
        output = self._vision(pixels)
        # Pool each patch alone. Attention over one token is just its value, so skip the rest.
        attention = head.attention
        weight, bias = attention.in_proj_weight.chunk(3)[2], attention.in_proj_bias.chunk(3)[2]
        values = torch.nn.functional.linear(output.last_hidden_state[0], weight, bias)
        pooled = attention.out_proj(values)
        patches = pooled + head.mlp(head.layernorm(pooled))
        side = config.image_size // config.patch_size
        return ImageEmbedding(unit(output.pooler_output[0]), unit(patches).reshape(side, side, -1))
