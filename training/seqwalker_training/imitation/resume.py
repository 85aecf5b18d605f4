"""All that an interrupted training run needs in order to go on, in one file."""

import json
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from seqwalker.errors import InputError, cause
from seqwalker.storage import replacing, require_same
from seqwalker_training.imitation.learn import Learner


def save_state(learner: Learner, rounds_done: int, run: dict[str, object], path: Path) -> None:
    tensors = {f"policy/{key}": value for key, value in learner.policy.state_dict().items()}
    for index, state in learner.optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{key}": value for key, value in state.items()}
    header = json.dumps({**run, "rounds_done": rounds_done})
    with replacing(path) as scratch:
        save_file({k: v.contiguous() for k, v in tensors.items()}, scratch, {"seqwalker": header})


def load_state(learner: Learner, run: dict[str, object], path: Path) -> int:
    """Restore the learner, and return how many rounds are done. `run` must be as it was."""
    if not path.exists():
        return 0
    try:
        with safe_open(path, "torch") as file:
            header = json.loads(file.metadata()["seqwalker"])
            tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
    except SafetensorError as error:
        raise InputError(f"the run in {path.parent} cannot be resumed: {cause(error)}") from error
    require_same(f"the run in {path.parent}", header, run)
    weights, optimiser = {}, learner.optimiser.state_dict()
    for name, tensor in tensors.items():
        owner, key = name.split("/")
        if owner == "policy":
            weights[key] = tensor
        else:
            optimiser["state"].setdefault(int(owner), {})[key] = tensor
    learner.policy.load_state_dict(weights)
    learner.optimiser.load_state_dict(optimiser)
    return int(header["rounds_done"])
