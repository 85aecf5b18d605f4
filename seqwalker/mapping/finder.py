"""Where in the map a landmark is."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from seqwalker.captions import ROOM_CAPTIONS, THING_CAPTIONS, USE_CAPTIONS, bare, described, placed
from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.matching import Matcher
from seqwalker.mapping.scene_map import FREE, SceneMap
from seqwalker.messages import Lexicon, Matches, Place

MAX_PLACES = 8
THING_M, ROOM_M = 1.0, 3.0
"""How far a place reaches from its best point."""
ROOM_SMOOTHING_M = 0.8
SLACK = 2.0
"""A place is made of the points that score within this of its best."""
LOOKS_RANGE = (-4.0, 1.5)
"""The wrong colour counts against a thing for more than the right one counts for it."""
PURPOSE_KIN = 3
GUESS = 3.0
"""Counts against a purpose as it stands, where it is known what thing serves it."""
NEAR_M = 0.8
MISFIT_A_METRE, MAX_MISFIT = 2.0, 6.0
NAMED_SCORE = 99.0
GONE_M = 0.35
"""A thing with only bare floor for this far around it has been moved."""


class Finder:
    """Answers for the map as it stands. Make another when the map changes."""

    def __init__(self, scene: SceneMap, plan: FloorPlan, lexicon: Lexicon, config: Config) -> None:
        self._scene, self._plan, self._lexicon = scene, plan, lexicon
        self._config, self._robot = config.lookup, config.robot
        self.places = cache(self._places)

    def matches(self, landmark: Landmark) -> Matches:
        areas = self._scene.areas
        if not len(areas.keys):
            return Matches(self.places(landmark), np.zeros((0, 3)))
        landmark = placed(landmark)
        logits = sum(self._areas.logits(described(one)) for one in (landmark, *landmark.near[:1]))
        hunches = rankdata(logits) / len(areas.keys)
        return Matches(self.places(landmark), np.column_stack([areas.points[:, :2], hunches]))

    def _places(self, landmark: Landmark) -> tuple[Place, ...]:
        if point := self._scene.names.get(landmark.text.casefold()):
            return (Place(np.array([point]), NAMED_SCORE, named=True),)
        if not len(self._scene.areas.keys):
            return ()
        landmark = placed(landmark)
        if landmark.kind == "room":
            points, reach_m = self._scene.areas.points, ROOM_M
            scores = self._areas.lead(described(landmark))
        else:
            points, reach_m = self._scene.things.points, THING_M
            scores = self._thing_scores(landmark)
        places = [
            replace(place, misfit=self._misfit(place, landmark))
            for place in self._peaks(points, scores, reach_m)
        ]
        return tuple(sorted(places, key=lambda place: place.misfit - place.score))

    def _thing_scores(self, landmark: Landmark) -> Array:
        things = self._things
        is_purpose = landmark.kind == "purpose"
        scores = self._serving(described(landmark)) if is_purpose else things.lead(bare(landmark))
        if bare(landmark) != described(landmark):
            looks = things.logits(described(landmark)) - things.logits(bare(landmark))
            scores += looks.clip(*LOOKS_RANGE)
        return np.where(self._solid, scores, -np.inf)

    def _serving(self, purpose: str) -> Array:
        vectors, scores = self._lexicon.vectors, self._things.lead(purpose, PURPOSE_KIN)
        cosine, use = max((vectors[use] @ vectors[purpose], use) for use in USE_CAPTIONS)
        if cosine < self._config.use_cosine:
            return scores
        return np.maximum(self._things.lead(USE_CAPTIONS[use]), scores - GUESS)

    def _peaks(self, points: Array, scores: Array, reach_m: float) -> list[Place]:
        left = np.flatnonzero(scores >= self._config.faint)
        left = left[np.argsort(-scores[left], kind="stable")]
        places: list[Place] = []
        while len(left) and len(places) < MAX_PLACES:
            away_m = np.linalg.norm(points[left, :2] - points[left[0], :2], axis=1)
            close = away_m <= reach_m
            own = left[close & (scores[left] >= scores[left[0]] - SLACK)]
            places.append(Place(points[own], float(scores[left[0]])))
            left = left[~close]
        return places

    def _misfit(self, place: Place, landmark: Landmark) -> float:
        wanted = sum(self._distance(place, anchor) for anchor in landmark.near)
        shunned = sum(MAX_MISFIT - self._distance(place, anchor) for anchor in landmark.not_near)
        return float(wanted + 2 * shunned)

    def _distance(self, place: Place, anchor: Landmark) -> float:
        """From 0 for a place that is surely by the anchor, or in it, to `MAX_MISFIT`."""
        places = self.places(anchor)
        bar = min(self._config.sure, max((one.score for one in places), default=0))
        misfits = [MAX_MISFIT]
        for other in places:
            gap_m = cdist(place.points[:, :2], other.points[:, :2]).min()
            doubt = max(0, max(bar, self._config.enough) - other.score) + other.misfit
            misfit = MISFIT_A_METRE * max(0, gap_m - NEAR_M) + doubt
            if anchor.kind == "room" and not other.named:
                rooms = self._plan.rooms
                same = rooms[self._plan.cells(place.xy)] == rooms[self._plan.cells(other.xy)]
                misfit = min(misfit, doubt + 1) if same else misfit + 3
            misfits.append(misfit)
        return float(min(misfits))

    @cached_property
    def _things(self) -> Matcher:
        config = self._config
        return Matcher(
            self._scene.things, self._lexicon, THING_CAPTIONS, config, config.smoothing_m
        )

    @cached_property
    def _areas(self) -> Matcher:
        areas = self._scene.areas
        rooms = self._plan.rooms[self._plan.cells(areas.points)]
        return Matcher(areas, self._lexicon, ROOM_CAPTIONS, self._config, ROOM_SMOOTHING_M, rooms)

    @cached_property
    def _solid(self) -> Array:
        """The voxels that were seen well enough, and whose surface is still there."""
        plan, points = self._plan, self._scene.things.points
        height_m = points[:, 2] - self._scene.floor_m
        standing = (height_m > self._robot.climb_m) & (height_m < self._robot.height_m)
        gone = standing & (plan.distance_m(plan.occupancy != FREE)[plan.cells(points)] > GONE_M)
        return np.asarray((self._things.weights >= self._config.min_weight) & ~gone)
