"""Save the policy's network to a checkpoint, and load it from one."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from safetensors.torch import save_file

from seqwalker.config import Config
from seqwalker.config.stored import require_same
from seqwalker.errors import InputError
from seqwalker.models.checkpoint import LANGUAGE, Tuning, checkpoint_name, identity, open_checkpoint
from seqwalker.planning.policy.network import RecurrentPolicy
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.storage import replacing

Network = TypeVar("Network", bound=RecurrentPolicy | WaypointPolicy)
MAX_TOKEN_WIDTH = 32_768
"""Wider than any language model. The network is built to this width before a weight is read."""


def save_policy(
    policy: RecurrentPolicy | WaypointPolicy,
    config: Config,
    path: Path,
    tuning: Tuning | None = None,
) -> None:
    header = {
        **identity(config),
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


def load_policy(config: Config, network: Callable[[Config, int], Network]) -> Network:
    """The config's checkpoint, ready to run. One that does not fit the config is refused."""
    with open_checkpoint(config) as (header, file):
        require_same(checkpoint_name(config), header, identity(config))
        if (width := header["token_width"]) not in range(1, MAX_TOKEN_WIDTH + 1):
            raise InputError(
                f"{checkpoint_name(config)} has token_width={width}, not 1 to {MAX_TOKEN_WIDTH}"
            )
        policy = network(config, width)
        keys = (key for key in file.offset_keys() if not key.startswith(LANGUAGE))
        policy.load_state_dict({key: file.get_tensor(key) for key in keys})
    policy.to(config.device).eval()
    return policy
