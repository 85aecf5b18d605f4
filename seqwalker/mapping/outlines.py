"""Outlines rooms, things and named places on a floor's map, as keep-out zones."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from seqwalker.config import Config
from seqwalker.geometry import Array, Point
from seqwalker.language import nouns
from seqwalker.language.household import ROOMS
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.coverings import covered_cells
from seqwalker.mapping.finder import SLACK, PlaceFinder
from seqwalker.mapping.floor_plan import SQUARE, FloorPlan
from seqwalker.mapping.lookup import MAX_MISFIT
from seqwalker.mapping.scene_map import UNKNOWN, SceneMap
from seqwalker.mapping.snapshot import Place
from seqwalker.mapping.zones import Zone, zone_name
from seqwalker.perception.prompts import placed

THIS_ROOM = Landmark("this room", "room")
"""Stands for the room that the robot is in."""
RUG, RUGS = Landmark("rug"), frozenset(("rug", "carpet"))
"""All are looked up as a rug: any plain floor passes for a carpet."""
COVERINGS = RUGS | {"mat", "doormat", "runner"}
BERTH_M = 0.25
"""A thing's zone reaches this far past its voxels' middles: a voxel, since its rim scores low."""
TOUCHING_M = 0.4
"""Voxels that share a corner are this near."""
SPOT_M = 0.6
"""The radius of the zone of a named place that is no room."""
WHOLE_SHARE = 0.75
"""If this much of a walled space matches, all of it is the room. With less, it is an open plan."""
RING = np.exp(2j * np.pi * np.arange(12) / 12).view(float).reshape(-1, 2)


class Outliner:
    """Draws a zone round every match of a landmark. Make another when the map changes."""

    def __init__(
        self, scene: SceneMap, plan: FloorPlan, finder: PlaceFinder, config: Config
    ) -> None:
        self._scene, self._plan, self._finder, self._lookup = scene, plan, finder, config.lookup

    def zones(self, landmark: Landmark) -> tuple[Zone, ...]:
        """None last yet. There are none until the map has a match that it trusts."""
        places, is_room = self._finder.places(landmark), landmark.kind == "room"
        if places and places[0].named:
            is_room = is_room or landmark.text.casefold().endswith((*ROOMS, "room"))
            point = places[0].xy
            outlines = self._room_at(point) if is_room else [_hull(np.array([point]), SPOT_M)]
        elif len(self._scene.things.keys) and nouns.is_in(nouns.head(landmark.text), COVERINGS):
            outlines = _fitting(self._coverings(landmark), places)
        elif trusted := [one for one in places if one.score >= self._lookup.trusted]:
            found = self._rooms(landmark) if is_room else self._things(landmark, trusted)
            outlines = _fitting(found, trusted)
        else:
            outlines = []
        return self._named(str(landmark), outlines)

    def room_zones(self, point: Point) -> tuple[Zone, ...]:
        """Of the room at a point, named for its kind, with a number if a zone has that name."""
        (place,) = self._finder.with_rooms([Place(np.array([[*point, self._scene.floor_m]]), 0, 0)])
        kind, taken = place.room or "room", {zone.name for zone in self._scene.zones}
        names = (kind, *(f"{kind} {n}" for n in range(2, len(taken) + 2)))
        return self._named(next(one for one in names if one not in taken), self._room_at(point))

    def _named(self, name: str, outlines: list[Array]) -> tuple[Zone, ...]:
        corners = (tuple(map(tuple, one.astype(float).round(3).tolist())) for one in outlines)
        return tuple(Zone(zone_name(name), one, self._scene.floor_m, False) for one in corners)

    def _things(self, landmark: Landmark, trusted: list[Place]) -> Iterator[Array]:
        """Each touching group of matching voxels that has a trusted one, or a trusted sighting."""
        points, scores = self._scene.things.points, self._finder.scores(placed(landmark))
        seeds = np.vstack(
            [points[scores >= self._lookup.trusted], *(p.points[:1] for p in trusted)]
        )
        tree = KDTree(ground := np.vstack([seeds, points[scores >= self._lookup.enough]])[:, :2])
        parts = connected_components(tree.sparse_distance_matrix(tree, TOUCHING_M))[1]
        return (_hull(ground[parts == part], BERTH_M) for part in np.unique(parts[: len(seeds)]))

    def _coverings(self, landmark: Landmark) -> Iterator[Array]:
        """Each is convex, so that it takes in what furniture stands on."""
        plan, finder = self._plan, self._finder
        landmark = RUG if nouns.is_in(nouns.head(landmark.text), RUGS) else placed(landmark)
        evidence = finder.scores(landmark), finder.over_bare_floor(landmark)
        for part in _contours(covered_cells(self._scene, plan, *evidence, self._lookup)):
            yield _hull(plan.origin + part[:, 0] * plan.cell_m, plan.cell_m / 2)

    def _rooms(self, landmark: Landmark) -> Iterator[Array]:
        """Each space that matches about as well as any, or in an open plan its matching part."""
        plan, lookup, areas = self._plan, self._lookup, self._scene.areas.points[:, :2]
        scores, spaces = self._finder.scores(placed(landmark)), self._spaces()
        numbers = spaces[plan.cells(areas)]
        least = np.clip(scores.max() - SLACK, lookup.trusted, lookup.sure)
        for number in np.setdiff1d(numbers[scores >= least], 0):
            space, own = spaces == number, scores[numbers == number]
            if (own >= lookup.enough).mean() < WHOLE_SHARE:
                nearest = KDTree(areas[numbers == number]).query(plan.centres(space))[1]
                space[space] = own[nearest] >= min(own.max() - SLACK, lookup.sure)
            yield from self._traced(space)

    def _room_at(self, point: Point) -> list[Array]:
        plan, spaces = self._plan, self._spaces()
        if not spaces.any():
            return []
        nearest = np.linalg.norm(plan.centres(spaces > 0) - point, axis=1).argmin()
        return list(self._traced(spaces == spaces[spaces > 0][nearest]))

    def _spaces(self) -> Array:
        """A number for each seen stretch of a room, or 0. Half-seen rooms all join the unknown."""
        from skimage.measure import label

        plan = self._plan
        seen = (plan.known | (plan.occupancy != UNKNOWN)) & ~plan.tall
        wide = cv2.morphologyEx(seen.view(np.uint8), cv2.MORPH_OPEN, SQUARE)
        return np.asarray(label(plan.rooms * wide, connectivity=1))

    def _traced(self, space: Array) -> Iterator[Array]:
        """Outlines of some cells of one room, with what its furniture hides among them."""
        plan = self._plan
        hull = np.zeros(space.shape, np.uint8)
        for part in _contours(space):
            cv2.fillConvexPoly(hull, cv2.convexHull(part), (1,))
        hidden = hull.view(bool) & (plan.rooms == plan.rooms[space][0]) & ~plan.known & ~plan.tall
        for part in _contours(space | hidden):
            corners = cv2.approxPolyDP(part, 1.0, closed=True)[:, 0]
            if cv2.contourArea(corners) * plan.cell_m**2 >= SPOT_M**2:
                yield plan.origin + corners * plan.cell_m


def _fitting(outlines: Iterable[Array], places: Sequence[Place]) -> list[Array]:
    """For "the rug by the bed", those of the places that fit best. With no qualifier, all."""
    if not any(one.misfit for one in places):
        return list(outlines)
    most = min(one.misfit for one in places) + MAX_MISFIT
    points = [one.xy for one in places if one.misfit <= most]
    return [
        outline
        for outline in outlines
        if any(cv2.pointPolygonTest(outline.astype("f"), at, True) > -BERTH_M for at in points)
    ]


def _contours(mask: Array) -> list[Array]:
    return list(
        cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    )


def _hull(points: Array, berth_m: float) -> Array:
    around = (points[:, None] + berth_m * RING).reshape(-1, 2)
    return np.asarray(cv2.convexHull(around.astype(np.float32))[:, 0])
