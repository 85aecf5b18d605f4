"""The simulator's ground truth of where a robot can stand, and of its shortest paths."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import product

import cv2
import numpy as np
from scipy.ndimage import map_coordinates
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import dijkstra
from trimesh.intersections import slice_faces_plane

from seqwalker.config.robot import RobotConfig
from seqwalker.errors import InputError
from seqwalker.geometry import Array, Point

CELL_M = 0.05
MAX_SIDE_M = 150.0
INFLATION_M = 0.4
"""Safe paths keep this much more than the robot's radius from obstacles, where there is room."""
SNAP_M = 0.5
"""A goal is moved at most this far, to where the robot can stand."""
NEAR_LIMITS_M, AROUND_M = (5.0, 9.0), 1.0
"""Most goals are near, and a search that ends this far past the start skips most of a house."""
NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))
"""With the knight's moves, a path on the grid is within 3% of the straight line."""
SUBPIXEL_BITS = 4
BESIDE_M = np.array(sorted(product(np.arange(-2, 3) * CELL_M / 2, repeat=2), key=np.linalg.norm))


class NavGrid:
    """A grid of the scene's main floor, indexed [y, x], for the benchmark's motion and paths.

    `distances(goal, safe=False)` is a cached grid of path lengths to a goal.
    """

    def __init__(self, triangles: Array, robot: RobotConfig, floor_m: float | None = None) -> None:
        low, high = triangles.min(axis=(0, 1))[:2], triangles.max(axis=(0, 1))[:2]
        if not (high - low).max() <= MAX_SIDE_M:
            raise InputError(f"the scene is over {MAX_SIDE_M:.0f} m across: is it in metres?")
        self._origin = low.astype(float) - 4 * CELL_M
        columns, rows = np.ceil((high - low) / CELL_M).astype(int) + 9
        self._shape = int(rows), int(columns)
        self._radius_m = robot.body.inner_m
        self.floor_m = _floor_height_m(triangles) if floor_m is None else floor_m

        knee_m = self.floor_m + robot.climb_m
        self.floors = _slab(triangles, self.floor_m - robot.climb_m, knee_m)
        self.solids = _slab(triangles, knee_m, self.floor_m + robot.height_m)
        """The triangles that the robot can stand on, and those that are in its way."""
        floor, solid = (
            rasterise(one, self._origin, self._shape, CELL_M) for one in (self.floors, self.solids)
        )
        self._clearance_m = CELL_M * cv2.distanceTransform(
            cv2.subtract(floor, solid), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
        )
        self._free = self._clearance_m >= self._radius_m
        self._cells = np.argwhere(self._free)
        if not len(self._cells):
            raise InputError("the scene has no floor with room for the robot")
        self.distances = lru_cache(maxsize=64)(self._distances)

    def clearance_m(self, points: Array | Point) -> Array:
        """The distance from each point to the nearest obstacle, or to the floor's edge."""
        return self.read(self._clearance_m, points)

    def fits(self, points: Array | Point) -> Array:
        """Whether the robot can stand at each point."""
        return self.read(self._free, points)

    def snapped(self, point: Point) -> Point:
        """The nearest point on the grid where the robot fits, if one is just beside it.

        A robot may stand a little nearer to things than the grid allows.
        """
        x, y = (around := point + BESIDE_M)[self.fits(around).argmax()].tolist()
        return x, y

    def read(self, grid: Array, points: Array | Point) -> Array:
        """A grid's values at world points. Points outside it read its border, which is solid."""
        cells = np.rint((np.asarray(points) - self._origin) / CELL_M)
        cells = np.minimum(np.maximum(cells, 0), (self._shape[1] - 1, self._shape[0] - 1))
        index = cells.astype(np.intp)
        return np.asarray(grid[index[..., 1], index[..., 0]])

    def read_smoothly(self, field: Array, points: Array) -> Array:
        """`read`, interpolated wherever all four cells around a point are finite."""
        cells = ((points - self._origin) / CELL_M).T[::-1]
        smooth = map_coordinates(field, cells, order=1, cval=np.inf).T
        return np.where(np.isfinite(smooth), smooth, self.read(field, points))

    @cached_property
    def regions(self) -> Array:
        """A number for each connected stretch of free floor; 0 where the robot does not fit."""
        return np.asarray(cv2.connectedComponents(self._free.view(np.uint8))[1])

    def area_around_m2(self, point: Point) -> float:
        """How much floor the robot can reach from a point."""
        region = self.read(self.regions, point)
        return float((self.regions == region).sum() * CELL_M**2) if region else 0.0

    @cached_property
    def most_open_point(self) -> Point:
        """The point of the largest region that is farthest from any obstacle."""
        largest = np.bincount(self.regions[self._free]).argmax()
        best = (self._clearance_m * (self.regions == largest)).argmax()
        x, y = self._centres(np.array(np.unravel_index(best, self._shape)))
        return float(x), float(y)

    def route(self, start: Point, goal: Point) -> Array:
        """The points of the safe path from start to goal; empty if there is none."""
        field = self.distances(goal, safe=True)
        if not np.isfinite(self.read(field, start)):
            return np.empty((0, 2))
        column, row = np.rint((np.asarray(start) - self._origin) / CELL_M).astype(int).tolist()
        cells = [(row, column)]
        while field[row, column] > 0:
            nearby = field[row - 2 : row + 3, column - 2 : column + 3]
            down, across = divmod(int(nearby.argmin()), 5)
            row, column = row + down - 2, column + across - 2
            cells.append((row, column))
        return self._centres(np.array(cells))

    def tour_m(self, start: Point, stops: Iterable[Array]) -> float:
        """The shortest path that touches each stop in turn. A stop is a mask of `free_points`."""
        lengths_m = self.distances(start)[self._free]
        count = len(lengths_m)
        for stop in stops:
            # One more node, with an edge to each point of the stop as long as the way there.
            edges = csr_array(np.where(stop, lengths_m + 1, 0)[None])
            graph = vstack([self._graph, edges], format="csr")
            graph.resize(count + 1, count + 1)
            lengths_m = dijkstra(graph, indices=count)[:count] - 1
        return float(lengths_m.min())

    def distances_around(self, start: Point, goal: Point) -> Array:
        """The safe `distances`, worked out no further from the goal than a start calls for."""
        for limit_m in NEAR_LIMITS_M:
            if math.dist(start, goal) < limit_m - AROUND_M:
                field = self.distances(goal, safe=True, limit_m=limit_m)
                if self.read(field, start) < limit_m - AROUND_M:
                    return field
        return self.distances(goal, safe=True)

    def _distances(self, goal: Point, *, safe: bool = False, limit_m: float = math.inf) -> Array:
        """A grid of path lengths to the goal; `safe` makes ground near obstacles count for more."""
        field = np.full(self._shape, np.inf, np.float32)
        x, y = self.free_points.T
        away_m2 = (x - goal[0]) ** 2 + (y - goal[1]) ** 2
        if away_m2.min() <= SNAP_M**2:
            graph = self._safe_graph if safe else self._graph
            field[self._free] = dijkstra(graph, indices=int(away_m2.argmin()), limit=limit_m)
        return field

    @cached_property
    def free_points(self) -> Array:
        """The centre of each cell where the robot fits: N x 2."""
        return self._centres(self._cells)

    @cached_property
    def _graph(self) -> csr_array:
        count = len(self._cells)
        node = np.full(self._shape, -1, np.int32)
        node[self._free] = np.arange(count)
        steps = np.concatenate([NEIGHBOURS, np.negative(NEIGHBOURS)])
        ends = node[self._cells[:, :1] + steps[:, 0], self._cells[:, 1:] + steps[:, 1]]
        joined = ends >= 0
        lengths_m = np.broadcast_to(np.hypot(*steps.T) * CELL_M, ends.shape)[joined]
        starts = np.concatenate([[0], joined.sum(axis=1).cumsum()]).astype(np.int32)
        return csr_array((lengths_m, ends[joined], starts), shape=(count, count))

    @cached_property
    def _safe_graph(self) -> csr_array:
        squeeze = 1 - (self._clearance_m[self._free] - self._radius_m) / INFLATION_M
        graph = self._graph.copy()
        graph.data *= 1 + 3 * np.maximum(squeeze, 0)[graph.indices] ** 2
        return graph

    def _centres(self, cells: Array) -> Array:
        return np.asarray(self._origin + cells[..., ::-1] * CELL_M)


