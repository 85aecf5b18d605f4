"""Fetch pretrained models, and say in one line when one cannot be had."""

from pathlib import Path

import transformers
from huggingface_hub import snapshot_download, try_to_load_from_cache

from seqwalker.errors import InputError, cause

MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.txt"]


def model_folder(name: str) -> str:
    """A local folder as it is, or a Hugging Face model, downloaded once with a progress bar."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    if Path(name).is_dir():
        return name
    try:
        # A model that is already here must start without the network.
        weights = try_to_load_from_cache(name, "model.safetensors")
        return snapshot_download(
            name,
            allow_patterns=MODEL_FILES,
            ignore_patterns="*/*",
            local_files_only=isinstance(weights, str),
        )
    except Exception as error:  # The hub's and its HTTP client's errors share no base class.
        raise InputError(f"model {name} cannot be downloaded: {cause(error)}") from error
