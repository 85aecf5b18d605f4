"""The rooms and things that a floor's map holds, each with its name and its outline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from seqwalker.config import Config
from seqwalker.geometry import Array, Point, Position
from seqwalker.mapping.finder import TOUCHING_M, PlaceFinder
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.keyframes import AROUND_M, ON_SURFACE_M
from seqwalker.mapping.projection import DepthView
from seqwalker.mapping.scene_map import FREE, UNKNOWN, SceneMap
from seqwalker.perception.features import PromptEmbeddings

LEAST_VOXELS = 3
"""Fewer than this are more often a stray patch than a thing."""
STRAY = 0.15
"""A part under this share of the largest of its kind is left out, and so is such a glimpse."""
CORE = 0.6
"""The share of its voxels, from the middle, that outline a thing. The wall behind matches too."""
OUTLINE_CELLS = 1.0
"""How far a room's outline may stray from its cells."""


@dataclass(frozen=True)
class MapLabel:
    """Something on the map that has a name."""

    name: str
    position: Position
    outline: tuple[Point, ...] = ()
    """In order round the ground that it covers."""
    yaw_rad: float | None = None
    """The way that the robot is to face, at a named place."""


@dataclass(frozen=True, eq=False)
class Thing:
    """A piece of furniture that is surely what it seems: touching voxels of one class."""

    name: str
    points: Array = field(repr=False)

    @property
    def label(self) -> MapLabel:
        x, y, z = np.median(self.points, axis=0).tolist()
        hull = cv2.convexHull(_faces(self.points)[:, :2].astype(np.float32))
        return MapLabel(self.name, (x, y, z), _polygon(hull[:, 0]))


@dataclass(frozen=True)
class LabelledBox:
    """Where a thing shows in a picture, as shares of its width and height."""

    name: str
    left: float
    top: float
    right: float
    bottom: float


def recognise(
    scene: SceneMap, prompts: PromptEmbeddings, config: Config
) -> tuple[list[MapLabel], list[Thing]]:
    """A floor's rooms and things. It needs only the negative prompts."""
    if not len(scene.areas.keys):
        return [], []
    finder = PlaceFinder(scene, plan := FloorPlan.of(scene), prompts, config)
    rooms = [
        _room(name, plan.rooms == number, plan, scene.floor_m)
        for number, name in finder.room_kinds().items()
    ]
    things = []
    for name, points in finder.sure_things():
        parts = _parts(points)
        least = STRAY * max(map(len, parts), default=0)
        things += [Thing(name, _core(part)) for part in parts if len(part) >= least]
    return rooms, things


def named_places(scene: SceneMap) -> list[MapLabel]:
    return [MapLabel(name, at, (), scene.headings.get(name)) for name, at in scene.names.items()]


def corrections(scene: SceneMap) -> list[MapLabel]:
    """One for each place where users have said that a thing is not."""
    return [
        Thing(name, part).label
        for name, points in scene.denials.items()
        for part in _parts(np.reshape(points, (-1, 3)), 2 * TOUCHING_M, least=1)
    ]


def boxes_in(view: DepthView, things: Iterable[Thing]) -> Iterator[LabelledBox]:
    """A box round the part of each thing that a view shows."""
    for thing in things:
        pixels, depth_m = view.project(thing.points)
        shown = (depth_m > 0) & (abs(view.depth_m[pixels] - depth_m) < ON_SURFACE_M)
        if shown.sum() >= max(LEAST_VOXELS, STRAY * len(shown)):
            projected = np.insert(_faces(thing.points[shown]), 3, 1, axis=1) @ view.world_to_image.T
            shares = projected[:, :2] / projected[:, 2:].clip(1e-3) / view.depth_m.shape[::-1]
            box = np.append(shares.min(axis=0), shares.max(axis=0)).clip(0, 1)
            yield LabelledBox(thing.name, *box.tolist())


def _room(name: str, cells: Array, plan: FloorPlan, floor_m: float) -> MapLabel:
    """Its name goes where its floor is most open."""
    known = (cells & (plan.occupancy != UNKNOWN)).view(np.uint8)
    contours, _ = cv2.findContours(known, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), OUTLINE_CELLS, closed=True)
    clearance_m = plan.distance_m(~(cells & (plan.occupancy == FREE)))
    x, y = plan.centres(clearance_m == clearance_m.max())[0].tolist()
    return MapLabel(name, (x, y, floor_m), _polygon(plan.origin + corners[:, 0] * plan.cell_m))


def _parts(points: Array, apart_m: float = TOUCHING_M, least: int = LEAST_VOXELS) -> list[Array]:
    """The groups of points that touch, as seen from above."""
    if len(points) < least:
        return []
    tree = KDTree(points[:, :2])
    _, parts = connected_components(
        tree.sparse_distance_matrix(tree, apart_m, output_type="coo_matrix")
    )
    return [points[parts == n] for n in np.flatnonzero(np.bincount(parts) >= least)]


def _core(points: Array) -> Array:
    away_m = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    return np.asarray(points[away_m.argsort()[: max(LEAST_VOXELS, round(CORE * len(points)))]])


def _faces(points: Array) -> Array:
    return np.vstack([points + offset for offset in AROUND_M])


def _polygon(corners: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in corners.tolist())
