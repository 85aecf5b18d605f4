"""Fetch pretrained models, and say in one line when one cannot be had."""

from pathlib import Path

import transformers
from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import enable_progress_bars

from seqwalker.config import PerceptionConfig
from seqwalker.errors import InputError, cause, one_line_errors

MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja"]


def is_downloaded(name: str) -> bool:
    """Whether a model can start without the network. Its weights are the last file to arrive."""
    return isinstance(try_to_load_from_cache(name, "model.safetensors"), str)


def model_folder(name: str) -> str:
    """A local folder as it is, or a Hugging Face model, downloaded once with a progress bar."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    enable_progress_bars()  # The line above hides the bars for downloads too.
    if Path(name).is_dir():
        return name
    try:
        return snapshot_download(
            name,
            allow_patterns=MODEL_FILES,
            ignore_patterns="*/*",
            local_files_only=is_downloaded(name),
        )
    except Exception as error:  # The hub's and its HTTP client's errors share no base class.
        raise InputError(f"model {name} cannot be downloaded: {cause(error)}") from error


if __name__ == "__main__":
    with one_line_errors():
        model_folder(PerceptionConfig().image_text_model)
        model_folder(PerceptionConfig().language_model)
