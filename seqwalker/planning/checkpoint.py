"""A policy on disk: one safetensors file that records what it was trained with."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from seqwalker.config import Config
from seqwalker.errors import InputError, cause
from seqwalker.limits import CHECKPOINT_BYTES, require_file_size
from seqwalker.planning.policy import Policy
from seqwalker.storage import read_header, replacing, require_same

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "weights" / "policy.safetensors"
BINDING = (
    *("perception.language_model", "map.labels", "map.cell_m", "map.crop_"),
    *("robot.forward_m", "robot.turn_deg", "policy."),
)
"""How the names begin of the settings that weights cannot outlive a change of."""
LANGUAGE = "language_model."
"""How the names begin of the tensors that are the language model's."""
MAX_TOKEN_WIDTH = 32_768
"""Wider than any language model. The network is built to this width before a weight is read."""


class Tuning(NamedTuple):
    """What a language model learned along with the policy."""

    weights: Mapping[str, Tensor]
    lora_rank: int | None
    """None if the weights are the whole model's."""


def save_policy(policy: Policy, config: Config, path: Path, tuning: Tuning | None = None) -> None:
    header = {
        **_identity(config),
        "token_width": policy.token_width,
        "trained_with": config.model_dump(mode="json", exclude={"planner": {"checkpoint"}}),
    }
    weights = policy.state_dict()
    if tuning:
        header["tuning"] = {"lora_rank": tuning.lora_rank}
        weights |= {LANGUAGE + name: tensor for name, tensor in tuning.weights.items()}
    packed = {name: tensor.contiguous() for name, tensor in weights.items()}
    with replacing(path) as scratch:
        save_file(packed, scratch, {"seqwalker": json.dumps(header)})


def load_policy(config: Config) -> Policy:
    """The config's checkpoint, ready to run. One that does not fit the config is refused."""
    with _opened(config) as (header, file):
        require_same(_name(config), header, _identity(config))
        if (width := header["token_width"]) not in range(1, MAX_TOKEN_WIDTH + 1):
            raise InputError(f"{_name(config)} has token_width={width}, not 1 to {MAX_TOKEN_WIDTH}")
        policy = Policy(config, width)
        keys = (key for key in file.offset_keys() if not key.startswith(LANGUAGE))
        policy.load_state_dict({key: file.get_tensor(key) for key in keys})
    return policy.to(config.device).eval()


def load_tuning(config: Config) -> Tuning | None:
    """None if the config's checkpoint was trained on a frozen language model."""
    with _opened(config) as (header, file):
        if "tuning" not in header:
            return None
        require_same(_name(config), header, _identity(config))
        keys = (key for key in file.offset_keys() if key.startswith(LANGUAGE))
        weights = {key.removeprefix(LANGUAGE): file.get_tensor(key) for key in keys}
        return Tuning(weights, header["tuning"]["lora_rank"])


@contextmanager
def _opened(config: Config) -> Iterator[tuple[dict[str, Any], Any]]:
    path = config.planner.checkpoint or SHIPPED
    try:
        require_file_size(path, CHECKPOINT_BYTES, "checkpoint")
        with safe_open(path, "torch") as file:
            yield read_header(file), file
    except (OSError, SafetensorError, KeyError, ValidationError, RuntimeError) as error:
        problem = f"cannot be read as a SeqWalker policy: {cause(error)}"
        raise InputError(f"{_name(config)} {problem}") from error


def _name(config: Config) -> str:
    path = config.planner.checkpoint
    return f"checkpoint {path}" if path else "the shipped checkpoint"


def _identity(config: Config) -> dict[str, object]:
    return {"format": FORMAT} | {k: v for k, v in config.flat().items() if k.startswith(BINDING)}
