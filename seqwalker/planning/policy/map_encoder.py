"""The map encoder of equation 1: four blocks, each of which halves the crop's side."""

import torch
from torch import Tensor, nn

from seqwalker.config.policy import PolicyConfig
from seqwalker.mapping.scene_map import FREE, OCCUPIED


class ContextualAttention(nn.Module):
    """The Contextual Transformer block (Li et al. 2021).

    Each cell's key is made from its neighbours. Key and cell together weigh the neighbours' values.
    """

    HEADS = 4

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.key = _convolution(channels, channels, 3, groups=self.HEADS)
        self.value = nn.Conv2d(channels, channels, 1)
        self.weights = nn.Sequential(
            _convolution(2 * channels, channels // 2, 1),
            nn.Conv2d(channels // 2, 9 * self.HEADS, 1),
        )

    def forward(self, x: Tensor) -> Tensor:
        count, _, rows, columns = x.shape
        key: Tensor = self.key(x)
        weights = self.weights(torch.cat([key, x], dim=1))
        weights = weights.reshape(count, self.HEADS, 1, 9, rows, columns).softmax(dim=3)
        values = nn.functional.unfold(self.value(x), 3, padding=1)
        values = values.view(count, self.HEADS, -1, 9, rows, columns)
        attended: Tensor = (weights * values).sum(dim=3)
        return x + key + attended.flatten(1, 2)


class MapEncoder(nn.Module):
    """A convolutional encoder of the egocentric crops of the occupancy and semantic maps.

    One-hot labels go in with the occupancy, as in the paper. Named channels, which mark the labels
    that the text names, instead join after the first block, at half the resolution: gradients flow
    back into them, which at full resolution would cost more than all the rest of the network.
    """

    def __init__(self, config: PolicyConfig, crops: int, labels: int) -> None:
        super().__init__()
        self._labels = labels
        inputs = [crops if config.named_channels else crops * (2 + labels), *config.channels[:-1]]
        inputs[1] += crops * config.named_channels
        pooling = config.downsample == "pool"
        blocks = []
        for n, (before, after) in enumerate(zip(inputs, config.channels, strict=True)):
            blocks.append(_convolution(before, after, config.kernel, stride=1 if pooling else 2))
            if pooling:
                blocks[-1].append(nn.AvgPool2d(2))
            if n >= len(config.channels) - config.attention_blocks:
                blocks[-1].append(ContextualAttention(after))
        self.first, self.rest = blocks[0], nn.Sequential(*blocks[1:])

    def forward(self, crops: Tensor, palettes: Tensor) -> Tensor:
        """Takes a batch of `LocalMap.crops`, with a `TextFeatures.palette` for each."""
        occupancy, labels = crops.permute(2, 0, 3, 4, 1)  # CPUs run channels-last fastest.
        image = (occupancy == OCCUPIED).float() - 0.5 * (occupancy == FREE).float()
        if palettes.shape[-1]:
            features = self.first(image.contiguous().permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
            features = torch.cat([features, _paint(labels, palettes)], dim=3).permute(0, 3, 1, 2)
        else:
            features = self.first(_with_one_hot(image, labels, self._labels).permute(0, 3, 1, 2))
        encoded: Tensor = self.rest(features)
        return encoded


def _with_one_hot(image: Tensor, labels: Tensor, last_label: int) -> Tensor:
    """Each crop's image, then each one's labels. `one_hot` and `cat` cost more than the network."""
    crops = image.shape[3]
    channels = image.new_zeros(*image.shape[:3], crops * (last_label + 2))
    channels[..., :crops] = image
    firsts = crops + torch.arange(crops, device=image.device) * (last_label + 1)
    return channels.scatter_(3, labels + firsts, 1)


def _paint(labels: Tensor, palettes: Tensor) -> Tensor:
    """Give each cell its label's palette vector, at half the resolution. Few cells have a label."""
    rows = torch.maximum(labels[:, ::2], labels[:, 1::2])
    halved = torch.maximum(rows[:, :, ::2], rows[:, :, 1::2]).contiguous()
    place = halved.view(-1).nonzero()[:, 0]
    entry = place // halved[0].numel() * palettes.shape[1] + halved.view(-1)[place] - 1
    colours = palettes.flatten(0, 1).index_select(0, entry)
    image = palettes.new_zeros(halved.numel(), palettes.shape[2]).index_copy_(0, place, colours)
    return image.view(*halved.shape[:3], -1)


def _convolution(
    in_channels: int, channels: int, kernel: int, stride: int = 1, groups: int = 1
) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(in_channels, channels, kernel, stride, kernel // 2, groups=groups, bias=False),
        nn.BatchNorm2d(channels),
        nn.ReLU(inplace=True),
    )
