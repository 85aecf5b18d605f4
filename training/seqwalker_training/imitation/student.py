"""The student of imitation learning, and the weights that it starts from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.models.checkpoint import Tuning, load_tuning
from seqwalker.models.instruction_encoder import InstructionEncoder
from seqwalker.planning.policy.checkpoint import load_policy, save_policy
from seqwalker.planning.policy.network import Policy, Prediction
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker_training.imitation.replay_buffer import Recording
from seqwalker_training.imitation.text_cache import TextCache
from seqwalker_training.recurrent.network import CmaPolicy


def _network(config: Config) -> type[WaypointPolicy | Policy | CmaPolicy]:
    if config.policy.reads == "tasks":
        return WaypointPolicy
    return Policy if config.policy.reads_map else CmaPolicy


class Student(nn.Module):
    """The policy together with its language model, which is trained too unless it is frozen."""

    def __init__(
        self, config: Config, language: TextCache | InstructionEncoder, token_width: int
    ) -> None:
        super().__init__()
        self.config = config
        self.language = language
        self.policy = _network(config)(config, token_width).to(config.device)

    def forward(self, batch: Sequence[Recording]) -> tuple[Prediction | Tensor, list[str]]:
        """The prediction or the waypoint logits, and a text for each row of the former's `named`.

        A text that two recordings share is read twice, as it is when two processes have them.
        """
        texts: list[str] = []
        rows = []
        for recording in batch:
            own, row = np.unique(recording.text, return_inverse=True)
            rows.append(len(texts) + row)
            texts += own.tolist()
        crops, cues, text = (
            torch.from_numpy(np.concatenate(column)).to(self.policy.device)
            for column in ([one.crops for one in batch], [one.cues for one in batch], rows)
        )
        tokens = [vectors.to(self.policy.device) for vectors in self.language(texts)]
        if isinstance(self.policy, WaypointPolicy):
            return self.policy(crops, cues, tokens, text), texts
        states = [one.carried[0] for one in batch if one.carried is not None]
        state = torch.from_numpy(np.stack(states)).to(self.policy.device) if states else None
        return self.policy(crops, cues, tokens, text, [len(one) for one in batch], state), texts

    def learned(self) -> dict[str, Tensor]:
        """The state, less the weights that LoRA leaves as they were."""
        frozen = {name for name, one in self.named_parameters() if not one.requires_grad}
        return {name: one for name, one in self.state_dict().items() if name not in frozen}

    def save_checkpoint(self, path: Path) -> None:
        recipe, tuning = self.config.training, None
        if isinstance(self.language, InstructionEncoder):
            rank = recipe.lora_rank if recipe.language_model == "lora" else None
            tuning = Tuning(self.language.learnable(), rank)
        save_policy(self.policy, self.config, path, tuning)


class InitialWeights(NamedTuple):
    """A checkpoint's policy, and any fine-tuned language model, to start training from."""

    policy: dict[str, Tensor]
    tuning: Tuning | None

    @classmethod
    def read(cls, config: Config) -> Self | None:
        """None for random weights. A fine-tuned language model must go on training the same way."""
        recipe = config.training
        if recipe.start_from is None:
            return None
        checkpoint = None if recipe.start_from == "shipped" else recipe.start_from
        source = config.changed("planner", checkpoint=checkpoint)
        if tuning := load_tuning(source):
            wanted: dict[str, object] = {"language_model": "lora" if tuning.lora_rank else "full"}
            wanted["lora_rank"] = tuning.lora_rank or recipe.lora_rank
            for name, value in wanted.items():
                if getattr(recipe, name) != value:
                    raise InputError(
                        f"to go on from {recipe.start_from}, set training.{name}={value}"
                    )
        return cls(load_policy(source, _network(config)).state_dict(), tuning)

    def load_into(self, student: Student) -> None:
        student.policy.load_state_dict(self.policy)
        if self.tuning and isinstance(student.language, InstructionEncoder):
            student.language.load_learnable(self.tuning.weights)
