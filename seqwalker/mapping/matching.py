"""Score a layer of embeddings against a text."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from seqwalker.config import LookupConfig
from seqwalker.geometry import Array
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.messages import Lexicon

RIVALS = 2
"""A lead is over the mean of this many, since any one rival may be right by chance."""


class Matcher:
    """Each voxel is read together with its neighbours, but for those in another of `groups`."""

    def __init__(
        self,
        layer: FeatureLayer,
        lexicon: Lexicon,
        rivals: Sequence[str],
        config: LookupConfig,
        smoothing_m: float,
        groups: Array | None = None,
    ) -> None:
        self._layer, self._lexicon, self._config = layer, lexicon, config
        one, other = KDTree(layer.points).query_pairs(2 * smoothing_m, output_type="ndarray").T
        apart_m2 = ((layer.points[one] - layer.points[other]) ** 2).sum(axis=1)
        shares = np.exp(-apart_m2 / (2 * smoothing_m**2))
        if groups is not None:
            shares *= groups[one] == groups[other]
        own = np.arange(len(layer.keys))
        rows, columns = np.concatenate([one, other, own]), np.concatenate([other, one, own])
        shares = np.concatenate([shares, shares, np.ones(len(own), "f")]) * layer.weights[columns]
        self._blend = csr_array((shares, (rows, columns)))
        self.weights: Array = self._blend.sum(axis=1)
        lengths = np.sqrt(np.einsum("ij,ij->i", layer.vectors, layer.vectors))
        self._scale = lexicon.logit_scale / (self._blend @ lengths)
        self._rivals = np.array([lexicon.vectors[text] for text in rivals])
        self.rival_logits = self._scale[:, None] * (self._blend @ (layer.vectors @ self._rivals.T))

    def logits(self, text: str) -> Array:
        cosines = self._layer.vectors @ self._lexicon.vectors[text]
        return np.asarray(self._scale * (self._blend @ cosines))

    def lead(self, text: str, kin: int = 0) -> Array:
        """How far a text beats its rivals at each voxel. Its `kin` nearest names are no rivals."""
        cosines = self._rivals @ self._lexicon.vectors[text]
        if np.isclose(cosines.max(), 1, atol=1e-3):
            logits = self.rival_logits[:, cosines.argmax()]
        else:
            same = self.rival_logits[:, cosines >= self._config.same_cosine]
            logits = np.maximum(self.logits(text), same.max(axis=1, initial=-np.inf))
        rivals = (cosines < self._config.same_cosine) & (cosines <= np.sort(cosines)[-1 - kin])
        best = np.sort(self.rival_logits.compress(rivals, axis=1), axis=1)[:, -RIVALS:]
        return np.asarray(logits - best.mean(axis=1))
