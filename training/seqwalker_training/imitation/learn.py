"""The losses, and gradient steps on recorded sequences."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.planning.policy import Policy
from seqwalker_training.generation.wordings import names
from seqwalker_training.imitation.recording import Recording

BUCKET = 96
"""Sequences are sorted by length in groups of this many, to spare the GRUs their padding."""
MAX_GRADIENT_NORM = 2.0


def batches(recordings: Sequence[Recording], frames: int, rng: Random) -> Iterator[list[Recording]]:
    """Endless batches, of at least this many frames each."""
    batch: list[Recording] = []
    while True:
        ready = []
        for recording in sorted(rng.choices(recordings, k=BUCKET), key=len, reverse=True):
            batch.append(recording)
            if sum(map(len, batch)) >= frames:
                ready.append(batch)
                batch = []
        yield from rng.sample(ready, len(ready))


class Learner:
    def __init__(self, policy: Policy, config: Config, tokens: dict[str, Array]) -> None:
        self.policy = policy
        self._config = config.training
        self._tokens = list(tokens.values())
        self._named = torch.tensor(
            [[names(text, label) for label in config.map.labels] for text in tokens]
        ).float()
        matrices = [parameter for parameter in policy.parameters() if parameter.ndim > 1]
        vectors = [parameter for parameter in policy.parameters() if parameter.ndim <= 1]
        groups: list[dict[str, Any]] = [
            {"params": matrices},
            {"params": vectors, "weight_decay": 0},
        ]
        self.optimiser = torch.optim.AdamW(
            groups,
            weight_decay=self._config.weight_decay,
            fused=True,
        )

    def step(self, batch: Sequence[Recording], share_done: float) -> dict[str, float]:
        """One update. The rate warms up, holds, and falls to zero over the run's last 40%."""
        factor = min(0.01 + share_done / 0.01, 1, (1 - share_done) / 0.4)
        for group in self.optimiser.param_groups:
            group["lr"] = self._config.learning_rate * factor
        losses = self.losses(batch)
        self.optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        torch.nn.utils.clip_grad_norm_(self.policy.parameters(), MAX_GRADIENT_NORM)
        self.optimiser.step()
        return {name: loss.item() for name, loss in losses.items()}

    def losses(self, batch: Sequence[Recording]) -> dict[str, Tensor]:
        config, device, steps = self._config, self.policy.device, Recording.join(batch)

        def tensor(array: Array) -> Tensor:
            return torch.from_numpy(array).to(device)

        used, text = np.unique(steps.text, return_inverse=True)
        texts = [tensor(self._tokens[index]) for index in used]
        lengths = [len(recording) for recording in batch]
        predicted = self.policy(
            tensor(steps.crops), tensor(steps.cues), texts, tensor(text), lengths
        )

        changes = np.concatenate([np.diff(r.action, prepend=-1) != 0 for r in batch])
        weights = tensor(np.where(changes, config.inflection_weight, 1)).float()
        errors = functional.cross_entropy(predicted.logits, tensor(steps.action), reduction="none")
        progress = functional.mse_loss(predicted.progress, tensor(steps.progress).float())
        target = functional.smooth_l1_loss(predicted.target, tensor(steps.target).float(), beta=0.5)
        named = self._named[used].to(device)
        naming = (
            functional.binary_cross_entropy_with_logits(predicted.named, named) * named.shape[1]
        )
        return {
            "action": (errors * weights).sum() / weights.sum(),
            "progress": config.progress_weight * progress,
            "target": config.target_weight * target,
            "naming": config.naming_weight * naming,
        }
