"""The checkpoint format: one safetensors file, whose header says what it was trained with."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from seqwalker.config import Config
from seqwalker.config.stored import CHECKPOINT, recorded, require_same
from seqwalker.errors import refusing
from seqwalker.limits import CHECKPOINT_BYTES, require_file_size
from seqwalker.storage import DAMAGED, open_tensors

FORMAT = 1
WEIGHTS = Path(__file__).parents[1] / "weights"
LANGUAGE = "language_model."
"""The prefix of the names of the language model's tensors."""


class Tuning(NamedTuple):
    """The fine-tuned weights of a language model that was trained along with the policy."""

    weights: Mapping[str, Any]
    """Torch's tensors. This module loads without torch, for the nodes that have no model."""
    lora_rank: int | None
    """None if the weights are the whole model's."""


def load_tuning(config: Config) -> Tuning | None:
    """The checkpoint's fine-tuned language model; None if it was trained on a frozen one."""
    with open_checkpoint(config) as (header, file):
        if "tuning" not in header:
            return None
        require_same(checkpoint_name(config), header, identity(config))
        keys = (key for key in file.offset_keys() if key.startswith(LANGUAGE))
        weights = {key.removeprefix(LANGUAGE): file.get_tensor(key) for key in keys}
        return Tuning(weights, header["tuning"]["lora_rank"])


@contextmanager
def open_checkpoint(config: Config) -> Iterator[tuple[dict[str, Any], Any]]:
    path = checkpoint_path(config)
    problem = f"{checkpoint_name(config)} cannot be read as a SeqWalker policy"
    with refusing(problem, *DAMAGED, RuntimeError):
        require_file_size(path, CHECKPOINT_BYTES, "checkpoint")
        with open_tensors(path, "torch") as opened:
            yield opened


def checkpoint_path(config: Config) -> Path:
    return config.planner.checkpoint or WEIGHTS / f"policy_{config.policy.reads}.safetensors"


def checkpoint_name(config: Config) -> str:
    path = config.planner.checkpoint
    return f"checkpoint {path}" if path else "the shipped checkpoint"


def identity(config: Config) -> dict[str, object]:
    """The header entries that a checkpoint must share with a config to load under it."""
    return {"format": FORMAT} | recorded(config, CHECKPOINT)
