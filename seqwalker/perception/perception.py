"""The perception stage, step I of the paper."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.geometry import Array
from seqwalker.language.tasks import Landmark
from seqwalker.models.image_text import ImageEmbedding
from seqwalker.models.loading import load_detector, load_encoder, load_image_text_model
from seqwalker.models.pretrained import model_folder
from seqwalker.perception.answering import Answerer, load_model
from seqwalker.perception.detection import BoxJudge
from seqwalker.perception.features import Detections, FrameFeatures, PhraseSelection, Reply
from seqwalker.perception.labels import PatchLabeller
from seqwalker.perception.needs import Needs, RouteProgress, StoredView
from seqwalker.perception.prompt_encoder import PromptEncoder
from seqwalker.perception.selection import PhraseSelector, entropy_gated
from seqwalker.sensors.codec import to_jpeg

KEPT_DETECTIONS = 128
"""The views of a few lookups, so that asking again costs no pass."""
KEPT_TEXTS = 256
NO_MODEL = "that takes a vision-language model, and the setting answers.model names none"


class Perception:
    """Labels and embeds images and prompts, detects things, and selects a route's phrase."""

    def __init__(self, config: Config, expected: Needs) -> None:
        """What `expected` needs is loaded now, and anything else when it is first asked for."""
        self._config, own = config, config.perception
        self._model = cache(lambda: load_image_text_model(config))
        predicts = own.labels == "predicted"
        self._labeller = PatchLabeller(self._model(), config) if predicts else None
        self._encoder = cache(lambda: load_encoder(config))
        self.prompt_encoder = cache(lambda: PromptEncoder(self._model()))
        self._judge = cache(lambda: BoxJudge(load_detector(config), self._model(), config.lookup))
        self._detections = lru_cache(KEPT_DETECTIONS)(self._detect)
        self._route: RouteProgress | None = None
        self._answerer: Answerer | None = None
        self._tokens = lru_cache(KEPT_TEXTS)(lambda text: self._encoder().encode([text])[0])
        if expected.route:
            self._encoder()
        is_blind = own.selector == "whole" or (own.selector == "ordered" and not own.image_weight)
        if config.verification.has_terms or not (is_blind or expected.floor_plan):
            self._model()
        if expected.floor_plan and predicts:
            self.prompt_encoder()
            model_folder(config.perception.detector)  # No step could wait for a download.
            if config.answers.model:
                self._answerer = Answerer(load_model(config))

    def step(
        self, rgb: Array, true_labels: Array | None, needs: Needs
    ) -> tuple[FrameFeatures, PhraseSelection | None]:
        """All that the planner needs of one image, in one vision pass at most, and of keyframes."""
        view = cache(lambda: self._model().embed_image(rgb))
        selection = self._select(needs.route, view) if needs.route else None
        if not self._labeller:
            if true_labels is None:
                raise InputError("perception.labels is simulator, but the frame has no labels")
            features = FrameFeatures(true_labels)
        elif needs.look or view.cache_info().currsize:  # Once a pass is made, labels cost little.
            features = self._labeller.label(rgb, view())
        else:
            features = FrameFeatures()
        if features.embeddings:
            features = replace(features, jpeg=to_jpeg(rgb))
        if needs.landmarks or needs.inventory:
            features = replace(features, prompts=self.prompt_encoder().encode(needs.landmarks))
        if needs.detect and needs.views:
            features = replace(features, detections=self.detect(needs.detect, needs.views))
        return features, selection

    def reply(self, rgb: Array, needs: Needs, wait_s: float | None = None) -> Reply | None:
        """The picture and the answer that `needs` asks for. Call it at every step.

        None also if the answer takes over `wait_s`. It then comes at a later step.
        """
        if self._answerer and needs.question:
            return self._answerer.ask(needs.question, to_jpeg(rgb), wait_s)
        if self._answerer:
            self._answerer.drop()
        if needs.question:
            return Reply(to_jpeg(rgb), problem=NO_MODEL)
        return Reply(to_jpeg(rgb)) if needs.photo else None

    def detect(self, landmark: Landmark, views: Iterable[StoredView]) -> tuple[Detections, ...]:
        """Two to six vision passes' work for each view."""
        return tuple(self._detections(landmark, v.keyframe, v.jpeg, *v.hint) for v in views)

    def _detect(self, landmark: Landmark, keyframe: int, jpeg: bytes, *hint: float) -> Detections:
        prompts = self.prompt_encoder().encode((landmark,))
        return self._judge().detect(StoredView(keyframe, jpeg, np.array(hint)), landmark, prompts)

    def _select(self, route: RouteProgress, view: Callable[[], ImageEmbedding]) -> PhraseSelection:
        phrases, config = route.phrases, self._config.perception
        if route.step == 0 or self._route is None or self._route.phrases != phrases:
            self._selector = PhraseSelector(config, len(phrases))
            self._vector = cache(lambda text: self._model().embed_texts([text])[0])
        elif route.step == self._route.step:
            self._selector.rewind()
        self._route = route

        def similarities(numbers: Array) -> Array:
            return np.array([self._vector(phrases[n]) @ view().image for n in numbers])

        def logits(numbers: Array) -> Array:
            return self._model().logit_scale * similarities(numbers)

        phrase = self._selector.select(logits, route.done_probability)
        tokens = self._tokens(" ".join(phrases) if phrase is None else phrases[phrase])
        if not self._config.verification.has_terms:
            return PhraseSelection(phrase, tokens)
        every = np.arange(len(phrases))
        gated = entropy_gated(logits(every), config.entropy_threshold_bits)
        return PhraseSelection(phrase, tokens, gated, similarities(every))
