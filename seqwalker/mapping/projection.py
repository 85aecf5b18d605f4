"""Project a depth image's pixels into the world, and world points into the image."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import cv2
import numpy as np

from seqwalker.geometry import Array, Frame, Intrinsics, Pose

NEIGHBOURHOOD = np.ones((3, 3), np.uint8)

pixel_rays = lru_cache(maxsize=8)(Intrinsics.rays)


@dataclass(frozen=True)
class DepthView:
    """A depth image as mapping reads it, with the camera that took it and the robot's pose."""

    depth_m: Array
    """Zero where there is no reading to go by."""
    blank: Array
    """Where the camera gave none, though it should have had one from a floor."""
    intrinsics: Intrinsics
    camera_to_world: Array
    pose: Pose

    @classmethod
    def of(cls, frame: Frame) -> Self:
        """A frame's depth as it is. `DepthFilter` gives a real camera's."""
        read = (frame.depth_m > 0) & np.isfinite(frame.depth_m)
        depth_m = np.where(read, frame.depth_m, np.float32(0))
        return cls(depth_m, ~read, frame.intrinsics, frame.camera_to_world, frame.pose)

    def at(self, pose: Pose) -> Self:
        """As if the robot had been at another pose."""
        camera = pose.compose(self.pose.inverse()).matrix() @ self.camera_to_world
        return replace(self, camera_to_world=camera, pose=pose)

    def subsampled(self, columns: int) -> Self:
        """With about so many columns."""
        full, stride = self.intrinsics, self.stride(columns)
        first = stride // 2
        depth_m, blank = (one[first::stride, first::stride] for one in (self.depth_m, self.blank))
        scaled = (value / stride for value in (full.fx, full.fy, full.cx - first, full.cy - first))
        intrinsics = Intrinsics(depth_m.shape[1], depth_m.shape[0], *scaled)
        return replace(self, depth_m=depth_m, blank=blank, intrinsics=intrinsics)

    def stride(self, columns: int) -> int:
        return max(1, round(self.intrinsics.width / columns))

    def sample(self, labels: Array, columns: int) -> Array:
        """The label of each pixel of `subsampled`. `labels` covers the image at any resolution."""
        stride = self.stride(columns)
        rows, across = (
            np.arange(stride // 2, own, stride) * theirs // own
            for own, theirs in zip(self.depth_m.shape, labels.shape, strict=True)
        )
        return np.asarray(labels[rows[:, None], across])

    @cached_property
    def rays(self) -> Array:
        """Each pixel's point at a depth of 1 m, from the camera, along the world's axes."""
        rotation = self.camera_to_world[:3, :3].T.astype(np.float32)
        rays: Array = pixel_rays(self.intrinsics).reshape(-1, 3) @ rotation
        return rays.reshape(*self.depth_m.shape, 3)

    @cached_property
    def points(self) -> Array:
        """Each pixel's point in the world."""
        return np.asarray(self.rays * self.depth_m[..., None] + self.camera_to_world[:3, 3])

    @cached_property
    def world_to_image(self) -> Array:
        """The 3 x 4 projection, whose last row gives depth."""
        return self.intrinsics.matrix() @ np.linalg.inv(self.camera_to_world)[:3]

    def project(self, points: Array) -> tuple[tuple[Array, Array], Array]:
        """The pixel that each point falls in, and its depth, which is 0 outside the image."""
        projection = self.world_to_image
        x, y, depth_m = projection[:, :3] @ points.T + projection[:, 3:]
        in_front = depth_m > 1e-3
        column, row = np.rint(np.array([x, y]) / np.where(in_front, depth_m, 1)).astype(int)
        height, width = self.depth_m.shape
        # At the image's rim, the pixel that would show the point may be the one outside.
        inside = in_front & (column > 0) & (column < width - 1) & (row > 0) & (row < height - 1)
        return (row * inside, column * inside), depth_m * inside

    @cached_property
    def nearest_m(self) -> Array:
        """The least depth around each pixel; 0 beside one with no reading."""
        return cv2.erode(self.depth_m, NEIGHBOURHOOD)

    def sees_past(self, points: Array, margin_m: float) -> Array:
        """Whether all the pixels around each point show something well beyond it."""
        pixels, depth_m = self.project(points)
        return np.asarray((depth_m > 0) & (self.nearest_m[pixels] > depth_m + margin_m))

    def floor_crossings(self, pixels: Array, range_m: float) -> Array:
        """Where the rays of a mask's pixels pass through the floor's level, within a range."""
        camera, pose = self.camera_to_world[:3, 3], self.pose
        rays = self.rays[pixels & (self.rays[..., 2] < 0)]
        points = camera + rays * ((pose.z - camera[2]) / rays[:, 2:])
        return np.asarray(points[np.linalg.norm(points[:, :2] - pose.xy, axis=1) < range_m])

    def paint_floor(
        self,
        floor: Array,
        corner: tuple[float, float, float],
        cell_m: float,
        shape: tuple[int, ...],
    ) -> Array:
        """The cells of a level grid, from `corner`, that lie within the image's floor pixels.

        Looking up a pixel for each cell leaves no holes where far pixels are sparse. The mask is
        shrunk first, since a pixel at its edge covers ground that it did not see.
        """
        mask = cv2.erode(floor.view(np.uint8), NEIGHBOURHOOD)
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        cell_to_world = np.column_stack([cell_m * np.eye(4, 2), (*corner, 1)])
        homography = self.world_to_image @ cell_to_world
        return cv2.warpPerspective(mask, homography, shape[::-1], flags=flags).view(bool)


def masked(points: Array, mask: Array) -> Array:
    """`points[mask]`, several times as fast."""
    return points.reshape(-1, 3).compress(mask.ravel(), axis=0)
