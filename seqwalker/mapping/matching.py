"""Score a layer of embeddings against a text."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from seqwalker.captions import is_kind_of
from seqwalker.config import LookupConfig
from seqwalker.geometry import Array
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.messages import Lexicon

RIVALS = 5
"""A lead is over the mean of this many, since any one rival may be right by chance."""
LIKE_COSINE, LIKENESS_LOGITS = 0.88, 20.0
"""A shoe rack can never lead a shelf by much, so a rival with a like name is held back."""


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
        self._names = rivals
        self._rivals = np.array([lexicon.vectors[text] for text in rivals])
        self.rival_logits = self._scale[:, None] * (self._blend @ (layer.vectors @ self._rivals.T))

    def logits(self, text: str) -> Array:
        cosines = self._layer.vectors @ self._lexicon.vectors[text]
        return np.asarray(self._scale * (self._blend @ cosines))

    def lead(self, text: str, *, kin: int = 0, over: int = RIVALS) -> Array:
        """How far a text beats its rivals at each voxel. Its `kin` nearest names are no rivals."""
        cosines = self._rivals @ self._lexicon.vectors[text]
        kinds = np.array([is_kind_of(rival, text) for rival in self._names])
        same = kinds | (cosines >= self._config.same_cosine)
        if text in self._names:
            logits = self.rival_logits[:, kinds].max(axis=1)
        else:
            logits = np.column_stack([self.logits(text), self.rival_logits[:, same]]).max(axis=1)
        rivals = ~same & (cosines <= np.sort(cosines)[-1 - kin])
        handicaps = LIKENESS_LOGITS * (cosines[rivals] - LIKE_COSINE).clip(0)
        best = np.sort(self.rival_logits.compress(rivals, axis=1) - handicaps, axis=1)[:, -over:]
        return np.asarray(logits - best.mean(axis=1))
