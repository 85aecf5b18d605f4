"""Stand-ins for the trained models: their real architectures, tiny, with random weights."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models

from seqwalker.config import load_config
from seqwalker.planning.policy.checkpoint import save_policy
from seqwalker.planning.policy.network import Policy

LETTERS = {token: n for n, token in enumerate(["<pad>", "\n", " ", *string.ascii_lowercase])}
LAYERS = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
TEXT_LAYERS = LAYERS | {"vocab_size": len(LETTERS), "bos_token_id": 0, "eos_token_id": 0}
POLICY = {
    "policy.reads": "sentences",
    "policy.channels": [4, 4, 4, 4],
    "policy.attention_blocks": 0,
    "policy.width": 16,
    "map.crop_cells": 16,
    "planner.stop_probability": 1.0,
    "planner.stall_steps": 1000,
}
"""It wanders until it is stopped."""


def save_stand_ins(folder):
    """Returns the settings that choose them."""
    torch.manual_seed(0)
    vision_layers = LAYERS | {"image_size": 64, "patch_size": 16}
    siglip = transformers.SiglipModel(
        transformers.SiglipConfig(text_config=TEXT_LAYERS, vision_config=vision_layers)
    )
    for weight in siglip.text_model.encoder.parameters():
        torch.nn.init.normal_(weight)  # With the usual small ones, all texts would be alike.
    llama = transformers.LlamaModel(transformers.LlamaConfig(**TEXT_LAYERS))
    checkpoint = folder / "policy.safetensors"
    settings = POLICY | {
        "perception.image_text_model": _saved(siglip, folder / "siglip"),
        "perception.language_model": _saved(llama, folder / "llama"),
        "planner.checkpoint": str(checkpoint),
    }
    config = load_config(overrides=[f"{key}={value}" for key, value in settings.items()])
    save_policy(Policy(config, LAYERS["hidden_size"]), config, checkpoint)
    return settings


def _saved(model, folder):
    letters = Tokenizer(models.BPE(LETTERS, []))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=letters, pad_token="<pad>")
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)
