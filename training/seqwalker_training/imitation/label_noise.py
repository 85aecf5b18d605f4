"""Spoil the simulator's labels as predicted ones are spoiled, without a vision pass."""

import cv2
import numpy as np

from seqwalker.geometry import Array

PATCHES = 14
MISSED_KIND = 0.1
CONFUSED_KIND = 0.05
MISSED_PATCH = 0.25
STRAY_PATCH = 0.01
SPILLING_FRAME = 0.3


class LabelNoise:
    """Some kinds are missed or confused for a whole episode. Each frame is coarse and speckled."""

    def __init__(self, labels: int, rng: np.random.Generator) -> None:
        self._rng, self._labels = rng, labels
        self._seen_as = np.arange(labels + 1, dtype=np.uint8)
        fate = rng.random(labels + 1)
        self._seen_as[fate < MISSED_KIND] = 0
        confused = fate > 1 - CONFUSED_KIND
        self._seen_as[confused] = rng.integers(1, labels + 1, confused.sum())
        self._seen_as[0] = 0

    def __call__(self, labels: Array) -> Array:
        rng = self._rng
        if rng.random() < SPILLING_FRAME:
            labels = np.where(labels, labels, cv2.dilate(labels, np.ones((5, 5), np.uint8)))
        coarse = cv2.resize(labels, (PATCHES, PATCHES), interpolation=cv2.INTER_NEAREST_EXACT)
        patches: Array = self._seen_as[coarse.astype(int)]
        fate = rng.random(patches.shape)
        patches[fate < MISSED_PATCH] = 0
        stray = fate > 1 - STRAY_PATCH
        patches[stray] = rng.integers(1, self._labels + 1, stray.sum())
        return patches
