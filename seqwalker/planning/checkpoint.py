"""A policy on disk: one safetensors file that records what it was trained with."""

import json
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from seqwalker.config import Config
from seqwalker.errors import InputError, cause
from seqwalker.planning.policy import Policy
from seqwalker.storage import replacing, require_same

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "weights" / "policy.safetensors"
BINDING = (
    *("perception.language_model", "map.labels", "map.cell_m", "map.crop_"),
    *("robot.forward_m", "robot.turn_deg", "policy."),
)
"""How the names begin of the settings that weights cannot outlive a change of."""


def save_policy(policy: Policy, config: Config, path: Path) -> None:
    header = {
        **_identity(config),
        "token_width": policy.token_width,
        "trained_with": config.model_dump(mode="json", exclude={"planner": {"checkpoint"}}),
    }
    weights = {name: tensor.contiguous() for name, tensor in policy.state_dict().items()}
    with replacing(path) as scratch:
        save_file(weights, scratch, {"seqwalker": json.dumps(header)})


def load_policy(config: Config) -> Policy:
    """The config's checkpoint, ready to run. One that does not fit the config is refused."""
    path = config.planner.checkpoint or SHIPPED
    name = f"checkpoint {path}" if config.planner.checkpoint else "the shipped checkpoint"
    try:
        with safe_open(path, "torch") as file:
            header = json.loads((file.metadata() or {})["seqwalker"])
            require_same(name, header, _identity(config))
            policy = Policy(config, header["token_width"])
            policy.load_state_dict({key: file.get_tensor(key) for key in file.offset_keys()})
    except (OSError, SafetensorError, KeyError, json.JSONDecodeError, RuntimeError) as error:
        raise InputError(f"{name} cannot be read as a SeqWalker policy: {cause(error)}") from error
    return policy.to(config.device).eval()


def _identity(config: Config) -> dict[str, object]:
    return {"format": FORMAT} | {k: v for k, v in config.flat().items() if k.startswith(BINDING)}
