"""The known part of the map, as a planner needs it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from seqwalker.geometry import Array, Point
from seqwalker.mapping.scene_map import OCCUPIED, SceneMap

BORDER_CELLS = 8
TALL_M = 1.15
"""Over a worktop or a sofa's back. Anything as tall divides rooms, and hides what is behind."""
NECK_M = 0.25
"""Two spaces are two rooms if the way between them has this much less clearance than either."""
ROOMY_M = 2.5
"""Clearance counts up to here, so that all unknown space is one room."""


@dataclass(frozen=True)
class FloorPlan:
    """Grids indexed [y, x], with a border of unknown cells."""

    origin: Point
    """The centre of cell [0, 0]."""
    cell_m: float
    occupancy: Array
    tall: Array
    nearness: Array
    """As `SceneMap.nearness`."""

    @classmethod
    def of(cls, scene: SceneMap) -> Self:
        seen: Array = scene.occupancy | (scene.nearness > 0)
        x, y, width, height = cv2.boundingRect(seen)
        known = slice(y, y + height), slice(x, x + width)
        occupancy = scene.occupancy[known]
        tall = (occupancy == OCCUPIED) & (scene.witnesses[known][..., 2] > scene.floor_m + TALL_M)
        x_m, y_m = (np.add(scene.first_cell, (x, y)) - BORDER_CELLS) * scene.cell_m
        grids = (np.pad(grid, BORDER_CELLS) for grid in (occupancy, tall, scene.nearness[known]))
        return cls((float(x_m), float(y_m)), scene.cell_m, *grids)

    def cells(self, points: Array | Point) -> tuple[Array, Array]:
        """The rows and the columns under points. Those outside the plan get its border."""
        whole = np.rint((np.asarray(points)[..., :2] - self.origin) / self.cell_m).astype(np.intp)
        height, width = self.tall.shape
        return whole[..., 1].clip(0, height - 1), whole[..., 0].clip(0, width - 1)

    def centres(self, mask: Array) -> Array:
        """N x 2, in the order in which the mask would index a grid."""
        return np.asarray(self.origin + np.argwhere(mask)[:, ::-1] * self.cell_m)

    def mask(self, points: Array | Point) -> Array:
        mask = np.zeros_like(self.tall)
        mask[self.cells(points)] = True
        return mask

    def distance_m(self, mask: Array) -> Array:
        """From each cell to the nearest one of a mask, in a straight line."""
        cells = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return np.asarray(cells * self.cell_m)

    def in_sight(self, start: Point, ends: Array) -> Array:
        """Whether nothing tall stands between a point and each of some others."""
        longest_m = np.linalg.norm(ends - start, axis=1).max(initial=self.cell_m)
        along = np.linspace(0, 1, int(2 * longest_m / self.cell_m))[:, None, None]
        return np.asarray(~self.tall[self.cells(start + along * (ends - start))].any(axis=0))

    @cached_property
    def rooms(self) -> Array:
        """A number for each cell's room: the wide places, grown until they meet at the narrows."""
        from skimage.measure import label
        from skimage.morphology import local_maxima, reconstruction
        from skimage.segmentation import watershed

        clearance_m = self.distance_m(self.tall).clip(max=ROOMY_M)
        middles = local_maxima(reconstruction(clearance_m - NECK_M, clearance_m))
        return np.asarray(watershed(-clearance_m, label(middles)))
