"""Detects a wrong policy step, so that it can be undone: the paper's Algorithm 1."""

import math

from seqwalker.config.verification import VerificationConfig
from seqwalker.geometry import Point
from seqwalker.perception.features import PhraseSelection


class Verifier:
    """Flags a wrong policy step: the selected phrase is out of order, or unlike the image.

    Keep one for each scene: its threshold goes on adapting from one instruction to the next.
    """

    def __init__(self, config: VerificationConfig) -> None:
        self._config = config
        self._threshold = config.initial
        self._actions = 0
        self.begin()

    @property
    def threshold(self) -> float:
        """The paper's delta-zero, on the image-text model's own scale."""
        return self._threshold * self._config.scale

    def begin(self) -> None:
        self._phrase = 0
        self._retried_at: list[Point] = []

    def count_action(self) -> None:
        self._actions += 1
        if self._actions % self._config.decay_every == 0:
            self._adapt(-self._config.decay)

    def should_turn_back(self, selection: PhraseSelection, undo_to: Point | None) -> bool:
        """Check the gated phrase when it changes. `undo_to` is None if nothing can be undone."""
        config, phrase, similarities = self._config, selection.gated_phrase, selection.similarities
        if similarities is None or phrase is None or phrase == self._phrase:
            return False
        if undo_to is not None:
            expected = min(self._phrase + 1, len(similarities) - 1)
            terms = [
                (config.order_term, phrase != expected),
                (config.similarity_term, similarities[expected] < self.threshold),
            ]
            failed = config.has_terms and all(holds for used, holds in terms if used)
            self._adapt(-config.fall if failed else config.rise)
            retries = sum(math.dist(undo_to, place) < config.place_m for place in self._retried_at)
            if failed and retries < config.retries_per_place:
                self._retried_at.append(undo_to)
                return True
        self._phrase = phrase
        return False

    def _adapt(self, change: float) -> None:
        if self._config.adaptive:
            self._threshold = max(self._config.minimum, self._threshold + change)
