"""Embeddings kept where they were seen."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from seqwalker.geometry import Array

KEY_STRIDES = np.array([1, 1 << 21, 1 << 42])
MAX_WEIGHT = 400.0
"""In thinned pixels. However long a voxel has been known, a few close views change its mind."""


@dataclass
class FeatureLayer:
    """One row for each voxel that has been seen, so it grows with the surface, not the volume."""

    keys: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    weights: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    points: Array = field(default_factory=lambda: np.zeros((0, 3), np.float32))
    vectors: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    """This and `points` are weighted means."""

    def add(
        self, voxels: Array, points: Array, weights: Array, sources: Array, vectors: Array
    ) -> None:
        """Each pixel has a voxel, a point, a weight, and the row of `vectors` that covers it."""
        keys, voxel = np.unique(voxels.astype(np.int64) @ KEY_STRIDES, return_inverse=True)
        rows = self._rows(keys, vectors.shape[1])
        shares = csr_array((weights, (voxel, sources)), shape=(len(keys), len(vectors)))
        sums = np.column_stack([np.bincount(voxel, weights * axis) for axis in points.T])
        before = self.weights[rows, None]
        total = before + shares.sum(axis=1)[:, None]
        self.vectors[rows] = (before * self.vectors[rows] + shares @ vectors) / total
        self.points[rows] = (before * self.points[rows] + sums) / total
        self.weights[rows] = np.minimum(total[:, 0], MAX_WEIGHT)

    def _rows(self, keys: Array, width: int) -> Array:
        new = np.setdiff1d(keys, self.keys, assume_unique=True)
        if len(new):
            self.keys = np.concatenate([self.keys, new])
            self.weights = np.pad(self.weights, (0, len(new)))
            self.points = np.pad(self.points, ((0, len(new)), (0, 0)))
            self.vectors = np.pad(self.vectors.reshape(-1, width), ((0, len(new)), (0, 0)))
        order = self.keys.argsort()
        return np.asarray(order[np.searchsorted(self.keys, keys, sorter=order)])
