"""Batch norm and sums across all processes, so that splitting a batch changes nothing."""

from typing import Any

import torch
from torch import Tensor, distributed, nn


def all_reduce(own: Tensor) -> Tensor:
    """The sum of every process's tensor."""
    if not distributed.is_initialized():
        return own
    total = own.clone(memory_format=torch.contiguous_format)
    distributed.all_reduce(total)
    return total


def convert_batch_norms(module: nn.Module) -> None:
    """Replace each batch norm in a module with a `SyncBatchNorm`."""
    for name, child in module.named_children():
        if isinstance(child, nn.BatchNorm1d | nn.BatchNorm2d):
            module.register_module(name, SyncBatchNorm(child))
        else:
            convert_batch_norms(child)


class SyncBatchNorm(nn.modules.batchnorm._BatchNorm):
    """Batch norm whose statistics span all processes. It keeps a plain layer's weights and names.

    Torch's own trains only on GPUs. One process needs this too: on maps, which are mostly blank,
    rounding in the plain layer's sums puts the gradients out by a few percent.
    """

    running_mean: Tensor
    running_var: Tensor
    num_batches_tracked: Tensor
    momentum: float

    def __init__(self, plain: nn.BatchNorm1d | nn.BatchNorm2d) -> None:
        super().__init__(plain.num_features, plain.eps, plain.momentum, plain.affine)
        self.load_state_dict(plain.state_dict(keep_vars=True), assign=True)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            running = self.running_mean, self.running_var
            return nn.functional.batch_norm(x, *running, self.weight, self.bias, eps=self.eps)
        rows = x.movedim(1, -1)
        ones = self.running_var.new_ones(self.num_features)
        weight, bias = (self.weight, self.bias) if self.affine else (ones, 0 * ones)
        flat = rows.reshape(-1, self.num_features).to(ones.dtype)
        normal, mean, variance = _Normalise.apply(flat, weight, bias, self.eps)
        with torch.no_grad():
            self.running_mean.lerp_(mean, self.momentum)
            self.running_var.lerp_(variance, self.momentum)
            self.num_batches_tracked += 1
        normalised: Tensor = normal.view(rows.shape).movedim(-1, 1).to(x.dtype)
        return normalised


class _Normalise(torch.autograd.Function):
    """Batch norm of rows x channels, with a gradient that takes fewer passes than autograd's."""

    @staticmethod
    def forward(
        saved: Any, x: Tensor, weight: Tensor, bias: Tensor, eps: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Also returns the mean and the unbiased variance."""
        sums, count = all_reduce(torch.stack([x.sum(0), torch.full_like(weight, len(x))]))
        # In two passes, since a language model's means can dwarf its variances.
        centred = x - (mean := sums / count)
        variance = all_reduce(centred.square().sum(0)) / count
        scale, unbiased = torch.rsqrt(variance + eps), variance * count / (count - 1)
        saved.save_for_backward(centred, scale, weight, count)
        saved.mark_non_differentiable(mean, unbiased)
        return bias.addcmul(centred, scale * weight), mean, unbiased

    @staticmethod
    def backward(saved: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        centred, scale, weight, count = saved.saved_tensors
        own = torch.stack([gradient.sum(0), (gradient * centred).sum(0) * scale])
        of_x = None
        if saved.needs_input_grad[0]:
            shift, stretch = -all_reduce(own) / count * scale * weight
            of_x = shift.addcmul(gradient, scale * weight).addcmul_(centred, stretch * scale)
        return of_x, own[1], own[0], None
