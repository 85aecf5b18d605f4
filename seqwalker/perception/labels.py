"""Label an image's patches by matching them with the names of things."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from seqwalker.geometry import Array
from seqwalker.perception.image_text import ImageTextModel

BACKGROUND = ("wall", "floor", "ceiling", "window", "rug", "blank surface")
"""These compete with the labels, so that a bare wall need not be furniture."""


def caption(name: str) -> str:
    return f"a photo of a {name}."


class PatchLabeller:
    def __init__(
        self, model: ImageTextModel, labels: Sequence[str], min_probability: float
    ) -> None:
        self._texts = model.logit_scale * model.embed_texts([*map(caption, (*labels, *BACKGROUND))])
        self._count = len(labels)
        self._min_probability = min_probability

    def label(self, patches: Array) -> Array:
        """Each patch's label, counted from 1; 0 for background and for doubt."""
        probabilities = softmax(patches @ self._texts.T, axis=-1)[..., : self._count]
        sure = probabilities.max(axis=-1) >= self._min_probability
        return np.where(sure, probabilities.argmax(axis=-1) + 1, 0).astype(np.uint8)
