"""The imitation loss, and gradient steps on it in one process or in several at once."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.parallel import DistributedDataParallel

from seqwalker.config import Config
from seqwalker.config.training import TrainingConfig
from seqwalker.errors import InputError
from seqwalker.geometry import Array
from seqwalker.models.precision import native_dtype
from seqwalker.planning.policy.heatmap import cell_centres
from seqwalker.planning.policy.network import Prediction
from seqwalker_training.generation.wordings import names
from seqwalker_training.imitation.replay_buffer import Recording
from seqwalker_training.imitation.student import Student
from seqwalker_training.imitation.sync_batch_norm import all_reduce, convert_batch_norms
from seqwalker_training.processes import ProcessGroup

MAX_GRADIENT_NORM = 2.0
WARM_UP_SHARE = 0.01
COOL_DOWN_SHARE = 0.4
LORA_RATE_FACTOR = 10
"""Adapters start at zero and are few, so they take this many times the whole model's rate."""
TARGET_SLACK_M = 0.5
"""An error in the target costs its square up to here, and then its size."""
WAYPOINT_SIGMA_M = 0.3


class Learner:
    """The student's optimiser, which makes one data-parallel update from each batch."""

    def __init__(self, student: Student, config: Config, processes: ProcessGroup) -> None:
        self.student = student
        self._config, self._count = config, processes.count
        self._dtype = native_dtype(config.training.precision, config.device)
        self._model: nn.Module = student
        convert_batch_norms(student.policy)
        if processes.count > 1:
            # A 1 x 1 kernel's gradient has the same layout either way, whatever its strides say.
            warnings.filterwarnings("ignore", "Grad strides do not match bucket view strides")
            palette_unused = not config.policy.named_channels
            self._model = DistributedDataParallel(student, find_unused_parameters=palette_unused)
        self.optimiser = torch.optim.AdamW(_groups(student, config.training), fused=True)

    def step(self, batch: Sequence[Recording], share_done: float) -> dict[str, float]:
        """One update, of which `batch` is this process's part. Returns the whole batch's losses."""
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak_lr"] * schedule(share_done)
        terms = self.backward(batch)
        if not nn.utils.clip_grad_norm_(self.student.parameters(), MAX_GRADIENT_NORM).isfinite():
            raise InputError("training diverged: start again with a lower training.learning_rate")
        self.optimiser.step()
        return terms

    def backward(self, batch: Sequence[Recording]) -> dict[str, float]:
        """Leave the whole batch's gradients in every process."""
        self._model.train()
        self.optimiser.zero_grad()
        with torch.autocast(self._config.device, torch.bfloat16, self._dtype is torch.bfloat16):
            predicted, texts = self._model(batch)
        if isinstance(predicted, Prediction):
            terms = losses(predicted, texts, batch, self._config)
        else:
            terms = {"waypoint": waypoint_loss(predicted, batch, self._config)}
        parts = torch.stack(list(terms.values()))
        # The processes' gradients are averaged, but their parts are meant to add up.
        torch.autograd.backward(parts.sum() * self._count)
        return dict(zip(terms, all_reduce(parts.detach()).tolist(), strict=True))


def schedule(share_done: float) -> float:
    """The learning rate over its peak: it warms up, holds, and falls to zero."""
    return min(0.01 + share_done / WARM_UP_SHARE, 1, (1 - share_done) / COOL_DOWN_SHARE)


def _groups(student: Student, recipe: TrainingConfig) -> list[dict[str, Any]]:
    """The optimiser's parameter groups. Only matrices have weight decay."""
    language_rate = recipe.language_learning_rate
    if recipe.language_model == "lora":
        language_rate *= LORA_RATE_FACTOR
    groups: list[dict[str, Any]] = []
    for part, rate in ((student.policy, recipe.learning_rate), (student.language, language_rate)):
        learning = [one for one in part.parameters() if one.requires_grad]
        matrices = [one for one in learning if one.ndim > 1]
        vectors = [one for one in learning if one.ndim <= 1]
        groups.append({"params": matrices, "peak_lr": rate, "weight_decay": recipe.weight_decay})
        groups.append({"params": vectors, "peak_lr": rate, "weight_decay": 0})
    return groups


def losses(
    predicted: Prediction, texts: Sequence[str], batch: Sequence[Recording], config: Config
) -> dict[str, Tensor]:
    """The action, progress monitor, phrase target and label naming terms of the loss.

    Each is this process's part: over all processes, the parts add up to a mean.
    """
    recipe, device = config.training, predicted.logits.device

    def column(parts: Sequence[Array]) -> Tensor:
        return torch.tensor(np.concatenate(parts), dtype=torch.float32, device=device)

    changes = column([np.diff(one.action, prepend=-1) != 0 for one in batch])
    weights = 1 + (recipe.inflection_weight - 1) * changes
    actions = column([one.action for one in batch]).long()
    named = column([np.array([[names(t, label) for label in config.map.labels] for t in texts])])

    action = functional.cross_entropy(predicted.logits.float(), actions, reduction="none")
    progress = (predicted.progress.float() - column([one.progress for one in batch])).square()
    target = functional.smooth_l1_loss(
        predicted.target.float(),
        column([one.target for one in batch]),
        reduction="none",
        beta=TARGET_SLACK_M,
    ).mean(dim=1)
    naming = functional.binary_cross_entropy_with_logits(
        predicted.named.float(), named, reduction="sum"
    )
    counts = weights.new_tensor([len(actions), len(texts)])
    all_weight, all_frames, all_texts = all_reduce(torch.cat([weights.sum()[None], counts]))
    return {
        "action": (action * weights).sum() / all_weight,
        "progress": recipe.progress_weight * progress.sum() / all_frames,
        "target": recipe.target_weight * target.sum() / all_frames,
        "naming": recipe.naming_weight * naming / all_texts,
    }


def waypoint_loss(logits: Tensor, batch: Sequence[Recording], config: Config) -> Tensor:
    """Cross-entropy with a Gaussian round each leg's end, or round the crop's edge toward it."""
    centres = logits.new_tensor(cell_centres(config.map), dtype=torch.float32).flatten(0, 1)
    ends = centres.new_tensor(np.concatenate([one.target for one in batch]))
    ends *= (centres.max() / ends.norm(dim=1, keepdim=True)).clip(max=1)
    wanted = (-0.5 * (torch.cdist(ends, centres) / WAYPOINT_SIGMA_M) ** 2).softmax(dim=1)
    own = functional.cross_entropy(logits.float().flatten(1), wanted, reduction="sum")
    return own / all_reduce(ends.new_tensor(len(ends)))
