"""The explored part of a floor's map, as the 2D grids that planning works on, and its rooms."""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import cv2
import numpy as np

from seqwalker.geometry import Array, Point
from seqwalker.mapping.scene_map import FREE, OCCUPIED, SceneMap, Window
from seqwalker.mapping.zones import Zone

BORDER_CELLS = 8
TALL_M = 1.15
"""Over a worktop or a sofa's back. Anything as tall divides rooms, and hides what is behind."""
LARGE_M2 = 1000.0
"""The plan of a house spans less. In a larger one, work is kept to the part that matters."""
ROOM_REACH_M = 5.0
"""How much of a large plan, each way from a point, shows where its room ends."""
NECK_M = 0.25
"""Two spaces are two rooms if the way between them has this much less clearance than either."""
ROOMY_M = 2.5
"""Clearance counts up to here, so that all unknown space is one room."""
SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class FloorPlan:
    """A snapshot of a floor's occupancy grid, cut to what has been seen, with geometric queries.

    Its grids are indexed [y, x], and have a border of unknown cells.
    """

    origin: Point
    """The centre of cell [0, 0]."""
    cell_m: float
    occupancy: Array
    tall: Array
    """The occupied cells that hold something over `TALL_M` high."""
    nearness: Array
    """As `SceneMap.nearness`."""
    obstacles: Array
    """N x 2: the points that the robot must keep clear of."""
    cameras: Array = field(default_factory=lambda: np.zeros((0, 4)))
    """For each keyframe: the x and y of its camera, its yaw, and half its field of view."""

    @classmethod
    def of(cls, scene: SceneMap) -> Self:
        seen: Array = scene.occupancy | (scene.nearness > 0)
        x, y, width, height = cv2.boundingRect(seen)
        known = slice(y, y + height), slice(x, x + width)
        occupancy = scene.occupancy[known]
        tall = (occupancy == OCCUPIED) & (scene.witnesses[known][..., 2] > scene.floor_m + TALL_M)
        x_m, y_m = (np.add(scene.first_cell, (x, y)) - BORDER_CELLS) * scene.cell_m
        grids = occupancy, tall, scene.nearness[known]
        occupancy, tall, nearness = (np.pad(grid, BORDER_CELLS) for grid in grids)
        points = scene.obstacles.points(), scene.keyframes.cameras
        return cls((float(x_m), float(y_m)), scene.cell_m, occupancy, tall, nearness, *points)

    @property
    def is_large(self) -> bool:
        return self.tall.size * self.cell_m**2 > LARGE_M2

    @cached_property
    def known(self) -> Array:
        """The cells whose floor has been seen, or that a vision pass has looked over."""
        return np.asarray((self.occupancy == FREE) | (self.nearness > 0))

    def cells(self, points: Array | Point) -> tuple[Array, Array]:
        """The rows and the columns under points. Those outside the plan get its border."""

        def along(axis: int, count: int) -> Array:
            away_m = np.subtract(np.asarray(points)[..., axis], self.origin[axis], dtype=float)
            return np.asarray(np.rint(away_m / self.cell_m).clip(0, count - 1), np.intp)

        height, width = self.tall.shape
        return along(1, height), along(0, width)

    def holds(self, points: Array) -> Array:
        """Whether each point lies on the plan."""
        cells = np.rint((points - self.origin) / self.cell_m)
        return np.asarray(((cells >= 0) & (cells < self.tall.shape[::-1])).all(axis=1))

    def under(self, zone: Zone) -> Array:
        """The cells that a zone overlaps."""
        return zone.covers(self.origin, self.cell_m, self.tall.shape)

    def window(self, points: Array | Point, reach_m: float) -> Window:
        """The cells that some points span, and those within reach along each axis."""
        reach = round(reach_m / self.cell_m)
        rows, columns = (
            slice(max(0, n.min() - reach), n.max() + reach) for n in self.cells(points)
        )
        return rows, columns

    def centres(self, mask: Array) -> Array:
        """The centres of a mask's cells, N x 2, in the order in which the mask indexes a grid."""
        return np.asarray(self.origin + np.argwhere(mask)[:, ::-1] * self.cell_m)

    def mask(self, points: Array | Point) -> Array:
        """A grid that is true in the cells under some points."""
        mask = np.zeros_like(self.tall)
        mask[self.cells(points)] = True
        return mask

    def distance_m(self, mask: Array) -> Array:
        """From each cell to the nearest one of a mask, in a straight line."""
        return distance_m(mask, self.cell_m)

    def within(self, mask: Array, reach_m: float) -> Array:
        """Where `distance_m` is at most this, at a fraction of its cost."""
        reach = math.ceil(reach_m / self.cell_m)
        disc = distance_m(np.pad([[True]], reach), self.cell_m) <= reach_m
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        span = np.s_[max(0, y - reach) : y + height + reach, max(0, x - reach) : x + width + reach]
        near = np.zeros_like(mask)
        near[span] = cv2.dilate(mask[span].view(np.uint8), disc.view(np.uint8))
        return near

    def in_sight(self, start: Point | Array, ends: Array) -> Array:
        """Whether nothing tall stands between a point, or each of some, and each of some others."""
        longest_m = np.linalg.norm(ends - start, axis=1).max(initial=self.cell_m)
        along = np.linspace(0, 1, int(2 * longest_m / self.cell_m))[:, None, None]
        return np.asarray(~self.tall[self.cells(start + along * (ends - start))].any(axis=0))

    @cached_property
    def rooms(self) -> Array:
        """A number for each cell's room."""
        return split_rooms(self.tall, self.cell_m)

    def room_at(self, point: Array | Point) -> Array:
        """The cells of a point's room. In a large plan, only those near the point."""
        if not self.is_large:
            return np.asarray(self.rooms == self.rooms[self.cells(point)])
        window, rooms = self.window(point, ROOM_REACH_M), np.full(self.tall.shape, -1, np.int16)
        rooms[window] = split_rooms(self.tall[window], self.cell_m)
        return np.asarray(rooms == rooms[self.cells(point)])


