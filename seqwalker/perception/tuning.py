"""Give a model the fastest linear layers that this machine has for a precision."""

import torch
from torch import nn

from seqwalker.errors import InputError
from seqwalker.perception.packed import PackedLinear
from seqwalker.perception.quantised import QuantisedLinear


def float_dtype(dtype: torch.dtype) -> torch.dtype:
    """Of all that is not a linear layer's product."""
    return dtype if dtype.is_floating_point else torch.float32


def tune_linears(module: nn.Module, dtype: torch.dtype, device: str) -> None:
    """Replace them, if oneDNN can run here. The module can no longer learn, or be moved."""
    on_x86 = device == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if dtype is torch.int8 and not on_x86:
        raise InputError("perception.precision: int8 runs only on an x86 CPU")
    if not on_x86 or (dtype is torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        return
    kind = QuantisedLinear if dtype is torch.int8 else PackedLinear
    for name, layer in list(module.named_modules()):
        if isinstance(layer, nn.Linear):
            module.set_submodule(name, kind(layer))
