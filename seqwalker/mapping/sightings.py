"""What the detector has found of a landmark in a floor's keyframes, and where to look next."""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from seqwalker.geometry import Array
from seqwalker.mapping.evidence import NEUTRAL
from seqwalker.mapping.keyframes import Keyframe
from seqwalker.mapping.projection import DepthView
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.mapping.snapshot import Sighting
from seqwalker.perception.features import Detections
from seqwalker.perception.needs import StoredView

BATCH = 3
"""Views for one step, which must not take so long that the planner gives it up."""
SAME_M, VIEWS_A_PLACE = 0.6, 2
GOOD_M, LOGITS_A_METRE = 1.8, 0.7
"""A view promises less as the thing in it is nearer or further than this."""
SPENT_LOGITS = 100.0
CORE, FRONT_SHARE, THICKNESS = 0.35, 0.35, 0.15
"""A box is placed by the nearer surface in its middle. The last is a share of the depth."""
REFUTING_M, PAST_M = 4.0, 0.15
DRIFT_M = 0.08 * np.vstack([np.zeros(3), np.eye(3)[:2], -np.eye(3)[:2]])
"""Two views may disagree by this much about where one thing is."""
FLOOR_M, STANDING_SHARE = 0.04, 0.15


class SightingLog:
    """The sightings of one landmark on one floor. Each lasts until a newer view refutes it."""

    def __init__(self, scene: SceneMap) -> None:
        self._scene = scene
        self._sightings: dict[int, list[Sighting]] = {}
        self._hints: dict[int, Array] = {}
        """The point for whose sake each keyframe was last offered."""
        self._aimed: tuple[int, bytes] | None = None
        self._next_id = 0
        """The sightings have been held against every keyframe before this."""

    @property
    def sightings(self) -> list[Sighting]:
        keyframes = self._scene.keyframes
        new = [keyframe for keyframe in keyframes if keyframe.id >= self._next_id]
        self._next_id = keyframes.next_id
        self._sightings = {
            id_: _still_there(found, new)
            for id_, found in self._sightings.items()
            if id_ in keyframes.by_id
        }
        return [one for found in self._sightings.values() for one in found]

    def record(self, detections: Detections) -> list[Sighting]:
        if not (keyframe := self._scene.keyframes.by_id.get(detections.keyframe)):
            return []
        view, judged = keyframe.view, zip(detections.boxes, detections.scores.tolist(), strict=True)
        found = [
            Sighting(keyframe.id, box, *where, score)
            for box, score in judged
            if (where := _placed(box, view))
        ]
        found = _still_there(found, list(self._scene.keyframes))
        self._sightings[keyframe.id] = [*self._sightings.get(keyframe.id, ()), *found]
        return found

    def forget(self, points: Array, least: float) -> None:
        """Drop the keyframes that showed the thing at some points, which it has left."""
        for one in self.sightings:
            if one.score >= least and cdist([one.position], points).min(initial=np.inf) < SAME_M:
                self._scene.keyframes.by_id.pop(one.keyframe, None)

    def newest_view(self, points: Array) -> tuple[StoredView, ...]:
        """The newest keyframe, for a look at some points. It is offered once for them."""
        keyframe = self._scene.keyframes.newest
        if not (keyframe and keyframe.jpeg) or self._aimed == (keyframe.id, points.tobytes()):
            return ()
        self._aimed = keyframe.id, points.tobytes()
        return (self._offer(keyframe, points[keyframe.shows(points).argmax()]),)

    def promising_views(self, scores: Array, least: float) -> tuple[StoredView, ...]:
        """The unchecked keyframes that show the best of the voxels that score over `least`.

        A place that has had its looks comes after all others, and only if anything will do.
        """
        kept, points = self._scene.keyframes.by_id, self._scene.things.points
        left = [
            k for k in kept.values() if k.jpeg and len(k.voxels) and k.id not in self._sightings
        ]
        hints = [self._hints[id_] for id_ in self._sightings if id_ in kept and id_ in self._hints]
        looks, tree = np.zeros(len(points)), KDTree(points, balanced_tree=False)
        offers: list[StoredView] = []
        for hint in hints:
            looks[tree.query_ball_point(hint, SAME_M)] += 1
        while left and len(offers) < BATCH:
            worth = scores.clip(-SPENT_LOGITS) - SPENT_LOGITS * (looks >= VIEWS_A_PLACE)
            best = np.array([k.voxels[worth[k.voxels].argmax()] for k in left])
            away_m = np.linalg.norm(points[best, :2] - [k.camera[:2] for k in left], axis=1)
            promise = worth[best] - LOGITS_A_METRE * abs(away_m - GOOD_M)
            if not (worth[best] > least).any():
                break
            number = np.where(worth[best] > least, promise, -np.inf).argmax()
            offers.append(self._offer(left.pop(number), points[best[number]]))
            looks[tree.query_ball_point(points[best[number]], SAME_M)] += 1
        return tuple(offers)

    def _offer(self, keyframe: Keyframe, point: Array) -> StoredView:
        self._hints[keyframe.id] = point.copy()
        return StoredView(keyframe.id, keyframe.jpeg, keyframe.shares_of(point[None])[0])


def _still_there(sightings: list[Sighting], keyframes: list[Keyframe]) -> list[Sighting]:
    """Those that no newer keyframe has seen through."""

    def refutes(keyframe: Keyframe, one: Sighting) -> bool:
        is_near = math.dist(keyframe.camera[:2], one.position[:2]) < REFUTING_M
        return (
            keyframe.id > one.keyframe
            and is_near
            and bool(keyframe.view.sees_past(one.position + DRIFT_M, PAST_M).all())
        )

    return [one for one in sightings if not any(refutes(keyframe, one) for keyframe in keyframes)]


def glimpse(
    keyframe: Keyframe, patches: Array, points: Array, margins: Callable[[Array], Array]
) -> list[Sighting]:
    """A view's own patches on some points, as a sighting, if it shows them.

    From near, a large thing overflows the picture, and a detector boxes only some part of it.
    """
    if not len(shown := points[keyframe.shows(points)]):
        return []
    columns, rows = (keyframe.shares_of(shown) * patches.shape[1::-1]).astype(int).T
    mean = patches[rows, columns].mean(axis=0, keepdims=True)
    score = float(margins(mean / np.linalg.norm(mean))[0]) - NEUTRAL
    return [Sighting(keyframe.id, keyframe.box_of(shown), shown[0], 0.0, score)]


def _placed(box: Array, view: DepthView) -> tuple[Array, float] | None:
    """The position and size of what a box holds. None if there is no depth in it."""
    camera = view.intrinsics
    corners = box.reshape(2, 2) * (camera.width, camera.height)
    sides = corners[1] - corners[0]
    (left, top), (right, bottom) = (corners.mean(axis=0) + CORE * np.array([-sides, sides])).astype(
        int
    )
    core = np.s_[top : bottom + 1, left : right + 1]
    depth_m, points = view.depth_m[core].ravel(), view.points[core].reshape(-1, 3)
    standing = (depth_m > 0) & (points[:, 2] > view.pose.z + FLOOR_M)
    counted = standing if standing.sum() > STANDING_SHARE * len(depth_m) else depth_m > 0
    if not counted.any():
        return None
    front_m = np.quantile(depth_m[counted], FRONT_SHARE, method="nearest")
    counted &= abs(depth_m - front_m) <= THICKNESS * front_m
    surface = points[counted]
    middle = np.linalg.norm(surface - np.median(surface, axis=0), axis=1).argmin()
    return surface[middle], float(front_m * (sides / (camera.fx, camera.fy)).max())
