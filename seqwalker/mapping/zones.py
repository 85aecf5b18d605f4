"""Keep-out zones: named polygons of floor that no part of the robot may enter."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from seqwalker.errors import InputError, plain_line
from seqwalker.footprint import Footprint
from seqwalker.geometry import Array, Point, Pose

MARGIN_M = 0.05
"""Plans keep this much further from a zone than from a wall: no sensor stops the robot at one."""
SPACING_M = 0.025
"""Between the points of an outline, as between those of an obstacle."""
MAX_NAME, MAX_CORNERS, MAX_ZONES = 80, 256, 100
MAX_PERIMETER_M, MAX_AWAY_M = 500.0, 10_000.0
"""Far more than a home needs. Past these, the corners are likely in pixels or millimetres."""
LEAST_M2 = 0.01


@dataclass(frozen=True)
class Zone:
    """A keep-out zone. Several may share a name, as two rugs do."""

    name: str
    corners: tuple[Point, ...]
    """In the map, in order round the polygon."""
    floor_m: float = 0.0
    """The height of its floor."""
    lasting: bool = True
    """It is saved in the map. Otherwise it holds only for the instruction in hand."""

    @classmethod
    def checked(cls, name: str, corners: Iterable[Point], floor_m: float) -> Self:
        """A lasting zone from what a user gave. Raises `InputError` if that is no polygon."""
        if not 0 < len(name := zone_name(name)) <= MAX_NAME or name != plain_line(name):
            raise InputError(f"a zone's name must have 1 to {MAX_NAME} printable characters")
        zone = cls(name, tuple((float(x), float(y)) for x, y in corners), floor_m)
        if not 3 <= len(zone.corners) <= MAX_CORNERS:
            raise InputError(f"a zone has 3 to {MAX_CORNERS} corners, not {len(zone.corners)}")
        if not (np.abs(zone.corners) <= MAX_AWAY_M).all():
            raise InputError(f"a zone's corners must be numbers within {MAX_AWAY_M:g} m of 0")
        if np.linalg.norm(zone._sides, axis=1).sum() > MAX_PERIMETER_M:
            raise InputError(f"a zone's perimeter is over the limit of {MAX_PERIMETER_M:g} m")
        if zone._crosses_itself():
            raise InputError("a zone's sides must not cross: give its corners in order round it")
        if zone.area_m2 < LEAST_M2:
            raise InputError(f"a zone must enclose at least {LEAST_M2:g} square metres")
        return zone

    @property
    def area_m2(self) -> float:
        return float(abs(_cross(np.array(self.corners), self._sides).sum()) / 2)

    @property
    def middle(self) -> Point:
        """Of its bounding box."""
        x, y = (np.min(self.corners, axis=0) + np.max(self.corners, axis=0)) / 2
        return float(x), float(y)

    @property
    def size_and_place(self) -> str:
        x, y = self.middle
        return f"{self.area_m2:.1f} square metres at x={x:.1f} y={y:.1f}"

    def moved(self, origin: Pose) -> Self:
        """In another frame, in which its own begins at `origin`."""
        corners = origin.place(np.array(self.corners))
        return replace(self, corners=tuple(map(tuple, corners.tolist())))

    def gaps_m(self, points: Array | Point) -> Array:
        """From its outline to each point. It is negative inside."""
        return Footprint(0.0, self.corners).gap_m(np.asarray(points))

    def holds(self, point: Array | Point) -> bool:
        return bool(self.gaps_m(point) < 0)

    def meets(self, other: "Zone") -> bool:
        """Whether the two overlap."""
        pairs = (self, other), (other, self)
        return any(one.gaps_m(_outline(two, 0.0)).min() < SPACING_M for one, two in pairs)

    def is_touched(self, body: Footprint, pose: Pose, margin_m: float = 0.0) -> bool:
        """Whether any part of a robot at a pose is inside it, or within a margin of it."""
        if (gap_m := self.gaps_m(pose.xy)) >= body.outer_m + margin_m:
            return False
        return bool(gap_m < 0 or body.gaps_at_m(pose, _outline(self, 0.0)).min() < margin_m)

    @property
    def fence(self) -> Array:
        """N x 2: the points that a plan takes for obstacles, `MARGIN_M` outside it."""
        return _outline(self, MARGIN_M)

    def covers(self, origin: Point, cell_m: float, shape: tuple[int, ...]) -> Array:
        """The cells of a grid, indexed [y, x], that it may overlap. `origin` is a cell's centre."""
        return _cover(self, origin, cell_m, shape)

    @cached_property
    def _sides(self) -> Array:
        return np.asarray(np.roll(self.corners, -1, axis=0) - self.corners)

    def _crosses_itself(self) -> bool:
        starts, sides = np.array(self.corners), self._sides[:, None]
        offsets = starts - starts[:, None]
        straddles = _cross(sides, offsets) * _cross(sides, offsets + self._sides) < -1e-12
        return bool((straddles & straddles.T).any())


def zone_name(text: str) -> str:
    """A name as zones have it: "The  Nursery" is "nursery"."""
    return " ".join(text.casefold().split()).removeprefix("the ")


def called(zones: Iterable[Zone]) -> str:
    """For a message, as in: the keep-out zones "nursery" and "rug"."""
    names = [f'"{name}"' for name in dict.fromkeys(zone.name for zone in zones)]
    return f"the keep-out zone{'s' * (len(names) > 1)} {' and '.join(names)}"


def _cross(one: Array, other: Array) -> Array:
    return np.asarray(one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0])


@lru_cache(maxsize=4 * MAX_ZONES)
def _outline(zone: Zone, outside_m: float) -> Array:
    """Points all round a zone, at a distance. Each snapshot brings equal zones, so it is cached."""
    turns = np.exp(2j * np.pi * np.arange(16) / 16)
    corners = np.array(zone.corners) @ (1, 1j)
    parts = [(corners[:, None] + outside_m * turns).ravel()]
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        side = np.linspace(start, end, int(abs(end - start) / SPACING_M) + 2)
        normal = 1j * np.exp(1j * np.angle(end - start))
        parts += side + outside_m * normal, side - outside_m * normal
    points = np.unique(np.concatenate(parts)).view(float).reshape(-1, 2)
    return np.asarray(points[zone.gaps_m(points) > outside_m - 1e-6])


@lru_cache(maxsize=MAX_ZONES)
def _cover(zone: Zone, origin: Point, cell_m: float, shape: tuple[int, ...]) -> Array:
    cells = (np.array(zone.corners) - origin)[:, ::-1] / cell_m
    low, high = np.floor(cells.min(axis=0)), np.ceil(cells.max(axis=0)) + 1
    (top, left), (bottom, right) = np.clip([low, high], 0, shape).astype(int)
    rows, columns = np.mgrid[top:bottom, left:right]
    covered = np.zeros(shape, bool)
    covered[rows, columns] = zone.gaps_m(origin + np.dstack([columns, rows]) * cell_m) < 0
    columns, rows = np.rint((_outline(zone, 0.0) - origin) / cell_m).astype(int).T
    on_grid = (rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
    covered[rows[on_grid], columns[on_grid]] = True
    return covered