def distance_m(mask: Array, cell_m: float) -> Array:
    """From each cell to the nearest one of a mask, in a straight line."""
    cells = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(cells * cell_m)


def split_rooms(walls: Array, cell_m: float) -> Array:
    """A number for each cell's room: a watershed of the distance to walls, cut at doorways.

    It is only to be read, since the same walls get the same array.
    """
    return _split(walls.tobytes(), walls.shape, cell_m)


@lru_cache(maxsize=12)
def _split(walls: bytes, shape: tuple[int, int], cell_m: float) -> Array:
    from skimage.measure import label
    from skimage.morphology import local_maxima
    from skimage.segmentation import watershed

    clearance_m = distance_m(np.frombuffer(walls, bool).reshape(shape), cell_m).clip(max=ROOMY_M)
    return np.asarray(watershed(-clearance_m, label(local_maxima(_levelled(clearance_m)))))


def _levelled(clearance_m: Array) -> Array:
    """Each peak cut flat `NECK_M` under its top, so that one with no neck joins a higher one.

    Its maxima are those of a morphological reconstruction, which takes several times as long.
    """
    levels_m, cut = clearance_m.copy(), np.pad(np.zeros(clearance_m.shape, np.uint8), 1)
    peaks = clearance_m == cv2.dilate(clearance_m, SQUARE)
    flags = 8 | cv2.FLOODFILL_FIXED_RANGE
    for row, column in np.argwhere(peaks)[np.argsort(-clearance_m[peaks])].tolist():
        if not cut[row + 1, column + 1]:
            level_m = float(clearance_m[row, column] - NECK_M)
            cv2.floodFill(levels_m, cut, (column, row), (level_m,), (NECK_M,), (ROOMY_M,), flags)
    return levels_m
