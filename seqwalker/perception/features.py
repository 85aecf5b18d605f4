"""Perception's outputs: a frame's features for mapping, and the selected phrase for the planner."""

from dataclasses import dataclass
from functools import cached_property

from seqwalker.geometry import Array


@dataclass(frozen=True)
class ViewEmbeddings:
    """An image's embeddings as mapping takes them, with a mask of the textured patches."""

    image: Array
    patches: Array
    """Rows x columns x width, covering the whole image."""
    textured: Array
    """Rows x columns. A flat patch has nothing of its own to say, and repeats what is elsewhere."""


@dataclass(frozen=True)
class PromptEmbeddings:
    """The unit vectors of the prompts that a lookup in the map needs, negative ones included."""

    texts: tuple[str, ...]
    rows: Array
    """One for each text."""
    logit_scale: float

    @cached_property
    def vectors(self) -> dict[str, Array]:
        return dict(zip(self.texts, self.rows, strict=True))


@dataclass(frozen=True)
class Detections:
    """The boxes in a keyframe that may hold a landmark, as the image-text model judges them."""

    keyframe: int
    boxes: Array
    """N x (left, top, right, bottom), as shares of the picture's width and height."""
    scores: Array
    """Each crop's margin over the negative prompts, in logits."""


@dataclass(frozen=True)
class Reply:
    """A frame's picture, with a vision-language model's answer to any question about it."""

    jpeg: bytes
    text: str = ""
    """Empty if the model cannot tell."""
    verdict: bool | None = None
    """The answer as yes or no, where it is one."""
    probability: float | None = None
    """A local model's own, of its likeliest answer."""
    problem: str = ""
    """Why the model could not be asked, if it could not."""


@dataclass(frozen=True)
class FrameFeatures:
    """What perception hands to mapping for one frame: labels, and image and prompt embeddings."""

    labels: Array | None = None
    """None on a step that makes no vision pass."""
    embeddings: ViewEmbeddings | None = None
    """None then too, and with the simulator's labels."""
    prompts: PromptEmbeddings | None = None
    """For the landmarks that the planner asked about, if any."""
    jpeg: bytes = b""
    """The image that `embeddings` are of."""
    detections: tuple[Detections, ...] = ()
    """For the keyframes that the planner passed on."""


@dataclass(frozen=True)
class PhraseSelection:
    """The phrase that applies now, encoded for the policy, with the evidence for verification."""

    phrase: int | None
    """None for the whole instruction."""
    tokens: Array
    """The selected text's embedding: tokens x width."""
    gated_phrase: int | None = None
    """The paper's entropy-gated choice, whichever selector made `phrase`."""
    similarities: Array | None = None
    """Each phrase's cosine with the image. Only verification asks for this and `gated_phrase`."""
