"""The waypoint policy: from a marked map and a sub-instruction, to where that sub-instruction ends.

It has no memory. Its map is turned to face as the robot did when the sub-instruction began, and
each cell knows where it lies from there, which is all that "left" and "the second door" need.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.mapping.scene_map import FREE, OCCUPIED
from seqwalker.planning.policy.context import TYPICAL_LEG_M
from seqwalker.planning.policy.heatmap import cell_centres
from seqwalker.planning.policy.marks import Mark
from seqwalker.planning.policy.network import Query
from seqwalker.planning.policy.text_reader import TokenProjection

HEADS, LAYERS = 4, 2
PLACE_FEATURES, REGIONS = 7, 8


class Block(nn.Module):
    """A convolution whose channels the text scales and shifts (FiLM, Perez et al. 2018)."""

    def __init__(self, before: int, after: int, text_width: int, stride: int = 1) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(before, after, 3, stride, 1)
        self.film = nn.Linear(text_width, 2 * after)

    def forward(self, x: Tensor, gist: Tensor) -> Tensor:
        scale, shift = self.film(gist)[..., None, None].chunk(2, dim=1)
        y: Tensor = shift.addcmul(
            functional.group_norm(self.convolution(x), HEADS), 1 + scale
        ).relu()
        return x + y if x.shape == y.shape else y


class WaypointPolicy(nn.Module):
    """A U-Net over the map, with attention across it at the coarsest level."""

    colours: Tensor
    centres: Tensor

    def __init__(self, config: Config, token_width: int) -> None:
        super().__init__()
        fine, middle, coarse = config.policy.waypoint_channels
        self.token_width, width = token_width, config.policy.width // 2
        self.register_buffer("colours", _colours(), persistent=False)
        self.register_buffer("centres", torch.tensor(cell_centres(config.map)), persistent=False)
        self.words = TokenProjection(token_width, coarse, dropout=0.1)
        self.pooling = nn.Linear(coarse, HEADS)
        self.gist = nn.Sequential(nn.Linear(HEADS * coarse, width), nn.LayerNorm(width), nn.GELU())
        self.wide = nn.Conv2d(self.colours.shape[1], fine, 4, 2, 1)
        self.near = nn.Conv2d(2, fine, 4, 4)
        self.regions = nn.Linear(width, PLACE_FEATURES * REGIONS)
        self.place = nn.Linear(PLACE_FEATURES + REGIONS, fine)
        self.down = nn.ModuleList(
            Block(before, after, width, stride)
            for before, after, stride in (
                *((fine, fine, 1), (fine, middle, 2), (middle, middle, 1), (middle, coarse, 2)),
            )
        )
        self.position = nn.Linear(PLACE_FEATURES, coarse)
        self.attention = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    coarse, HEADS, 2 * coarse, 0, batch_first=True, norm_first=True
                )
                for _ in range(LAYERS)
            )
        )
        self.narrow = nn.ModuleList([nn.Conv2d(coarse, middle, 1), nn.Conv2d(middle, fine, 1)])
        self.up = nn.ModuleList([Block(middle, middle, width), Block(fine, fine, width)])
        self.logits = nn.Conv2d(fine, 1, 1)

    @property
    def device(self) -> torch.device:
        return self.centres.device

    def forward(self, crops: Tensor, cues: Tensor, texts: Sequence[Tensor], text: Tensor) -> Tensor:
        """Each step's logits of `cell_centres`. `crops` and `cues` are as `aligned` gives them."""
        gist, places = self._read(texts)[text], self._places(cues)
        # The text draws regions of the floor, such as all that lies to the left of the start.
        regions = places.flatten(1, 2) @ self.regions(gist).unflatten(1, (PLACE_FEATURES, REGIONS))
        located = torch.cat([places, regions.relu().unflatten(1, places.shape[1:3])], dim=3)
        x = (self._see(crops) + self.place(located).permute(0, 3, 1, 2)).relu()
        levels = []
        for block in self.down:
            levels.append(x := block(x, gist))
        cells = x.permute(0, 2, 3, 1) + self.position(places[:, 2::4, 2::4])
        x = self.attention(cells.flatten(1, 2)).view_as(cells).permute(0, 3, 1, 2)
        for narrow, block, level in zip(self.narrow, self.up, levels[2::-2], strict=True):
            x = block(level + functional.interpolate(narrow(x), scale_factor=2.0), gist)
        logits: Tensor = self.logits(x)[:, 0]
        return logits

    @torch.inference_mode()
    def step(self, queries: Sequence[Query]) -> Array:
        """For each of several robots, how likely its sub-instruction is to end in each cell."""
        columns = (np.stack(one) for one in zip(*(query[:2] for query in queries), strict=True))
        crops, cues = (torch.from_numpy(column).to(self.device) for column in columns)
        texts = [torch.tensor(query.tokens, device=self.device) for query in queries]
        logits = self(crops, cues, texts, torch.arange(len(queries), device=self.device))
        return np.asarray(logits.flatten(1).softmax(dim=1).view_as(logits).cpu())

    def _read(self, texts: Sequence[Tensor]) -> Tensor:
        words, mask = self.words.padded(texts)
        weights = self.pooling(words).masked_fill(~mask[..., None], -torch.inf).softmax(dim=1)
        gist: Tensor = self.gist((weights.transpose(1, 2) @ words).flatten(1))
        return gist

    def _see(self, crops: Tensor) -> Tensor:
        """The wide crop, with the detail of the near one in its middle."""
        near, (occupancy, marks) = crops[:, 0, 0], crops[:, 1].int().unbind(1)
        wide = self.colours[occupancy * (max(Mark) + 1) + marks]
        detail = torch.stack([near == FREE, near == OCCUPIED], dim=3).float()
        # CPUs run channels-last fastest.
        around = functional.pad(self.near(detail.permute(0, 3, 1, 2)), [crops.shape[-1] // 8] * 4)
        seen: Tensor = self.wide(wide.permute(0, 3, 1, 2)) + around
        return seen

    def _places(self, cues: Tensor) -> Tensor:
        """Where each cell lies from the sub-instruction's start, and how far from the robot."""
        from_start = (self.centres + cues[:, None, None]) / TYPICAL_LEG_M
        away = from_start.norm(dim=3, keepdim=True)
        from_robot = (self.centres.norm(dim=2, keepdim=True) / TYPICAL_LEG_M).expand_as(away)
        bearing = from_start / (away + 0.1)
        return torch.cat([from_start, away, bearing, from_robot, torch.ones_like(away)], dim=3)


def _colours() -> Tensor:
    """The input channels of each occupancy and mark: one for each state, and one for each part."""
    table = torch.zeros(OCCUPIED + 1, max(Mark) + 1, 2 + len(Mark))
    table[FREE, :, 0] = table[OCCUPIED, :, 1] = 1
    for channel, mark in enumerate(Mark, 2):
        table[:, mark, channel] = 2
        table[:, mark - 1, channel] = mark >= Mark.BESIDE
    return table.flatten(0, 1)
