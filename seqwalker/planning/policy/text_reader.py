"""The policy's text branch, which runs once for each text and not at each step."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

WIDTH = 128


class TextFeatures(NamedTuple):
    """The policy's features of a batch of texts. Each tensor has one row a text."""

    words: Tensor
    """Tokens x `WIDTH`, padded."""
    mask: Tensor
    """Which tokens are real."""
    named: Tensor
    """For each label but 0, the logit that the text names it."""
    palette: Tensor
    """For each label but 0, what to write in the map's named channels."""


class TokenProjection(nn.Sequential):
    """Brings a language model's token vectors down to a policy's own width."""

    def __init__(self, token_width: int, width: int, dropout: float) -> None:
        super().__init__(
            # A few of a language model's dimensions dwarf the rest.
            nn.BatchNorm1d(token_width, affine=False, momentum=0.02),
            nn.Dropout(dropout),
            nn.Linear(token_width, 2 * width),
            nn.GELU(),
            nn.Linear(2 * width, width),
            nn.LayerNorm(width),
        )

    def padded(self, texts: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Texts x tokens x width, and which tokens are real."""
        lengths = [len(tokens) for tokens in texts]
        projected = self(torch.cat([tokens.float() for tokens in texts])).split(lengths)
        words = nn.utils.rnn.pad_sequence(projected, batch_first=True)
        return words, sequence_mask(lengths, words.device)


class TextReader(nn.Module):
    """Projects a text's token vectors, and predicts which map labels it names and in what role.

    So the map encoder learns "the thing to stop at" once, not once for each kind of furniture.
    """

    def __init__(self, token_width: int, labels: int, named_channels: int) -> None:
        super().__init__()
        self.project = TokenProjection(token_width, WIDTH, dropout=0.15)
        self.names = nn.Linear(WIDTH, labels)
        nn.init.constant_(self.names.bias, -4.0)  # Most texts leave most labels out.
        self.roles = nn.Parameter(torch.randn(WIDTH, named_channels) / WIDTH**0.5)
        self.unnamed = nn.Parameter(0.1 * torch.randn(labels, named_channels))

    def forward(self, texts: Sequence[Tensor]) -> TextFeatures:
        words, mask = self.project.padded(texts)
        naming = self.names(words).masked_fill(~mask[..., None], -torch.inf)
        named = naming.amax(dim=1)
        roles = naming.softmax(dim=1).transpose(1, 2) @ words @ self.roles
        palette = self.unnamed + named.sigmoid()[..., None] * (1 + roles)
        return TextFeatures(words, mask, named, palette)


def sequence_mask(lengths: Sequence[int], device: torch.device) -> Tensor:
    """Which places of a padded batch are real."""
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]
