"""The `policy` settings."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from seqwalker.config.settings import Channels, Settings


class PolicyConfig(Settings):
    """The policy network's architecture. A checkpoint loads only with the one that it has."""

    architecture: Literal["seqwalker", "map-cma", "cma", "tour-cma", "pool-cma", "pool-end-cma"] = (
        "seqwalker"
    )
    """Ours, or a recurrent baseline's, which `--agent` of `train` and `eval` sets."""
    reads: Literal["tasks", "sentences"] = "tasks"
    """`tasks` is the waypoint policy, whose map has the parsed tasks' landmarks marked. `sentences`
    is the paper's: it reads the text as worded and the map's labels, and chooses each action.

    Weights ship for each. If unset, it is the checkpoint's, or `sentences` where a setting asks
    for the paper's ways.
    """
    waypoint_channels: tuple[Channels, Channels, Channels] = (24, 40, 64)
    """The channels of each level of the U-Net that reads tasks. The rest are for sentences."""
    rgb_encoder: str = "microsoft/resnet-50"
    """The name or folder of the frozen ResNet through which a baseline with no map sees."""
    channels: tuple[Channels, Channels, Channels, Channels] = (8, 32, 48, 64)
    """The channels of the map encoder's four blocks."""
    kernel: Literal[3, 5, 7] = 3
    """The side of its convolution kernels."""
    downsample: Literal["stride", "pool"] = "stride"
    """How a block halves its input. Striding costs a quarter of the paper's pooling."""
    attention_blocks: Annotated[int, Field(ge=0, le=4)] = 1
    """How many blocks, counted from the last, end in attention."""
    named_channels: NonNegativeInt = 4
    """Channels in which the map shows what the text names; 0 gives the paper's one-hot labels."""
    width: Annotated[int, Field(ge=16, multiple_of=8)] = 192
    """The size of the recurrent state."""
    memory: Literal["phrase", "instruction"] = "phrase"
    """Whether the recurrent state and the pose input restart with each phrase or instruction."""

    @property
    def reads_map(self) -> bool:
        """Or else colour and depth images."""
        return self.architecture in ("seqwalker", "map-cma")