def rasterise(triangles: Array, origin: Array, shape: tuple[int, int], cell_m: float) -> Array:
    """A grid that is 255 in the cells under some triangles, and 0 elsewhere."""
    corners = np.rint((triangles[..., :2] - origin) / cell_m * 2**SUBPIXEL_BITS).astype(np.int32)
    grid = np.zeros(shape, np.uint8)
    cv2.polylines(grid, list(corners), True, 255, shift=SUBPIXEL_BITS)
    # One at a time, since fillPoly would cancel overlaps. The outlines cover the small ones.
    for triangle in corners[np.abs(area_vectors(triangles)[:, 2]) > cell_m**2]:
        cv2.fillConvexPoly(grid, triangle, 255, shift=SUBPIXEL_BITS)
    return grid


def area_vectors(triangles: Array) -> Array:
    """Each triangle's normal, as long as its area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def _floor_height_m(triangles: Array) -> float:
    """The lowest large level that faces up. A ceiling or a roof may be larger, but is higher."""
    vectors = area_vectors(triangles)
    level = vectors[:, 2] > 0.98 * np.linalg.norm(vectors, axis=1)
    if not level.any():
        raise InputError("the scene has no level floor: set scene.up or scene.floor_m")
    heights_m, areas_m2 = triangles[level, :, 2].mean(axis=1), vectors[level, 2]
    _, layer = np.unique(np.rint(heights_m / CELL_M), return_inverse=True)
    totals_m2 = np.bincount(layer, areas_m2)
    lowest = layer == np.argmax(totals_m2 >= 0.3 * totals_m2.max())
    return round(float(np.average(heights_m[lowest], weights=areas_m2[lowest])), 2)


def _slab(triangles: Array, low_m: float, high_m: float) -> Array:
    """The parts of the triangles that lie between two heights."""
    for direction, height_m in ((1.0, low_m), (-1.0, high_m)):
        vertices = triangles.reshape(-1, 3)
        faces = np.arange(len(vertices)).reshape(-1, 3)
        normal, origin = np.array([0, 0, direction]), np.array([0, 0, height_m])
        vertices, faces, _ = slice_faces_plane(vertices, faces, normal, origin)
        triangles = vertices[faces]
    return triangles
