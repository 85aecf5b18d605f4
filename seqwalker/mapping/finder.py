"""Open-vocabulary lookup: scores the map against a landmark, and groups the best into places."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.language.household import ROOMS, THINGS
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.evidence import weigh
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.matching import SMOOTHING_M, Matcher, RoomMatcher
from seqwalker.mapping.scene_map import FREE, SceneMap
from seqwalker.mapping.snapshot import Matches, Place, Sighting
from seqwalker.perception.features import PromptEmbeddings
from seqwalker.perception.margins import PURPOSE_KIN, serving
from seqwalker.perception.prompts import (
    ROOM_CAPTIONS,
    THING_CAPTIONS,
    bare,
    caption,
    described,
    is_kind_of,
    placed,
)

MAX_PLACES, MAX_OTHERS = 8, 32
"""For "the other one" there are more, since the best may all be of those already visited."""
THING_M, ROOM_M = 1.0, 3.0
"""How far a place reaches from its best point."""
SLACK = 2.0
"""A place is made of the points that score within this of its best."""
GUESS = 3.0
"""Counts against a purpose as it stands, where it is known what thing serves it."""
NEAR_M = 0.8
MISFIT_A_METRE, MAX_MISFIT = 2.0, 6.0
INSIDE_MARGIN = 1.0
LOOKS_SLACK, LOOKS_WEIGHT = 0.5, 2.0
"""Naming the right colour can cost a match a little. Naming the wrong one costs about 3 logits."""
MAX_SURPLUS = 2.0
"""Far past `sure`, a higher score is only a better view. The ranking levels off this much above."""
THIN_LOGITS = 3.0
"""Against a voxel that was barely seen. It falls as more of the voxel is."""
NAMED_SCORE = 99.0
GONE_M = 0.35
"""A thing with only bare floor for this far around it has been moved."""
DENIED_M = 1.0
TOUCHING_M = 0.5
"""Matching voxels this near each other are of one thing."""
LEAST_ROOM_M2, LEAST_VOXELS = 1.5, 2


def thing_numbers(places: Sequence[Place]) -> Array:
    """Which thing each place is of. A bed is larger than a place, so those in reach are of one."""
    grounds = [place.points[:, :2] for place in places]
    gaps_m = np.array([[cdist(one, other).min() for other in grounds] for one in grounds])
    return np.asarray(connected_components(gaps_m < THING_M)[1])


class PlaceFinder:
    """Finds candidate places for landmarks on one floor. Make another when the map changes."""

    def __init__(
        self,
        scene: SceneMap,
        plan: FloorPlan,
        prompts: PromptEmbeddings,
        config: Config,
        sightings: Callable[[Landmark], list[Sighting]] = lambda _: [],
    ) -> None:
        self._scene, self._plan, self._prompts, self._sightings = scene, plan, prompts, sightings
        self._config, self._robot = config.lookup, config.robot
        self.places = cache(self._places)
        self.scores = cache(self._score)

    def matches(self, landmark: Landmark) -> Matches:
        areas = self._scene.areas
        if not len(areas.keys):
            return Matches(self.places(landmark), np.zeros((0, 3)))
        own = placed(landmark)
        logits = sum(self._views.logits(described(one)) for one in (own, *own.near[:1]))
        value_map = np.column_stack([areas.points[:, :2], rankdata(logits) / len(areas.keys)])
        return Matches(self.with_rooms(self.places(landmark)), value_map)

    def with_rooms(self, places: Sequence[Place]) -> tuple[Place, ...]:
        """Each with the kind of room that it seems to be in, if the map has views to tell by."""
        if not (places and len(self._scene.areas.keys)):
            return tuple(places)
        rows = [self._area_at(one.points[0], not self._plan.is_large) for one in places]
        kinds = self._views.negative_logits[rows].argmax(axis=1)
        return tuple(replace(one, room=ROOMS[n]) for one, n in zip(places, kinds, strict=True))

    def extent(self, place: Place, landmark: Landmark) -> Array:
        """The points of the whole thing at a place: a sofa is longer than a place reaches."""
        if landmark.kind == "room":
            return place.points
        matching = self.scores(placed(landmark)) >= self._config.enough
        points = np.vstack([place.points, self._scene.things.points[matching]])
        _, parts = connected_components(cdist(points[:, :2], points[:, :2]) < TOUCHING_M)
        return np.asarray(points[np.isin(parts, parts[: len(place.points)])])

    def over_bare_floor(self, landmark: Landmark) -> Array:
        """For each voxel, by how many logits a thing beats the likeliest kind of floor."""
        floors = [n for n, text in enumerate(THING_CAPTIONS) if is_kind_of(text, caption("floor"))]
        best = self._things.negative_logits[:, floors].max(axis=1)
        return np.asarray(self._things.logits(bare(landmark)) - best)

    def inventory(self, around: Array | None = None) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """A name for each room, and for each piece of furniture that is surely what it seems.

        With some points, the furniture is only what stands `around` them.
        """
        if not len(self._scene.areas.keys):
            return (), ()
        counted = self._solid
        if around is not None:
            away_m = cdist(self._scene.things.points[:, :2], around[:, :2])
            counted = counted & (away_m < ROOM_M).any(axis=1)
        classes = self._things.classes[counted]
        counts = np.bincount(classes[classes >= 0], minlength=len(THINGS))[: len(THINGS)]
        found = np.flatnonzero(counts >= LEAST_VOXELS)
        return tuple(self.room_kinds().values()), tuple(
            THINGS[n] for n in found[np.argsort(-counts[found], kind="stable")]
        )

    def room_kinds(self) -> dict[int, str]:
        """The kind of each room that has been seen, by its number in `FloorPlan.rooms`."""
        plan, areas = self._plan, self._scene.areas
        floors_m2 = np.bincount(plan.rooms[plan.occupancy == FREE]) * plan.cell_m**2
        numbers, logits = plan.rooms[plan.cells(areas.points)], self._areas.negative_logits
        return {
            int(number): ROOMS[(areas.weights * (numbers == number) @ logits).argmax()]
            for number in np.intersect1d(np.flatnonzero(floors_m2 >= LEAST_ROOM_M2), numbers)
        }

    def sure_things(self) -> Iterator[tuple[str, Array]]:
        """Each kind of furniture, with the voxels that surely are of it and that no user denied."""
        classes = np.where(self._solid, self._things.classes, -1)
        for number in np.intersect1d(classes, range(len(THINGS))):
            points = self._scene.things.points[classes == number]
            yield THINGS[number], points[~self._denied(points, Landmark(THINGS[number]))]

    def _places(self, landmark: Landmark) -> tuple[Place, ...]:
        if point := self._scene.names.get(name := landmark.text.casefold()):
            yaw_rad = self._scene.headings.get(name)
            return (Place(np.array([point]), NAMED_SCORE, NAMED_SCORE, 0.0, True, yaw_rad),)
        if not len(self._scene.areas.keys):
            return ()
        sightings, landmark = self._sightings(landmark), placed(landmark)
        is_room, scores = landmark.kind == "room", self.scores(landmark)
        points = (self._scene.areas if is_room else self._scene.things).points
        looks = self._looks_misfit(landmark)
        sightings = [one for one in sightings if not self._denied(one.position[None], landmark)]
        most = MAX_OTHERS if landmark.other else MAX_PLACES
        peaks = self._peaks(points, scores, ROOM_M if is_room else THING_M, most)
        places = []
        for own, where, score, sighting in weigh(peaks, points, scores, sightings):
            if score >= self._config.faint:
                misfit = float(self._position_misfit(where, landmark) + looks[own].mean())
                surplus = max(0, score - self._config.sure)
                levelled = float(score - surplus - MAX_SURPLUS * np.expm1(-surplus / MAX_SURPLUS))
                places.append(Place(where, score, levelled - misfit, misfit, sighting=sighting))
        return tuple(sorted(places, key=lambda place: -place.ranking_score))

    def _score(self, landmark: Landmark) -> Array:
        """For each area if the landmark is a room, and else for each voxel."""
        if landmark.kind == "room":
            return self._areas.margin(described(landmark))
        things, is_purpose = self._things, landmark.kind == "purpose"
        margins = self._serving(landmark) if is_purpose else things.margin(bare(landmark))
        doubts = THIN_LOGITS * self._config.min_weight / things.weights
        allowed = self._solid & ~self._denied(self._scene.things.points, landmark)
        return np.where(allowed, margins - doubts, -np.inf)

    def _denied(self, points: Array, landmark: Landmark) -> Array:
        """Which points are where a user has said that the thing is not."""
        denials = self._scene.denials.items()
        own = [p for text, at in denials for p in at if bare(Landmark(text)) == bare(landmark)]
        denied = np.reshape(own, (-1, 3))
        return np.asarray((cdist(points[:, :2], denied[:, :2]) < DENIED_M).any(axis=1))

    def _serving(self, purpose: Landmark) -> Array:
        scores = self._things.margin(described(purpose), kin=PURPOSE_KIN)
        thing = serving(purpose, self._prompts, self._config)
        return np.maximum(self._things.margin(thing), scores - GUESS) if thing else scores

    def _peaks(self, points: Array, scores: Array, reach_m: float, most: int) -> list[Array]:
        """Each place as the numbers of its points, the best first."""
        left = np.flatnonzero(scores >= self._config.faint)
        left = left[np.argsort(-scores[left], kind="stable")]
        x, y, _ = points.T
        peaks: list[Array] = []
        while len(left) and len(peaks) < most:
            close = np.hypot(x[left] - x[left[0]], y[left] - y[left[0]]) <= reach_m
            peaks.append(left[close & (scores[left] >= scores[left[0]] - SLACK)])
            left = left[~close]
        return peaks

    def _looks_misfit(self, landmark: Landmark) -> Array:
        if landmark.kind != "thing" or bare(landmark) == described(landmark):
            return np.zeros_like(self.scores(landmark))
        loss = self._things.logits(bare(landmark)) - self._things.logits(described(landmark))
        return np.asarray(LOOKS_WEIGHT * (loss - LOOKS_SLACK)).clip(0, MAX_MISFIT)

    def _position_misfit(self, points: Array, landmark: Landmark) -> float:
        wanted = sum(self._apart(points, one) for one in landmark.near if not one.is_featureless)
        shunned = sum(MAX_MISFIT - self._apart(points, anchor) for anchor in landmark.not_near)
        return float(wanted + 2 * shunned)

    def _apart(self, points: Array, anchor: Landmark) -> float:
        """From 0 for points that are surely by the anchor, or in it, to `MAX_MISFIT`."""
        places = self.places(anchor)
        best = max((place.score for place in places), default=0)
        if anchor.kind == "room" and best != NAMED_SCORE:
            return self._outside(points[0], anchor)
        bar = np.clip(best, self._config.enough, self._config.sure)
        misfits = [
            MISFIT_A_METRE * max(0, cdist(points[:, :2], place.points[:, :2]).min() - NEAR_M)
            + max(0, bar - place.score)
            + place.misfit
            for place in places
        ]
        return float(min([MAX_MISFIT, *misfits]))

    def _outside(self, point: Array, room: Landmark) -> float:
        """By how much another kind of room wins at the nearest area on this side of the wall."""
        margin = self._areas.margin(described(room), over=1)[self._area_at(point, True)]
        return float(np.clip(INSIDE_MARGIN - margin, 0, MAX_MISFIT))

    def _area_at(self, point: Array, walled: bool) -> int:
        """The nearest area's row; if `walled`, on this side of any wall."""
        plan, areas = self._plan, self._scene.areas.points
        away_m = np.linalg.norm(areas - point, axis=1)
        if walled:
            away_m += ROOM_M * (plan.rooms[plan.cells(areas)] != plan.rooms[plan.cells(point)])
        return int(away_m.argmin())

    @cached_property
    def _things(self) -> Matcher:
        things, config = self._scene.things, self._config
        blend = things.blend(config.smoothing_m)
        return Matcher(things, blend, self._prompts, THING_CAPTIONS, config)

    @cached_property
    def _areas(self) -> Matcher:
        return RoomMatcher(self._scene, self._plan, self._things, self._prompts, self._config)

    @cached_property
    def _views(self) -> Matcher:
        """For the value map, which is not worth splitting a large plan into rooms each time."""
        if not self._plan.is_large:
            return self._areas
        areas = self._scene.areas
        return Matcher(areas, areas.blend(SMOOTHING_M), self._prompts, ROOM_CAPTIONS, self._config)

    @cached_property
    def _solid(self) -> Array:
        """The voxels that were seen well enough, and whose surface is still there."""
        plan, points = self._plan, self._scene.things.points
        height_m = points[:, 2] - self._scene.floor_m
        standing = (height_m > self._robot.climb_m) & (height_m < self._robot.height_m)
        gone = standing & ~plan.within(plan.occupancy != FREE, GONE_M)[plan.cells(points)]
        return np.asarray((self._things.weights >= self._config.min_weight) & ~gone)
