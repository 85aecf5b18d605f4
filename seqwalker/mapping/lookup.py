"""Answers "where is it?" from a whole home's map, for `seqwalker find` and the `find` service."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.geometry import Array
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.finder import PlaceFinder, thing_numbers
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.photo import boxed
from seqwalker.mapping.scene_map import HomeMap, SceneMap
from seqwalker.mapping.sightings import SightingLog
from seqwalker.mapping.snapshot import Place, Sighting
from seqwalker.perception.features import Detections, PromptEmbeddings
from seqwalker.perception.needs import StoredView
from seqwalker.perception.prompts import placed

MAX_MISFIT = 3.0
"""A place that fits the qualifiers this much worse than the best one is not what was asked for."""
MAX_VIEWS = 18
"""For the detector, in one lookup: a caller is waiting."""
SEEN_M = 4.0


def landmark_of(text: str, names: Collection[str]) -> Landmark:
    """The text is read as the place in "go to ...", so it may have qualifiers."""
    (whole,) = cut_phrases(text, "none")
    for wording in (f"go to {whole}", whole):
        landmarks = [task.landmark for task in read_tasks([wording], names).tasks if task.landmark]
        if len(landmarks) == 1:
            return landmarks[0]
    raise InputError(f"{whole[:80]!r} does not name one place")


@dataclass(frozen=True)
class Match:
    """A place that a lookup found, with its picture, and the floor that it is on."""

    floor: SceneMap
    place: Place


class Lookup:
    """One landmark's lookup on every floor. Until it is sure, it asks the detector about views."""

    def __init__(
        self, home: HomeMap, landmark: Landmark, prompts: PromptEmbeddings, config: Config
    ) -> None:
        self._landmark, self._prompts, self._config = landmark, prompts, config
        self._logs = [(floor, SightingLog(floor)) for floor in home.floors if floor.occupancy.any()]
        self._checked = 0

    def views_to_check(self) -> tuple[StoredView, ...]:
        """Empty once there is no more to ask. Otherwise, `record` what the detector finds."""
        landmark, lookup = self._landmark, self._config.lookup
        if landmark.kind == "room" or self._checked >= MAX_VIEWS:
            return ()
        finders = [self._finder(floor, log) for floor, log in self._logs]
        if any(p.ranking_score >= lookup.sure for one in finders for p in one.places(landmark)):
            return ()
        least = lookup.faint if landmark.is_bulky else -math.inf
        for finder, (floor, log) in zip(finders, self._logs, strict=True):
            if len(floor.keyframes) and (
                views := log.promising_views(finder.scores(placed(landmark)), least)
            ):
                self._checked, self._asking = self._checked + len(views), log
                return views
        return ()

    def record(self, found: Iterable[Detections]) -> None:
        for detections in found:
            self._asking.record(detections)

    def matches(self) -> list[Match]:
        """The best first."""
        found = [
            Match(floor, pictured(floor, place))
            for floor, log in self._logs
            for place in _good_places(self._finder(floor, log), self._landmark, self._config)
        ]
        return sorted(found, key=lambda one: -one.place.ranking_score)

    def _finder(self, floor: SceneMap, log: SightingLog) -> PlaceFinder:
        def sightings(landmark: Landmark) -> list[Sighting]:
            return log.sightings if landmark == self._landmark else []

        return PlaceFinder(floor, FloorPlan.of(floor), self._prompts, self._config, sightings)


def find_places(
    scene_map: SceneMap, landmark: Landmark, prompts: PromptEmbeddings, config: Config
) -> list[Place]:
    """The places whose voxels alone match well enough, the best first."""
    if not scene_map.occupancy.any():
        return []
    finder = PlaceFinder(scene_map, FloorPlan.of(scene_map), prompts, config)
    return _good_places(finder, landmark, config)


def _good_places(finder: PlaceFinder, landmark: Landmark, config: Config) -> list[Place]:
    found = [place for place in finder.places(landmark) if place.score >= config.lookup.enough]
    fitting = [place for place in found if place.misfit <= found[0].misfit + MAX_MISFIT]
    return list(finder.with_rooms(_merged(fitting)))


def pictured(floor: SceneMap, place: Place) -> Place:
    """From its sighting or, with none, from the keyframe that shows the most of it from near."""
    near = [k for k in floor.keyframes if math.dist(k.camera[:2], place.xy) < SEEN_M]
    shown = {k: points for k in near if len(points := place.points[k.shows(place.points)])}
    seen_s = max((keyframe.time_s for keyframe in shown), default=None)
    if place.sighting and (keyframe := floor.keyframes.by_id.get(place.sighting.keyframe)):
        jpeg = boxed(keyframe.jpeg, place.sighting.box)
        return replace(place, seen_s=seen_s or keyframe.time_s, jpeg=jpeg)
    best = max(
        shown, key=lambda k: (len(shown[k]), -math.dist(k.camera[:2], place.xy)), default=None
    )
    jpeg = boxed(best.jpeg, best.box_of(shown[best])) if best and best.jpeg else b""
    return replace(place, seen_s=seen_s, jpeg=jpeg)


def _merged(places: list[Place]) -> list[Place]:
    """One place for each thing."""
    if not places:
        return []
    things: dict[int, list[Place]] = {}
    for thing, place in zip(thing_numbers(places), places, strict=True):
        things.setdefault(thing, []).append(place)
    return [
        replace(parts[0], points=_from_the_middle(np.vstack([part.points for part in parts])))
        for parts in things.values()
    ]


def _from_the_middle(points: Array) -> Array:
    """The best match is often on a thing's outline, and so on the wall behind it."""
    return np.asarray(points[cdist(points[:, :2], points[:, :2]).sum(axis=1).argsort()])
