"""The scene map of each floor, which grows as the robot explores, and of the whole home."""

import math
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Self
from uuid import uuid4

import cv2
import numpy as np

from seqwalker.errors import InputError
from seqwalker.geometry import SAME_FLOOR_M, Array, Point, Pose, Position
from seqwalker.language.storeys import is_storey
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.mapping.keyframes import Keyframes
from seqwalker.mapping.obstacles import ObstacleLayer
from seqwalker.mapping.zones import MAX_NAME, MAX_ZONES, Zone, zone_name

UNKNOWN, FREE, OCCUPIED = 0, 1, 2
GROWTH_CELLS = 64
MAX_CELLS = 100_000_000
"""A square kilometre. Only a broken pose asks for more, and it would take all the memory."""

Window = tuple[slice, slice]


@dataclass
class SceneMap:
    """The map of one floor: an occupancy grid, obstacles, labels, embeddings, keyframes and names.

    Arrays are indexed [y, x]. The centre of cell [0, 0] is at `first_cell` times `cell_m`.
    """

    cell_m: float
    first_cell: tuple[int, int] = (0, 0)
    cells: Array = field(default_factory=lambda: np.zeros((0, 0, 2), np.uint8))
    """Occupancy and label."""
    votes: Array = field(default_factory=lambda: np.zeros((0, 0), np.int8))
    """How many more sightings agreed with the label than did not."""
    witnesses: Array = field(default_factory=lambda: np.zeros((0, 0, 3), np.float32))
    """A point that showed each occupied cell to be so. Seeing past it clears the cell."""
    floor_m: float = 0.0
    frames: int = 0
    """How many frames were mapped. `floor_m` is the mean of the heights that they came from."""
    nearness: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    """One over the least distance from which a vision pass has seen each cell; 0 if none has."""
    things: FeatureLayer = field(default_factory=FeatureLayer)
    """Patch embeddings, by voxel."""
    areas: FeatureLayer = field(default_factory=FeatureLayer)
    """Image embeddings, by the ground that the images showed."""
    names: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """The places that users have named."""
    headings: dict[str, float] = field(default_factory=dict)
    """The robot's yaw at each, where that is known."""
    obstacles: ObstacleLayer = field(default_factory=ObstacleLayer)
    keyframes: Keyframes = field(default_factory=Keyframes)
    denials: dict[str, list[Position]] = field(default_factory=dict)
    """For a thing's name, the places where users have said that it is not."""
    zones: tuple[Zone, ...] = ()
    """The lasting keep-out zones."""

    @property
    def occupancy(self) -> Array:
        return self.cells[..., 0]

    @property
    def labels(self) -> Array:
        return self.cells[..., 1]

    def cell_of(self, points: Array | Point) -> Array:
        """The (column, row) under each point."""
        whole = np.rint(np.asarray(points)[..., :2] / self.cell_m).astype(np.intp)
        return np.asarray(whole - self.first_cell)

    def is_unknown(self, points: Array) -> Array:
        """Whether no view has shown what is at each point. They must lie within a `window`."""
        column, row = self.cell_of(points).T
        return np.asarray(self.occupancy[row, column] == UNKNOWN)

    def window(self, centre: Point, radius_m: float) -> Window:
        """The square of cells around a point. The map grows to hold it."""
        reach = math.ceil(radius_m / self.cell_m) + 1
        if not self.votes.size:
            self.first_cell = round(centre[0] / self.cell_m), round(centre[1] / self.cell_m)
        middle = self.cell_of(centre)
        self._grow(reach - middle, middle + reach + 1 - self.votes.shape[::-1])
        column, row = self.cell_of(centre).tolist()
        return slice(row - reach, row + reach + 1), slice(column - reach, column + reach + 1)

    def crop(self, pose: Pose, size: int, stride: int = 1) -> Array:
        """An egocentric crop, (occupancy, label) x size x size, with the robot facing up.

        Each cell is the maximum of stride x stride map cells, so that no thin wall is lost.
        """
        side = size * stride
        if not self.votes.size:
            return np.zeros((2, size, size), np.uint8)
        cos, sin = math.cos(pose.yaw_rad), math.sin(pose.yaw_rad)
        right_and_down = np.array([[sin, -cos], [-cos, -sin]])
        robot = np.array(pose.xy) / self.cell_m - self.first_cell
        corner = robot - right_and_down.sum(axis=1) * (side - 1) / 2
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        to_map = np.column_stack([right_and_down, corner])
        turned = cv2.warpAffine(self.cells, to_map, (side, side), flags=flags)
        pooled = cv2.dilate(turned, np.ones((stride, stride), np.uint8), anchor=(0, 0))
        return pooled[::stride, ::stride].transpose(2, 0, 1)

    def keep_zones(self, outlined: Iterable[Zone]) -> None:
        """Make zones last. One that the floor has already, by name and place, stays as it is."""
        self.zones += tuple(
            replace(new, lasting=True)
            for new in outlined
            if not any(old.name == new.name and old.meets(new) for old in self.zones)
        )

    def copy(self) -> Self:
        """One that later frames leave as it is. Keyframes never change, and so are shared."""
        return replace(
            deepcopy(
                replace(self, things=FeatureLayer(), areas=FeatureLayer(), keyframes=Keyframes())
            ),
            things=self.things.copy(),
            areas=self.areas.copy(),
            keyframes=replace(self.keyframes, by_id=dict(self.keyframes.by_id)),
        )

    def _grow(self, short_before: Array, short_after: Array) -> None:
        if (short_before <= 0).all() and (short_after <= 0).all():
            return
        (left, below), (right, above) = (
            np.where(short > 0, short + GROWTH_CELLS, 0).tolist()
            for short in (short_before, short_after)
        )
        rows, columns = self.votes.shape
        if (below + rows + above) * (left + columns + right) > MAX_CELLS:
            raise InputError("the robot's pose is too far from the rest of its map to be right")
        padding = ((below, above), (left, right))
        self.cells = np.pad(self.cells, (*padding, (0, 0)))
        self.witnesses = np.pad(self.witnesses, (*padding, (0, 0)))
        self.votes = np.pad(self.votes, padding)
        self.nearness = np.pad(self.nearness, padding)
        self.first_cell = self.first_cell[0] - left, self.first_cell[1] - below


