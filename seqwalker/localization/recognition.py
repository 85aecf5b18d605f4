"""Place recognition: finds where on which floor a look round was made, with no prior pose."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from seqwalker.geometry import Array, Pose
from seqwalker.localization.agreement import Agreement, Submap, agreement, likeness
from seqwalker.localization.registration import register
from seqwalker.localization.surfels import Surfels
from seqwalker.localization.views import StoredViews
from seqwalker.mapping.scene_map import SceneMap

CELL_M, HEADINGS, LOW_M = 0.2, 72, 1.0
"""The correlative search's steps. What is above and below the height is matched apart."""
CANDIDATES, SAME_M = 16, 1.0
REACH_M = 0.5
NEIGHBOURS, NEIGHBOURS_M, TURN_M = 5, 5.0, 2.0
"""So many keyframes judge each view."""
SHAPE, COLOUR, NOVELTY = 1.0, 0.4, 0.5
"""The weights of evidence against a pose. Another storey may have the same walls."""
UNKNOWN_LIKENESS = 0.75
"""With no colour to go by, shapes must fit the better."""
PROMISING = 0.7
"""A pose is checked if this share as much lies on the map there as at the best one."""


@dataclass(frozen=True)
class Candidate:
    """A pose that the robot may have, and the evidence for it."""

    pose: Pose
    shapes: Agreement
    likeness: float | None
    fixed: int
    """As in `Registration`."""

    @property
    def conflict(self) -> float:
        """The evidence against it in what both sides show: 0 for none, and about 1 at most."""
        likeness = UNKNOWN_LIKENESS if self.likeness is None else self.likeness
        return SHAPE * (1 - self.shapes.share) + COLOUR * (1 - likeness)

    @property
    def misfit(self) -> float:
        """The same, and the surfaces that the map does not show there at all."""
        agreeing, conflicting, total = self.shapes
        return self.conflict + NOVELTY * max(0, total - agreeing - conflicting) / max(1, total)


class FloorIndex:
    """One floor's keyframes, made ready to be searched."""

    def __init__(self, floor: SceneMap) -> None:
        self._floor_m, self._stored = floor.floor_m, StoredViews()
        self._stored.follow(floor.keyframes)

    def candidates(self, seen: Submap) -> list[Candidate]:
        """`seen` is in the frame of the robot. The best fits of its outline are each checked."""
        if not (len(seen.surfels) and len(self._surfels)):
            return []
        fits = [register(seen.surfels, self._surfels, pose, REACH_M) for pose in self._peaks(seen)]
        least = PROMISING * max(one.share for one in fits)
        return [self.check(seen, one.pose) for one in fits if one.share > least]

    def check(self, seen: Submap, guess: Pose) -> Candidate:
        """Judge a pose by the keyframes that were made nearest to each of the views."""
        views = seen.moved(guess).views
        rows = {
            n for one in views for n in self._stored.nearest(one, TURN_M, NEIGHBOURS_M, NEIGHBOURS)
        }
        known = Submap(self._stored.views(sorted(rows, reverse=True)))
        found = register(seen.surfels, known.surfels, guess, REACH_M / 4)
        placed = seen.moved(found.pose)
        shapes = agreement(placed, known)
        colours = likeness(placed, known) if shapes.share > 0.5 else None
        return Candidate(found.pose, shapes, colours, found.fixed)

    @cached_property
    def _surfels(self) -> Surfels:
        return Submap(self._stored.views(range(len(self._stored.ids)))).surfels

    def _peaks(self, seen: Submap) -> Iterator[Pose]:
        """The poses at which the surfels' plan correlates best with the floor's."""
        reach_m = np.hypot(*seen.surfels.points.T[:2]).max() + CELL_M
        corner = self._surfels.points[:, :2].min(axis=0) - 2 * reach_m
        size_m = self._surfels.points[:, :2].max(axis=0) + 2 * reach_m - corner
        floor = cv2.GaussianBlur(_plan(self._surfels, corner, size_m, self._floor_m), (3, 3), 0)
        yaws_rad = np.linspace(-math.pi, math.pi, HEADINGS, endpoint=False).tolist()
        around = np.full(2, reach_m)
        plans = (
            _plan(seen.surfels.at(Pose(0, 0, yaw)), -around, 2 * around, 0) for yaw in yaws_rad
        )
        scores = np.array([cv2.matchTemplate(floor, one, cv2.TM_CCORR) for one in plans])
        cells, headings = round(SAME_M / CELL_M), np.arange(-4, 5)
        for _ in range(CANDIDATES):
            heading, row, column = np.unravel_index(scores.argmax(), scores.shape)
            x, y = (corner + reach_m + CELL_M * np.array([column, row])).tolist()
            yield Pose(x, y, yaws_rad[heading], self._floor_m)
            rows, columns = (slice(max(0, n - cells), n + cells + 1) for n in (row, column))
            scores[(heading + headings) % HEADINGS, rows, columns] = -np.inf


def _plan(surfels: Surfels, corner: Array, size_m: Array, floor_m: float) -> Array:
    """A grid with the direction that surfaces face in each cell: x and y, low and then high."""
    columns, rows = (size_m / CELL_M).astype(int) + 1
    plan = np.zeros((rows, columns, 2, 2), np.float32)
    column, row = ((surfels.points[:, :2] - corner) / CELL_M).astype(int).T
    is_high = (surfels.points[:, 2] > floor_m + LOW_M).astype(int)
    np.add.at(plan, (row, column, is_high), surfels.normals[:, :2])
    plan /= np.linalg.norm(plan, axis=3, keepdims=True).clip(1)
    return plan.reshape(rows, columns, 4)
