"""Surfels: points with normals on upright surfaces, which are what fixes a pose on a floor."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from scipy.spatial import KDTree

from seqwalker.geometry import Array, Pose
from seqwalker.mapping.feature_layer import keys_of
from seqwalker.mapping.projection import NEIGHBOURHOOD, DepthView, pixel_rays

SPACING_M = 0.15
"""There is one surfel in each such cube, so that their number stands for an area."""
RANGE_M, LASER_RANGE_M = 6.5, 10.0
HEIGHTS_M = 0.08, 2.3
UPRIGHT = 0.5
"""The most that a normal may point up or down."""
FLATNESS = 0.02
"""A pixel is on a plane if it is within this share of its depth from between its neighbours."""
ERROR_M, ERROR_A_SQUARE_METRE = 0.01, 0.0015
"""A surfel's error across its surface, and what a stereo camera adds with distance."""
NORMAL_M = 0.4
"""In a search for the nearest surfel, a radian between normals counts as this far."""
LASER_SPAN = 2
"""A laser's normal is that of the line between the returns this many beams to each side."""


@dataclass(frozen=True, eq=False)
class Surfels:
    """Points, with unit normals that face the sensor."""

    points: Array
    normals: Array
    """Both N x 3."""
    errors_m: Array

    def __len__(self) -> int:
        return len(self.points)

    @classmethod
    def of_depth(cls, view: DepthView) -> Self:
        """On a plane, inverse depth is linear in the pixels, and its slopes give the normal."""
        camera, depth_m = view.intrinsics, view.depth_m
        read = (depth_m > 0) & (depth_m < RANGE_M)
        nearness = read / depth_m.clip(1e-3)
        flat = cv2.erode(read.view(np.uint8), NEIGHBOURHOOD, borderValue=(0,)).view(bool)
        for order in (2, 0), (0, 2):
            flat &= abs(cv2.Sobel(nearness, -1, *order, ksize=1)) < FLATNESS * nearness
        across = cv2.Sobel(nearness, -1, 1, 0)[flat] * camera.fx / 8
        down = cv2.Sobel(nearness, -1, 0, 1)[flat] * camera.fy / 8
        x, y, _ = pixel_rays(camera)[flat].T
        away = np.column_stack([across, down, nearness[flat] - across * x - down * y])
        normals = away @ view.camera_to_world[:3, :3].T / -np.linalg.norm(away, axis=1)[:, None]
        points, errors_m = view.points[flat], ERROR_M + ERROR_A_SQUARE_METRE * depth_m[flat] ** 2
        height_m, (low_m, high_m) = points[:, 2] - view.pose.z, HEIGHTS_M
        upright = (abs(normals[:, 2]) < UPRIGHT) & (height_m > low_m) & (height_m < high_m)
        return cls(points[upright], normals[upright], errors_m[upright])

    @classmethod
    def of_scan(cls, returns: Array) -> Self:
        """From a laser's N x 3 returns in the robot's frame, in the order of its beams."""
        before, after = (np.roll(returns, n, axis=0) for n in (LASER_SPAN, -LASER_SPAN))
        normals = np.cross(after - before, (0, 0, 1))
        lengths_m, ranges_m = np.linalg.norm(normals, axis=1), np.hypot(*returns.T[:2])
        normals /= lengths_m.clip(1e-6)[:, None]
        normals *= -np.sign((normals * returns).sum(axis=1))[:, None]
        flat = abs((normals * (returns - before)).sum(axis=1)) < 2 * ERROR_M
        flat &= (lengths_m > 0) & (lengths_m < ranges_m / 3) & (ranges_m < LASER_RANGE_M)
        return cls(returns[flat], normals[flat], np.full(flat.sum(), ERROR_M))

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """Thinned to `SPACING_M`. Where several meet, the earliest part's stays."""
        columns = [(one.points, one.normals, one.errors_m) for one in parts]
        columns.append((np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0)))
        points, normals, errors_m = map(np.concatenate, zip(*columns, strict=True))
        # Moved out along their normals, a thin wall's two sides share no cube.
        cubes = np.floor(points / SPACING_M + normals / 2)
        _, kept = np.unique(keys_of(cubes), return_index=True)
        return cls(points[kept], normals[kept], errors_m[kept])

    def at(self, pose: Pose) -> Self:
        """In the map, if they were in the frame of a robot at this pose."""
        turn = pose.matrix()[:3, :3].T
        return type(self)(self.points @ turn + pose.position, self.normals @ turn, self.errors_m)

    def nearest(self, others: Self, reach_m: float) -> tuple[Array, Array]:
        """The rows of the others that have a like surfel here within reach, and that one's row."""
        away_m, rows = self._tree.query(others._features, distance_upper_bound=reach_m)
        found = np.flatnonzero(np.isfinite(away_m))
        return found, rows[found]

    @property
    def _features(self) -> Array:
        return np.column_stack([self.points, NORMAL_M * self.normals[:, :2]])

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._features, balanced_tree=False, compact_nodes=False)