@dataclass
class HomeMap:
    """A `SceneMap` for each floor of a home, so that no wall upstairs blocks a room below."""

    floors: list[SceneMap]
    current: int = 0
    """The floor on which the robot last stood."""
    id: str = field(default_factory=lambda: uuid4().hex)
    """Tells this map, however it grows, from every other."""

    @classmethod
    def empty(cls, cell_m: float) -> Self:
        return cls([SceneMap(cell_m)])

    @property
    def here(self) -> SceneMap:
        """The map of the current floor."""
        return self.floors[self.current]

    @property
    def names(self) -> dict[str, Position]:
        return {name: place for floor in self.floors for name, place in floor.names.items()}

    @property
    def zones(self) -> tuple[Zone, ...]:
        return tuple(zone for floor in self.floors for zone in floor.zones)

    def floor_name(self, floor: SceneMap) -> str:
        """The first of its places' names that is a storey's, or else its number among several."""
        number = next(n for n, one in enumerate(self.floors, 1) if one is floor)
        unnamed = f"floor {number}" if len(self.floors) > 1 else ""
        return next(filter(is_storey, floor.names), unnamed)

    def floor_at(self, height_m: float | None) -> SceneMap:
        """The nearest floor to a height or, with none, the current one."""
        if height_m is None:
            return self.here
        return min(self.floors, key=lambda floor: abs(floor.floor_m - height_m))

    def add_zone(self, name: str, corners: Iterable[Point], height_m: float | None = None) -> Zone:
        """Make a lasting keep-out zone of a user's polygon, on the current floor by default."""
        floor = self.floor_at(height_m)
        if height_m is not None and not abs(floor.floor_m - height_m) <= SAME_FLOOR_M:
            raise InputError(f"the map has no floor at z={height_m:g}")
        zone = Zone.checked(name, corners, floor.floor_m)
        if any(one.name == zone.name for one in self.zones):
            raise InputError(f"another zone is called {zone.name!r}: remove that one first")
        if len(self.zones) >= MAX_ZONES:
            raise InputError(f"the map has its limit of {MAX_ZONES} zones")
        floor.zones += (zone,)
        return zone

    def remove_zone(self, name: str) -> None:
        """Lift every lasting zone of a name."""
        names = dict.fromkeys(zone.name for zone in self.zones)
        if (name := zone_name(name)) not in names:
            known = ", ".join(names) or "none"
            raise InputError(f"no zone is called {name[:MAX_NAME]!r}; the map has: {known}")
        for floor in self.floors:
            floor.zones = tuple(zone for zone in floor.zones if zone.name != name)

    def copy(self) -> Self:
        return replace(self, floors=[floor.copy() for floor in self.floors])

    def move_to(self, height_m: float) -> int:
        """Make the floor at this height the current one, adding a floor if none is near."""
        away_m = [abs(one.floor_m - height_m) if one.frames else 0.0 for one in self.floors]
        if min(away_m) > SAME_FLOOR_M:
            self.floors.append(SceneMap(self.here.cell_m, floor_m=height_m, frames=1))
            away_m.append(0.0)
        self.current = away_m.index(min(away_m))
        return self.current

    def stand_at(self, height_m: float) -> SceneMap:
        """`move_to`, for a frame that is to be mapped.

        A floor's height is the mean of where the robot stood on it. So one that was begun on the
        stairs settles at the storey above, and any other stairs then lead to the same map.
        """
        floor = self.floors[self.move_to(height_m)]
        floor.frames += 1
        floor.floor_m += (height_m - floor.floor_m) / floor.frames
        return floor
