"""The geometry of the waypoint policy's input and output. Training and the planner share it."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from seqwalker.config.map import MapConfig
from seqwalker.geometry import Array, Point, Pose

BLUR_CELLS = 1.0
"""So that a broad likely area outweighs a sharp unlikely spot."""
PEAK_M, NEAR_M = 0.6, 1.0


@cache
def cell_centres(config: MapConfig) -> Array:
    """Rows x columns x (ahead, left), in metres from the robot. Each is four of the wide crop's."""
    count, cell_m = config.crop_cells // 2, 2 * config.cell_m * config.crop_strides[-1]
    offsets_m = ((count - 1) / 2 - np.arange(count, dtype=np.float32)) * cell_m
    return np.stack(np.meshgrid(offsets_m, offsets_m, indexing="ij"), axis=2)


def viewpoint(pose: Pose, start: Pose) -> Pose:
    """Where the robot is, facing as it did at a sub-instruction's start."""
    return replace(pose, yaw_rad=start.yaw_rad)


def aligned(crops: Array, pose: Pose, start: Pose) -> tuple[Array, Array]:
    """Egocentric crops as from the `viewpoint`, and how far ahead and left of the start that is."""
    size = crops.shape[-1]
    centre, turned_deg = ((size - 1) / 2,) * 2, math.degrees(pose.yaw_rad - start.yaw_rad)
    layers = np.ascontiguousarray(crops.reshape(-1, size, size).transpose(1, 2, 0))
    turning = cv2.getRotationMatrix2D(centre, turned_deg, 1)
    turned = cv2.warpAffine(layers, turning, (size, size), flags=cv2.INTER_NEAREST)
    cues = np.array(start.to_local(pose.xy), np.float32)
    return turned.transpose(2, 0, 1).reshape(crops.shape), cues


@dataclass(frozen=True)
class Heatmap:
    """The policy's belief of where a sub-instruction ends, laid on the map."""

    probabilities: Array
    """Of `cell_centres`."""
    seen_from: Pose
    config: MapConfig

    @cached_property
    def points(self) -> Array:
        """Each cell's centre in the map, N x 2."""
        return self.seen_from.place(cell_centres(self.config).reshape(-1, 2))

    def best(self, allowed: Array | bool = True) -> Point | None:
        """The likeliest place among the `points` that are allowed, if any is."""
        own = self.probabilities.ravel().astype(float) * allowed
        if not own.any():
            return None
        blurred = cv2.GaussianBlur(own.reshape(self.probabilities.shape), (0, 0), BLUR_CELLS)
        peak = self.points[(blurred.ravel() * (own > 0)).argmax()]
        is_close = np.linalg.norm(self.points - peak, axis=1) < PEAK_M
        x, y = np.average(self.points, axis=0, weights=own**2 * is_close).tolist()
        return x, y

    def share_near(self, point: Point) -> float:
        """The probability that it ends by a point."""
        return float(
            self.probabilities.ravel() @ (np.linalg.norm(self.points - point, axis=1) < NEAR_M)
        )
