"""Linear layers for inference on x86 CPUs, with their weights laid out once for oneDNN.

A plain layer lays them out again at every call in bfloat16, and in float32 goes through MKL, which
takes a slow path on AMD's processors.
"""

import torch
from torch import Tensor, nn

ROWS = 196
"""What the layout is chosen for: an image's patches. Any number of rows works."""


class PackedLinear(nn.Module):
    def __init__(self, plain: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(plain.weight.detach(), ROWS)
        self._bias = None if plain.bias is None else plain.bias.detach()
        self._then = "none", ""

    def absorb_tanh_gelu(self) -> None:
        """Apply the activation too, while the result is still in the registers."""
        self._then = "gelu", "tanh"

    def forward(self, x: Tensor) -> Tensor:
        name, variant = self._then
        y: Tensor = torch.ops.mkldnn._linear_pointwise(
            x, self._weight, self._bias, name, [], variant
        )
        return y


def pack_linears(module: nn.Module) -> None:
    """Replace each that oneDNN can run here. The module can no longer learn, or be moved."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return
    dtypes = [torch.float32, *[torch.bfloat16] * torch.ops.mkldnn._is_mkldnn_bf16_supported()]
    for name, layer in list(module.named_modules()):
        if type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype in dtypes:
            module.set_submodule(name, PackedLinear(layer))
